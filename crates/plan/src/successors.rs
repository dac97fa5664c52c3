//! Finds the operators that apply in a state, through an index on one fact of each, and applies them.

use crate::ground::{Fact, Grounded, Operator};
use crate::packed::{Layout, Masks};
use cmodel_model::eval::Values;
use cmodel_model::expr::{Expr, Scheduler};
use cmodel_model::op::Op;
use cmodel_model::typed::{Plan, Step};
use cmodel_work::Result;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Takes an operator's number and step, its cost, and the state that it leads to.
pub type Visit<'v> = &'v mut dyn FnMut((usize, &Step), i64, &[u64]) -> Result<()>;

struct Compiled {
    facts: Masks,
    /// What the rest of its condition needs, and then what its effects and cost need, beyond the shared schedule.
    schedules: [Vec<Expr>; 2],
    constant_effects: Masks,
    other_effects: Vec<(usize, Expr)>,
    /// Whether masks say it all.
    is_plain: bool,
}

/// The operators that are filed under one cell, by the value that they need. Sorted.
type Bucket = Vec<(i64, Vec<u32>)>;

pub struct Successors {
    pub grounded: Grounded,
    compiled: Vec<Compiled>,
    index: Vec<(usize, Bucket)>,
    /// The operators that need no fact.
    unfiled: Vec<u32>,
    /// What several operators need, which is worked out once for a state.
    shared: Vec<Expr>,
    values: Values,
    candidates: Vec<u32>,
    cells: Vec<i64>,
    next: Vec<u64>,
}

/// The fact that is likely to be true least often: one of a large domain, and false at the start.
fn rarest(plan: &Plan, operator: &Operator) -> Option<Fact> {
    operator
        .condition
        .facts
        .iter()
        .copied()
        .max_by_key(|&(cell, value)| (plan.state.domains[cell].size(), plan.start[cell] != value))
}

fn shared_schedule(grounded: &Grounded) -> Vec<Expr> {
    let mut scheduler = Scheduler::new(&grounded.exprs);
    let mut users = FxHashMap::<Expr, usize>::default();
    for expr in grounded.operators.iter().flat_map(|operator| scheduler.schedule(operator.exprs())) {
        *users.entry(expr).or_default() += 1;
    }
    // What only operators with facts need is seldom needed at all.
    let unconditional = grounded.operators.iter().filter(|operator| operator.condition.facts.is_empty());
    let mut shared = scheduler.schedule(unconditional.flat_map(Operator::exprs));
    shared.retain(|expr| users[expr] > 1);
    shared
}

impl Successors {
    pub fn new(plan: &Plan, grounded: Grounded, layout: &Layout) -> Successors {
        let exprs = &grounded.exprs;
        let shared = shared_schedule(&grounded);
        let mut is_done = vec![false; exprs.size()];
        let mut compiled = Vec::new();
        for expr in shared.iter() {
            is_done[expr.0 as usize] = true;
        }
        let mut index = BTreeMap::<usize, BTreeMap<i64, Vec<u32>>>::new();
        let mut unfiled = Vec::new();
        for (number, operator) in (0..).zip(&grounded.operators) {
            let schedules = [
                exprs.schedule(operator.condition.rest.clone(), &mut is_done),
                exprs.schedule(operator.exprs(), &mut is_done),
            ];
            for expr in schedules.iter().flatten() {
                is_done[expr.0 as usize] = false;
            }
            let is_constant = |expr: Expr| matches!(exprs[expr].op, Op::Const(_));
            let (constants, other_effects): (Vec<_>, Vec<_>) =
                operator.effects.iter().partition(|effect| is_constant(effect.1));
            let constants: Vec<Fact> = constants.into_iter().map(|(cell, value)| (cell, exprs[value].lo)).collect();
            compiled.push(Compiled {
                facts: layout.masks(&operator.condition.facts),
                schedules,
                constant_effects: layout.masks(&constants),
                other_effects,
                is_plain: operator.exprs().all(is_constant),
            });
            match rarest(plan, operator) {
                Some((cell, value)) => index.entry(cell).or_default().entry(value).or_default().push(number),
                None => unfiled.push(number),
            }
        }
        let index = index.into_iter().map(|(cell, bucket)| (cell, bucket.into_iter().collect())).collect();
        let values = Values::new(exprs);
        Successors {
            grounded,
            compiled,
            index,
            unfiled,
            shared,
            values,
            candidates: Default::default(),
            cells: Default::default(),
            next: Default::default(),
        }
    }

    /// In the order of the steps.
    pub fn from(&mut self, layout: &Layout, key: &[u64], visit: Visit) -> Result<()> {
        self.candidates.clone_from(&self.unfiled);
        for (cell, bucket) in &self.index {
            if let Ok(at) = bucket.binary_search_by_key(&layout.get(key, *cell), |entry| entry.0) {
                self.candidates
                    .extend(bucket[at].1.iter().filter(|&&number| self.compiled[number as usize].facts.hold(key)));
            }
        }
        self.candidates.sort_unstable();
        let exprs = &self.grounded.exprs;
        let mut is_unpacked = false;
        for number in self.candidates.iter().map(|&number| number as usize) {
            let operator = &self.grounded.operators[number];
            let compiled = &self.compiled[number];
            if !compiled.is_plain {
                if !std::mem::replace(&mut is_unpacked, true) {
                    layout.unpack(key, &mut self.cells);
                    self.values.run(exprs, &self.shared, &self.cells);
                }
                self.values.run(exprs, &compiled.schedules[0], &self.cells);
                if !operator.condition.rest.iter().all(|&expr| self.values.holds(expr)) {
                    continue;
                }
                self.values.run(exprs, &compiled.schedules[1], &self.cells);
            }
            key.clone_into(&mut self.next);
            compiled.constant_effects.write(&mut self.next);
            for &(cell, value) in &compiled.other_effects {
                layout.set(&mut self.next, (cell, self.values.value(value).unwrap_or(self.cells[cell])));
            }
            visit((number, &operator.step), self.values.value(operator.cost).unwrap_or(0), &self.next)?;
        }
        Ok(())
    }
}
