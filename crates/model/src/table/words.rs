//! Lists of words, as text or in a file.

use super::cells::{Cell, check_value, tidy};
use super::lists::heading_length;
use super::rows::all_rows;
use crate::diagnostic::Result;
use crate::source::{Sources, Span};

/// The words of a text, which spaces, commas or semicolons part.
pub fn split_words(text: &str, span: Span) -> Vec<Cell> {
    let words = text.split(|c: char| c.is_whitespace() || c == ',' || c == ';').filter(|word| !word.is_empty());
    words.map(|word| Cell { text: tidy(word), span }).collect()
}

/// The words of a file for the param `name`. Only a spreadsheet can have a heading.
pub fn saved_words(sources: &Sources, name: &str, sheet: Span, is_spreadsheet: bool) -> Result<Vec<Cell>> {
    let mut cells = all_rows(sources, sheet)?.concat();
    cells.retain(|cell| !cell.text.is_empty());
    cells.iter().try_for_each(check_value)?;
    let heading = if is_spreadsheet { heading_length(sources, &cells, name, |_| false)? } else { 0 };
    Ok(cells[heading..].iter().flat_map(|cell| split_words(&cell.text, cell.span)).collect())
}
