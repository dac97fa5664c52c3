//! The worker that asks one solver for better and better solutions.

use super::common::{LEAST_WEIGHT, MAIN_WEIGHT, Solvers, TRIAL_WEIGHT, hand_in, has_shrunk};
use crate::descent::{BOLD_EFFORT, Descent};
use crate::state::{Findings, SharedState, domain_size};
use cmodel_encode::flat::globals::{TAKES_CUTS, decompose};
use cmodel_encode::flat::{Flat, Linear};
use cmodel_encode::presolve::tighten;
use cmodel_work::scheduler::{Task, Turn, Weight};
use cmodel_work::{Context, Result, Ticks};

/// A sum with more values than this makes a poor eager encoding, and each bound on it needs another.
const WIDEST_ENCODED_COST: i128 = 512;

pub struct Descending<'a> {
    cost: &'a Linear,
    solvers: Box<dyn Solvers>,
    /// The main descent starts at once, and never loses weight.
    is_main: bool,
    context: Context,
    descent: Option<Descent>,
    /// The size of the domains in the descent's model.
    size_at_start: u128,
    /// The cutoff below the last solution that the descent knows.
    own_cutoff: Option<i128>,
}

impl<'a> Descending<'a> {
    pub fn new(cost: &'a Linear, solvers: Box<dyn Solvers>, is_main: bool, context: Context) -> Self {
        Descending { cost, solvers, is_main, context, descent: None, size_at_start: 0, own_cutoff: None }
    }

    fn weight(&self, state: &SharedState) -> Weight {
        let (least, most) = self.cost.bounds(&state.flat);
        let is_wide_sum = self.cost.terms.len() > 1 && most - least > WIDEST_ENCODED_COST;
        if self.is_main {
            MAIN_WEIGHT
        } else if is_wide_sum && state.incumbent.is_some() {
            LEAST_WEIGHT
        } else {
            TRIAL_WEIGHT
        }
    }

    fn start(&mut self, flat: &Flat) -> Result<Descent> {
        self.size_at_start = domain_size(flat);
        self.own_cutoff = None;
        let mut flat = flat.clone();
        let interrupt = self.context.interrupt();
        if !self.solvers.are_lazy() {
            decompose(&mut flat, TAKES_CUTS, interrupt)?;
            tighten(&mut flat, interrupt)?;
        }
        Descent::new(flat, self.cost, self.solvers.start(&self.context)?, BOLD_EFFORT, interrupt)
    }
}

impl Task<SharedState, Findings> for Descending<'_> {
    fn resume(&mut self, state: &SharedState, credit: Ticks) -> Result<Turn<Findings>> {
        let weight = self.weight(state);
        let kept = self.descent.take().filter(|_| !has_shrunk(&state.flat, self.size_at_start));
        let starting_cost = if kept.is_some() || self.is_main { 0 } else { self.solvers.starting_cost(&state.flat) };
        if starting_cost > credit {
            return Ok(Turn::SAVED.weighing(weight));
        }
        let mut descent = kept.map_or_else(|| self.start(&state.flat), Ok)?;
        if let Some(incumbent) = &state.incumbent
            && self.own_cutoff != Some(state.gap.cutoff)
        {
            descent.search_near(incumbent);
        }
        let mut gap = state.gap;
        let mut solution = None;
        let before = descent.solver.spent;
        let ended = descent.run(&mut gap, credit, &mut |values| {
            solution = Some(values[..state.flat.vars.len()].to_vec());
            Ok(())
        });
        let spent = starting_cost + descent.solver.spent - before;
        self.descent = Some(descent);
        self.own_cutoff = Some(solution.as_ref().map_or(state.gap.cutoff, |values| self.cost.value(values) - 1));
        let mut provers = self.context.ledger.provers();
        provers.push(self.solvers.reasoner());
        let findings = Findings { solution, dual_bound: gap.dual_bound, provers, ..Findings::nothing() };
        Ok(hand_in(findings, spent, ended)?.weighing(weight))
    }
}
