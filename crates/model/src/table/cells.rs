//! What the text of a cell means.

use crate::diagnostic::{Result, error};
use crate::quantity::Amount;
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

/// Whether it is words of ASCII with single spaces between them, as most cells are.
fn is_plain(text: &str) -> bool {
    text.split(' ').all(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_graphic()))
}

/// Text without the differences that can't be seen: padding, kinds of space, and how accents are encoded.
pub fn tidy(text: &str) -> String {
    if is_plain(text) {
        return text.to_owned();
    }
    let visible: String = text.nfc().filter(|c| !matches!(c, '\u{feff}' | '\u{200b}' | '\u{2060}')).collect();
    visible.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The same, and without letter case or the curls that a word processor gives an apostrophe.
pub fn folded(text: &str) -> String {
    if is_plain(text) {
        return text.to_ascii_lowercase();
    }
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

/// A date or a time in our own spelling, if the text has one reading: `9:00:00` and `9:00 AM` are both `09:00`.
pub fn plain_moment(text: &str) -> Option<String> {
    Amount::of_plain(text)?.ok().filter(|amount| !amount.quantity.is_decimal()).map(|amount| amount.to_string())
}

/// As spreadsheets write true and false in some languages.
const TRUTHS: [[&str; 2]; 4] = [["true", "false"], ["wahr", "falsch"], ["vrai", "faux"], ["verdadero", "falso"]];
const ANSWERS: [[&str; 2]; 5] = [["yes", "no"], ["ja", "nein"], ["oui", "non"], ["sí", "no"], ["是", "否"]];
const MARKS: [[&str; 2]; 4] = [["y", "n"], ["1", "0"], ["x", "-"], ["✓", "."]];

fn truth_among(pairs: &[[&str; 2]], text: &str) -> Option<bool> {
    pairs.iter().find_map(|pair| pair.iter().position(|word| word.eq_ignore_ascii_case(text))).map(|at| at == 0)
}

/// The looser spellings count only where a Boolean is expected.
pub fn boolean(text: &str, is_expected: bool) -> Option<bool> {
    if is_expected { yes_or_no(text).or_else(|| truth_among(&MARKS, text)) } else { truth_among(&TRUTHS[..1], text) }
}

/// What a cell of unknown type means if it is no member.
pub fn yes_or_no(text: &str) -> Option<bool> {
    truth_among(&TRUTHS, text).or_else(|| truth_among(&ANSWERS, text))
}

/// The number of the member that is meant: the one that is written just so, or else the only one that is near enough.
pub fn member_among(members: &[String], text: &str) -> Option<i64> {
    let exact = |text: &str| (1..).zip(members).find(|(_, member)| *member == text).map(|(number, _)| number);
    exact(text).or_else(|| exact(unguarded(text))).or_else(|| {
        let key_of = |text: &str| plain_moment(text).unwrap_or_else(|| folded(text));
        let key = key_of(unguarded(text));
        let mut near = (1..).zip(members).filter(|(_, member)| key_of(member) == key).map(|(number, _)| number);
        near.next().filter(|_| near.next().is_none())
    })
}
