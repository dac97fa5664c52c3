//! Bytes as people's editors save them, turned into the text that they meant.

use crate::diagnostic::{Result, error, past_limit};
use crate::limits;
use crate::source::{Sources, Span};

/// Decodes and tidies a file, adds it to `sources`, and returns its span.
pub fn add_file(sources: &mut Sources, name: &str, bytes: &[u8]) -> Result<Span> {
    if bytes.len() > limits::FILE_BYTES {
        return Err(past_limit(sources.add(name, ""), limits::FILE_BYTES, "bytes in a file"));
    }
    // Most files are plain ASCII, with nothing to decode, tidy or expand.
    if bytes.iter().all(|byte| matches!(byte, b' '..=b'~' | b'\n') && *byte != b'`')
        && let Ok(text) = str::from_utf8(bytes)
    {
        return Ok(sources.add(name, text));
    }
    let (text, valid) = decode(bytes);
    let text = tidy(&text);
    let flaw = text.find(|c: char| (c == '\u{fffd}' && !valid) || c == '\0');
    if let Some(at) = flaw.or((!valid).then_some(0)) {
        let start = sources.add(name, &text).start as usize + at;
        return Err(error(
            Span::new(start, start),
            "this is not UTF-8 or UTF-16 text: its encoding may be GBK or Latin-1",
        )
        .help("save the file with the encoding UTF-8"));
    }
    if text.trim_start().starts_with("```") {
        let start = sources.add(name, &text).start as usize + text.len() - text.trim_start().len();
        return Err(error(Span::new(start, start + 3), "this is Markdown's code fence, which is no part of YAML")
            .help("delete this line, and the one like it at the end"));
    }
    match expand_indenting_tabs(&text) {
        Ok(text) => Ok(sources.add(name, &text)),
        Err(at) => {
            let start = sources.add(name, &text).start as usize + at;
            Err(error(Span::new(start, start + 1), "this block is indented with both tabs and spaces")
                .help("indent with spaces only: how wide a tab is depends on the editor"))
        }
    }
}

/// The text, and whether every byte of it could be read.
fn decode(bytes: &[u8]) -> (String, bool) {
    let unit: fn([u8; 2]) -> u16 = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => u16::from_be_bytes,
        _ => return (String::from_utf8_lossy(bytes).into_owned(), str::from_utf8(bytes).is_ok()),
    };
    let units: Vec<u16> = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect();
    (String::from_utf16_lossy(&units), String::from_utf16(&units).is_ok() && bytes.len().is_multiple_of(2))
}

fn tidy(text: &str) -> String {
    let plain = |c: char| match c {
        '\r' => Some('\n'),
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => Some(' '),
        '\u{feff}' | '\u{200b}' | '\u{2060}' => None,
        c => Some(c),
    };
    // Old Windows tools end a file with Ctrl-Z.
    text.trim_end_matches('\u{1a}').replace("\r\n", "\n").chars().filter_map(plain).collect()
}

/// YAML forbids tabs in indentation. Where a top-level block uses nothing else, their width can't matter.
/// The error is the offset of a line that starts with the other kind of indentation.
fn expand_indenting_tabs(text: &str) -> std::result::Result<String, usize> {
    let is_json = text.trim_start().starts_with(['{', '[']);
    let mut expanded = String::with_capacity(text.len());
    let mut offset = 0;
    let mut block_indent = None;
    for line in text.split_inclusive('\n') {
        match line.chars().next() {
            _ if line.trim().is_empty() || line.starts_with('#') => {}
            Some(first @ (' ' | '\t')) if *block_indent.get_or_insert(first) != first && !is_json => {
                return Err(offset);
            }
            Some(' ' | '\t') => {}
            _ => block_indent = None,
        }
        let rest = line.trim_start_matches('\t');
        if line.trim().is_empty() && rest.len() < line.len() {
            expanded.push('\n');
        } else {
            expanded.extend(std::iter::repeat_n("    ", line.len() - rest.len()));
            expanded.push_str(rest);
        }
        offset += line.len();
    }
    Ok(expanded)
}

/// The ASCII character that a full-width one stands for.
pub fn narrow(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((c as u32 - 0xfee0) as u8),
        '\u{2212}' => '-',
        c => c,
    }
}

/// Refuses full-width punctuation in a name or an expression.
pub fn check_punctuation(text: &str, span_of: impl Fn(usize, usize) -> Span) -> Result<()> {
    let Some((at, wide, plain)) = wide_punctuation(text) else { return Ok(()) };
    let space = if matches!(plain, ',' | ':') { ", with a space after it" } else { "" };
    Err(error(span_of(at, at + wide.len_utf8()), format!("`{wide}` is full-width punctuation"))
        .help(format!("write `{plain}`{space}")))
}

/// Full-width punctuation, which looks like YAML's own but is not, and what to write instead.
pub fn wide_punctuation(text: &str) -> Option<(usize, char, char)> {
    text.char_indices().find_map(|(at, c)| match c {
        '，' | '：' | '；' | '（' | '）' | '［' | '］' | '｛' | '｝' | '｜' => Some((at, c, narrow(c))),
        '、' => Some((at, c, ',')),
        '。' => Some((at, c, '.')),
        '【' => Some((at, c, '[')),
        '】' => Some((at, c, ']')),
        _ => None,
    })
}
