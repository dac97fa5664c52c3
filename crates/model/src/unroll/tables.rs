//! The columns of tables, faults that come from their cells, and the function `table`.

use super::{List, Scalar, Unroller, Value};
use crate::diagnostic::{Diagnostic, Result, error, plural};
use crate::op::Op;
use crate::source::Span;
use crate::syntax::{Ast, Form};
use crate::table::{cell_at, head_key};
use crate::typed::Type;
use std::collections::BTreeMap;

impl Unroller<'_> {
    /// `staff[i].senior` is read as `staff.senior[i]`, so that `i` may be a variable.
    pub(super) fn field(&mut self, base: &Ast, head: &str, span: Span) -> Result<Value> {
        if let Form::Index(table, indices) = &base.form
            && let [Some(index)] = &indices[..]
        {
            let table = self.value(table)?;
            let column = self.column(&table, head, span)?;
            let row = self.value(index)?;
            return self.select(column, &[(Some(row), index.span)]);
        }
        let base = self.value(base)?;
        self.column(&base, head, span)
    }

    /// A row's cell, or that of each row in a list.
    fn column(&mut self, value: &Value, head: &str, span: Span) -> Result<Value> {
        let position = |heads: &[String]| {
            let exact = heads.iter().position(|own| own == head);
            exact.or_else(|| heads.iter().position(|own| head_key(own) == head_key(head))).ok_or_else(|| {
                error(span, format!("the table has no column `{head}`")).suggest(head, heads.iter().map(String::as_str))
            })
        };
        match value {
            Value::List(row @ List::Row(table, _)) => Ok(row.get(position(&table.heads)? as i64)),
            Value::List(List::Table(table)) => {
                self.spend(table.cells.len() / table.heads.len(), span)?;
                let cells = table.cells.iter().skip(position(&table.heads)?).step_by(table.heads.len());
                Ok(Value::list(cells.map(|&cell| cell.into()).collect()))
            }
            Value::List(rows @ List::Items(_)) if value.rank() != 1 || rows.size() == 0 => {
                self.spend(rows.size() as usize, span)?;
                Ok(Value::list(rows.iter().map(|row| self.column(&row, head, span)).collect::<Result<_>>()?))
            }
            _ => Err(error(
                span,
                format!("only a table and its rows have columns, but this is {}", self.describe(value)),
            )
            .help("declare the param as `{table: TEXT}`, or index a list with square brackets: `x[1]`")),
        }
    }

    /// Moves a fault that is due to a value to the table's cell that the value comes from, if there is one.
    pub fn blame(&self, value: Scalar, mut fault: Box<Diagnostic>) -> Box<Diagnostic> {
        if let Some(origin) = value.origin() {
            let place = self.sources.place(fault.span);
            let text = self.sources.text(fault.span);
            fault.note =
                Some(format!("this cell is used in `{text}`, at {}:{}:{}", place.file, place.line, place.column));
            fault.span = cell_at(self.sources, origin);
            fault.help = Some("correct this cell, or remove its row".into());
        }
        fault
    }

    /// `table(xs, rows)`. The rows that have wildcards in the same columns make a table over the other columns.
    pub(super) fn among_rows(&mut self, [xs, rows]: &[Ast; 2], span: Span) -> Result<Scalar> {
        let xs = self.row(xs)?;
        let list = self.list(rows)?;
        let mut by_columns: BTreeMap<Vec<usize>, Vec<Vec<i64>>> = BTreeMap::new();
        for row in list.iter() {
            let cells = self.cells_or_wildcards(&row, rows.span)?;
            if cells.len() != xs.len() {
                return Err(wrong_width(cells.len(), xs.len(), rows.span));
            }
            let (columns, given): (Vec<usize>, Vec<Scalar>) =
                cells.iter().enumerate().filter_map(|(at, &cell)| Some((at, cell?))).unzip();
            let values = self.constants(&given, columns.iter().map(|&at| xs[at].ty), rows.span)?;
            by_columns.entry(columns).or_default().push(values);
        }
        if by_columns.keys().all(|columns| columns.len() == xs.len()) {
            return self.builder.apply(Op::Table(by_columns.into_values().flatten().collect()), &xs, Type::Bool, span);
        }
        let mut tables = Vec::new();
        for (columns, rows) in by_columns {
            let items: Vec<Scalar> = columns.iter().map(|&at| xs[at]).collect();
            tables.push(self.builder.apply(Op::Table(rows.into()), &items, Type::Bool, span)?);
        }
        // Not even a wildcard stands for an undefined value.
        let is_defined = self.builder.apply(Op::ListsEqual(true), &[&xs[..], &xs].concat(), Type::Bool, span)?;
        let fits = self.builder.apply(Op::Any, &tables, Type::Bool, span)?;
        self.builder.apply(Op::All, &[fits, is_defined], Type::Bool, span)
    }

    fn cells_or_wildcards(&mut self, value: &Value, span: Span) -> Result<Vec<Option<Scalar>>> {
        match value {
            Value::Wildcard => Ok(vec![None]),
            Value::List(items @ List::Items(_)) => {
                let parts: Result<Vec<_>> = items.iter().map(|item| self.cells_or_wildcards(&item, span)).collect();
                Ok(parts?.concat())
            }
            _ => Ok(self.flatten(value, span)?.into_iter().map(Some).collect()),
        }
    }
}

pub(super) fn wrong_width(found: usize, needed: usize, span: Span) -> Box<Diagnostic> {
    error(span, format!("a row has {} where {needed} are needed", plural(found, "value")))
        .help(format!("write a list of rows, each a list of {needed}"))
}
