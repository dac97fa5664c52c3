//! Where a search starts: from the user's answer, or from values that a seed picks.

use super::incumbent::Best;
use super::optimum::{Optimiser, decisions, flat_values};
use super::{any_solution, presolved_for};
use crate::auto::Strategy;
use cmodel_encode::flat::{Linear, Lit};
use cmodel_encode::ground::Verifier;
use cmodel_encode::ground::{Problem, ground};
use cmodel_model::check::Checked;
use cmodel_model::domain::Domain;
use cmodel_model::typed::Model;
use cmodel_work::Result;
use fastrand::Rng;

/// A wrong value among many takes a few questions to find.
const QUESTIONS_FOR_A_START: usize = 200;
const QUESTIONS_FOR_A_SEED: usize = 24;

/// A good solution with these shown values, if there is any.
pub fn completed(model: &Model, shown: &[Option<i64>], strategy: &Strategy) -> Result<Option<Checked>> {
    // A whole answer needs only the checker, so no timeout can lose it.
    if let Some(cells) = model.cells_among(shown.iter().copied()).into_iter().collect::<Option<Vec<i64>>>() {
        let agrees = |checked: &Checked| {
            checked.shown.iter().zip(shown).all(|(own, given)| given.is_none_or(|given| given == *own))
        };
        return Ok(Checked::new(model, &cells).filter(agrees));
    }
    if model.ranking.is_empty() {
        return any_solution(model, shown, strategy);
    }
    let optimiser = Optimiser { effort: strategy.knobs.completing_a_start, ..Optimiser::new(model, strategy) };
    let mut best = Best::default();
    match optimiser.run(
        ground(model, strategy.interrupt())?.pinned(shown, strategy.interrupt())?,
        &mut best,
        &mut |_| Ok(()),
    ) {
        Err(stop) if best.solution.is_none() || !stop.is_unknown() => Err(stop),
        _ => Ok(best.solution),
    }
}

/// A solution that keeps many of these shown values, if the model has any.
pub fn nearest(model: &Model, shown: &[Option<i64>], strategy: &Strategy) -> Result<Option<Checked>> {
    let Some(any) = any_solution(model, &[], strategy)? else { return Ok(None) };
    let problem = presolved_for(ground(model, strategy.interrupt())?, strategy.takes_to_minimise(), strategy)?;
    let keep = |(view, value): (&Linear, &Option<i64>)| value.map(|value| view.equal_to(&problem.flat, value));
    let wanted: Vec<Lit> = problem.shown.iter().zip(shown).filter_map(keep).collect();
    let values = flat_values(&problem, &any.cells, strategy)?;
    let values = strategy.steered(&problem.flat, values, &wanted, wanted.len().div_ceil(2), QUESTIONS_FOR_A_START)?;
    Verifier::new(model, &problem).checked(&values).map(Some)
}

/// Another solution of the problem, in which the seed has picked a half of many domains.
pub fn varied(model: &Model, grounded: Problem, known: &Checked, seed: u64, strategy: &Strategy) -> Result<Checked> {
    let problem = presolved_for(grounded, strategy.takes_to_minimise(), strategy)?;
    let mut random = Rng::with_seed(seed);
    let mut vars = decisions(model, &problem);
    vars.extend(problem.flat.open_vars(cmodel_encode::flat::Role::Shown));
    vars.sort_unstable();
    vars.dedup();
    random.shuffle(&mut vars);
    let mut halves = Vec::new();
    let mut values = Vec::new();
    for var in vars {
        let domain = problem.flat.domain(var);
        let [middle, drawn] =
            [(domain.size() - 1) / 2, random.u128(..domain.size())].map(|rank| domain.nth(rank).unwrap_or(0));
        let lower = Lit { var, values: Domain::range(i64::MIN, middle) };
        halves.push(if drawn <= middle { lower } else { lower.negated() });
        values.push(Lit::equal(var, drawn));
    }
    let known = flat_values(&problem, &known.cells, strategy)?;
    let values = strategy.steered(&problem.flat, known, &[halves, values].concat(), 2, QUESTIONS_FOR_A_SEED)?;
    Verifier::new(model, &problem).checked(&values)
}
