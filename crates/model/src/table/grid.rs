//! A grid of signs in a spreadsheet, where cells may be left blank.
//!
//! A file does not record blank rows and columns at a grid's edges. So the grid's place follows from its size, its
//! borders and the separators, and where those allow two places it is an error.

use super::cells::check_value;
use super::rows::{Cell, records, separator_of};
use crate::diagnostic::{Result, error, past_limit, plural};
use crate::limits;
use crate::source::{Sources, Span};
use std::ops::Range;

/// Rows, and then columns.
type Area = [Range<usize>; 2];

const MARK_CORNERS: &str = "write `.` in its top left and bottom right cells, if they are blank";

pub struct Grid {
    /// Each cell that is not blank, with its row and column.
    filled: Vec<([usize; 2], Cell)>,
    /// The least area that holds those.
    content: Option<Area>,
    /// The least area that holds those and the blank cells that have borders. `None` if there are no such blanks.
    frame: Option<Area>,
    /// How far the file's rows and separators reach.
    extent: [usize; 2],
    is_workbook: bool,
    start: Span,
}

fn include(area: &mut Option<Area>, position: [usize; 2]) {
    let area = area.get_or_insert(position.map(|at| at..at + 1));
    for (range, at) in area.iter_mut().zip(position) {
        *range = range.start.min(at)..range.end.max(at + 1);
    }
}

fn size_of(area: &Area) -> [usize; 2] {
    [area[0].len(), area[1].len()]
}

impl Grid {
    /// `None` for a text without separators, which is a drawing with a character or a word for each cell.
    pub fn read(sources: &Sources, text: Span) -> Result<Option<Grid>> {
        if !sources.text(text).contains([',', ';', '\t']) {
            return Ok(None);
        }
        let is_workbook = super::is_workbook(sources.place(text).file);
        let start = Span { end: text.start, ..text };
        let mut grid = Grid { filled: Vec::new(), content: None, frame: None, extent: [0, 0], is_workbook, start };
        let mut bordered = None;
        let is_spacing = |cells: &Vec<Cell>| matches!(&cells[..], [only] if only.text.is_empty());
        let lines = records(sources, text, separator_of(sources, text));
        for (row, cells) in lines.filter(|cells| !cells.as_ref().is_ok_and(is_spacing)).enumerate() {
            let mut cells = cells?;
            if is_workbook {
                cells.pop();
            }
            grid.extent = [row + 1, grid.extent[1].max(cells.len())];
            for (column, cell) in cells.into_iter().enumerate() {
                check_value(&cell)?;
                if !cell.text.is_empty() {
                    include(&mut grid.content, [row, column]);
                    grid.filled.push(([row, column], cell));
                } else if is_workbook && cell.span.end > cell.span.start {
                    include(&mut bordered, [row, column]);
                }
            }
        }
        if bordered.is_some() {
            for (position, _) in grid.filled.iter() {
                include(&mut bordered, *position);
            }
        }
        grid.frame = bordered;
        Ok(Some(grid))
    }

    /// The area of a grid that leaves no cell to be guessed: it has a sign in every cell, or signs for blanks.
    fn spelt_out(&self) -> Option<Area> {
        let content = self.content.clone()?;
        let [rows, columns] = size_of(&content);
        let has_blank_signs = self.filled.iter().any(|(_, cell)| cell.text == "." || cell.text == "_");
        let is_full = self.filled.len() == rows * columns && rows > 1 && columns > 1;
        (has_blank_signs || is_full).then_some(content)
    }

    /// The area of a grid whose size is its own. `usual` is the size of the drawing that it replaces.
    fn own_area(&self, usual: Option<[usize; 2]>) -> Result<Area> {
        let whole = self.extent.map(|length| 0..length);
        let is_certain = !self.is_workbook || Some(self.extent) == usual;
        self.frame.clone().or(self.spelt_out()).or(is_certain.then_some(whole)).ok_or_else(|| {
            error(self.start, "this grid has blank cells, so its size can't be told")
                .help(format!("{MARK_CORNERS}, or give its cells borders"))
        })
    }

    pub fn size(&self, usual: Option<[usize; 2]>) -> Result<[usize; 2]> {
        self.own_area(usual).map(|area| size_of(&area))
    }

    pub fn of_own_size(&self, usual: Option<[usize; 2]>) -> Result<Vec<Vec<Cell>>> {
        self.within(&self.own_area(usual)?)
    }

    /// The cells of a grid that must have this many rows and columns.
    pub fn of_size(&self, size: [usize; 2]) -> Result<Vec<Vec<Cell>>> {
        let Some(content) = &self.content else { return self.within(&size.map(|length| 0..length)) };
        let is_one_line = size_of(content) == [1, size[0] * size[1]];
        let is_frame = |frame: &&Area| size_of(frame) == size;
        if let Some(area) = self.frame.as_ref().filter(is_frame).or(is_one_line.then_some(content)) {
            return self.within(area);
        }
        let found = size_of(content);
        let is_too_small = found != size && self.extent != size && self.spelt_out().is_some();
        if is_too_small || found[0] > size[0] || found[1] > size[1] {
            let drawn = format!("{} of {}", plural(found[0], "row"), plural(found[1], "cell"));
            return Err(error(
                self.start,
                format!("this grid has {drawn}, where {} of {} are needed", size[0], size[1]),
            )
            .help(format!("keep only the grid in the sheet, and {MARK_CORNERS}")));
        }
        let range = |axis: usize| {
            let own = &content[axis];
            let length = size[axis];
            if own.len() == length {
                Ok(own.clone())
            } else if own.start == 0 || self.extent[axis] <= length {
                Ok(0..length)
            } else {
                Err(error(self.start, "this grid has blank edges and a margin, so its place can't be told")
                    .help(format!("start it in the sheet's first cell, or {MARK_CORNERS}")))
            }
        };
        self.within(&[range(0)?, range(1)?])
    }

    fn within(&self, area: &Area) -> Result<Vec<Vec<Cell>>> {
        let [rows, columns] = size_of(area);
        if rows.saturating_mul(columns) > limits::CELLS {
            return Err(past_limit(self.start, limits::CELLS, "cells in a drawing"));
        }
        let mut cells = vec![vec![Cell { text: String::new(), span: self.start }; columns]; rows];
        for ([row, column], cell) in &self.filled {
            debug_assert!(area[0].contains(row) && area[1].contains(column));
            cells[row - area[0].start][column - area[1].start] = cell.clone();
        }
        Ok(cells)
    }
}
