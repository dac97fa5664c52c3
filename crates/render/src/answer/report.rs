//! Reads an answer from a table that has the heads of one of the file's reports, such as a list of duties.
//!
//! The columns that do not depend on variables tell which row is which. That a row is there or not, and what its other
//! columns hold, then gives the variables.

use super::reading::Reading;
use super::sheet::{Reader, column_of, whole};
use crate::tables::head_field;
use cmodel_model::diagnostic::{Result, error};
use cmodel_model::expr::{Expr, Exprs};
use cmodel_model::op::{Comparison, Op};
use cmodel_model::report::{Entry, Report, Row};
use cmodel_model::table::{Cell, cell_or_blank};
use cmodel_model::typed::{Model, Type, labels};
use rustc_hash::FxHashMap;

fn constant(exprs: &Exprs, expr: Expr) -> Option<i64> {
    if let Op::Const(value) = exprs[expr].op { Some(value) } else { None }
}

/// Notes the cells that follow directly from an expression's value. False if one is known to be something else.
fn infer(model: &Model, expr: Expr, value: i64, cells: &mut [Option<i64>]) -> bool {
    let exprs = &model.exprs;
    let args = &exprs[expr].args;
    let mut all = |value: i64| args.iter().all(|&arg| infer(model, arg, value, cells));
    match (&exprs[expr].op, value) {
        (&Op::Cell(cell), _) => *cells[cell as usize].get_or_insert(value) == value,
        (Op::Not, _) => all(1 - value),
        (Op::All, 1) | (Op::Any, 0) => all(value),
        (Op::Compare(Comparison::Equal), 1)
        | (Op::Compare(Comparison::Unequal), 0)
        | (Op::Compare(Comparison::Less), 0) => {
            let is_less = exprs[expr].op == Op::Compare(Comparison::Less);
            match [args[0], args[1]].map(|arg| constant(exprs, arg)) {
                // Not above its least value.
                [Some(known), None] if !is_less || known == exprs[args[1]].lo => infer(model, args[1], known, cells),
                [None, Some(known)] if !is_less => infer(model, args[0], known, cells),
                _ => true,
            }
        }
        _ => true,
    }
}

impl Reader<'_> {
    /// The position of the header among some rows, and of each of the report's columns in it.
    pub(super) fn header_of_report(&self, report: &Report, rows: &[Vec<Cell>]) -> Option<(usize, Vec<usize>)> {
        let columns = |row: &Vec<Cell>| {
            report
                .heads
                .iter()
                .map(|head| column_of(row, &head_field(head).text(self.enums)))
                .collect::<Option<Vec<usize>>>()
        };
        rows.iter().take(50).enumerate().find_map(|(at, row)| Some((at, columns(row)?)))
    }

    pub(super) fn report(
        &self,
        model: &Model,
        report: &Report,
        rows: &[Vec<Cell>],
        columns: &[usize],
    ) -> Result<Vec<Option<i64>>> {
        let exprs = &model.exprs;
        let key_type = |column: usize| {
            let of_row = |row: &Row| match &row.entries[column] {
                Entry::Value(datum) => constant(exprs, datum.expr).map(|_| datum.ty).filter(|ty| !ty.is_decimal()),
                Entry::List(_) => None,
            };
            let ty = of_row(report.rows.first()?)?;
            report.rows.iter().all(|row| of_row(row) == Some(ty)).then_some((column, ty))
        };
        let keys: Vec<(usize, Type)> = (0..report.heads.len()).filter_map(key_type).collect();
        let key_of = |row: &Row| -> Vec<Option<i64>> {
            let code = |&(column, _): &(usize, Type)| {
                if let Entry::Value(datum) = &row.entries[column] { constant(exprs, datum.expr) } else { None }
            };
            keys.iter().map(code).collect()
        };
        let by_key: FxHashMap<Vec<Option<i64>>, usize> =
            report.rows.iter().enumerate().map(|(at, row)| (key_of(row), at)).collect();
        let unreadable = |why: String| {
            error(whole(&rows[0]), format!("this is the report `{}`, which {why}", report.name))
                .help("give the solution as a workbook or as JSON, which have all the variables")
        };
        if by_key.len() < report.rows.len() {
            return Err(unreadable("does not tell its rows apart".to_owned()));
        }
        let mut cells = vec![None; model.variables.domains.len()];
        let mut is_given = vec![false; report.rows.len()];
        for row in &rows[1..] {
            let code = |&(column, ty): &(usize, Type)| self.value(ty, &cell_or_blank(row, columns[column])).map(Some);
            let key: Result<Vec<Option<i64>>> = keys.iter().map(code).collect();
            let at = match key.map(|key| by_key.get(&key)) {
                Ok(Some(&at)) => at,
                _ if self.reading == Reading::Earlier => continue,
                Ok(None) => {
                    return Err(error(whole(row), "the report can't have this row").help("correct it, or remove it"));
                }
                Err(fault) => return Err(fault),
            };
            let mut agrees =
                !std::mem::replace(&mut is_given[at], true) && infer(model, report.rows[at].is_present, 1, &mut cells);
            for (entry, &column) in report.rows[at].entries.iter().zip(columns) {
                // What is worked out from the variables may be out of date, so only the variables themselves are read.
                if let Entry::Value(datum) = entry
                    && let Op::Cell(_) = exprs[datum.expr].op
                    && let Some(value) = self.cell(datum.ty, row, column, &rows[0][column].text)?
                {
                    agrees &= infer(model, datum.expr, value, &mut cells);
                }
            }
            if !agrees {
                return Err(error(whole(row), "this row clashes with one above it").help("remove one of the two"));
            }
        }
        for (row, _) in report.rows.iter().zip(is_given).filter(|(_, is_given)| !is_given) {
            infer(model, row.is_present, 0, &mut cells);
        }
        let cell_of = |&expr: &Expr| if let Op::Cell(cell) = exprs[expr].op { Some(cell as usize) } else { None };
        let is_open = |expr: &Expr| cell_of(expr).is_some_and(|cell| cells[cell].is_none());
        let shown: Vec<Option<i64>> = model.shown_values.iter().map(|expr| cells[cell_of(expr)?]).collect();
        match model.shown_values.iter().position(is_open).filter(|_| self.reading == Reading::Whole) {
            Some(at) => Err(unreadable(format!("does not give `{}`", labels(&model.shown, self.enums)[at].0))),
            None if shown.iter().all(Option::is_none) => Err(unreadable("gives no variable".to_owned())),
            None => Ok(shown),
        }
    }
}
