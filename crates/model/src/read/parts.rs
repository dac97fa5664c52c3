//! The parts of a file that set its puzzle: drawings, numbers and lists of numbers. A host that hides the file's text
//! edits these. They are read from the YAML alone, so a puzzle that is half entered still has them.

use super::{drawing, keys};
use crate::clues::{BLANK, lines_of};
use crate::source::{Sources, Span};
use crate::yaml::edit::{Slot, edited};
use crate::yaml::{self, Content, Node, Style};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum PartForm {
    /// A drawing under `clues`.
    Clues,
    Grid,
    Rooms,
    Number,
    List,
    Lists,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Part {
    pub name: String,
    pub form: PartForm,
    /// Row by row, as they are written. A number or a list is one row.
    pub cells: Vec<Vec<String>>,
    /// The signs that a drawing's legend explains.
    pub legend: Vec<String>,
    /// Whether a drawing may have another size.
    pub is_resizable: bool,
    /// For lists that the picture writes in a margin: 0 if there is one for each row, and 1 if for each column.
    pub axis: Option<usize>,
}

fn whole_number(node: &Node) -> Option<String> {
    matches!(node.content, Content::Text(..))
        .then(|| node.as_str().parse::<u32>().ok().map(|number| number.to_string()))?
}

fn items<T>(node: &Node, read: impl Fn(&Node) -> Option<T>) -> Option<Vec<T>> {
    let Content::List(items) = &node.content else { return None };
    items.iter().map(read).collect()
}

fn numbers(node: &Node) -> Option<(PartForm, Vec<Vec<String>>)> {
    let list = |node: &Node| items(node, whole_number);
    whole_number(node)
        .map(|number| (PartForm::Number, vec![vec![number]]))
        .or_else(|| Some((PartForm::List, vec![list(node)?])))
        .or_else(|| Some((PartForm::Lists, items(node, list)?)))
}

/// The entry of a section as a part, if it is one.
fn part(sources: &Sources, section: &Node, (key, value): &(Node, Node), is_clues: bool) -> Option<(Part, Slot)> {
    let legend = keys::value(value, "legend").and_then(|legend| legend.entries("").ok()).unwrap_or_default();
    let legend = Vec::from_iter(legend.iter().map(|(sign, _)| sign.as_str().to_owned()));
    let rooms = keys::entry(value, "rooms");
    let (parent, own_key, own) = match rooms.or(keys::entry(value, "grid")) {
        Some((own_key, own)) => (value.span, own_key, own),
        None => (section.span, key, value),
    };
    let (form, cells) = if is_clues || parent != section.span {
        let rows = drawing::fields(sources, own_key, own, &|_| true).ok()?;
        let cells = rows.into_iter().map(|row| row.into_iter().map(|field| field.text).collect()).collect();
        let of_param = if rooms.is_some() { PartForm::Rooms } else { PartForm::Grid };
        (if is_clues { PartForm::Clues } else { of_param }, cells)
    } else {
        numbers(value)?
    };
    let is_resizable = match form {
        PartForm::Clues => keys::entry(value, "size").is_some(),
        PartForm::Grid | PartForm::Rooms => true,
        PartForm::Number | PartForm::List | PartForm::Lists => false,
    };
    let part = Part { name: key.as_str().to_owned(), form, cells, legend, is_resizable, axis: None };
    Some((part, Slot::new(sources, parent, own_key, own)))
}

/// The file's place among the sources, and its parts. `None` if it is no YAML.
fn read(sources: &mut Sources, text: &str) -> Option<(Span, Vec<(Part, Slot)>)> {
    let file = crate::text::add_file(sources, "", text.as_bytes()).ok()?;
    let root = yaml::parse(sources, file).ok()??;
    let mut parts = Vec::new();
    for name in ["clues", "params"] {
        let Some(section) = keys::value(&root, name) else { continue };
        let entries = section.entries("").unwrap_or_default();
        parts.extend(entries.iter().filter_map(|entry| part(sources, section, entry, name == "clues")));
    }
    let notes = ["row_notes", "column_notes"].map(|layer| keys::value(keys::value(&root, "picture")?, layer));
    for (part, _) in parts.iter_mut().filter(|(part, _)| part.form == PartForm::Lists) {
        part.axis = notes.iter().position(|note| note.is_some_and(|note| note.as_str() == part.name));
    }
    Some((file, parts))
}

pub fn parts(text: &str) -> Vec<Part> {
    read(&mut Sources::default(), text).into_iter().flat_map(|(_, parts)| parts).map(|(part, _)| part).collect()
}

/// The file with other cells in one part. `None` if it has no such part, or its layout does not allow the change.
pub fn with_part(text: &str, name: &str, cells: &[Vec<String>]) -> Option<String> {
    let mut sources = Sources::default();
    let (file, parts) = read(&mut sources, text)?;
    let (part, slot) = parts.into_iter().find(|(part, _)| part.name == name)?;
    let node = |content| Node { content, span: Span::START };
    let number = |cell: &String| node(Content::Text(cell.as_str().into(), Style::Plain));
    let list = |row: &Vec<String>| node(Content::List(row.iter().map(number).collect()));
    let edit = match part.form {
        PartForm::Clues | PartForm::Grid | PartForm::Rooms => {
            let sign = |cell: &String| cell.split_whitespace().next().unwrap_or(BLANK).to_owned();
            let signs = Vec::from_iter(cells.iter().flatten().map(sign));
            slot.drawing(&lines_of(&signs, cells.first()?.len().max(1)))
        }
        PartForm::Number => slot.value(&number(cells.first()?.first()?)),
        PartForm::List => slot.value(&list(cells.first()?)),
        PartForm::Lists => slot.value(&node(Content::List(cells.iter().map(list).collect()))),
    };
    edited(&sources, file, vec![edit])
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = "clues:\n  x: |\n    1.\n    ..\nparams:\n  n: 3 # kept\n  sizes: [1, 2]\n  runs: [[1], []]\n  \
                        derived: n + 1\n  map: {legend: {g: 1}, grid: \"g#\\n..\"}\npicture: {row_notes: runs}\n";

    #[test]
    fn each_part_reads_back_what_was_written_into_it() {
        let own = parts(FILE);
        let summary = Vec::from_iter(own.iter().map(|part| (&*part.name, part.form, part.axis)));
        let expected = [
            ("x", PartForm::Clues, None),
            ("n", PartForm::Number, None),
            ("sizes", PartForm::List, None),
            ("runs", PartForm::Lists, Some(0)),
            ("map", PartForm::Grid, None),
        ];
        assert_eq!(summary, expected);
        for (at, part) in own.iter().enumerate() {
            let mut cells = part.cells.clone();
            cells[0][0] = "12".to_owned();
            let text = with_part(FILE, &part.name, &cells).unwrap();
            assert!(parts(&text)[at].cells == cells && text.contains("# kept"), "{text}");
        }
        assert_eq!(with_part(FILE, "derived", &[vec!["1".to_owned()]]), None);
    }
}
