//! `check`: whether an answer solves the file, and if not, why not.

use crate::auto::Strategy;
use crate::models::{any_solution, start};
use crate::run::Run;
use cmodel_model::Puzzle;
use cmodel_model::check::{Fault, ModelChecker, PlanChecker, PlanFault, Trace};
use cmodel_model::op::Op;
use cmodel_model::typed::{Body, Model, Plan, Step};
use cmodel_reason::conflict::Mus;
use cmodel_render::answer::are_states_of;
use cmodel_results::{Answer, Flaw, Judgement, Score, Selection, StepFault};
use cmodel_work::{Result, unless_cut_short};

pub fn judge(puzzle: &Puzzle, answer: &Answer, run: &Run) -> Result<Judgement> {
    match (&puzzle.body, answer) {
        (Body::Model(model), Answer::Values(shown)) => judge_values(model, shown, &run.strategy),
        (Body::Plan(plan), Answer::Plan(steps, states, cost)) => {
            let has_states = |trace: &Trace| states.as_ref().is_none_or(|said| are_states_of(puzzle, said, trace));
            Ok(judge_plan(plan, steps, &has_states, *cost, run.question.selection))
        }
        _ => Ok(Judgement::of(Flaw::OtherKindOfFile)),
    }
}

/// Judges a model's shown values, of which some may be left out.
fn judge_values(model: &Model, shown: &[Option<i64>], strategy: &Strategy) -> Result<Judgement> {
    let cells = model.cells_among(shown.iter().copied());
    let outside = |(cell, value): (usize, &Option<i64>)| {
        let value = value.filter(|&value| !model.variables.domains[cell].contains(value))?;
        Some(Flaw::OutsideDomain { cell, value })
    };
    let judgement = if let Some(flaw) = cells.iter().enumerate().find_map(outside) {
        Judgement::of(flaw)
    } else if let Some(cells) = cells.iter().copied().collect::<Option<Vec<i64>>>() {
        by_checker(model, shown, &cells)
    } else {
        by_search(model, shown, &cells, strategy)?
    };
    Ok(Judgement { shown: shown.iter().flatten().copied().collect(), ..judgement })
}

fn by_checker(model: &Model, shown: &[Option<i64>], cells: &[i64]) -> Judgement {
    let mut checker = ModelChecker::new(model);
    let checked = checker.check(cells);
    let wishes = model.ranking.wishes.as_ref().map(|_| checker.broken_wishes());
    if let Err(Fault::Broken(broken)) = checked {
        return Judgement { broken: broken.into_iter().cloned().collect(), wishes, ..Judgement::of(Flaw::BreaksRules) };
    }
    let mut wrong = Vec::new();
    for (at, (real, said)) in checker.shown().zip(shown).enumerate() {
        wrong.extend(said.filter(|&said| said != real).map(|said| (at, real, said)));
    }
    if !wrong.is_empty() {
        return Judgement { wishes, ..Judgement::of(Flaw::WrongValues(wrong)) };
    }
    let score = Score::Ranked { values: checker.scores().collect(), is_exact: true };
    Judgement { wishes, score: (!model.ranking.is_empty()).then_some(score), ..Judgement::default() }
}

/// Judges an answer that leaves some cells out.
fn by_search(model: &Model, shown: &[Option<i64>], cells: &[Option<i64>], strategy: &Strategy) -> Result<Judgement> {
    let Some(mut completion) = any_solution(model, shown, strategy)? else {
        let mut conflict = Mus::of_all(model, shown);
        let _ = unless_cut_short(conflict.minimise(strategy))?;
        return Ok(Judgement {
            broken: conflict.constraints().cloned().collect(),
            ..Judgement::of(Flaw::NoCompletion)
        });
    };
    if model.ranking.is_empty() {
        return Ok(Judgement::default());
    }
    let is_exact = settles_objectives(model, cells);
    if !is_exact && let Ok(Some(better)) = unless_cut_short(start::completed(model, shown, &strategy.aside()))? {
        completion = better;
    }
    Ok(Judgement {
        wishes: model.ranking.wishes.is_some().then_some(completion.broken),
        score: Some(Score::Ranked { values: completion.scores, is_exact }),
        ..Judgement::default()
    })
}

/// Whether the cells that an answer gives settle every objective.
fn settles_objectives(model: &Model, cells: &[Option<i64>]) -> bool {
    let objectives = model.ranking.objectives.iter().map(|objective| objective.expr);
    let schedule = model.exprs.schedule(objectives, &mut vec![false; model.exprs.size()]);
    schedule.iter().all(|&expr| !matches!(model.exprs[expr].op, Op::Cell(cell) if cells[cell as usize].is_none()))
}

/// Judges a plan's steps. `has_states` says whether the answer's own states, if it gives any, are those of a trace.
fn judge_plan(
    plan: &Plan,
    steps: &[Step],
    has_states: &dyn Fn(&Trace) -> bool,
    cost: Option<i64>,
    selection: Selection,
) -> Judgement {
    let (trace, verdict) = PlanChecker::new(plan).replay(steps);
    let done = trace.steps.len();
    let failed = |number: usize, fault| Flaw::Step {
        number,
        before: trace.states[number - 1].clone(),
        step: steps[number - 1].clone(),
        fault,
    };
    let (flaw, fault) = match verdict {
        Err(PlanFault::Step(Fault::Domain(choice))) => (failed(done + 1, StepFault::Choice(choice)), None),
        Err(PlanFault::Step(fault)) => (failed(done + 1, StepFault::NotAllowed), Some(fault)),
        Err(PlanFault::State(fault)) if done == 0 => (Flaw::StartBreaksRule, Some(fault)),
        Err(PlanFault::State(fault)) => (failed(done, StepFault::BreaksRule), Some(fault)),
        Err(PlanFault::PastGoal) => (Flaw::PastGoal { steps: done }, None),
        Err(PlanFault::Unfinished(fault)) => (Flaw::GoalNotReached { steps: done }, Some(fault)),
        Ok(()) if !has_states(&trace) => (Flaw::WrongStates, None),
        Ok(()) => match cost.filter(|&said| i128::from(said) != trace.cost) {
            Some(said) => (Flaw::WrongCost { real: trace.cost, said }, None),
            None => return Judgement { score: Some(Score::of_plan(&trace, selection)), ..Judgement::default() },
        },
    };
    let broken = if let Some(Fault::Broken(broken)) = fault { broken } else { Vec::new() };
    Judgement { broken: broken.into_iter().cloned().collect(), ..Judgement::of(flaw) }
}
