//! Reads an answer from the workbook that `solve` wrote for it, which may have been edited since.

use super::reading::Reading;
use super::sheet::Reader;
use crate::draw::values::grids;
use crate::tables::book::{self, Form};
use cmodel_model::Puzzle;
use cmodel_model::diagnostic::{Result, error};
use cmodel_model::source::{Sources, Span};
use cmodel_model::table::{self, Cell, Locale, folded};
use cmodel_model::typed::{Item, Model, Type, labels};
use rustc_hash::FxHashMap;

/// `None` if no sheet has the name of one that is read back.
pub fn values(
    (puzzle, model): (&Puzzle, &Model),
    sources: &Sources,
    sheets: &[(String, Span)],
    reading: Reading,
) -> Option<Result<Vec<Option<i64>>>> {
    let text_of = |name: &str| sheets.iter().find(|sheet| folded(&sheet.0) == folded(name)).map(|sheet| sheet.1);
    let mut wanted = book::sheets(puzzle, model);
    wanted.retain(|sheet| !sheet.items.is_empty());
    let start = wanted.iter().find_map(|sheet| text_of(&sheet.name))?.start;
    let offsets = book::offsets(model);
    let mut shown = vec![None; model.shown_values.len()];
    let read = |sheet: &book::Sheet| {
        let Some(text) = text_of(&sheet.name) else {
            let missing = error(Span { start, end: start }, format!("the workbook has no sheet `{}`", sheet.name));
            return if reading == Reading::Whole { Err(missing.help("add it, as `solve` writes it")) } else { Ok(()) };
        };
        let rows = table::without_margin(table::all_rows(sources, text)?);
        let cells = rows.concat();
        let reader = Reader { enums: &puzzle.enums, reading, locale: Locale::of(&cells, table::Dialect::Workbook) };
        let first = sheet.items[0];
        let item = &model.shown[first];
        if let Form::Matrix(_) = book::form(item) {
            let grid = grids(std::slice::from_ref(item), &puzzle.enums).remove(0);
            let size = item.layout.size();
            shown[offsets[first]..][..size].copy_from_slice(&reader.matrix(&(grid, Vec::new()), size, &rows, text)?);
            return Ok(());
        }
        let items: Vec<(&Item, usize)> = sheet.items.iter().map(|&at| (&model.shown[at], offsets[at])).collect();
        reader.named_rows(&items, &rows, text, &mut shown)
    };
    Some(wanted.iter().try_for_each(read).map(|()| shown))
}

impl Reader<'_> {
    /// Rows that each have a value after its index in a list, or after its name. Each item comes with its offset.
    fn named_rows(
        &self,
        items: &[(&Item, usize)],
        rows: &[Vec<Cell>],
        text: Span,
        shown: &mut [Option<i64>],
    ) -> Result<()> {
        let of_item = |&(item, offset): &(&Item, usize)| (offset..).zip(labels(std::slice::from_ref(item), self.enums));
        let cells: Vec<(usize, (String, Type))> = items.iter().flat_map(of_item).collect();
        let by_name: FxHashMap<&str, usize> =
            cells.iter().enumerate().map(|(at, (_, label))| (label.0.as_str(), at)).collect();
        let list = if let Form::List(axis) = book::form(items[0].0) { Some(axis) } else { None };
        let mut is_given = vec![false; cells.len()];
        let header = rows.iter().position(|row| row.len() > 1).unwrap_or(0);
        for row in rows.iter().skip(header + 1) {
            let at = match list.map(|axis| self.position(axis, cells.len(), &row[0])) {
                Some(Err(fault)) if self.reading != Reading::Earlier => return Err(fault),
                Some(position) => position.ok(),
                None => by_name.get(row[0].text.as_str()).copied(),
            };
            // The other rows are those of defines, which follow from the variables.
            let Some(at) = at else { continue };
            if std::mem::replace(&mut is_given[at], true) {
                return Err(error(row[0].span, "there are two rows with this head").help("remove one of the two"));
            }
            let (place, (name, ty)) = &cells[at];
            shown[*place] = self.cell(*ty, row, 1, name)?;
        }
        match is_given.iter().position(|given| !given).filter(|_| self.reading == Reading::Whole) {
            Some(at) => {
                Err(error(Span { end: text.start, ..text }, format!("there is no row for `{}`", cells[at].1.0))
                    .help("add it"))
            }
            None => Ok(()),
        }
    }
}
