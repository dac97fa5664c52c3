//! The least cost.
//!
//! A named back end descends on its own. `auto` tries a diagram, and then runs [`lanes`] in rounds of growing length.
//! Between rounds they get each other's solutions, floors and narrowed domains.

mod board;
mod crew;
mod lanes;
#[cfg(not(target_family = "wasm"))]
mod linear;
mod lns;
mod rounds;
mod standing;
mod thinning;

pub use board::News;
pub use lanes::Method;

use super::Strategy;
use super::diagrams::DiagramTries;
use super::knobs::KNOBS;
use crate::backend::Backend;
use crate::search::bisection::Gap;
use crate::search::descent::Descent;
use board::{Board, Listener};
use cmodel_encode::flat::globals::{Global, TAKES_CUTS, TAKES_GRAPHS, TAKES_PROPAGATED, Takes};
use cmodel_encode::flat::{Constraint, Flat, Linear, Lit, UNBOUNDED, Var};
use cmodel_work::{Result, Stop, Ticks};
use crew::Crew;
use standing::Standing;
use std::sync::Arc;
use thinning::within;

/// What is to be made small.
#[derive(Clone, Copy)]
pub struct Aim<'a> {
    pub cost: &'a Linear,
    /// The variables that decide the others.
    pub decisions: &'a [Var],
    pub seed: u64,
    /// Once there is a solution, the search ends after so much effort, with no claim that it is optimal.
    pub effort: Ticks,
}

pub(super) fn has_tasks(flat: &Flat) -> bool {
    let is_about_tasks = |global: &Global| matches!(global, Global::NoOverlap(_) | Global::Cumulative(_));
    flat.constraints.iter().filter_map(Constraint::required_global).any(is_about_tasks)
}

impl Strategy {
    /// The globals that some method of [`Strategy::minimise`] takes whole.
    pub fn takes_to_minimise(&self) -> Takes {
        match self.backend {
            Backend::Auto if cfg!(feature = "huub") => {
                |flat, constraint| TAKES_PROPAGATED(flat, constraint) || TAKES_GRAPHS(flat, constraint)
            }
            _ => self.takes(),
        }
    }

    /// Reports better and better solutions than the start. On success the last one is optimal; if there was none,
    /// none is better than the start.
    pub fn minimise(&self, flat: &Flat, aim: Aim, start: Option<&[i64]>, listener: Listener) -> Result<()> {
        let cost = aim.cost;
        let suits_diagram = self.backend == Backend::Diagram
            || self.backend == Backend::Auto && !has_tasks(flat) && self.only_lane.is_none();
        let mut diagram = DiagramTries::new(self, |effort| match self.decomposed(flat, TAKES_GRAPHS) {
            Ok(flat) if suits_diagram => self.compiler(&flat).minimum(cost, effort),
            _ => Err(Stop::Exhausted("the model does not suit a diagram")),
        });
        let (floor, most) = cost.bounds(flat);
        let gap = Gap { floor, ceiling: start.map_or(most, |values| cost.value(values) - 1) };
        let standing = Standing { flat: Arc::default(), best: None, gap, idle_rounds: 0, guide: None };
        let mut board = Board { standing, cost, listener };
        board.raise_floor(floor)?;
        let mut try_diagram = |effort: Ticks, board: &mut Board| -> Result<()> {
            let Some(optimum) = diagram.try_if_due(if suits_diagram { effort } else { 0 })? else { return Ok(()) };
            optimum.map(|values| board.offer(&values)).transpose()?;
            board.raise_floor(UNBOUNDED)
        };
        try_diagram(KNOBS.first_diagram_for_optimum, &mut board)?;
        if !board.standing.gap.is_open() {
            return Ok(());
        }
        let is_lazy = self.backend == Backend::Huub || self.backend == Backend::Auto && cfg!(feature = "huub");
        let flat = Arc::new(self.decomposed(flat, if is_lazy { TAKES_PROPAGATED } else { TAKES_CUTS })?.into_owned());
        board.standing.best = start.map(|values| self.extended(&flat, values)).transpose()?.flatten().map(Arc::from);
        board.standing.flat = flat.clone();
        if !is_lazy && self.backend != Backend::Z3 {
            self.lower_ceiling_roughly(&flat, cost, board.standing.gap, &mut |values| board.offer(values).map(drop))?;
        }
        if self.backend != Backend::Auto {
            return self.descend(aim, &mut board);
        }
        let methods = self.only_lane.map_or_else(|| Method::all(cost), |only| vec![only]);
        std::thread::scope(|scope| {
            self.run_lanes(Crew::new(scope, &methods, aim, self), &methods, aim, &mut board, &mut try_diagram)
        })
    }

    /// A solution of a model that has gained variables since.
    fn extended(&self, flat: &Flat, values: &[i64]) -> Result<Option<Vec<i64>>> {
        if values.len() == flat.vars.len() {
            return Ok(Some(values.to_vec()));
        }
        let pinned: Vec<_> = flat.all_vars().zip(values).map(|(var, &value)| Lit::equal(var, value)).collect();
        self.completed(flat, &pinned)
    }

    fn descend(&self, aim: Aim, board: &mut Board) -> Result<()> {
        let Standing { flat, best, mut gap, .. } = board.standing.clone();
        let narrowed = within(
            Gap { ceiling: gap.ceiling + i128::from(best.is_some()), ..gap },
            &flat,
            aim.cost,
            self.interrupt(),
        )?;
        let mut descent = Descent::new(narrowed, aim.cost, self.solver()?, KNOBS.bold_bound, self.interrupt())?;
        for values in best.iter() {
            descent.search_near(values);
        }
        let mut effort = KNOBS.longest_lane_round;
        while gap.is_open() && (descent.solver.spent < aim.effort || board.standing.best.is_none()) {
            descent.run(&mut gap, effort, &mut |values| board.offer(values).map(drop))?;
            board.raise_floor(gap.floor)?;
            effort = effort.saturating_mul(4);
        }
        Ok(())
    }
}
