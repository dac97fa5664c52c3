//! `solve` and `count`, for any kind of file.

use crate::auto::rival::{Aim, Counted};
use crate::models::{self, Best, Claim, SolutionSet, Symmetries};
use crate::plans::{Plans, claims};
use crate::review;
use crate::run::{Run, assumption};
use cmodel_count::Distribution;
use cmodel_model::Puzzle;
use cmodel_model::check::Checked;
use cmodel_model::check::{PlanChecker, Trace};
use cmodel_model::typed::{Body, Model, Plan, Step, Type};
use cmodel_results::{Amount, CountTable, Found, Outcome, Pick, PlanMeasure, Question, Shares, Solution};
use cmodel_solve::exact_cover::ExactCover;
use cmodel_work::random::Random;
use cmodel_work::{Dispute, ENOUGH, Flow, GO_ON, Result, Sink, Stop, Usage, Witness, declined, proceed};
use num_bigint::BigUint;

/// Grounds a model and no more, which shows whether it is within the limits.
pub fn ground_only(puzzle: &Puzzle, run: &Run) -> Result<()> {
    run.check_options(puzzle)?;
    if let Body::Model(model) = &puzzle.body {
        let grounded = cmodel_encode::ground::ground(model, run.strategy.interrupt())?;
        models::presolved_for(grounded, run.strategy.takes_to_minimise(), &run.strategy)?;
    }
    Ok(())
}

fn scores(best: &Best) -> &[i64] {
    best.solution.as_ref().map_or(&[], |best| &best.scores)
}

/// The run's start, if it is a solution of this model. It is published at once, so that no stop can lose it.
fn start(model: &Model, run: &Run) -> Best {
    let solution = run.start.as_ref().and_then(|cells| Checked::new(model, cells));
    if let Some(start) = &solution {
        run.strategy.publisher.best(start.into());
    }
    Best { solution, bounds: Vec::new() }
}

/// Where the model is an exact cover problem, and all its solutions are asked about.
fn exact_cover(model: &Model, run: &Run) -> Option<ExactCover> {
    let is_whole = run.question.shard.is_none() && !run.question.up_to_symmetry;
    (is_whole && run.strategy.covers_exactly()).then(|| ExactCover::of(model, run.strategy.interrupt())).flatten()
}

pub fn count(puzzle: &Puzzle, run: &Run) -> Result<BigUint> {
    Ok(count_or_estimate(puzzle, run, Aim::Exact)?.exact()?.total())
}

pub fn count_or_estimate(puzzle: &Puzzle, run: &Run, aim: Aim) -> Result<Counted> {
    run.check_fit(puzzle)?;
    let counted = count_once(puzzle, run, aim)?;
    if let Counted::Exact(counts) = &counted {
        review_count(puzzle, run, &counts.total())?;
    }
    Ok(counted)
}

/// Reviews that the question has no solution.
pub fn review_none(puzzle: &Puzzle, run: &Run) -> Result<()> {
    match &puzzle.body {
        // The search for the optimum has had its review.
        Body::Model(model) if !model.ranking.is_empty() => Ok(()),
        Body::Model(model) => Claim::NoSolution.review(model, &run.strategy),
        Body::Plan(plan) => claims::review_best(plan, run.question.selection, &run.strategy, &mut None),
    }
}

/// Reviews a count that says "no solution" or "unique", and under a verification any count.
fn review_count(puzzle: &Puzzle, run: &Run, count: &BigUint) -> Result<()> {
    if *count == BigUint::ZERO && run.question.shard.is_none() {
        return review_none(puzzle, run);
    } else if *count > 1u8.into() && !run.strategy.verifies {
        return Ok(());
    }
    let whole = |count: BigUint| Distribution::single(0, count);
    recount(puzzle, run, &whole(count.clone()), &|run| Ok(whole(count_once(puzzle, run, Aim::Exact)?.exact()?.total())))
}

fn recount(
    puzzle: &Puzzle,
    run: &Run,
    counted: &Distribution,
    count: &dyn Fn(&Run) -> Result<Distribution>,
) -> Result<()> {
    let table = &run.strategy.knobs.table;
    let candidates = if matches!(puzzle.body, Body::Plan(_)) { table.challenge_plan } else { table.challenge_count };
    review::count(&run.strategy, candidates, counted, &|challenger| {
        count(&Run { question: run.question, strategy: challenger.clone(), ..Run::default() })
    })
}

/// A table of counts, which a verification repeats.
fn table(puzzle: &Puzzle, run: &Run, count: &dyn Fn(&Run) -> Result<Distribution>) -> Result<Distribution> {
    let counted = count(run)?;
    if run.strategy.verifies {
        recount(puzzle, run, &counted, count)?;
    } else {
        review_count(puzzle, run, &counted.total())?;
    }
    Ok(counted)
}

fn count_once(puzzle: &Puzzle, run: &Run, aim: Aim) -> Result<Counted> {
    let total = match &puzzle.body {
        // An exact cover is listed, which gives no estimate on the way.
        Body::Model(model) => match exact_cover(model, run).filter(|_| aim == Aim::Exact) {
            Some(cover) => models::cover::count(model, &cover, &run.strategy)?.into(),
            None => return solution_set(puzzle, model, run)?.count(aim),
        },
        Body::Plan(plan) => Plans::new(plan, run.question.selection, run)?.count()?,
    };
    Ok(Counted::Exact(Distribution::single(0, total)))
}

fn solution_set<'a>(puzzle: &'a Puzzle, model: &'a Model, run: &'a Run) -> Result<SolutionSet<'a>> {
    SolutionSet::new(model, Symmetries::of(puzzle, run)?, run, &mut Best::default())
}

/// All solutions of a model, one by one rather than class by class.
fn plain_solutions<'a>(puzzle: &'a Puzzle, run: &'a Run) -> Result<SolutionSet<'a>> {
    run.check_fit(puzzle)?;
    let Body::Model(model) = &puzzle.body else {
        return declined(Usage::SharesOfPlan);
    };
    if run.question.up_to_symmetry {
        return declined(Usage::SymmetryWithValues);
    }
    SolutionSet::new(model, Symmetries::default(), run, &mut Best::default())
}

pub fn count_by_measure(puzzle: &Puzzle, run: &Run) -> Result<CountTable> {
    run.check_fit(puzzle)?;
    let Body::Model(model) = &puzzle.body else { return declined(Usage::SharesOfPlan) };
    let counts = table(puzzle, run, &|run| solution_set(puzzle, model, run)?.count(Aim::Exact)?.exact())?;
    Ok(CountTable { ty: model.measure.map_or(Type::Int, |measure| measure.ty), counts: counts.0 })
}

pub fn count_plans_by(puzzle: &Puzzle, plan: &Plan, measure: PlanMeasure, run: &Run) -> Result<CountTable> {
    run.strategy.check_fit(true)?;
    let counts = table(puzzle, run, &|run| Plans::new(plan, run.question.selection, run)?.count_by(Some(measure)))?;
    Ok(CountTable { ty: Type::Int, counts: counts.0 })
}

pub fn shares(puzzle: &Puzzle, run: &Run) -> Result<Shares> {
    let shares = plain_solutions(puzzle, run)?.shares()?;
    review_count(puzzle, run, &shares.total)?;
    Ok(Shares { total: shares.total, of_values: shares.of_views.into_iter().map(|counts| counts.0).collect() })
}

/// Lists every solution. Unlike [`solve`], it gives nothing that is not proved to be one.
pub fn solve_proved(puzzle: &Puzzle, run: &Run, sink: &mut dyn FnMut(Found) -> Result<Flow>) -> Result<Flow> {
    run.check_fit(puzzle)?;
    let mut found = 0u64;
    let mut sink = |solution: Found| {
        found += 1;
        sink(solution)
    };
    proceed!(match &puzzle.body {
        Body::Model(model) => {
            let mut best = Best::default();
            let solutions = SolutionSet::new(model, Symmetries::of(puzzle, run)?, run, &mut best)?;
            solutions.give(Amount::All, &mut |shown| sink(Found::values(shown, scores(&best))))
        }
        Body::Plan(plan) => Plans::new(plan, run.question.selection, run)?.list(&mut |trace| sink(Found::Plan(trace))),
    });
    review_count(puzzle, run, &found.into()).and(GO_ON)
}

/// Takes each solution.
pub type Take<'a> = &'a mut dyn FnMut(Found) -> Result<Flow>;

/// Gives the sink each solution as it is found.
pub fn solve(puzzle: &Puzzle, run: &Run, amount: Amount, sink: Take) -> Outcome {
    let has_objective = matches!(&puzzle.body, Body::Model(model) if !model.ranking.is_empty());
    let amount = if amount == Amount::Improving && !has_objective { Amount::One } else { amount };
    let most = amount.most();
    let may_repeat = matches!(amount, Amount::Random { .. } | Amount::Improving);
    let mut outcome = Outcome::default();
    let mut counted = |solution: Found| {
        if let Found::Values { shown, scores, broken } = solution {
            scores.clone_into(&mut outcome.scores);
            outcome.broken = broken.map(<[_]>::to_vec);
            outcome.shown = matches!(amount, Amount::One | Amount::Improving).then(|| shown.to_vec());
        }
        outcome.found += 1;
        run.strategy.progress().saw(if may_repeat { 1 } else { outcome.found });
        proceed!(sink(solution));
        if outcome.found >= most { ENOUGH } else { GO_ON }
    };
    let mut unproved = None;
    let fit = if matches!(amount, Amount::Random { .. }) { run.check_fit(puzzle) } else { run.check_options(puzzle) };
    let mut listed = fit.and_then(|()| match &puzzle.body {
        Body::Model(model) if amount == Amount::Improving => improve(model, run, &mut unproved, &mut counted),
        Body::Model(model) => solve_model(puzzle, model, run, amount, &mut unproved, &mut counted),
        Body::Plan(plan) => solve_plan(plan, run, amount, &mut unproved, &mut |trace| counted(Found::Plan(trace))),
    });
    if listed == GO_ON && (matches!(amount, Amount::All | Amount::AtMost(_)) || outcome.found == 0) {
        listed = review_count(puzzle, run, &outcome.found.into()).and(GO_ON);
    }
    if let Err(Stop::Disputed(dispute)) = &listed
        && outcome.found == 0
        && let Some(solution) = witnessed(puzzle, dispute)
    {
        outcome.found = 1;
        let _ = sink(solution.found());
    }
    outcome.complete = listed == GO_ON;
    outcome.is_unproved = unproved.is_some();
    outcome.bounds = unproved.unwrap_or_default();
    outcome.confirmed_by = run.strategy.context.ledger.confirmed_by().filter(|_| listed.is_ok());
    outcome.stop = listed.err();
    outcome.under_assumption(assumption(puzzle))
}

/// The solution that a dispute rests on, if it solves the file as it is.
pub fn witnessed(puzzle: &Puzzle, dispute: &Dispute) -> Option<Solution> {
    match (&puzzle.body, dispute.witness.as_ref()?) {
        (Body::Model(model), Witness::Cells(cells)) => {
            Checked::new(model, cells).map(|checked| Found::from(&checked).into())
        }
        (Body::Plan(plan), Witness::Steps(steps)) => {
            let steps: Vec<Step> = steps.iter().cloned().map(|(action, choices)| Step { action, choices }).collect();
            let (trace, verdict) = PlanChecker::new(plan).replay(&steps);
            verdict.is_ok().then_some(Solution::Plan(trace))
        }
        _ => None,
    }
}

/// Set where the last solution that was given is not proved the best, to the bounds that are known.
type Unproved = Option<Vec<i128>>;

/// Gives the sink each better solution. If the sink breaks off, the last one is not proved to be optimal.
fn improve(model: &Model, run: &Run, unproved: &mut Unproved, sink: Take) -> Result<Flow> {
    let mut give = |better: &Checked| if sink(better.into())?.is_break() { Err(Stop::Interrupted) } else { Ok(()) };
    let mut best = start(model, run);
    let started = best.solution.as_ref().map_or(Ok(()), &mut give);
    let proved =
        started.and_then(|()| models::optimal(model, &run.strategy, run.seed.unwrap_or(0), &mut best, &mut give));
    *unproved = proved.is_err().then_some(best.bounds);
    proved.and(GO_ON)
}

fn solve_model(
    puzzle: &Puzzle,
    model: &Model,
    run: &Run,
    amount: Amount,
    unproved: &mut Unproved,
    sink: Take,
) -> Result<Flow> {
    let mut best = start(model, run);
    let symmetries = Symmetries::of(puzzle, run)?;
    let takes_any_order = best.solution.is_none() && run.seed.is_none() && !matches!(amount, Amount::Random { .. });
    if takes_any_order && let Some(cover) = exact_cover(model, run) {
        return models::cover::list(model, &cover, &run.strategy, &mut |shown| sink(Found::values(shown, &[])));
    }
    let stop = if amount == Amount::One && run.question.shard.is_none() && symmetries.group.is_trivial() {
        match models::one_solution(model, &run.strategy, run.seed, &mut best) {
            Ok(()) => return best.solution.map_or(GO_ON, |best| sink((&best).into())),
            Err(stop) => stop,
        }
    } else {
        match SolutionSet::new(model, symmetries, run, &mut best) {
            Ok(solutions) => return solutions.give(amount, &mut |shown| sink(Found::values(shown, scores(&best)))),
            Err(stop) => stop,
        }
    };
    if let Some(solution) = &best.solution
        && stop.leaves_a_solution()
        && (amount == Amount::One || !solution.scores.is_empty())
    {
        *unproved = Some(best.bounds);
        let _ = sink(solution.into())?;
    }
    Err(stop)
}

fn solve_plan(plan: &Plan, run: &Run, amount: Amount, unproved: &mut Unproved, sink: Sink<Trace>) -> Result<Flow> {
    let Question { mut selection, shard, takes_any_plan, .. } = run.question;
    let is_one = amount == Amount::One;
    if takes_any_plan && (!is_one || selection.pick != Pick::All || shard.is_some()) {
        return declined(Usage::AnyPlanWithPick);
    }
    if is_one && selection.pick == Pick::All {
        selection.pick = if takes_any_plan { Pick::Shortest } else { Pick::Cheapest };
    }
    let mut plans = Plans::new(plan, selection, run)?;
    match (amount, run.seed) {
        (Amount::One, Some(seed)) if !takes_any_plan => plans.draw(1, &mut Random::new(seed), sink),
        (Amount::One, _) if shard.is_none() => {
            let mut best = None;
            let mut proved = if takes_any_plan { plans.any(&mut best) } else { plans.best(&mut best) };
            if proved.is_ok() && best.is_some() && !takes_any_plan {
                proved = claims::review_best(plan, selection, &run.strategy, &mut best);
            }
            *unproved = (proved.is_err() && best.is_some()).then(Vec::new);
            let given = best.map_or(GO_ON, |trace| sink(&trace));
            proved.and(given)
        }
        (Amount::Random { draws, seed }, _) => plans.draw(draws, &mut Random::new(seed), sink),
        _ => plans.list(sink),
    }
}
