//! The expression language as it is written.

mod dates;
mod lexer;
mod parser;

pub use dates::date_length;
pub use lexer::{KEYWORDS, continues_name, is_keyword, is_name};
pub use parser::{parse, parse_loops};

use crate::quantity::Amount;
use crate::source::Span;
use std::rc::Rc;

pub type Name = Rc<str>;

#[derive(Debug)]
pub struct Ast {
    pub span: Span,
    pub form: Form,
}

#[derive(Debug)]
pub enum Form {
    Int(i64),
    /// A decimal, a date or a time.
    Amount(Amount),
    Bool(bool),
    Name(Name),
    /// In quotes, or a date that does not start with its year: an enum's member, or the wildcard `"*"`.
    Text(Name),
    /// `r.day`, with the place of the column's name.
    Field(Box<Ast>, Name, Span),
    List(Vec<Ast>),
    Comprehension(Box<Ast>, Vec<Clause>),
    Call(Name, Vec<Ast>),
    /// `None` is the `..` that takes a whole dimension.
    Index(Box<Ast>, Vec<Option<Ast>>),
    Range(Box<[Ast; 2]>),
    /// Terms with their signs. Long chains stay flat, so that their length is no depth.
    Sum(Vec<(i64, Ast)>),
    Arithmetic(Arithmetic, Box<[Ast; 2]>),
    Compare(Box<Ast>, Vec<(Relation, Ast)>),
    Not(Box<Ast>),
    And(Vec<Ast>),
    Or(Vec<Ast>),
    Implies(Box<[Ast; 2]>),
    Equivalent(Box<[Ast; 2]>),
    /// The condition, then the two branches.
    If(Box<[Ast; 3]>),
}

#[derive(Debug)]
pub enum Clause {
    /// Several names unpack each item.
    For(Vec<(Name, Span)>, Ast),
    If(Ast),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arithmetic {
    Times,
    /// `/`, which only `round` can give a value.
    Ratio,
    Quotient,
    Remainder,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
}

impl Ast {
    /// The direct sub-expressions, those of a comprehension in the order in which they come into scope.
    pub fn children(&self) -> Vec<&Ast> {
        match &self.form {
            Form::Int(_) | Form::Amount(_) | Form::Bool(_) | Form::Name(_) | Form::Text(_) => Vec::new(),
            Form::List(items) | Form::Call(_, items) | Form::And(items) | Form::Or(items) => items.iter().collect(),
            Form::Comprehension(body, clauses) => {
                clauses.iter().map(|(Clause::For(_, ast) | Clause::If(ast))| ast).chain([&**body]).collect()
            }
            Form::Index(base, indices) => [&**base].into_iter().chain(indices.iter().flatten()).collect(),
            Form::Range(pair) | Form::Arithmetic(_, pair) | Form::Implies(pair) | Form::Equivalent(pair) => {
                pair.iter().collect()
            }
            Form::Sum(terms) => terms.iter().map(|(_, term)| term).collect(),
            Form::Compare(first, rest) => [&**first].into_iter().chain(rest.iter().map(|(_, ast)| ast)).collect(),
            Form::Not(operand) | Form::Field(operand, ..) => vec![operand],
            Form::If(parts) => parts.iter().collect(),
        }
    }
}
