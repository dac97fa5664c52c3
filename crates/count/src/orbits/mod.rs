//! Solutions up to symmetry: the `group` that a file's symmetries make, and the `models` that ask about it.

mod group;
mod models;
mod shapes;

pub use group::{Class, Group};
pub use models::{breaking, doubled, fixed_by, optimal_only, without_larger};
