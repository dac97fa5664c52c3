//! What each command prints, and its exit status.

use crate::args::Format;
use crate::counts;
use crate::errors::Failure;
use crate::files::Inputs;
use crate::job::{Job, Task};
use crate::output::{Exit, Written, tell};
use crate::reasons;
use crate::shared::{exit, read_answer};
use crate::{listing, protocol};
use cmodel::support::documents::{Stopped, Unfinished};
use cmodel::support::{CLUES_LEFT_OUT, FOR_THE_SETTER, json_line};
use cmodel::{Amount, Diagnostic, ErrorKind, Options, Puzzle, Report, Solution, Start, Status};
use serde_json::Value;
use std::path::Path;
use std::time::Instant;

pub fn work(job: &Job) -> Exit {
    let result = run(job);
    if let Err(Failure::BadInput(fault)) = &result {
        job.output.append(|pending| {
            if pending.written == Written::Nothing && job.prints_object() {
                pending.text += &job.output.document(&fault.json(), job.common.format);
            }
            pending.written = Written::Whole;
        });
    }
    if let Err(Failure::Library(error)) = &result
        && let Some(solution) = error.solution()
    {
        print_disputed(job, solution);
    }
    job.output.flush();
    match result {
        Ok(exit) => exit,
        Err(Failure::BadInput(fault)) => {
            tell(&fault.message);
            Exit::BadInput
        }
        Err(Failure::Stopped) => Exit::Unknown,
        Err(Failure::Library(error)) => {
            // The supervisor knows what the interruption was, and says so.
            if !error.is_interruption() {
                tell(&format!("{error}\n"));
            }
            if error.kind() == ErrorKind::Unknown { Exit::Unknown } else { Exit::Internal }
        }
    }
}

/// Where two methods disagree, the checked solution is all that can be said.
fn print_disputed(job: &Job, solution: &Solution) {
    let json = solution.to_json();
    let object = format!(r#"{{"status": "unknown", "complete": false, "confirmed_by": null, "solutions": [{json}]}}"#);
    job.output.append(|pending| {
        if pending.written == Written::Nothing {
            pending.text += &match job.prints_object() {
                true => job.output.document(&object, job.common.format),
                false => solution.to_text(job.output.has_colour),
            };
            pending.written = Written::Whole;
        }
    });
}

/// What makes the output whole, where the work was stopped before it had written it all.
pub fn ending(job: &Job, written: Written) -> Vec<u8> {
    let at_least = || Unfinished::Count {
        at_least: job.monitor.at_least().to_string(),
        estimate: job.monitor.estimate().map(|estimate| estimate.document()),
    };
    let unknown = Unfinished::Other { status: Status::Unknown };
    let (missing, known): (&[&str], _) = match &job.task {
        Task::Solve { amount, .. } => return listing::cut_off(job, *amount, written),
        Task::FlatZinc(flags) => return protocol::cut_off(job, flags, written).into_bytes(),
        _ if !job.prints_object() => return Vec::new(),
        Task::CountEach(each) => return job.output.document(&each.json(false), job.common.format).into_bytes(),
        Task::Count | Task::Estimate { .. } => (&["count"], Some(at_least())),
        Task::CountBy(_) => (&["counts"], Some(at_least())),
        Task::Shares => (&["count", "shares"], None),
        Task::Steps(_) => (&["steps", "solved"], Some(unknown)),
        Task::Grade => (&["difficulty", "score"], Some(unknown)),
        Task::Check(_) | Task::CheckEntries(_) => (&["valid"], Some(unknown)),
        Task::Explain => (&["conflict"], Some(unknown)),
        Task::Repair => (&["give_up"], Some(unknown)),
        Task::Hint { .. } => (&["unique", "forced"], Some(unknown)),
        Task::Generate(_) => (&["file"], Some(unknown)),
        Task::Draw | Task::Encode(_) => (&[], Some(unknown)),
    };
    let missing = missing.iter().map(|&key| (key.to_owned(), Value::Null)).collect();
    job.output.document(&json_line(&Stopped { missing, known, complete: false }), job.common.format).into_bytes()
}

/// The job's file, read once.
fn puzzle(job: &Job) -> Result<&Puzzle, Failure> {
    let started = Instant::now();
    let mut puzzle = Inputs::read(job)?.puzzle(&[])?;
    if let Task::Solve { near: Some(near), .. } = &job.task {
        puzzle = puzzle.near(&read_answer(job, &near.answer)?, near.change_cost.as_deref(), &job.options)?;
    }
    let (puzzle, _) = job.puzzle.get_or_init(|| (puzzle, started.elapsed()));
    // `generate` is what the warnings about another size advise.
    let is_moot = |warning: &&Diagnostic| {
        matches!(job.task, Task::Generate(_)) && [CLUES_LEFT_OUT, FOR_THE_SETTER].contains(&&*warning.message)
    };
    for warning in puzzle.warnings().iter().filter(|warning| !is_moot(warning)) {
        job.output.warn(warning);
    }
    Ok(puzzle)
}

fn run(job: &Job) -> Result<Exit, Failure> {
    match &job.task {
        task if job.common.format == Format::Html && !matches!(task, Task::Steps(_) | Task::Generate(_)) => {
            Err(Failure::of_usage("only `steps` and `generate` write HTML; write `--format text`, `json` or `svg`"))
        }
        task if job.common.format == Format::Xlsx && !matches!(task, Task::Solve { amount: Amount::One, .. }) => {
            Err(Failure::of_usage("a workbook holds one solution from `solve`; write `--format csv`, `json` or `text`"))
        }
        Task::Solve { amount, seed, start, any, .. } => {
            let puzzle = puzzle(job)?;
            let options = seed.iter().copied().fold(job.options.clone(), Options::seed);
            let options = if *any { options.any_plan() } else { options };
            let start = start.as_deref().map(|path| read_start(job, puzzle, path)).transpose()?;
            listing::solve(job, puzzle, *amount, &start.iter().fold(options, Options::start_from))
        }
        Task::FlatZinc(flags) => protocol::solve(job, puzzle(job)?, flags),
        _ if job.common.format == Format::Csv
            && !matches!(job.task, Task::Count | Task::Estimate { .. } | Task::CountBy(_) | Task::CountEach(_)) =>
        {
            Err(Failure::of_usage("only `solve` and `count` write CSV; write `--format text`, `json` or `yaml`"))
        }
        Task::Hint { one, entries } => reasons::hint(job, puzzle(job)?, *one, entries.as_deref()),
        Task::Steps(entries) => reasons::steps(job, puzzle(job)?, entries.as_deref()),
        Task::Generate(setting) => reasons::generate(job, puzzle(job)?, setting),
        Task::Draw => {
            job.output.finish(&puzzle(job)?.to_svg()?);
            Ok(Exit::Done)
        }
        _ if job.common.format == Format::Svg => Err(Failure::of_usage(
            "only `solve`, `hint`, `steps`, `generate` and `draw` make pictures; write `--format text`, `json` or `yaml`",
        )),
        Task::Count => counts::count(job, puzzle(job)?),
        Task::Estimate { seed } => counts::estimate(job, puzzle(job)?, *seed),
        Task::Grade => reasons::grade(job, puzzle(job)?),
        Task::CheckEntries(entries) => reasons::check_entries(job, puzzle(job)?, entries),
        Task::CountBy(expression) => counts::count_by(job, puzzle(job)?, expression),
        Task::CountEach(table) => counts::count_each(job, table),
        Task::Shares => {
            let shares = puzzle(job)?.shares(&job.options)?;
            job.print(&shares);
            exit(shares.count().to_u128() != Some(0), None)
        }
        Task::Check(answer) => check(job, puzzle(job)?, answer.as_deref()),
        Task::Explain => {
            let explanation = puzzle(job)?.explain(&job.options)?;
            job.print(&explanation);
            exit(!explanation.is_solvable(), explanation.error())
        }
        Task::Repair => {
            let repair = puzzle(job)?.repair(&job.options)?;
            job.print(&repair);
            exit(repair.solution().is_some(), repair.error())
        }
        Task::Encode(format) => {
            job.output.finish(&puzzle(job)?.export(*format, &job.options)?.text);
            Ok(Exit::Done)
        }
    }
}

fn read_start(job: &Job, puzzle: &Puzzle, path: &Path) -> Result<Start, Failure> {
    let start = puzzle.start(&read_answer(job, path)?, &job.options)?;
    if let Some(warning) = start.warning() {
        job.output.warn(warning);
    }
    Ok(start)
}

fn check(job: &Job, puzzle: &Puzzle, answer: Option<&Path>) -> Result<Exit, Failure> {
    let verdict = match answer {
        None => puzzle.validate(&job.options)?,
        Some(path) => puzzle.check(&read_answer(job, path)?, &job.options)?,
    };
    job.print(&verdict);
    exit(verdict.is_valid(), None)
}
