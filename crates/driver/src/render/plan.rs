//! A plan as a table that can be followed line by line.

use super::values::inline;
use super::{BOLD, Cell, Style, plain};
use cmodel_model::Puzzle;
use cmodel_model::check::{PlanChecker, Trace};
use cmodel_model::river::River;
use cmodel_model::typed::{Item, Plan, Shorthand, Step};

/// `missionaries ×2, monsters ×1`, since a group's name has no singular that we could know. One who is a group of
/// their own goes by name.
fn company(river: &River, heads: impl IntoIterator<Item = i64>) -> String {
    let present = river.groups.iter().zip(heads).filter(|(_, heads)| *heads != 0);
    let names: Vec<String> = present
        .map(|((name, all), heads)| if (*all, heads) == (1, 1) { name.clone() } else { format!("{name} ×{heads}") })
        .collect();
    if names.is_empty() { "nobody".to_owned() } else { names.join(", ") }
}

pub fn is_boat_left(state: &[i64]) -> bool {
    state.last() == Some(&1)
}

/// The head counts on the left bank, and on the right.
pub fn banks(river: &River, state: &[i64]) -> [Vec<i64>; 2] {
    [state[..river.groups.len()].to_vec(), river.groups.iter().zip(state).map(|(group, left)| group.1 - left).collect()]
}

fn each_inline(puzzle: &Puzzle, items: &[Item], values: &[i64]) -> Vec<String> {
    let mut values = values.iter().copied();
    items.iter().map(|item| inline(&item.layout, &puzzle.enums, &mut values)).collect()
}

/// `name = value` for each item.
pub fn assignments(puzzle: &Puzzle, items: &[Item], values: &[i64]) -> Vec<String> {
    items
        .iter()
        .zip(each_inline(puzzle, items, values))
        .map(|(item, value)| format!("{} = {value}", item.name))
        .collect()
}

pub fn step_in_words(puzzle: &Puzzle, plan: &Plan, before: &[i64], step: &Step) -> String {
    let action = &plan.actions[step.action];
    match &puzzle.shorthand {
        Shorthand::River(river) => format!(
            "{} to the {}",
            company(river, step.choices.iter().copied()),
            if is_boat_left(before) { "right" } else { "left" }
        ),
        _ if action.choices.items.is_empty() => action.name.clone(),
        _ => format!("{}: {}", action.name, assignments(puzzle, &action.choices.items, &step.choices).join(", ")),
    }
}

fn state_heads(puzzle: &Puzzle, plan: &Plan) -> Vec<String> {
    match puzzle.shorthand {
        Shorthand::River(_) => ["left bank", "boat", "right bank"].map(str::to_owned).into(),
        _ => plan.state.items.iter().map(|item| item.name.clone()).collect(),
    }
}

fn state_cells(puzzle: &Puzzle, plan: &Plan, state: &[i64]) -> Vec<String> {
    let Shorthand::River(river) = &puzzle.shorthand else { return each_inline(puzzle, &plan.state.items, state) };
    let [left, right] = banks(river, state).map(|heads| company(river, heads));
    vec![left, if is_boat_left(state) { "left" } else { "right" }.to_owned(), right]
}

fn table(
    style: Style,
    heads: Vec<String>,
    rows: impl Iterator<Item = Vec<String>>,
    indent: &str,
    numbered: bool,
) -> String {
    let heads: Vec<Cell> = heads.into_iter().map(|head| (plain(head).0, BOLD)).collect();
    let rows: Vec<Vec<Cell>> = [heads].into_iter().chain(rows.map(|row| row.iter().map(plain).collect())).collect();
    style.table(&rows, indent, "  ", |column| numbered && column == 0)
}

pub fn states(puzzle: &Puzzle, plan: &Plan, style: Style, states: &[Vec<i64>]) -> String {
    table(style, state_heads(puzzle, plan), states.iter().map(|state| state_cells(puzzle, plan, state)), "  ", false)
}

pub fn text(puzzle: &Puzzle, plan: &Plan, style: Style, trace: &Trace) -> String {
    let mut checker = plan.has_costs.then(|| PlanChecker::new(plan));
    let row = |(number, state): (usize, &Vec<i64>)| {
        let step = number.checked_sub(1).map(|at| (&trace.states[at], &trace.steps[at]));
        let action = match (step, &puzzle.shorthand) {
            (None, _) => "(start)".to_owned(),
            (Some((before, step)), Shorthand::River(river)) => format!(
                "{} {}",
                if is_boat_left(before) { "-->" } else { "<--" },
                company(river, step.choices.iter().copied())
            ),
            (Some((before, step)), _) => step_in_words(puzzle, plan, before, step),
        };
        let cost = checker.as_mut().map(|checker| {
            step.and_then(|(before, step)| checker.apply(before, step).ok())
                .map_or(String::new(), |next| next.1.to_string())
        });
        [number.to_string(), action].into_iter().chain(cost).chain(state_cells(puzzle, plan, state)).collect()
    };
    let action = if matches!(puzzle.shorthand, Shorthand::River(_)) { "crossing" } else { "action" };
    let heads = ["step", action]
        .into_iter()
        .chain(plan.has_costs.then_some("cost"))
        .map(str::to_owned)
        .chain(state_heads(puzzle, plan));
    let total = if plan.has_costs { format!("Total cost: {}\n", trace.cost) } else { String::new() };
    table(style, heads.collect(), trace.states.iter().enumerate().map(row), "", true) + &total
}
