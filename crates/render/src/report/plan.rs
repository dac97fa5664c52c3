//! A plan as a table that can be followed line by line.

use crate::draw::picture::evaluate;
use crate::draw::text::{BOLD, Cell, Style, plain};
use crate::draw::values::Shown;
use crate::kinds::kind;
use crate::tables::entry_field;
use cmodel_model::Puzzle;
use cmodel_model::check::{PlanChecker, Trace};
use cmodel_model::op::Op;
use cmodel_model::report::{Entry, Phrase};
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

/// The step at this position, as its action says it.
pub fn saying(puzzle: &Puzzle, plan: &Plan, trace: &Trace, at: usize) -> String {
    let step = &trace.steps[at];
    let Some(Some(says)) = puzzle.sayings.get(step.action) else {
        return kind(puzzle).step_in_words(puzzle, plan, &trace.states[at], step);
    };
    let cells = [&trace.states[at][..], &step.choices].concat();
    let quoted = |entry: &Entry| {
        let roots = entry.exprs();
        let used = plan.exprs.schedule(roots.iter().copied(), &mut vec![false; plan.exprs.size()]);
        let known = used.into_iter().filter_map(|expr| match plan.exprs[expr].op {
            Op::Cell(cell) => Some((expr, Shown::Value(cells[cell as usize]))),
            _ => None,
        });
        entry_field(entry, &evaluate(&plan.exprs, roots, known.collect()), &puzzle.enums).text(&puzzle.enums)
    };
    let words = |phrase: &Phrase| match phrase {
        Phrase::Text(text) => text.clone(),
        Phrase::Quoted(entry) => quoted(entry),
    };
    says.iter().map(words).collect()
}
