//! Decimals, dates and times. Each is coded as an integer, so no engine knows of them, and only this module reads or
//! prints one.

pub mod calendar;
mod spelling;
mod unit;

pub use spelling::{Convention, Misspelling, Readings, readings};
pub use unit::Unit;

use calendar::DAY_MINUTES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// Coded as a multiple of its unit.
    Decimal(Unit),
    /// Coded as the days since 1970-01-01.
    Date,
    /// Coded as the minutes since midnight. It may pass 24:00, as the end of a night shift does.
    Time,
    /// Coded as the minutes since 1970-01-01 00:00.
    DateTime,
}

impl Quantity {
    /// A value as the user writes it.
    pub fn show(self, code: i64) -> String {
        match self {
            Quantity::Decimal(unit) => unit.show(code.into()),
            Quantity::Date => calendar::date_text(code),
            Quantity::Time => {
                let sign = if code < 0 { "-" } else { "" };
                format!("{sign}{:02}:{:02}", code.unsigned_abs() / 60, code.unsigned_abs() % 60)
            }
            Quantity::DateTime => {
                let date = Quantity::Date.show(code.div_euclid(DAY_MINUTES));
                format!("{date} {}", Quantity::Time.show(code.rem_euclid(DAY_MINUTES)))
            }
        }
    }

    /// With its article.
    pub fn noun(self) -> &'static str {
        match self {
            Quantity::Decimal(unit) if unit.places == 0 && unit.written_places == 0 => "an integer",
            Quantity::Decimal(_) => "a decimal",
            Quantity::Date => "a date",
            Quantity::Time => "a time",
            Quantity::DateTime => "a date with a time",
        }
    }

    pub fn example(self) -> &'static str {
        match self {
            Quantity::Decimal(_) => "7.5",
            Quantity::Date => "2027-02-01",
            Quantity::Time => "08:30",
            Quantity::DateTime => "2027-02-01 08:30",
        }
    }

    pub fn is_decimal(self) -> bool {
        matches!(self, Quantity::Decimal(_))
    }
}

/// A constant quantity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amount {
    pub quantity: Quantity,
    pub code: i64,
}

impl Amount {
    /// Text that can mean only one amount, such as a literal of the language. A point in it is a decimal point.
    pub fn of_plain(text: &str) -> Option<Result<Amount, Misspelling>> {
        let found = readings(text)?;
        Some(found.and_then(|readings| match readings {
            [Some(first), Some(second)] if first != second && !first.quantity.is_decimal() => {
                Err(Misspelling::DayOrMonth)
            }
            [first, second] => first.or(second).ok_or(Misspelling::NoSuchDate),
        }))
    }

    /// The code of the same value in another quantity, if it has one there.
    pub fn code_as(self, quantity: Quantity) -> Option<i64> {
        match (self.quantity, quantity) {
            (Quantity::Decimal(from), Quantity::Decimal(to)) => from.recode(self.code, to),
            // A spreadsheet does not tell a date from its midnight.
            (Quantity::Date, Quantity::DateTime) => self.code.checked_mul(DAY_MINUTES),
            (from, to) => (from == to).then_some(self.code),
        }
    }

    pub fn as_integer(self) -> Option<i64> {
        self.code_as(Quantity::Decimal(Unit::ONE))
    }
}

impl std::fmt::Display for Amount {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.quantity.show(self.code))
    }
}
