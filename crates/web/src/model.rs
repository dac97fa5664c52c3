//! The requests of the model view: a solution in all its forms, its count, new puzzles, and pictures to print.

use crate::news;
use crate::protocol::{Found, News, Reply, Scores, Sheets};
use cmodel::support::documents::{self, Generated, Ranks};
use cmodel::{Amount, Csv, Difficulty, Error, Monitor, Options, Outcome, Puzzle, Report, Solution};
use std::ops::ControlFlow;

/// A longer plan makes no picture that anyone can read.
const MOST_DRAWN_STEPS: usize = 200;
/// Nor would anyone step through one that is longer than this.
const MOST_SCENES: usize = 2000;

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

/// A solution without an outcome has no scores.
fn found(puzzle: &Puzzle, solution: &Solution, outcome: Option<&Outcome>) -> Box<Found> {
    Box::new(Found {
        text: solution.to_text(false),
        json: solution.to_json(),
        csv: Csv::of_one().rows(solution),
        svg: solution.steps().is_none_or(|steps| steps <= MOST_DRAWN_STEPS).then(|| solution.to_svg()),
        scenes: if solution.steps() <= Some(MOST_SCENES) { solution.scenes() } else { Vec::new() },
        sheets: if puzzle.has_reports() { solution.sheets() } else { Vec::new() },
        scores: outcome.map(scores).unwrap_or_default(),
        proved: outcome.is_some_and(|outcome| outcome.error().is_none()),
    })
}

pub fn best(puzzle: &Puzzle, options: &Options) -> Result<Reply, Error> {
    let watched = puzzle.clone();
    let same_options = options.clone();
    let mut best = None;
    let report = move || {
        let (best, outcome) = watched.so_far(&same_options, Amount::One);
        News { result: best.map(|best| found(&watched, &best, Some(&outcome))), ..News::default() }
    };
    let outcome = news::during(report, || {
        puzzle.search(options, Amount::One, |solution| {
            best = Some(solution.clone());
            ControlFlow::Continue(())
        })
    });
    match (best, outcome.error()) {
        (None, Some(error)) => Err(error.clone()),
        (best, _) => Ok(Reply::Best { result: best.map(|solution| found(puzzle, &solution, Some(&outcome))) }),
    }
}

pub fn count(puzzle: &Puzzle, options: &Options, monitor: Monitor) -> Result<Reply, Error> {
    let report = move || News {
        at_least: Some(monitor.at_least().to_string()),
        estimate: monitor.estimate().map(|estimate| estimate.document()),
        result: None,
    };
    let count = news::during(report, || puzzle.count(options))?;
    Ok(Reply::Count { count: count.to_string(), optimal: puzzle.outline_document().objective })
}

pub fn repair(puzzle: &Puzzle, options: &Options) -> Result<Reply, Error> {
    let repair = puzzle.repair(options)?;
    let (give_up, is_least) = match repair.document() {
        documents::Repair::None { give_up, .. } => (give_up.map(Vec::from), true),
        documents::Repair::Found { give_up, minimal, .. } => (Some(give_up), minimal),
    };
    Ok(Reply::Repair { give_up, is_least, result: repair.solution().map(|solution| found(puzzle, solution, None)) })
}

pub fn generate(puzzle: &Puzzle, options: Options, grade: Option<usize>) -> Result<Reply, Error> {
    let difficulty = grade.and_then(|grade| Difficulty::ALL.get(grade).copied());
    let options = &difficulty.into_iter().fold(options, Options::difficulty);
    Ok(match puzzle.generate(false, options)?.document() {
        Generated::File { file, .. } => Reply::Generate { text: Some(file), status: None },
        Generated::None { status, .. } => Reply::Generate { text: None, status: Some(status) },
    })
}

/// The last of so many solutions.
pub fn numbered(puzzle: &Puzzle, options: &Options, number: u64) -> Result<Option<Solution>, Error> {
    let mut last = None;
    let mut seen = 0;
    let outcome = puzzle.search(options, Amount::AtMost(number), |solution| {
        seen += 1;
        if seen == number {
            last = Some(solution.clone());
        }
        ControlFlow::Continue(())
    });
    outcome.error().cloned().map_or(Ok(last), Err)
}

pub fn sheets(puzzle: &Puzzle, options: &Options, number: u64) -> Result<Reply, Error> {
    let solution = numbered(puzzle, options, number)?.map(|solution| solution.to_svg());
    Ok(Reply::Sheets(Sheets { puzzle: puzzle.to_svg().ok(), solution }))
}
