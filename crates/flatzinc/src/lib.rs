//! Reads FlatZinc into typed models, and holds the MiniZinc library that compiles for it.

mod arguments;
mod instance;
mod items;
pub mod library;
pub mod output;
pub mod parse;
mod paths;
mod predicates;
