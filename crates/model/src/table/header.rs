//! Finds a table's header, below any title, and picks its columns out by their heads.

use super::cells::{check_value, head_key};
use super::locale::Dialect;
use super::rows::{Cell, cell_or_blank, dialect, rows, separators};
use super::totals::remove_totals;
use crate::diagnostic::{Result, error, past_limit};
use crate::limits;
use crate::source::{Sources, Span};

/// How far down a header is looked for.
pub const MOST_TITLE_ROWS: usize = 50;

/// A table's cells as text.
pub struct Sheet {
    pub heads: Vec<String>,
    /// Row by row.
    pub cells: Vec<Cell>,
    /// The rows that were left out, since they add up the others.
    pub totals: Vec<Span>,
    pub dialect: Dialect,
}

impl Sheet {
    pub fn new(heads: &[String]) -> Sheet {
        Sheet { heads: heads.to_vec(), cells: Vec::new(), totals: Vec::new(), dialect: Dialect::Yaml }
    }

    /// Adds a row, which has a cell for each head.
    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) -> Result<()> {
        for cell in row {
            check_value(&cell)?;
            if self.cells.len() == limits::TABLE_CELLS {
                return Err(past_limit(cell.span, limits::TABLE_CELLS, "cells in a table"));
            }
            self.cells.push(cell);
        }
        Ok(())
    }

    pub fn column(&self, at: usize) -> impl Iterator<Item = &Cell> + Clone {
        self.cells.iter().skip(at).step_by(self.heads.len())
    }
}

/// A row that may be the header.
struct Candidate {
    text: Span,
    separator: u8,
    /// How many rows come before it.
    titles: usize,
    row: Vec<Cell>,
    matched: usize,
}

/// The lower row of a header of two. A head that is merged over both is saved in the upper one alone.
fn with_heads_from(above: &[Cell], row: &[Cell]) -> Vec<Cell> {
    let head = |at: usize| row.get(at).filter(|cell| !cell.text.is_empty()).or(above.get(at)).or(row.get(at)).cloned();
    (0..row.len().max(above.len())).filter_map(head).collect()
}

fn best_candidate(sources: &Sources, text: Span, heads: &[String]) -> Option<Candidate> {
    let keys: Vec<String> = heads.iter().map(|head| head_key(head)).collect();
    let matches = |row: &[Cell]| {
        let own: Vec<String> = row.iter().map(|cell| head_key(&cell.text)).collect();
        keys.iter().filter(|key| own.contains(key)).count()
    };
    let mut best: Option<Candidate> = None;
    for &separator in separators(sources, text) {
        let mut above = Vec::new();
        for (titles, own) in rows(sources, text, separator).take(MOST_TITLE_ROWS).map_while(Result::ok).enumerate() {
            let both = with_heads_from(&above, &own);
            let row = if matches(&own) > 0 && matches(&both) > matches(&own) { both } else { own.clone() };
            let matched = matches(&row);
            above = own;
            if best.as_ref().is_none_or(|best| matched > best.matched) {
                best = Some(Candidate { text, separator, titles, row, matched });
            }
        }
    }
    best
}

fn find_header(sources: &Sources, sheets: &[(String, Span)], name: &str, heads: &[String]) -> Result<Candidate> {
    let named: Vec<&(String, Span)> = sheets.iter().filter(|sheet| head_key(&sheet.0) == head_key(name)).collect();
    let eligible = if named.is_empty() { sheets.iter().collect() } else { named };
    let mut candidates: Vec<Candidate> =
        eligible.iter().filter_map(|sheet| best_candidate(sources, sheet.1, heads)).collect();
    candidates.sort_by_key(|candidate| std::cmp::Reverse(candidate.matched));
    let fits = |text: Span| candidates.iter().any(|found| found.text == text && found.matched == heads.len());
    let fitting: Vec<&(String, Span)> = eligible.into_iter().filter(|sheet| fits(sheet.1)).collect();
    if fitting.len() > 1 {
        return Err(super::several_sheets(&fitting, "several sheets have this table's columns"));
    }
    let start = sheets.first().map_or(Span::START, |sheet| Span { end: sheet.1.start, ..sheet.1 });
    let wanted = || format!("start it with a header: {}", heads.join(","));
    candidates.into_iter().next().ok_or_else(|| error(start, "the table is empty").help(wanted()))
}

fn position_of(head: &str, header: &Candidate, heads: &[String]) -> Result<usize> {
    let mut found = header.row.iter().enumerate().filter(|(_, cell)| head_key(&cell.text) == head_key(head));
    match (found.next(), found.next()) {
        (Some((at, _)), None) => Ok(at),
        (_, Some((_, twice))) => {
            Err(error(twice.span, format!("there are two columns `{head}`")).help("rename the one to ignore"))
        }
        (None, None) => {
            let whole = header
                .row
                .iter()
                .map(|cell| cell.span)
                .reduce(|a, b| if a.start < b.end { a.to(b) } else { a })
                .unwrap_or(header.text);
            let problem = if header.matched == 0 {
                "this table has no header, and so no column"
            } else {
                "this table has no column"
            };
            Err(error(whole, format!("{problem} `{head}`"))
                .help(format!("the model reads these columns: {}", heads.join(", "))))
        }
    }
}

/// The columns with these heads, from the one of the sheets that has them or that has the table's name. The name
/// is empty for a table that is written in the model.
pub fn under_header(sources: &Sources, sheets: &[(String, Span)], name: &str, heads: &[String]) -> Result<Sheet> {
    let header = find_header(sources, sheets, name, heads)?;
    let positions: Vec<usize> = heads.iter().map(|head| position_of(head, &header, heads)).collect::<Result<_>>()?;
    let mut body = Vec::new();
    for row in rows(sources, header.text, header.separator).skip(header.titles + 1) {
        let row = row?;
        let is_header = row.iter().map(|cell| &cell.text).eq(header.row.iter().map(|cell| &cell.text));
        if is_header || positions.iter().all(|&at| row.get(at).is_none_or(|cell| cell.text.is_empty())) {
            continue;
        }
        // A column without a head is ignored like any other, but a cell beyond the header's row has slipped.
        if let Some(extra) = row.get(header.row.len()).filter(|_| !has_spare_columns(sources, &header)) {
            return Err(error(extra.span, "this row has more cells than the header").help(
                "put a cell that holds the separator in double quotes; between commas, write `7.5` and not `7,5`",
            ));
        }
        body.push(row);
    }
    let totals = remove_totals(&mut body, &header.row, &positions, !name.is_empty())?;
    let mut sheet = Sheet { totals, dialect: dialect(sources, header.text, header.separator), ..Sheet::new(heads) };
    sheet.cells.reserve((body.len() * heads.len()).min(limits::TABLE_CELLS));
    for mut row in body {
        let taken = |&at: &usize| match row.get_mut(at) {
            Some(cell) => Cell { text: std::mem::take(&mut cell.text), span: cell.span },
            None => cell_or_blank(&row, at),
        };
        sheet.push(positions.iter().map(taken))?;
    }
    Ok(sheet)
}

/// A spreadsheet pads the header to its widest row.
fn has_spare_columns(sources: &Sources, header: &Candidate) -> bool {
    sources
        .after(header.row[header.row.len() - 1].span)
        .trim_start_matches(' ')
        .starts_with(char::from(header.separator))
}
