//! Solutions in the form that the FlatZinc specification gives them.

use cmodel_model::put;
use cmodel_model::typed::{Item, Layout, Type};

/// An assignment for each item, such as `x = array1d(0..2, [3, 1, 2]);`.
pub fn write_solution(items: &[Item], values: &[i64], text: &mut String) {
    let mut values = values.iter().copied();
    for Item { name, layout } in items {
        let mut index_sets = Vec::new();
        let mut inner = Some(layout);
        let mut is_boolean = false;
        while let Some(layout) = inner.take() {
            match layout {
                Layout::Scalar(own) => is_boolean = *own == Type::Bool,
                Layout::List(axis, rows) => {
                    index_sets.push(format!("{}..{}", axis.first, axis.first + (rows.len() as i64 - 1)));
                    inner = rows.first();
                }
            }
        }
        let ty = if is_boolean { Type::Bool } else { Type::Int };
        let cells: Vec<String> = values.by_ref().take(layout.size()).map(|value| ty.show(value, &[])).collect();
        match index_sets.len() {
            0 => put!(text, "{name} = {};\n", cells[0]),
            dimensions => {
                put!(text, "{name} = array{dimensions}d({}, [{}]);\n", index_sets.join(", "), cells.join(", "))
            }
        }
    }
}
