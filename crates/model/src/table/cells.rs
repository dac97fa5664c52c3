//! What the text of a cell means.

use crate::diagnostic::{Result, error};
use crate::source::Span;
use crate::yaml::text::narrow;
use unicode_normalization::UnicodeNormalization;

/// A spreadsheet runs a cell that starts with one of these as a formula.
const FORMULA_SIGNS: [char; 4] = ['=', '+', '-', '@'];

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

/// `None` if it is no number at all.
pub fn integer(text: &str, span: Span) -> Option<Result<i64>> {
    if let Ok(plain) = text.parse() {
        return Some(Ok(plain));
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
        _ if fraction.is_empty() => {
            Err(error(span, "this number is past the limit of 64 bits").help("use a larger unit"))
        }
        _ => Err(error(span, format!("`{text}` is a decimal, and there are only whole numbers"))
            .help("use a smaller unit for the whole column: 2.5 hours are 150 minutes")),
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

/// The number of the member that is meant: the one that is written just so, or else the only one that is near enough.
pub fn member_among(members: &[String], text: &str) -> Option<i64> {
    let exact = |text: &str| (1..).zip(members).find(|(_, member)| *member == text).map(|(number, _)| number);
    exact(text).or_else(|| exact(unguarded(text))).or_else(|| {
        let key = folded(unguarded(text));
        let mut near = (1..).zip(members).filter(|(_, member)| folded(member) == key).map(|(number, _)| number);
        near.next().filter(|_| near.next().is_none())
    })
}
