//! `solve`: prints solutions as they are found, in each format.

use crate::args::Format;
use crate::errors::Failure;
use crate::job::Job;
use crate::output::{Exit, Pending, Written, document, tell};
use cmodel::support::{plural, put};
use cmodel::{Amount, Csv, Error, ErrorKind, Options, Outcome, Picture, Puzzle, Report, Solution};
use std::ops::ControlFlow;

const UNKNOWN: &str = r#"{"status": "unknown", "complete": false}"#;

/// What ends a JSON or YAML document. A listing's status is not known until its end, so it follows the solutions.
/// `held` are the solutions, in JSON, of a document that has not been begun.
fn ending(job: &Job, summary: &str, held: Option<&str>) -> String {
    let format = job.common.format;
    let summary = &job.output.with_warnings(summary);
    let entries = &summary[1..summary.len() - 1];
    match (format, held) {
        (Format::Json | Format::Yaml, Some(held)) => {
            document(&format!(r#"{{{entries}, "solutions": [{held}]}}"#), format)
        }
        (Format::Json, None) => format!("\n], {entries}}}\n"),
        (Format::Yaml, None) => document(summary, format),
        _ => String::new(),
    }
}

struct Printer<'a> {
    job: &'a Job,
    amount: Amount,
    printed: u64,
    /// The one solution, which follows its status.
    held: String,
    picture: Picture,
    csv: Csv,
    /// The one solution, for a workbook.
    last: Option<Solution>,
}

impl<'a> Printer<'a> {
    fn new(job: &'a Job, puzzle: &Puzzle, amount: Amount) -> Self {
        let picture = if amount == Amount::All { Picture::of_all(puzzle) } else { Picture::gallery(puzzle) };
        Printer {
            job,
            amount,
            printed: 0,
            held: String::new(),
            picture,
            last: None,
            csv: if amount == Amount::One { Csv::of_one() } else { Csv::of_many() },
        }
    }

    /// `append` gives access to the output, for a solution that can be written at once.
    fn take(&mut self, solution: &Solution, append: impl FnOnce(&dyn Fn(&mut Pending))) -> Result<(), Error> {
        self.printed += 1;
        match self.job.common.format {
            Format::Json | Format::Yaml if self.amount == Amount::One => solution.write_json(&mut self.held),
            Format::Csv => {
                let rows = self.csv.rows(solution);
                append(&|pending| {
                    (pending.text, pending.written) = (std::mem::take(&mut pending.text) + &rows, Written::Listing)
                });
            }
            Format::Svg => self.picture.add(solution)?,
            Format::Xlsx => self.last = Some(solution.clone()),
            _ => append(&|pending| self.stream(solution, pending)),
        }
        Ok(())
    }

    fn stream(&self, solution: &Solution, Pending { text, written, .. }: &mut Pending) {
        let format = self.job.common.format;
        let has_colour = self.job.output.has_colour;
        let is_first = self.printed == 1;
        *written = Written::Listing;
        match format {
            Format::Json => {
                *text += if is_first { "{\"solutions\": [\n  " } else { ",\n  " };
                solution.write_json(text);
            }
            Format::Jsonl => {
                solution.write_json(text);
                text.push('\n');
            }
            Format::Yaml => {
                *text += if is_first { "solutions:\n" } else { "" };
                *text += &document(&format!("[{}]", solution.to_json()), format);
            }
            _ if self.amount == Amount::One => *text += &solution.to_text(has_colour),
            _ => {
                let heading = match solution.steps() {
                    Some(steps) => format!("Plan {}: {}", self.printed, plural(steps, "step")),
                    None => format!("Solution {}", self.printed),
                };
                let (bold, plain) = if has_colour { ("\x1b[1m", "\x1b[0m") } else { ("", "") };
                put!(text, "{bold}{heading}{plain}\n{}\n", solution.to_text(has_colour));
            }
        }
    }

    fn has_streamed(&self) -> bool {
        self.amount != Amount::One && self.printed > 0 && self.job.common.format != Format::Svg
    }

    /// All that is still to be written once the search has ended.
    fn last(&self, outcome: &Outcome) -> Result<Vec<u8>, Error> {
        let text = match self.job.common.format {
            Format::Text => outcome.to_text(self.job.output.has_colour),
            // What is said beside the solutions has no place in the table.
            Format::Csv => {
                tell(&outcome.to_text(false));
                String::new()
            }
            Format::Xlsx => {
                tell(&outcome.to_text(false));
                return self.last.as_ref().map_or(Ok(Vec::new()), Solution::to_xlsx);
            }
            Format::Svg => self.picture.to_svg(outcome, &self.job.options)?,
            _ => ending(self.job, &outcome.to_json(), (!self.has_streamed()).then_some(&self.held)),
        };
        Ok(text.into_bytes())
    }
}

pub fn solve(job: &Job, puzzle: &Puzzle, amount: Amount, options: &Options) -> Result<Exit, Failure> {
    let mut printer = Printer::new(job, puzzle, amount);
    let mut taken = Ok(());
    let outcome = puzzle.search(options, amount, |solution| {
        taken = printer.take(solution, |write| job.output.append(write));
        if taken.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    taken?;
    if printer.has_streamed()
        || outcome.error().is_none_or(|error| error.kind() == ErrorKind::Unknown || error.solution().is_some())
    {
        job.output.finish_with_bytes(printer.last(&outcome)?);
        job.output.keep_if(amount == Amount::One && outcome.found() > 0);
    }
    match outcome.error() {
        Some(error) => Err(error.clone().into()),
        None if outcome.found() > 0 => Ok(Exit::Done),
        None => {
            job.point_to_explain();
            Ok(Exit::No)
        }
    }
}

/// What ends the output of a search that was cut off, and so could not say itself how far it had got.
pub fn cut_off(job: &Job, amount: Amount, written: Written) -> Vec<u8> {
    let Some((puzzle, _)) = job.puzzle.get().filter(|_| written == Written::Nothing) else {
        return ending(job, UNKNOWN, (written == Written::Nothing).then_some("")).into_bytes();
    };
    let (best, outcome) = puzzle.so_far(&job.options, amount);
    let mut printer = Printer::new(job, puzzle, amount);
    let mut pending = Pending::default();
    let taken = best.map_or(Ok(()), |best| printer.take(&best, |write| write(&mut pending)));
    let last = taken.and_then(|()| printer.last(&outcome));
    job.output.keep_if(amount == Amount::One && outcome.found() > 0 && last.is_ok());
    [pending.text.into_bytes(), last.unwrap_or_default()].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::args::{Cli, Command};
    use crate::job::Task;
    use clap::Parser;

    #[test]
    fn a_search_that_is_cut_off_leaves_its_best_solution() {
        let Command::Count { common, subset, .. } = Cli::parse_from(["cmodel", "count", "-", "--format=json"]).command
        else {
            panic!()
        };
        let job = Job::new(
            common,
            &subset,
            Task::Solve { amount: Amount::One, seed: None, start: None, near: None, any: false },
        );
        let puzzle = Puzzle::parse("variables: {x: 1..3}\nmaximize: x").unwrap();
        puzzle.solve(&job.options).unwrap();
        job.puzzle.get_or_init(|| (puzzle, Default::default()));
        let expected = r#"{"status": "unknown", "objective": 3, "bound": 3, "complete": false, "confirmed_by": null, "solutions": [{"x": 3}]}"#;
        assert_eq!(cut_off(&job, Amount::One, Written::Nothing).trim_ascii(), expected.as_bytes());
    }
}
