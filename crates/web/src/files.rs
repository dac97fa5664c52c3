//! What the page's views need to know of a file, and the changes that they make to one.

use cmodel_model::balloon::{Spot, default_levers};
use cmodel_model::diagnostic::Diagnostic;
use cmodel_model::source::{Sources, Span};
use cmodel_model::typed::Shorthand;
use cmodel_model::yaml::{self, Node};
use cmodel_model::{Puzzle, put};
use serde_json::{Value, json};

pub const NAME: &str = "model.yaml";

/// A stretch of the file for the editor to underline.
pub fn mark(sources: &Sources, span: Span) -> Value {
    let place = sources.place(span);
    json!({"line": place.line, "column": place.column, "length": sources.text(span).chars().count()})
}

pub fn errors(faults: &[Diagnostic], sources: &Sources) -> Value {
    let mark = |fault: &Diagnostic| {
        let (mut mark, mut message) = (mark(sources, fault.span), fault.message.clone());
        fault.note.iter().chain(&fault.help).for_each(|remark| put!(message, "\n{remark}"));
        mark["message"] = message.into();
        mark
    };
    json!({"failure": faults.iter().map(|fault| fault.render(sources)).collect::<String>(), "kind": "input", "marks": faults.iter().map(mark).collect::<Value>()})
}

/// A board is described only if that leaves nothing of the file out.
pub fn describe(puzzle: &Puzzle) -> Value {
    match &puzzle.shorthand {
        Shorthand::Balloon(board)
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
        Shorthand::River(river) => json!({"river": {"groups": river.groups, "seats": river.seats}}),
        _ => json!({}),
    }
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
