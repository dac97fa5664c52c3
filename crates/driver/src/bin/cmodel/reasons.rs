//! The commands for players and authors: hints, steps, grades, entries and new puzzles.

use crate::args::Format;
use crate::errors::Failure;
use crate::job::{Job, Setting};
use crate::output::Exit;
use crate::shared::{exit, read_answer};
use cmodel::{Generated, Options, Puzzle, Report};
use std::path::Path;

/// So many seeds in a row may give puzzles that a series has already.
const MOST_REPEATS: u32 = 50;

fn with_entries(job: &Job, puzzle: &Puzzle, path: Option<&Path>) -> Result<Options, Failure> {
    let Some(path) = path else { return Ok(job.options.clone()) };
    Ok(job.options.clone().entries(&puzzle.entries(&read_answer(job, path)?)?))
}

pub fn hint(job: &Job, puzzle: &Puzzle, one: bool, entries: Option<&Path>) -> Result<Exit, Failure> {
    let options = with_entries(job, puzzle, entries)?;
    let mut hint = if one { puzzle.next_hint(&options)? } else { puzzle.hint(&options)? };
    match job.common.format {
        Format::Svg => job.output.finish(&hint.draw(&options)?),
        _ => job.print(&hint),
    }
    let has_solution = hint.example().is_some();
    if !has_solution && hint.wrong().is_empty() {
        job.point_to_explain();
    }
    exit(has_solution, hint.error())
}

pub fn steps(job: &Job, puzzle: &Puzzle, entries: Option<&Path>) -> Result<Exit, Failure> {
    let steps = puzzle.steps(&with_entries(job, puzzle, entries)?)?;
    match job.common.format {
        Format::Svg => job.output.finish(&steps.to_svg()),
        Format::Html => job.output.finish(&steps.to_html()),
        _ => job.print(&steps),
    }
    if !steps.has_solution() && steps.wrong().is_empty() {
        job.point_to_explain();
    }
    exit(steps.has_solution(), steps.error())
}

pub fn grade(job: &Job, puzzle: &Puzzle) -> Result<Exit, Failure> {
    let grade = puzzle.grade(&job.options)?;
    job.print(&grade);
    if grade.difficulty().is_none() {
        job.point_to_explain();
    }
    exit(grade.difficulty().is_some(), None)
}

pub fn check_entries(job: &Job, puzzle: &Puzzle, entries: &Path) -> Result<Exit, Failure> {
    let standing = puzzle.check_entries(&with_entries(job, puzzle, Some(entries))?)?;
    job.print(&standing);
    exit(standing.is_valid(), None)
}

pub fn generate(job: &Job, puzzle: &Puzzle, setting: &Setting) -> Result<Exit, Failure> {
    let format = job.common.format;
    if format == Format::Svg && setting.number > Some(1) {
        return Err(Failure::of_usage("a picture holds one puzzle; for several, write `--format html`"));
    } else if format == Format::Html {
        // A file without a picture is refused before the work rather than after it.
        puzzle.to_svg()?;
    }
    let series = series(job, puzzle, setting)?;
    let puzzles: Vec<&Puzzle> = series.iter().filter_map(Generated::puzzle).collect();
    let texts: Vec<String> = series.iter().map(|generated| generated.to_text(false)).collect();
    match (format, &puzzles[..]) {
        (Format::Svg, [only]) => job.output.finish(&only.to_svg()?),
        (Format::Html, [_, ..]) => job.output.finish(&Puzzle::booklet(&puzzles, &job.options)?),
        // A file is YAML already.
        (Format::Text | Format::Svg | Format::Html, _) | (Format::Yaml, [_, ..]) => {
            job.output.finish(&texts.join("---\n"))
        }
        _ if series.len() == 1 => job.print(&series[0]),
        _ => job.output.finish(
            &series.iter().map(|generated| generated.to_json().trim_end().to_owned() + "\n").collect::<String>(),
        ),
    }
    exit(!puzzles.is_empty(), series.iter().find_map(Generated::error))
}

/// Different puzzles, from seeds in a row. It ends early with a result that has no puzzle, or that was cut short.
fn series(job: &Job, puzzle: &Puzzle, setting: &Setting) -> Result<Vec<Generated>, Failure> {
    let options = setting.difficulty.into_iter().fold(job.options.clone(), Options::difficulty);
    let mut series = Vec::<Generated>::new();
    let mut seed = setting.seed;
    let mut repeats = 0;
    while (series.len() as u64) < setting.number.unwrap_or(1) {
        let generated = puzzle.generate(setting.symmetric, &options.clone().seed(seed))?;
        seed = seed.wrapping_add(1);
        let is_last = generated.puzzle().is_none() || generated.error().is_some();
        let is_new = series.iter().all(|known| known.to_text(false) != generated.to_text(false));
        repeats = if is_new { 0 } else { repeats + 1 };
        series.extend(is_new.then_some(generated));
        if repeats == MOST_REPEATS {
            return Err(Failure::of_usage(&format!(
                "only {} different puzzles turned up; ask for fewer",
                series.len()
            )));
        } else if is_last {
            break;
        }
    }
    Ok(series)
}
