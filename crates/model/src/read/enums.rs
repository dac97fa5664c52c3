//! Enums: lists of members, or the distinct values of a table's column.

use super::keys::{ColumnKeys, Section};
use super::overrides::{Replacement, is_matrix};
use super::{Reader, SymbolKind};
use crate::diagnostic::{Result, error, printable, warning};
use crate::source::Span;
use crate::syntax;
use crate::table::{self, Cell, head_key};
use crate::unroll::{Binding, List, Value};
use crate::yaml::{Content, Node};
use rustc_hash::FxHashSet;

const ADVICE: &str = "a list of members, such as `[red, green, blue]`, or `{column: staff.name}`";

fn written_members(node: &Node) -> Result<Vec<Cell>> {
    let member = |node: &Node| {
        let text = node.text("a member")?;
        Ok(Cell { text: if syntax::is_name(text) { text.to_owned() } else { table::tidy(text) }, span: node.span })
    };
    node.list(ADVICE)?.iter().map(member).collect()
}

fn unguarded(cell: &Cell) -> Cell {
    Cell { text: table::unguarded(&cell.text).to_owned(), span: cell.span }
}

impl Reader<'_> {
    pub(super) fn declare_enums(&mut self, entries: &[(Node, Node)], params: &[(Node, Node)]) -> Result<()> {
        for (key, written) in entries {
            let replacement = self.overrides.of(key);
            let is_written = replacement.is_none() && !matches!(written.content, Content::Map(_));
            let members = match replacement.unwrap_or_else(|| Replacement::Yaml(written.clone())) {
                Replacement::Yaml(node) if matches!(node.content, Content::Map(_)) => {
                    self.column_members(&node, params)?
                }
                Replacement::Yaml(node) => written_members(&node)?,
                Replacement::Text { sheets, .. } => self.listed_members(key, written, table::only_sheet(&sheets)?)?,
            };
            let mut seen = FxHashSet::default();
            for member in &members {
                self.attempt(|this| this.check_member(member, !seen.insert(&member.text), is_written))?;
            }
            let size = members.len() as i64;
            let ty = self.unroller.add_enum(key.as_str(), members.iter().map(|member| member.text.clone()).collect());
            self.declare(key, SymbolKind::Enum, |_| Ok(Value::List(List::Range(ty, 1, size))))?;
            for member in members.iter().filter(|member| is_written && syntax::is_name(&member.text)) {
                let is_shared = matches!(self.unroller.binding(&member.text), Some(Binding::Member));
                if !is_shared && self.attempt(|this| this.check_new(&member.text, member.span))?.is_some() {
                    self.note_symbol(&member.text, SymbolKind::Member, member.span, None);
                    self.unroller.bind(&member.text, Binding::Member);
                }
            }
        }
        Ok(())
    }

    fn check_member(&self, Cell { text, span }: &Cell, is_repeated: bool, is_written: bool) -> Result<()> {
        if text.is_empty() {
            return Err(error(*span, "this member is empty").help("write its name, or remove it"));
        } else if printable(text) != *text {
            return Err(error(*span, "this member has a control character").help("type it again"));
        } else if is_repeated {
            return Err(error(*span, format!("`{text}` is declared twice")).help("rename one of the two"));
        }
        // Without quotes, this is more likely a list that YAML has not split.
        let is_quoted = self.unroller.sources.text(*span).starts_with(['"', '\'']);
        if is_written && !is_quoted { crate::text::check_punctuation(text, |_, _| *span) } else { Ok(()) }
    }

    fn column_members(&mut self, node: &Node, params: &[(Node, Node)]) -> Result<Vec<Cell>> {
        let keys = ColumnKeys::read(node)?;
        let column = super::required(&keys.column, node.span, "column: staff.name")?;
        let misshapen = || error(column.span, "this is not a table's column").help("write `column: staff.name`");
        let (name, head) = column.text("`table.column`")?.split_once('.').ok_or_else(misshapen)?;
        let tables = params.iter().filter(|(_, written)| self.is_table(written));
        let (key, written) = tables.clone().find(|(key, _)| key.as_str() == name).ok_or_else(|| {
            error(column.span, format!("no param `{name}` is a table"))
                .help(format!("declare it under `params`, as `{name}: {{table: TEXT}}`"))
                .suggest(name, tables.map(|(key, _)| key.as_str()))
        })?;
        if is_matrix(written) {
            return Err(error(
                column.span,
                format!("`{name}` is a grid with heads on both sides, so it has no columns by name"),
            )
            .help("take the members from a table of records, or list them"));
        }
        let filled = self.sheet(key, written)?;
        let heads = &filled.sheet.heads;
        let at = heads.iter().position(|own| head_key(own) == head_key(head)).ok_or_else(|| {
            error(column.span, format!("the table has no column `{head}`"))
                .suggest(head, heads.iter().map(String::as_str))
        })?;
        self.column_enums.insert((name.to_owned(), at), self.unroller.enums.len() as u32);
        let is_filled = super::keys::value(written, "blank").is_some_and(|blank| match &blank.content {
            Content::Map(entries) => entries.iter().any(|(own, _)| head_key(own.as_str()) == head_key(head)),
            _ => true,
        });
        if let Some(blank) = filled.sheet.column(at).find(|cell| cell.text.is_empty()).filter(|_| !is_filled) {
            return Err(error(blank.span, format!("the `{}` of this row is empty", heads[at]))
                .help("fill it in, or remove the row"));
        }
        let mut seen = FxHashSet::default();
        let spelling = |cell: &Cell| table::plain_moment(&cell.text).unwrap_or_else(|| cell.text.clone());
        Ok(filled
            .sheet
            .column(at)
            .map(unguarded)
            .filter(|cell| !cell.text.is_empty() && seen.insert(spelling(cell)))
            .collect())
    }

    /// One row or one column, which may have a head. `written` is what it replaces.
    fn listed_members(&self, key: &Node, written: &Node, text: Span) -> Result<Vec<Cell>> {
        let rows = table::without_margin(table::all_rows(self.unroller.sources, text)?);
        if let Some(wide) = rows.iter().find(|row| row.len() > 1 && rows.len() > 1) {
            return Err(error(wide[1].span, "an enum's members are one row or one column")
                .help("to take them from a table, declare the enum as `{column: staff.name}`"));
        }
        let is_row = rows.iter().any(|row| row.len() > 1);
        let cells = rows.concat();
        cells.iter().try_for_each(table::check_value)?;
        let is_written =
            |text: &str| super::one_or_many(written).iter().any(|own| head_key(own.as_str()) == head_key(text));
        // In a row, only the enum's own name is a head.
        let is_known = |text: &str| is_row || is_written(text);
        let (heading, members) =
            cells.split_at(table::heading_length(self.unroller.sources, &cells, key.as_str(), is_known)?);
        if let Some(head) = heading.last().filter(|head| !table::is_called(&head.text, key.as_str())) {
            let help = format!("write `{}` in its place, or in a row above it if it is a member", key.as_str());
            self.unroller.warn(*warning(head.span, format!("`{}` is taken for the list's head", head.text)).help(help));
        }
        Ok(members.iter().map(unguarded).collect())
    }
}
