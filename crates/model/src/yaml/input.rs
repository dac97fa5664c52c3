//! The text that the parser is given, and the way back from its positions to ours.
//!
//! The parser counts characters, refuses JSON's surrogate pairs, and holds every token of a `[...]` or `{...}` in
//! memory before it reports the first.

use crate::diagnostic::{Result, past_limit};
use crate::limits;
use crate::source::Span;
use std::borrow::Cow;

pub struct ParserInput<'a> {
    pub text: Cow<'a, str>,
    file: Span,
    /// For each character of `text`, its byte in the file. Empty where the two are the same.
    bytes_at: Vec<u32>,
}

impl<'a> ParserInput<'a> {
    pub fn new(text: &'a str, file: Span) -> Result<Self> {
        check_flow_size(text, file)?;
        if text.is_ascii() && !text.contains("\\u") {
            return Ok(ParserInput { text: text.into(), file, bytes_at: Vec::new() });
        }
        let mut joined = String::new();
        let mut bytes_at = Vec::new();
        let mut resume = 0;
        for (at, c, is_quoted) in with_quotes(text) {
            if at < resume {
                continue;
            }
            match surrogate_pair(&text[at..]).filter(|_| is_quoted) {
                Some(character) => {
                    let escape = format!("\\U{:08X}", u32::from(character));
                    bytes_at.extend(std::iter::repeat_n(at as u32, escape.len()));
                    joined += &escape;
                    resume = at + PAIR_LENGTH;
                }
                None => {
                    bytes_at.push(at as u32);
                    joined.push(c);
                }
            }
        }
        Ok(ParserInput { text: joined.into(), file, bytes_at })
    }

    /// The offset in the sources of the parser's character with this index.
    pub fn offset(&self, index: usize) -> u32 {
        let byte = if self.bytes_at.is_empty() { Some(index as u32) } else { self.bytes_at.get(index).copied() };
        byte.map_or(self.file.end, |byte| (self.file.start + byte).min(self.file.end))
    }
}

/// Each character with its offset, and whether it is within double quotes on its line. One after a backslash that is
/// itself a backslash counts as outside, since it starts no escape.
fn with_quotes(text: &str) -> impl Iterator<Item = (usize, char, bool)> {
    let mut is_quoted = false;
    let mut is_escaped = false;
    text.char_indices().map(move |(at, c)| {
        let was_escaped = is_escaped;
        is_escaped = is_quoted && c == '\\' && !was_escaped;
        is_quoted = c != '\n' && is_quoted != (c == '"' && !was_escaped);
        (at, c, is_quoted && !(was_escaped && c == '\\'))
    })
}

const PAIR_LENGTH: usize = r"\ud83c\udf88".len();

/// The character that two `\u` escapes at the start of the text stand for together.
fn surrogate_pair(text: &str) -> Option<char> {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + PAIR_LENGTH / 2)?.strip_prefix("\\u")?, 16).ok();
    let character = char::decode_utf16([unit(0)?, unit(PAIR_LENGTH / 2)?]).next()?.ok()?;
    (character.len_utf16() == 2).then_some(character)
}

/// Refuses lists and mappings in brackets that hold more values than a file may have. One of `[ { , :` comes before
/// each value.
fn check_flow_size(text: &str, file: Span) -> Result<()> {
    if text.len() <= limits::YAML_VALUES {
        return Ok(());
    }
    let mut depth = 0usize;
    let mut start = 0;
    let mut values = 0usize;
    let mut last_sign = '\n';
    let mut in_comment = false;
    for (at, c, _) in with_quotes(text).filter(|&(_, _, is_quoted)| !is_quoted) {
        in_comment = c != '\n' && (in_comment || c == '#' && (at == 0 || text[..at].ends_with(char::is_whitespace)));
        match c {
            _ if in_comment || c == ' ' => continue,
            '[' | '{' if depth > 0 => (depth, values) = (depth + 1, values + 1),
            // Elsewhere a bracket is part of an expression.
            '[' | '{' if matches!(last_sign, ':' | '-' | '\n') => (depth, start) = (1, at),
            ',' | ':' if depth > 0 => values += 1,
            ']' | '}' if depth > 0 => {
                depth -= 1;
                values = values.saturating_sub(usize::from(matches!(last_sign, '[' | '{' | ',')));
            }
            _ => {}
        }
        if values > limits::YAML_VALUES {
            let bracket = file.start as usize + start;
            return Err(past_limit(Span::new(bracket, bracket + 1), limits::YAML_VALUES, "YAML values"));
        }
        last_sign = c;
    }
    Ok(())
}
