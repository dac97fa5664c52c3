//! The kinds of file. A shorthand is one module here, and nothing else in this crate knows of it.

pub mod balloon;
mod kind;
mod pictured;
mod river;

pub use kind::Kind;

use cmodel_model::{Puzzle, Shorthand};

/// A model or a plan that is no shorthand.
struct Plain;

impl Kind for Plain {}

pub fn kind(puzzle: &Puzzle) -> &dyn Kind {
    match &puzzle.shorthand {
        Shorthand::None => puzzle.picture.as_ref().map_or(&Plain, |picture| picture),
        Shorthand::Balloon(board) => board,
        Shorthand::River(river) => river,
    }
}
