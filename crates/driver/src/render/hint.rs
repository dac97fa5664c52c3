//! What `hint` found: all of it, or with `one` a single value or step and nothing more.

use super::json::Shapes;
use super::values::Shown;
use super::{Style, board, plan};
use crate::insight::hint::{Hint, Opening, Shared};
use crate::run::{Pick, Selection};
use crate::solving::Found;
use cmodel_model::check::Trace;
use cmodel_model::diagnostic::{plural, printable};
use cmodel_model::typed::{Body, Model, Plan, Shorthand, labels};
use cmodel_model::{Puzzle, put};
use serde_json::{Value, json};

impl Shared {
    /// The forced values; with `one`, only those that the file gives and the one to give away.
    pub fn shown(&self, one: bool) -> impl Fn(usize) -> Shown {
        let picked = self.one().filter(|_| one);
        move |at| match at {
            _ if picked == Some(at) => Shown::Marked(self.first[at]),
            _ if self.given[at] || self.forced[at] && !one => Shown::Value(self.first[at]),
            _ => Shown::Unknown,
        }
    }
}

pub fn text(puzzle: &Puzzle, style: Style, hint: &Hint, selection: &Selection, one: bool) -> String {
    match (hint, &puzzle.body) {
        (Hint::Model(shared), Body::Model(model)) if one => one_value(puzzle, model, shared),
        (Hint::Model(shared), _) => all_values(puzzle, style, shared, hint.is_unique()),
        (Hint::Plan(opening), Body::Plan(plan)) => {
            let kind = if selection.pick == Pick::Cheapest { "cheapest" } else { "shortest" };
            steps((puzzle, plan), style, opening, kind, one)
        }
        _ => String::new(),
    }
}

fn one_value(puzzle: &Puzzle, model: &Model, shared: &Shared) -> String {
    let Some(at) = shared.one() else {
        return "There is nothing left to find: the file gives every value.\n".to_owned();
    };
    let statement = match (&puzzle.shorthand, shared.first[at]) {
        (Shorthand::Balloon(board), 0) => format!("{} stays empty", board::place(board, at)),
        (Shorthand::Balloon(board), lift) => format!("a balloon of lift {lift} goes in {}", board::place(board, at)),
        (_, value) => labels(&model.shown, &puzzle.enums)
            .get(at)
            .map_or(String::new(), |(name, ty)| format!("{name} = {}", ty.show(value, &puzzle.enums))),
    };
    match (shared.forced[at], &shared.stop) {
        (true, _) => format!("Forced: {statement}. Every solution has this.\n"),
        (false, None) => format!("Nothing is forced. A move that keeps the puzzle solvable: {statement}.\n"),
        (false, Some(_)) => {
            format!("Nothing is proved forced yet. A move that keeps the puzzle solvable: {statement}.\n")
        }
    }
}

fn all_values(puzzle: &Puzzle, style: Style, shared: &Shared, is_unique: Option<bool>) -> String {
    let mut text = match is_unique {
        Some(true) => {
            return format!("The solution is unique:\n\n{}", super::shown(puzzle, style, &shared.shown(false)));
        }
        Some(false) => "The solution is not unique. ",
        None => "There is a solution, but the search was stopped before it could tell whether there is another. ",
    }
    .to_owned();
    let news = shared.forced.iter().zip(&shared.given).filter(|(forced, given)| **forced && !**given).count();
    let so_far = if shared.stop.is_some() { "proved to be " } else { "" };
    match news {
        0 => put!(text, "Beyond what the file gives, no value is {so_far}the same in all solutions.\n"),
        _ => put!(
            text,
            "These values are {so_far}the same in all solutions:\n\n{}",
            super::shown(puzzle, style, &shared.shown(false))
        ),
    }
    if let Some(second) = &shared.second {
        text += "\nTwo solutions, with * where they differ:\n";
        for values in [&shared.first, second] {
            let shown = |at: usize| {
                if shared.first[at] == second[at] { Shown::Value(values[at]) } else { Shown::Marked(values[at]) }
            };
            put!(text, "\n{}", super::shown(puzzle, style, &shown));
        }
    }
    text
}

fn steps((puzzle, plan): (&Puzzle, &Plan), style: Style, opening: &Opening, kind: &str, one: bool) -> String {
    let Opening { first, second, shared } = opening;
    let words =
        |trace: &Trace, at: usize| printable(&plan::step_in_words(puzzle, plan, &trace.states[at], &trace.steps[at]));
    match second {
        _ if first.steps.is_empty() => "The start is already the goal.\n".to_owned(),
        _ if one && *shared > 0 => format!("Forced: every {kind} plan begins with {}.\n", words(first, 0)),
        _ if one => format!("No first step is forced. One that begins a {kind} plan: {}.\n", words(first, 0)),
        None => format!("The {kind} plan is unique:\n\n{}", plan::text(puzzle, plan, style, first)),
        Some(second) => {
            let mut text = format!("The {kind} plan is not unique. ");
            match shared {
                0 => text += "The plans differ from their first step.\n",
                _ => put!(text, "All of them begin with the same {}:\n\n", plural(shared, "step")),
            }
            (0..*shared).for_each(|at| put!(text, "  {}. {}\n", at + 1, words(first, at)));
            put!(text, "\nTwo of them, which part at step {}:\n", shared + 1);
            [first, second].iter().for_each(|trace| put!(text, "\n{}", plan::text(puzzle, plan, style, trace)));
            text
        }
    }
}

pub fn json(puzzle: &Puzzle, hint: &Hint, one: bool) -> Value {
    let (shapes, mut all) = (Shapes::new(puzzle), json!({"unique": hint.is_unique()}));
    match (hint, &puzzle.body) {
        (Hint::Model(shared), Body::Model(model)) => {
            let shown = shared.shown(one);
            all["forced"] =
                shapes.partial((0..shared.first.len()).map(|at| shown(at).value().filter(|_| shared.forced[at])));
            if one {
                let describe = |at: usize| {
                    let (name, ty) = &labels(&model.shown, &puzzle.enums)[at];
                    json!({"name": name, "value": super::json::scalar(*ty, shared.first[at], &puzzle.enums), "forced": shared.forced[at]})
                };
                all["hint"] = json!(shared.one().map(describe));
            } else if let Some(second) = &shared.second {
                all["solutions"] =
                    [&shared.first, second].iter().map(|values| shapes.solution(Found::Values(values, None))).collect();
            }
        }
        (Hint::Plan(Opening { first, second, shared }), Body::Plan(plan)) => {
            let known = if one { 1.min(*shared) } else { *shared };
            let states: Value = first
                .states
                .iter()
                .enumerate()
                .map(|(at, state)| json!((at <= known).then(|| shapes.state(state))))
                .collect();
            let actions: Value = first
                .steps
                .iter()
                .enumerate()
                .map(|(at, step)| json!((at < known).then(|| shapes.step(step))))
                .collect();
            let is_sure = second.as_ref().is_none_or(|second| !plan.has_costs && second.cost == first.cost);
            all["forced"] = json!({"states": states, "actions": actions, "cost": is_sure.then(|| shapes.solution(Found::Plan(first))["cost"].take())});
            if one {
                all["hint"] =
                    json!(first.steps.first().map(|step| json!({"action": shapes.step(step), "forced": *shared > 0})));
            } else if let Some(second) = second {
                all["solutions"] = [first, second].iter().map(|trace| shapes.solution(Found::Plan(trace))).collect();
            }
        }
        _ => {}
    }
    all["complete"] = hint.stop().is_none().into();
    all
}
