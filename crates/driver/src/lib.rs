//! A constraint modeler: write a puzzle in YAML, and get a checked solution, every solution, or their exact number.
//!
//! ```
//! use cmodel::{Options, Puzzle};
//!
//! let puzzle = Puzzle::parse("
//! variables:
//!   queen: {shape: [6], domain: 1..6}
//! constraints:
//!   - all_different(queen)
//!   - all_different(queen[i] + i for i in 1..6)
//!   - all_different(queen[i] - i for i in 1..6)
//! ")?;
//! let options = Options::new();
//! assert_eq!(puzzle.count(&options)?.to_u128(), Some(4));
//! for solution in puzzle.solutions(&options) {
//!     println!("{}", solution?);
//! }
//! # Ok::<(), cmodel::Error>(())
//! ```
//!
//! The features `z3`, `cadical` and `huub`, all on by default, add those back ends. Without them the crate is pure Rust.

#![warn(missing_docs)]

mod ambiguities;
mod api;
mod auto;
mod backend;
mod checking;
mod explain;
mod export;
mod hint;
mod listing;
mod models;
mod plans;
mod published;
mod review;
mod run;
mod solving;
mod steps;
#[cfg(test)]
mod tests;

pub use api::*;
pub use backend::Backend;
pub use cmodel_results::{Amount, Difficulty, Status};
pub use cmodel_work::Usage;
