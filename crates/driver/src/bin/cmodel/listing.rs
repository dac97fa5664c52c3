//! `solve`: prints solutions as they are found, in each format.

use crate::args::{Format, HowMany};
use crate::commands::Job;
use crate::output::{Exit, Pending, Written, document};
use cmodel::plans::tree::{self, Taken};
use cmodel::question::Amount;
use cmodel::render::json::{self, Shapes};
use cmodel::render::{self, BOLD, svg};
use cmodel::solving::{self, Found, Outcome, Status};
use cmodel_model::diagnostic::plural;
use cmodel_model::typed::Body;
use cmodel_model::{Puzzle, put};
use cmodel_work::Incumbent;
use cmodel_work::{Result, Stop, declined};
use serde_json::Value;

pub fn amount(how_many: &HowMany) -> Amount {
    let fresh_seed = || std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0);
    match how_many {
        HowMany { random: true, n, seed, .. } => {
            Amount::Random { draws: n.unwrap_or(1), seed: seed.unwrap_or_else(fresh_seed) }
        }
        HowMany { n: Some(most), .. } => Amount::AtMost(*most),
        HowMany { all: true, .. } => Amount::All,
        _ => Amount::One,
    }
}

/// What ends a JSON or YAML document. A listing's status is not known until its end, so it follows the solutions.
fn ending(format: Format, mut summary: Value, held: Option<Vec<Value>>) -> String {
    match (format, held) {
        (Format::Json | Format::Yaml, Some(solutions)) => {
            summary["solutions"] = solutions.into();
            document(&summary, format)
        }
        (Format::Json, None) => format!("\n], {}", &document(&summary, format)[1..]),
        (Format::Yaml, None) => document(&summary, format),
        _ => String::new(),
    }
}

fn unknown() -> Value {
    json::summary(&Outcome::default(), Status::Unknown)
}

/// What ends the output of a search that was cut off, and so could not say itself how far it had got.
pub fn cut_off(job: &Job, amount: Amount, written: Written) -> String {
    let format = job.common.format;
    if written == Written::Listing {
        return ending(format, unknown(), None);
    }
    let incumbent = job.run.strategy.progress().notes().incumbent.take();
    let (Some(puzzle), Some(incumbent)) = (job.puzzle.get(), incumbent) else {
        return ending(format, unknown(), Some(Vec::new()));
    };
    let (found, objective) = match &incumbent {
        Incumbent::Values(values, objective) => (Found::Values(values, Some(*objective)), Some(*objective)),
        Incumbent::Plan(trace) => (Found::Plan(trace), None),
    };
    let outcome = Outcome { found: 1, complete: false, objective, is_unproved: true, stop: Some(Stop::Interrupted) };
    let (mut printer, mut pending) = (Printer::new(job, puzzle, amount), Pending::default());
    let last = printer.take(found, |write| write(&mut pending)).and_then(|()| printer.last(&outcome));
    pending.text + &last.unwrap_or_default()
}

struct Printer<'a> {
    job: &'a Job,
    puzzle: &'a Puzzle,
    shapes: Shapes<'a>,
    amount: Amount,
    printed: u64,
    held: Vec<Value>,
    figures: Vec<svg::Figure>,
    taken: Taken,
}

impl<'a> Printer<'a> {
    fn new(job: &'a Job, puzzle: &'a Puzzle, amount: Amount) -> Self {
        let (held, figures, taken) = Default::default();
        Printer { job, puzzle, shapes: Shapes::new(puzzle), amount, printed: 0, held, figures, taken }
    }

    fn noun(&self) -> &'static str {
        if matches!(self.puzzle.body, Body::Plan(_)) { "plan" } else { "solution" }
    }

    /// `append` gives access to the output, for a solution that can be written at once.
    fn take(&mut self, found: Found, append: impl FnOnce(&dyn Fn(&mut Pending))) -> Result<()> {
        self.printed += 1;
        match (self.job.common.format, found) {
            (Format::Json | Format::Yaml, _) if self.amount == Amount::One => {
                self.held.push(self.shapes.solution(found))
            }
            (Format::Svg, Found::Plan(trace)) if self.amount == Amount::All => self.taken.add(trace)?,
            (Format::Svg, _) if self.figures.len() == svg::MOST_FIGURES => {
                return declined(format!(
                    "a picture is past its limit of {0} solutions; add `-n {0}`",
                    svg::MOST_FIGURES
                ));
            }
            (Format::Svg, _) => self.figures.push(svg::solution(self.puzzle, found)),
            _ => append(&|pending| self.stream(found, pending)),
        }
        Ok(())
    }

    fn stream(&self, found: Found, Pending { text, written }: &mut Pending) {
        let (format, style, is_first) = (self.job.common.format, self.job.output.style, self.printed == 1);
        *written = Written::Listing;
        match format {
            Format::Json => {
                *text += if is_first { "{\"solutions\": [\n  " } else { ",\n  " };
                self.shapes.write(found, text);
            }
            Format::Jsonl => {
                self.shapes.write(found, text);
                text.push('\n');
            }
            Format::Yaml => put!(
                text,
                "{}{}",
                if is_first { "solutions:\n" } else { "" },
                document(&vec![self.shapes.solution(found)].into(), format)
            ),
            _ if self.amount == Amount::One => *text += &render::solution(self.puzzle, style, found),
            _ => {
                let heading = match found {
                    Found::Plan(trace) => format!("Plan {}: {}", self.printed, plural(trace.steps.len(), "step")),
                    Found::Values(..) => format!("Solution {}", self.printed),
                };
                put!(text, "{}\n{}\n", style.paint(&heading, BOLD), render::solution(self.puzzle, style, found));
            }
        }
    }

    /// The lines that follow the solutions.
    fn conclusion(&self, outcome: &Outcome) -> String {
        let mut text = match (outcome.objective, outcome.is_unproved) {
            (Some(objective), false) => format!("Objective: {objective}, proved optimal.\n"),
            (Some(objective), true) => format!("Objective: {objective}, the best found, not proved optimal.\n"),
            (None, true) => "This is the cheapest plan found, not proved the cheapest.\n".to_owned(),
            (None, false) => String::new(),
        };
        match self.amount {
            _ if outcome.found == 0 && outcome.stop.is_none() => text += &self.job.none(self.puzzle),
            Amount::One | Amount::Random { .. } => {}
            _ if outcome.found == 0 || outcome.is_unproved => {}
            _ if outcome.complete => put!(text, "{} in all.\n", plural(outcome.found, self.noun())),
            _ => put!(text, "{} so far; there may be more.\n", plural(outcome.found, self.noun())),
        }
        text
    }

    fn picture(&self, outcome: &Outcome) -> Result<String> {
        let drawing = match &self.puzzle.body {
            Body::Plan(plan) if self.amount == Amount::All && outcome.stop.is_none() => {
                match tree::tree(plan, &self.taken, &self.job.run) {
                    // That there is no plan is an answer, with or without a picture.
                    Err(_) if outcome.found == 0 => svg::Figure::default(),
                    tree => svg::tree(self.puzzle, plan, &tree?),
                }
            }
            _ => svg::gallery(&self.figures),
        };
        let captions = self.conclusion(outcome).lines().map(svg::Figure::caption).collect::<Vec<_>>();
        Ok(svg::Figure::stacked(&[drawing].into_iter().chain(captions).collect::<Vec<_>>()).document(self.puzzle))
    }

    /// All that is still to be written once the search has ended.
    fn last(mut self, outcome: &Outcome) -> Result<String> {
        let is_streamed = self.amount != Amount::One && outcome.found > 0;
        Ok(match self.job.common.format {
            Format::Text => self.conclusion(outcome),
            Format::Svg => self.picture(outcome)?,
            format => {
                let held = (!is_streamed).then(|| std::mem::take(&mut self.held));
                ending(format, json::summary(outcome, outcome.status(&self.job.run)), held)
            }
        })
    }
}

pub fn solve(job: &Job, puzzle: &Puzzle, amount: Amount) -> Result<Exit> {
    let mut printer = Printer::new(job, puzzle, amount);
    let outcome = solving::solve(puzzle, &job.run, amount, &mut |found| {
        printer.take(found, |write| job.output.append(write)).and(cmodel_work::GO_ON)
    });
    let is_streamed = amount != Amount::One && outcome.found > 0 && job.common.format != Format::Svg;
    if is_streamed || outcome.stop.as_ref().is_none_or(Stop::is_unknown) {
        job.output.finish(&printer.last(&outcome)?);
    }
    match outcome.stop {
        Some(stop) => Err(stop),
        None if outcome.found > 0 => Ok(Exit::Done),
        None => {
            job.point_to_explain();
            Ok(Exit::No)
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::args::{Cli, Command};
    use crate::commands::{Job, Task};
    use crate::output::Written;
    use clap::Parser;
    use cmodel::question::Amount;
    use cmodel::solving::solve;

    #[test]
    fn a_search_that_is_cut_off_leaves_its_best_solution() {
        let Command::Explain { common } = Cli::parse_from(["cmodel", "explain", "-", "--format=json"]).command else {
            panic!()
        };
        let job = Job::new(common, Task::Solve(Amount::One), Default::default());
        let input = cmodel_model::Input { bytes: b"variables: {x: 1..3}\nmaximize: x", ..Default::default() };
        let puzzle = job.puzzle.get_or_init(|| cmodel_model::read(input, job.run.strategy.interrupt()).unwrap());
        solve(puzzle, &job.run, Amount::One, &mut |_| cmodel_work::GO_ON);
        let expected = r#"{"status": "unknown", "objective": 3, "complete": false, "solutions": [{"x": 3}]}"#;
        assert_eq!(job.ending(Written::Nothing).trim(), expected);
    }
}
