//! Tables as spreadsheets save them: CSV with any separator, and workbooks. Every cell keeps its place.

mod cells;
mod header;
mod rows;
#[cfg(not(target_family = "wasm"))]
mod workbook;

pub use cells::{boolean, folded, guarded, head_key, integer, member_among, tidy, unguarded};
pub use header::{Sheet, under_header};
pub use rows::{Cell, all_rows, cell_at};

use crate::diagnostic::{Result, error, past_limit};
use crate::limits;
use crate::source::{Sources, Span};

fn has_extension(name: &str, extensions: &[&str]) -> bool {
    name.rsplit_once('.').is_some_and(|(_, own)| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// Whether a file's name says that a spreadsheet saved it.
pub fn is_spreadsheet(name: &str) -> bool {
    has_extension(name, &["csv", "tsv", "tab", "xlsx", "xlsm", "xls", "ods"])
}

/// Adds a file to the sources as separated text. A workbook gives a text for each sheet, with the sheet's name.
pub fn add_file(sources: &mut Sources, name: &str, bytes: &[u8]) -> Result<Vec<(String, Span)>> {
    if bytes.len() > limits::FILE_BYTES {
        return Err(past_limit(sources.add(name, ""), limits::FILE_BYTES, "bytes in a file"));
    }
    #[cfg(not(target_family = "wasm"))]
    if has_extension(name, &["xlsx", "xlsm"]) {
        return workbook::add_sheets(sources, name, bytes);
    }
    if has_extension(name, &["xlsx", "xlsm", "xls", "ods"]) {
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
