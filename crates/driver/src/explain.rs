//! `explain`: the conflict or the blocked plan, and for a board, advice on mending it.

use crate::insight::{blocked, conflict, slips};
use crate::run::Run;
use crate::solving::review_none;
use cmodel_model::typed::Body;
use cmodel_model::{Puzzle, Shorthand};
use cmodel_results::{BoardAdvice, Conflict, Explanation};
use cmodel_work::{Result, Stop, unless_cut_short};

/// `None` if there is a solution, and so nothing to explain.
pub fn explain(puzzle: &Puzzle, run: &Run) -> Result<Option<(Explanation, Option<Stop>)>> {
    run.check_fit(puzzle)?;
    let (explanation, ended) = match &puzzle.body {
        Body::Model(model) => {
            let Some(mut mus) = conflict::find(model, &run.strategy)? else { return Ok(None) };
            let mut ended = mus.minimise(&run.strategy);
            mus.add_premises();
            let mut advice = None;
            if let Shorthand::Balloon(board) = &puzzle.shorthand {
                let advice = advice.insert(BoardAdvice::default());
                if ended.is_ok() && !board.has_extras {
                    ended = slips::gather(advice, board, &run.strategy.aside());
                }
            }
            let constraints = mus.constraints().cloned().collect();
            (Explanation::Model(Conflict { constraints, is_minimal: mus.is_minimal, advice }), ended)
        }
        Body::Plan(plan) => {
            let Some(mut blocked) = blocked::reachable(plan, run)? else { return Ok(None) };
            review_none(puzzle, run)?;
            let ended = blocked::find_rules(&mut blocked, plan, &run.aside());
            (Explanation::Plan(blocked), ended)
        }
    };
    Ok(Some((explanation, unless_cut_short(ended)?.err())))
}
