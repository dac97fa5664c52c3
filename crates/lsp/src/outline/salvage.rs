//! A tree for text that is not yet YAML. Indentation divides it into entries, and each is parsed alone.
//!
//! An entry that does not parse keeps its key. Its value is divided again, or else is taken as one text.

use cmodel_model::source::{Sources, Span};
use cmodel_model::yaml::{self, Content, Node, Style};

/// How deep the division goes. Each level parses the broken entry again.
const MOST_LEVELS: usize = 8;

#[derive(Clone, Copy)]
struct Line<'a> {
    start: usize,
    indent: usize,
    /// Without the indentation.
    text: &'a str,
}

impl Line<'_> {
    fn is_item(&self) -> bool {
        self.text == "-" || self.text.starts_with("- ")
    }

    fn end(&self) -> usize {
        self.start + self.indent + self.text.len()
    }
}

pub fn tree(sources: &Sources, whole: Span) -> Node {
    let mut lines = Vec::new();
    let mut start = whole.start as usize;
    for line in sources.text(whole).split('\n') {
        let text = line.trim_start_matches(' ');
        if !text.is_empty() && !text.starts_with('#') {
            lines.push(Line { start, indent: line.len() - text.len(), text });
        }
        start += line.len() + 1;
    }
    block(sources, &lines, 0)
}

fn text_node(sources: &Sources, start: usize, end: usize) -> Node {
    let span = Span::new(start, end);
    Node { span, content: Content::Text(sources.text(span).into(), Style::Plain) }
}

/// A mapping, or a list if the first line starts an item.
fn block(sources: &Sources, lines: &[Line], level: usize) -> Node {
    let (Some(first), Some(last)) = (lines.first(), lines.last()) else { return text_node(sources, 0, 0) };
    // A list may be indented no further than its key.
    let continues = |line: &Line| line.indent > first.indent || line.is_item() && !first.is_item();
    let mut entries = Vec::new();
    let mut items = Vec::new();
    for entry in lines.chunk_by(|_, next| continues(next)) {
        let end = entry[entry.len() - 1].end();
        match yaml::parse(sources, Span::new(entry[0].start, end)).ok().flatten().map(|node| node.content) {
            Some(Content::Map(own)) => entries.extend_from_slice(&own),
            Some(Content::List(own)) => items.extend_from_slice(&own),
            _ if first.is_item() => items.push(text_node(sources, entry[0].start, end)),
            _ => entries.extend(broken_entry(sources, entry, level)),
        }
    }
    let content = match first.is_item() {
        true => Content::List(items.into()),
        // No line has a key, so together they are one expression.
        false if entries.is_empty() => return text_node(sources, first.start, last.end()),
        false => Content::Map(entries.into()),
    };
    Node { span: Span::new(first.start, last.end()), content }
}

fn broken_entry(sources: &Sources, lines: &[Line], level: usize) -> Option<(Node, Node)> {
    let (head, body) = lines.split_first()?;
    let (written_key, rest) = head.text.split_once(": ").or_else(|| Some((head.text.strip_suffix(':')?, "")))?;
    let key_start = head.start + head.indent;
    let key_end = key_start + written_key.len();
    let key = yaml::parse(sources, Span::new(key_start, key_end)).ok()??;
    let value = if rest.trim().is_empty() && !body.is_empty() && level < MOST_LEVELS {
        block(sources, body, level + 1)
    } else {
        text_node(sources, key_end + 1, lines.last()?.end())
    };
    Some((key, value))
}
