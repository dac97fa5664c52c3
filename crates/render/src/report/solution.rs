//! A solution as text and as JSON, and what is said after the last one.

use super::{plan, scores};
use crate::documents::{Named, Scalar, Summary};
use crate::draw::json::{Shapes, parsed};
use crate::draw::text::Style;
use crate::draw::values::Shown;
use crate::kinds::kind;
use crate::tables::{self, Table};
use cmodel_model::check::Trace;
use cmodel_model::diagnostic::plural;
use cmodel_model::json::line;
use cmodel_model::typed::Body;
use cmodel_model::{Puzzle, put};
use cmodel_results::{Amount, Found, Outcome, Question, Selection, Status};
use cmodel_work::Reasoner;
use serde_json::Value;

pub fn text(puzzle: &Puzzle, style: Style, found: Found) -> String {
    match (found, &puzzle.body) {
        (Found::Plan(trace), Body::Plan(plan)) => plan::text(puzzle, plan, style, trace),
        (Found::Values { shown, .. }, Body::Model(model)) => {
            let mut tables = tables::reports(puzzle, model, shown);
            let variables =
                tables.is_empty().then(|| kind(puzzle).values_text(puzzle, style, &|at| Shown::Value(shown[at])));
            tables.extend(tables::changes(model, &puzzle.enums, shown).filter(|changes| !changes.rows.is_empty()));
            let parts: Vec<String> =
                variables.into_iter().chain(tables.iter().map(|table| table.text(&puzzle.enums, style))).collect();
            parts.join("\n")
        }
        (Found::Plan(_), Body::Model(_)) | (Found::Values { .. }, Body::Plan(_)) => String::new(),
    }
}

/// The sheets of a model's workbook, for a host that writes it itself.
pub fn sheets(
    puzzle: &Puzzle,
    shown: &[i64],
    broken: &[cmodel_model::typed::Broken],
) -> Vec<crate::documents::SheetRows> {
    use tables::book::Content;
    let Body::Model(model) = &puzzle.body else { return Vec::new() };
    let layout = tables::book::sheets(puzzle, model);
    let sheet = |(table, _): &(tables::Table, bool)| {
        let content = layout.iter().find(|sheet| sheet.name == table.name).map(|sheet| sheet.content);
        tables::cells::sheet(table, matches!(content, Some(Content::Report(_) | Content::Costs)), &puzzle.enums)
    };
    tables::book::tables(puzzle, model, shown, broken).iter().map(sheet).collect()
}

/// The error says what does not fit a workbook.
#[cfg(not(target_family = "wasm"))]
pub fn workbook(puzzle: &Puzzle, found: Found) -> Result<Vec<u8>, String> {
    let sheets = match (found, &puzzle.body) {
        (Found::Plan(trace), Body::Plan(plan)) => vec![(super::csv::plan_table(plan, trace, &puzzle.enums), true)],
        (Found::Values { shown, broken, .. }, Body::Model(model)) => {
            tables::book::tables(puzzle, model, shown, broken.unwrap_or_default())
        }
        (Found::Plan(_), Body::Model(_)) | (Found::Values { .. }, Body::Plan(_)) => Vec::new(),
    };
    tables::workbook::workbook(&sheets, &puzzle.enums)
}

/// `None` if the file has no report.
fn report_document(puzzle: &Puzzle, shown: &[i64]) -> Option<Named<Vec<Named<Scalar>>>> {
    let Body::Model(model) = &puzzle.body else { return None };
    let named = |table: Table| (table.name.clone(), table.records(&puzzle.enums));
    (!puzzle.reports.is_empty()).then(|| Named(tables::reports(puzzle, model, shown).into_iter().map(named).collect()))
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

/// For each report, its name and its rows below their heads. Each date and time is `{"$moment": TEXT}`.
pub fn tagged_reports(puzzle: &Puzzle, found: Found) -> String {
    let reports = match (found, &puzzle.body) {
        (Found::Values { shown, .. }, Body::Model(model)) => tables::reports(puzzle, model, shown),
        _ => Vec::new(),
    };
    let field = |field: &tables::Field| match field.scalar(&puzzle.enums) {
        Scalar::Moment(text) => format!(r#"{{"$moment": "{text}"}}"#),
        scalar => line(&scalar),
    };
    let row = |row: &Vec<tables::Field>| format!("[{}]", row.iter().map(field).collect::<Vec<_>>().join(", "));
    let table = |table: &Table| {
        let rows: Vec<String> = [&table.heads].into_iter().chain(&table.rows).map(row).collect();
        format!("[{}, [{}]]", line(&table.name), rows.join(", "))
    };
    format!("[{}]", reports.iter().map(table).collect::<Vec<_>>().join(", "))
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
    Summary {
        status,
        scores: scores::document(puzzle, outcome),
        changes: changes(puzzle, outcome).map(|table| table.records(&puzzle.enums)),
        complete: outcome.complete,
        confirmed_by,
        report: outcome.shown.as_ref().and_then(|shown| report_document(puzzle, shown)),
    }
}

fn changes(puzzle: &Puzzle, outcome: &Outcome) -> Option<Table> {
    let Body::Model(model) = &puzzle.body else { return None };
    tables::changes(model, &puzzle.enums, outcome.shown.as_ref()?)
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
