//! The requests of the model view: a solution in all its forms, new puzzles, pictures to print, and dropped tables.

use crate::news;
use crate::requests::parsed;
use cmodel::{Amount, Csv, Error, Monitor, Options, Outcome, Puzzle, Report, Solution};
use cmodel_model::ReadError;
use serde_json::{Value, json};
use std::ops::ControlFlow;

/// A longer plan makes no picture that anyone can read.
const MOST_DRAWN_STEPS: usize = 200;

/// Numbers are given as text, since JavaScript would round those past 2^53.
fn scores(outcome: &Outcome) -> Value {
    let text = |value: &Value| {
        value.as_array().cloned().unwrap_or(vec![value.clone()]).iter().map(Value::to_string).collect::<Vec<_>>()
    };
    let summary = parsed(&outcome.to_json());
    let present = ["penalty", "penalty_bound", "objective", "bound"]
        .into_iter()
        .filter_map(|key| Some((key, text(summary.get(key)?))));
    present.collect()
}

fn result(solution: &Solution, outcome: &Outcome) -> Value {
    let svg = solution.steps().is_none_or(|steps| steps <= MOST_DRAWN_STEPS).then(|| solution.to_svg());
    json!({
        "text": solution.to_text(false), "json": solution.to_json(), "csv": Csv::of_one().rows(solution), "svg": svg,
        "scores": scores(outcome), "proved": outcome.error().is_none(),
    })
}

pub fn best(puzzle: &Puzzle, options: &Options) -> Result<Value, Error> {
    let watched = puzzle.clone();
    let same_options = options.clone();
    let mut found = None;
    let report = move || {
        let (best, outcome) = watched.so_far(&same_options, Amount::One);
        json!({"result": best.map(|best| result(&best, &outcome))}).to_string()
    };
    let outcome = news::during(report, || {
        puzzle.search(options, Amount::One, |solution| {
            found = Some(solution.clone());
            ControlFlow::Continue(())
        })
    });
    match (found, outcome.error()) {
        (None, Some(error)) => Err(error.clone()),
        (found, _) => Ok(json!({"result": found.map(|solution| result(&solution, &outcome))})),
    }
}

pub fn count(puzzle: &Puzzle, options: &Options, monitor: Monitor) -> Result<Value, Error> {
    let report = move || json!({"at_least": monitor.at_least().to_string()}).to_string();
    let count = news::during(report, || puzzle.count(options))?;
    Ok(json!({"count": count.to_string(), "optimal": parsed(&puzzle.outline())["objective"]}))
}

pub fn generate(puzzle: &Puzzle, options: &Options, seed: u64) -> Result<Value, Error> {
    let generated = puzzle.generate(false, &options.clone().seed(seed))?;
    let text = generated.puzzle().map(|_| generated.to_text(false));
    Ok(json!({"text": text, "status": parsed(&generated.to_json())["status"]}))
}

pub fn sheets(puzzle: &Puzzle, options: &Options) -> Result<Value, Error> {
    Ok(json!({"puzzle": puzzle.to_svg().ok(), "solution": puzzle.solve(options)?.map(|solution| solution.to_svg())}))
}

/// The file's bytes come as a text with one character for each.
pub fn with_table(text: &str, name: &str, file: &str) -> Value {
    match cmodel_model::with_table(text, name, &file.chars().map(|byte| byte as u8).collect::<Vec<_>>()) {
        Ok((text, param)) => json!({"text": text, "param": param}),
        Err(ReadError::Invalid(faults, sources)) => {
            json!({"failure": faults[0].render(&sources, ToString::to_string), "kind": "input"})
        }
        Err(ReadError::Interrupted) => json!({"failure": "interrupted"}),
    }
}
