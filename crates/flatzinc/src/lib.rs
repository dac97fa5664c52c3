//! Reads FlatZinc into typed models, and holds the MiniZinc library that compiles for it.

pub mod library;
pub mod output;
