//! The tables that people get from a solution.

use crate::expr::Expr;
use crate::picture::Datum;
use crate::source::Span;
use crate::typed::Type;

#[derive(Debug)]
pub struct Report {
    pub name: String,
    pub span: Span,
    pub heads: Vec<Head>,
    pub rows: Vec<Row>,
    /// The columns that order the rows, each with whether it does so downwards.
    pub sort: Vec<(usize, bool)>,
    /// The name of the shown value whose matrix it is, if it is no more than that.
    pub matrix_of: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Head {
    Text(String),
    Value(Type, i64),
}

#[derive(Debug)]
pub struct Row {
    pub is_present: Expr,
    /// One for each head.
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
pub enum Entry {
    Value(Datum),
    /// Shown as one text. Each item follows the condition that it is present.
    List(Vec<(Expr, Datum)>),
}

impl Entry {
    pub fn exprs(&self) -> Vec<Expr> {
        match self {
            Entry::Value(datum) => vec![datum.expr],
            Entry::List(items) => items.iter().flat_map(|(is_present, datum)| [*is_present, datum.expr]).collect(),
        }
    }
}

impl Report {
    /// All that it reads.
    pub fn exprs(&self) -> impl Iterator<Item = Expr> {
        self.rows.iter().flat_map(|row| row.entries.iter().flat_map(Entry::exprs).chain([row.is_present]))
    }
}

/// A piece of the sentence that an action says.
#[derive(Clone, Debug)]
pub enum Phrase {
    Text(String),
    Quoted(Entry),
}
