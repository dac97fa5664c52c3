//! `--data` and `-D`: values that replace the file's params and enums.

use super::{Data, Input, drawing, keys};
use crate::diagnostic::{Result, error};
use crate::source::{Sources, Span};
use crate::table::{self, Param};
use crate::yaml::edit::{Edit, Slot};
use crate::yaml::{self, Content, Node};
use cmodel_work::Usage;

/// What takes the place of a declaration's value.
#[derive(Clone)]
pub enum Replacement {
    Yaml(Node),
    /// A file or a drawing that is not YAML, whose meaning follows from what it replaces: its sheets, each with its name.
    Text {
        sheets: Vec<(String, Span)>,
        is_spreadsheet: bool,
    },
}

#[derive(Default)]
pub struct Overrides {
    /// Later entries win.
    entries: Vec<(String, Span, Replacement)>,
    /// The name of a workbook that was to fill every table.
    workbook: Option<String>,
}

/// Whether a table is a grid with heads on both sides.
pub fn is_matrix(table: &Node) -> bool {
    keys::value(table, "rows").or(keys::value(table, "columns")).is_some()
}

/// The params that are tables.
fn tables(root: &Node) -> Vec<Param<'_>> {
    let params = keys::value(root, "params").and_then(|params| params.entries("").ok()).unwrap_or_default();
    let tables = params.iter().filter(|(_, written)| keys::value(written, "table").is_some());
    tables.map(|(key, written)| Param { name: key.as_str(), is_matrix: is_matrix(written) }).collect()
}

fn of_sheets(sheets: Vec<(String, Span)>, file: &str) -> (Span, Replacement) {
    let start = Span { end: sheets[0].1.start, ..sheets[0].1 };
    (start, Replacement::Text { sheets, is_spreadsheet: table::is_spreadsheet(file) })
}

fn is_yaml(name: &str) -> bool {
    [".yaml", ".yml", ".json"].iter().any(|extension| name.to_lowercase().ends_with(extension))
}

fn document(sources: &mut Sources, data: &Data) -> Result<Node> {
    let file = crate::text::add_file(sources, data.name, data.bytes)?;
    yaml::parse(sources, file)?
        .map(|node| if data.is_of_values { node.verbatim() } else { node })
        .ok_or_else(|| error(file, "the data file is empty").help("write `name: value` for each param to replace"))
}

/// A file for one param.
fn replacement(sources: &mut Sources, data: &Data, param: Param) -> Result<(Span, Replacement)> {
    if is_yaml(table::file_and_sheet(data.name).0) {
        return document(sources, data).map(|node| (node.span, Replacement::Yaml(node)));
    }
    table::add_file_for(sources, data.name, data.bytes, Some(param)).map(|sheets| of_sheets(sheets, data.name))
}

/// Whether a value for `clues` is the drawing itself, rather than YAML that holds one. YAML would misread the drawing:
/// it folds lines, takes `#` for a comment, and `...` for the end of a document.
fn is_bare_drawing(value: &str) -> bool {
    let value = value.trim_start();
    !(value.is_empty() || value.starts_with(['[', '"', '\'', '|']) || value.starts_with("- ") || value.contains(':'))
}

/// The value of `-D`.
fn typed(sources: &mut Sources, name: &str, value: &str, is_clues: bool) -> Result<(Span, Replacement)> {
    let text = crate::text::add_file(sources, &format!("-D {name}"), value.as_bytes())?;
    if is_clues && is_bare_drawing(value) {
        return Ok((text, Replacement::Text { sheets: vec![(String::new(), text)], is_spreadsheet: false }));
    }
    let node = yaml::parse(sources, text)?.ok_or_else(|| {
        error(text, format!("no value is given for `{name}`")).help(Usage::ParamAsNumber(name.to_owned()))
    })?;
    Ok((text, Replacement::Yaml(node)))
}

impl Overrides {
    /// `root` is the model file's.
    pub fn parse(sources: &mut Sources, input: Input, root: &Node) -> Result<Overrides> {
        let mut found = Vec::new();
        let mut workbook = None;
        let tables = tables(root);
        for data in input.data {
            if let Some(name) = data.param {
                let param = tables.iter().copied().find(|table| table.name == name);
                let (span, replacement) =
                    replacement(sources, data, param.unwrap_or(Param { name, is_matrix: false }))?;
                found.push((name.to_owned(), span, replacement));
                continue;
            } else if table::is_workbook(data.name) && !tables.is_empty() {
                let all = table::add_named_sheets(sources, data.name, data.bytes, &tables)?;
                for (table, sheets) in tables.iter().zip(all).filter(|(_, sheets)| !sheets.is_empty()) {
                    let (span, replacement) = of_sheets(sheets, data.name);
                    found.push((table.name.to_owned(), span, replacement));
                }
                workbook = Some(data.name.to_owned());
                continue;
            } else if table::is_spreadsheet(data.name) {
                return Err(error(
                    sources.add(data.name, ""),
                    "a table replaces one param, and this does not say which",
                )
                .help(Usage::NameTheParam(data.name.to_owned())));
            }
            for entry in document(sources, data)?.entries("`name: value` for each param to replace")? {
                let entries = match (keys::canonical(&entry.0).as_str(), &entry.1.content) {
                    ("params" | "enums", Content::Map(entries)) => &entries[..],
                    (keys::SCHEMA_KEY, _) => &[],
                    _ => std::slice::from_ref(entry),
                };
                found.extend(
                    entries
                        .iter()
                        .map(|(key, value)| (key.as_str().to_owned(), key.span, Replacement::Yaml(value.clone()))),
                );
            }
        }
        let clues = keys::value(root, "clues").and_then(|clues| clues.entries("").ok()).unwrap_or_default();
        for &(name, value) in input.params {
            let (span, replacement) = typed(sources, name, value, clues.iter().any(|(key, _)| key.as_str() == name))?;
            found.push((name.to_owned(), span, replacement));
        }
        Ok(Overrides { entries: found, workbook })
    }

    pub fn workbook(&self) -> Option<&str> {
        self.workbook.as_deref()
    }

    pub fn check_names<'a>(&self, declared: impl Iterator<Item = &'a str> + Clone) -> Result<()> {
        let known: rustc_hash::FxHashSet<&str> = declared.clone().collect();
        match self.entries.iter().find(|(name, ..)| !known.contains(name.as_str())) {
            Some((name, span, _)) => Err(error(*span, format!("the file declares no param `{name}`"))
                .help("declare it under `params`, and use it in the file")
                .suggest(name, declared)),
            None => Ok(()),
        }
    }

    /// What writes them into the file. The error is the name of one that has no form there.
    pub fn as_edits(&self, sources: &Sources, root: &Node) -> std::result::Result<Vec<Edit>, String> {
        let mut edits = Vec::new();
        for section in ["params", "enums"].into_iter().filter_map(|name| keys::value(root, name)) {
            for (key, written) in section.entries("").unwrap_or_default() {
                // With other keys beside it, `words` is a member, and this is a mapping.
                let words =
                    keys::entry(written, "words").filter(|_| written.entries("").is_ok_and(|all| all.len() == 1));
                if let (Some(replacement), Some(own)) = (self.of(key), words) {
                    let slot = Slot::new(sources, written.span, &own.0, &own.1);
                    edits.push(match replacement {
                        Replacement::Yaml(node) => slot.value(keys::value(&node, "words").unwrap_or(&node)),
                        Replacement::Text { sheets, is_spreadsheet } => {
                            let words = table::only_sheet(&sheets)
                                .and_then(|sheet| table::saved_words(sources, key.as_str(), sheet, is_spreadsheet));
                            let words = words.map_err(|_| key.as_str().to_owned())?;
                            slot.drawing(&Vec::from_iter(words.into_iter().map(|word| word.text)))
                        }
                    });
                    continue;
                }
                let drawing = keys::entry(written, "grid").or(keys::entry(written, "rooms"));
                edits.push(match (self.of(key), drawing) {
                    (None, _) => continue,
                    (Some(Replacement::Yaml(node)), _) => Slot::new(sources, section.span, key, written).value(&node),
                    (Some(Replacement::Text { sheets, is_spreadsheet }), Some((own_key, own))) => {
                        let rows = drawing::saved_fields(sources, &sheets, is_spreadsheet, own_key, own)
                            .ok()
                            .and_then(|rows| drawing::written_rows(&rows))
                            .ok_or_else(|| key.as_str().to_owned())?;
                        Slot::new(sources, written.span, own_key, own).drawing(&rows)
                    }
                    _ => return Err(key.as_str().to_owned()),
                });
            }
        }
        Ok(edits)
    }

    /// Takes out those that name one of these entries.
    pub fn split_off(&mut self, entries: &[(Node, Node)]) -> Overrides {
        let is_named = |name: &str| entries.iter().any(|(key, _)| key.as_str() == name);
        Overrides { entries: self.entries.extract_if(.., |(name, ..)| is_named(name)).collect(), workbook: None }
    }

    pub fn first_place(&self) -> Option<Span> {
        self.entries.first().map(|(_, span, _)| *span)
    }

    pub fn of(&self, key: &Node) -> Option<Replacement> {
        self.entries.iter().rev().find(|(name, ..)| name == key.as_str()).map(|(.., replacement)| replacement.clone())
    }
}
