//! `check`, for any kind of file.

use crate::insight::judge;
use crate::run::Run;
use cmodel_model::Puzzle;
use cmodel_model::check::Trace;
use cmodel_model::typed::Body;
use cmodel_render::answer::are_states_of;
use cmodel_results::{Answer, Flaw, Judgement};
use cmodel_work::Result;

pub fn judge(puzzle: &Puzzle, answer: &Answer, run: &Run) -> Result<Judgement> {
    match (&puzzle.body, answer) {
        (Body::Model(model), Answer::Values(shown)) => judge::values(model, shown, &run.strategy),
        (Body::Plan(plan), Answer::Plan(steps, states, cost)) => {
            let has_states = |trace: &Trace| states.as_ref().is_none_or(|said| are_states_of(puzzle, said, trace));
            Ok(judge::plan(plan, steps, &has_states, *cost, run.question.selection))
        }
        _ => Ok(Judgement::of(Flaw::OtherKindOfFile)),
    }
}
