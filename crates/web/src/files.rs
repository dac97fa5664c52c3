//! What the page's views need to know of a file, and the changes that they make to one.

use cmodel_model::balloon::{Spot, default_levers};
use cmodel_model::diagnostic::Diagnostic;
use cmodel_model::source::{Sources, Span};
use cmodel_model::typed::{Body, Constraint, Plan, Rule, Shorthand};
use cmodel_model::yaml::{self, Node};
use cmodel_model::{Puzzle, put};
use serde_json::{Value, json};

pub const NAME: &str = "model.yaml";

/// A stretch of the file for the editor to underline.
pub fn mark(sources: &Sources, span: Span) -> Value {
    let place = sources.place(span);
    json!({"line": place.line, "column": place.column, "length": sources.text(span).chars().count()})
}

fn marks(diagnostics: &[Diagnostic], sources: &Sources) -> Value {
    let mark = |diagnostic: &Diagnostic| {
        let (mut mark, mut message) = (mark(sources, diagnostic.span), diagnostic.message.clone());
        diagnostic.note.iter().chain(&diagnostic.help).for_each(|remark| put!(message, "\n{remark}"));
        mark["message"] = message.into();
        mark
    };
    diagnostics.iter().map(mark).collect()
}

pub fn errors(faults: &[Diagnostic], sources: &Sources) -> Value {
    let message: String = faults.iter().map(|fault| fault.render(sources)).collect();
    json!({"failure": message, "kind": "input", "marks": marks(faults, sources)})
}

/// A river's rules, each with where it holds.
fn rules(plan: &Plan) -> Vec<Value> {
    let in_boat = &plan.actions[0].when[..plan.actions[0].written_conditions];
    let mut rules: Vec<&Rule> = plan.always.iter().chain(in_boat).map(|constraint| &*constraint.rule).collect();
    rules.sort_by_key(|rule| rule.span.start);
    rules.dedup();
    let is_among = |rule: &Rule, constraints: &[Constraint]| constraints.iter().any(|other| *other.rule == *rule);
    let describe = |rule: &Rule| json!({"name": rule.name, "text": rule.text, "banks": is_among(rule, &plan.always), "boat": is_among(rule, in_boat)});
    rules.into_iter().map(describe).collect()
}

/// A board is described only if that leaves nothing of the file out.
pub fn describe(puzzle: &Puzzle, text: &str) -> Value {
    let mut description = match (&puzzle.shorthand, &puzzle.body) {
        (Shorthand::Balloon(board), _)
            if !board.has_extras
                && (board.tolerance, board.lift) == (0, None)
                && board.stock.iter().all(|stock| stock.least == stock.most)
                && [&board.row_levers, &board.column_levers]
                    .iter()
                    .all(|levers| **levers == default_levers(levers.len())) =>
        {
            let cell = |spot: &Spot| match spot {
                Spot::Free => 0,
                Spot::Blocked => -1,
                Spot::Placed(lift) => *lift,
            };
            let stock: Vec<[i64; 2]> = board.stock.iter().map(|stock| [stock.lift, stock.most]).collect();
            json!({"board": {"width": board.width(), "cells": board.spots.iter().map(cell).collect::<Vec<_>>(), "stock": stock}})
        }
        (Shorthand::River(river), Body::Plan(plan)) => {
            let has_counts = resized(text, Some(&river.groups[0].0), 0).is_some();
            json!({"river": {"groups": river.groups, "seats": river.seats, "counted": has_counts, "rules": rules(plan)}})
        }
        _ => json!({}),
    };
    description["warnings"] = marks(&puzzle.warnings, &puzzle.sources);
    description
}

fn entry(node: &Node, matches: impl Fn(&Node) -> bool) -> Option<&Node> {
    node.entries("").ok()?.iter().find(|entry| matches(&entry.0)).map(|entry| &entry.1)
}

/// A river file with another head count for a group, or without one, another number of seats.
pub fn resized(text: &str, group: Option<&str>, count: i64) -> Option<String> {
    let mut sources = Sources::default();
    let file = yaml::text::add_file(&mut sources, NAME, text.as_bytes()).ok()?;
    let root = yaml::parse(&sources, file).ok()??;
    let section = |start: &str| entry(&root, |key| key.as_str().to_lowercase().starts_with(start));
    let old = match group {
        Some(group) => entry(section("travel")?, |key| key.as_str() == group)?.span,
        None => section("seats")?.span,
    };
    Some(format!(
        "{}{count}{}",
        sources.text(Span { end: old.start, ..file }),
        sources.text(Span { start: old.end, ..file })
    ))
}
