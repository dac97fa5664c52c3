//! Results as text, JSON and SVG. Users' text is escaped for each.

pub mod board;
pub mod explanation;
pub mod hint;
pub mod json;
pub mod plan;
pub mod rules;
pub mod svg;
pub mod values;

use crate::solving::Found;
use cmodel_encode::Refusal;
use cmodel_model::Puzzle;
use cmodel_model::diagnostic::{Diagnostic, error, past_limit, printable};
use cmodel_model::source::Span;
use cmodel_model::typed::{Body, Shorthand};
use cmodel_work::Stop;
use unicode_width::UnicodeWidthStr;

/// Whether text may have a terminal's colours. They never carry meaning alone.
#[derive(Clone, Copy, Default)]
pub struct Style {
    pub colour: bool,
}

/// Terminal attributes.
pub const BOLD: &str = "1";
pub const DIM: &str = "2";

/// A cell of a table: text that is safe for a terminal, and its attributes if it has any.
pub type Cell = (String, &'static str);

pub fn plain(text: impl AsRef<str>) -> Cell {
    (printable(text.as_ref()), "")
}

impl Style {
    pub fn paint(self, text: &str, attributes: &str) -> String {
        if self.colour && !attributes.is_empty() { format!("\x1b[{attributes}m{text}\x1b[0m") } else { text.to_owned() }
    }

    /// Lines up columns by their width on screen. `to_right` says which columns are aligned that way.
    pub fn table(self, rows: &[Vec<Cell>], indent: &str, gap: &str, to_right: impl Fn(usize) -> bool) -> String {
        let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
        rows.iter()
            .for_each(|row| row.iter().zip(&mut widths).for_each(|(cell, width)| *width = cell.0.width().max(*width)));
        let mut text = String::new();
        for row in rows {
            text += indent;
            for (column, (cell, attributes)) in row.iter().enumerate() {
                let (padding, cell) = (" ".repeat(widths[column] - cell.width()), self.paint(cell, attributes));
                text.extend(if to_right(column) { [&padding, &cell, gap] } else { [&cell, &padding, gap] });
            }
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
        text
    }
}

/// A model's shown values, each as `cell` says.
pub fn shown(puzzle: &Puzzle, style: Style, cell: &dyn Fn(usize) -> values::Shown) -> String {
    match (&puzzle.shorthand, &puzzle.body) {
        (Shorthand::Balloon(board), _) => board::text(board, style, cell),
        (_, Body::Model(model)) => values::text(&model.shown, &puzzle.enums, style, cell),
        (_, Body::Plan(_)) => String::new(),
    }
}

pub fn solution(puzzle: &Puzzle, style: Style, found: Found) -> String {
    match (found, &puzzle.body) {
        (Found::Plan(trace), Body::Plan(plan)) => plan::text(puzzle, plan, style, trace),
        (Found::Values(values, _), _) => shown(puzzle, style, &|at| values::Shown::Value(values[at])),
        _ => String::new(),
    }
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed(items: &[String], conjunction: &str) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} {conjunction} {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// Why a file was refused, if that has a place in it.
pub fn located(stop: &Stop) -> Option<Diagnostic> {
    let place = |span: &Option<Span>| span.unwrap_or(Span::START);
    Some(*match stop {
        Stop::Refused(Refusal::PastLimit(limit, what, span)) => past_limit(place(span), *limit, what),
        Stop::Refused(Refusal::Overflow(span)) => error(place(span), "the numbers here are too large to work with")
            .help("narrow the domains, or scale the numbers down"),
        Stop::Refused(Refusal::Unfit(reason, Some(span))) => error(*span, *reason),
        _ => return None,
    })
}

/// A stop as a message, which starts from its place in the file if it has one.
pub fn stop(puzzle: &Puzzle, stop: &Stop) -> String {
    if let Some(diagnostic) = located(stop) {
        return diagnostic.render(&puzzle.sources);
    }
    match stop {
        Stop::Refused(Refusal::Unfit(reason, _)) => format!("error: {reason}\n"),
        Stop::Declined(reason) => format!("error: {reason}\n"),
        Stop::Internal(fault) => {
            format!(
                "internal error: {}\nThis is a fault in cmodel. Please report it, with the file.\n",
                printable(fault)
            )
        }
        Stop::OutOfMemory => "unknown: the memory budget ran out; `--memory` raises it\n".to_owned(),
        Stop::Exhausted(reason) => format!("unknown: {reason}\n"),
        Stop::Undecided(reason) => format!("unknown: {reason}\n"),
        _ => "unknown: stopped before the end\n".to_owned(),
    }
}
