//! The clues of a puzzle, and how the file is written with others in their place.

use crate::expr::Expr;
use crate::source::{Sources, Span};
use crate::typed::{Enum, Type};
use crate::yaml::edit::{Edit, Slot, edited};
use std::ops::Range;

/// The sign of a cell that has no clue.
pub const BLANK: &str = ".";

/// The warning where `-D` asks for a size that the drawing does not have.
pub const CLUES_LEFT_OUT: &str = "the clues are left out, since their drawing has another size";

#[derive(Debug)]
pub struct Clues {
    pub grids: Vec<ClueGrid>,
    /// The positions of the constraints that state the file's own clues.
    pub constraints: Range<usize>,
    pub file: Span,
    /// What makes the file say what `-D` and `--data` did. The error is a param that can't be written into it.
    pub replaced_params: Result<Vec<Edit>, String>,
}

/// A list or matrix of which some cells are given.
#[derive(Debug)]
pub struct ClueGrid {
    pub name: String,
    pub columns: usize,
    pub ty: Type,
    /// Row by row.
    pub cells: Vec<Expr>,
    pub given: Vec<Option<i64>>,
    /// Signs with their values. If there are any, new clues have no other values.
    pub legend: Vec<(String, i64)>,
    /// For each cell: a sign that stays whatever the clues are.
    pub kept: Vec<Option<String>>,
    pub slot: Slot,
}

impl ClueGrid {
    /// How a clue of this value is written, if it can be one.
    pub fn sign(&self, value: i64, enums: &[Enum]) -> Option<String> {
        match self.ty {
            _ if !self.legend.is_empty() => {
                self.legend.iter().find(|entry| entry.1 == value).map(|entry| entry.0.clone())
            }
            Type::Bool => Some(value.to_string()),
            ty => {
                Some(ty.show(value, enums)).filter(|sign| sign != BLANK && !sign.contains([' ', ',', ';', '\t', '\n']))
            }
        }
    }

    fn rows(&self, given: &[Option<i64>], enums: &[Enum]) -> Vec<String> {
        let sign = |(kept, value): (&Option<String>, &Option<i64>)| {
            kept.clone().or_else(|| self.sign((*value)?, enums)).unwrap_or_else(|| BLANK.to_owned())
        };
        let signs: Vec<String> = self.kept.iter().zip(given).map(sign).collect();
        let width = signs.iter().map(|sign| sign.chars().count()).max().unwrap_or(1);
        let row = |signs: &[String]| match signs {
            _ if width == 1 => signs.concat(),
            _ => signs.iter().map(|sign| format!("{sign:width$}")).collect::<Vec<_>>().join(" ").trim_end().to_owned(),
        };
        // Long signs are told apart by the spaces in a row, so a single column goes on one line.
        signs.chunks(if self.columns == 1 && width > 1 { signs.len() } else { self.columns }).map(row).collect()
    }
}

impl Clues {
    /// The file with other clues, a list for each grid. `None` if its layout does not allow that.
    pub fn file_with(&self, given: &[Vec<Option<i64>>], sources: &Sources, enums: &[Enum]) -> Option<String> {
        let drawings = self.grids.iter().zip(given).map(|(grid, given)| grid.slot.drawing(&grid.rows(given, enums)));
        edited(sources, self.file, drawings.chain(self.replaced_params.clone().ok()?).collect())
    }
}
