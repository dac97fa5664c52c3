//! What the text of a cell means.

use crate::diagnostic::{Diagnostic, Result, error};
use crate::source::Span;
use crate::text::narrow;
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Debug)]
pub struct Cell {
    /// Without quotes or padding.
    pub text: String,
    pub span: Span,
}

/// A spreadsheet runs a cell that starts with one of these as a formula.
const FORMULA_SIGNS: [char; 4] = ['=', '+', '-', '@'];

/// What stands in a workbook's text for a formula that has no stored value.
pub const UNSTORED_FORMULA: &str = "#FORMULA!";

/// From this power of ten on, a spreadsheet rounds a number to a few digits when it saves CSV.
const ROUNDED_EXPONENT: i32 = 11;

/// Text without the differences that can't be seen: padding, kinds of space, and how accents are encoded.
pub fn tidy(text: &str) -> String {
    if text.bytes().all(|byte| byte.is_ascii_graphic()) {
        return text.to_owned();
    }
    let visible: String = text.nfc().filter(|c| !matches!(c, '\u{feff}' | '\u{200b}' | '\u{2060}')).collect();
    visible.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The same, and without letter case or the curls that a word processor gives an apostrophe.
pub fn folded(text: &str) -> String {
    tidy(text).chars().map(|c| if matches!(c, '‘' | '’') { '\'' } else { narrow(c) }).collect::<String>().to_lowercase()
}

/// Two heads name the same column if they have the same key: `First name` is `first_name`.
pub fn head_key(head: &str) -> String {
    folded(unguarded(head)).replace([' ', '_', '-'], "")
}

/// Text as it is safe to put in a cell. An apostrophe keeps it from being a formula.
pub fn guarded(text: &str) -> String {
    let is_risky = text.trim_start_matches('\'').starts_with(|c| FORMULA_SIGNS.contains(&narrow(c)));
    if is_risky { format!("'{text}") } else { text.to_owned() }
}

pub fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| guarded(rest) == text).unwrap_or(text)
}

/// Whether this is what a spreadsheet shows for a formula that fails, in any language: `#N/A`, `#DIV/0!`, `#WERT!`.
fn is_error_value(text: &str) -> bool {
    let Some(code) = text.strip_prefix('#') else {
        return text.strip_prefix("Err:").is_some_and(|number| number.parse::<u16>().is_ok());
    };
    let is_code =
        |word: &str| word.contains(char::is_uppercase) && word.chars().all(|c| c.is_uppercase() || "/0_¡¿".contains(c));
    ["N/A", "NV", "N/D", "N/B", "Н/Д", "GETTING_DATA"].contains(&code)
        || code.strip_suffix(['!', '?']).is_some_and(is_code)
}

/// Refuses a cell in which the spreadsheet has no value, so that it never passes for a member.
pub fn check_value(Cell { text, span }: &Cell) -> Result<()> {
    if text == UNSTORED_FORMULA {
        Err(error(*span, "this cell has a formula, but the file does not hold its value")
            .help("open the workbook in a spreadsheet, and save it again"))
    } else if is_error_value(text) {
        Err(error(*span, format!("this cell holds the spreadsheet's error `{text}`"))
            .help("correct its formula, or write the value in its place"))
    } else {
        Ok(())
    }
}

/// A clock time as a workbook's cell gives it, which may follow a date: `9:00:00` and `9:00 AM` are both `09:00`.
pub fn plain_time(text: &str) -> Option<String> {
    let (before, after) = text.split_once(':')?;
    let (date, hours) = before.split_at(before.rfind(' ').map_or(0, |space| space + 1));
    let after = after.to_ascii_lowercase();
    let digits = after.trim_end_matches(['a', 'p', 'm', ' ']);
    let hours: u8 = hours.parse().ok().filter(|_| hours.bytes().all(|byte| byte.is_ascii_digit()))?;
    let hours = match after[digits.len()..].trim() {
        "" => hours,
        "am" if hours <= 12 => hours % 12,
        "pm" if hours <= 12 => hours % 12 + 12,
        _ => return None,
    };
    let is_pair = |part: &str| part.len() == 2 && part.bytes().all(|byte| byte.is_ascii_digit());
    let rest = digits.strip_suffix(":00").unwrap_or(digits);
    rest.split(':').all(is_pair).then(|| format!("{date}{hours:02}:{rest}"))
}

fn decimal(text: &str, span: Span) -> Box<Diagnostic> {
    error(span, format!("`{text}` is a decimal, and there are only whole numbers"))
        .help("use a smaller unit for the whole column: 2.5 hours are 150 minutes")
}

fn too_large(span: Span) -> Box<Diagnostic> {
    error(span, "this number is past the limit of 64 bits").help("use a larger unit")
}

/// A number such as `1.2E+02`. `None` if it has another form.
fn scientific(text: &str, span: Span) -> Option<Result<i64>> {
    let (mantissa, exponent) = text.split_once(['e', 'E'])?;
    let exponent = i32::from(exponent.parse::<i16>().ok()?);
    let (whole, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    whole.parse::<i64>().ok().filter(|_| fraction.bytes().all(|byte| byte.is_ascii_digit()))?;
    let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    let shift = exponent - fraction.len() as i32;
    let scale = 10i128.checked_pow(shift.unsigned_abs());
    if exponent >= ROUNDED_EXPONENT && shift > 0 && !fraction.trim_end_matches('0').is_empty() {
        return Some(Err(error(span, format!("`{text}` may be a long number that the spreadsheet has rounded"))
            .help("format the column to show all digits, and save it again")));
    }
    let value = match scale {
        _ if shift >= 0 => scale.and_then(|scale| digits.checked_mul(scale)),
        Some(scale) if digits % scale == 0 => Some(digits / scale),
        _ => return Some(Err(decimal(text, span))),
    };
    Some(value.and_then(|value| value.try_into().ok()).ok_or_else(|| too_large(span)))
}

/// `None` if it is no number at all.
pub fn integer(text: &str, span: Span) -> Option<Result<i64>> {
    if let Ok(plain) = text.parse() {
        return Some(Ok(plain));
    } else if let Some(number) = scientific(text, span) {
        return Some(number);
    }
    let narrowed: String = text.chars().map(narrow).collect();
    let unsigned = narrowed.strip_prefix(['-', '+']).unwrap_or(&narrowed);
    let is_numeric = unsigned.contains(|c: char| c.is_ascii_digit())
        && unsigned.chars().all(|c| c.is_ascii_digit() || ".,' ".contains(c));
    let (whole, fraction) = narrowed.split_once(['.', ',']).unwrap_or((&narrowed, ""));
    let is_grouped = fraction.len() == 3 || fraction.contains(['.', ',']) || narrowed.contains(['\'', ' ']);
    is_numeric.then(|| match whole.parse() {
        _ if is_grouped => Err(error(span, format!("`{text}` may have a decimal mark or a separator of thousands"))
            .help("write a whole number in digits alone")),
        Ok(whole) if fraction.bytes().all(|digit| digit == b'0') => Ok(whole),
        _ if fraction.is_empty() => Err(too_large(span)),
        _ => Err(decimal(text, span)),
    })
}

/// The looser spellings count only where a Boolean is expected.
pub fn boolean(text: &str, is_expected: bool) -> Option<bool> {
    let is_among =
        |words: &[&str]| words.iter().take(if is_expected { 4 } else { 1 }).any(|word| word.eq_ignore_ascii_case(text));
    if is_among(&["true", "yes", "y", "1"]) {
        Some(true)
    } else {
        is_among(&["false", "no", "n", "0"]).then_some(false)
    }
}

/// What a cell of unknown type means if it is no member.
pub fn yes_or_no(text: &str) -> Option<bool> {
    boolean(text, true).filter(|_| text.len() > 1)
}

/// The number of the member that is meant: the one that is written just so, or else the only one that is near enough.
pub fn member_among(members: &[String], text: &str) -> Option<i64> {
    let exact = |text: &str| (1..).zip(members).find(|(_, member)| *member == text).map(|(number, _)| number);
    exact(text).or_else(|| exact(unguarded(text))).or_else(|| {
        let key_of = |text: &str| plain_time(text).unwrap_or_else(|| folded(text));
        let key = key_of(unguarded(text));
        let mut near = (1..).zip(members).filter(|(_, member)| key_of(member) == key).map(|(number, _)| number);
        near.next().filter(|_| near.next().is_none())
    })
}
