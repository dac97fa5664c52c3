//! `{table: TEXT}`: rows under a header. The table in the model says which columns there are, and a data file may
//! replace its rows.

use super::Reader;
use super::cells::{Column, Kind};
use super::keys::{self, Section, TableKeys};
use super::overrides::{Replacement, is_matrix};
use crate::build::{Operand, Scalar};
use crate::diagnostic::{Diagnostic, Result, Severity, error, plural, warning};
use crate::source::{Sources, Span};
use crate::table::{self, Cell, Locale, Sheet, head_key};
use crate::typed::Type;
use crate::unroll::{List, Table, Value, column_at};
use crate::yaml::{Content, Node, Style};
use std::rc::Rc;

pub struct Filled {
    pub sheet: Sheet,
    /// The model's own rows, if a data file has replaced them.
    sample: Option<Sheet>,
}

pub fn with_blanks_filled(mut values: Vec<Value>, blank: Option<Scalar>) -> Vec<Value> {
    let Some(blank) = blank else { return values };
    for value in &mut values {
        if let (&mut Value::Blank(origin), Some(code)) = (&mut *value, blank.constant()) {
            let is_shared = matches!(blank.operand, Operand::Shared { .. });
            *value =
                if is_shared { blank } else { Scalar { ty: blank.ty, operand: Operand::Tabled(code, origin) } }.into();
        }
    }
    values
}

pub fn cell_of(node: &Node) -> Result<Cell> {
    Ok(Cell { text: if node.is_null() { String::new() } else { table::tidy(node.text("one cell")?) }, span: node.span })
}

/// The value under the key that names a column.
fn under<'a>(head: &str, mapping: &'a Node) -> Result<&'a Node> {
    let entry = mapping.entries("")?.iter().find(|(key, _)| head_key(key.as_str()) == head_key(head));
    entry
        .map(|entry| &entry.1)
        .ok_or_else(|| error(mapping.span, format!("this has no column `{head}`")).help(format!("add `{head}: ...`")))
}

/// From a list of rows, each a list or a mapping, or from a mapping of columns.
fn sheet_of_yaml(node: &Node, heads: &[String]) -> Result<Sheet> {
    let mut sheet = Sheet::new(heads);
    let wrong_size = |node: &Node, size: usize| node.mismatch(&format!("a list of {}", plural(size, "cell")));
    if let Content::Map(_) = node.content {
        let columns: Vec<&Node> = heads.iter().map(|head| under(head, node)).collect::<Result<_>>()?;
        let rows = columns[0].list("a list of cells")?.len();
        let cells = |column: &&Node| {
            column
                .list("")
                .ok()
                .filter(|cells| cells.len() == rows)
                .map(<[Node]>::to_vec)
                .ok_or_else(|| wrong_size(column, rows))
        };
        let columns: Vec<Vec<Node>> = columns.iter().map(cells).collect::<Result<_>>()?;
        (0..rows).try_for_each(|row| {
            sheet.push(columns.iter().map(|cells| cell_of(&cells[row])).collect::<Result<Vec<_>>>()?)
        })?;
        return Ok(sheet);
    }
    for row in node.list("a list of rows")? {
        let cells: Result<Vec<Cell>> = match &row.content {
            Content::Map(_) => heads.iter().map(|head| cell_of(under(head, row)?)).collect(),
            Content::List(cells) if cells.len() == heads.len() => cells.iter().map(cell_of).collect(),
            Content::Text(..) if heads.len() == 1 => cell_of(row).map(|cell| vec![cell]),
            _ => Err(wrong_size(row, heads.len())),
        };
        sheet.push(cells?)?;
    }
    Ok(sheet)
}

fn no_header(span: Span) -> Box<Diagnostic> {
    error(span, "this table has no header with a head for each column")
        .help("write `table: |`, and on the lines below a header, such as `name,day`, and the rows")
}

impl Reader<'_> {
    /// A mapping from an enum may have a key `table` too, but not with a table's text under it.
    pub(super) fn is_table(&self, node: &Node) -> bool {
        let is_text = |value: &Node| self.unroller.member("table").is_none() || value.as_str().contains('\n');
        keys::value(node, "table").is_some_and(is_text)
    }

    /// What `read` finds in the text under `table`. Quotes and indentation make that text differ from the source, so it
    /// is read apart, and `move_back` is given what turns its places into the source's.
    pub(super) fn with_written_text<T>(
        &self,
        node: &Node,
        read: impl FnOnce(&Sources, Span) -> Result<T>,
        move_back: impl FnOnce(&mut T, &dyn Fn(Span) -> Span),
    ) -> Result<T> {
        let keys = TableKeys::read(node)?;
        let sources = self.unroller.sources;
        let text = super::required(&keys.table, node.span, "table: |")?;
        let is_folded = sources.text(text.span).trim_end().contains('\n') && !text.as_str().contains('\n');
        if is_folded || matches!(text.content, Content::Text(_, Style::Folded)) {
            return Err(no_header(text.span));
        }
        let mut apart = Sources::default();
        let offsets = text.offsets(sources);
        let span = apart.add("", text.text("the header and the rows, after `|`")?);
        let moved = |span: Span| Span {
            start: offsets[span.start as usize],
            end: offsets[span.start as usize] + span.end - span.start,
        };
        let mut found =
            read(&apart, span).map_err(|fault| Box::new(Diagnostic { span: moved(fault.span), ..*fault }))?;
        move_back(&mut found, &moved);
        Ok(found)
    }

    /// The rows under `table`, with these heads or else with all that it has.
    fn written_sheet(&self, node: &Node, heads: Option<&[String]>) -> Result<Sheet> {
        let read = |sources: &Sources, text: Span| {
            let own: Vec<String> =
                table::all_rows(sources, text)?.first().into_iter().flatten().map(|head| head.text.clone()).collect();
            if own.is_empty() || own.contains(&String::new()) {
                return Err(no_header(Span::START));
            }
            table::under_header(sources, &[(String::new(), text)], "", heads.unwrap_or(&own))
        };
        self.with_written_text(node, read, |sheet, moved| {
            for span in sheet.cells.iter_mut().map(|cell| &mut cell.span).chain(&mut sheet.totals) {
                *span = moved(*span);
            }
        })
    }

    /// Says so if a workbook that was to fill every table has no sheet for this one.
    pub(super) fn replacement_of_table(&self, key: &Node) -> Option<Replacement> {
        let replacement = self.overrides.of(key);
        if let Some(book) = self.overrides.workbook().filter(|_| replacement.is_none() && !key.as_str().is_empty()) {
            let problem =
                format!("`{}` keeps the model's own rows, since {book} has no sheet of this name", key.as_str());
            self.unroller.warn(*warning(key.span, problem).help("to fill it, give a sheet this name"));
        }
        replacement
    }

    /// The text of a param's cells. An enum may need it before the param is declared.
    pub(super) fn sheet(&mut self, key: &Node, written: &Node) -> Result<Rc<Filled>> {
        if let Some(known) = self.sheets.get(key.as_str()) {
            return Ok(known.clone());
        }
        let own = self.written_sheet(written, None)?;
        let replaced = self.replacement_of_table(key).map(|replacement| match replacement {
            Replacement::Text { sheets, .. } => {
                table::under_header(self.unroller.sources, &sheets, key.as_str(), &own.heads)
            }
            Replacement::Yaml(node) if self.is_table(&node) => self.written_sheet(&node, Some(&own.heads)),
            Replacement::Yaml(node) => sheet_of_yaml(&node, &own.heads),
        });
        let filled = Rc::new(match replaced.transpose()? {
            Some(sheet) => Filled { sheet, sample: Some(own) },
            None => Filled { sheet: own, sample: None },
        });
        for &total in &filled.sheet.totals {
            let help = "remove the row, or rename it if it is a row like the others";
            self.unroller.warn(*warning(total, "this row is left out, since it is the total of others").help(help));
        }
        self.sheets.insert(key.as_str().to_owned(), filled.clone());
        Ok(filled)
    }

    pub(super) fn table(&mut self, key: &Node, written: &Node) -> Result<Value> {
        if is_matrix(written) {
            return self.headed_matrix(key, written);
        }
        let keys = TableKeys::read(written)?;
        let filled = self.sheet(key, written)?;
        self.sheets.remove(key.as_str());
        let Filled { sheet, sample } = &*filled;
        let width = sheet.heads.len();
        let mut table = Table { heads: sheet.heads.clone(), ..Table::default() };
        let blanks = keys.blank.as_deref().map_or(Ok(vec![None; width]), |node| self.blanks(node, &table))?;
        table.cells = vec![Value::Wildcard; sheet.cells.len()];
        let mut outcome = Ok(());
        for (at, head) in sheet.heads.iter().enumerate() {
            let column = Column {
                head,
                cells: sheet.column(at).collect(),
                sample: sample.as_ref().unwrap_or(sheet).column(at).collect(),
                locale: Locale::of_column(&sheet.cells, at, width, sheet.dialect),
                kind: match blanks[at] {
                    Some(Scalar { ty: Type::Bool, .. }) => Some(Kind::Bool),
                    _ => self.column_enums.get(&(key.as_str().to_owned(), at)).map(|&id| Kind::Member(id)),
                },
            };
            match self.column_values(&column) {
                Ok(values) => {
                    let places = table.cells.iter_mut().skip(at).step_by(width);
                    places.zip(with_blanks_filled(values, blanks[at])).for_each(|(place, value)| *place = value);
                }
                Err(fault) if fault.severity == Severity::Echo => outcome = Err(fault),
                Err(fault) => return Err(fault),
            }
        }
        outcome?;
        if let Some(node) = keys.key.as_deref() {
            let column = |head: &Node| column_at(&table, head.text("the head of a column")?, head.span);
            let columns: Vec<usize> = super::one_or_many(node).iter().map(column).collect::<Result<_>>()?;
            if columns.is_empty() {
                return Err(node.mismatch("the head of a column, or a list of them"));
            }
            self.unroller.give_key(&mut table, &columns, node.span)?;
        }
        Ok(Value::List(List::Table(Rc::new(table))))
    }

    /// For each column, what stands for its blanks.
    fn blanks(&mut self, node: &Node, table: &Table) -> Result<Vec<Option<Scalar>>> {
        let Content::Map(entries) = &node.content else {
            return Ok(vec![Some(self.blank_value(node)?); table.heads.len()]);
        };
        let mut blanks = vec![None; table.heads.len()];
        for (head, value) in entries.iter() {
            blanks[column_at(table, head.as_str(), head.span)?] = Some(self.blank_value(value)?);
        }
        Ok(blanks)
    }

    pub(super) fn blank_value(&mut self, node: &Node) -> Result<Scalar> {
        let value = self.value(node)?;
        self.unroller.as_scalar(&value, node.span)
    }
}
