//! Reads a model as routes: what each arc costs, and what builds up along a route, such as the time or the load.
//!
//! That is `along`, or else cells that rise from stop to stop under conditions such as
//! `next[i] == j -> time[j] >= time[i] + 5`. In a circuit, the stops without such cells part it into routes.

use crate::local::terms::{Affine, Condition, OPEN, Support, Terms, cell_of};
use cmodel_model::expr::Expr;
use cmodel_model::op::Op;
use cmodel_model::routes::Along;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The cost of an arc that is not allowed, or of leaving out a stop that must be visited.
pub const BARRED: i64 = 1 << 44;
/// The step of an arc that passes nothing on.
const NO_STEP: i64 = -(1 << 56);
const MOST_STOPS: usize = 2500;

pub struct Resource {
    /// Row by row.
    pub steps: Vec<i64>,
    pub least: Vec<i64>,
    pub most: Vec<i64>,
    /// The most at a stop that ends its route.
    pub most_at_last: Vec<i64>,
    /// For each stop, the cell that holds its value, if any does.
    pub cells: Vec<Option<usize>>,
}

pub struct Structure {
    /// For each stop, the cell of its successor, unless that is a constant.
    pub next: Vec<Option<usize>>,
    /// For each route, the stop that it starts from and the one that it ends at.
    pub ends: Vec<[usize; 2]>,
    /// Whether all routes are from one depot, which has no successor of its own.
    pub has_depot: bool,
    /// The stops that are no route's ends.
    pub customers: Vec<usize>,
    /// Row by row. A stop's arc to itself leaves it out.
    pub costs: Vec<i64>,
    pub resources: Vec<Resource>,
    /// What the above does not say of the cost.
    pub other_cost: Affine,
    pub other_conditions: Vec<Condition>,
}

/// What a term is about.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    /// It is a function of this stop's successor.
    Arc(usize),
    /// It says whether this stop follows another, and so is no route's first.
    Followed(usize),
    /// The value of a resource at a stop.
    Level(usize, usize),
    Other,
}

struct Reader<'t, 'a> {
    terms: &'t mut Terms<'a>,
    args: &'a [Expr],
    depot: Option<usize>,
    stops_of_cells: FxHashMap<usize, usize>,
    /// For each cell of a resource, that and its stop.
    levels: FxHashMap<usize, (usize, usize)>,
    alongs: Vec<Arc<Along>>,
    structure: Structure,
}

/// `next[from] == to -> later >= earlier + step`, for two cells.
struct Link {
    from: usize,
    to: usize,
    earlier: usize,
    later: usize,
    step: i64,
}

impl Structure {
    /// Where no arc has a cost of its own: the steps of an `along` that the cost is made of, with the arcs that are barred.
    pub fn lengths_in_the_cost(&self, terms: &Terms) -> Option<Vec<i64>> {
        (self.has_depot && self.costs.iter().all(|&cost| cost == 0 || cost >= BARRED)).then_some(())?;
        let roots = self.other_cost.terms.iter().map(|term| term.0);
        let used = terms.exprs.schedule(roots, &mut vec![false; terms.exprs.size()]);
        let along = used.into_iter().find_map(|expr| match &terms.exprs[expr].op {
            Op::Along(along, _) if along.steps.len() == self.costs.len() => Some(along),
            _ => None,
        })?;
        let length = |(&cost, &step): (&i64, &i64)| if cost == 0 { step.clamp(0, BARRED >> 12) } else { cost };
        Some(self.costs.iter().zip(&along.steps).map(length).collect())
    }

    /// `None` if the model requires no routes or circuit on cells.
    pub fn of(terms: &mut Terms) -> Option<Structure> {
        let exprs = terms.exprs;
        let mut conditions = terms.conditions.clone();
        let is_tour = |condition: &Condition| matches!(condition, &Condition::Holds(expr) if matches!(exprs[expr].op, Op::Routes { .. } | Op::Circuit { .. }));
        let Condition::Holds(tour) = conditions.remove(conditions.iter().position(is_tour)?) else { return None };
        let args = &exprs[tour].args[..];
        let count = Some(args.len()).filter(|count| (2..=MOST_STOPS).contains(count))?;
        let next: Vec<Option<usize>> = args.iter().map(|&arg| cell_of(exprs, arg)).collect();
        let mut costs = vec![BARRED; count * count];
        for (stop, &arg) in args.iter().enumerate() {
            let allowed = match (&exprs[arg].op, terms.support(arg)) {
                (&Op::Const(value), _) => cmodel_model::domain::Domain::single(value),
                (Op::Cell(_), Support::One(cell)) => terms.domains[cell].clone(),
                _ => return None,
            };
            let may_skip = exprs[tour].op == Op::Circuit { may_skip: true };
            for to in (0..count).filter(|&to| allowed.contains(to as i64 + 1) && (to != stop || may_skip)) {
                costs[stop * count + to] = 0;
            }
        }
        let stops_of_cells: FxHashMap<usize, usize> =
            next.iter().enumerate().filter_map(|(stop, &cell)| Some((cell?, stop))).collect();
        if stops_of_cells.len() < next.iter().flatten().count() {
            return None;
        }
        let depot = if let Op::Routes { depot } = exprs[tour].op { Some(depot) } else { None };
        if let Some(depot) = depot {
            costs[depot * count..][..count].fill(0);
        }
        let structure = Structure {
            next,
            ends: Vec::new(),
            has_depot: depot.is_some(),
            customers: Vec::new(),
            costs,
            resources: Vec::new(),
            other_cost: Affine::default(),
            other_conditions: Vec::new(),
        };
        let mut reader =
            Reader { terms, args, depot, stops_of_cells, levels: FxHashMap::default(), alongs: Vec::new(), structure };
        reader.take_links(&mut conditions);
        reader.find_ends()?;
        conditions.retain(|condition| reader.take_limit(condition).or_else(|| reader.take_fleet(condition)).is_none());
        reader.take_cost()?;
        Some(Structure { other_conditions: conditions, ..reader.structure })
    }
}

impl Reader<'_, '_> {
    fn count(&self) -> usize {
        self.args.len()
    }

    fn subject(&mut self, expr: Expr) -> Subject {
        let exprs = self.terms.exprs;
        let node = &exprs[expr];
        match (&node.op, self.terms.support(expr)) {
            (Op::Cell(_), Support::One(cell)) if self.levels.contains_key(&cell) => {
                Subject::Level(self.levels[&cell].0, self.levels[&cell].1)
            }
            (_, Support::One(cell)) => self
                .stops_of_cells
                .get(&cell)
                .filter(|_| self.terms.narrow_cell(expr).is_some())
                .map_or(Subject::Other, |&stop| Subject::Arc(stop)),
            (Op::Along(along, stop), _)
                if Some(along.depot) == self.depot && Some(*stop) != self.depot && node.args[..] == *self.args =>
            {
                Subject::Level(self.resource_of(along), *stop)
            }
            (Op::OneOf, _) if node.args[1..] == *self.args => match exprs[node.args[0]].op {
                Op::Const(number)
                    if (1..=self.count() as i64).contains(&number)
                        && self.depot.is_some_and(|depot| depot as i64 + 1 != number) =>
                {
                    Subject::Followed(number as usize - 1)
                }
                _ => Subject::Other,
            },
            _ => Subject::Other,
        }
    }

    fn resource_of(&mut self, along: &Arc<Along>) -> usize {
        let first = self.structure.resources.len() - self.alongs.len();
        first
            + self.alongs.iter().position(|known| Arc::ptr_eq(known, along)).unwrap_or_else(|| {
                let open = vec![OPEN; along.least.len()];
                let cells = vec![None; open.len()];
                self.structure.resources.push(Resource {
                    steps: along.steps.clone(),
                    least: along.least.clone(),
                    most: open.clone(),
                    most_at_last: open,
                    cells,
                });
                self.alongs.push(along.clone());
                self.alongs.len() - 1
            })
    }

    /// A condition as `sum <= 0`, with the arc on which it applies if it does not always.
    fn as_inequality(&self, condition: &Condition) -> Option<(Affine, Option<(usize, usize)>)> {
        let ((sum, lo, hi), arc) = match condition {
            Condition::Range { sum, lo, hi, .. } => ((sum.clone(), *lo, *hi), None),
            &Condition::Holds(expr) => {
                let node = &self.terms.exprs[expr];
                let (Op::Any, &[a, b]) = (&node.op, &node.args[..]) else { return None };
                let guarded = |guard: Expr, rest: Expr| {
                    let (cell, value, false) = self.terms.as_literal(guard)? else { return None };
                    let to = usize::try_from(value - 1).ok().filter(|&to| to < self.count())?;
                    Some((self.terms.as_range(rest)?, Some((*self.stops_of_cells.get(&cell)?, to))))
                };
                guarded(a, b).or_else(|| guarded(b, a))?
            }
        };
        let (sign, bound) = match (lo > -OPEN, hi < OPEN) {
            (false, true) => (1, hi),
            (true, false) => (-1, lo),
            _ => return None,
        };
        let sum = self.terms.expanded(&sum);
        Some((
            Affine {
                constant: sign * (sum.constant - bound),
                terms: sum.terms.iter().map(|&(expr, factor)| (expr, sign * factor)).collect(),
            },
            arc,
        ))
    }

    fn as_link(&self, condition: &Condition) -> Option<Link> {
        let (sum, Some((from, to))) = self.as_inequality(condition)? else { return None };
        let ([(earlier, 1), (later, -1)] | [(later, -1), (earlier, 1)]) = sum.terms[..] else { return None };
        let [earlier, later] = [earlier, later]
            .map(|expr| cell_of(self.terms.exprs, expr).filter(|cell| !self.stops_of_cells.contains_key(cell)));
        Some(Link { from, to, earlier: earlier?, later: later?, step: sum.constant })
            .filter(|_| from != to && Some(from) != self.depot && Some(to) != self.depot)
    }

    /// Makes resources of the cells that links join, and takes those links out of the conditions.
    fn take_links(&mut self, conditions: &mut Vec<Condition>) {
        let count = self.count();
        conditions.retain(|condition| {
            let Some(link) = self.as_link(condition) else { return true };
            let known = [link.earlier, link.later].map(|cell| self.levels.get(&cell).copied());
            let resources = &mut self.structure.resources;
            let number = known[0].or(known[1]).map_or(resources.len(), |level| level.0);
            if number == resources.len() && number < 8 {
                let open = vec![OPEN; count];
                resources.push(Resource {
                    steps: vec![NO_STEP; count * count],
                    least: vec![NO_STEP; count],
                    most: open.clone(),
                    most_at_last: open,
                    cells: vec![None; count],
                });
            }
            let Some(resource) = resources.get_mut(number) else { return true };
            let ends = [(link.earlier, link.from), (link.later, link.to)];
            let fits = |(&(cell, stop), known): (&(usize, usize), Option<(usize, usize)>)| {
                known.is_none_or(|level| level == (number, stop)) && resource.cells[stop].is_none_or(|own| own == cell)
            };
            if !ends.iter().zip(known).all(fits) {
                return true;
            }
            for (cell, stop) in ends {
                self.levels.insert(cell, (number, stop));
                resource.cells[stop] = Some(cell);
                resource.least[stop] = self.terms.domains[cell].lo();
                resource.most[stop] = self.terms.domains[cell].hi();
            }
            let step = &mut resource.steps[link.from * count + link.to];
            *step = link.step.max(*step);
            false
        });
    }

    fn find_ends(&mut self) -> Option<()> {
        let count = self.count();
        let Structure { resources, costs, ends, customers, .. } = &mut self.structure;
        let is_visited = |&stop: &usize| costs[stop * count + stop] == BARRED;
        // A route may end only where nothing is passed on.
        let is_break = |&stop: &usize| {
            resources.iter().all(|resource| (0..count).all(|from| resource.steps[from * count + stop] == NO_STEP))
        };
        let mut anchors: Vec<usize> =
            self.depot.map_or_else(|| (0..count).filter(is_visited).filter(is_break).collect(), |depot| vec![depot]);
        if resources.is_empty() {
            anchors.truncate(1);
        }
        anchors.first()?;
        *customers = (0..count).filter(|stop| !anchors.contains(stop)).collect();
        *ends = match self.depot {
            Some(depot) => vec![[depot; 2]; count - 1],
            None => (0..anchors.len()).map(|at| [anchors[at], anchors[(at + 1) % anchors.len()]]).collect(),
        };
        Some(())
    }

    /// The sum of some functions of one stop's successor, for each successor.
    fn by_successor(&mut self, parts: &[(Expr, i64)], stop: usize) -> Vec<i64> {
        let mut values = vec![0; self.count()];
        for &(expr, factor) in parts {
            for (number, value) in self.structure.next[stop].map_or(Vec::new(), |cell| self.terms.table(expr, cell)) {
                if let Some(own) = usize::try_from(number - 1).ok().and_then(|to| values.get_mut(to)) {
                    *own += factor * value.unwrap_or(0);
                }
            }
        }
        values
    }

    /// A limit on a resource at a stop, which may be lower where the stop ends its route.
    fn take_limit(&mut self, condition: &Condition) -> Option<()> {
        let (sum, arc) = self.as_inequality(condition)?;
        let [(expr, factor @ 1..)] = sum.terms[..] else { return None };
        let Subject::Level(resource, stop) = self.subject(expr) else { return None };
        let resource = &mut self.structure.resources[resource];
        let limit = match arc {
            None => &mut resource.most[stop],
            Some(arc) if arc == (stop, self.depot?) => &mut resource.most_at_last[stop],
            Some(_) => return None,
        };
        *limit = (-sum.constant).div_euclid(factor).min(*limit);
        Some(())
    }

    /// A limit on the number of routes, as a count of their last stops or of their first.
    fn take_fleet(&mut self, condition: &Condition) -> Option<()> {
        let depot = self.depot?;
        let (sum, None) = self.as_inequality(condition)? else { return None };
        let mut constant = sum.constant;
        let mut counted = vec![[0; 2]; self.count()];
        for (expr, factor) in sum.terms {
            let node = &self.terms.exprs[expr];
            match self.subject(expr) {
                Subject::Followed(stop) => {
                    constant += factor;
                    counted[stop][0] -= factor;
                }
                Subject::Arc(stop) => {
                    let values = self.by_successor(&[(expr, factor)], stop);
                    values.iter().enumerate().all(|(to, &value)| to == depot || value == 0).then_some(())?;
                    counted[stop][1] += values[depot];
                }
                _ if node.op == Op::Count
                    && node.args[1..] == *self.args
                    && self.terms.exprs[node.args[0]].op == Op::Const(depot as i64 + 1) =>
                {
                    counted.iter_mut().for_each(|own| own[1] += factor);
                }
                _ => return None,
            }
        }
        // The depot is its own successor.
        constant += counted[depot][1];
        let each = counted[*self.structure.customers.first()?];
        let is_count = each[0] + each[1] > 0 && self.structure.customers.iter().all(|&stop| counted[stop] == each);
        is_count.then(|| self.structure.ends.truncate((-constant).div_euclid(each[0] + each[1]).max(0) as usize))
    }

    /// `None` if the costs are too large to tell from those of arcs that are not allowed.
    fn take_cost(&mut self) -> Option<()> {
        let count = self.count();
        let cost = self.terms.expanded(&self.terms.cost);
        let mut other = Affine { constant: cost.constant, terms: Vec::new() };
        let mut added = vec![0i64; count * count];
        for (expr, factor) in cost.terms {
            match (self.subject(expr), self.depot) {
                (Subject::Arc(stop), depot) if Some(stop) == depot => {
                    other.constant += self.by_successor(&[(expr, factor)], stop)[stop]
                }
                (Subject::Arc(stop), _) => added[stop * count..]
                    .iter_mut()
                    .zip(self.by_successor(&[(expr, factor)], stop))
                    .for_each(|(own, value)| *own += value),
                (Subject::Followed(stop), Some(depot)) => {
                    other.constant += factor;
                    added[depot * count + stop] -= factor;
                }
                _ => other.terms.push((expr, factor)),
            }
        }
        added.iter().all(|cost| cost.abs() < BARRED / 4 / count as i64).then_some(())?;
        self.structure.costs.iter_mut().zip(added).filter(|pair| *pair.0 != BARRED).for_each(|(cost, own)| *cost = own);
        self.structure.other_cost = other;
        Some(())
    }
}
