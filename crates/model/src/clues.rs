//! The clues of a puzzle, and how the file is written with others in their place.

use crate::expr::Expr;
use crate::source::{Sources, Span};
use crate::typed::{Enum, Type};
use crate::yaml::edit::{Edit, Slot, Template};
use crate::yaml::{Content, Node, Style};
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
    pub template: Template,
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

    /// What is written in each cell, with these clues.
    fn signs(&self, given: &[Option<i64>], enums: &[Enum]) -> Vec<String> {
        let sign = |(kept, value): (&Option<String>, &Option<i64>)| {
            kept.clone().or_else(|| self.sign((*value)?, enums)).unwrap_or_else(|| BLANK.to_owned())
        };
        self.kept.iter().zip(given).map(sign).collect()
    }

    fn edit(&self, given: &[Option<i64>], notation: Notation, enums: &[Enum]) -> Edit {
        let signs = self.signs(given, enums);
        if notation == Notation::Lists {
            let node = |content| Node { content, span: Span::START };
            let cell = |sign: &String| node(Content::Text(sign.as_str().into(), Style::Plain));
            let row = |signs: &[String]| node(Content::List(signs.iter().map(cell).collect()));
            return self.slot.value(&node(Content::List(signs.chunks(self.columns).map(row).collect())));
        }
        self.slot.drawing(&lines_of(&signs, self.columns))
    }
}

/// The lines of a drawing with these signs, which stand apart if any is longer than one character.
pub(crate) fn lines_of(signs: &[String], columns: usize) -> Vec<String> {
    let width = signs.iter().map(|sign| sign.chars().count()).max().unwrap_or(1);
    let row = |signs: &[String]| match signs {
        _ if width == 1 => signs.concat(),
        _ => signs.iter().map(|sign| format!("{sign:width$}")).collect::<Vec<_>>().join(" ").trim_end().to_owned(),
    };
    signs.chunks(columns).map(row).collect()
}

/// How new clues are written.
#[derive(Clone, Copy, PartialEq)]
pub enum Notation {
    /// A line for each row. One column of long signs reads as several columns, unless one of its cells is blank.
    Drawing,
    /// A list for each row.
    Lists,
}

impl Clues {
    /// The file with other clues, a list for each grid. `None` if its layout does not allow that.
    pub fn file_with(
        &self,
        given: &[Vec<Option<i64>>],
        notation: Notation,
        sources: &Sources,
        enums: &[Enum],
    ) -> Option<String> {
        let drawings = self.grids.iter().zip(given).map(|(grid, given)| grid.edit(given, notation, enums));
        self.template.filled(sources, drawings)
    }

    /// Whether `other` has just these clues, in grids of the same shapes.
    pub fn are_in(&self, given: &[Vec<Option<i64>>], other: &Clues, enums: &[Enum]) -> bool {
        let is_same = |((own, given), other): ((&ClueGrid, &Vec<Option<i64>>), &ClueGrid)| {
            own.columns == other.columns && own.signs(given, enums) == other.signs(&other.given, enums)
        };
        self.grids.len() == other.grids.len() && self.grids.iter().zip(given).zip(&other.grids).all(is_same)
    }
}
