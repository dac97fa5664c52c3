//! The fewest constraints to give up, so that the rest can hold.

use crate::engines::Engines;
use cmodel_model::Puzzle;
use cmodel_model::eval::Evaluator;
use cmodel_model::expr::Expr;
use cmodel_model::typed::{Body, Model};
use cmodel_results::Repair;
use cmodel_work::{Refusal, Result, Stop, Usage, declined};

pub fn repair(puzzle: &Puzzle, engines: &dyn Engines) -> Result<Repair> {
    let Body::Model(model) = &puzzle.body else {
        return declined(Usage::RepairOfPlan);
    };
    if !model.bounding.premises.is_empty() {
        return declined(Usage::RepairNeedsDomains);
    }
    if engines.any_solution(model, &[])?.is_some() {
        return Ok(Repair::Needless);
    }
    let relaxed = model.with_constraints_as_wishes().map_err(|fault| Refusal::Overflow(Some(fault.span)))?;
    let mut best = None;
    let stop = engines.best_solution(&relaxed, &mut best).err();
    match (best, stop) {
        (None, None) => Ok(Repair::Hopeless),
        (Some(best), stop) if stop.as_ref().is_none_or(Stop::is_unknown) => {
            let wishes = relaxed.ranking.wishes.unwrap_or_default();
            let given_up = best.broken.iter().map(|broken| wishes[broken.wish].constraint.clone()).collect();
            Ok(Repair::Found { given_up, lost_clues: lost_clues(puzzle, model, &best.cells), shown: best.shown, stop })
        }
        (_, stop) => Err(stop.unwrap_or(Stop::Interrupted)),
    }
}

fn lost_clues(puzzle: &Puzzle, model: &Model, cells: &[i64]) -> Vec<Expr> {
    let grids = puzzle.clues.iter().flat_map(|clues| &clues.grids);
    let clues = grids.flat_map(|grid| grid.cells.iter().zip(&grid.given)).filter(|(_, given)| given.is_some());
    let schedule = model.exprs.schedule(clues.clone().map(|(&expr, _)| expr), &mut vec![false; model.exprs.size()]);
    let mut evaluator = Evaluator::new(&model.exprs);
    evaluator.run(&schedule, cells);
    clues.filter(|&(&expr, &given)| evaluator.value(expr) != given).map(|(&expr, _)| expr).collect()
}
