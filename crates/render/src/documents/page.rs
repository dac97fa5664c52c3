//! What only the web page is told. None of it is stable.

use super::CitedRule;
use serde::Serialize;
use std::collections::BTreeMap;

/// What decides how a file is offered to someone who does not see its text.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Particulars {
    pub name: Option<String>,
    pub description: Option<String>,
    pub grid: Option<PlayGrid>,
    pub has_picture: bool,
    pub has_symmetry: bool,
    pub has_reports: bool,
    pub has_setter: bool,
}

/// Lengths are in the units of the picture's SVG.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PlayGrid {
    pub rows: usize,
    pub columns: usize,
    /// The picture's width and height.
    pub size: [f64; 2],
    /// The top left corner of the first cell.
    pub origin: [f64; 2],
    pub side: f64,
    /// Whether edges join the cells' corners rather than their centres.
    pub joins_corners: bool,
    pub targets: Vec<Target>,
    pub clue_signs: BTreeMap<String, Vec<String>>,
}

/// A cell or an edge that takes an entry. Several may share one shown value.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Target {
    pub shown: usize,
    pub kind: TargetKind,
    /// From 0. For an edge, these are of the point at its left or top end.
    pub row: usize,
    pub column: usize,
    pub choices: Vec<Choice>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum TargetKind {
    Cell,
    Across,
    Down,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Choice {
    pub value: i64,
    /// `None` if the value leaves the place empty.
    pub sign: Option<String>,
}

/// What a player is told of their entries. Values go by their positions among the shown ones.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum Guide {
    NoSolution,
    /// The fewest entries to take back.
    Wrong {
        wrong: Vec<usize>,
    },
    /// They are all part of a solution.
    Right,
    Step {
        finds: Vec<(usize, i64)>,
        /// Otherwise it is a value of just one of the solutions.
        is_forced: bool,
        sentences: Vec<String>,
        /// Those of the last deduction.
        rules: Vec<CitedRule>,
        picture: Option<String>,
    },
}

/// A state of a plan.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct StepScene {
    /// The step that leads here. The start has none.
    pub words: Option<String>,
    pub svg: String,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SheetRows {
    pub name: String,
    /// Whether it is a report or the costs, rather than variables that are kept for reading back.
    pub is_for_people: bool,
    /// The heads are the first.
    pub rows: Vec<Vec<SheetCell>>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SheetCell {
    pub text: String,
    pub truth: Option<bool>,
    /// A spreadsheet's number for it, and that number's format.
    pub number: Option<(f64, String)>,
}
