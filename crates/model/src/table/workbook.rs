//! The sheets of an `.xlsx` file as separated text, with a line for each row, so that messages can show the row.

use super::Param;
use super::cells::{UNSTORED_FORMULA, tidy};
use super::moments::{Moment, Shown};
use super::sheets::{self, Listed, Wanted};
use crate::diagnostic::{Diagnostic, Result, error, past_limit};
use crate::limits;
use crate::source::{Sources, Span};
use calamine::{DataRef, Reader, SheetType, SheetVisible, Style, Xlsx, XlsxError};
use rustc_hash::FxHashSet;
use std::io::{Cursor, Read};

/// A row and a column, from 0.
type Position = (u32, u32);

/// Below this, a float holds every whole number exactly.
const EXACT_FLOATS: f64 = (1u64 << 53) as f64;

#[derive(Clone)]
enum Content {
    /// Empty for a blank cell that has a border.
    Text(String),
    Moment(Moment),
}

struct Workbook<'a> {
    file: Xlsx<Cursor<&'a [u8]>>,
    /// Whether its writer, which can't calculate, asks the spreadsheet to do so on opening it.
    awaits_calculation: bool,
}

fn number_text(number: f64, format: &str) -> String {
    if number.fract() != 0.0 || number.abs() >= EXACT_FLOATS {
        // A spreadsheet shows 15 digits, and what lies beyond them is the noise of its formulas.
        return format!("{number:.14e}").parse().unwrap_or(number).to_string();
    }
    // A format such as `000` gives ids their leading zeros.
    let width = if format.bytes().all(|byte| byte == b'0') { format.len().min(20) } else { 0 };
    format!("{:0width$}", number as i64)
}

/// `None` for a cell that shows nothing.
fn content(value: &DataRef, style: Option<&Style>, is_1904: bool) -> Option<Content> {
    let format = style.and_then(|style| style.number_format.as_ref()).map_or("", |format| &format.format_code);
    let text = match value {
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number_text(*number, format),
        DataRef::String(text) | DataRef::DurationIso(text) => tidy(text),
        DataRef::SharedString(text) => tidy(text),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::DateTime(serial) => match Moment::of_serial(serial, is_1904, Shown::of_format(format)) {
            Some(moment) => return Some(Content::Moment(moment)),
            None => "#NUM!".to_owned(),
        },
        DataRef::DateTimeIso(text) => match Moment::of_iso(text) {
            Some(moment) => return Some(Content::Moment(moment)),
            None => tidy(text),
        },
        DataRef::Error(fault) => fault.to_string(),
        DataRef::Empty => String::new(),
    };
    let has_border = style.and_then(|style| style.borders.as_ref()).is_some_and(|all| all.has_visible_borders());
    (has_border || !text.is_empty()).then_some(Content::Text(text))
}

impl<'a> Workbook<'a> {
    /// `None` if it is past the limit. The size that an archive states may be false, so this unpacks it.
    fn open(bytes: &'a [u8]) -> std::result::Result<Option<Self>, XlsxError> {
        let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(std::io::Error::from)?;
        let mut room = limits::WORKBOOK_BYTES as u64 + 1;
        for at in 0..archive.len() {
            let part = archive.by_index(at).map_err(std::io::Error::from)?;
            room -= std::io::copy(&mut part.take(room), &mut std::io::sink())?;
        }
        if room == 0 {
            return Ok(None);
        }
        let settings = archive.by_name("xl/workbook.xml").ok().and_then(|part| std::io::read_to_string(part).ok());
        let awaits_calculation = settings.is_some_and(|xml| xml.contains("fullCalcOnLoad=\"1\""));
        Ok(Some(Workbook { file: Xlsx::new(Cursor::new(bytes))?, awaits_calculation }))
    }

    fn listed(&self) -> Vec<Listed> {
        let worksheets = self.file.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
        worksheets
            .map(|sheet| Listed { name: sheet.name.clone(), is_hidden: sheet.visible != SheetVisible::Visible })
            .collect()
    }

    /// The formulas that have no value. Some writers leave it out, and others put 0 for every one.
    fn unstored_formulas(&mut self, sheet: &str) -> std::result::Result<FxHashSet<Position>, XlsxError> {
        let mut reader = self.file.worksheet_cells_reader(sheet)?;
        let mut unstored = FxHashSet::default();
        let mut zeros = Vec::new();
        let mut is_calculated = !self.awaits_calculation;
        loop {
            let cell = match reader.next_cell_with_formula_metadata() {
                Ok(Some(cell)) if cell.formula.is_some() => cell,
                Ok(Some(_)) | Err(XlsxError::CellError(_)) => continue,
                Ok(None) => break,
                Err(fault) => return Err(fault),
            };
            match cell.value {
                DataRef::Empty => _ = unstored.insert(cell.pos),
                DataRef::Float(0.0) => zeros.push(cell.pos),
                DataRef::DateTime(serial) if serial.as_f64() == 0.0 => zeros.push(cell.pos),
                DataRef::String(text) if text.is_empty() => zeros.push(cell.pos),
                _ => is_calculated = true,
            }
        }
        if !is_calculated {
            unstored.extend(zeros);
        }
        Ok(unstored)
    }

    /// A merged cell shows its value in all its rows. It has that in all its columns only if `fills_across`, since a
    /// table's title or head would otherwise pass for several. `cells` are in reading order, and stay so.
    fn fill_merged(
        &mut self,
        sheet: &str,
        cells: &mut Vec<(Position, Content)>,
        fills_across: bool,
    ) -> std::result::Result<(), XlsxError> {
        let last_row = cells.last().map_or(0, |((row, _), _)| *row);
        let mut copies = Vec::new();
        for merged in self.file.merge_cells_by_sheet_name(sheet)? {
            let Ok(first) = cells.binary_search_by_key(&merged.start, |(position, _)| *position) else { continue };
            let last_column = if fills_across && merged.start.1 > 0 { merged.end.1 } else { merged.start.1 };
            let rows = merged.start.0..=merged.end.0.min(last_row);
            let positions = rows.flat_map(|row| (merged.start.1..=last_column).map(move |column| (row, column)));
            let room = limits::TABLE_CELLS.saturating_sub(copies.len());
            copies.extend(positions.take(room).map(|position| (position, cells[first].1.clone())));
        }
        if !copies.is_empty() {
            copies.append(cells);
            copies.sort_by_key(|(position, _)| *position);
            copies.dedup_by_key(|(position, _)| *position);
            *cells = copies;
        }
        Ok(())
    }

    /// In reading order.
    fn cells(&mut self, sheet: &str) -> std::result::Result<Vec<(Position, Content)>, XlsxError> {
        let unstored = self.unstored_formulas(sheet)?;
        let is_1904 = self.file.has_1904_epoch();
        let mut cells = Vec::new();
        // calamine fails on a newer error value, such as `#SPILL!`, without saying where. So the cells are counted.
        let mut unplaced = Vec::new();
        let mut reader = self.file.worksheet_cells_reader(sheet)?;
        for ordinal in 0usize.. {
            match reader.next_cell_with_style_id() {
                Ok(Some((cell, _))) if unstored.contains(&cell.get_position()) => {
                    cells.push((cell.get_position(), Content::Text(UNSTORED_FORMULA.to_owned())));
                }
                Ok(Some((cell, style))) => {
                    let content = content(cell.get_value(), reader.styles().get(style), is_1904);
                    cells.extend(content.map(|content| (cell.get_position(), content)));
                }
                Ok(None) => break,
                Err(XlsxError::CellError(value)) => unplaced.push((ordinal, value)),
                Err(fault) => return Err(fault),
            }
        }
        drop(reader);
        let mut reader = self.file.worksheet_cells_reader(sheet)?;
        let mut passed = 0;
        for (ordinal, value) in unplaced {
            for _ in passed..ordinal {
                reader.next_formula()?;
            }
            passed = ordinal + 1;
            cells.extend(reader.next_formula()?.map(|cell| (cell.get_position(), Content::Text(tidy(&value)))));
        }
        cells.sort_by_key(|(position, _)| *position);
        cells.dedup_by_key(|(position, _)| *position);
        Ok(cells)
    }
}

/// `None` if it is past the limit. A blank cell with a border is `""`, which shows where a grid ends.
fn sheet_text(cells: &[(Position, Content)]) -> Option<String> {
    let has_time = |content: &Content| matches!(content, Content::Moment(moment) if moment.has_date_and_time());
    let timed_columns: FxHashSet<u32> =
        cells.iter().filter(|(_, content)| has_time(content)).map(|((_, column), _)| *column).collect();
    let mut text = String::new();
    let mut at: Position = (0, 0);
    for &((row, column), ref content) in cells {
        if text.len() + 2 * (row - at.0) as usize + column as usize > 4 * limits::FILE_BYTES {
            return None;
        }
        // The separator at the end of each row says that a cell beyond the header is a column of its own.
        for _ in at.0..row {
            text += ",\n";
            at.1 = 0;
        }
        text.extend((at.1..column).map(|_| ','));
        match content {
            Content::Moment(moment) => text += &moment.text(timed_columns.contains(&column)),
            Content::Text(own) if own.is_empty() || own.contains([',', '"']) => {
                text += &format!("\"{}\"", own.replace('"', "\"\""));
            }
            Content::Text(own) => text += own,
        }
        at = (row, column);
    }
    Some(text + ",")
}

fn too_large(start: Span) -> Box<Diagnostic> {
    past_limit(start, limits::WORKBOOK_BYTES, "bytes in an unpacked workbook")
}

fn unreadable(start: Span, fault: XlsxError) -> Box<Diagnostic> {
    error(start, format!("this is no workbook that can be read: {fault}"))
        .help("save it as .xlsx without a password, or as \"CSV UTF-8\"")
}

fn open(bytes: &[u8], start: Span) -> Result<Workbook<'_>> {
    Workbook::open(bytes).map_err(|fault| unreadable(start, fault))?.ok_or_else(|| too_large(start))
}

/// Adds the sheets that may be the wanted one. There is at least one, and only a sole one can be empty.
pub fn add_sheets(sources: &mut Sources, name: &str, bytes: &[u8], wanted: Wanted) -> Result<Vec<(String, Span)>> {
    let start = sources.add(name, "");
    add_wanted(sources, (name, start), &mut open(bytes, start)?, wanted)
}

/// For each param, the sheets with its name. The only table of a model needs no sheet of its name.
pub fn add_named_sheets(
    sources: &mut Sources,
    name: &str,
    bytes: &[u8],
    params: &[Param],
) -> Result<Vec<Vec<(String, Span)>>> {
    let start = sources.add(name, "");
    let mut workbook = open(bytes, start)?;
    let listed = workbook.listed();
    let has_sheet = |param: &Param| params.len() == 1 || !sheets::called(&listed, param.name).is_empty();
    if !params.iter().any(has_sheet) {
        let sheets = super::name_list(listed.iter().map(|sheet| sheet.name.as_str()));
        let tables = super::name_list(params.iter().map(|param| param.name));
        return Err(error(start, format!("no sheet has the name of a table: the sheets are {sheets}"))
            .help(format!("name each sheet after its table: {tables}")));
    }
    let mut add =
        |&param: &Param| add_wanted(sources, (name, start), &mut workbook, Wanted { sheet: None, param: Some(param) });
    params.iter().map(|param| if has_sheet(param) { add(param) } else { Ok(Vec::new()) }).collect()
}

fn add_wanted(
    sources: &mut Sources,
    (name, start): (&str, Span),
    workbook: &mut Workbook,
    wanted: Wanted,
) -> Result<Vec<(String, Span)>> {
    let listed = workbook.listed();
    let mut added = Vec::new();
    for sheet in sheets::candidates(&listed, wanted, name, start)? {
        let mut cells = workbook.cells(sheet).map_err(|fault| unreadable(start, fault))?;
        let fills_across = wanted.param.is_none_or(|param| param.is_matrix);
        workbook.fill_merged(sheet, &mut cells, fills_across).map_err(|fault| unreadable(start, fault))?;
        let is_blank = cells.iter().all(|(_, content)| matches!(content, Content::Text(text) if text.is_empty()));
        let title = if listed.len() == 1 { name.to_owned() } else { format!("[{sheet}] {name}") };
        let text = sources.add_sheet(&title, [name, sheet], &sheet_text(&cells).ok_or_else(|| too_large(start))?);
        added.push((is_blank, (sheet.to_owned(), text)));
    }
    if added.iter().all(|(is_blank, _)| *is_blank) {
        added.truncate(1);
    } else {
        added.retain(|(is_blank, _)| !is_blank);
    }
    Ok(added.into_iter().map(|(_, sheet)| sheet).collect())
}

#[cfg(test)]
mod tests;
