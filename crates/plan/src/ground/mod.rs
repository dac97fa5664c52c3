//! Grounds a plan's actions once: an operator for each combination of choices that can ever apply.
//!
//! Where a few small cells of the state serve as indices, such as a player's row and column, each of their values gets
//! its own operator too. Most conditions and effects then come down to single cells and constants.

mod condition;
mod specialise;
mod updates;

pub use condition::{Condition, Fact};
pub use updates::Updates;

use cmodel_model::domain::Domain;
use cmodel_model::expr::{Expr, Exprs, Scheduler};
use cmodel_model::op::Op;
use cmodel_model::typed::{Action, Plan, Step};
use rustc_hash::FxHashMap;
use specialise::Specialiser;

/// The most combinations of the state's indices that get operators of their own.
const MOST_SPLITS: u128 = 1024;
const MOST_OPERATORS: usize = 100_000;

#[derive(Clone)]
pub struct Operator {
    pub step: Step,
    pub condition: Condition,
    /// The cells that may change, each with its next value.
    pub effects: Vec<(usize, Expr)>,
    pub cost: Expr,
}

impl Operator {
    /// All that must be worked out beyond the facts.
    pub fn exprs(&self) -> impl Iterator<Item = Expr> {
        self.condition.rest.iter().copied().chain(self.effects.iter().map(|effect| effect.1)).chain([self.cost])
    }
}

#[derive(Clone)]
pub struct Grounded {
    /// The plan's own expressions keep their numbers.
    pub exprs: Exprs,
    /// In the order of their steps.
    pub operators: Vec<Operator>,
}

/// Every assignment to some cells, in dictionary order.
fn assignments<'a>(cells: &'a [(usize, &'a Domain)]) -> impl Iterator<Item = Vec<Fact>> + 'a {
    let first = cells.iter().map(|&(cell, domain)| (!domain.is_empty()).then(|| (cell, domain.lo()))).collect();
    std::iter::successors(first, move |last: &Vec<Fact>| {
        let mut next = last.clone();
        for (fact, (_, domain)) in next.iter_mut().zip(cells).rev() {
            let later = fact.1.checked_add(1).and_then(|value| domain.at_least(value));
            fact.1 = later.unwrap_or(domain.lo());
            if later.is_some() {
                return Some(next);
            }
        }
        None
    })
}

/// The cells of the state that indices depend on, if they are few.
fn index_cells<'a>(plan: &'a Plan, schedule: &[Expr], scheduler: &mut Scheduler) -> Vec<(usize, &'a Domain)> {
    let picks =
        schedule.iter().map(|&expr| &plan.exprs[expr]).filter(|node| matches!(node.op, Op::Pick { lazy: false, .. }));
    let cell = |expr: Expr| match plan.exprs[expr].op {
        Op::Cell(cell) => Some((cell as usize, plan.state.domains.get(cell as usize)?)),
        _ => None,
    };
    let mut cells: Vec<_> = scheduler.schedule(picks.map(|pick| pick.args[0])).into_iter().filter_map(cell).collect();
    if cells.iter().fold(1u128, |all, cell| all.saturating_mul(cell.1.size())) > MOST_SPLITS {
        cells.clear();
    }
    cells
}

/// `None` if the operators would be too many.
pub fn ground(plan: &Plan) -> Option<Grounded> {
    let mut specialiser = Specialiser::new(&plan.exprs)?;
    let mut scheduler = Scheduler::new(&plan.exprs);
    let mut operators = Vec::new();
    for (number, action) in plan.actions.iter().enumerate() {
        let effects = action.effects.iter().map(|effect| effect.1);
        let schedule = scheduler.schedule(action.when.iter().map(|when| when.expr).chain(effects).chain([action.cost]));
        let indices = index_cells(plan, &schedule, &mut scheduler);
        specialiser
            .prepare(&schedule, |cell| cell >= plan.start.len() || indices.iter().any(|index| index.0 == cell))?;
        let choices: Vec<_> = (plan.start.len()..).zip(&action.choices.domains).collect();
        for chosen in assignments(&choices) {
            let step = Step { action: number, choices: chosen.iter().map(|choice| choice.1).collect() };
            for given in assignments(&indices) {
                specialiser.bind(chosen.iter().chain(&given).copied())?;
                operators.extend(operator(&mut specialiser, action, &step, given)?);
            }
            (operators.len() <= MOST_OPERATORS).then_some(())?;
        }
    }
    let exprs = specialiser.exprs;
    let mut updates = Updates::new(&exprs, &plan.state.domains);
    for operator in &mut operators {
        operator.effects.retain(|&(cell, value)| !updates.changes_nothing(cell, value));
    }
    Some(Grounded { operators: reachable(operators, &exprs, &plan.start), exprs })
}

/// The inner `None` is for one that never applies. `given` are the cells of the state that are bound.
fn operator(specialiser: &mut Specialiser, action: &Action, step: &Step, given: Vec<Fact>) -> Option<Option<Operator>> {
    let mut parts = Vec::new();
    for when in &action.when {
        let part = specialiser.residual(when.expr)?;
        if specialiser.constant(part) == Some(0) {
            return Some(None);
        }
        parts.push(part);
    }
    specialiser.spend(parts.len() + action.effects.len())?;
    let Some(mut condition) = Condition::new(&specialiser.exprs, parts) else { return Some(None) };
    condition.facts.extend(given);
    condition.facts.sort_unstable();
    let mut effects = Vec::new();
    for &(cell, value) in &action.effects {
        let value = specialiser.residual(value)?;
        if specialiser.exprs[value].op != Op::Cell(cell as u32) {
            effects.push((cell, value));
        }
    }
    Some(Some(Operator { step: step.clone(), condition, effects, cost: specialiser.residual(action.cost)? }))
}

/// The operators whose facts can all come true, even if no cell ever lost a value that it once had.
fn reachable(operators: Vec<Operator>, exprs: &Exprs, start: &[i64]) -> Vec<Operator> {
    let mut waiting: FxHashMap<Fact, Vec<usize>> = FxHashMap::default();
    for (number, operator) in operators.iter().enumerate() {
        for &fact in operator.condition.facts.iter() {
            waiting.entry(fact).or_default().push(number);
        }
    }
    let mut missing: Vec<usize> = operators.iter().map(|operator| operator.condition.facts.len()).collect();
    let mut ready: Vec<usize> = (0..operators.len()).filter(|&number| missing[number] == 0).collect();
    let mut new_facts = Vec::from_iter(start.iter().copied().enumerate());
    let mut wanted_of: FxHashMap<usize, Vec<Fact>> = FxHashMap::default();
    for &fact in waiting.keys() {
        wanted_of.entry(fact.0).or_default().push(fact);
    }
    while !new_facts.is_empty() || !ready.is_empty() {
        for number in new_facts.drain(..).filter_map(|fact| waiting.remove(&fact)).flatten() {
            missing[number] -= 1;
            ready.extend((missing[number] == 0).then_some(number));
        }
        for &(cell, value) in ready.drain(..).flat_map(|number| &operators[number].effects) {
            match exprs[value].op {
                Op::Const(value) => new_facts.push((cell, value)),
                _ => new_facts.extend(wanted_of.remove(&cell).into_iter().flatten()),
            }
        }
    }
    operators.into_iter().zip(missing).filter(|(_, missing)| *missing == 0).map(|(operator, _)| operator).collect()
}
