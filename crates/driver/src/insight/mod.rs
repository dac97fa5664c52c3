//! Why there is no solution, and what all solutions have in common.

pub mod blocked;
pub mod conflict;
pub mod hint;
pub mod repair;
