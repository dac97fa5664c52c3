//! What `hint` found: all of it, or with `one` a single value or step and nothing more.

use super::{plan, solution};
use crate::documents::{self, Forced, HintDetail, OneHint};
use crate::draw::json::{Shapes, parsed, scalar};
use crate::draw::text::Style;
use crate::draw::values::Shown;
use crate::kinds::kind;
use cmodel_model::check::Trace;
use cmodel_model::diagnostic::{plural, printable};
use cmodel_model::picture::Picture;
use cmodel_model::typed::{Body, Plan, labels};
use cmodel_model::{Puzzle, put};
use cmodel_results::{Backbone, Found, Hint, Opening, Pick, Selection};

/// The forced values; with `one`, only those that the file gives and the one to give away.
pub fn shown(backbone: &Backbone, one: bool) -> impl Fn(usize) -> Shown {
    let picked = backbone.one().filter(|_| one);
    move |at| match at {
        _ if picked == Some(at) => Shown::Marked(backbone.first[at]),
        _ if backbone.given[at] || backbone.forced[at] && !one => Shown::Value(backbone.first[at]),
        _ => Shown::Unknown,
    }
}

/// The parts of a whole hint that are drawn rather than said.
pub struct Pictures {
    /// What all solutions share beyond what the file gives; the whole solution if it is unique.
    pub shared: Option<String>,
    /// Two solutions that differ.
    pub pair: Option<[String; 2]>,
}

pub fn pictures(puzzle: &Puzzle, style: Style, hint: &Hint) -> Pictures {
    match (hint, &puzzle.body) {
        (Hint::Model(shared), _) => {
            let has_news = shared.forced.iter().zip(&shared.given).any(|(forced, given)| *forced && !*given);
            let marked = |values: &[i64], other: &[i64]| {
                let compared = |at: usize| {
                    if values[at] == other[at] { Shown::Value(values[at]) } else { Shown::Marked(values[at]) }
                };
                kind(puzzle).values_text(puzzle, style, &compared)
            };
            Pictures {
                shared: (has_news || hint.is_unique() == Some(true))
                    .then(|| kind(puzzle).values_text(puzzle, style, &shown(shared, false))),
                pair: shared
                    .second
                    .as_ref()
                    .map(|second| [marked(&shared.first, second), marked(second, &shared.first)]),
            }
        }
        (Hint::Plan(Opening { first, second: None, .. }), Body::Plan(plan)) => {
            Pictures { shared: Some(plan::text(puzzle, plan, style, first)), pair: None }
        }
        (Hint::Plan(Opening { first, second: Some(second), shared }), Body::Plan(plan)) => {
            let line = |at: usize| format!("  {}. {}\n", at + 1, step_at(puzzle, plan, first, at));
            Pictures {
                shared: (*shared > 0).then(|| (0..*shared).map(line).collect()),
                pair: Some([first, second].map(|trace| plan::text(puzzle, plan, style, trace))),
            }
        }
        (Hint::Plan(_), Body::Model(_)) => Pictures { shared: None, pair: None },
    }
}

fn step_at(puzzle: &Puzzle, plan: &Plan, trace: &Trace, at: usize) -> String {
    printable(&kind(puzzle).step_in_words(puzzle, plan, &trace.states[at], &trace.steps[at]))
}

pub fn text(puzzle: &Puzzle, style: Style, hint: &Hint, selection: &Selection, one: bool) -> String {
    let which = if selection.pick == Pick::Cheapest { "cheapest" } else { "shortest" };
    match (hint, &puzzle.body) {
        (Hint::Model(shared), _) if one && matches!(puzzle.picture, Some(Picture::Grid(_))) => {
            format!("{}\n{}", one_value(puzzle, shared), kind(puzzle).values_text(puzzle, style, &shown(shared, true)))
        }
        (Hint::Model(shared), _) if one => one_value(puzzle, shared),
        (Hint::Model(_), _) => all_values(hint, pictures(puzzle, style, hint)),
        (Hint::Plan(opening), _) if opening.first.steps.is_empty() => "The start is already the goal.\n".to_owned(),
        (Hint::Plan(opening), Body::Plan(plan)) if one => {
            match (step_at(puzzle, plan, &opening.first, 0), opening.shared) {
                (step, 0) => format!("No first step is forced. One that begins a {which} plan: {step}.\n"),
                (step, _) => format!("Forced: every {which} plan begins with {step}.\n"),
            }
        }
        (Hint::Plan(opening), _) => all_steps(which, opening.shared, pictures(puzzle, style, hint)),
    }
}

pub fn one_value(puzzle: &Puzzle, shared: &Backbone) -> String {
    let Some(at) = shared.one() else {
        return "There is nothing left to find: the file gives every value.\n".to_owned();
    };
    let statement = kind(puzzle).value_in_words(puzzle, at, shared.first[at]);
    match (shared.forced[at], &shared.stop) {
        (true, _) => format!("Forced: {statement}. Every solution has this.\n"),
        (false, None) => format!("Nothing is forced. A move that keeps the puzzle solvable: {statement}.\n"),
        (false, Some(_)) => {
            format!("Nothing is proved forced yet. A move that keeps the puzzle solvable: {statement}.\n")
        }
    }
}

fn all_values(hint: &Hint, Pictures { shared, pair }: Pictures) -> String {
    let mut text = match hint.is_unique() {
        Some(true) => return format!("The solution is unique:\n\n{}", shared.unwrap_or_default()),
        Some(false) => "The solution is not unique. ",
        None => "There is a solution, but the search was stopped before it could tell whether there is another. ",
    }
    .to_owned();
    let so_far = if hint.stop().is_some() { "proved to be " } else { "" };
    match shared {
        None => put!(text, "Beyond what the file gives, no value is {so_far}the same in all solutions.\n"),
        Some(values) => put!(text, "These values are {so_far}the same in all solutions:\n\n{values}"),
    }
    if let Some([first, second]) = pair {
        put!(text, "\nTwo solutions, with * where they differ:\n\n{first}\n{second}");
    }
    text
}

fn all_steps(which: &str, common: usize, Pictures { shared, pair }: Pictures) -> String {
    let Some([first, second]) = pair else {
        return format!("The {which} plan is unique:\n\n{}", shared.unwrap_or_default());
    };
    let opening = match shared {
        None => "The plans differ from their first step.\n".to_owned(),
        Some(steps) => format!("All of them begin with the same {}:\n\n{steps}", plural(common, "step")),
    };
    format!(
        "The {which} plan is not unique. {opening}\nTwo of them, which part at step {}:\n\n{first}\n{second}",
        common + 1
    )
}

pub fn document(puzzle: &Puzzle, hint: &Hint, one: bool, steps: Option<Vec<documents::Step>>) -> documents::Hint {
    let shapes = Shapes::new(puzzle);
    let (forced, detail) = match hint {
        Hint::Model(shared) => backbone_document(puzzle, &shapes, shared, one),
        Hint::Plan(opening) => opening_document(puzzle, &shapes, opening, one),
    };
    documents::Hint::Found {
        unique: hint.is_unique(),
        forced,
        detail: detail.map(Box::new),
        steps,
        complete: hint.stop().is_none(),
    }
}

fn backbone_document(puzzle: &Puzzle, shapes: &Shapes, shared: &Backbone, one: bool) -> (Forced, Option<HintDetail>) {
    let shown = shown(shared, one);
    let values = (0..shared.first.len()).map(|at| shown(at).value().filter(|_| shared.forced[at]));
    let forced = Forced::Values(parsed(|text| shapes.write_values(values, text)));
    if one && let Body::Model(model) = &puzzle.body {
        let describe = |at: usize| {
            let (name, ty) = labels(&model.shown, &puzzle.enums).swap_remove(at);
            OneHint::Value { name, value: scalar(ty, shared.first[at], &puzzle.enums), forced: shared.forced[at] }
        };
        return (forced, Some(HintDetail::Hint(shared.one().map(describe))));
    }
    let whole = |values: &Vec<i64>| solution::json(puzzle, shapes, Found::values(values, &[]));
    (forced, shared.second.as_ref().map(|second| HintDetail::Solutions([&shared.first, second].map(whole))))
}

fn opening_document(puzzle: &Puzzle, shapes: &Shapes, opening: &Opening, one: bool) -> (Forced, Option<HintDetail>) {
    let Opening { first, second, shared } = opening;
    let step_json = |step| parsed(|text| shapes.write_step(step, text));
    let known = if one { 1.min(*shared) } else { *shared };
    let state = |(at, state): (usize, &Vec<i64>)| (at <= known).then(|| solution::state_json(puzzle, shapes, state));
    let has_costs = matches!(&puzzle.body, Body::Plan(plan) if plan.has_costs);
    let is_cost_known = second.as_ref().is_none_or(|second| !has_costs && second.cost == first.cost);
    let forced = Forced::Plan {
        states: first.states.iter().enumerate().map(state).collect(),
        actions: first.steps.iter().enumerate().map(|(at, step)| (at < known).then(|| step_json(step))).collect(),
        cost: is_cost_known.then_some(first.cost),
    };
    if one {
        let step = first.steps.first().map(|step| OneHint::Step { action: step_json(step), forced: *shared > 0 });
        return (forced, Some(HintDetail::Hint(step)));
    }
    let whole = |trace| solution::json(puzzle, shapes, Found::Plan(trace));
    (forced, second.as_ref().map(|second| HintDetail::Solutions([first, second].map(whole))))
}
