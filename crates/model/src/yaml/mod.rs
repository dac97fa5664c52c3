//! YAML as a tree of untyped text with positions.
//!
//! Scalars stay as they were written, so `no` is never a Boolean and the row `31.10` never a float.

pub mod edit;
mod input;
mod merge;
mod traps;

use crate::diagnostic::{Result, error, past_limit};
use crate::limits;
use crate::source::{Sources, Span};
use input::ParserInput;
use rustc_hash::{FxHashMap, FxHashSet};
use saphyr_parser::{Event, Parser, ScalarStyle};
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct Node {
    pub span: Span,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub enum Content {
    Text(Rc<str>, Style),
    List(Rc<[Node]>),
    /// Every key is text.
    Map(Rc<[(Node, Node)]>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Plain,
    Quoted,
    /// After `|`.
    Literal,
    /// After `>`.
    Folded,
    /// In quotes, in a file of values: it is never an expression.
    Verbatim,
}

impl Node {
    /// With all quoted text, but for the keys, taken as it is.
    pub fn verbatim(&self) -> Node {
        let content = match &self.content {
            Content::Text(text, Style::Quoted) => Content::Text(text.clone(), Style::Verbatim),
            Content::Text(..) => self.content.clone(),
            Content::List(items) => Content::List(items.iter().map(Node::verbatim).collect()),
            Content::Map(entries) => {
                Content::Map(entries.iter().map(|(key, value)| (key.clone(), value.verbatim())).collect())
            }
        };
        Node { span: self.span, content }
    }

    pub fn is_null(&self) -> bool {
        matches!(&self.content, Content::Text(text, Style::Plain) if matches!(&**text, "" | "~" | "null"))
    }

    /// The text of a scalar; nothing for a list or mapping.
    pub fn as_str(&self) -> &str {
        if let Content::Text(text, _) = &self.content { text } else { "" }
    }

    pub fn text(&self, wanted: &str) -> Result<&str> {
        match &self.content {
            Content::Text(text, _) => Ok(text),
            _ => Err(self.mismatch(wanted)),
        }
    }

    pub fn integer(&self) -> Result<i64> {
        let text = self.text("a single value")?;
        text.parse()
            .map_err(|_| error(self.span, format!("`{text}` is no 64-bit integer")).help("write a whole number"))
    }

    pub fn list(&self, wanted: &str) -> Result<&[Node]> {
        match &self.content {
            Content::List(items) => Ok(items),
            _ => Err(self.mismatch(wanted)),
        }
    }

    /// The entries of a mapping. A key with nothing under it has none.
    pub fn entries(&self, wanted: &str) -> Result<&[(Node, Node)]> {
        match &self.content {
            Content::Map(entries) => Ok(entries),
            _ if self.is_null() => Ok(&[]),
            _ => Err(traps::misread_entry(self).unwrap_or_else(|| self.mismatch(wanted))),
        }
    }

    pub fn mismatch(&self, wanted: &str) -> Box<crate::diagnostic::Diagnostic> {
        let found = match self.content {
            _ if self.is_null() => "nothing",
            Content::Text(..) => "a single value",
            Content::List(_) => "a list",
            Content::Map(_) => "a mapping",
        };
        error(self.span, format!("found {found} here")).help(format!("write {wanted}"))
    }

    /// For each byte of a scalar's text, and for its end, the offset in the sources. Quotes, escapes and folded
    /// lines make the two differ; the text is matched against the source from left to right.
    pub fn offsets(&self, sources: &Sources) -> Vec<u32> {
        let text = self.as_str();
        let source = sources.text(self.span);
        let mut at =
            usize::from(matches!(self.content, Content::Text(_, Style::Quoted | Style::Verbatim))).min(source.len());
        let mut offsets = Vec::with_capacity(text.len() + 1);
        for c in text.chars() {
            let rest = source.get(at..).unwrap_or("");
            let found =
                rest.char_indices().find(|&(_, s)| s == c || s == '\\' || c.is_whitespace() && s.is_whitespace());
            let (skipped, matched) = found.map_or((0, 0), |(skipped, s)| (skipped, s.len_utf8()));
            offsets.extend(std::iter::repeat_n(self.span.start + (at + skipped) as u32, c.len_utf8()));
            at += skipped + matched;
        }
        offsets.push(self.span.start + at as u32);
        offsets
    }
}

/// A list or mapping whose end has not been reached.
struct Open {
    start: Span,
    anchor: usize,
    children: Vec<Node>,
    values_before: usize,
    in_flow: bool,
    depth: usize,
}

/// Parses the one document in `file`; `None` if there is none.
pub fn parse(sources: &Sources, file: Span) -> Result<Option<Node>> {
    let input = ParserInput::new(sources.text(file), file)?;
    let offset = |index: usize| input.offset(index);
    let mut open: Vec<Open> = Vec::new();
    let mut anchors: FxHashMap<usize, (Node, usize, usize)> = FxHashMap::default();
    let mut root = None::<Node>;
    let mut values = 0;
    for event in Parser::new_from_str(&input.text) {
        let (event, at) = event.map_err(|fault| {
            let at = offset(fault.marker().index());
            traps::syntax_error(sources, Span { start: at, end: at }, fault.info())
        })?;
        let span = Span { start: offset(at.start.index()), end: offset(at.end.index()) };
        let in_flow = open.last().is_some_and(|parent| parent.in_flow);
        let values_before = values;
        let (node, anchor, size, depth) = match event {
            Event::Scalar(_, _, _, Some(tag))
            | Event::SequenceStart(_, Some(tag))
            | Event::MappingStart(_, Some(tag)) => {
                return Err(traps::tag(sources, span, &tag.to_string()));
            }
            Event::Scalar(text, style, anchor, None) => {
                let style = match style {
                    ScalarStyle::Plain => Style::Plain,
                    ScalarStyle::Literal => Style::Literal,
                    ScalarStyle::Folded => Style::Folded,
                    _ => Style::Quoted,
                };
                // A missing value has no place of its own; its key's is the useful one.
                let key = open
                    .last()
                    .and_then(|parent| parent.children.last())
                    .filter(|_| text.is_empty() && style == Style::Plain);
                let span = key
                    .filter(|key| sources.text(key.span.to(span)).starts_with(&format!("{}:", key.as_str())))
                    .map_or(span, |key| key.span);
                let size = 1 + if anchor > 0 { text.len() / 8 } else { 0 };
                let node = Node { span, content: Content::Text(text.as_ref().into(), style) };
                if in_flow && style == Style::Plain {
                    traps::check_flow_scalar(&node)?;
                }
                values += size;
                (node, anchor, size, 0)
            }
            Event::SequenceStart(anchor, None) | Event::MappingStart(anchor, None) => {
                if open.len() == limits::YAML_DEPTH {
                    return Err(traps::too_deep(span));
                }
                let in_flow = in_flow || sources.text(span).starts_with(['[', '{']);
                open.push(Open { start: span, anchor, children: Vec::new(), values_before, in_flow, depth: 0 });
                values += 1;
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(done) = open.pop() else { continue };
                let end = if done.in_flow { span } else { done.children.last().map_or(done.start, |last| last.span) };
                let content = if event == Event::SequenceEnd {
                    Content::List(done.children.into())
                } else {
                    mapping(done.children, open.last().and_then(|parent| parent.children.last()))?
                };
                (Node { span: done.start.to(end), content }, done.anchor, values - done.values_before, done.depth + 1)
            }
            Event::Alias(anchor) => {
                let unfinished =
                    || error(span, "this alias stands inside the value that it names").help("write the value out");
                let (node, size, depth) = anchors.get(&anchor).ok_or_else(unfinished)?.clone();
                values += size;
                (node, 0, size, depth)
            }
            _ => continue,
        };
        if values > limits::YAML_VALUES {
            return Err(past_limit(span, limits::YAML_VALUES, "YAML values, with aliases expanded"));
        }
        if open.len() + depth > limits::YAML_DEPTH {
            return Err(traps::too_deep(span));
        }
        if anchor > 0 {
            anchors.insert(anchor, (node.clone(), size, depth));
        }
        match open.last_mut() {
            Some(parent) => {
                parent.depth = parent.depth.max(depth);
                parent.children.push(node);
            }
            None if node.is_null() => {}
            None if root.is_none() => root = Some(node),
            None => {
                return Err(error(node.span, "a second YAML document starts here").help(
                    "keep one document to a file: remove the `---`, or move what follows it to a file of its own",
                ));
            }
        }
    }
    Ok(root)
}

/// `above` is the key that the mapping stands under, if it stands under one.
fn mapping(children: Vec<Node>, above: Option<&Node>) -> Result<Content> {
    let mut seen = FxHashSet::default();
    for pair in children.chunks_exact(2) {
        let key = pair[0].text("a name as the key, in quotes if it starts with a bracket")?;
        if let Some(trap) = traps::misread_entry(&pair[0]).filter(|_| pair[1].is_null()) {
            return Err(trap);
        }
        if !seen.insert(key) {
            return Err(duplicate_key(&pair[0]));
        }
    }
    let entries = children.chunks_exact(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect();
    Ok(Content::Map(merge::expand(entries, above).into()))
}

pub fn duplicate_key(key: &Node) -> Box<crate::diagnostic::Diagnostic> {
    error(key.span, format!("duplicate key: `{}` is given twice", key.as_str()))
        .help("keep one of the two, or rename one")
}

pub(crate) use traps::{check_continuation, check_list_as_text, check_list_in_block, second_dash};
