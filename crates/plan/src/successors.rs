//! Finds the operators that apply in a state, through an index on one fact of each, and applies them.

use crate::ground::{Fact, Grounded, Operator};
use crate::packed::{Layout, Masks};
use cmodel_model::expr::Expr;
use cmodel_model::memo::Memo;
use cmodel_model::op::Op;
use cmodel_model::typed::{Plan, Step};
use cmodel_work::Result;
use std::collections::BTreeMap;

/// Takes an operator's number and step, its cost, and the state that it leads to.
pub type Visit<'v> = &'v mut dyn FnMut((usize, &Step), i64, &[u64]) -> Result<()>;

struct Compiled {
    facts: Masks,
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
    memo: Memo,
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

impl Successors {
    pub fn new(plan: &Plan, grounded: Grounded, layout: &Layout) -> Successors {
        let exprs = &grounded.exprs;
        let mut compiled = Vec::new();
        let mut index = BTreeMap::<usize, BTreeMap<i64, Vec<u32>>>::new();
        let mut unfiled = Vec::new();
        for (number, operator) in (0..).zip(&grounded.operators) {
            let is_constant = |expr: Expr| matches!(exprs[expr].op, Op::Const(_));
            let (constants, other_effects): (Vec<_>, Vec<_>) =
                operator.effects.iter().partition(|effect| is_constant(effect.1));
            let constants: Vec<Fact> = constants.into_iter().map(|(cell, value)| (cell, exprs[value].lo)).collect();
            compiled.push(Compiled {
                facts: layout.masks(&operator.condition.facts),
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
        let memo = Memo::new(exprs);
        Successors {
            grounded,
            compiled,
            index,
            unfiled,
            memo,
            candidates: Default::default(),
            cells: Default::default(),
            next: Default::default(),
        }
    }

    /// Finds the operators whose facts hold, in order.
    fn find_candidates(&mut self, layout: &Layout, key: &[u64], among: Option<&[u32]>) {
        let has_facts = |number: &&u32| self.compiled[**number as usize].facts.hold(key);
        self.candidates.clear();
        if let Some(among) = among {
            return self.candidates.extend(among.iter().filter(has_facts));
        }
        self.candidates.extend(&self.unfiled);
        for (cell, bucket) in &self.index {
            if let Ok(at) = bucket.binary_search_by_key(&layout.get(key, *cell), |entry| entry.0) {
                self.candidates.extend(bucket[at].1.iter().filter(has_facts));
            }
        }
        self.candidates.sort_unstable();
    }

    /// In the order of the steps. `among` are the operators to try, if not all are.
    pub fn from(&mut self, layout: &Layout, key: &[u64], among: Option<&[u32]>, visit: Visit) -> Result<()> {
        self.find_candidates(layout, key, among);
        let exprs = &self.grounded.exprs;
        let mut is_unpacked = false;
        for number in self.candidates.iter().map(|&number| number as usize) {
            let operator = &self.grounded.operators[number];
            let compiled = &self.compiled[number];
            if !compiled.is_plain && !std::mem::replace(&mut is_unpacked, true) {
                layout.unpack(key, &mut self.cells);
                self.memo.forget();
            }
            if !operator.condition.rest.iter().all(|&expr| self.memo.holds(exprs, expr, &self.cells)) {
                continue;
            }
            key.clone_into(&mut self.next);
            compiled.constant_effects.write(&mut self.next);
            for &(cell, value) in &compiled.other_effects {
                layout.set(
                    &mut self.next,
                    (cell, self.memo.value(exprs, value, &self.cells).unwrap_or(self.cells[cell])),
                );
            }
            let cost = self.memo.value(exprs, operator.cost, &self.cells).unwrap_or(0);
            visit((number, &operator.step), cost, &self.next)?;
        }
        Ok(())
    }
}
