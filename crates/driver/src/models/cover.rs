//! A model that is an exact cover problem. The search for the first cover has a rival, which may show that there is none.

use super::any_solution;
use crate::auto::Strategy;
use crate::auto::table::Coverer;
use cmodel_model::check::ModelChecker;
use cmodel_model::typed::Model;
use cmodel_solve::Verdict;
use cmodel_solve::exact_cover::{ExactCover, Search};
use cmodel_work::scheduler::Turn;
use cmodel_work::{Allowance, Flow, GO_ON, Reasoner, Result, Sink, Stop, Ticks, UNLIMITED, declined, proceed};

/// Gives the sink the shown values of each solution, after the checker has passed them.
pub fn list(model: &Model, cover: &ExactCover, strategy: &Strategy, sink: Sink<[i64]>) -> Result<Flow> {
    let context = &strategy.context;
    context.progress.note("back end", Reasoner::ExactCover.name());
    context.ledger.record_model_size(cover.size());
    context.ledger.record_proof(Reasoner::ExactCover);
    let mut search = Search::new(cover);
    let mut next_cover = |effort: Ticks| -> Result<Verdict> {
        let before = search.spent;
        let verdict = search.next(effort, context)?;
        context.ledger.charge(Reasoner::ExactCover.name(), search.spent - before);
        Ok(verdict)
    };
    let mut coverers = strategy.knobs.table.cover;
    let mut verdict = coverers.race(context, |coverer, credit| match coverer {
        Coverer::AlgorithmX => {
            let verdict = next_cover(credit)?;
            Ok(Turn::new(Some(verdict).filter(|verdict| *verdict != Verdict::OutOfEffort), credit))
        }
        Coverer::Learning => refute(model, strategy, credit),
    })?;
    let mut checker = ModelChecker::new(model);
    while let Some(cells) = verdict.model()? {
        checker.check(&cells).map_err(|_| Stop::Internal("the checker rejected an exact cover".into()))?;
        proceed!(sink(&Vec::from_iter(checker.shown())));
        verdict = next_cover(UNLIMITED)?;
    }
    GO_ON
}

/// One try by clause learning, afresh. It retires if there is a cover, since all covers come from one search.
fn refute(model: &Model, strategy: &Strategy, effort: Ticks) -> Result<Turn<Verdict>> {
    let (learner, rival) = strategy.learner_with(effort);
    strategy.context.ledger.charge(learner.name(), effort);
    match any_solution(model, &[], &rival) {
        Ok(None) => {
            strategy.progress().note("back end", learner.name());
            strategy.context.ledger.record_proof(learner);
            Ok(Turn::new(Some(Verdict::Unsatisfiable), effort))
        }
        Ok(Some(_)) => declined("there is a cover"),
        Err(stop) if stop == Allowance::SPENT => Ok(Turn::new(None, effort)),
        Err(stop) => Err(stop),
    }
}

pub fn count(model: &Model, cover: &ExactCover, strategy: &Strategy) -> Result<u64> {
    let mut count = 0;
    let _ = list(model, cover, strategy, &mut |_| {
        count += 1;
        strategy.progress().saw(count);
        GO_ON
    })?;
    Ok(count)
}
