//! `solve`: prints solutions as they are found, in each format.

use crate::args::{Format, HowMany};
use crate::commands::Job;
use crate::output::{Exit, Pending, document};
use cmodel::plans::tree::{self, Taken};
use cmodel::render::json::{self, Shapes};
use cmodel::render::{self, BOLD, svg};
use cmodel::solving::{self, Amount, Found, Outcome, Status};
use cmodel::stop::{Result, declined};
use cmodel_model::diagnostic::plural;
use cmodel_model::typed::Body;
use cmodel_model::{Puzzle, put};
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

/// Makes sure that even a command that is cut off prints a whole document.
pub fn prepare(job: &Job) {
    job.output.append(|pending| pending.ending = ending(job.common.format, unknown(), Some(Vec::new())));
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

impl Printer<'_> {
    fn noun(&self) -> &'static str {
        if matches!(self.puzzle.body, Body::Plan(_)) { "plan" } else { "solution" }
    }

    fn take(&mut self, found: Found) -> Result<()> {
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
            _ => self.job.output.append(|pending| self.stream(found, pending)),
        }
        Ok(())
    }

    fn stream(&self, found: Found, Pending { text, ending: if_cut_off }: &mut Pending) {
        let (format, style, is_first) = (self.job.common.format, self.job.output.style, self.printed == 1);
        if is_first {
            *if_cut_off = ending(format, unknown(), None);
        }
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
}

pub fn solve(job: &Job, puzzle: &Puzzle, amount: Amount) -> Result<Exit> {
    let (held, figures, taken) = Default::default();
    let mut printer = Printer { job, puzzle, shapes: Shapes::new(puzzle), amount, printed: 0, held, figures, taken };
    let outcome = solving::solve(puzzle, &job.run, amount, &mut |found| printer.take(found));
    let is_streamed = amount != Amount::One && outcome.found > 0 && job.common.format != Format::Svg;
    let last = match job.common.format {
        _ if !is_streamed && outcome.stop.as_ref().is_some_and(|stop| !stop.is_unknown()) => String::new(),
        Format::Text => printer.conclusion(&outcome),
        Format::Svg => printer.picture(&outcome)?,
        format => {
            ending(format, json::summary(&outcome, outcome.status(&job.run)), (!is_streamed).then_some(printer.held))
        }
    };
    job.output.append(|pending| {
        pending.text += &last;
        pending.ending.clear();
    });
    match outcome.stop {
        Some(stop) => Err(stop),
        None if outcome.found > 0 => Ok(Exit::Done),
        None => {
            job.point_to_explain();
            Ok(Exit::No)
        }
    }
}
