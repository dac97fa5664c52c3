//! The arguments of one constraint, each checked for the type that its predicate wants.

use crate::instance::{Term, Variable};
use cmodel_model::diagnostic::{Diagnostic, Result, error};
use cmodel_model::domain::Domain;
use cmodel_model::source::Span;
use cmodel_model::typed::Type;
use std::cell::Cell;
use std::rc::Rc;

/// What a name or a literal stands for.
#[derive(Clone, Debug)]
pub enum Value {
    Scalar(Term),
    Array(Rc<[Term]>),
    Set(Domain),
    /// A float or an array of sets, which no predicate of ours takes.
    Other,
}

pub struct Arguments<'a> {
    pub predicate: &'a str,
    pub values: &'a [Value],
    pub variables: &'a [Variable],
    pub span: Span,
    /// How many have been taken.
    pub taken: Cell<usize>,
}

impl Arguments<'_> {
    pub fn fault(&self, problem: &str) -> Box<Diagnostic> {
        error(self.span, format!("`{}` {problem}", self.predicate))
            .help("compile the model again, with `minizinc -c --solver cmodel`")
    }

    pub fn left(&self) -> usize {
        self.values.len() - self.taken.get()
    }

    fn take<T>(&self, wanted: &str, convert: impl FnOnce(&Value) -> Option<T>) -> Result<T> {
        let at = self.taken.replace(self.taken.get() + 1);
        let converted = self.values.get(at).and_then(convert);
        converted.ok_or_else(|| self.fault(&format!("needs {wanted} as argument {}", at + 1)))
    }

    fn is_boolean(&self, term: &Term) -> bool {
        match term {
            Term::Var(var) => self.variables[*var].ty == Type::Bool,
            constant => matches!(constant, Term::Const(0 | 1)),
        }
    }

    pub fn int(&self) -> Result<Term> {
        self.take("an integer", |value| if let Value::Scalar(term) = value { Some(term.clone()) } else { None })
    }

    pub fn bool(&self) -> Result<Term> {
        self.take("a Boolean", |value| match value {
            Value::Scalar(term) if self.is_boolean(term) => Some(term.clone()),
            _ => None,
        })
    }

    pub fn constant(&self) -> Result<i64> {
        self.take("a constant", |value| if let Value::Scalar(Term::Const(value)) = value { Some(*value) } else { None })
    }

    pub fn set(&self) -> Result<Domain> {
        self.take("a constant set", |value| if let Value::Set(set) = value { Some(set.clone()) } else { None })
    }

    pub fn ints(&self) -> Result<Vec<Term>> {
        self.take(
            "an array of integers",
            |value| if let Value::Array(terms) = value { Some(terms.to_vec()) } else { None },
        )
    }

    pub fn bools(&self) -> Result<Vec<Term>> {
        self.take("an array of Booleans", |value| match value {
            Value::Array(terms) if terms.iter().all(|term| self.is_boolean(term)) => Some(terms.to_vec()),
            _ => None,
        })
    }

    pub fn constants(&self) -> Result<Vec<i64>> {
        self.take("an array of constants", |value| {
            let Value::Array(terms) = value else { return None };
            terms.iter().map(|term| if let Term::Const(value) = term { Some(*value) } else { None }).collect()
        })
    }

    pub fn require(&self, holds: bool, problem: &str) -> Result<()> {
        if holds { Ok(()) } else { Err(self.fault(problem)) }
    }

    pub fn require_same_lengths(&self, lengths: &[usize]) -> Result<()> {
        self.require(lengths.windows(2).all(|pair| pair[0] == pair[1]), "needs arrays of the same length")
    }
}
