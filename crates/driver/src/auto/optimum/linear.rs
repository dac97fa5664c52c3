//! The lane for branch and cut. Its share follows how much of the gap the relaxation closes.

use super::super::knobs::KNOBS;
use super::lanes::Lane;
use super::standing::{Standing, Turn, effort_to_tighten, room};
use super::thinning::within;
use crate::search::bisection::Gap;
use cmodel_encode::flat::{Linear, UNBOUNDED};
use cmodel_solve::lp::Tree;
use cmodel_work::{Context, Result, Ticks, declined};
use std::sync::Arc;

pub struct Branching<'a> {
    cost: &'a Linear,
    context: Context,
    tree: Option<Tree>,
    /// Of the model that the tree is for: its room, and the ceiling that it was narrowed by.
    room: u128,
    ceiling: i128,
    /// The least cost that the domains allowed at first.
    plain_floor: Option<i128>,
}

impl<'a> Branching<'a> {
    pub fn new(cost: &'a Linear, context: Context) -> Self {
        Branching { cost, context, tree: None, room: 0, ceiling: UNBOUNDED, plain_floor: None }
    }

    /// A lower ceiling narrows a cost of one term, and with it much else, which the rows alone may not show.
    fn is_outdated(&self, tree: &Tree, standing: &Standing) -> bool {
        let has_shrunk = 100 * room(&standing.flat) < KNOBS.percent_left_for_restart * self.room;
        tree.progress() < 0.5 && (has_shrunk || self.cost.terms.len() == 1 && standing.gap.ceiling < self.ceiling)
    }

    fn weight(&self, tree: &Tree, standing: &Standing) -> Ticks {
        let plain_floor = self.plain_floor.unwrap_or(standing.gap.floor);
        let closed = (tree.dual_bound() - plain_floor) as f64 / (standing.gap.ceiling + 1 - plain_floor) as f64;
        let leads = tree.dual_bound() >= standing.gap.floor;
        let is_close = 30 * (standing.gap.ceiling - tree.dual_bound()) < standing.gap.ceiling.abs();
        let is_tight = closed > KNOBS.tight_relaxation || closed > KNOBS.useful_relaxation && is_close;
        match () {
            _ if !tree.is_past_root() && tree.is_faithful() => KNOBS.main_weight,
            _ if standing.best.is_none() && tree.is_faithful() => KNOBS.main_weight,
            _ if leads && is_tight && tree.is_faithful() => KNOBS.tight_weight,
            _ if leads && closed > KNOBS.useful_relaxation && tree.is_faithful() => KNOBS.main_weight,
            _ if leads && (closed > KNOBS.useful_relaxation || self.cost.terms.len() <= 1 && tree.is_faithful()) => {
                KNOBS.eager_weight
            }
            _ => KNOBS.least_weight,
        }
    }
}

impl Lane for Branching<'_> {
    fn turn(&mut self, standing: &Standing, credit: Ticks) -> Result<Turn> {
        let mut turn = Turn::idle(KNOBS.main_weight);
        let flat = &*standing.flat;
        self.plain_floor.get_or_insert(self.cost.bounds(flat).0);
        let (mut tree, before) = match self.tree.take() {
            Some(tree) if !self.is_outdated(&tree, standing) => {
                let spent = tree.spent;
                (tree, spent)
            }
            _ if credit < effort_to_tighten(flat) => return Ok(turn),
            _ => {
                // The ceiling of a long cost is left to the certificates, which is better than a row for it.
                let ceiling = if self.cost.terms.len() == 1 { standing.gap.ceiling } else { UNBOUNDED };
                let narrowed = within(Gap { floor: -UNBOUNDED, ceiling }, flat, self.cost, self.context.interrupt())?;
                self.room = room(flat);
                self.ceiling = ceiling;
                turn.spent = effort_to_tighten(flat);
                match Tree::new(narrowed, self.cost, &self.context) {
                    Some(tree) => (tree, 0),
                    None if standing.idle_rounds < KNOBS.patience => {
                        return Ok(Turn { weight: KNOBS.least_weight, ..turn });
                    }
                    None => return declined("the model is too large for a linear relaxation"),
                }
            }
        };
        let was_at_root = !tree.is_past_root() || before == 0;
        if tree.spent + credit >= tree.root_effort() {
            turn.found = tree.search(standing.gap.ceiling, credit)?;
        }
        if was_at_root && self.cost.terms.len() > 1 {
            turn.guide = tree.guide().map(Arc::new);
        }
        let best = turn.found.as_ref().map_or(standing.gap.ceiling + 1, |values| self.cost.value(values));
        if self.cost.terms.len() > 1 {
            turn.implied = tree.implied(best);
        }
        turn.floor = tree.dual_bound();
        turn.weight = self.weight(&tree, standing);
        turn.spent += tree.spent - before;
        self.tree = Some(tree);
        Ok(turn)
    }
}
