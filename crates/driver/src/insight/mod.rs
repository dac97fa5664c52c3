//! Why there is no solution, what all solutions have in common, and which clues leave just one.

pub mod blocked;
pub mod conflict;
mod flips;
pub mod generate;
pub mod hint;
pub mod judge;
pub mod repair;
pub mod slips;
mod subsets;
