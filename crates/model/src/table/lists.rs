//! Finds where the members start in a file that lists them, below any title and head.

use super::cells::{folded, head_key};
use super::rows::Cell;
use crate::diagnostic::{Result, error};
use crate::source::Sources;

/// What people write above a list of names. A plural in `s` counts too.
const HEAD_WORDS: [&str; 34] = [
    "name",
    "firstname",
    "lastname",
    "surname",
    "id",
    "code",
    "number",
    "label",
    "title",
    "value",
    "item",
    "list",
    "member",
    "person",
    "people",
    "staff",
    "employee",
    "worker",
    "student",
    "participant",
    "player",
    "guest",
    "who",
    "namen",
    "naam",
    "nom",
    "nombre",
    "nome",
    "имя",
    "姓名",
    "名字",
    "名称",
    "名前",
    "氏名",
];

/// How many rows of a title may lie above the head.
const MOST_TITLE_ROWS: usize = 3;

/// Whether the text is this name or its plural.
pub fn is_called(text: &str, name: &str) -> bool {
    let text = head_key(text.trim_end_matches(':'));
    let name = head_key(name);
    let is_plural = |long: &str, short: &str| long.strip_prefix(short).is_some_and(|end| ["s", "es"].contains(&end));
    text == name || is_plural(&text, &name) || is_plural(&name, &text)
}

/// `Name`, `Nurses` or `Nurse ID`, for an enum `Nurse`.
fn is_head(text: &str, name: &str) -> bool {
    let is_head_word = |word: &str| is_called(word, name) || HEAD_WORDS.iter().any(|head| is_called(word, head));
    let is_filler = |word: &str| ["of", "the", "full", "no."].contains(&word);
    let text = folded(text);
    let mut words = text.split([' ', '_', '-']).filter(|word| !is_filler(word)).peekable();
    text.ends_with(':') || is_head_word(&text) || words.peek().is_some() && words.all(is_head_word)
}

/// How many of a column's first cells are no members of the enum `name`. `is_known` tells the members that the model
/// itself has written.
pub fn heading_length(
    sources: &Sources,
    column: &[Cell],
    name: &str,
    is_known: impl Fn(&str) -> bool,
) -> Result<usize> {
    let [first, rest @ ..] = column else { return Ok(0) };
    if head_key(&first.text) == head_key(name) {
        return Ok(1);
    } else if is_known(&first.text) {
        return Ok(0);
    }
    let line = |cell: &Cell| sources.place(cell.span).line;
    let is_set_apart = |at: usize| column.get(at + 1).is_some_and(|next| line(next) > line(&column[at]) + 1);
    let is_title = |at: usize| is_set_apart(at) || column[at].text.contains(' ');
    let mut heads = (0..column.len()).filter(|&at| is_head(&column[at].text, name) && !is_known(&column[at].text));
    let starts_with_digit = |cell: &Cell| cell.text.starts_with(|c: char| c.is_ascii_digit());
    let path = std::path::Path::new(sources.place(first.span).file);
    let file_name = path.file_stem().and_then(|stem| stem.to_str()).unwrap_or("");
    let reason = match (heads.next(), heads.next()) {
        (Some(at), None) if at <= MOST_TITLE_ROWS && (0..at).all(is_title) => return Ok(at + 1),
        (Some(0), Some(1)) if is_title(0) => return Ok(2),
        (Some(0), Some(_)) => "such words often head a list",
        _ if !rest.is_empty() && is_called(&first.text, file_name) => "the file is named after it",
        _ if rest.len() > 1 && is_set_apart(0) && !is_set_apart(1) => "an empty row sets it apart",
        _ if rest.len() > 1 && !starts_with_digit(first) && rest.iter().all(starts_with_digit) => {
            "all the others start with a digit"
        }
        _ => return Ok(0),
    };
    Err(error(first.span, format!("`{}` may be a head and no member, since {reason}", first.text))
        .help(format!("if it is a head, write `{name}` in its place; if it is a member, add a row `{name}` above it")))
}
