//! The one change that the page makes to a file's text: a river's numbers.

use crate::source::{Sources, Span};
use crate::yaml::{self, Node};

fn entry(node: &Node, matches: impl Fn(&Node) -> bool) -> Option<&Node> {
    node.entries("").ok()?.iter().find(|entry| matches(&entry.0)).map(|entry| &entry.1)
}

/// A river file with another head count for a group, or without one, another number of seats.
pub fn resized(text: &str, group: Option<&str>, count: i64) -> Option<String> {
    let mut sources = Sources::default();
    let file = crate::text::add_file(&mut sources, "", text.as_bytes()).ok()?;
    let root = yaml::parse(&sources, file).ok()??;
    let section = |start: &str| entry(&root, |key| key.as_str().to_lowercase().starts_with(start));
    let old = match group {
        Some(group) => entry(section("travel")?, |key| key.as_str() == group)?.span,
        None => section("seats")?.span,
    };
    Some(format!(
        "{}{count}{}",
        sources.text(Span { end: old.start, ..file }),
        sources.text(Span { start: old.end, ..file })
    ))
}
