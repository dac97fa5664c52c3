//! Tables as spreadsheets save them: CSV with any separator, and workbooks. Every cell keeps its place.

mod cells;
mod grid;
mod header;
mod lists;
mod locale;
mod moments;
mod rows;
mod sheets;
mod totals;
mod words;
mod workbook;

pub use cells::{
    boolean, check_value, folded, guarded, head_key, member_among, plain_moment, tidy, unguarded, yes_or_no,
};
pub use grid::Grid;
pub use header::{MOST_TITLE_ROWS, Sheet, under_header};
pub use lists::{heading_length, is_called};
pub use locale::{Dialect, Locale, integer, plain_moments, two_readings};
pub use rows::{Cell, all_rows, cell_at, cell_or_blank, dialect_of, without_margin};
pub use totals::is_label_of_total;
pub use words::{saved_words, split_words};

use crate::diagnostic::{Diagnostic, Result, error, past_limit};
use crate::limits;
use crate::source::{Sources, Span};

fn has_extension(name: &str, extensions: &[&str]) -> bool {
    name.rsplit_once('.').is_some_and(|(_, own)| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

pub fn is_workbook(name: &str) -> bool {
    has_extension(name, &["xlsx", "xlsm"])
}

/// Splits `BOOK.xlsx#Sheet` into the file's name and the sheet's.
pub fn file_and_sheet(name: &str) -> (&str, Option<&str>) {
    let mark = name.match_indices('#').map(|(at, _)| at).find(|&at| is_workbook(&name[..at]));
    mark.map_or((name, None), |at| (&name[..at], Some(&name[at + 1..])))
}

/// Whether a file's name says that a spreadsheet saved it.
pub fn is_spreadsheet(name: &str) -> bool {
    has_extension(file_and_sheet(name).0, &["csv", "tsv", "tab", "xlsx", "xlsm", "xls", "ods"])
}

fn name_list<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

fn several_sheets(sheets: &[&(String, Span)], problem: &str) -> Box<Diagnostic> {
    let (first, text) = sheets[0];
    let names = name_list(sheets.iter().map(|(name, _)| name.as_str()));
    error(Span { end: text.start, ..*text }, format!("{problem}: {names}"))
        .help(format!("name the one to read after the file, as in `BOOK.xlsx#{first}`"))
}

/// The text of a file that has to be one sheet, since no header tells which is meant.
pub fn only_sheet(sheets: &[(String, Span)]) -> Result<Span> {
    match sheets {
        [(_, text)] => Ok(*text),
        _ => Err(several_sheets(&Vec::from_iter(sheets), "several sheets could be meant")),
    }
}

/// Adds a file to the sources as separated text. A workbook gives a text for each sheet, with the sheet's name.
pub fn add_file(sources: &mut Sources, name: &str, bytes: &[u8]) -> Result<Vec<(String, Span)>> {
    add_file_for(sources, name, bytes, None)
}

/// A param that a sheet replaces.
#[derive(Clone, Copy)]
pub struct Param<'a> {
    pub name: &'a str,
    /// Whether it is a grid with heads on both sides, in which a merged cell fills all its columns.
    pub is_matrix: bool,
}

/// Adds a workbook's sheets that have these params' names, and returns them in the params' order.
pub fn add_named_sheets(
    sources: &mut Sources,
    name: &str,
    bytes: &[u8],
    params: &[Param],
) -> Result<Vec<Vec<(String, Span)>>> {
    if bytes.len() <= limits::FILE_BYTES {
        return workbook::add_named_sheets(sources, name, bytes, params);
    }
    add_file(sources, name, bytes).map(|_| Vec::new())
}

/// As [`add_file`], but a workbook that has a sheet with the param's name gives only that.
pub fn add_file_for(
    sources: &mut Sources,
    name: &str,
    bytes: &[u8],
    param: Option<Param>,
) -> Result<Vec<(String, Span)>> {
    let (name, sheet) = file_and_sheet(name);
    if bytes.len() > limits::FILE_BYTES {
        return Err(past_limit(sources.add(name, ""), limits::FILE_BYTES, "bytes in a file"));
    }
    if is_workbook(name) {
        return workbook::add_sheets(sources, name, bytes, sheets::Wanted { sheet, param });
    }
    if has_extension(name, &["xls", "ods"]) {
        return Err(
            error(sources.add(name, ""), "this kind of workbook can't be read here").help("save it as \"CSV UTF-8\"")
        );
    }
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    let file = sources.add(name, &text.trim_end_matches('\u{1a}').replace("\r\n", "\n").replace('\r', "\n"));
    match sources.text(file).find(|c: char| c == '\0' || c == '\u{fffd}' && is_damaged) {
        Some(at) => Err(error(
            Span::new(file.start as usize + at, file.start as usize + at),
            "this is not UTF-8 text, nor UTF-16 with a byte-order mark",
        )
        .help("in the spreadsheet, save it as \"CSV UTF-8\" or as a workbook (.xlsx)")),
        None => Ok(vec![(String::new(), file)]),
    }
}
