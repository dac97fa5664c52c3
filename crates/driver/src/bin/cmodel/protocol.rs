//! `cmodel minizinc FILE.fzn`: solves as the FlatZinc specification asks of a solver.

use crate::args::SolverFlags;
use crate::errors::Failure;
use crate::job::Job;
use crate::output::{Exit, Written};
use cmodel::support::put;
use cmodel::{Amount, ErrorKind, Puzzle, Solution, Status};
use std::ops::ControlFlow;

const END_OF_SOLUTION: &str = "----------\n";
const END_OF_SEARCH: &str = "==========\n";
const UNSATISFIABLE: &str = "=====UNSATISFIABLE=====\n";
const UNKNOWN: &str = "=====UNKNOWN=====\n";

fn has_objective(puzzle: &Puzzle) -> bool {
    puzzle.outline_document().objective
}

fn write(solution: &Solution, text: &mut String) {
    solution.write_flatzinc(text);
    text.push_str(END_OF_SOLUTION);
}

fn statistics(job: &Job, flags: &SolverFlags, found: Option<u64>, objective: Option<i64>) -> String {
    if !flags.statistics {
        return String::new();
    }
    let reading = job.puzzle.get().map_or(job.started.elapsed(), |(_, time)| *time);
    let solving = job.started.elapsed().saturating_sub(reading);
    let rows = [
        ("initTime", Some(format!("{:.6}", reading.as_secs_f64()))),
        ("solveTime", Some(format!("{:.6}", solving.as_secs_f64()))),
        ("nSolutions", found.map(|found| found.to_string())),
        ("objective", objective.map(|objective| objective.to_string())),
    ];
    let mut text = String::new();
    for (name, value) in rows.into_iter().filter_map(|(name, value)| Some((name, value?))) {
        put!(text, "%%%mzn-stat: {name}={value}\n");
    }
    text + "%%%mzn-stat-end\n"
}

pub fn solve(job: &Job, puzzle: &Puzzle, flags: &SolverFlags) -> Result<Exit, Failure> {
    let optimises = has_objective(puzzle);
    let amount = match flags.most {
        _ if optimises && (flags.all || flags.improving || flags.most.is_some()) => Amount::Improving,
        Some(0) => Amount::All,
        Some(most) => Amount::AtMost(most),
        None if flags.all => Amount::All,
        None => Amount::One,
    };
    let mut printed = 0;
    let mut objective = None;
    let options = flags.seed.into_iter().fold(job.options.clone(), |options, seed| options.seed(seed as u64));
    let outcome = puzzle.search(&options, amount, |solution| {
        job.output.append(|pending| {
            write(solution, &mut pending.text);
            pending.written = Written::Listing;
        });
        printed += 1;
        objective = solution.objective();
        if flags.most == Some(printed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let marker = match outcome.status() {
        Status::Unsatisfiable => UNSATISFIABLE,
        Status::Optimal => END_OF_SEARCH,
        Status::Solved if outcome.is_complete() && amount != Amount::One => END_OF_SEARCH,
        _ if printed == 0 && outcome.error().is_none_or(|error| error.kind() == ErrorKind::Unknown) => UNKNOWN,
        _ => "",
    };
    job.output.finish(&(marker.to_owned() + &statistics(job, flags, Some(printed), objective)));
    outcome.error().map_or(Ok(Exit::Done), |error| Err(error.clone().into()))
}

/// What ends the output of a search that was cut off.
pub fn cut_off(job: &Job, flags: &SolverFlags, written: Written) -> String {
    let best = job.puzzle.get().and_then(|(puzzle, _)| puzzle.so_far(&job.options, Amount::One).0);
    let mut text = String::new();
    match &best {
        _ if written != Written::Nothing => {}
        Some(best) => write(best, &mut text),
        None => text += UNKNOWN,
    }
    text + &statistics(job, flags, None, best.and_then(|best| best.objective()))
}
