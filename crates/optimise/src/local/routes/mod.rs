//! The search for models with `routes`, `circuit` or `subcircuit`.

mod search;
mod structure;

pub use search::Routes;
