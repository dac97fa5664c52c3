//! Second opinions on plans: that there is none, that none is better, or that there is no other.

use super::{Plans, verify};
use crate::auto::Strategy;
use crate::review::{Objection, review};
use crate::run::Run;
use cmodel_model::check::{PlanChecker, Trace};
use cmodel_model::typed::Plan;
use cmodel_plan::plain;
use cmodel_results::{Pick, Selection};
use cmodel_work::{ENOUGH, GO_ON, Reasoner, Result, Subject, Witness, declined};

fn witness(trace: &Trace) -> Witness {
    Witness::Steps(trace.steps.iter().map(|step| (step.action, step.choices.clone())).collect())
}

fn best_by(reasoner: Reasoner, plan: &Plan, selection: Selection, challenger: &Strategy) -> Result<Option<Trace>> {
    if reasoner == Reasoner::PlainSearch {
        let steps = plain::best(plan, selection, &challenger.context)?;
        return steps.map(|steps| verify(&mut PlanChecker::new(plan), selection, &steps)).transpose();
    }
    let run = Run { strategy: challenger.clone(), ..Run::default() };
    let mut best = None;
    Plans::new(plan, selection, &run)?.best(&mut best)?;
    Ok(best)
}

/// Reviews that `best` is the best plan by the selection's pick, or that there is none. A better one takes its place.
pub fn review_best(plan: &Plan, selection: Selection, strategy: &Strategy, best: &mut Option<Trace>) -> Result<()> {
    let pick = if selection.pick == Pick::All { Pick::Shortest } else { selection.pick };
    let selection = Selection { pick, ..selection };
    let rank = |trace: &Option<Trace>| match trace {
        None => [i128::MAX; 2],
        Some(trace) if pick == Pick::Shortest => [trace.steps.len() as i128, trace.cost],
        Some(trace) => [trace.cost, 0],
    };
    review(strategy, strategy.knobs.table.challenge_plan, &mut |reasoner, challenger| {
        let other = best_by(reasoner, plan, selection, challenger)?;
        if rank(&other) == rank(best) {
            return Ok(None);
        }
        let subject = if best.is_some() && other.is_some() { Subject::BestPlan } else { Subject::PlanExists };
        if rank(&other) < rank(best) {
            *best = other;
        }
        Ok(Some(Objection { subject, witness: best.as_ref().map(witness) }))
    })
}

/// Reviews that the selection has no plan but this one.
pub fn review_unique(plan: &Plan, selection: Selection, strategy: &Strategy, only: &Trace) -> Result<()> {
    review(strategy, strategy.knobs.table.challenge_plan, &mut |reasoner, challenger| {
        if reasoner == Reasoner::PlainSearch {
            return declined("the plain search finds one plan");
        }
        let run = Run { strategy: challenger.clone(), ..Run::default() };
        let mut other = None;
        let _ = Plans::new(plan, selection, &run)?.list(&mut |trace| {
            other = (trace != only).then(|| witness(trace));
            if other.is_some() { ENOUGH } else { GO_ON }
        })?;
        Ok(other.map(|other| Objection { subject: Subject::UniquePlan, witness: Some(other) }))
    })
}
