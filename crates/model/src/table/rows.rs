//! Separated text as rows of cells.

pub use super::cells::Cell;
use super::cells::tidy;
use super::locale::Dialect;
use crate::diagnostic::{Result, error, past_limit};
use crate::limits;
use crate::source::{Sources, Span};

/// What may separate a text's cells. A workbook's text is our own, so there it is known.
pub fn separators(sources: &Sources, file: Span) -> &'static [u8] {
    const USUAL: &[u8] = b",;\t|";
    if super::is_workbook(sources.place(file).file) {
        return b",";
    }
    let stated = stated_separator(sources.text(file).lines().next().unwrap_or(""));
    USUAL.chunks(1).find(|usual| Some(*usual) == stated).unwrap_or(USUAL)
}

/// The separator in a line such as `sep=;`, with which a file tells a spreadsheet what it has.
fn stated_separator(line: &str) -> Option<&[u8]> {
    line.strip_prefix("sep=").map(str::as_bytes).filter(|separator| separator.len() == 1)
}

/// Where each field of a record lies in its text.
fn extents(record: &str, separator: u8) -> Vec<(usize, usize)> {
    let mut extents = Vec::new();
    let mut start = 0;
    let mut is_quoted = false;
    for (at, byte) in record.bytes().enumerate() {
        if byte == b'"' && record.as_bytes()[start] == b'"' {
            is_quoted = !is_quoted;
        } else if byte == separator && !is_quoted {
            extents.push((start, at));
            start = at + 1;
        }
    }
    extents.push((start, record.len()));
    extents
}

/// Every line that has a cell or a separator, with all its cells.
pub fn records(sources: &Sources, file: Span, separator: u8) -> impl Iterator<Item = Result<Vec<Cell>>> {
    let text = sources.text(file);
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    let mut count = 0;
    let next = move || {
        let before = reader.position().byte() as usize;
        reader.read_record(&mut record).ok()?.then_some(())?;
        let raw = text[before..reader.position().byte() as usize].trim_end_matches('\n');
        let start = file.start as usize + before + raw.len() - raw.trim_start_matches('\n').len();
        let raw = raw.trim_start_matches('\n');
        // Neither this nor the fence of a block of Markdown is part of the table.
        if stated_separator(raw).is_some() || raw.starts_with("```") {
            return Some(Ok(Vec::new()));
        }
        let cell = |(field, (from, to)): (&str, (usize, usize))| {
            let padded = &raw[from..to];
            let field = field.trim();
            let from = to - padded.trim_start().len();
            // After padding, the reader takes quotes for part of the text.
            let unquoted =
                field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|_| !padded.starts_with('"'));
            Cell {
                text: tidy(unquoted.unwrap_or(field)),
                span: Span::new(start + from, start + from + padded.trim().len()),
            }
        };
        let mut cells = Vec::with_capacity(record.len());
        cells.extend(record.iter().zip(extents(raw, separator)).map(cell));
        count += usize::from(cells.iter().any(|cell| !cell.text.is_empty()));
        let is_unclosed = |cell: &&Cell| {
            let own = sources.text(cell.span);
            own.contains('\n') && (!own.ends_with('"') || own[1..own.len() - 1].replace("\"\"", "").contains('"'))
        };
        Some(match cells.iter().find(is_unclosed) {
            Some(cell) => Err(error(cell.span, "this quote is never closed, so the rows after it would be lost")
                .help("close it, or remove it")),
            None if count > limits::TABLE_ROWS + 1 => {
                Err(past_limit(Span::new(start, start), limits::TABLE_ROWS, "rows in a table"))
            }
            None => Ok(cells),
        })
    };
    std::iter::from_fn(next).filter(|row| !row.as_ref().is_ok_and(Vec::is_empty))
}

/// The rows that are not empty, without the empty cells at their ends.
pub fn rows(sources: &Sources, file: Span, separator: u8) -> impl Iterator<Item = Result<Vec<Cell>>> {
    let trimmed = |mut cells: Vec<Cell>| {
        while cells.pop_if(|last| last.text.is_empty()).is_some() {}
        cells
    };
    records(sources, file, separator)
        .map(move |row| row.map(trimmed))
        .filter(|row| !row.as_ref().is_ok_and(Vec::is_empty))
}

/// The separator that splits the most of a text's first lines. The comma is the last choice, since names and decimals
/// have it too.
pub fn separator_of(sources: &Sources, file: Span) -> u8 {
    let split_lines = |separator: &u8| {
        records(sources, file, *separator).take(20).map_while(Result::ok).filter(|row| row.len() > 1).count()
    };
    separators(sources, file).iter().copied().max_by_key(split_lines).unwrap_or(b',')
}

pub fn dialect(sources: &Sources, file: Span, separator: u8) -> Dialect {
    if super::is_workbook(sources.place(file).file) { Dialect::Workbook } else { Dialect::Separated(separator) }
}

pub fn dialect_of(sources: &Sources, file: Span) -> Dialect {
    dialect(sources, file, separator_of(sources, file))
}

/// A row's cell, or an empty one at its end if it is shorter.
pub fn cell_or_blank(row: &[Cell], column: usize) -> Cell {
    let end = row[row.len() - 1].span.end;
    row.get(column).cloned().unwrap_or(Cell { text: String::new(), span: Span { start: end, end } })
}

/// The rows of a text whose header is not known.
pub fn all_rows(sources: &Sources, file: Span) -> Result<Vec<Vec<Cell>>> {
    rows(sources, file, separator_of(sources, file)).collect()
}

/// The rows without the columns on the left that are empty in all of them.
pub fn without_margin(mut rows: Vec<Vec<Cell>>) -> Vec<Vec<Cell>> {
    let indent = |row: &Vec<Cell>| row.iter().take_while(|cell| cell.text.is_empty()).count();
    let margin = rows.iter().map(indent).min().unwrap_or(0);
    for row in rows.iter_mut() {
        row.drain(..margin);
    }
    rows
}

/// Roughly the cell that starts at this offset.
pub fn cell_at(sources: &Sources, start: u32) -> Span {
    let rest = sources.after(Span { start, end: start });
    Span { start, end: start + rest.find([',', ';', '\t', '|', '\n', ']', '}']).unwrap_or(0) as u32 }
}
