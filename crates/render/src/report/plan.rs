//! A plan as a table that can be followed line by line.

use crate::draw::text::{BOLD, Cell, Style, plain};
use crate::kinds::kind;
use cmodel_model::Puzzle;
use cmodel_model::check::{PlanChecker, Trace};
use cmodel_model::typed::Plan;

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
    table(
        style,
        kind(puzzle).plan_heads(plan).1,
        states.iter().map(|state| kind(puzzle).state_cells(puzzle, plan, state)),
        "  ",
        false,
    )
}

pub fn text(puzzle: &Puzzle, plan: &Plan, style: Style, trace: &Trace) -> String {
    let mut checker = plan.has_costs.then(|| PlanChecker::new(plan));
    let row = |(number, state): (usize, &Vec<i64>)| {
        let step = number.checked_sub(1).map(|at| (&trace.states[at], &trace.steps[at]));
        let action =
            step.map_or("(start)".to_owned(), |(before, step)| kind(puzzle).step_cell(puzzle, plan, before, step));
        let cost = checker.as_mut().map(|checker| {
            step.and_then(|(before, step)| checker.apply(before, step).ok())
                .map_or(String::new(), |next| next.1.to_string())
        });
        [number.to_string(), action]
            .into_iter()
            .chain(cost)
            .chain(kind(puzzle).state_cells(puzzle, plan, state))
            .collect()
    };
    let (action, state_heads) = kind(puzzle).plan_heads(plan);
    let heads =
        ["step", action].into_iter().chain(plan.has_costs.then_some("cost")).map(str::to_owned).chain(state_heads);
    let total = if plan.has_costs { format!("Total cost: {}\n", trace.cost) } else { String::new() };
    table(style, heads.collect(), trace.states.iter().enumerate().map(row), "", true) + &total
}
