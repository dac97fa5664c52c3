//! The sheets of an `.xlsx` file as separated text, with a line for each row, so that messages can show the row.

use crate::diagnostic::{Result, error, past_limit};
use crate::limits;
use crate::source::{Sources, Span};
use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use std::io::{Cursor, Read};

/// The size that an archive states may be false, so this unpacks it, no further than the limit.
fn is_within_limit(bytes: &[u8]) -> std::io::Result<bool> {
    let (mut archive, mut room) = (zip::ZipArchive::new(Cursor::new(bytes))?, limits::WORKBOOK_BYTES as u64 + 1);
    for at in 0..archive.len() {
        room -= std::io::copy(&mut archive.by_index(at)?.take(room), &mut std::io::sink())?;
    }
    Ok(room > 0)
}

fn cell_text(value: &DataRef) -> String {
    match value {
        DataRef::Int(number) => number.to_string(),
        // A spreadsheet shows 15 digits, and what lies beyond them is the noise of its formulas.
        DataRef::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::DateTime(moment) => {
            let (year, month, day, ..) = moment.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        DataRef::Error(fault) => fault.to_string(),
        DataRef::Empty => String::new(),
    }
}

/// `None` if it is past the limit.
fn sheet_text(workbook: &mut Xlsx<Cursor<&[u8]>>, sheet: &str) -> std::result::Result<Option<String>, XlsxError> {
    let (mut cells, mut text, mut at) = (workbook.worksheet_cells_reader(sheet)?, String::new(), (0, 0));
    while let Some(cell) = cells.next_cell()? {
        let (written, (row, column)) = (super::tidy(&cell_text(cell.get_value())), cell.get_position());
        if written.is_empty() {
            continue;
        } else if text.len() + (row.saturating_sub(at.0) as usize) + column as usize > 4 * limits::FILE_BYTES {
            return Ok(None);
        }
        // The separator at the end of each row says that a cell beyond the header is a column of its own.
        for _ in at.0..row {
            text += ",\n";
            at.1 = 0;
        }
        text.extend((at.1..column).map(|_| ','));
        text += &if written.contains([',', '"']) { format!("\"{}\"", written.replace('"', "\"\"")) } else { written };
        at = (row, column);
    }
    Ok(Some(text + ","))
}

pub fn add_sheets(sources: &mut Sources, name: &str, bytes: &[u8]) -> Result<Vec<(String, Span)>> {
    let read = || -> std::result::Result<Option<Vec<(String, String)>>, XlsxError> {
        if !is_within_limit(bytes)? {
            return Ok(None);
        }
        let mut workbook = Xlsx::new(Cursor::new(bytes))?;
        let shown = workbook
            .sheets_metadata()
            .iter()
            .filter(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
        let sheets: Vec<String> = shown.map(|sheet| sheet.name.clone()).collect();
        sheets.into_iter().map(|sheet| Ok(sheet_text(&mut workbook, &sheet)?.map(|text| (sheet, text)))).collect()
    };
    match read() {
        Ok(Some(sheets)) if !sheets.is_empty() => {
            let title = |sheet: &str| if sheets.len() == 1 { name.to_owned() } else { format!("[{sheet}] {name}") };
            Ok(sheets.iter().map(|(sheet, text)| (sheet.clone(), sources.add(&title(sheet), text))).collect())
        }
        Ok(None) => Err(past_limit(sources.add(name, ""), limits::WORKBOOK_BYTES, "bytes in an unpacked workbook")),
        failed => {
            let cause = failed.err().map_or("it has no sheet".to_owned(), |fault| fault.to_string());
            Err(error(sources.add(name, ""), format!("this is no workbook that can be read: {cause}"))
                .help("save it as .xlsx without a password, or as \"CSV UTF-8\""))
        }
    }
}
