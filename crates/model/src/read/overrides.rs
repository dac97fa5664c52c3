//! `--data` and `-D`: values that replace the file's params and enums.

use super::{Input, keys};
use crate::diagnostic::{Result, error};
use crate::source::{Sources, Span};
use crate::yaml::{self, Content, Node};

/// Later entries win.
#[derive(Default)]
pub struct Overrides(Vec<(String, Span, Node)>);

impl Overrides {
    pub fn parse(sources: &mut Sources, input: Input) -> Result<Overrides> {
        let mut found = Vec::new();
        for (name, bytes) in input.data {
            let file = yaml::text::add_file(sources, name, bytes)?;
            let root = yaml::parse(sources, file)?.ok_or_else(|| {
                error(file, "the data file is empty").help("write `name: value` for each param to replace")
            })?;
            for entry in root.entries("`name: value` for each param to replace")? {
                let entries = match (keys::canonical(&entry.0).as_str(), &entry.1.content) {
                    ("params" | "enums", Content::Map(entries)) => &entries[..],
                    (keys::SCHEMA_KEY, _) => &[],
                    _ => std::slice::from_ref(entry),
                };
                found.extend(entries.iter().map(|(key, value)| (key.as_str().to_owned(), key.span, value.clone())));
            }
        }
        for (name, value) in input.params {
            let text = yaml::text::add_file(sources, &format!("-D {name}"), value.as_bytes())?;
            let node = yaml::parse(sources, text)?.ok_or_else(|| {
                error(text, format!("no value is given for `{name}`")).help(format!("write `-D {name}=8`"))
            })?;
            found.push((name.to_string(), text, node));
        }
        Ok(Overrides(found))
    }

    pub fn check_names<'a>(&self, declared: impl Iterator<Item = &'a str> + Clone) -> Result<()> {
        let known: rustc_hash::FxHashSet<&str> = declared.clone().collect();
        match self.0.iter().find(|(name, ..)| !known.contains(name.as_str())) {
            Some((name, span, _)) => Err(error(*span, format!("the file declares no param `{name}`"))
                .help("declare it under `params`, and use it in the file")
                .suggest(name, declared)),
            None => Ok(()),
        }
    }

    /// The value to use for a declaration.
    pub fn apply(&self, key: &Node, written: &Node) -> Node {
        self.0.iter().rev().find(|(name, ..)| name == key.as_str()).map_or(written, |(.., node)| node).clone()
    }
}
