//! `{table: TEXT}`: rows under a header, whose cells are integers, Booleans and members.
//!
//! The table in the model says which columns there are, and by its own rows what each holds. A data file's cells are
//! read as that.

use super::Reader;
use super::keys::{self, Section, TableKeys};
use super::overrides::Replacement;
use crate::build::{Operand, Scalar};
use crate::diagnostic::{Diagnostic, Result, error, plural, warning};
use crate::source::{Sources, Span};
use crate::table::{self, Cell, Sheet, head_key};
use crate::typed::Type;
use crate::unroll::{List, Table, Value};
use crate::yaml::{Content, Node, Style};
use std::rc::Rc;

pub struct Filled {
    pub sheet: Sheet,
    /// The model's own rows, if a data file has replaced them.
    sample: Option<Sheet>,
}

fn cell_of(node: &Node) -> Result<Cell> {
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

impl Reader<'_> {
    /// A mapping from an enum may have a key `table` too, but not with a table's text under it.
    pub(super) fn is_table(&self, node: &Node) -> bool {
        let is_text = |value: &Node| self.unroller.member("table").is_none() || value.as_str().contains('\n');
        keys::value(node, "table").is_some_and(is_text)
    }

    /// The rows under `table`, with these heads or else with all that it has.
    fn written_sheet(&self, node: &Node, heads: Option<&[String]>) -> Result<Sheet> {
        let keys = TableKeys::read(node)?;
        let sources = self.unroller.sources;
        let text = super::required(&keys.table, node.span, "table: |")?;
        // Quotes and indentation make the text differ from the source, so it is read apart and its places moved back.
        let mut apart = Sources::default();
        let offsets = text.offsets(sources);
        let span = apart.add("", text.text("the header and the rows, after `|`")?);
        let moved = |span: Span| Span {
            start: offsets[span.start as usize],
            end: offsets[span.start as usize] + span.end - span.start,
        };
        let read = || {
            let own: Vec<String> =
                table::all_rows(&apart, span)?.first().into_iter().flatten().map(|head| head.text.clone()).collect();
            let is_folded = sources.text(text.span).trim_end().contains('\n') && !text.as_str().contains('\n');
            if own.is_empty()
                || own.contains(&String::new())
                || is_folded
                || matches!(text.content, Content::Text(_, Style::Folded))
            {
                return Err(error(Span::START, "this table has no header with a head for each column")
                    .help("write `table: |`, and on the lines below a header, such as `name,day`, and the rows"));
            }
            table::under_header(&apart, &[(String::new(), span)], "", heads.unwrap_or(&own))
        };
        let mut sheet = read().map_err(|fault| Box::new(Diagnostic { span: moved(fault.span), ..*fault }))?;
        for cell in sheet.cells.iter_mut() {
            cell.span = moved(cell.span);
        }
        for total in sheet.totals.iter_mut() {
            *total = moved(*total);
        }
        Ok(sheet)
    }

    /// The text of a param's cells. An enum may need it before the param is declared.
    pub(super) fn sheet(&mut self, key: &Node, written: &Node) -> Result<Rc<Filled>> {
        if let Some(known) = self.sheets.get(key.as_str()) {
            return Ok(known.clone());
        }
        let own = self.written_sheet(written, None)?;
        let replaced = self.overrides.of(key).map(|replacement| match replacement {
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
        let filled = self.sheet(key, written)?;
        self.sheets.remove(key.as_str());
        let heads = &filled.sheet.heads;
        let types: Vec<Option<Type>> = (0..heads.len()).map(|at| self.column_type(key.as_str(), &filled, at)).collect();
        let mut cells = Vec::with_capacity(filled.sheet.cells.len());
        let faults = self.faults.len();
        for (cell, (ty, head)) in filled.sheet.cells.iter().zip(types.iter().zip(heads).cycle()) {
            self.unroller.spend(1, cell.span)?;
            cells.extend(self.attempt(|this| this.cell(cell, *ty, Some(head)))?);
        }
        if self.faults.len() > faults {
            return Err(super::echo(key.span));
        }
        Ok(Value::List(List::Table(Rc::new(Table { heads: heads.clone(), cells }))))
    }

    /// `None` for a column whose cells are of several types.
    fn column_type(&self, name: &str, filled: &Filled, at: usize) -> Option<Type> {
        if let Some(&ty) = self.column_types.get(&(name.to_owned(), at)) {
            return Some(ty);
        }
        let sample =
            filled.sample.as_ref().filter(|sample| !sample.cells.is_empty()).unwrap_or(&filled.sheet).column(at);
        // Names that no longer exist say nothing, since the enum may have been replaced too.
        let types: Vec<Type> = sample.take(100).filter_map(|cell| Some(self.cell(cell, None, None).ok()?.ty)).collect();
        match types.first() {
            Some(&ty @ (Type::Int | Type::Bool)) => types.iter().all(|&other| other == ty).then_some(ty),
            _ if types.iter().any(|ty| !matches!(ty, Type::Enum(_))) => None,
            _ => self.commonest_enum(filled.sheet.column(at)).or(types.first().copied()),
        }
    }

    /// The enum that has the most of the first cells. `None` if none has any, or several have them all.
    pub(super) fn commonest_enum<'c>(&self, cells: impl Iterator<Item = &'c Cell> + Clone) -> Option<Type> {
        let hits = |id: u32| cells.clone().take(100).filter(|cell| self.member_of(id, &cell.text).is_some()).count();
        let counts: Vec<usize> = (0..self.unroller.enums.len() as u32).map(hits).collect();
        let most = counts.iter().copied().max().filter(|&most| most > 0)?;
        let mut best = (0..).zip(&counts).filter(|pair| *pair.1 == most);
        best.next().filter(|_| best.next().is_none()).map(|(id, _)| Type::Enum(id))
    }

    fn member_of(&self, id: u32, text: &str) -> Option<i64> {
        let exact = self.unroller.enums_with(text).iter().find(|meaning| meaning.0 == id).map(|meaning| meaning.1);
        exact.or_else(|| self.unroller.member_in_any_case(id, table::unguarded(text))).or_else(|| {
            table::plain_time(text)?;
            table::member_among(&self.unroller.enums[id as usize].members, text)
        })
    }

    /// A cell as a value of this type, or else of whichever fits.
    pub(super) fn cell(&self, cell: &Cell, ty: Option<Type>, head: Option<&str>) -> Result<Scalar> {
        table::check_value(cell)?;
        let Cell { text, span } = cell;
        let enums = &self.unroller.enums;
        let typed = |ty: Type, value: i64| Scalar { ty, operand: Operand::Tabled(value, span.start) };
        let number = || table::integer(text, *span).map(|number| number.map(|number| typed(Type::Int, number)));
        let truth = || table::boolean(text, ty.is_some()).map(|truth| typed(Type::Bool, truth.into()));
        let member = |id: u32| self.member_of(id, text).map(|number| typed(Type::Enum(id), number));
        let any_member = || {
            let mut found = (0..enums.len() as u32).filter_map(member);
            let first = found.next()?;
            let own = first.ty.show(first.constant()?, enums);
            if found.next().is_none() {
                Some(first)
            } else {
                self.unroller.member(text).or_else(|| self.unroller.member(&own))
            }
        };
        let found = match ty {
            Some(Type::Int | Type::Nullable(_)) => number(),
            Some(Type::Bool) => truth().map(Ok),
            Some(Type::Enum(id)) => member(id).map(Ok),
            // A member such as `2E1` is no number.
            None if text.contains(['e', 'E']) && truth().is_none() && any_member().is_some() => any_member().map(Ok),
            None => {
                let answer = || table::yes_or_no(text).map(|truth| typed(Type::Bool, truth.into()));
                number().or_else(|| truth().or_else(any_member).or_else(answer).map(Ok))
            }
        };
        found.unwrap_or_else(|| {
            let column = head.map_or(String::new(), |head| format!(", as the column `{head}` needs"));
            let fault = |what: &str| error(*span, if text.is_empty() { "this cell is empty".to_owned() } else { format!("`{text}` is not {what}{column}") });
            Err(match ty {
                Some(Type::Int | Type::Nullable(_)) => fault("an integer").help("write a whole number"),
                Some(Type::Bool) => fault("a Boolean").help("write `true` or `false`"),
                Some(ty @ Type::Enum(id)) => fault(&self.unroller.describe_type(ty))
                    .help("spell it as the enum does")
                    .suggest(text, enums[id as usize].members.iter().map(String::as_str)),
                None => fault("an integer, a Boolean or an enum's member")
                    .help("write one of those; text is a member once an enum has it, such as `Name: {column: staff.name}`")
                    .suggest_if_near(text, self.unroller.all_members()),
            })
        })
    }
}
