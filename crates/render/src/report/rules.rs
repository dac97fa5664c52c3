//! The user's rules, with their places, as `check` and `explain` cite them.

use super::flaws;
use super::instances::folded;
use crate::documents::{CitedRow, CitedRule, Fault};
use crate::draw::text::{BOLD, DIM, Style};
use crate::kinds::kind;
use cmodel_model::Puzzle;
use cmodel_model::diagnostic::printable;
use cmodel_model::source::Reference;
use cmodel_model::typed::{Constraint, Rule};
use cmodel_results::Judgement;

/// Text has no more lines than this for instances, and counts the rest.
const MOST_CITED: usize = 100;
/// More instances of one rule than this are folded into ranges.
const MOST_UNFOLDED: usize = 10;

fn place(puzzle: &Puzzle, style: Style, rule: &Rule) -> String {
    let place = puzzle.sources.place(rule.span);
    style.paint(&printable(&format!("{}:{}:{}", place.file, place.line, place.column)), DIM)
}

pub fn text(puzzle: &Puzzle, style: Style, rule: &Rule, instance: &str) -> String {
    let place = place(puzzle, style, rule);
    let instance = if instance.is_empty() { String::new() } else { format!(", {instance}") };
    match &rule.name {
        Some(name) => format!(
            "  {place}  {}: {}\n",
            style.paint(&printable(&format!("{name}{instance}")), BOLD),
            printable(&rule.text)
        ),
        None => format!("  {place}  {}\n", printable(&format!("{}{instance}", rule.text))),
    }
}

/// In the order of the file. Several instances of one rule follow it, a line each unless they are many.
pub fn all_text<'a>(puzzle: &Puzzle, style: Style, constraints: impl IntoIterator<Item = &'a Constraint>) -> String {
    with_remarks(puzzle, style, constraints.into_iter().map(|constraint| (constraint, String::new())))
}

/// The same, with some words after each instance.
pub fn with_remarks<'a>(
    puzzle: &Puzzle,
    style: Style,
    constraints: impl Iterator<Item = (&'a Constraint, String)>,
) -> String {
    let with_rows =
        |(constraint, remark): (&'a Constraint, String)| (constraint, rows_text(puzzle, constraint) + &remark);
    let mut all: Vec<(&Constraint, String)> = constraints.map(with_rows).collect();
    all.sort_by_key(|cited| cited.0.rule.span.start);
    let mut lines = String::new();
    let mut room = MOST_CITED;
    let mut left_out = 0;
    for same in all.chunk_by(|a, b| a.0.rule == b.0.rule) {
        if same.iter().all(|(constraint, _)| constraint.sentence.is_some()) {
            let (same, past_limit) = same.split_at(same.len().min(room));
            room -= same.len();
            left_out += past_limit.len();
            let place = same.first().map(|(constraint, _)| place(puzzle, style, &constraint.rule)).unwrap_or_default();
            lines.extend(same.iter().map(|(own, remark)| format!("  {place}  {}{remark}\n", printable(&own.title()))));
            continue;
        }
        if let Some(ranges) = as_ranges(same).filter(|ranges| ranges.len() <= room) {
            room -= ranges.len();
            lines += &text(puzzle, style, &same[0].0.rule, "");
            let lead = lead(&same[0].0.rule);
            lines.extend(ranges.iter().map(|range| format!("      {}\n", printable(&format!("{lead}{range}")))));
            continue;
        }
        let (same, past_limit) = same.split_at(same.len().min(room));
        room -= same.len();
        left_out += past_limit.len();
        if same.is_empty() {
            continue;
        }
        if let [(only, remark)] = same {
            lines += &format!("{}{remark}\n", text(puzzle, style, &only.rule, &only.instance).trim_end_matches('\n'));
            continue;
        }
        lines += &text(puzzle, style, &same[0].0.rule, "");
        let name = lead(&same[0].0.rule);
        let instances = same.iter().filter(|one| !one.0.instance.is_empty());
        lines.extend(
            instances.map(|(one, remark)| format!("      {}{remark}\n", printable(&format!("{name}{}", one.instance)))),
        );
    }
    match left_out {
        0 => lines,
        more => format!("{lines}  and {more} more, which the JSON output lists\n"),
    }
}

fn rows(puzzle: &Puzzle, constraint: &Constraint) -> Vec<CitedRow> {
    let cited = |&start: &u32| {
        let Reference { file, sheet, row, .. } = Reference::to(&puzzle.sources, start);
        CitedRow { file: file.to_owned(), sheet: sheet.map(str::to_owned), row }
    };
    constraint.rows.iter().map(cited).collect()
}

/// The data that an instance is about: `  (sheet Leave, row 4)`, or nothing.
fn rows_text(puzzle: &Puzzle, constraint: &Constraint) -> String {
    let model = puzzle.sources.place(constraint.rule.span).file;
    let words = |CitedRow { file, sheet, row }: CitedRow| match sheet {
        Some(sheet) => format!("sheet {sheet}, row {row}"),
        None if file == model => format!("line {row}"),
        None => format!("{file}, row {row}"),
    };
    let all: Vec<String> = rows(puzzle, constraint).into_iter().map(words).collect();
    if all.is_empty() { String::new() } else { printable(&format!("  ({})", all.join("; "))) }
}

/// What stands before an instance on its own line.
fn lead(rule: &Rule) -> String {
    rule.name.as_ref().map_or("for ".to_owned(), |name| format!("{name}, "))
}

fn as_ranges(same: &[(&Constraint, String)]) -> Option<Vec<String>> {
    if same.len() <= MOST_UNFOLDED || same.iter().any(|(_, remark)| !remark.is_empty()) {
        return None;
    }
    folded(&same.iter().map(|(constraint, _)| constraint.instance.as_str()).collect::<Vec<_>>())
}

pub fn cited_rule(puzzle: &Puzzle, rule: &Rule) -> CitedRule {
    let place = puzzle.sources.place(rule.span);
    CitedRule {
        name: rule.name.as_ref().unwrap_or(&rule.text).clone(),
        line: place.line,
        text: rule.text.clone(),
        column: place.column,
        rule: rule.name.clone(),
        instance: String::new(),
        cost: None,
        data: Vec::new(),
        kind: rule.kind.clone(),
        site: None,
    }
}

pub fn cited(puzzle: &Puzzle, constraint: &Constraint) -> CitedRule {
    let instance = constraint.instance.clone();
    CitedRule {
        name: constraint.title(),
        instance,
        site: constraint.site,
        data: rows(puzzle, constraint),
        ..cited_rule(puzzle, &constraint.rule)
    }
}

pub fn all_cited(puzzle: &Puzzle, constraints: &[Constraint]) -> Vec<CitedRule> {
    constraints.iter().map(|constraint| cited(puzzle, constraint)).collect()
}

pub fn judgement_text(puzzle: &Puzzle, style: Style, judgement: &Judgement) -> String {
    let remarks = flaws::remarks(puzzle, judgement);
    let has_remarks = !remarks.is_empty();
    let is_said = |broken: &Constraint| has_remarks && kind(puzzle).is_remarked_on(&broken.rule);
    let remarks: String = remarks.iter().map(|remark| printable(remark) + "\n").collect();
    let lead = if remarks.is_empty() { "It breaks:\n" } else { "" };
    remarks + lead + &all_text(puzzle, style, judgement.broken.iter().filter(|broken| !is_said(broken)))
}

pub fn fault(puzzle: &Puzzle, judgement: &Judgement, answer: usize) -> Fault {
    let broken = all_cited(puzzle, &judgement.broken);
    Fault { remarks: flaws::remarks(puzzle, judgement), broken, step: judgement.step(), answer }
}
