//! Reads cmodel's files into typed models and checks answers against them.
//!
//! Internal to `cmodel`: nothing here is a stable interface. The stages, in order:
//! `yaml` (text to a tree with positions), `syntax` (expressions), `read` (the four kinds of file) with
//! `unroll` (loops, defines and types), which give a [`Puzzle`] through [`build`]. [`check`] interprets the result.

pub mod balloon;
pub mod bounds;
pub mod build;
pub mod builtins;
pub mod check;
pub mod clues;
pub mod diagnostic;
pub mod domain;
pub mod eval;
pub mod expr;
pub mod graph;
pub mod interval;
pub mod json;
pub mod limits;
pub mod memo;
pub mod op;
pub mod picture;
mod puzzle;
pub mod quantity;
mod read;
pub mod report;
pub mod resize;
pub mod river;
pub mod routes;
mod rule;
pub mod setter;
pub mod source;
pub mod symmetry;
pub mod syntax;
pub mod table;
pub mod text;
pub mod typed;
mod unroll;
pub mod yaml;

pub use puzzle::{Puzzle, Shorthand};
pub use read::{
    Analysis, Data, Input, Near, ReadError, Symbol, SymbolKind, Vocabulary, analyse, canonical_key, define_name,
    drawing, finish_with_measure, has_key_of_long_wish, one_or_many, parts, read, schema, value_under, vocabulary,
    with_table,
};
pub use unroll::Summary;

/// Appends formatted text to a `String`, which can't fail.
#[macro_export]
macro_rules! put {
    ($text:expr, $($format:tt)*) => {{
        use std::fmt::Write as _;
        let _ = write!($text, $($format)*);
    }};
}
