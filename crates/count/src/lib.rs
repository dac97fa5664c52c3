//! The `diagram` back end: exact counts without listing, and from the same structure listings, uniform draws, optima
//! and marginals.
//!
//! A model falls into independent `parts`. For each, `method` chooses between a `sweep` in the best `order` found, a
//! `tree` decomposition, and `intervals` for wide integers.
//!
//! Internal to `cmodel`: nothing here is a stable interface. Each function gives `None` if its effort was not enough.

mod budget;
mod compiler;
mod counting;
mod distribution;
mod intervals;
mod method;
mod network;
pub mod orbits;
mod order;
pub mod parts;
pub mod residual;
mod solutions;
mod structure;
mod sums;
mod sweep;
mod tree;

pub use compiler::Compiler;
pub use counting::Counting;
pub use distribution::Distribution;
pub use method::Preference;
pub use solutions::{Listing, Sampler, Shares};
