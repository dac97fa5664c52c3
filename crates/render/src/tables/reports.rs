//! A file's reports, filled in from a solution.

use super::{Field, Table};
use crate::draw::picture::evaluate;
use crate::draw::values::Shown;
use cmodel_model::Puzzle;
use cmodel_model::expr::Expr;
use cmodel_model::picture::Datum;
use cmodel_model::quantity::Unit;
use cmodel_model::report::{Entry, Head, Report};
use cmodel_model::table::folded;
use cmodel_model::typed::{Enum, Model, TEXT_ENUM, Type};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

pub fn head_field(head: &Head) -> Field {
    match head {
        Head::Text(text) => Field::Text(text.clone()),
        Head::Value(ty, code) => Field::Value(*ty, *code),
    }
}

/// What a field is sorted by: amounts by size, the members of an enum by their places in it, and text by the alphabet.
/// Empty fields come last.
fn sort_key(field: &Field, enums: &[Enum]) -> (u8, i128, String) {
    match *field {
        Field::Empty => (2, 0, String::new()),
        Field::Value(ty, code) if !matches!(ty, Type::Enum(id) if enums[id as usize].name == TEXT_ENUM) => {
            let size = ty.unit().map_or(Some(code.into()), |unit| unit.digits(code, Unit::MOST_PLACES));
            (0, size.unwrap_or(i128::MAX * i128::from(code.signum())), String::new())
        }
        _ => (1, 0, folded(&field.text(enums))),
    }
}

pub fn entry_field(entry: &Entry, values: &FxHashMap<Expr, Shown>, enums: &[Enum]) -> Field {
    let field = |datum: &Datum| values[&datum.expr].value().map_or(Field::Empty, |code| Field::Value(datum.ty, code));
    match entry {
        Entry::Value(datum) => field(datum),
        Entry::List(items) => {
            let present = items.iter().filter(|(is_present, _)| values[is_present].value() == Some(1));
            let texts: Vec<String> = present.map(|(_, datum)| field(datum).text(enums)).collect();
            if texts.is_empty() { Field::Empty } else { Field::Text(texts.join(", ")) }
        }
    }
}

fn filled(report: &Report, values: &FxHashMap<Expr, Shown>, enums: &[Enum]) -> Table {
    let holds = |condition: &Expr| values[condition].value() == Some(1);
    let entry = |entry: &Entry| entry_field(entry, values, enums);
    let present = report.rows.iter().filter(|row| holds(&row.is_present));
    let mut rows: Vec<Vec<Field>> = present.map(|row| row.entries.iter().map(entry).collect()).collect();
    // A stable sort by each key, from the last, orders by all of them.
    for &(column, is_downwards) in report.sort.iter().rev() {
        if is_downwards {
            rows.sort_by_cached_key(|row| Reverse(sort_key(&row[column], enums)));
        } else {
            rows.sort_by_cached_key(|row| sort_key(&row[column], enums));
        }
    }
    Table { name: report.name.clone(), heads: report.heads.iter().map(head_field).collect(), rows }
}

pub fn reports(puzzle: &Puzzle, model: &Model, shown: &[i64]) -> Vec<Table> {
    if puzzle.reports.is_empty() {
        return Vec::new();
    }
    let known = |((expr, ty), &code): ((Expr, Type), &i64)| {
        (expr, if ty.is_null(code) { Shown::Undefined } else { Shown::Value(code) })
    };
    let known = model.shown_as_written().into_iter().zip(shown).map(known).collect();
    let values = evaluate(&model.exprs, puzzle.reports.iter().flat_map(Report::exprs).collect(), known);
    puzzle.reports.iter().map(|report| filled(report, &values, &puzzle.enums)).collect()
}
