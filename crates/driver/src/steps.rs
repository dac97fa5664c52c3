//! `steps`, `grade` and `hint --one`: the way through a puzzle, from its clues and the player's entries.

use crate::auto::Strategy;
use crate::hint::backbone;
use crate::models::start::completed;
use crate::run::Run;
use crate::solving::review_none;
use cmodel_model::Puzzle;
use cmodel_model::domain::Domain;
use cmodel_model::typed::{Body, Model, Ranking, Rule};
use cmodel_reason::entries;
use cmodel_reason::steps::{Position, last_found, walk};
use cmodel_results::{Backbone, Guidance, Walk};
use cmodel_work::{Result, Span, Stop, declined};

pub fn model_of(puzzle: &Puzzle) -> Result<&Model> {
    match &puzzle.body {
        Body::Model(model) => Ok(model),
        Body::Plan(_) => {
            declined("entries, steps and grades are for puzzles that are filled in; for a plan, ask for a hint")
        }
    }
}

/// Does the work, if the entries are part of a solution. It gets the model with them as constraints.
pub fn guided<T>(
    puzzle: &Puzzle,
    entries: &[Option<i64>],
    run: &Run,
    work: impl FnOnce(&Model) -> Result<Option<T>>,
) -> Result<Guidance<T>> {
    run.check_fit(puzzle)?;
    let model = model_of(puzzle)?;
    let wrong = if entries.is_empty() { Some(Vec::new()) } else { entries::wrong(model, entries, &run.strategy)? };
    let found = match wrong {
        Some(wrong) if !wrong.is_empty() => return Ok(Guidance::WrongEntries(wrong)),
        Some(_) => work(&with_entries(model, entries)?)?,
        None => None,
    };
    found.map_or_else(|| review_none(puzzle, run).map(|()| Guidance::NoSolution), |found| Ok(Guidance::Given(found)))
}

fn with_entries(model: &Model, entries: &[Option<i64>]) -> Result<Model> {
    let mut entered = model.clone();
    let rule = Rule::implied("entry", "an entry", Span::START);
    for (&expr, &entry) in model.shown_values.iter().zip(entries) {
        if let Some(value) = entry {
            let constraint = entered.statement(expr, Domain::single(value), &rule);
            entered.constraints.push(constraint.ok_or_else(|| Stop::Internal("an entry overflows".into()))?);
        }
    }
    Ok(entered)
}

fn unranked(model: &Model) -> Model {
    Model { ranking: Ranking::default(), ..model.clone() }
}

/// `shared` is what the constraints alone force, with the entries.
fn walk_to(
    puzzle: &Puzzle,
    entries: &[Option<i64>],
    shared: &Backbone,
    wanted: Option<&[bool]>,
    strategy: &Strategy,
) -> Result<Walk> {
    if shared.stop.is_some() {
        return Ok(Walk { stop: shared.stop.clone(), ..Walk::default() });
    }
    let model = &unranked(model_of(puzzle)?);
    let shown = Vec::from_iter(shared.first.iter().copied().map(Some));
    let solution =
        completed(model, &shown, &strategy.aside())?.ok_or_else(|| Stop::Internal("a solution was lost".into()))?;
    let clues = puzzle.clues.as_ref().map_or(0..0, |clues| clues.constraints.clone());
    walk(&Position { model, clues, entries, solution: &solution }, &shared.forced, wanted, strategy)
}

/// All the steps to what the solutions share.
pub fn steps(puzzle: &Puzzle, entries: &[Option<i64>], run: &Run) -> Result<Guidance<Walk>> {
    guided(puzzle, entries, run, |entered| {
        let shared = backbone(&unranked(entered), &run.strategy)?;
        shared.map(|shared| walk_to(puzzle, entries, &shared, None, &run.strategy)).transpose()
    })
}

/// What all solutions share, with the steps to the value that is easiest to see, if the constraints force any.
pub fn next(puzzle: &Puzzle, entries: &[Option<i64>], run: &Run) -> Result<Guidance<(Backbone, Walk)>> {
    guided(puzzle, entries, run, |entered| {
        let Some(mut shared) = backbone(entered, &run.strategy)? else { return Ok(None) };
        if entries.iter().any(Option::is_some) {
            // What follows at once from the entries is not given, and makes the easiest hint.
            let by_file = crate::hint::given_outright(model_of(puzzle)?, &run.strategy)?;
            shared.given =
                by_file.into_iter().zip(entries).map(|(is_given, entry)| is_given || entry.is_some()).collect();
        }
        let by_rules =
            if entered.ranking.is_empty() { None } else { backbone(&unranked(entered), &run.strategy.aside())? };
        let by_rules = by_rules.as_ref().unwrap_or(&shared);
        let wanted =
            Vec::from_iter(by_rules.forced.iter().zip(&shared.given).map(|(&forced, &given)| forced && !given));
        let walk = match wanted.contains(&true) {
            true => walk_to(puzzle, entries, by_rules, Some(&wanted), &run.strategy)?,
            false => Walk::default(),
        };
        shared.easiest = last_found(entered, &walk.steps, &wanted).filter(|_| walk.stop.is_none());
        shared.stop = shared.stop.or(walk.stop.clone());
        Ok(Some((shared, walk)))
    })
}
