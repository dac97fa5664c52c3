//! The requests of the model view: a solution in all its forms, its count, new puzzles, and pictures to print.

use crate::news;
use crate::protocol::{Found, News, Reply, Scores, Sheets};
use cmodel::support::documents::{Generated, Ranks};
use cmodel::{Amount, Csv, Error, Monitor, Options, Outcome, Puzzle, Report, Solution};
use std::ops::ControlFlow;

/// A longer plan makes no picture that anyone can read.
const MOST_DRAWN_STEPS: usize = 200;

fn scores(outcome: &Outcome) -> Scores {
    let digits = |ranks: Ranks| match ranks {
        Ranks::One(value) => vec![value.to_string()],
        Ranks::Ranked(values) => values.iter().map(ToString::to_string).collect(),
    };
    let scores = outcome.document().scores;
    Scores {
        penalty: scores.penalty.map(Ranks::One).map(digits),
        penalty_bound: scores.penalty_bound.map(Ranks::One).map(digits),
        objective: scores.objective.map(digits),
        bound: scores.bound.map(digits),
    }
}

fn found(solution: &Solution, outcome: &Outcome) -> Box<Found> {
    Box::new(Found {
        text: solution.to_text(false),
        json: solution.to_json(),
        csv: Csv::of_one().rows(solution),
        svg: solution.steps().is_none_or(|steps| steps <= MOST_DRAWN_STEPS).then(|| solution.to_svg()),
        scores: scores(outcome),
        proved: outcome.error().is_none(),
    })
}

pub fn best(puzzle: &Puzzle, options: &Options) -> Result<Reply, Error> {
    let watched = puzzle.clone();
    let same_options = options.clone();
    let mut best = None;
    let report = move || {
        let (best, outcome) = watched.so_far(&same_options, Amount::One);
        News { result: best.map(|best| found(&best, &outcome)), ..News::default() }
    };
    let outcome = news::during(report, || {
        puzzle.search(options, Amount::One, |solution| {
            best = Some(solution.clone());
            ControlFlow::Continue(())
        })
    });
    match (best, outcome.error()) {
        (None, Some(error)) => Err(error.clone()),
        (best, _) => Ok(Reply::Best { result: best.map(|solution| found(&solution, &outcome)) }),
    }
}

pub fn count(puzzle: &Puzzle, options: &Options, monitor: Monitor) -> Result<Reply, Error> {
    let report = move || News { at_least: Some(monitor.at_least().to_string()), ..News::default() };
    let count = news::during(report, || puzzle.count(options))?;
    Ok(Reply::Count { count: count.to_string(), optimal: puzzle.outline_document().objective })
}

pub fn generate(puzzle: &Puzzle, options: &Options) -> Result<Reply, Error> {
    Ok(match puzzle.generate(false, options)?.document() {
        Generated::File { file, .. } => Reply::Generate { text: Some(file), status: None },
        Generated::None { status, .. } => Reply::Generate { text: None, status: Some(status) },
    })
}

pub fn sheets(puzzle: &Puzzle, options: &Options) -> Result<Reply, Error> {
    let solution = puzzle.solve(options)?.map(|solution| solution.to_svg());
    Ok(Reply::Sheets(Sheets { puzzle: puzzle.to_svg().ok(), solution }))
}
