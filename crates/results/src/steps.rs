//! The deductions that lead from a puzzle's clues to what its solutions share, and how hard they are.

use cmodel_work::Stop;
use serde::Serialize;

/// What a fact is about: one of the model's cells, or a shown value that is not a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Unknown {
    Cell(usize),
    Shown(usize),
}

/// That an unknown has a value, or does not have it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fact {
    pub unknown: Unknown,
    pub value: i64,
    pub holds: bool,
}

/// The side of a rule that a deduction uses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aspect {
    Whole,
    /// Two unknowns are equal, or one is worked out from others.
    Link,
    /// Of an `all_different`: a value that is taken can't be taken again.
    Once,
    /// Of an `all_different` that needs all its values: this one must go somewhere.
    Somewhere(i64),
    /// All the ways to fill the rule's cells, tried one by one.
    Combinations,
    /// Of a loop or a path: it does not branch or end.
    Degree,
    /// No cycle may close, or none but the whole loop.
    Cycle,
    /// The loop has closed, so no other edge is on it.
    Closed,
    /// No part may be cut off.
    Reach,
}

impl Aspect {
    /// Whether it takes tracing a line or a region across the board.
    pub fn is_global(self) -> bool {
        matches!(self, Aspect::Cycle | Aspect::Reach)
    }
}

/// A constraint, by its position in the model, and the side of it. A definition has no position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    pub rule: Option<usize>,
    pub aspect: Aspect,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    /// The instances of a rule that each speak of one unknown, such as "a wall has no lamp".
    Opening,
    Rule(Ground),
    /// All other values are ruled out.
    LastValue,
    /// A supposition, the values that each rule would then give, and the rule that would then break.
    Contradiction {
        supposed: Fact,
        consequences: Vec<(Ground, Vec<Fact>)>,
        broken: Ground,
        stranded: Option<Unknown>,
    },
    /// Only a search through the cases shows it.
    Search,
}

/// Its `finds` follow from its `rules`, its `using` and the domains alone.
#[derive(Clone, Debug, PartialEq)]
pub struct Deduction {
    pub finds: Vec<Fact>,
    /// So many of the first finds need saying. The others only repeat them, through links.
    pub told: usize,
    /// What it rests on directly. Some of these are too plain to have had a step of their own.
    pub premises: Vec<Fact>,
    /// Clues, entries and earlier finds.
    pub using: Vec<Fact>,
    /// Positions in the model's constraints, rising.
    pub rules: Vec<usize>,
    pub argument: Argument,
    /// In tenths of what it takes to apply one rule.
    pub effort: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Walk {
    /// The clues and the entries.
    pub start: Vec<Fact>,
    /// What the rules about single unknowns rule out, which goes without saying.
    pub excluded: Vec<Fact>,
    pub steps: Vec<Deduction>,
    /// Whether every shown value is known at the end.
    pub is_solved: bool,
    pub stop: Option<Stop>,
}

/// How hard a puzzle is for a person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Difficulty {
    /// One rule at a time is enough.
    Easy,
    /// It takes a look at two or three rules together.
    Medium,
    /// It takes suppositions that are followed for a few steps.
    Hard,
    /// It takes long suppositions, or a search.
    Expert,
}

impl Difficulty {
    /// In rising order.
    pub const ALL: [Difficulty; 4] = [Difficulty::Easy, Difficulty::Medium, Difficulty::Hard, Difficulty::Expert];

    /// As the command spells it.
    pub fn name(self) -> &'static str {
        match self {
            Difficulty::Easy => "easy",
            Difficulty::Medium => "medium",
            Difficulty::Hard => "hard",
            Difficulty::Expert => "expert",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grade {
    pub difficulty: Difficulty,
    pub score: u32,
}

/// What a player is told, once the entries have been looked at.
pub enum Guidance<T> {
    Given(T),
    NoSolution,
    /// The positions of the fewest entries to take back, among the shown values.
    WrongEntries(Vec<usize>),
}

impl<T> Guidance<T> {
    pub fn map<Other>(self, convert: impl FnOnce(T) -> Other) -> Guidance<Other> {
        match self {
            Guidance::Given(given) => Guidance::Given(convert(given)),
            Guidance::NoSolution => Guidance::NoSolution,
            Guidance::WrongEntries(wrong) => Guidance::WrongEntries(wrong),
        }
    }
}
