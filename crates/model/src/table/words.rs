//! Lists of words, as text or in a file.

use super::cells::{Cell, check_value, tidy};
use super::lists::{heading_length, is_called};
use super::rows::all_rows;
use crate::diagnostic::{Result, error};
use crate::source::{Sources, Span};

/// The words of a text, which spaces, commas or semicolons part.
pub fn split_words(text: &str, span: Span) -> Vec<Cell> {
    let words = text.split(|c: char| c.is_whitespace() || c == ',' || c == ';').filter(|word| !word.is_empty());
    words.map(|word| Cell { text: tidy(word), span }).collect()
}

/// The cells of a spreadsheet's only row or column, or else of the column that `name` heads.
fn word_column(rows: Vec<Vec<Cell>>, name: &str) -> Result<Vec<Cell>> {
    let is_wide = |row: &&Vec<Cell>| row.iter().filter(|cell| !cell.text.is_empty()).count() > 1;
    let Some(first) = rows.iter().position(|row| is_wide(&row)).filter(|&first| first + 1 < rows.len()) else {
        return Ok(rows.concat());
    };
    match rows[first].iter().position(|cell| is_called(&cell.text, name)) {
        Some(column) => Ok(rows[first..].iter().filter_map(|row| row.get(column).cloned()).collect()),
        None => Err(error(rows[first][0].span, "this table has several columns, and does not say which has the words")
            .help(format!("head that column `{name}`"))),
    }
}

/// The words of a file for the param `name`. Only a spreadsheet can have a heading.
pub fn saved_words(sources: &Sources, name: &str, sheet: Span, is_spreadsheet: bool) -> Result<Vec<Cell>> {
    let rows = all_rows(sources, sheet)?;
    let mut cells = if is_spreadsheet { word_column(rows, name)? } else { rows.concat() };
    cells.retain(|cell| !cell.text.is_empty());
    cells.iter().try_for_each(check_value)?;
    let heading = if is_spreadsheet { heading_length(sources, &cells, name, |_| false)? } else { 0 };
    if cells.len() == heading {
        return Err(error(Span { end: sheet.start, ..sheet }, "the data file has no words").help("write one to a line"));
    }
    Ok(cells[heading..].iter().flat_map(|cell| split_words(&cell.text, cell.span)).collect())
}
