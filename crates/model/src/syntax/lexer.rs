//! Splits an expression into tokens, and names the signs that other languages use instead of ours.

use super::{Name, date_length};
use crate::diagnostic::{Result, error, past_limit};
use crate::limits;
use crate::quantity::{Amount, Misspelling, Quantity, Unit};
use crate::source::Span;
use crate::text::{check_punctuation, narrow};

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// Unsigned, so that the least 64-bit integer can be written.
    Int(u64),
    Amount(Amount),
    Name(Name),
    /// In quotes, or a date that does not start with its year.
    Text(Name),
    /// An operator, a bracket or a keyword.
    Sign(&'static str),
    End,
}

pub const KEYWORDS: [&str; 13] =
    ["and", "or", "not", "in", "if", "else", "for", "true", "false", "True", "False", "TRUE", "FALSE"];

/// Spellings and what they stand for, longest first.
const SIGNS: [(&str, &str); 29] = [
    ("<->", "<->"),
    ("->", "->"),
    ("==", "=="),
    ("!=", "!="),
    ("<=", "<="),
    (">=", ">="),
    ("..", ".."),
    ("**", "**"),
    ("//", "//"),
    ("=", "=="),
    ("<", "<"),
    (">", ">"),
    ("+", "+"),
    ("-", "-"),
    ("*", "*"),
    ("/", "/"),
    ("%", "%"),
    ("(", "("),
    (")", ")"),
    ("[", "["),
    ("]", "]"),
    (",", ","),
    (".", "."),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("×", "*"),
    ("÷", "/"),
    ("→", "->"),
];

/// Signs that are not ours, longest first, with what to write instead.
const STRANGERS: [(&[&str], &str); 13] = [
    (&["<=>"], "write `<->` for equivalence"),
    (&["..."], "a range has two dots: `1..9`"),
    (&["=>"], "write `->` for implication, or `>=` for at least"),
    (&["=<"], "write `<=`"),
    (&["<>", "=/="], "write `!=`"),
    (&["&&", "/\\", "&"], "write `and`"),
    (&["||", "\\/", "|"], "write `or`, or `abs(x)` for an absolute value"),
    (&["!", "~", "¬"], "write `not`"),
    (&["^"], "write `**` for a power"),
    (&["{", "}"], "write a list with square brackets: `[1, 2, 3]`"),
    (&["“", "”", "‘", "’"], "these are curly quotes: write straight ones (\")"),
    (&["–", "—"], "this is a dash: write the minus sign `-`"),
    (&[":"], "write a slice as `x[1..3]`, and a space after the colon of `name: expression`"),
];

pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.contains(&word)
}

fn starts_name(c: char) -> bool {
    c == '_' || unicode_ident::is_xid_start(c)
}

pub fn continues_name(c: char) -> bool {
    unicode_ident::is_xid_continue(c)
}

pub fn is_name(word: &str) -> bool {
    word.starts_with(starts_name) && word.chars().all(continues_name) && !is_keyword(word)
}

/// `offsets` gives the source offset of each byte of `text`.
pub fn tokens(text: &str, offsets: &[u32]) -> Result<Vec<(Token, Span)>> {
    let span = |start: usize, end: usize| {
        let last = text[..end].chars().next_back().map_or(0, char::len_utf8);
        Span { start: offsets[start], end: (offsets[end - last] + last as u32).max(offsets[start]) }
    };
    let check_up_to_quote = |from: usize| {
        let unquoted = text[from..].split(['"', '\'']).next().unwrap_or("");
        check_punctuation(unquoted, |start, end| span(from + start, from + end))
    };
    check_up_to_quote(0)?;
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let word = &rest[..rest.find(|c| !continues_name(c)).unwrap_or(rest.len())];
        let (token, length) = if first.is_whitespace() {
            at += first.len_utf8();
            continue;
        } else if let Some(length) = first.is_ascii_digit().then(|| date_length(rest)).flatten() {
            date(rest, length, |length| span(at, at + length))?
        } else if narrow(first).is_ascii_digit() {
            number(word, rest, |length| span(at, at + length))?
        } else if matches!(first, '"' | '\'') {
            let (token, length) = quoted(rest, first, span(at, at + 1))?;
            check_up_to_quote(at + length)?;
            (token, length)
        } else if starts_name(first) {
            let keyword = KEYWORDS.iter().find(|&&keyword| keyword == word);
            (keyword.map_or_else(|| Token::Name(word.into()), |keyword| Token::Sign(keyword)), word.len())
        } else {
            sign(rest, |length| span(at, at + length))?
        };
        tokens.push((token, span(at, at + length)));
        if tokens.len() > limits::OPERATIONS {
            return Err(past_limit(span(at, at + length), limits::OPERATIONS, "operations in a model"));
        }
        at += length;
    }
    let end = tokens.last().map_or(offsets[0], |(_, span)| span.end);
    tokens.push((Token::End, Span { start: end, end }));
    Ok(tokens)
}

/// Within quotes, the quote itself is written twice.
fn quoted(rest: &str, quote: char, opening: Span) -> Result<(Token, usize)> {
    let mut text = String::new();
    let mut chars = rest.char_indices().skip(1).peekable();
    while let Some((at, c)) = chars.next() {
        if c == quote && chars.next_if(|&(_, next)| next == quote).is_none() {
            return Ok((Token::Text(text.into()), at + 1));
        }
        text.push(c);
    }
    Err(error(opening, "this quote is never closed")
        .help("put a member that is not a name in quotes: `\"Mary O'Neil\"`"))
}

fn amount(text: &str, span: Span) -> Result<Token> {
    let digits: String = text.chars().map(narrow).filter(|&c| c != '_').collect();
    let found = Amount::of_plain(&digits).ok_or_else(|| {
        error(span, format!("`{text}` is no decimal, date or time"))
            .help("write a decimal as `7.5`, a time as `08:30`, and a slice as `x[1..3]`")
    })?;
    match found.map_err(|fault| fault.at(text, span))? {
        Amount { quantity: Quantity::Decimal(unit), .. } if unit.places > Unit::MOST_PLACES => {
            Err(Misspelling::TooManyDigits.at(text, span))
        }
        amount => Ok(Token::Amount(amount)),
    }
}

/// The length of the digits and colons that start the text, if they hold a time.
fn time_length(text: &str) -> Option<usize> {
    let run = &text[..text.find(|c: char| !c.is_ascii_digit() && c != ':').unwrap_or(text.len())];
    Some(run.trim_end_matches(':')).filter(|run| run.contains(':')).map(str::len)
}

/// The date of this length that starts the text, with any time after it.
fn date(rest: &str, length: usize, span: impl Fn(usize) -> Span) -> Result<(Token, usize)> {
    let is_year_first = rest.find('-') == Some(4) && rest[..length].matches('-').count() == 2;
    if !is_year_first {
        return Ok((Token::Text(rest[..length].into()), length));
    }
    let time = rest[length..].strip_prefix([' ', 'T']).and_then(time_length);
    let length = length + time.map_or(0, |time| 1 + time);
    Ok((amount(&rest[..length], span(length))?, length))
}

/// The integer, decimal or time that starts the text with this word.
fn number(word: &str, rest: &str, span: impl Fn(usize) -> Span) -> Result<(Token, usize)> {
    let digits: String = word.chars().map(narrow).filter(|&c| c != '_').collect();
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(error(span(word.len()), format!("`{word}` is neither a number nor a name"))
            .help("write numbers in decimal digits, and a product with `*`: `2 * x`"));
    } else if let Some(length) = time_length(rest) {
        return Ok((amount(&rest[..length], span(length))?, length));
    }
    let after_point =
        |text| str::strip_prefix(text, |c| narrow(c) == '.').filter(|after| !after.starts_with(|c| narrow(c) == '.'));
    let Some(fraction) = after_point(&rest[word.len()..]) else {
        return digits.parse().map(|value| (Token::Int(value), word.len())).map_err(|_| too_large(span(word.len())));
    };
    let after = fraction.trim_start_matches(|c| narrow(c).is_ascii_digit() || c == '_');
    let length = rest.len() - after.len();
    if after.len() == fraction.len() || after_point(after).is_some() || after.starts_with(starts_name) {
        return Err(misshapen_decimal(span(length)));
    }
    Ok((amount(&rest[..length], span(length))?, length))
}

pub fn misshapen_decimal(span: Span) -> Box<crate::diagnostic::Diagnostic> {
    error(span, "this is neither a decimal nor a date")
        .help("write a decimal with digits on both sides of one point, `0.5`, and a date as `2027-02-01`")
}

pub fn too_large(span: Span) -> Box<crate::diagnostic::Diagnostic> {
    error(span, "this number is past the limit of 64 bits").help("use a larger unit")
}

fn sign(rest: &str, span: impl Fn(usize) -> Span) -> Result<(Token, usize)> {
    let ahead: String = rest.chars().take(3).map(narrow).collect();
    let length = |spelling: &str| rest.chars().take(spelling.chars().count()).map(char::len_utf8).sum();
    let ours = SIGNS.iter().find(|(spelling, _)| ahead.starts_with(spelling));
    let strangers =
        STRANGERS.iter().flat_map(|(spellings, help)| spellings.iter().map(move |spelling| (spelling, help)));
    let stranger = strangers.into_iter().find(|(spelling, _)| ahead.starts_with(*spelling));
    match (ours, stranger) {
        (_, Some((spelling, help))) if ours.is_none_or(|ours| ours.0.len() < spelling.len()) => {
            Err(error(span(length(spelling)), format!("`{spelling}` is not part of the language")).help(*help))
        }
        (Some((spelling, sign)), _) => Ok((Token::Sign(sign), length(spelling))),
        _ => {
            let c = rest.chars().next().unwrap_or(' ');
            Err(error(span(c.len_utf8()), format!("unexpected character `{c}` (U+{:04X})", c as u32))
                .help("remove it; docs/reference.md lists the operators"))
        }
    }
}
