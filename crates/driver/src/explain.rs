//! `explain`: the conflict or the blocked plan, and whatever the kind of file can add.

use crate::insight::blocked::Blocked;
use crate::insight::conflict;
use crate::kinds::{Advice, kind};
use crate::run::Run;
use crate::solving::review_none;
use cmodel_model::Puzzle;
use cmodel_model::typed::{Body, Constraint};
use cmodel_work::{Result, Stop};

/// After a stop, it holds what had been found by then.
pub enum Reason {
    Model { conflict: Vec<Constraint>, is_minimal: bool, advice: Option<Advice> },
    Plan(Blocked),
}

/// `None` if there is a solution, and so nothing to explain.
pub fn explain(puzzle: &Puzzle, run: &Run) -> Result<Option<(Reason, Option<Stop>)>> {
    run.check_fit(puzzle)?;
    let (reason, stop) = match &puzzle.body {
        Body::Model(model) => {
            let Some(mut mus) = conflict::find(model, &run.strategy)? else { return Ok(None) };
            let stop = mus.minimise(&run.strategy).err();
            mus.add_premises();
            let advice = kind(puzzle).advice(&run.strategy, stop.as_ref());
            let stop = stop.or_else(|| advice.as_ref()?.stop.clone());
            (Reason::Model { conflict: mus.constraints().cloned().collect(), is_minimal: mus.is_minimal, advice }, stop)
        }
        Body::Plan(plan) => {
            let Some(mut blocked) = Blocked::new(plan, run)? else { return Ok(None) };
            review_none(puzzle, run)?;
            let stop = blocked.find_rules(plan, &run.aside()).err();
            (Reason::Plan(blocked), stop)
        }
    };
    match stop {
        Some(stop) if !stop.is_unknown() => Err(stop),
        stop => Ok(Some((reason, stop))),
    }
}
