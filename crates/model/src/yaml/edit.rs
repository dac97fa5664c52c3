//! Writes new values into a file, and leaves the rest of it as it is, comments included.

use super::{Content, Node, Style};
use crate::source::{Sources, Span};
use serde_json::Value;

/// Where the value of one key stands.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// From the end of the key to the end of the value.
    span: Span,
    /// The key's indentation. `None` between braces, where there can be no block.
    indent: Option<usize>,
}

/// What takes the place of a value.
#[derive(Clone, Debug)]
pub struct Edit {
    span: Span,
    text: String,
}

impl Slot {
    /// `parent` is the mapping that has the key.
    pub fn new(sources: &Sources, parent: Span, key: &Node, value: &Node) -> Slot {
        let end = value.span.start + sources.text(value.span).trim_end().len() as u32;
        let end = if value.span == key.span { key.span.end + 1 } else { end };
        let indent = (!sources.text(parent).starts_with('{')).then(|| sources.place(key.span).column - 1);
        Slot { span: Span { start: key.span.end, end }, indent }
    }

    pub fn drawing(self, rows: &[String]) -> Edit {
        let text = match self.indent {
            Some(indent) => {
                let line = |row: &String| format!("\n{}{row}", " ".repeat(indent + 2));
                // A block's indentation is that of its first line, unless it is stated.
                let stated = if rows.first().is_some_and(|row| row.starts_with(' ')) { "2" } else { "" };
                format!(": |{stated}{}", rows.iter().map(line).collect::<String>())
            }
            None => format!(": {}", Value::from(rows.join("\n"))),
        };
        Edit { span: self.span, text }
    }

    pub fn value(self, node: &Node) -> Edit {
        Edit { span: self.span, text: format!(": {}", on_one_line(node)) }
    }
}

fn on_one_line(node: &Node) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    match &node.content {
        Content::Text(text, Style::Plain) if text.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c)) => {
            text.to_string()
        }
        Content::Text(text, _) => Value::from(&**text).to_string(),
        Content::List(items) => format!("[{}]", joined(items.iter().map(on_one_line).collect())),
        Content::Map(entries) => {
            let entry = |(key, value): &(Node, Node)| format!("{}: {}", on_one_line(key), on_one_line(value));
            format!("{{{}}}", joined(entries.iter().map(entry).collect()))
        }
    }
}

/// A file into which new clues or params are written.
#[derive(Debug)]
pub struct Template {
    pub file: Span,
    /// What makes the file say what `-D` and `--data` did. The error is a param that can't be written into it.
    pub replaced_params: Result<Vec<Edit>, String>,
}

impl Template {
    /// Its text with these edits too. `None` if its layout does not allow that.
    pub fn filled(&self, sources: &Sources, edits: impl Iterator<Item = Edit>) -> Option<String> {
        edited(sources, self.file, edits.chain(self.replaced_params.clone().ok()?).collect())
    }
}

/// The text of the file after these edits. `None` if one is out of place, as that of an alias is.
pub fn edited(sources: &Sources, file: Span, mut edits: Vec<Edit>) -> Option<String> {
    edits.sort_by_key(|edit| edit.span.start);
    let mut text = String::new();
    let mut done = file.start;
    for Edit { span, text: new } in edits {
        (done <= span.start && span.start <= span.end && span.end <= file.end).then_some(())?;
        text += sources.text(Span { start: done, end: span.start });
        text += &new;
        let rest = sources.after(span).lines().next().unwrap_or("");
        // After a block's last row, a comment would become part of that row.
        done = span.end + if new.starts_with(": |") { rest.len() as u32 } else { 0 };
    }
    text += sources.text(Span { start: done, end: file.end });
    Some(text.trim_end().to_owned() + "\n")
}
