//! An exact count by depth-first search, with a cache of the counts of components. It can be put aside and resumed.

use super::branching::{Branch, Order};
use super::formula::Formula;
use super::space::{Outcome, Space, State, ranks};
use crate::Distribution;
use cmodel_work::{Context, Result, Ticks};
use num_bigint::BigUint;
use num_traits::Zero;
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tactic {
    pub order: Order,
    /// Whether the cache also knows states whose variables have other names.
    pub relabels: bool,
}

/// A product of counts, some of which are still to be made.
#[derive(Default)]
struct Product {
    so_far: BigUint,
    pending: Vec<State>,
}

impl Product {
    fn new(outcome: Option<Outcome>, copies: u32) -> Product {
        let Some(Outcome { states, free }) = outcome else { return Product::default() };
        Product { so_far: free.into_iter().fold(copies.into(), |product, size| product * size), pending: states }
    }

    fn next(&mut self) -> Option<State> {
        if self.so_far.is_zero() { None } else { self.pending.pop() }
    }
}

/// A component that is being counted.
struct Frame {
    state: State,
    relabelled: Option<State>,
    formula: Rc<Formula>,
    /// Those still to be taken.
    branches: Vec<Branch>,
    /// Whether it has hidden variables alone, so that its count is 1 if it has a solution.
    is_hidden: bool,
    /// Of the branches that are done.
    total: BigUint,
    /// Of the branch that is under way.
    product: Product,
}

pub struct Search {
    space: Space,
    tactic: Tactic,
    most_bytes: usize,
    cache: FxHashMap<State, BigUint>,
    /// The ranks of the measure's values that are still to be counted. Without a measure there is one `None`.
    values: Vec<Option<usize>>,
    counts: Distribution,
    /// Of the whole model, for the last of those values.
    whole: Option<Product>,
    stack: Vec<Frame>,
    /// The bits of the largest count so far.
    progress: u64,
}

impl Search {
    pub fn new(space: Space, tactic: Tactic, most_bytes: usize) -> Search {
        let values = space.measure.map_or(vec![None], |var| ranks(space.full(var)).map(Some).collect());
        Search {
            space,
            tactic,
            most_bytes,
            cache: FxHashMap::default(),
            values,
            counts: Distribution::default(),
            whole: None,
            stack: Vec::new(),
            progress: 0,
        }
    }

    /// The bits of the largest count that it has made.
    pub fn progress(&self) -> u64 {
        self.progress
    }

    /// Of two searches of one model, that with the higher figure is likely to end first. It allows for the effort that
    /// each has had, so that an early lead is not kept by effort alone.
    pub fn promise(&self) -> i64 {
        4 * self.progress as i64 - i64::from(u128::from(self.space.terms.spent / 1000 + 1).saturating_pow(5).ilog2())
    }

    /// The number of solutions with each value of the measure, or with 0 if there is none. `None` if the effort was
    /// not enough.
    pub fn resume(&mut self, effort: Ticks, context: &Context) -> Result<Option<Distribution>> {
        let end = self.space.terms.spent.saturating_add(effort);
        while let Some(&rank) = self.values.last() {
            context.check_interrupt()?;
            if self.space.terms.spent >= end {
                return Ok(None);
            }
            self.advance(rank);
            self.space.check(self.most_bytes)?;
        }
        Ok(Some(self.counts.clone()))
    }

    fn product(&mut self) -> &mut Product {
        self.stack.last_mut().map_or(self.whole.get_or_insert_default(), |frame| &mut frame.product)
    }

    fn advance(&mut self, rank: Option<usize>) {
        if self.whole.is_none() {
            self.whole = Some(Product::new(self.space.start(rank, true), 1));
        }
        if let Some(state) = self.product().next() {
            return self.enter(state);
        }
        let count = std::mem::take(self.product()).so_far;
        let Some(frame) = self.stack.last_mut() else {
            self.counts.add(rank.map_or(0, |rank| self.space.values[rank].into()), count);
            self.values.pop();
            self.whole = None;
            return;
        };
        frame.total += count;
        match frame.branches.pop().filter(|_| !frame.is_hidden || frame.total.is_zero()) {
            Some(Branch { var, rank, copies }) => {
                let outcome = self.space.step(&frame.state, &frame.formula, var, rank, true);
                frame.product = Product::new(outcome, if frame.is_hidden { 1 } else { copies });
            }
            None => self.leave(),
        }
    }

    /// Multiplies by the count of a component, or starts to make it.
    fn enter(&mut self, state: State) {
        if self.multiply_if_known(&state) {
            return;
        }
        let formula = self.space.formula(state.term);
        if let Some(count) = self.space.count_congruences(&state, &formula) {
            self.product().so_far *= count;
            return;
        }
        let relabelled = self.tactic.relabels.then(|| self.space.relabelled(&state, &formula));
        if relabelled.as_ref().is_some_and(|relabelled| self.multiply_if_known(relabelled)) {
            return;
        }
        let mut branches = self.space.branches(&state, &formula, self.tactic.order);
        branches.reverse();
        let is_hidden = branches.iter().all(|branch| !self.space.variables[branch.var as usize].is_shown);
        let total = BigUint::ZERO;
        self.stack.push(Frame { state, relabelled, formula, branches, is_hidden, total, product: Product::default() });
    }

    fn multiply_if_known(&mut self, state: &State) -> bool {
        self.space.terms.spent += 60;
        let product = self.stack.last_mut().map_or(self.whole.get_or_insert_default(), |frame| &mut frame.product);
        self.cache.get(state).map(|count| product.so_far *= count).is_some()
    }

    fn leave(&mut self) {
        let Some(Frame { state, relabelled, total, .. }) = self.stack.pop() else { return };
        self.product().so_far *= &total;
        self.progress = self.progress.max(total.bits());
        for key in relabelled.into_iter().chain([state]) {
            self.space.terms.bytes += 150 + 8 * key.narrowed.len() + total.bits() as usize / 8;
            self.cache.insert(key, total.clone());
        }
    }
}
