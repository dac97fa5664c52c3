//! Models that are exact cover problems, and Knuth's Algorithm X for them.
//!
//! The items are the cells of a board and the pieces, and the options are the placements. A model is read as one if it
//! only says which `shapes` the cells of each value form, or if it only places `pieces` by their turns and offsets.

mod pieces;
mod search;
mod shapes;

pub use search::Search;

use cmodel_model::typed::Model;
use cmodel_work::Interrupt;

/// Past this many words of bit sets, the other engines are the better choice.
const MOST_WORDS: usize = 1 << 22;
/// Each piece adds a level to the search, with a copy of the placements that are left.
const MOST_PIECES: usize = 1000;

/// Cells of the model, each with a value.
type Settings = Vec<(usize, i64)>;

struct Placement {
    items: Vec<usize>,
    /// A symmetric piece can lie on the same squares in several ways, which the search need not tell apart.
    ways: Vec<Settings>,
}

pub struct ExactCover {
    /// The value of each cell that no placement sets.
    defaults: Vec<i64>,
    /// For each item: whether it must be covered. No item may be covered twice.
    is_required: Vec<bool>,
    placements: Vec<Placement>,
    /// The items of each placement, as so many words of bits.
    masks: Vec<u64>,
    words: usize,
}

impl ExactCover {
    /// Each cover is a solution with other shown values.
    pub fn of(model: &Model, interrupt: &Interrupt) -> Option<Self> {
        model.ranking.is_empty().then_some(())?;
        shapes::cover(model).or_else(|| pieces::cover(model, interrupt))
    }

    fn new(defaults: Vec<i64>, is_required: Vec<bool>, placements: Vec<Placement>) -> Option<Self> {
        let words = is_required.len().div_ceil(64);
        (words * placements.len() <= MOST_WORDS).then_some(())?;
        let mut masks = vec![0; words * placements.len()];
        for (mask, placement) in masks.chunks_mut(words.max(1)).zip(&placements) {
            for item in &placement.items {
                mask[item / 64] |= 1 << (item % 64);
            }
        }
        Some(ExactCover { defaults, is_required, placements, masks, words })
    }

    /// The number of items in all placements.
    pub fn size(&self) -> usize {
        self.placements.iter().map(|placement| placement.items.len()).sum()
    }

    fn mask(&self, placement: u32) -> &[u64] {
        &self.masks[placement as usize * self.words..][..self.words]
    }
}
