//! A solution as text and as JSON, and what is said after the last one.

use super::{plan, scores};
use crate::documents::Summary;
use crate::draw::json::{Shapes, parsed};
use crate::draw::text::Style;
use crate::draw::values::Shown;
use crate::kinds::kind;
use cmodel_model::check::Trace;
use cmodel_model::diagnostic::plural;
use cmodel_model::typed::Body;
use cmodel_model::{Puzzle, put};
use cmodel_results::{Amount, Found, Outcome, Question, Selection, Status};
use cmodel_work::Reasoner;
use serde_json::Value;

pub fn text(puzzle: &Puzzle, style: Style, found: Found) -> String {
    match (found, &puzzle.body) {
        (Found::Plan(trace), Body::Plan(plan)) => plan::text(puzzle, plan, style, trace),
        (Found::Values { shown: values, .. }, _) => {
            kind(puzzle).values_text(puzzle, style, &|at| Shown::Value(values[at]))
        }
        (Found::Plan(_), Body::Model(_)) => String::new(),
    }
}

pub fn write_json(puzzle: &Puzzle, shapes: &Shapes, found: Found, text: &mut String) {
    let Trace { states, steps, cost } = match found {
        Found::Values { shown: values, .. } => return shapes.write_values(values.iter().copied().map(Some), text),
        Found::Plan(trace) => trace,
    };
    for (at, state) in states.iter().enumerate() {
        text.push_str(if at == 0 { r#"{"states": ["# } else { ", " });
        kind(puzzle).write_state(shapes, state, text);
    }
    text.push_str(r#"], "actions": ["#);
    for (at, step) in steps.iter().enumerate() {
        text.push_str(if at == 0 { "" } else { ", " });
        shapes.write_step(step, text);
    }
    put!(text, r#"], "cost": {cost}}}"#);
}

pub fn json(puzzle: &Puzzle, shapes: &Shapes, found: Found) -> Value {
    parsed(|text| write_json(puzzle, shapes, found, text))
}

pub fn state_json(puzzle: &Puzzle, shapes: &Shapes, state: &[i64]) -> Value {
    parsed(|text| kind(puzzle).write_state(shapes, state, text))
}

/// All that `solve` says beside the solutions.
pub fn summary(puzzle: &Puzzle, outcome: &Outcome, status: Status) -> Summary {
    let confirmed_by = outcome.confirmed_by.map(Reasoner::name);
    Summary { status, scores: scores::document(puzzle, outcome), complete: outcome.complete, confirmed_by }
}

/// ` within 10 steps`, ` of exactly 13 steps`, or nothing.
pub fn bound(selection: &Selection) -> String {
    match selection.most_steps {
        Some(most) if most > 0 && most == selection.least_steps => format!(" of exactly {}", plural(most, "step")),
        Some(most) => format!(" within {}", plural(most, "step")),
        None => String::new(),
    }
}

/// `No solution.`, or its like for a plan.
pub fn none(puzzle: &Puzzle, question: &Question) -> String {
    let shard = if question.shard.is_some() { " in this shard" } else { "" };
    match puzzle.body {
        Body::Model(_) => format!("No solution{shard}.\n"),
        Body::Plan(_) if question.selection.most_steps.is_none() => format!("No plan exists{shard}.\n"),
        Body::Plan(_) => format!("No plan{}{shard}.\n", bound(&question.selection)),
    }
}

/// The lines that follow the solutions.
pub fn conclusion(puzzle: &Puzzle, question: &Question, amount: Amount, outcome: &Outcome) -> String {
    let mut text = scores::text(puzzle, outcome);
    if outcome.is_unproved && outcome.found > 0 && matches!(puzzle.body, Body::Plan(_)) {
        text += "This is the cheapest plan found, not proved the cheapest.\n";
    }
    let found = plural(outcome.found, if matches!(puzzle.body, Body::Plan(_)) { "plan" } else { "solution" });
    match amount {
        _ if outcome.found == 0 && outcome.stop.is_none() => text += &none(puzzle, question),
        Amount::One | Amount::Improving | Amount::Random { .. } => {}
        _ if outcome.found == 0 || outcome.is_unproved => {}
        _ if outcome.complete => put!(text, "{found} in all.\n"),
        _ => put!(text, "{found} so far; there may be more.\n"),
    }
    text
}
