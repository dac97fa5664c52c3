//! CSV that a spreadsheet opens rightly. `answer/sheet.rs` reads it back.

use crate::draw::values::{Grid, grids};
use crate::tables::{Field, Table, reports};
use cmodel_model::Puzzle;
use cmodel_model::check::{PlanChecker, Trace};
use cmodel_model::diagnostic::printable_lines;
use cmodel_model::typed::{Body, Enum, Layout, Model, Plan, Type, labels};
use cmodel_results::Found;

type Row = Vec<String>;

/// Excel takes a file for UTF-8 only if it has a byte-order mark. Other readers trip on that, so plain ASCII has none.
pub fn document(rows: &[Row], has_mark: bool) -> String {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    // Writing to memory can't fail.
    for row in rows.iter() {
        let _ = writer.write_record(row.iter().map(|cell| printable_lines(cell)));
    }
    let text = String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default();
    if has_mark { format!("\u{feff}{text}") } else { text }
}

fn fields(types: impl IntoIterator<Item = Type>, values: &[i64]) -> Vec<Field> {
    types.into_iter().zip(values).map(|(ty, &value)| Field::Value(ty, value)).collect()
}

/// The one matrix that a model shows, if all else that it shows is single values. Those come second.
pub fn as_matrix(model: &Model, enums: &[Enum]) -> Option<(Grid, Vec<Grid>)> {
    let lists = model.shown.iter().filter(|item| matches!(item.layout, Layout::List(..))).count();
    let (mut matrices, scalars): (Vec<Grid>, Vec<Grid>) =
        grids(&model.shown, enums).into_iter().partition(|grid| !grid.axes.is_empty());
    let matrix = matrices.pop().filter(|matrix| lists == 1 && matrices.is_empty() && matrix.axes.len() == 2)?;
    matrix.rows.iter().all(|row| row.len() == matrix.columns()).then_some((matrix, scalars))
}

fn matrix_rows((matrix, scalars): &(Grid, Vec<Grid>), values: &[i64]) -> Vec<Vec<Field>> {
    let head = |axis: usize, at: usize| Field::Value(matrix.axes[axis].by, matrix.axes[axis].first + at as i64);
    let row = |head: Field, own: &[(usize, Type)]| {
        [head].into_iter().chain(own.iter().map(|&(at, ty)| Field::Value(ty, values[at]))).collect()
    };
    let header = [matrix.name.as_str().into()].into_iter().chain((0..matrix.columns()).map(|at| head(1, at))).collect();
    let body = matrix.rows.iter().enumerate().map(|(at, own)| row(head(0, at), own));
    let gap = (!scalars.is_empty()).then(|| vec![Field::Empty; 2]);
    let singles = scalars.iter().map(|scalar| row(scalar.name.as_str().into(), &scalar.rows[0]));
    [header].into_iter().chain(body).chain(gap).chain(singles).collect()
}

/// The name of each choice of any action, once.
pub fn choice_heads(plan: &Plan, enums: &[Enum]) -> Row {
    let mut seen = rustc_hash::FxHashSet::default();
    let all = plan.actions.iter().flat_map(|action| labels(&action.choices.items, enums));
    all.map(|label| label.0).filter(|head| seen.insert(head.clone())).collect()
}

/// The start as step 0, and then each step with its cost and the state after it.
pub fn plan_table(plan: &Plan, trace: &Trace, enums: &[Enum]) -> Table {
    let choices = choice_heads(plan, enums);
    let state = labels(&plan.state.items, enums);
    let mut checker = PlanChecker::new(plan);
    let heads = ["step", "action"].into_iter().chain(choices.iter().map(String::as_str));
    let heads = heads.chain(plan.has_costs.then_some("cost")).chain(state.iter().map(|label| label.0.as_str()));
    let mut rows = Vec::new();
    for (number, after) in trace.states.iter().enumerate() {
        let mut row = vec![Field::Empty; 2 + choices.len() + usize::from(plan.has_costs)];
        row[0] = Field::Value(Type::Int, number as i64);
        if let Some((before, step)) = number.checked_sub(1).map(|at| (&trace.states[at], &trace.steps[at])) {
            let action = &plan.actions[step.action];
            row[1] = action.name.as_str().into();
            for ((name, ty), &value) in labels(&action.choices.items, enums).iter().zip(&step.choices) {
                row[2 + choices.iter().position(|head| head == name).unwrap_or(0)] = Field::Value(*ty, value);
            }
            if let Some(Ok((_, cost))) = plan.has_costs.then(|| checker.apply(before, step)) {
                row[2 + choices.len()] = Field::Value(Type::Int, cost);
            }
        }
        rows.push([row, fields(state.iter().map(|label| label.1), after)].concat());
    }
    Table { name: "Plan".to_owned(), heads: heads.map(Field::from).collect(), rows }
}

fn with_heads(table: Table) -> Vec<Vec<Field>> {
    [table.heads].into_iter().chain(table.rows).collect()
}

/// `number` is its place in a listing, from 1.
pub fn solution(puzzle: &Puzzle, found: Found, number: Option<u64>) -> String {
    let enums = &puzzle.enums;
    let is_first = number.is_none_or(|number| number == 1);
    let rows = match (&puzzle.body, found) {
        (Body::Model(model), Found::Values { shown, .. }) if number.is_none() && !puzzle.reports.is_empty() => {
            with_heads(reports(puzzle, model, shown).swap_remove(0))
        }
        (Body::Model(model), Found::Values { shown, .. }) => {
            match number.map_or_else(|| as_matrix(model, enums), |_| None) {
                Some(matrix) => matrix_rows(&matrix, shown),
                None => {
                    let heads = if is_first { labels(&model.shown, enums) } else { Vec::new() };
                    let header = heads.into_iter().map(|label| Field::Text(label.0)).collect();
                    vec![header, fields(model.shown.iter().flat_map(|item| item.layout.types()), shown)]
                }
            }
        }
        (Body::Plan(plan), Found::Plan(trace)) => {
            let mut rows = with_heads(plan_table(plan, trace, enums));
            for (at, row) in rows.iter_mut().enumerate() {
                row.splice(
                    0..0,
                    number.map(|number| if at == 0 { "plan".into() } else { Field::Value(Type::Int, number as i64) }),
                );
            }
            rows
        }
        _ => return String::new(),
    };
    let rows: Vec<Row> = rows.iter().map(|row| row.iter().map(|field| field.guarded(enums)).collect()).collect();
    let names = || {
        let actions = if let Body::Plan(plan) = &puzzle.body { &plan.actions[..] } else { &[] };
        enums
            .iter()
            .flat_map(|known| &known.members)
            .chain(actions.iter().map(|action| &action.name))
            .chain(rows.iter().flatten())
    };
    document(&rows[usize::from(!is_first)..], is_first && !names().all(|name| printable_lines(name).is_ascii()))
}
