//! What `hint` found: all of it, or with `one` a single value or step and nothing more.

use super::{plan, solution};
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
use serde_json::{Value, json};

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

fn one_value(puzzle: &Puzzle, shared: &Backbone) -> String {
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

pub fn json(puzzle: &Puzzle, hint: &Hint, one: bool) -> Value {
    let shapes = Shapes::new(puzzle);
    let mut all = json!({"unique": hint.is_unique()});
    match (hint, &puzzle.body) {
        (Hint::Model(shared), Body::Model(model)) => {
            let shown = shown(shared, one);
            all["forced"] = parsed(|text| {
                shapes.write_values(
                    (0..shared.first.len()).map(|at| shown(at).value().filter(|_| shared.forced[at])),
                    text,
                )
            });
            if one {
                let describe = |at: usize| {
                    let (name, ty) = &labels(&model.shown, &puzzle.enums)[at];
                    json!({"name": name, "value": scalar(*ty, shared.first[at], &puzzle.enums), "forced": shared.forced[at]})
                };
                all["hint"] = json!(shared.one().map(describe));
            } else if let Some(second) = &shared.second {
                all["solutions"] = [&shared.first, second]
                    .iter()
                    .map(|values| solution::json(puzzle, &shapes, Found::values(values, &[])))
                    .collect();
            }
        }
        (Hint::Plan(Opening { first, second, shared }), Body::Plan(plan)) => {
            let step_json = |step| parsed(|text| shapes.write_step(step, text));
            let known = if one { 1.min(*shared) } else { *shared };
            let states: Value = first
                .states
                .iter()
                .enumerate()
                .map(|(at, state)| json!((at <= known).then(|| solution::state_json(puzzle, &shapes, state))))
                .collect();
            let actions: Value =
                first.steps.iter().enumerate().map(|(at, step)| json!((at < known).then(|| step_json(step)))).collect();
            let is_sure = second.as_ref().is_none_or(|second| !plan.has_costs && second.cost == first.cost);
            all["forced"] = json!({"states": states, "actions": actions, "cost": is_sure.then(|| solution::json(puzzle, &shapes, Found::Plan(first))["cost"].take())});
            if one {
                all["hint"] =
                    json!(first.steps.first().map(|step| json!({"action": step_json(step), "forced": *shared > 0})));
            } else if let Some(second) = second {
                all["solutions"] =
                    [first, second].iter().map(|trace| solution::json(puzzle, &shapes, Found::Plan(trace))).collect();
            }
        }
        _ => {}
    }
    all["complete"] = hint.stop().is_none().into();
    all
}
