//! Finds the rows of a table by their key. Parts of the key may be variables.

use super::index::Subscript;
use super::value::{Codes, RowIndex};
use super::{Scalar, Table, Unroller, Value};
use crate::diagnostic::{Diagnostic, Result, error, plural};
use crate::op::{Comparison, Op};
use crate::source::Span;
use crate::table::cell_at;
use crate::typed::{Axis, Type};
use std::rc::Rc;

/// A variable picks its row from a list over its values, unless that list would be so many times longer than the rows.
const MOST_VALUES_PER_ROW: u64 = 16;

impl Table {
    /// The code of a cell in a column that has no blanks.
    fn code(&self, row: usize, column: usize) -> i64 {
        if let Value::Scalar(scalar) = self.cell(row, column) { scalar.constant().unwrap_or(0) } else { 0 }
    }

    /// The rows by their codes in some columns, each of which has cells of one type and no blanks.
    pub(super) fn index(&self, columns: &[usize]) -> Rc<RowIndex> {
        if let Some(known) = self.indices.borrow().get(columns) {
            return known.clone();
        }
        let mut index = RowIndex::default();
        for row in 0..self.rows() {
            index.entry(columns.iter().map(|&column| self.code(row, column)).collect()).or_default().push(row as u32);
        }
        self.indices.borrow_mut().entry(columns.to_vec()).or_insert(index.into()).clone()
    }

    /// How a column is indexed: by the key if its values follow each other, and otherwise by position.
    pub(super) fn axis_of_key(&self) -> Axis {
        let [(column, by)] = self.key[..] else { return Axis::FROM_ONE };
        let follows = |row: usize| self.code(row - 1, column).checked_add(1) == Some(self.code(row, column));
        if self.rows() == 0 || by.unit().is_some() || !(1..self.rows()).all(follows) {
            return Axis::FROM_ONE;
        }
        Axis { first: self.code(0, column), by }
    }
}

/// The rows that have the constant parts of a key, and the parts that are still open, each with its column.
struct Candidates {
    rows: Vec<usize>,
    open: Vec<(usize, Scalar)>,
}

impl Unroller<'_> {
    /// Makes these columns the table's key, each with one type. No two rows may be alike in them.
    pub fn give_key(&mut self, table: &mut Table, columns: &[usize], span: Span) -> Result<()> {
        let width = table.heads.len();
        for &column in columns {
            let cells = (0..table.rows()).map(|row| self.as_scalar(table.cell(row, column), span));
            let mut cells: Vec<Scalar> =
                cells.collect::<Result<_>>().map_err(|fault| fault.help("fill it in, since it is the row's key"))?;
            self.settle(&mut cells, span)?;
            table.key.push((column, self.type_of_all(&cells, span)?));
            for (row, cell) in cells.into_iter().enumerate() {
                table.cells[row * width + column] = cell.into();
            }
        }
        let index = table.index(columns);
        let Some(rows) = index.values().filter(|rows| rows.len() > 1).min_by_key(|rows| rows[1]) else { return Ok(()) };
        let [first, second] = [0, 1]
            .map(|at| cell_at(self.sources, table.cell(rows[at] as usize, columns[0]).origin().unwrap_or(span.start)));
        let parts: Vec<Value> = columns.iter().map(|&column| table.cell(rows[0] as usize, column).clone()).collect();
        Err(error(
            second,
            format!(
                "the key `{}` occurs twice, here and in row {}",
                self.key_text(&parts),
                self.sources.place(first).line
            ),
        )
        .help("remove one of the two rows, or tell them apart"))
    }

    fn key_text(&self, parts: &[Value]) -> String {
        parts.iter().map(|part| self.show_constant(part).unwrap_or("..".to_owned())).collect::<Vec<_>>().join(", ")
    }

    fn wrong_key(table: &Table, span: Span) -> Box<Diagnostic> {
        let heads: Vec<&str> = table.key.iter().map(|&(column, _)| table.heads[column].as_str()).collect();
        error(span, format!("this table's key has {}", plural(heads.len(), "part")))
            .help(format!("give one value for each: `[{}]`", heads.join(", ")))
    }

    fn candidates(&mut self, table: &Table, parts: &[Scalar], span: Span) -> Result<Candidates> {
        let mut columns = Vec::new();
        let mut codes = Codes::new();
        let mut open = Vec::new();
        for (&(column, ty), &part) in table.key.iter().zip(parts).filter(|_| table.rows() > 0) {
            let part = self.converted(part, ty, span)?;
            if part.ty != ty && part.constant().is_some() && part.ty.unit().and(self.spelt_type(ty).unit()).is_some() {
                return Ok(Candidates { rows: Vec::new(), open });
            }
            self.check_type(part, ty, span)?;
            match part.constant() {
                Some(code) => {
                    columns.push(column);
                    codes.push(code);
                }
                None => open.push((column, part)),
            }
        }
        let index = table.index(&columns);
        let rows: Vec<usize> = index.get(&codes).into_iter().flatten().map(|&row| row as usize).collect();
        self.spend(rows.len(), span)?;
        Ok(Candidates { rows, open })
    }

    /// `key in table`.
    pub(super) fn has_key(&mut self, table: &Table, key: &Value, span: Span) -> Result<Scalar> {
        let parts = self.flatten(key, span)?;
        if parts.len() != table.key.len() {
            return Err(Self::wrong_key(table, span));
        }
        let Candidates { rows, open } = self.candidates(table, &parts, span)?;
        match open[..] {
            [] => Ok(Scalar::bool(!rows.is_empty())),
            [(column, part)] => {
                self.builder.within(part, rows.iter().map(|&row| table.code(row, column)).collect(), span)
            }
            _ => {
                let codes = |&row: &usize| open.iter().map(|&(column, _)| table.code(row, column)).collect();
                let parts: Vec<Scalar> = open.iter().map(|&(_, part)| part).collect();
                self.builder.apply(Op::Table(rows.iter().map(codes).collect()), &parts, Type::Bool, span)
            }
        }
    }

    /// What `of_row` makes of the row with the key that the first subscripts give. The others index that.
    pub(super) fn select_by_key(
        &mut self,
        table: &Table,
        subscripts: &[Subscript],
        of_row: &dyn Fn(usize) -> Value,
    ) -> Result<Value> {
        let span = subscripts[0].1.to(subscripts[subscripts.len() - 1].1);
        let (key, rest) = subscripts.split_at_checked(table.key.len()).ok_or_else(|| Self::wrong_key(table, span))?;
        let part = |(part, span): &Subscript| {
            self.as_scalar(part.as_ref().ok_or_else(|| Self::wrong_key(table, *span))?, *span)
        };
        let parts: Vec<Scalar> = key.iter().map(part).collect::<Result<_>>()?;
        let Candidates { mut rows, open } = self.candidates(table, &parts, span)?;
        if rows.is_empty() {
            let key = self.key_text(&parts.iter().map(|&part| part.into()).collect::<Vec<_>>());
            let data = table
                .cells
                .first()
                .and_then(Value::origin)
                .map(|start| self.sources.place(Span { start, end: start }).file);
            return Err(error(span, format!("the table has no row for `{key}`")).help(format!(
                "add that row{}, or test for it first: `key in table`",
                data.map_or(String::new(), |file| format!(" in {file}"))
            )));
        }
        let (index, first) = match open[..] {
            [] => return self.select(of_row(rows[0]), rest),
            [(column, part)] => {
                rows.sort_by_key(|&row| table.code(row, column));
                let codes: Vec<i64> = rows.iter().map(|&row| table.code(row, column)).collect();
                let width = codes[codes.len() - 1].abs_diff(codes[0]);
                if width < rows.len() as u64 {
                    (part, codes[0])
                } else if width < MOST_VALUES_PER_ROW * rows.len() as u64 {
                    let number = |code: i64| Scalar::int(codes.binary_search(&code).map_or(0, |at| at as i64 + 1));
                    let args: Vec<Scalar> =
                        [part].into_iter().chain((codes[0]..=codes[codes.len() - 1]).map(number)).collect();
                    (self.builder.apply(Op::Pick { first: codes[0], lazy: false }, &args, Type::Int, span)?, 1)
                } else {
                    (self.number_among(table, &rows, &open, span)?, 1)
                }
            }
            _ => (self.number_among(table, &rows, &open, span)?, 1),
        };
        let options: Vec<Value> = rows.iter().map(|&row| self.select(of_row(row), rest)).collect::<Result<_>>()?;
        self.pick(index, &Op::Pick { first, lazy: false }, &options, span)
    }

    /// The position from 1, among some rows, of the one that has these values. It is 0 if none has.
    fn number_among(&mut self, table: &Table, rows: &[usize], open: &[(usize, Scalar)], span: Span) -> Result<Scalar> {
        let mut terms = Vec::new();
        for (number, &row) in (1..).zip(rows) {
            let is_equal = |&(column, part): &(usize, Scalar)| {
                self.builder.compare(Comparison::Equal, part, Scalar::int(table.code(row, column)), span)
            };
            let tests: Vec<Scalar> = open.iter().map(is_equal).collect::<Result<_>>()?;
            terms.push((number, self.builder.apply(Op::All, &tests, Type::Bool, span)?));
        }
        self.builder.weighted_sum(&terms, span)
    }
}
