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
//! The features `z3` and `cadical`, both on by default, add those back ends. Without them the crate is pure Rust.

mod api;

pub use api::{Count, Error, ErrorKind, Options, Puzzle, Solution, Solutions};
pub use backend::Backend;

// What follows serves the `cmodel` binary, the web page and the tests. It is no stable interface.
#[doc(hidden)]
pub mod answer;
#[doc(hidden)]
pub mod auto;
#[doc(hidden)]
pub mod export;
#[doc(hidden)]
pub mod insight;
#[doc(hidden)]
pub mod plans;
#[doc(hidden)]
pub mod question;
#[doc(hidden)]
pub mod render;
#[doc(hidden)]
pub mod run;
#[doc(hidden)]
pub mod solving;

mod backend;
mod models;
mod search;
#[cfg(test)]
mod tests;
