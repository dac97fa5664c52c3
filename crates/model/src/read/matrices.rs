//! `{table: TEXT, rows: A, columns: B}`: a grid with heads on both sides, read as a matrix by those heads.

use super::Reader;
use super::cells::{Column, Kind};
use super::keys::{Section, TableKeys};
use super::overrides::Replacement;
use super::tables::{cell_of, with_blanks_filled};
use crate::build::Scalar;
use crate::diagnostic::{Diagnostic, Result, error, past_limit, warning};
use crate::limits;
use crate::source::Span;
use crate::table::{self, Cell, Dialect, Locale};
use crate::typed::{Axis, Type};
use crate::unroll::Value;
use crate::yaml::{Content, Node};

type Dimension = (Axis, usize);

struct Rows {
    rows: Vec<Vec<Cell>>,
    dialect: Dialect,
    start: Span,
}

#[derive(Clone, Copy, PartialEq)]
enum Head {
    At(usize),
    /// A date or a number outside the dimension, such as a day of another month.
    Outside,
    /// An empty cell, or the label of a total.
    Nothing,
    Unknown,
}

/// From a list of records, of which each starts with its head; or from a mapping from heads to records.
fn rows_of_yaml(node: &Node) -> Result<Rows> {
    let blank = Cell { text: String::new(), span: node.span };
    let mut header = vec![blank.clone()];
    let mut rows = Vec::new();
    let mut add = |head: &Node, entries: &[(Node, Node)]| {
        let mut row = vec![cell_of(head)?];
        for (key, value) in entries {
            let key = cell_of(key)?;
            let is_known = |at: &usize| header.get(*at).is_some_and(|known| known.text == key.text);
            let column =
                Some(row.len()).filter(is_known).or_else(|| (1..header.len()).find(is_known)).unwrap_or(header.len());
            header.extend((column == header.len()).then_some(key));
            row.resize(row.len().max(column + 1), blank.clone());
            row[column] = cell_of(value)?;
        }
        rows.push(row);
        Ok(())
    };
    const WANTED: &str = "a mapping from the heads of columns to cells";
    match &node.content {
        Content::Map(records) => records.iter().try_for_each(|(head, record)| add(head, record.entries(WANTED)?))?,
        _ => node.list("a mapping from the heads of rows to records")?.iter().try_for_each(|record| -> Result<()> {
            let (first, rest) = record.entries(WANTED)?.split_first().ok_or_else(|| record.mismatch(WANTED))?;
            add(&first.1, rest)
        })?,
    }
    rows.insert(0, header);
    Ok(Rows { rows, dialect: Dialect::Yaml, start: node.span })
}

impl Reader<'_> {
    fn written_rows(&self, node: &Node) -> Result<Rows> {
        let (rows, dialect) = self.with_written_text(
            node,
            |sources, text| Ok((table::all_rows(sources, text)?, table::dialect_of(sources, text))),
            |(rows, _), moved| rows.iter_mut().flatten().for_each(|cell| cell.span = moved(cell.span)),
        )?;
        Ok(Rows { rows, dialect, start: node.span })
    }

    pub(super) fn headed_matrix(&mut self, key: &Node, written: &Node) -> Result<Value> {
        let keys = TableKeys::read(written)?;
        if let Some(key) = &keys.key {
            return Err(error(key.key.span, "a grid with `rows` and `columns` has no `key`").help("remove it"));
        }
        let down = self.dimension(super::required(&keys.rows, written.span, "rows: Nurse")?)?;
        let across = self.dimension(super::required(&keys.columns, written.span, "columns: Day")?)?;
        if down.1.max(1).saturating_mul(across.1.max(1)) > limits::TABLE_CELLS {
            return Err(past_limit(written.span, limits::TABLE_CELLS, "cells in a table"));
        }
        let blank = keys.blank.as_deref().map(|node| self.blank_value(node)).transpose()?;
        let own = self.written_rows(written)?;
        let data = match self.replacement_of_table(key) {
            None => None,
            Some(Replacement::Text { sheets, .. }) => {
                let text = table::only_sheet(&sheets)?;
                let sources = self.unroller.sources;
                let start = Span { end: text.start, ..text };
                Some(Rows { rows: table::all_rows(sources, text)?, dialect: table::dialect_of(sources, text), start })
            }
            Some(Replacement::Yaml(node)) if self.is_table(&node) => Some(self.written_rows(&node)?),
            Some(Replacement::Yaml(node)) => Some(rows_of_yaml(&node)?),
        };
        let cells = self.by_both_heads(data.as_ref().unwrap_or(&own), [down, across], data.is_some())?;
        let column = Column {
            head: key.as_str(),
            cells: cells.iter().collect(),
            sample: own.rows.iter().skip(1).flat_map(|row| &row[1..]).collect(),
            locale: Locale::of(&cells, data.as_ref().unwrap_or(&own).dialect),
            kind: match blank.map(|blank| blank.ty) {
                Some(Type::Bool) => Some(Kind::Bool),
                Some(Type::Enum(id))
                    if self.unroller.enums_with(keys.blank.as_deref().map_or("", Node::as_str)).len() == 1 =>
                {
                    Some(Kind::Member(id))
                }
                _ => None,
            },
        };
        let mut values = with_blanks_filled(self.column_values(&column)?, blank).into_iter();
        let row = |_| Value::array(across.0, values.by_ref().take(across.1).collect());
        Ok(Value::array(down.0, (0..down.1).map(row).collect()))
    }

    /// What some cells stand for along a dimension. Where dates have two readings, that with all of them in the dimension
    /// is meant.
    fn heads(&self, cells: &[Cell], (axis, size): Dimension, dialect: Dialect) -> Result<Vec<Head>> {
        let locale = Locale::of(cells, dialect);
        let place = |head: Scalar| {
            let head = self.unroller.settled_as(head, axis.by);
            let position = head.constant().and_then(|code| usize::try_from(code.checked_sub(axis.first)?).ok());
            match position.filter(|&at| at < size) {
                _ if head.ty != axis.by => Head::Unknown,
                position => position.map_or(Head::Outside, Head::At),
            }
        };
        let mut by_convention = [Vec::new(), Vec::new()];
        let mut unclear = None;
        for cell in cells {
            let member = if let Type::Enum(id) = axis.by { self.member_of(id, &cell.text) } else { None };
            let both = match (member, locale.meanings(cell)) {
                (Some(number), _) => [place(Scalar { ty: axis.by, ..Scalar::int(number) }); 2],
                (None, Some(Ok((first, second)))) => {
                    unclear = unclear.or(second.map(|second| table::two_readings(cell, first, second)));
                    [first, second.unwrap_or(first)].map(|amount| place(Scalar::amount(amount)))
                }
                _ if cell.text.is_empty() || table::is_label_of_total(&cell.text) => [Head::Nothing; 2],
                _ => [Head::Unknown; 2],
            };
            by_convention.iter_mut().zip(both).for_each(|(heads, head)| heads.push(head));
        }
        let [first, second] = by_convention;
        let is_complete = |own: &[Head], other: &[Head]| {
            own.iter()
                .zip(other)
                .all(|(own, other)| own == other && *own != Head::Outside || matches!(own, Head::At(_)))
        };
        match (unclear.filter(|_| first != second), is_complete(&first, &second), is_complete(&second, &first)) {
            (None, ..) | (_, true, false) => Ok(first),
            (_, false, true) => Ok(second),
            (Some(fault), ..) => Err(fault),
        }
    }

    /// The position of the first row that has heads of a dimension after its first cell.
    fn header_of(&self, grid: &Rows, dimension: Dimension) -> Option<usize> {
        let is_head = |cell: &&Cell| {
            let heads = self.heads(std::slice::from_ref(*cell), dimension, grid.dialect);
            heads.map_or(true, |heads| matches!(heads[0], Head::At(_)))
        };
        let distinct_heads = |row: &Vec<Cell>| {
            row[1..].iter().filter(is_head).map(|cell| &cell.text).collect::<rustc_hash::FxHashSet<_>>().len()
        };
        // Cells further down may pass for heads, and so may one date in a title.
        let counts = grid.rows.iter().take(table::MOST_TITLE_ROWS).map(distinct_heads).enumerate();
        counts
            .filter(|&(_, count)| count > 0)
            .min_by_key(|&(at, count)| (count == 1 && dimension.1 > 1, at))
            .map(|(at, _)| at)
    }

    /// The matrix's cells, row by row. Those that the grid lacks are blank.
    fn by_both_heads(&mut self, grid: &Rows, dimensions: [Dimension; 2], is_data: bool) -> Result<Vec<Cell>> {
        let [height, width] = dimensions.map(|(_, size)| size);
        self.unroller.spend(height * width + grid.rows.iter().map(Vec::len).sum::<usize>(), grid.start)?;
        let nowhere = Span { end: grid.start.start, ..grid.start };
        let mut cells = vec![Cell { text: String::new(), span: nowhere }; height * width];
        let grid = &Rows { rows: table::without_margin(grid.rows.clone()), ..*grid };
        let upright = self.header_of(grid, dimensions[1]).map(|top| (top, false));
        let transposed = self.header_of(grid, dimensions[0]).map(|top| (top, true));
        let Some((top, is_transposed)) =
            upright.or(transposed.filter(|&(top, _)| self.has_heads_below(grid, top, dimensions[1])))
        else {
            if !is_data || width == 0 {
                return Ok(cells);
            }
            let first = dimensions[1].0.label(0, &self.unroller.enums);
            return Err(error(nowhere, format!("no row of this grid has the heads of its columns, such as `{first}`"))
                .help("write them above the columns, and the heads of the rows on the left"));
        };
        let [down, across] = if is_transposed { [dimensions[1], dimensions[0]] } else { dimensions };
        let header = &grid.rows[top];
        let columns = self.heads(&header[1..], across, grid.dialect)?;
        self.check_heads(&header[1..], &columns, across)?;
        let body = &grid.rows[top + 1..];
        let sides: Vec<Cell> = body.iter().map(|row| row[0].clone()).collect();
        let rows = self.heads(&sides, down, grid.dialect)?;
        let first_head = rows.iter().position(|head| matches!(head, Head::At(_) | Head::Outside)).unwrap_or(0);
        for (number, (row, &head)) in body.iter().zip(&rows).enumerate() {
            let read = || {
                row[1..]
                    .iter()
                    .zip(&columns)
                    .filter(|(cell, head)| matches!(head, Head::At(_)) && !cell.text.is_empty())
            };
            let is_header = || row.iter().map(|cell| &cell.text).eq(header.iter().map(|cell| &cell.text));
            let down_at = match head {
                Head::At(at) => at,
                Head::Unknown if read().next().is_some() && !is_header() => {
                    return Err(self.unknown_head(&row[0], down));
                }
                // Above the first head, such a row is a second line of the header, as for the days of the week.
                Head::Nothing if row[0].text.is_empty() && read().next().is_some() && number > first_head => {
                    return Err(error(row[0].span, "this row has no head")
                        .help("write it in the first column, or remove the row"));
                }
                _ => continue,
            };
            for (column, &head) in columns.iter().enumerate() {
                let Head::At(across_at) = head else { continue };
                let at = if is_transposed { across_at * width + down_at } else { down_at * width + across_at };
                cells[at] = table::cell_or_blank(row, column + 1);
                table::check_value(&cells[at])?;
            }
        }
        let known: Vec<Head> =
            rows.iter().map(|&head| if head == Head::Unknown { Head::Nothing } else { head }).collect();
        self.check_heads(&sides, &known, down)?;
        let given = columns.iter().filter(|head| matches!(head, Head::At(_))).count();
        if is_data && given < across.1 {
            let missing = (0..across.1).find(|&at| !columns.contains(&Head::At(at))).unwrap_or(0);
            let label = across.0.label(missing, &self.unroller.enums);
            let problem =
                format!("this grid has {given} of the {} columns, so those such as `{label}` are blank", across.1);
            self.unroller.warn(
                *warning(header[0].span.to(header[header.len() - 1].span), problem).help("add them, if they are not"),
            );
        }
        Ok(cells)
    }

    fn has_heads_below(&self, grid: &Rows, top: usize, dimension: Dimension) -> bool {
        let sides: Vec<Cell> = grid.rows[top + 1..].iter().map(|row| row[0].clone()).collect();
        self.heads(&sides, dimension, grid.dialect)
            .map_or(true, |heads| heads.iter().any(|head| matches!(head, Head::At(_))))
    }

    /// No head may occur twice. One that is unknown may be a slip for one that is missing.
    fn check_heads(&self, cells: &[Cell], heads: &[Head], dimension: Dimension) -> Result<()> {
        let mut is_given = vec![false; dimension.1];
        for (cell, head) in cells.iter().zip(heads) {
            if let &Head::At(at) = head
                && std::mem::replace(&mut is_given[at], true)
            {
                return Err(
                    error(cell.span, format!("the head `{}` occurs twice", cell.text)).help("remove one of the two")
                );
            }
        }
        let unknown = cells.iter().zip(heads).find(|(_, head)| **head == Head::Unknown);
        match unknown.filter(|_| is_given.contains(&false)) {
            Some((cell, _)) => Err(self.unknown_head(cell, dimension)),
            None => Ok(()),
        }
    }

    fn unknown_head(&self, cell: &Cell, (axis, size): Dimension) -> Box<Diagnostic> {
        let labels: Vec<String> = (0..size).map(|at| axis.label(at, &self.unroller.enums)).collect();
        error(cell.span, format!("the head `{}` is not {}", cell.text, self.unroller.describe_type(axis.by)))
            .help("correct it, or remove what it heads")
            .suggest_if_near(&cell.text, labels.iter().map(String::as_str))
    }
}
