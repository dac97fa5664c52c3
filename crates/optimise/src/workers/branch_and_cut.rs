//! The worker for branch and cut. Its share follows how much of the gap the linear relaxation closes.

use super::common::{LEAST_WEIGHT, MAIN_WEIGHT, PATIENCE, TRIAL_WEIGHT, has_shrunk};
use crate::state::{Findings, SharedState, domain_size, effort_to_tighten, within};
use cmodel_encode::flat::{Linear, UNBOUNDED};
use cmodel_solve::lp::Tree;
use cmodel_work::bisection::Gap;
use cmodel_work::scheduler::{Task, Turn, Weight};
use cmodel_work::{Context, Reasoner, Result, Ticks, declined};
use std::sync::Arc;

/// A relaxation is tight if it closes so much of the way from the domains' bound to the incumbent.
const TIGHT: f64 = 0.85;
/// A relaxation is useful if it closes so much of that way.
const USEFUL: f64 = 0.5;
/// The worker's weight where the relaxation is tight.
const TIGHT_WEIGHT: Weight = 80;

pub struct BranchAndCut<'a> {
    cost: &'a Linear,
    context: Context,
    tree: Option<Tree>,
    /// The size of the domains in the tree's model.
    size_at_start: u128,
    /// The cutoff by which the tree's model was narrowed.
    cutoff_at_start: i128,
    /// The least cost that the domains allowed at first.
    trivial_bound: Option<i128>,
}

impl<'a> BranchAndCut<'a> {
    pub fn new(cost: &'a Linear, context: Context) -> Self {
        BranchAndCut { cost, context, tree: None, size_at_start: 0, cutoff_at_start: UNBOUNDED, trivial_bound: None }
    }

    /// A lower cutoff narrows a cost of one term, and with it much else, which the rows alone may not show.
    fn is_outdated(&self, tree: &Tree, state: &SharedState) -> bool {
        let is_narrower = self.cost.terms.len() == 1 && state.gap.cutoff < self.cutoff_at_start;
        tree.progress() < 0.5 && (is_narrower || has_shrunk(&state.flat, self.size_at_start))
    }

    /// `None` if the model is too large for a relaxation.
    fn new_tree(&mut self, state: &SharedState) -> Result<Option<Tree>> {
        // The cutoff of a long cost is left to the certificates, which is better than a row for it.
        let cutoff = if self.cost.terms.len() == 1 { state.gap.cutoff } else { UNBOUNDED };
        let narrowed =
            within(Gap { dual_bound: -UNBOUNDED, cutoff }, &state.flat, self.cost, self.context.interrupt())?;
        self.size_at_start = domain_size(&state.flat);
        self.cutoff_at_start = cutoff;
        Ok(Tree::new(narrowed, self.cost, &self.context))
    }

    fn weight(&self, tree: &Tree, state: &SharedState) -> Weight {
        let Gap { dual_bound, cutoff } = state.gap;
        if tree.is_faithful() && (!tree.is_past_root() || state.incumbent.is_none()) {
            return MAIN_WEIGHT;
        }
        if tree.dual_bound() < dual_bound {
            return LEAST_WEIGHT;
        }
        let trivial_bound = self.trivial_bound.unwrap_or(dual_bound);
        let closed = (tree.dual_bound() - trivial_bound) as f64 / (cutoff + 1 - trivial_bound) as f64;
        let is_close = 30 * (cutoff - tree.dual_bound()) < cutoff.abs();
        match (tree.is_faithful(), closed > USEFUL) {
            (true, true) if closed > TIGHT || is_close => TIGHT_WEIGHT,
            (true, true) => MAIN_WEIGHT,
            (true, false) if self.cost.terms.len() <= 1 => TRIAL_WEIGHT,
            (false, true) => TRIAL_WEIGHT,
            (_, false) => LEAST_WEIGHT,
        }
    }
}

impl Task<SharedState, Findings> for BranchAndCut<'_> {
    fn resume(&mut self, state: &SharedState, credit: Ticks) -> Result<Turn<Findings>> {
        self.trivial_bound.get_or_insert(self.cost.bounds(&state.flat).0);
        let kept = self.tree.take().filter(|tree| !self.is_outdated(tree, state));
        let before = kept.as_ref().map_or(0, |tree| tree.spent);
        let setup = if kept.is_some() { 0 } else { effort_to_tighten(&state.flat) };
        if credit < setup {
            return Ok(Turn::SAVED.weighing(MAIN_WEIGHT));
        }
        let mut tree = match if kept.is_some() { kept } else { self.new_tree(state)? } {
            Some(tree) => tree,
            // Better solutions may yet narrow the model enough.
            None if state.idle_rounds < PATIENCE => return Ok(Turn::new(None, setup).weighing(LEAST_WEIGHT)),
            None => return declined("the model is too large for a linear relaxation"),
        };
        let mut findings = Findings { provers: vec![Reasoner::Relaxation], ..Findings::nothing() };
        let was_at_root = !tree.is_past_root() || before == 0;
        if tree.spent + credit >= tree.root_effort() {
            findings.solution = tree.search(state.gap.cutoff, credit)?;
        }
        if self.cost.terms.len() > 1 {
            if was_at_root {
                findings.guide = tree.guide().map(Arc::new);
            }
            let best = findings.solution.as_ref().map_or(state.gap.cutoff + 1, |values| self.cost.value(values));
            findings.implied = tree.implied(best);
        }
        findings.dual_bound = tree.dual_bound();
        let turn = Turn::new(Some(findings), setup + tree.spent - before).weighing(self.weight(&tree, state));
        self.tree = Some(tree);
        Ok(turn)
    }
}
