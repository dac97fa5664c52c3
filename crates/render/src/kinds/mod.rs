//! The kinds of file. A shorthand is one module here, and nothing else in this crate knows of it.

pub mod balloon;
mod kind;
mod pictured;
mod river;

pub use kind::Kind;
pub use pictured::played;

use crate::documents::Outline;
use cmodel_model::typed::Body;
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

pub fn outline(puzzle: &Puzzle) -> Outline {
    let objectives = if let Body::Model(model) = &puzzle.body { &model.ranking.objectives[..] } else { &[] };
    Outline {
        kind: kind(puzzle).summary(puzzle).0,
        objective: !objectives.is_empty(),
        maximize: (!objectives.is_empty()).then(|| objectives.iter().map(|objective| objective.maximize).collect()),
        clues: puzzle.clues.is_some() || puzzle.has_setter,
        ..kind(puzzle).outline(puzzle)
    }
}
