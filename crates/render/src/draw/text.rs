//! Text for a terminal: colours, tables and lists.

use cmodel_model::diagnostic::printable;
use unicode_width::UnicodeWidthStr;

/// Whether text may have a terminal's colours. They never carry meaning alone.
#[derive(Clone, Copy, Default)]
pub struct Style {
    pub colour: bool,
}

/// Terminal attributes.
pub const BOLD: &str = "1";
pub const DIM: &str = "2";

/// A cell of a table: text that is safe for a terminal, and its attributes if it has any.
pub type Cell = (String, &'static str);

pub fn plain(text: impl AsRef<str>) -> Cell {
    (printable(text.as_ref()), "")
}

impl Style {
    pub fn paint(self, text: &str, attributes: &str) -> String {
        if self.colour && !attributes.is_empty() { format!("\x1b[{attributes}m{text}\x1b[0m") } else { text.to_owned() }
    }

    /// Lines up columns by their width on screen. `to_right` says which columns are aligned that way.
    pub fn table(self, rows: &[Vec<Cell>], indent: &str, gap: &str, to_right: impl Fn(usize) -> bool) -> String {
        let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
        for row in rows.iter() {
            row.iter().zip(&mut widths).for_each(|(cell, width)| *width = cell.0.width().max(*width));
        }
        let mut text = String::new();
        for row in rows {
            text += indent;
            for (column, (cell, attributes)) in row.iter().enumerate() {
                let padding = " ".repeat(widths[column] - cell.width());
                let cell = self.paint(cell, attributes);
                text.extend(if to_right(column) { [&padding, &cell, gap] } else { [&cell, &padding, gap] });
            }
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
        text
    }
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed(items: &[String], conjunction: &str) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} {conjunction} {last}", most.join(", ")),
        _ => items.concat(),
    }
}
