//! A lower bound on the way to the goal, from additive pattern databases.
//!
//! Each [abstraction] owns some facts, and no two of a family own the same. A step that makes at most `W` ownable facts
//! true is charged to each abstraction at `1 / W` of its cost for each of that one's facts. The charges add up to no
//! more than the cost, so the abstract distances add up to no more than the real one. The bound is also consistent.
//!
//! One family has an abstraction for each value that the goal names, wherever it is, such as a tile. The other has one
//! for each cell that the goal names. A goal that is a sum has a bound of [its own](sums).

mod abstraction;
mod sums;

use super::ground::{Condition, Fact, Grounded, Operator};
use abstraction::{Abstract, AbstractState, Abstraction};
use cmodel_model::domain::Domain;
use cmodel_model::expr::{Expr, Scheduler};
use cmodel_model::op::{Comparison, Op};
use cmodel_model::typed::Plan;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use sums::GoalSums;

/// The operations that one abstraction may take, and those that a family may.
const FOR_ONE: usize = 4_000_000;
const FOR_A_FAMILY: usize = 40_000_000;
/// The most values of a cell that an abstraction keeps.
const MOST_KEPT: u128 = 256;

struct Database {
    /// The cells of which some values are kept, with those. Its states have these cells alone.
    kept: Vec<(usize, Domain)>,
    /// In charges. A state that can't reach the goal is left out.
    distances: FxHashMap<AbstractState, u64>,
}

impl Database {
    /// From the values that are kept of every cell, and the distances of states that have every cell.
    fn new(kept: Vec<Domain>, distances: FxHashMap<AbstractState, u64>) -> Database {
        let kept: Vec<(usize, Domain)> = kept.into_iter().enumerate().filter(|cell| !cell.1.is_empty()).collect();
        let projected = |state: AbstractState| kept.iter().map(|cell| state[cell.0]).collect();
        let distances = distances.into_iter().map(|(state, distance)| (projected(state), distance)).collect();
        Database { kept, distances }
    }
}

struct Family {
    databases: Vec<Database>,
    /// `W`
    most_gains: u64,
}

#[derive(Default)]
pub struct Heuristic {
    families: Vec<Family>,
    sums: Option<GoalSums>,
    /// The least that a step adds to what is bounded.
    least_step: u64,
    key: AbstractState,
}

struct Builder<'a> {
    plan: &'a Plan,
    grounded: &'a Grounded,
    /// For each operator.
    schedules: Vec<Vec<Expr>>,
    goal: Vec<Fact>,
    counts_steps: bool,
}

/// The values that the operators look for, such as a gap. An abstraction without them could not tell what applies.
fn landmarks(grounded: &Grounded, schedules: &[Vec<Expr>]) -> Domain {
    let compared = |&expr: &Expr| {
        let node = &grounded.exprs[expr];
        matches!(node.op, Op::Compare(Comparison::Equal | Comparison::Unequal)).then_some(())?;
        match [0, 1].map(|at| &grounded.exprs[node.args[at]].op) {
            [Op::Cell(_), &Op::Const(value)] | [&Op::Const(value), Op::Cell(_)] => Some(value),
            _ => None,
        }
    };
    let needed = grounded.operators.iter().flat_map(|operator| &operator.condition.facts).map(|fact| fact.1);
    schedules.iter().flatten().filter_map(compared).chain(needed).collect::<BTreeSet<i64>>().into_iter().collect()
}

impl Heuristic {
    /// It bounds the number of steps, or else their cost.
    pub fn new(plan: &Plan, grounded: &Grounded, counts_steps: bool) -> Heuristic {
        let Some(Condition { facts: goal, rest }) = Condition::new(&plan.exprs, plan.goal.iter().map(|goal| goal.expr))
        else {
            return Heuristic::default();
        };
        let mut scheduler = Scheduler::new(&grounded.exprs);
        let schedules: Vec<_> =
            grounded.operators.iter().map(|operator| scheduler.schedule(operator.exprs())).collect();
        let shared = landmarks(grounded, &schedules);
        let nothing = Domain::from_intervals([]);
        let domains = &plan.state.domains;
        let builder = Builder { plan, grounded, schedules, goal, counts_steps };
        let values: BTreeSet<i64> =
            builder.goal.iter().map(|fact| fact.1).filter(|&value| !shared.contains(value)).collect();
        let by_value = values.iter().filter(|_| shared.size() < MOST_KEPT).map(|&value| {
            let kept: Domain = shared.values().chain([value]).collect();
            vec![kept; domains.len()]
        });
        let by_cell = builder.goal.iter().filter(|fact| domains[fact.0].size() <= MOST_KEPT).map(|&(own, _)| {
            (0..domains.len()).map(|cell| if cell == own { domains[cell].clone() } else { nothing.clone() }).collect()
        });
        let families = [builder.family(by_value, &shared), builder.family(by_cell, &nothing)];
        Heuristic {
            families: families.into_iter().flatten().collect(),
            sums: GoalSums::new(plan, grounded, &rest),
            least_step: if counts_steps { 1 } else { plan.least_cost.unsigned_abs() },
            key: Vec::new(),
        }
    }

    /// `None` if the goal can't be reached from this state, which must itself be reachable.
    pub fn bound(&mut self, plan: &Plan, state: &[i64]) -> Option<u64> {
        let mut best = match &mut self.sums {
            Some(sums) => sums.steps(plan, state)?.saturating_mul(self.least_step),
            None => 0,
        };
        for family in &self.families {
            let mut charges = 0u64;
            for Database { kept, distances } in &family.databases {
                self.key.clear();
                self.key.extend(
                    kept.iter().map(|(cell, values)| Some(state[*cell]).filter(|&value| values.contains(value))),
                );
                charges = charges.saturating_add(*distances.get(&self.key)?);
            }
            best = best.max(charges.div_ceil(family.most_gains));
        }
        Some(best)
    }
}

/// An abstraction's graph, as it is explored.
#[derive(Default)]
struct Exploration {
    states: Vec<AbstractState>,
    numbers: FxHashMap<AbstractState, usize>,
    /// For each state: the states that lead to it, each with the charge.
    sources: Vec<Vec<(usize, u64)>>,
    /// The most ownable facts that any step may make true.
    most_gains: u64,
}

impl Exploration {
    fn number(&mut self, state: AbstractState) -> usize {
        *self.numbers.entry(state).or_insert_with_key(|state| {
            self.states.push(state.clone());
            self.sources.push(Vec::new());
            self.states.len() - 1
        })
    }

    /// Dijkstra's algorithm, backwards from these states.
    fn distances(self, is_goal: impl Fn(&AbstractState) -> bool) -> FxHashMap<AbstractState, u64> {
        let mut distances = vec![None; self.states.len()];
        let mut queue: BinaryHeap<_> =
            (0..self.states.len()).filter(|&at| is_goal(&self.states[at])).map(|at| Reverse((0u64, at))).collect();
        while let Some(Reverse((distance, at))) = queue.pop() {
            if distances[at].is_none() {
                distances[at] = Some(distance);
                queue.extend(
                    self.sources[at].iter().map(|&(source, charge)| Reverse((distance.saturating_add(charge), source))),
                );
            }
        }
        self.states.into_iter().zip(distances).filter_map(|(state, distance)| Some((state, distance?))).collect()
    }
}

impl Builder<'_> {
    /// No abstraction owns the `shared` values, and all keep them. The family ends before the first that is too large.
    fn family(&self, members: impl Iterator<Item = Vec<Domain>>, shared: &Domain) -> Option<Family> {
        let mut family = Family { databases: Vec::new(), most_gains: u64::MAX };
        let mut effort = FOR_A_FAMILY;
        for kept in members {
            let mut abstraction = Abstraction::new(self.plan, self.grounded, kept);
            let mut spent = self.grounded.exprs.size();
            let Some(explored) = self.explore(&mut abstraction, shared, &mut spent, effort.min(FOR_ONE)) else { break };
            effort = effort.saturating_sub(spent);
            // Each abstraction has an image of every real step, so each gives a true limit.
            family.most_gains = family.most_gains.min(explored.most_gains.max(1));
            let distances = explored.distances(|state| abstraction.may_hold(&self.goal, state));
            family.databases.push(Database::new(abstraction.kept, distances));
        }
        (!family.databases.is_empty()).then_some(family)
    }

    fn explore(
        &self,
        abstraction: &mut Abstraction,
        shared: &Domain,
        spent: &mut usize,
        effort: usize,
    ) -> Option<Exploration> {
        let mut graph = Exploration::default();
        let mut done = 0;
        graph.number(self.plan.start.iter().copied().enumerate().map(|fact| abstraction.image(fact)).collect());
        while let Some(state) = graph.states.get(done).cloned() {
            for (operator, schedule) in self.grounded.operators.iter().zip(&self.schedules) {
                *spent += 1;
                if !abstraction.may_hold(&operator.condition.facts, &state) {
                    continue;
                }
                *spent += schedule.len();
                abstraction.run(schedule, &state);
                if abstraction.may_apply(operator) {
                    graph.most_gains = graph.most_gains.max(most_gains(abstraction, operator, &state, shared));
                    let cost = if self.counts_steps {
                        1
                    } else {
                        self.grounded.exprs[operator.cost].lo.max(self.plan.least_cost) as u64
                    };
                    for next in successors(abstraction, operator, &state, spent, effort)? {
                        let is_gain = |(new, old): &(&Option<i64>, &Option<i64>)| {
                            new != old && new.is_some_and(|value| !shared.contains(value))
                        };
                        let charge = cost.saturating_mul(next.iter().zip(&state).filter(is_gain).count() as u64);
                        let target = graph.number(next);
                        graph.sources[target].push((done, charge));
                    }
                }
                (*spent <= effort).then_some(())?;
            }
            done += 1;
        }
        Some(graph)
    }
}

/// How many cells the operator may change to a value that is not shared.
fn most_gains(abstraction: &Abstraction, operator: &Operator, state: &AbstractState, shared: &Domain) -> u64 {
    let may_gain = |&&(cell, value): &&(usize, Expr)| match abstraction.value(value) {
        Abstract::Known(value) => {
            !shared.contains(value) && state[cell] != Some(value) && !operator.condition.facts.contains(&(cell, value))
        }
        Abstract::Other(source) => source != cell,
        Abstract::Unknown => true,
    };
    operator.effects.iter().filter(may_gain).count() as u64
}

/// `None` if they are too many.
fn successors(
    abstraction: &Abstraction,
    operator: &Operator,
    state: &AbstractState,
    spent: &mut usize,
    effort: usize,
) -> Option<Vec<AbstractState>> {
    let mut all = vec![state.clone()];
    for &(cell, value) in
        operator.effects.iter().filter(|effect| abstraction.value(effect.1) != Abstract::Other(effect.0))
    {
        let outcomes = abstraction.outcomes(cell, abstraction.value(value));
        if let [only] = outcomes[..] {
            for next in all.iter_mut() {
                next[cell] = only;
            }
            continue;
        }
        *spent += all.len() * outcomes.len() * state.len();
        (*spent <= effort).then_some(())?;
        let with = |next: &AbstractState, outcome| [&next[..cell], &[outcome], &next[cell + 1..]].concat();
        all = all.iter().flat_map(|next| outcomes.iter().map(|&outcome| with(next, outcome))).collect();
    }
    *spent += all.len() * (20 + state.len());
    Some(all)
}
