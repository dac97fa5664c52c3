//! Params, as they are written or as data files replace them.

use super::overrides::Replacement;
use super::{Reader, SymbolKind};
use crate::diagnostic::{Result, error, plural};
use crate::source::Span;
use crate::table::{self, Cell, Locale};
use crate::typed::{Axis, Type};
use crate::unroll::{List, Value};
use crate::yaml::{self, Content, Node};
use cmodel_work::Usage;

/// How deeply a written value nests, judged by its first items.
fn written_rank(node: &Node) -> usize {
    match &node.content {
        Content::Text(..) => 0,
        Content::List(items) => 1 + items.first().map_or(0, written_rank),
        Content::Map(entries) => 1 + entries.first().map_or(0, |entry| written_rank(&entry.1)),
    }
}

impl Reader<'_> {
    pub(super) fn declare_params(&mut self, entries: &[(Node, Node)]) -> Result<()> {
        entries
            .iter()
            .try_for_each(|(key, written)| self.declare(key, SymbolKind::Param, |this| this.param(key, written)))
    }

    pub(super) fn param(&mut self, key: &Node, written: &Node) -> Result<Value> {
        if self.is_table(written) {
            return self.table(key, written);
        }
        if self.is_word_list(written) {
            return self.word_list(key, written);
        }
        let node = match self.overrides.of(key) {
            None => written.clone(),
            Some(Replacement::Yaml(node)) => node,
            Some(Replacement::Text { sheets, is_spreadsheet }) if self.is_drawing(written) => {
                return self.replaced_drawing(written, &sheets, is_spreadsheet);
            }
            Some(Replacement::Text { sheets, is_spreadsheet: true }) => {
                return self.spreadsheet(key, table::only_sheet(&sheets)?, written);
            }
            Some(Replacement::Text { sheets, .. }) => match yaml::parse(self.unroller.sources, sheets[0].1)? {
                Some(node) if written_rank(&node) > 0 || written_rank(written) == 0 => node,
                _ => return self.spreadsheet(key, sheets[0].1, written),
            },
        };
        if node.is_null() {
            return Err(error(key.span, format!("`{}` has no value", key.as_str())).help(Usage::GiveParam));
        }
        let value = self.value(&node)?;
        if matches!(value, Value::List(List::Range(..))) && written.as_str().parse::<i64>().is_ok() {
            self.ranged.push(format!("{}={}", key.as_str(), node.as_str()));
        }
        Ok(value)
    }

    /// Cells in the place of a value, a list or a matrix, which the param's name may head. A mapping has its members
    /// as heads.
    fn spreadsheet(&mut self, key: &Node, text: Span, written: &Node) -> Result<Value> {
        let mut rows = table::all_rows(self.unroller.sources, text)?;
        let rank = written_rank(written);
        let is_head = |cell: &Cell| table::is_called(&cell.text, key.as_str()) && !self.is_member(cell);
        rows = table::without_margin(rows);
        if rows.len() > 1 && matches!(&rows[0][..], [only] if is_head(only)) {
            rows.remove(0);
        }
        let all = rows.concat();
        self.unroller.allow_for_data(all.len());
        self.unroller.spend(all.len(), text)?;
        let locale = Locale::of(&all, table::dialect_of(self.unroller.sources, text));
        let cells = |this: &Self, cells: &[Cell]| {
            cells.iter().map(|cell| Ok(this.any_cell(cell, &locale)?.into())).collect::<Result<Vec<Value>>>()
        };
        match (&written.content, &rows[..]) {
            (_, []) => Err(error(Span { end: text.start, ..text }, "the data file is empty")
                .help("write the param's values in it")),
            (Content::Map(_), _) => self.by_heads(&rows, rank, &locale),
            (Content::Text(..), [row]) if row.len() == 1 => Ok(cells(self, row)?.remove(0)),
            _ if rank <= 1 && (rows.len() == 1 || rows.iter().all(|row| row.len() == 1)) => {
                cells(self, &all).map(Value::list)
            }
            _ => rows.iter().map(|row| cells(self, row).map(Value::list)).collect::<Result<_>>().map(Value::list),
        }
    }

    /// Rows that each start with a member. Above them may be a header, whose members then index the columns.
    fn by_heads(&mut self, rows: &[Vec<Cell>], rank: usize, locale: &Locale) -> Result<Value> {
        let is_headed = !self.is_value(&rows[0][0]) && rows.len() > 1;
        let (header, rows) = rows.split_at(is_headed.into());
        let columns = header
            .first()
            .map(|header| &header[1..])
            .filter(|heads| heads.iter().all(|head| self.is_member(head) || self.is_moment_of_enum(head)));
        let mut values = Vec::new();
        for row in rows {
            let cells: Vec<Value> =
                row[1..].iter().map(|cell| Ok(self.any_cell(cell, locale)?.into())).collect::<Result<_>>()?;
            let width = columns.filter(|_| rank > 1).map_or(if rank > 1 { cells.len() } else { 1 }, <[Cell]>::len);
            if cells.len() != width {
                return Err(error(row[0].span, format!("this row has {}, not {width}", plural(cells.len(), "value")))
                    .help("write a member, and then its values"));
            }
            values.push(match columns {
                _ if rank <= 1 => cells[0].clone(),
                Some(heads) => self.indexed_by(heads, cells)?,
                None => Value::list(cells),
            });
        }
        self.indexed_by(&rows.iter().map(|row| row[0].clone()).collect::<Vec<_>>(), values)
    }

    fn is_moment_of_enum(&self, cell: &Cell) -> bool {
        table::plain_moment(&cell.text).is_some()
            && self.unroller.declared_enums().any(|id| self.member_of(id, &cell.text).is_some())
    }

    /// The values in the order of the enum of which the heads are all the members.
    fn indexed_by(&self, heads: &[Cell], values: Vec<Value>) -> Result<Value> {
        let place = heads.first().map_or(Span::START, |head| head.span);
        let Some(id) = self.commonest_enum(heads.iter()) else {
            return Err(
                error(place, "these heads are not the members of an enum").help("start each row with its member")
            );
        };
        let mut numbered = Vec::new();
        for (head, value) in heads.iter().zip(values) {
            numbered.push((self.member_cell(head, id, None)?.constant().unwrap_or(1), head.span, value));
        }
        Ok(Value::array(Axis { first: 1, by: Type::Enum(id) }, self.one_for_each_member(id, numbered, place)?))
    }
}
