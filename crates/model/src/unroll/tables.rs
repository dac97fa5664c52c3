//! The columns of tables, faults that come from their cells, and the function `table`.

use super::{List, Scalar, Table, Unroller, Value};
use crate::diagnostic::{Diagnostic, Result, error, plural};
use crate::op::Op;
use crate::source::Span;
use crate::syntax::{Ast, Form};
use crate::table::{cell_at, head_key};
use crate::typed::Type;
use std::collections::BTreeMap;

impl Unroller<'_> {
    pub(super) fn field(&mut self, base: &Ast, head: &str, span: Span) -> Result<Value> {
        let value = self.field_with(base, head, span, &Value::clone)?;
        self.cells_read.extend(value.origin());
        Ok(value)
    }

    /// `staff[i].senior` picks among the cells of one column, not among whole rows, so that `i` may be a variable.
    /// `of_cell` makes what is picked from each cell.
    fn field_with(&mut self, base: &Ast, head: &str, span: Span, of_cell: &dyn Fn(&Value) -> Value) -> Result<Value> {
        let Form::Index(table, indices) = &base.form else {
            let base = self.value(base)?;
            return self.column(&base, head, span, of_cell);
        };
        let table = self.value(table)?;
        let subscripts = self.indices_of(indices, base.span)?;
        match (&table, &subscripts[..]) {
            (Value::List(List::Table(table)), _) if !table.key.is_empty() => {
                let column = column_at(table, head, span)?;
                self.select_by_key(table, &subscripts, &|row| of_cell(table.cell(row, column)))
            }
            (Value::List(list), [(Some(Value::Scalar(index)), place)])
                if index.constant().is_none() && matches!(list, List::Table(_) | List::Items(_)) =>
            {
                let index = self.converted(*index, list.axis().by, *place)?;
                self.check_index_type(list, index, *place)?;
                let column = self.column(&table, head, span, of_cell)?;
                self.select(column, &subscripts)
            }
            _ => {
                let rows = self.select(table.clone(), &subscripts)?;
                self.column(&rows, head, span, of_cell)
            }
        }
    }

    pub(super) fn is_blank(&mut self, ast: &Ast) -> Result<Value> {
        let test = |cell: &Value| Scalar::bool(matches!(cell, Value::Blank(_))).into();
        if let Form::Field(base, head, place) = &ast.form {
            return self.field_with(base, head, *place, &test);
        }
        match self.value(ast)? {
            cell @ (Value::Blank(_) | Value::Scalar(_)) => Ok(test(&cell)),
            other => Err(self.misplaced(&other, ast.span)),
        }
    }

    /// A row's cell, or that of each row in a list.
    fn column(&mut self, value: &Value, head: &str, span: Span, of_cell: &dyn Fn(&Value) -> Value) -> Result<Value> {
        match value {
            Value::List(List::Row(table, row)) => Ok(of_cell(table.cell(*row, column_at(table, head, span)?))),
            Value::List(List::Table(table)) => {
                self.spend(table.rows(), span)?;
                let column = column_at(table, head, span)?;
                let cells = (0..table.rows()).map(|row| of_cell(table.cell(row, column))).collect();
                Ok(Value::array(table.axis_of_key(), cells))
            }
            Value::List(rows @ List::Items(_)) if value.rank() != 1 || rows.size() == 0 => {
                self.spend(rows.size() as usize, span)?;
                Ok(Value::list(rows.iter().map(|row| self.column(&row, head, span, of_cell)).collect::<Result<_>>()?))
            }
            _ => Err(error(
                span,
                format!("only a table and its rows have columns, but this is {}", self.describe(value)),
            )
            .help("declare the param as `{table: TEXT}`, or index a list with square brackets: `x[1]`")),
        }
    }

    /// Moves a fault that is due to a value to the table's cell that the value comes from, if there is one.
    pub fn blame(&self, value: Scalar, fault: Box<Diagnostic>) -> Box<Diagnostic> {
        match value.origin() {
            Some(origin) => self.blame_cell(origin, fault).help("correct this cell, or remove its row"),
            None => fault,
        }
    }

    pub(super) fn blame_cell(&self, origin: u32, mut fault: Box<Diagnostic>) -> Box<Diagnostic> {
        let place = self.sources.place(fault.span);
        let text = self.sources.text(fault.span);
        fault.note = Some(format!("this cell is used in `{text}`, at {}:{}:{}", place.file, place.line, place.column));
        fault.span = cell_at(self.sources, origin);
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
            // A row with a decimal that its variable can't have is never met.
            let is_off_step = |(&at, &cell): (&usize, &Scalar)| {
                let ty = xs[at].ty;
                cell.ty.unit().and(ty.unit()).is_some()
                    && (cell.ty.is_decimal() || ty.is_decimal())
                    && cell.constant().is_some()
                    && self.settled_as(cell, ty).ty != ty
            };
            if columns.iter().zip(&given).any(is_off_step) {
                continue;
            }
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

pub fn column_at(table: &Table, head: &str, span: Span) -> Result<usize> {
    let heads = &table.heads;
    // Folding is slow, and a head is nearly always written in one of these ways.
    let is_alike = |own: &String| {
        own.len() == head.len()
            && own.bytes().zip(head.bytes()).all(|(a, b)| a.eq_ignore_ascii_case(&b) || (a, b) == (b' ', b'_'))
    };
    let exact = heads.iter().position(|own| own == head).or_else(|| heads.iter().position(is_alike));
    // A name can't hold the brackets or the question mark of a form's head.
    let letters = |text: &str| head_key(text).replace(|c: char| !c.is_alphanumeric(), "");
    let by_letters = || {
        let mut alike = (0..heads.len()).filter(|&at| letters(&heads[at]) == letters(head));
        alike.next().filter(|_| alike.next().is_none())
    };
    exact.or_else(|| heads.iter().position(|own| head_key(own) == head_key(head))).or_else(by_letters).ok_or_else(
        || error(span, format!("the table has no column `{head}`")).suggest(head, heads.iter().map(String::as_str)),
    )
}

pub(super) fn wrong_width(found: usize, needed: usize, span: Span) -> Box<Diagnostic> {
    error(span, format!("a row has {} where {needed} are needed", plural(found, "value")))
        .help(format!("write a list of rows, each a list of {needed}"))
}
