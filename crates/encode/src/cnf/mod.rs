//! Encodes the flat model as clauses, incrementally.
//!
//! Every assignment of the flat variables that meets the constraints extends to a model of the clauses, and no
//! other does. The extension need not be unique, so whoever counts must project.

mod adder;
mod cardinality;
#[cfg(test)]
mod exhaustive;
mod integers;
mod sums;
mod tree;

use crate::flat::{Constraint, Flat, Lit, Relation, supports};
use crate::{Result, limits};
use cmodel_model::source::Span;
use cmodel_work::Interrupt;
use cmodel_work::Refusal;
use integers::Integer;
use rustc_hash::FxHashMap;

/// A literal as in DIMACS: a variable's number, negative if it is negated.
pub type Bit = i32;

pub const TRUE: Bit = Bit::MAX;
pub const FALSE: Bit = -TRUE;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum IntegerEncoding {
    /// A Boolean for each value.
    Direct,
    /// A Boolean for each upper bound.
    Order,
    Binary,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SumEncoding {
    Tree,
    Adder,
}

/// Encodings to use wherever they apply, for tests and measurements. By default each is chosen by size and use.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Forced {
    pub integers: Option<IntegerEncoding>,
    pub sums: Option<SumEncoding>,
}

/// What a person needs in order to read the clauses.
#[derive(Default)]
pub struct Notes {
    /// What some of the Booleans stand for: a flat variable, and a test or digit of it.
    pub meanings: FxHashMap<Bit, (crate::flat::Var, String)>,
    /// Where in the clauses each run of one origin starts.
    pub origins: Vec<(usize, u32)>,
}

pub struct Cnf {
    /// The clauses that have not been taken yet, each ended by 0.
    pub clauses: Vec<Bit>,
    pub variables: Bit,
    pub notes: Option<Notes>,
    /// It refuses a model that takes more literals than this between two takings of the clauses.
    pub most_literals: usize,
    integers: Vec<Integer>,
    known: FxHashMap<Lit, Bit>,
    forced: Forced,
    /// How many of the flat model's constraints are encoded.
    done: usize,
    interrupt: Interrupt,
}

impl Cnf {
    pub fn new(forced: Forced, interrupt: &Interrupt) -> Cnf {
        Cnf {
            clauses: Default::default(),
            variables: 0,
            notes: None,
            most_literals: limits::CNF_LITERALS,
            integers: Default::default(),
            known: Default::default(),
            forced,
            done: 0,
            interrupt: interrupt.clone(),
        }
    }

    /// Encodes what the flat model has gained since the last call.
    pub fn encode(&mut self, flat: &Flat) -> Result<()> {
        self.declare(&flat.vars[self.integers.len()..]);
        for constraint in &flat.constraints[std::mem::replace(&mut self.done, flat.constraints.len())..] {
            if let Some(notes) =
                self.notes.as_mut().filter(|notes| notes.origins.last().is_none_or(|last| last.1 != constraint.origin))
            {
                notes.origins.push((self.clauses.len(), constraint.origin));
            }
            self.constraint(flat, constraint);
            self.check_size(flat.span_of(constraint.origin))?;
        }
        Ok(())
    }

    /// Must be called before the clauses are used: past the limit, clauses are dropped.
    pub fn check_size(&self, place: Option<Span>) -> Result<()> {
        match self.is_abandoned() {
            true if self.interrupt.is_raised() => Err(Refusal::Interrupted),
            true => Err(Refusal::PastLimit(self.most_literals, "literals after encoding", place)),
            false => Ok(()),
        }
    }

    /// Whether [`Cnf::encode`] is going to refuse, so that long loops may as well stop.
    fn is_abandoned(&self) -> bool {
        self.clauses.len() > self.most_literals || self.interrupt.is_raised()
    }

    fn constraint(&mut self, flat: &Flat, constraint: &Constraint) {
        let mut unless = Vec::new();
        for lit in constraint.unless.iter() {
            self.spell(lit, &mut unless);
        }
        match &constraint.relation {
            Relation::False => self.clause(&unless, &[]),
            Relation::Sum { terms, lo, hi } => self.sum(terms, *lo, *hi, &unless),
            Relation::NotEqual { terms, value } => self.not_equal(terms, *value, &unless),
            Relation::Product(vars) => self.product(*vars),
            Relation::Global(_) => {
                let views = constraint.basic_global();
                let supports = supports(flat, views);
                for (_, lits) in &supports {
                    let bits: Vec<Bit> = lits.iter().map(|lit| self.bit(lit)).collect();
                    self.at_most_one(&bits, &[]);
                    // With as many values as supports, every value is taken.
                    match supports.len().cmp(&views.len()) {
                        std::cmp::Ordering::Less => self.clause(&[], &[]),
                        std::cmp::Ordering::Equal => self.clause(&bits, &[]),
                        std::cmp::Ordering::Greater => {}
                    }
                }
            }
        }
    }

    fn fresh(&mut self) -> Bit {
        self.variables += 1;
        self.variables
    }

    /// Adds the clause that has the literals of both lists.
    fn clause(&mut self, unless: &[Bit], bits: &[Bit]) {
        if !unless.contains(&TRUE) && !bits.contains(&TRUE) && self.clauses.len() <= limits::CNF_LITERALS {
            self.clauses.extend(unless.iter().chain(bits).filter(|&&bit| bit != FALSE));
            self.clauses.push(0);
        }
    }

    /// A literal that is equivalent to the disjunction.
    fn any(&mut self, bits: &[Bit]) -> Bit {
        let open: Vec<Bit> = bits.iter().copied().filter(|&bit| bit != FALSE).collect();
        if open.len() <= 1 || open.contains(&TRUE) {
            return open.iter().copied().max().unwrap_or(FALSE);
        }
        let any = self.fresh();
        for &bit in open.iter() {
            self.clause(&[-bit], &[any]);
        }
        self.clause(&[-any], &open);
        any
    }

    fn both(&mut self, a: Bit, b: Bit) -> Bit {
        -self.any(&[-a, -b])
    }
}
