//! Finds the rows of a table that add up the others.
//!
//! A label alone proves nothing, since Total may be a name, and neither does a sum alone. A row is left out only where
//! both agree. Where they disagree in the place for a total, the user has to say what the row is.

use super::cells::{folded, head_key};
use super::rows::Cell;
use crate::diagnostic::{Result, error};
use crate::source::Span;

const TOTAL_WORDS: [&str; 22] = [
    "total",
    "totals",
    "grandtotal",
    "subtotal",
    "sum",
    "overall",
    "σ",
    "summe",
    "gesamt",
    "gesamtsumme",
    "insgesamt",
    "zwischensumme",
    "totaal",
    "totale",
    "totalt",
    "somme",
    "suma",
    "итого",
    "合计",
    "总计",
    "小计",
    "合計",
];

#[derive(Clone, Copy, PartialEq)]
enum Label {
    /// `Total` or `Total hours`, with no other text in the row.
    Total,
    /// `Total Energies`, `Ward A total` or `All`; or `Total` beside other text.
    Doubtful,
    /// The row has only numbers, and no label at all.
    Missing,
    Other,
}

/// The value of a cell in any column, also one that the model does not read.
fn amount(cell: &Cell) -> Option<f64> {
    let amount = crate::quantity::Amount::of_plain(&cell.text)?.ok()?;
    let crate::quantity::Quantity::Decimal(unit) = amount.quantity else { return None };
    Some(amount.code as f64 / 10f64.powi(unit.places.into()))
}

fn is_text(cell: &Cell) -> bool {
    cell.text.contains(char::is_alphabetic) && amount(cell).is_none()
}

pub fn is_label_of_total(text: &str) -> bool {
    folded(text).split(|c: char| !c.is_alphanumeric()).any(|word| TOTAL_WORDS.contains(&word))
}

fn label(row: &[Cell], head_keys: &[String]) -> Label {
    let mut texts = row.iter().filter(|cell| is_text(cell));
    let Some(first) = texts.next() else { return Label::Other };
    let text = folded(&first.text);
    let words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_total = |word: &&str| TOTAL_WORDS.contains(word);
    let is_plain = is_total(&words.concat().as_str())
        || words.first().is_some_and(is_total) && head_keys.contains(&words[1..].concat());
    if is_plain && texts.next().is_none() {
        Label::Total
    } else if is_plain || words.iter().any(is_total) {
        Label::Doubtful
    } else {
        Label::Other
    }
}

/// Whether a row has only numbers, and is blank where all the others start.
fn lacks_label(row: &[Cell], others: &[Vec<Cell>]) -> bool {
    let start = |row: &[Cell]| row.iter().position(|cell| !cell.text.is_empty());
    !row.iter().any(is_text) && others.iter().all(|other| start(other) < start(row))
}

/// The sum of each column, over some rows.
#[derive(Default)]
struct Sums {
    columns: Vec<f64>,
}

impl Sums {
    fn add(&mut self, row: &[Cell]) {
        self.columns.resize(self.columns.len().max(row.len()), 0.0);
        for (sum, cell) in self.columns.iter_mut().zip(row) {
            *sum += amount(cell).unwrap_or(0.0);
        }
    }

    /// Whether a row's numbers are these sums. Those that the model reads decide, if there are any, since the others
    /// may be averages.
    fn are_in(&self, row: &[Cell], read: &[usize]) -> bool {
        let is_sum = |at: usize| Some((self.columns.get(at)? - amount(row.get(at)?)?).abs() < 1e-6);
        let mut deciding: Vec<bool> = read.iter().copied().filter_map(is_sum).collect();
        if deciding.is_empty() {
            deciding.extend((0..row.len()).filter_map(is_sum));
        }
        !deciding.is_empty() && !deciding.contains(&false)
    }
}

fn whole(row: &[Cell]) -> Span {
    row.iter().find(|cell| !cell.text.is_empty()).unwrap_or(&row[0]).span.to(row[row.len() - 1].span)
}

/// Takes the totals out of the rows below a header, and returns their places. `read` has the columns that the model
/// reads. Only in a data file can a total be out of date, so in the model's own rows a wrong sum marks a real row.
pub fn remove_totals(rows: &mut Vec<Vec<Cell>>, header: &[Cell], read: &[usize], is_data: bool) -> Result<Vec<Span>> {
    let head_keys: Vec<String> = header.iter().map(|head| head_key(&head.text)).collect();
    let Some(last) = rows.len().checked_sub(1) else { return Ok(Vec::new()) };
    let mut labels: Vec<Label> = rows.iter().map(|row| label(row, &head_keys)).collect();
    if last > 1 && lacks_label(&rows[last], &rows[..last]) {
        labels[last] = Label::Missing;
    } else if last > 1 && rows[last].iter().any(|cell| folded(&cell.text).split(' ').next() == Some("all")) {
        labels[last] = Label::Doubtful;
    }
    if labels.iter().all(|&label| label == Label::Other) {
        return Ok(Vec::new());
    }
    let mut all = Sums::default();
    let mut since_subtotal = Sums::default();
    let mut totals = Vec::new();
    for (at, row) in rows.iter().enumerate() {
        if labels[at] != Label::Other && (all.are_in(row, read) || since_subtotal.are_in(row, read)) {
            totals.push(at);
            since_subtotal = Sums::default();
        } else {
            all.add(row);
            since_subtotal.add(row);
        }
    }
    let unclear = |at: usize, problem: &str| {
        error(whole(&rows[at]), problem)
            .help("if it is a total, remove it; if it is a row like the others, move it to the top")
    };
    // It takes a total in the last row to confirm those above it.
    let is_confirmed = totals.last() == Some(&last)
        && labels[last] != Label::Doubtful
        && (all.are_in(&rows[last], read) || totals.iter().all(|&at| labels[at] == Label::Total));
    if let Some(&at) = totals.first().filter(|_| !is_confirmed) {
        return Err(unclear(at, "this row may be a total, since it is the sum of the rows above it"));
    }
    let has_amount = rows[last].iter().any(|cell| amount(cell).is_some());
    if totals.is_empty() && is_data && last > 0 && labels[last] == Label::Total && has_amount {
        return Err(unclear(last, "this row looks like a total, but is not the sum of the rows above it"));
    }
    if totals.is_empty() && labels[0] == Label::Total && last > 1 {
        let mut below = Sums::default();
        for row in rows[1..].iter() {
            below.add(row);
        }
        totals.extend(below.are_in(&rows[0], read).then_some(0));
    }
    let places = totals.iter().map(|&at| whole(&rows[at])).collect();
    let mut is_kept = (0..).map(|at| totals.binary_search(&at).is_err());
    rows.retain(|_| is_kept.next() == Some(true));
    Ok(places)
}
