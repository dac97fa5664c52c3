//! YAML's merge key: `<<: *other` stands for the entries of another mapping, or of a list of them.

use super::{Content, Node, Style};
use rustc_hash::FxHashSet;

type Entry = (Node, Node);

/// A mapping's own keys win over merged ones, and an earlier source over a later one.
pub fn expand(mut entries: Vec<Entry>, above: Option<&Node>) -> Vec<Entry> {
    let is_merge_key = |(key, _): &Entry| matches!(&key.content, Content::Text(text, Style::Plain) if &**text == "<<");
    let Some(at) = entries.iter().position(is_merge_key) else { return entries };
    let value = entries[at].1.clone();
    let sources = if let Content::List(items) = &value.content { &items[..] } else { std::slice::from_ref(&value) };
    let entries_of =
        |source: &Node| if let Content::Map(entries) = &source.content { Some(entries.clone()) } else { None };
    let Some(sources) = sources.iter().map(entries_of).collect::<Option<Vec<_>>>() else { return entries };
    if is_action(&value, above) {
        return entries;
    }
    let mut seen: FxHashSet<&str> = entries.iter().map(|(key, _)| key.as_str()).collect();
    let merged: Vec<Entry> =
        sources.iter().flat_map(|source| source.iter()).filter(|(key, _)| seen.insert(key.as_str())).cloned().collect();
    entries.splice(at..=at, merged);
    entries
}

/// An action may have any name, and stored files may have one that is called `<<`.
fn is_action(value: &Node, above: Option<&Node>) -> bool {
    let is_one_of = |key: &Node, words: &[&str]| words.iter().any(|word| key.as_str().eq_ignore_ascii_case(word));
    let has_keys_of_action =
        |entries: &[Entry]| entries.iter().all(|(key, _)| is_one_of(key, &["choose", "when", "cost", "set"]));
    above.is_some_and(|key| is_one_of(key, &["actions"])) && value.entries("").is_ok_and(has_keys_of_action)
}
