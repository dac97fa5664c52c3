//! Numbers, dates and times as people and spreadsheets write them. Some texts have two readings, and the rest of their
//! column must tell which is meant.

use super::calendar::{DAY_MINUTES, day_number};
use super::{Amount, Quantity, Unit};
use crate::diagnostic::{Diagnostic, error};
use crate::source::Span;
use crate::text::narrow;
use smallvec::SmallVec;

/// One of the two ways to read a text, and its position in [`Readings`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Convention {
    PointOrDayFirst,
    CommaOrMonthFirst,
}

/// What a text means under each [`Convention`]. It has a meaning under at least one.
pub type Readings = [Option<Amount>; 2];

/// Why a text that looks like an amount is none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Misspelling {
    TooManyDigits,
    Rounded,
    NoSuchDate,
    DayOrMonth,
    Seconds,
}

impl Misspelling {
    pub fn at(self, text: &str, span: Span) -> Box<Diagnostic> {
        let (problem, help) = match self {
            Misspelling::TooManyDigits => ("is past the limit of 64 bits", "round it, or use a larger unit"),
            Misspelling::Rounded => (
                "may be a long number that the spreadsheet has rounded",
                "format the column to show all digits, and save it again",
            ),
            Misspelling::NoSuchDate => ("is no date of the calendar", "write the year, month and day: `2027-02-28`"),
            Misspelling::DayOrMonth => {
                ("may start with the day or with the month", "write the year, month and day: `2027-02-01`")
            }
            Misspelling::Seconds => ("has seconds, and times are whole minutes", "write hours and minutes: `08:30`"),
        };
        error(span, format!("`{text}` {problem}")).help(help)
    }
}

type Found<T> = Option<Result<T, Misspelling>>;

/// `None` if the text does not look like a number, a date or a time.
pub fn readings(text: &str) -> Found<Readings> {
    if !text.is_ascii() {
        let narrowed: String = text.chars().map(|c| if c == '−' { '-' } else { narrow(c) }).collect();
        return number(&narrowed).or_else(|| moment(&narrowed));
    }
    text.bytes().any(|byte| byte.is_ascii_digit()).then(|| number(text).or_else(|| moment(text)))?
}

/// From this power of ten on, a spreadsheet rounds a number to a few digits when it saves CSV.
const ROUNDED_EXPONENT: i32 = 11;

const CURRENCY_SIGNS: [char; 8] = ['$', '€', '£', '¥', '₹', '₩', '₽', ' '];

fn number(text: &str) -> Found<Readings> {
    let text = text.trim_matches(CURRENCY_SIGNS);
    // Accounts also write a minus after the number, or brackets around it.
    let in_brackets = || text.strip_prefix('(')?.strip_suffix(')');
    let (is_negative, text) = match text.strip_prefix('-').or(text.strip_suffix('-')).or_else(in_brackets) {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    };
    let text = text.trim_matches(CURRENCY_SIGNS);
    let (text, exponent) = match (text.strip_suffix('%'), text.split_once(['e', 'E'])) {
        (Some(percent), _) => (percent.trim_end(), -2),
        (None, Some((mantissa, exponent))) => (mantissa, i32::from(exponent.parse::<i16>().ok()?)),
        (None, None) => (text, 0),
    };
    let mut readings = [None; 2];
    for (reading, marks) in readings.iter_mut().zip([['.', ','], [',', '.']]) {
        let Some((digits, places)) = digits_of(text, marks) else { continue };
        let shift = exponent - places;
        if exponent >= ROUNDED_EXPONENT && shift > 0 && places > 0 && digits % 10i128.pow(places as u32) != 0 {
            return Some(Err(Misspelling::Rounded));
        }
        *reading = match decimal(if is_negative { -digits } else { digits }, -shift) {
            None => return Some(Err(Misspelling::TooManyDigits)),
            amount => amount,
        };
    }
    (readings != [None; 2]).then_some(Ok(readings))
}

/// All the digits of a number, and how many follow its decimal mark. Thousands must be in groups of three.
fn digits_of(text: &str, [decimal_mark, group_mark]: [char; 2]) -> Option<(i128, i32)> {
    let (whole, fraction) = text.split_once(decimal_mark).unwrap_or((text, ""));
    let mut groups = whole.split([group_mark, '\'', '’', ' ']);
    let first = groups.next()?;
    let is_grouped = first.len() < whole.len();
    let starts_groups = (1..=3).contains(&first.len()) && !first.starts_with('0');
    if is_grouped && !(starts_groups && groups.clone().all(|group| group.len() == 3)) {
        return None;
    }
    let mut digits: Option<i128> = None;
    for byte in [first].into_iter().chain(groups).chain([fraction]).flat_map(str::bytes) {
        let digit = char::from(byte).to_digit(10)?;
        digits = Some(digits.unwrap_or(0).saturating_mul(10).saturating_add(digit.into()));
    }
    Some((digits?, fraction.len().min(38) as i32))
}

/// `digits / 10^places`, without the zeros that end its fraction.
fn decimal(mut digits: i128, mut places: i32) -> Option<Amount> {
    if digits.unsigned_abs() >= i128::MAX as u128 {
        return None;
    } else if places < 0 {
        digits = digits.checked_mul(10i128.checked_pow(places.unsigned_abs())?)?;
        places = 0;
    }
    let written_places = places.min(Unit::MOST_PLACES.into()) as u8;
    while places > 0 && digits % 10 == 0 {
        digits /= 10;
        places -= 1;
    }
    let unit = Unit { multiple: 1, places: places.try_into().ok()?, written_places };
    Some(Amount { quantity: Quantity::Decimal(unit), code: digits.try_into().ok()? })
}

/// A date, a time, or both.
fn moment(text: &str) -> Found<Readings> {
    let both = |quantity: Quantity, codes: [Option<i64>; 2]| codes.map(|code| Some(Amount { quantity, code: code? }));
    let Some(colon) = text.find(':') else { return Some(days(text)?.map(|days| both(Quantity::Date, days))) };
    let (date, time) = text.split_at(text[..colon].rfind([' ', 'T']).map_or(0, |space| space + 1));
    let time = minutes(time)?;
    if date.is_empty() {
        return Some(time.map(|minutes| both(Quantity::Time, [Some(minutes); 2])));
    }
    let days = days(&date[..date.len() - 1])?;
    Some(time.and_then(|minutes| {
        let codes = days?.map(|days| Some(days? * DAY_MINUTES + minutes));
        Ok(both(Quantity::DateTime, codes))
    }))
}

fn whole_number(text: &str, most_digits: usize) -> Option<i64> {
    (text.len() <= most_digits && text.bytes().all(|byte| byte.is_ascii_digit())).then(|| text.parse().ok())?
}

/// `8:30`, `08:30:00`, `8:30 PM`, or a duration such as `25:30` or `-00:15`.
fn minutes(text: &str) -> Found<i64> {
    let clock = text.trim_end_matches(|c: char| !c.is_ascii_digit());
    let suffix = text[clock.len()..].to_ascii_lowercase().replace(['.', ' '], "");
    let (sign, clock) = clock.strip_prefix('-').map_or((1, clock), |rest| (-1, rest));
    let mut parts = clock.splitn(3, ':');
    let hours = whole_number(parts.next()?, 9)?;
    let minutes = parts.next().filter(|part| part.len() == 2).and_then(|part| whole_number(part, 2))?;
    let seconds: f64 = parts.next().map_or(Some(0.0), |part| part.parse().ok())?;
    let hours = match suffix.as_str() {
        _ if minutes >= 60 => return None,
        "" => hours,
        "am" if hours <= 12 => hours % 12,
        "pm" if hours <= 12 => hours % 12 + 12,
        _ => return None,
    };
    Some(if seconds == 0.0 { Ok(sign * (hours * 60 + minutes)) } else { Err(Misspelling::Seconds) })
}

/// Each month in English, German, French and Spanish.
const MONTHS: [&str; 12] = [
    "january januar janvier enero",
    "february februar février febrero",
    "march märz mrz mars marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august août agosto",
    "september septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember décembre diciembre",
];

const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";

/// Whether a word is one of some names, or three letters or more of its start.
fn abbreviates(word: &str, names: &str) -> bool {
    word.chars().count() >= 3 && names.split(' ').any(|name| name.starts_with(&word.to_lowercase()))
}

fn month_number(word: &str) -> Option<i64> {
    let mut fitting = (1..).zip(MONTHS).filter(|(_, names)| abbreviates(word, names));
    fitting.next().filter(|_| fitting.next().is_none()).map(|(number, _)| number)
}

/// A year of two digits is one from 1970 to 2069.
fn year_number(word: &str) -> Option<i64> {
    match (word.len(), whole_number(word, 4)?) {
        (4, year) => Some(year),
        (2, year) => Some(year + if year < 70 { 2000 } else { 1900 }),
        _ => None,
    }
}

fn day_of_month(word: &str) -> Option<i64> {
    whole_number(["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word), 2)
}

fn days(text: &str) -> Found<[Option<i64>; 2]> {
    let words = text.split(['-', '/', '.', ' ', ',', '年', '月', '日']).filter(|word| !word.is_empty());
    let words: SmallVec<[&str; 4]> = words.take(5).collect();
    let [first, middle, last] = match words[..] {
        [weekday, first, middle, last] if abbreviates(weekday, WEEKDAYS) => [first, middle, last],
        [first, middle, last] => [first, middle, last],
        _ => return None,
    };
    let orders = if let Some(year) = year_number(first).filter(|_| first.len() == 4) {
        [[year, whole_number(middle, 2).or_else(|| month_number(middle))?, day_of_month(last)?]; 2]
    } else if let (Some(a), Some(b)) = (whole_number(first, 2), whole_number(middle, 2)) {
        // With spaces alone, these are three numbers.
        let year = year_number(last).filter(|_| text.contains(['-', '/', '.']))?;
        [[year, b, a], [year, a, b]]
    } else if let Some(month) = month_number(middle) {
        [[year_number(last)?, month, day_of_month(first)?]; 2]
    } else {
        [[year_number(last)?, month_number(first)?, day_of_month(middle)?]; 2]
    };
    let found = orders.map(|[year, month, day]| day_number(year, month, day));
    Some(if found == [None; 2] { Err(Misspelling::NoSuchDate) } else { Ok(found) })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        match readings(text) {
            None => "text".to_owned(),
            Some(Err(fault)) => format!("{fault:?}"),
            Some(Ok(both)) => {
                let mut shown: Vec<String> = both.iter().flatten().map(Amount::to_string).collect();
                shown.dedup();
                shown.join(" or ")
            }
        }
    }

    #[test]
    fn each_spelling_has_its_readings() {
        let cases = "7,5=7.5; 10.50=10.50; 1.000=1.000 or 1000; 0.125=0.125; 1,234.5=1234.5; 1.234,50 €=1234.50; \
            -$3=-3; (4.50)=-4.50; 2-=-2; 1 000=1000; 12.5%=0.125; 1.2E+02=120; 1.23457E+11=Rounded; 99999999999999999999=TooManyDigits; \
            2027-02-01=2027-02-01; 2027年2月1日=2027-02-01; 1.2.2027=2027-02-01 or 2027-01-02; 2/13/27=2027-02-13; \
            1 Feb 2027=2027-02-01; Monday, March 1st, 2027=2027-03-01; 3. März 2027=2027-03-03; 2027-02-30=NoSuchDate; \
            8:30 PM=20:30; 12:05 a.m.=00:05; 25:30:00=25:30; 9:00:11=Seconds; 2027-02-01T08:30=2027-02-01 08:30; \
            13/2/2027 8:30 am=2027-02-13 08:30; 8:75=text; A1=text; 1 2 33=text; 12,34,5=text; .=text; Room 1:30=text";
        for (text, expected) in cases.split("; ").map(|case| case.split_once('=').unwrap()) {
            assert_eq!(read(text), expected, "{text}");
        }
    }
}
