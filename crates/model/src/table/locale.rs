//! Which of its two readings a cell has, such as `1.250` or `01/02/2027`. Its column decides, or else its table.

use super::cells::Cell;
use crate::diagnostic::{Diagnostic, Result, error};
use crate::quantity::{Amount, Convention, Quantity, Readings, Unit, readings};
use std::cell::OnceCell;

/// Where a table's text comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Separated(u8),
    /// Its numbers are in our own spelling, but a cell may also hold a number as text.
    Workbook,
    Yaml,
}

/// What some cells say of one kind of amount.
#[derive(Clone, Copy, Default)]
struct Evidence {
    /// For each convention, whether some cell can be read only so.
    is_needed: [bool; 2],
    /// What the separator suggests, where some cell is unlike a round number of thousands.
    likely: Option<Convention>,
}

impl Evidence {
    /// `None` if it says nothing, and `Some(None)` if it says both.
    fn verdict(self) -> Option<Option<Convention>> {
        match self.is_needed {
            [false, false] => None,
            [true, true] => Some(None),
            [true, false] => Some(Some(Convention::PointOrDayFirst)),
            [false, true] => Some(Some(Convention::CommaOrMonthFirst)),
        }
    }
}

fn is_of_numbers(readings: &Readings) -> bool {
    readings.iter().flatten().any(|amount| amount.quantity.is_decimal())
}

fn is_unround_after(text: &str, mark: char) -> bool {
    text.contains(mark) && !text.trim_end_matches(|c: char| !c.is_ascii_digit()).ends_with('0')
}

/// Of dates, and of numbers.
fn evidence<'a>(texts: impl Iterator<Item = &'a str>, dialect: Dialect) -> [Evidence; 2] {
    let mut found = [Evidence::default(); 2];
    for (text, both) in texts.filter_map(|text| Some((text, readings(text)?.ok()?))) {
        let own = &mut found[usize::from(is_of_numbers(&both))];
        own.is_needed[0] |= both[1].is_none();
        own.is_needed[1] |= both[0].is_none();
        match dialect {
            _ if !is_of_numbers(&both) => {}
            Dialect::Separated(b',') if is_unround_after(text, '.') => own.likely = Some(Convention::PointOrDayFirst),
            Dialect::Separated(b';') if is_unround_after(text, ',') => own.likely = Some(Convention::CommaOrMonthFirst),
            _ => {}
        }
    }
    found
}

/// Reads the amounts in one column of a table. The evidence is gathered only once a cell has two readings.
pub struct Locale<'a> {
    /// Row by row.
    cells: &'a [Cell],
    column: usize,
    width: usize,
    dialect: Dialect,
    conventions: OnceCell<[Option<Convention>; 2]>,
}

impl<'a> Locale<'a> {
    pub fn of_column(cells: &'a [Cell], column: usize, width: usize, dialect: Dialect) -> Self {
        Locale { cells, column, width, dialect, conventions: OnceCell::new() }
    }

    /// For cells that are all read alike.
    pub fn of(cells: &'a [Cell], dialect: Dialect) -> Self {
        Locale::of_column(cells, 0, 1, dialect)
    }

    fn conventions(&self) -> [Option<Convention>; 2] {
        let texts = || self.cells.iter().map(|cell| cell.text.as_str());
        let own = evidence(texts().skip(self.column).step_by(self.width), self.dialect);
        let all = evidence(texts(), self.dialect);
        [0, 1].map(|kind| own[kind].verdict().or(all[kind].verdict()).unwrap_or(all[kind].likely))
    }

    /// What the cell may mean: one amount, or two if nothing tells which. `None` if it is no amount at all.
    pub fn meanings(&self, cell: &Cell) -> Option<Result<(Amount, Option<Amount>)>> {
        let both = match readings(&cell.text)? {
            Ok(both) => both,
            Err(fault) => return Some(Err(fault.at(&cell.text, cell.span))),
        };
        let [first, second] = [both[0].or(both[1])?, both[1].or(both[0])?];
        let has_decimal_point = match self.dialect {
            Dialect::Yaml => cell.text.contains('.'),
            Dialect::Workbook => is_unround_after(&cell.text, '.'),
            Dialect::Separated(_) => false,
        };
        if first == second || is_of_numbers(&both) && has_decimal_point {
            return Some(Ok((first, None)));
        }
        Some(Ok(match self.conventions.get_or_init(|| self.conventions())[usize::from(is_of_numbers(&both))] {
            Some(convention) => ([first, second][convention as usize], None),
            None => (first, Some(second)),
        }))
    }

    /// `None` if the cell is no amount at all.
    pub fn amount(&self, cell: &Cell) -> Option<Result<Amount>> {
        Some(self.meanings(cell)?.and_then(|meanings| match meanings {
            (only, None) => without_noise(only, cell),
            (first, Some(second)) => Err(two_readings(cell, first, second)),
        }))
    }
}

/// A whole number on its own. `None` if the text is no number at all.
pub fn integer(text: &str, span: crate::source::Span) -> Option<Result<i64>> {
    let cell = Cell { text: text.to_owned(), span };
    if readings(text)?.is_ok_and(|both| !is_of_numbers(&both)) {
        return None;
    }
    let amount = Locale::of(&[], Dialect::Separated(b',')).amount(&cell)?;
    let not_whole = || error(span, format!("`{text}` is a decimal")).help("write a whole number");
    Some(amount.and_then(|amount| amount.as_integer().ok_or_else(not_whole)))
}

pub fn two_readings(Cell { text, span }: &Cell, first: Amount, second: Amount) -> Box<Diagnostic> {
    let places = |amount: Amount| if let Quantity::Decimal(unit) = amount.quantity { unit.written_places } else { 0 };
    if !first.quantity.is_decimal() {
        return error(*span, format!("`{text}` is {first} if the day comes first, and {second} if the month does"))
            .help("no date in the table tells which: write dates as `2027-02-01`, or save the table as a workbook");
    }
    let (decimal, whole) = if places(first) > places(second) { (first, second) } else { (second, first) };
    error(*span, format!("`{text}` is {decimal} with a decimal mark, and {whole} with a separator of thousands")).help(
        format!("no number in the table tells which: write `{whole}` or `{decimal}0`, or save the table as a workbook"),
    )
}

/// A spreadsheet shows no more digits than this.
const SHOWN_DIGITS: u32 = 15;
/// A number with at least so many places, and within a billionth of a multiple of a millionth, is that multiple.
const NOISY_PLACES: u32 = 11;

/// Takes off what binary arithmetic has added, as in 0.30000000000000004 or 0.0999999999999943.
fn without_noise(amount: Amount, cell: &Cell) -> Result<Amount> {
    let Quantity::Decimal(unit) = amount.quantity else { return Ok(amount) };
    let places = u32::from(unit.places);
    let size = u128::from(amount.code.unsigned_abs());
    let power = |exponent: u32| 10u128.checked_pow(exponent).unwrap_or(u128::MAX / 2);
    let rounded = |dropped: u32| (size + power(dropped) / 2) / power(dropped);
    let is_near_millionth = || {
        let nearest = rounded(places - 6) * power(places - 6);
        nearest.abs_diff(size) < power(places - if nearest == 0 { 11 } else { 9 })
    };
    let dropped = if places >= NOISY_PLACES && is_near_millionth() {
        places - 6
    } else {
        let digits = size.checked_ilog10().map_or(0, |log| log + 1);
        let unshown = digits.saturating_sub(SHOWN_DIGITS).min(places);
        // A long number is kept unless it is a short one with noise.
        let is_noise = places > 6 && rounded(unshown) % 1000 == 0;
        if is_noise { unshown } else { 0 }
    };
    if dropped == 0 && unit.places <= Unit::MOST_PLACES {
        return Ok(amount);
    }
    let mut code = rounded(dropped) as i64 * amount.code.signum();
    let mut places = (places - dropped) as u8;
    while places > 0 && code % 10 == 0 {
        code /= 10;
        places -= 1;
    }
    if places > Unit::MOST_PLACES {
        return Err(crate::quantity::Misspelling::TooManyDigits.at(&cell.text, cell.span));
    }
    Ok(Amount { quantity: Quantity::Decimal(Unit::of_places(places)), code })
}

/// The dates, or the times, that some members spell, if any do.
pub fn plain_moments(members: &[String]) -> Option<(Quantity, Vec<Option<i64>>)> {
    let is_moment =
        |member: &&String| readings(member).is_some_and(|both| both.is_ok_and(|both| !is_of_numbers(&both)));
    members.iter().find(is_moment)?;
    let cells: Vec<Cell> =
        members.iter().map(|text| Cell { text: text.clone(), span: crate::source::Span::START }).collect();
    let locale = Locale::of(&cells, Dialect::Yaml);
    let amounts: Vec<Option<Amount>> = cells.iter().map(|cell| locale.amount(cell)?.ok()).collect();
    let quantity = amounts.iter().flatten().map(|amount| amount.quantity).find(|quantity| !quantity.is_decimal())?;
    let code = |amount: Option<Amount>| amount.filter(|amount| amount.quantity == quantity).map(|amount| amount.code);
    Some((quantity, amounts.into_iter().map(code).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Span;

    fn first(texts: &[&str], dialect: Dialect) -> String {
        let cells: Vec<Cell> = texts.iter().map(|&text| Cell { text: text.to_owned(), span: Span::START }).collect();
        Locale::of(&cells, dialect).amount(&cells[0]).unwrap().map_or("unclear".to_owned(), |amount| amount.to_string())
    }

    #[test]
    fn the_column_tells_which_reading_is_meant() {
        let comma = Dialect::Separated(b',');
        let semicolon = Dialect::Separated(b';');
        assert_eq!(first(&["1.250", "7,5"], semicolon), "1250");
        assert_eq!(first(&["1.250", "7.5"], semicolon), "1.250");
        assert_eq!(first(&["1.250", "7.5", "7,5"], semicolon), "unclear");
        assert_eq!(first(&["1.250", "8"], comma), "unclear");
        assert_eq!(first(&["1.250", "1.125"], comma), "1.250");
        assert_eq!(first(&["1.125"], semicolon), "unclear");
        assert_eq!(first(&["1.125", "7,5"], Dialect::Workbook), "1.125");
        assert_eq!(first(&["1/2/2027", "1/13/2027"], comma), "2027-01-02");
        assert_eq!(first(&["1/2/2027", "2027-01-13"], comma), "unclear");
    }

    #[test]
    fn the_noise_of_binary_arithmetic_goes() {
        let cases = [
            ("0.30000000000000004", "0.3"),
            ("0.0999999999999943", "0.1"),
            ("-5.551115123125783e-17", "0"),
            ("123456789.12000001", "123456789.12"),
            ("0.333333333333333", "0.333333333333333"),
            ("90071992547409931.25", "90071992547409931.25"),
            ("0.00000000025", "0.00000000025"),
        ];
        for (text, meant) in cases {
            assert_eq!(first(&[text], Dialect::Yaml), meant);
        }
    }
}
