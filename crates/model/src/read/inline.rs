//! Writes a spreadsheet's rows into a model's own table, for a host that keeps one text and no files.

use super::{ReadError, keys};
use crate::diagnostic::{Result, error};
use crate::source::{Sources, Span};
use crate::table::{self, Dialect, Sheet};
use crate::yaml::edit::{Slot, edited};
use crate::yaml::{self, Node};

struct Table {
    param: String,
    heads: Vec<String>,
    slot: Slot,
}

fn tables(sources: &Sources, root: &Node) -> Vec<Table> {
    let table = |(param, value): &(Node, Node)| {
        let (key, text) = keys::entry(value, "table").filter(|_| !super::overrides::is_matrix(value))?;
        let mut apart = Sources::default();
        let span = apart.add("", text.as_str());
        let heads = table::all_rows(&apart, span).ok()?.first()?.iter().map(|head| head.text.clone()).collect();
        Some(Table { param: param.as_str().to_owned(), heads, slot: Slot::new(sources, value.span, key, text) })
    };
    let params = keys::value(root, "params").and_then(|params| params.entries("").ok());
    params.unwrap_or_default().iter().filter_map(table).collect()
}

fn lines(sheet: &Sheet) -> Vec<String> {
    // The separator tells how some numbers are read, so it stays.
    let separator = if let Dialect::Separated(own @ b';') = sheet.dialect { own } else { b',' };
    let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
    let rows = sheet.cells.chunks(sheet.heads.len()).map(|row| row.iter().map(|cell| cell.text.clone()).collect());
    // Writing rows of one length to memory can't fail.
    [sheet.heads.clone()].into_iter().chain(rows).for_each(|row: Vec<String>| _ = writer.write_record(row));
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).lines().map(str::to_owned).collect()
}

fn fill(sources: &mut Sources, model: &str, name: &str, bytes: &[u8]) -> Result<(String, String)> {
    let file = crate::text::add_file(sources, "model.yaml", model.as_bytes())?;
    let mut tables = yaml::parse(sources, file)?.map_or(Vec::new(), |root| tables(sources, &root));
    let sheets = table::add_file(sources, name, bytes)?;
    let is_named = |table: &Table| name.to_lowercase().contains(&table.param.to_lowercase());
    if tables.iter().any(is_named) {
        tables.retain(is_named);
    }
    let start = Span { end: sheets[0].1.start, ..sheets[0].1 };
    let read = |table: &Table| table::under_header(sources, &sheets, &table.param, &table.heads);
    let (fitting, others): (Vec<&Table>, Vec<&Table>) = tables.iter().partition(|table| read(table).is_ok());
    let table = match (&fitting[..], &others[..]) {
        ([only], _) | ([], [only]) => only,
        ([], []) => {
            return Err(error(start, "the model has no table for these rows")
                .help("declare one under `params`, with `table: |`"));
        }
        _ => {
            let names: Vec<&str> = tables.iter().map(|table| table.param.as_str()).collect();
            return Err(error(start, "the columns don't show which of the model's tables this is")
                .help(format!("name the file after its table: {}", names.join(", "))));
        }
    };
    let text = edited(sources, file, vec![table.slot.drawing(&lines(&read(table)?))]);
    let text = text.ok_or_else(|| error(start, "the model's table is an alias").help("write it out"))?;
    Ok((text, table.param.clone()))
}

/// The model with these rows in the table whose name or columns they have, and that table's name.
pub fn with_table(model: &str, name: &str, bytes: &[u8]) -> std::result::Result<(String, String), ReadError> {
    let mut sources = Sources::default();
    fill(&mut sources, model, name, bytes).map_err(|fault| ReadError::Invalid(vec![*fault], Box::new(sources)))
}
