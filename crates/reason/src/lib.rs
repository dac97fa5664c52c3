//! Why there is no solution, what all solutions have in common, and which clues leave just one.
//!
//! The questions go to an [`Oracle`](oracle::Oracle), and the caller's [`Engines`] say who answers them.
//!
//! Internal to `cmodel`: nothing here is a stable interface.

pub mod backbone;
pub mod blocked;
pub mod conflict;
mod deletion;
mod engines;
pub mod entries;
mod flips;
pub mod generate;
mod oracle;
pub mod repair;
pub mod setting;
pub mod slips;
pub mod steering;
pub mod steps;
pub mod subsets;

pub use engines::{Engines, Incremental, Purpose};
