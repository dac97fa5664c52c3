//! `explain` and `hint`: why there is no solution, and what all solutions have in common.

pub mod blocked;
pub mod conflict;
pub mod hint;
pub mod slips;

use crate::run::Run;
use cmodel_model::Puzzle;
use cmodel_model::typed::{Body, Shorthand};
use cmodel_work::{Result, Stop};

/// After a stop, it holds what had been found by then.
pub enum Explanation<'a> {
    Model(conflict::Mus<'a>, slips::Advice),
    Plan(blocked::Blocked),
}

/// `None` if there is a solution, and so nothing to explain.
pub fn explain<'a>(puzzle: &'a Puzzle, run: &Run) -> Result<Option<(Explanation<'a>, Option<Stop>)>> {
    run.check_fit(puzzle)?;
    let (explanation, finished) = match &puzzle.body {
        Body::Model(model) => {
            let Some(mut conflict) = conflict::find(model, None, &run.strategy)? else { return Ok(None) };
            let mut advice = slips::Advice::default();
            let finished = conflict.minimise(&run.strategy).and_then(|()| match &puzzle.shorthand {
                Shorthand::Balloon(board) if !board.has_extras => advice.gather(board, &run.strategy.aside()),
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
