//! `explain` and `hint`: why there is no solution, and what all solutions have in common.

pub mod blocked;
pub mod conflict;
pub mod hint;
pub mod slips;

use crate::models::{Verifier, presolved};
use crate::run::Run;
use crate::stop::{Result, Stop};
use cmodel_encode::flat::Formula;
use cmodel_encode::ground::{Problem, ground};
use cmodel_model::Puzzle;
use cmodel_model::typed::{Body, Model, Shorthand};

/// After a stop, it holds what had been found by then.
pub enum Explanation<'a> {
    Model(conflict::Mus<'a>, slips::Advice),
    Plan(blocked::Blocked),
}

/// `None` if there is a solution, and so nothing to explain.
pub fn explain<'a>(puzzle: &'a Puzzle, run: &Run) -> Result<Option<(Explanation<'a>, Option<Stop>)>> {
    crate::solving::check_options(puzzle, run)?;
    let (explanation, finished) = match &puzzle.body {
        Body::Model(model) => {
            let Some(mut conflict) = conflict::find(model, None, run)? else { return Ok(None) };
            let mut advice = slips::Advice::default();
            let finished = conflict.minimise(run).and_then(|()| match &puzzle.shorthand {
                Shorthand::Balloon(board) if !board.has_extras => advice.gather(board, &run.aside()),
                _ => Ok(()),
            });
            (Explanation::Model(conflict, advice), finished)
        }
        Body::Plan(plan) => {
            let Some(mut blocked) = blocked::Blocked::new(plan, run)? else { return Ok(None) };
            let finished = blocked.find_rules(plan, &run.aside());
            (Explanation::Plan(blocked), finished)
        }
    };
    match finished {
        Err(stop) if !stop.is_unknown() => Err(stop),
        finished => Ok(Some((explanation, finished.err()))),
    }
}

/// The problem, with its shown values fixed if they are given.
fn pinned(problem: Problem, shown: Option<&[Option<i64>]>, run: &Run) -> Result<Problem> {
    let Some(shown) = shown else { return Ok(problem) };
    Ok(problem.with(&run.interrupt, |builder| {
        let same = problem
            .shown
            .iter()
            .zip(shown)
            .filter_map(|(view, &value)| Some(builder.range(view.clone(), value?.into(), value?.into())));
        Ok(Formula::All(same.collect()))
    })?)
}

/// The shown values of some assignment that meets the constraints, whatever the objective says.
fn any_solution(model: &Model, shown: Option<&[Option<i64>]>, run: &Run) -> Result<Option<Vec<i64>>> {
    let problem = presolved(pinned(ground(model, &run.interrupt)?, shown, run)?, run)?;
    crate::engine::first(&problem.flat, run)?.map(|values| Verifier::new(model, &problem).shown(&values)).transpose()
}
