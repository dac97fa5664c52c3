//! The user's rules, with their places, as `check` and `explain` cite them.

use crate::answer::Judgement;
use crate::draw::text::{BOLD, DIM, Style};
use crate::kinds::kind;
use cmodel_model::Puzzle;
use cmodel_model::diagnostic::printable;
use cmodel_model::typed::{Constraint, Rule};
use serde_json::{Value, json};

/// More rules than this are counted rather than cited in text.
const MOST_CITED: usize = 100;

pub fn text(puzzle: &Puzzle, style: Style, rule: &Rule, instance: &str) -> String {
    let place = puzzle.sources.place(rule.span);
    let place = style.paint(&printable(&format!("{}:{}:{}", place.file, place.line, place.column)), DIM);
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

/// In the order of the file. Several instances of one rule follow it, a line each.
pub fn all_text<'a>(puzzle: &Puzzle, style: Style, constraints: impl IntoIterator<Item = &'a Constraint>) -> String {
    with_remarks(puzzle, style, constraints.into_iter().map(|constraint| (constraint, String::new())))
}

/// The same, with some words after each instance.
pub fn with_remarks<'a>(
    puzzle: &Puzzle,
    style: Style,
    constraints: impl Iterator<Item = (&'a Constraint, String)>,
) -> String {
    let mut all: Vec<(&Constraint, String)> = constraints.collect();
    all.sort_by_key(|cited| cited.0.rule.span.start);
    let (cited, left_out) = all.split_at(all.len().min(MOST_CITED));
    let mut lines = String::new();
    for same in cited.chunk_by(|a, b| a.0.rule == b.0.rule) {
        if let [(only, remark)] = same {
            lines += &format!("{}{remark}\n", text(puzzle, style, &only.rule, &only.instance).trim_end_matches('\n'));
            continue;
        }
        lines += &text(puzzle, style, &same[0].0.rule, "");
        let name = same[0].0.rule.name.as_ref().map_or("for ".to_owned(), |name| format!("{name}, "));
        let instances = same.iter().filter(|one| !one.0.instance.is_empty());
        lines.extend(
            instances.map(|(one, remark)| format!("      {}{remark}\n", printable(&format!("{name}{}", one.instance)))),
        );
    }
    match left_out.len() {
        0 => lines,
        more => format!("{lines}  and {more} more, which `--format json` lists\n"),
    }
}

pub fn json(puzzle: &Puzzle, rule: &Rule, instance: &str) -> Value {
    let (place, rule_name) = (puzzle.sources.place(rule.span), rule.name.as_ref().unwrap_or(&rule.text));
    let name = if instance.is_empty() { rule_name.clone() } else { format!("{rule_name}, {instance}") };
    json!({"name": name, "line": place.line, "text": rule.text, "column": place.column, "rule": rule.name, "instance": instance})
}

pub fn judgement_text(puzzle: &Puzzle, style: Style, judgement: &Judgement) -> String {
    let is_said = |broken: &Constraint| !judgement.remarks.is_empty() && kind(puzzle).is_remarked_on(&broken.rule);
    let remarks: String = judgement.remarks.iter().map(|remark| printable(remark) + "\n").collect();
    let lead = if remarks.is_empty() { "It breaks:\n" } else { "" };
    remarks + lead + &all_text(puzzle, style, judgement.broken.iter().copied().filter(|broken| !is_said(broken)))
}

pub fn judgement_json(puzzle: &Puzzle, judgement: &Judgement) -> Value {
    let broken: Vec<Value> =
        judgement.broken.iter().map(|broken| json(puzzle, &broken.rule, &broken.instance)).collect();
    json!({"remarks": judgement.remarks, "broken": broken, "step": judgement.step})
}
