//! Large neighbourhoods of a solution (Shaw, 1998): some decisions are set free, and the others keep their values,
//! their order in time, or their neighbours on a tour.

use cmodel_encode::flat::globals::{Circuit, Global};
use cmodel_encode::flat::{Constraint, Flat, Linear, Relation, UNBOUNDED, Var};
use cmodel_model::domain::Domain;
use cmodel_solve::Guide;
use fastrand::Rng;

/// Beside tasks that may move, a decision with more values is taken to be a time, and is never fixed.
const MOST_FIXED_BESIDE_TASKS: u128 = 32;

/// How the free decisions are chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    Random,
    /// By a walk on the constraint graph, from a term of the cost that could be less.
    Walk,
    /// All those of some constraints.
    Constraints,
    /// All those that have some values now, such as the items in some bins.
    Values,
    /// All those whose values lie in an interval, such as a window of time.
    Window,
    /// All those at their least value, and some others.
    Sparse,
    /// The places on some stretches of a tour.
    Stretches,
    /// Those on which the relaxation disagrees (RINS: Danna, Rothberg and Le Pape, 2005).
    Disagreement,
    /// All, but without the values that the relaxation prices highest.
    Cheap,
}

/// A solution, and what is known around it.
#[derive(Clone, Copy)]
pub struct Centre<'a> {
    pub flat: &'a Flat,
    pub cost: &'a Linear,
    pub values: &'a [i64],
    pub guide: Option<&'a Guide>,
}

pub struct Neighbourhoods {
    decisions: Vec<Var>,
    is_decision: Vec<bool>,
    is_start: Vec<bool>,
    has_tasks: bool,
    circuit: Option<Circuit>,
    /// The variables of each constraint, and the constraints of each variable.
    scopes: Vec<Vec<Var>>,
    occurrences: Vec<Vec<usize>>,
}

/// The start and length of each task that needs the resource.
fn tasks_of<'a>(flat: &Flat, constraint: &'a Constraint) -> Vec<(&'a Linear, &'a Linear)> {
    match constraint.required_global() {
        Some(Global::NoOverlap(tasks)) => tasks.starts.iter().zip(&tasks.lengths).collect(),
        Some(Global::Cumulative(tasks)) => {
            let all = tasks.starts.iter().zip(&tasks.lengths).zip(&tasks.demands);
            all.filter(|(_, demand)| demand.bounds(flat).1 > 0).map(|(task, _)| task).collect()
        }
        _ => Vec::new(),
    }
}

/// The variables that are free, and how many more decisions are to be.
struct Freed {
    is_free: Vec<bool>,
    missing: usize,
}

impl Neighbourhoods {
    pub fn new(flat: &Flat, decisions: &[Var]) -> Neighbourhoods {
        let mut is_decision = vec![false; flat.vars.len()];
        let mut is_start = vec![false; flat.vars.len()];
        let decisions: Vec<Var> = decisions.iter().copied().filter(|&var| flat.domain(var).size() > 1).collect();
        for var in decisions.iter() {
            is_decision[var.index()] = true;
        }
        let starts = flat.constraints.iter().flat_map(|constraint| tasks_of(flat, constraint));
        for term in starts.flat_map(|task| &task.0.terms) {
            is_start[term.var.index()] = true;
        }
        let scopes: Vec<Vec<Var>> = flat.constraints.iter().map(|constraint| constraint.vars().collect()).collect();
        let mut occurrences = vec![Vec::new(); flat.vars.len()];
        for (at, scope) in scopes.iter().enumerate() {
            for var in scope.iter() {
                occurrences[var.index()].push(at);
            }
        }
        let circuit = flat.constraints.iter().find_map(|constraint| match constraint.required_global() {
            Some(Global::Circuit(circuit)) => Some(circuit.clone()),
            _ => None,
        });
        Neighbourhoods {
            decisions,
            is_decision,
            has_tasks: is_start.contains(&true),
            is_start,
            circuit,
            scopes,
            occurrences,
        }
    }

    /// Those that make sense for this model.
    pub fn choices(&self, flat: &Flat) -> Vec<Choice> {
        let are_flags = self.decisions.iter().all(|&var| flat.domain(var).size() == 2);
        match () {
            _ if self.decisions.is_empty() => Vec::new(),
            _ if self.circuit.is_some() => vec![Choice::Stretches, Choice::Walk],
            _ if self.has_tasks => vec![Choice::Window, Choice::Random, Choice::Constraints, Choice::Walk],
            _ if are_flags => vec![Choice::Walk, Choice::Constraints, Choice::Sparse, Choice::Random],
            _ => vec![Choice::Walk, Choice::Constraints, Choice::Values, Choice::Window, Choice::Random],
        }
    }

    /// The model with about this fraction of its decisions free. The solution is one of its own.
    pub fn around(&self, centre: Centre, choice: Choice, fraction: f64, random: &mut Rng) -> Flat {
        let Centre { flat, values, .. } = centre;
        let mut near =
            Flat { constraints: Vec::new(), vars: flat.vars.clone(), origins: flat.origins[..1].to_vec(), ..*flat };
        let is_free = match (&self.circuit, choice) {
            (Some(circuit), Choice::Stretches) => free_stretches(circuit, &mut near, values, fraction, random),
            (_, Choice::Cheap) => free_cheap_values(centre, &mut near, fraction, random),
            _ => self.choose(centre, choice, fraction, random),
        };
        for &var in self.decisions.iter().filter(|var| !is_free[var.index()] && !self.is_start[var.index()]) {
            if !self.has_tasks || flat.domain(var).size() <= MOST_FIXED_BESIDE_TASKS {
                near.vars[var.index()].domain = Domain::single(values[var.index()]);
            }
        }
        for (constraint, scope) in flat.constraints.iter().zip(&self.scopes) {
            let is_fixed = |var: Var| near.domain(var).fixed().is_some();
            let is_met = constraint.unless.iter().any(|lit| is_fixed(lit.var) && lit.holds(values));
            if !is_met && !scope.iter().all(|&var| is_fixed(var)) {
                near.constraints.push(Constraint { origin: 0, ..constraint.clone() });
            }
            let mut kept = tasks_of(flat, constraint);
            kept.retain(|(start, length)| {
                length.value(values) > 0 && !start.terms.iter().any(|term| is_free[term.var.index()])
            });
            near.constraints.extend(order_of(kept, values));
        }
        near
    }

    fn free(&self, var: Var, freed: &mut Freed) -> bool {
        let is_new = !std::mem::replace(&mut freed.is_free[var.index()], true);
        freed.missing = freed.missing.saturating_sub((is_new && self.is_decision[var.index()]).into());
        is_new
    }

    fn choose(&self, centre: Centre, choice: Choice, fraction: f64, random: &mut Rng) -> Vec<bool> {
        let Centre { flat, values, guide, .. } = centre;
        let mut order = self.decisions.clone();
        let value = |var: &Var| values[var.index()];
        let wanted = ((order.len() as f64 * fraction).ceil() as usize).max(2).min(order.len());
        let mut freed = Freed { is_free: vec![false; flat.vars.len()], missing: wanted };
        random.shuffle(&mut order);
        match choice {
            Choice::Random | Choice::Stretches | Choice::Cheap => {}
            Choice::Disagreement => {
                order.sort_by_key(|var| guide.is_some_and(|guide| guide.values[var.index()] == Some(value(var))))
            }
            Choice::Walk => self.walk(centre, &mut freed, random),
            Choice::Constraints => self.free_constraints(&mut freed, random),
            Choice::Values => {
                // The groups are in a random order, but the greatest value often comes first: a cost often hangs on it.
                let first = if random.bool() { order.iter().map(value).max() } else { None };
                let seed = random.u64(..);
                order.sort_by_cached_key(|var| {
                    (Some(value(var)) != first, Rng::with_seed(seed ^ value(var) as u64).u64(..))
                });
            }
            Choice::Window => {
                order.retain(|var| !self.has_tasks || self.is_start[var.index()]);
                order.sort_by_key(value);
                freed.missing = (order.len() as f64 * fraction).ceil() as usize;
                let centre = random.usize(..=order.len());
                order.drain(..centre.saturating_sub(freed.missing / 2).min(order.len().saturating_sub(freed.missing)));
            }
            Choice::Sparse => {
                order.sort_by_key(|var| value(var) != flat.domain(*var).lo());
                let raised = order.iter().filter(|var| value(var) != flat.domain(**var).lo()).count();
                freed.missing = order.len() - raised + (raised as f64 * fraction).ceil() as usize;
            }
        }
        for var in order {
            if freed.missing > 0 {
                self.free(var, &mut freed);
            }
        }
        freed.is_free
    }

    fn walk(&self, Centre { flat, cost, values, .. }: Centre, freed: &mut Freed, random: &mut Rng) {
        let costly = cost
            .terms
            .iter()
            .filter(|term| term.weight(values[term.var.index()]) > term.bounds(flat.domain(term.var)).0);
        let costly: Vec<Var> = costly.map(|term| term.var).filter(|_| cost.terms.len() > 1).collect();
        let mut reached = vec![random.choice(&costly).or(random.choice(&self.decisions)).copied().unwrap_or(Var::ZERO)];
        self.free(reached[0], freed);
        for _ in 0..50 * freed.missing {
            // Of two constraints the smaller is taken, since a small one ties its variables more closely.
            let around = &self.occurrences[reached[random.usize(..reached.len())].index()];
            let two = [random.choice(around), random.choice(around)].into_iter().flatten();
            let next =
                two.map(|&at| &self.scopes[at]).min_by_key(|scope| scope.len()).and_then(|scope| random.choice(scope));
            match next {
                _ if freed.missing == 0 => break,
                Some(&var) if self.free(var, freed) => reached.push(var),
                _ => {}
            }
        }
    }

    /// Constraints that were written one after the other are alike, such as those for the days of a week.
    fn free_constraints(&self, freed: &mut Freed, random: &mut Rng) {
        let size = |at: usize| self.scopes[at].iter().filter(|var| self.is_decision[var.index()]).count();
        let around = &self.occurrences[self.decisions[random.usize(..self.decisions.len())].index()];
        let tried = (0..8).filter_map(|_| random.choice(around).copied());
        let Some(mut at) = tried.filter(|&at| size(at) <= freed.missing).max_by_key(|&at| size(at)) else { return };
        let length = self.scopes[at].len();
        let is_consecutive = random.bool();
        let mut alike: Vec<usize> =
            (0..self.scopes.len()).filter(|&other| self.scopes[other].len().abs_diff(length) <= length / 8).collect();
        if !is_consecutive {
            random.shuffle(&mut alike);
        }
        at = alike.iter().position(|&other| other == at).unwrap_or(0);
        for &constraint in alike[at..].iter().chain(alike[..at].iter().rev()) {
            if freed.missing > 0 {
                for &var in self.scopes[constraint].iter() {
                    self.free(var, freed);
                }
            }
        }
    }
}

/// Imposes the guide's likeliest literals, but for a few, and for those that the solution breaks.
fn free_cheap_values(
    Centre { values, guide, .. }: Centre,
    near: &mut Flat,
    fraction: f64,
    random: &mut Rng,
) -> Vec<bool> {
    let likely = guide.map_or(&[][..], |guide| &guide.likely);
    for (at, lit) in likely.iter().rev().enumerate() {
        if at as f64 > 2.0 * random.f64() * fraction * likely.len() as f64 && lit.holds(values) {
            near.vars[lit.var.index()].domain = near.domain(lit.var).intersection(&lit.values);
        }
    }
    vec![true; near.vars.len()]
}

/// That each of these tasks still ends before those that directly follow it now.
fn order_of(mut tasks: Vec<(&Linear, &Linear)>, values: &[i64]) -> Vec<Constraint> {
    tasks.sort_by_key(|task| task.0.value(values));
    let end = |task: &(&Linear, &Linear)| task.0.value(values) + task.1.value(values);
    let mut order = Vec::new();
    for first in &tasks {
        let later = &tasks[tasks.partition_point(|task| task.0.value(values) < end(first))..];
        let soonest_end = later.iter().map(end).min().unwrap_or(0);
        for second in later.iter().take_while(|task| task.0.value(values) < soonest_end) {
            order.extend(Linear::sum([(1, first.0), (1, first.1), (-1, second.0)]).map(|overlap| Constraint {
                unless: Vec::new(),
                relation: Relation::Sum { terms: overlap.terms, lo: -UNBOUNDED, hi: -overlap.constant },
                origin: 0,
            }));
        }
    }
    order
}

/// Leaves each place outside a few stretches only its two neighbours, so that the rest of the tour can be reversed.
/// Every decision counts as free, since the tour decides the others.
fn free_stretches(circuit: &Circuit, near: &mut Flat, values: &[i64], fraction: f64, random: &mut Rng) -> Vec<bool> {
    let next: Vec<usize> = circuit.next.iter().map(|successor| successor.value(values) as usize - 1).collect();
    let places = next.len();
    let mut previous = vec![0; next.len()];
    for place in 0..places {
        previous[next[place]] = place;
    }
    let mut is_loose: Vec<bool> = (0..places).map(|place| next[place] == place && random.f64() < fraction).collect();
    let wanted = (places as f64 * fraction) as usize;
    let stretches = random.usize(1..=6);
    for _ in 0..stretches {
        let stretch = std::iter::successors(Some(random.usize(..places)), |&place| Some(next[place]));
        for place in stretch.take(2 + wanted / stretches) {
            is_loose[place] = true;
        }
    }
    for (place, successor) in circuit.next.iter().enumerate() {
        let is_open = |&to: &usize| to == next[place] || to == previous[place] || is_loose[place] && is_loose[to];
        let lit = successor.among(near, (0..places).filter(is_open).map(|to| (to as i128 + 1, to as i128 + 1)));
        near.vars[lit.var.index()].domain = near.domain(lit.var).intersection(&lit.values);
    }
    vec![true; near.vars.len()]
}
