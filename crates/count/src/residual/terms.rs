//! Terms in a normal form, of which there is one copy each, so that two are equal just where their numbers are.

use cmodel_model::domain::Domain;
use cmodel_model::op::Op;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;
use std::rc::Rc;

/// Bounds and coefficients stay within this, so that sums of their products can't overflow on the way.
const LARGEST: i128 = 1 << 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(pub u32);

pub type Var = u32;

impl Term {
    pub const FALSE: Term = Term(0);
    pub const TRUE: Term = Term(1);
    pub const UNDEFINED: Term = Term(2);

    pub fn of(truth: bool) -> Term {
        if truth { Term::TRUE } else { Term::FALSE }
    }
}

/// Only `Other` has arguments that can be undefined. Where their order does not matter, they are sorted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Const(i64),
    Undefined,
    Var(Var),
    /// A coefficient for each argument, and a constant.
    Sum(Rc<[i64]>, i64),
    Within(Rc<Domain>),
    All,
    Any,
    /// Whether two variables are equal; or if false, whether they differ.
    Equal(bool),
    AllDifferent,
    /// An operation of the typed model, by its number in [`Terms::op`].
    Other {
        op: u32,
        is_boolean: bool,
    },
}

/// The variables of a term, if they are few.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Few {
    None,
    One(Var),
    Two(Var, Var),
    Many,
}

impl Few {
    fn with(self, other: Few) -> Few {
        match (self, other) {
            (_, Few::None) => self,
            (Few::None, _) => other,
            (Few::One(a), Few::One(b)) if a != b => Few::Two(a.min(b), a.max(b)),
            (Few::One(one), two @ Few::Two(a, b)) | (two @ Few::Two(a, b), Few::One(one)) if one == a || one == b => {
                two
            }
            _ if self == other => self,
            _ => Few::Many,
        }
    }
}

#[derive(Clone)]
pub struct Node {
    pub kind: Kind,
    pub args: Rc<[Term]>,
    /// Bounds on the value, where it is defined.
    pub lo: i64,
    pub hi: i64,
    pub is_partial: bool,
    pub few: Few,
    /// The [`bit`] of each of its variables.
    pub reads: u64,
    /// The next term with the same hash.
    twin: Option<Term>,
}

/// Variables share bits, so a term with a variable's bit may not read it.
pub fn bit(var: Var) -> u64 {
    1 << (var % 64)
}

#[derive(Clone, Default)]
pub struct Terms {
    nodes: Vec<Node>,
    by_hash: FxHashMap<u64, Term>,
    ops: Vec<Rc<Op>>,
    op_numbers: FxHashMap<Rc<Op>, u32>,
    /// About how much memory they take.
    pub bytes: usize,
    /// The effort that has gone into them, in ticks.
    pub spent: u64,
    /// Whether a number has been too large. No term can be trusted after that.
    pub has_overflowed: bool,
}

impl std::ops::Index<Term> for Terms {
    type Output = Node;

    fn index(&self, term: Term) -> &Node {
        &self.nodes[term.0 as usize]
    }
}

impl Terms {
    pub fn new() -> Terms {
        let mut terms = Terms::default();
        terms.constant(0);
        terms.constant(1);
        terms.intern(Kind::Undefined, &[], (0, 0), true);
        terms
    }

    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub fn constant(&mut self, value: i64) -> Term {
        self.intern(Kind::Const(value), &[], (value, value), false)
    }

    pub fn value(&self, term: Term) -> Option<i64> {
        if let Kind::Const(value) = self[term].kind { Some(value) } else { None }
    }

    pub fn var(&self, term: Term) -> Option<Var> {
        if let Kind::Var(var) = self[term].kind { Some(var) } else { None }
    }

    pub fn op(&self, number: u32) -> Rc<Op> {
        self.ops[number as usize].clone()
    }

    pub fn number_of(&mut self, op: &Op) -> u32 {
        if let Some(&known) = self.op_numbers.get(op) {
            return known;
        }
        let number = self.ops.len() as u32;
        self.ops.push(Rc::new(op.clone()));
        self.op_numbers.insert(self.op(number), number);
        number
    }

    pub fn narrow(&mut self, number: i128) -> i64 {
        self.has_overflowed |= number.abs() > LARGEST;
        number.clamp(-LARGEST, LARGEST) as i64
    }

    /// The conditions of which a condition is the conjunction.
    pub fn conjuncts(&self, term: Term) -> Rc<[Term]> {
        match self[term].kind {
            Kind::All => self[term].args.clone(),
            _ if term == Term::TRUE => Rc::new([]),
            _ => Rc::new([term]),
        }
    }

    /// The term as it is given, which must be in normal form.
    pub fn intern(&mut self, kind: Kind, args: &[Term], (lo, hi): (i64, i64), is_partial: bool) -> Term {
        self.spent += 10 + args.len() as u64;
        let hash = FxBuildHasher.hash_one((&kind, args));
        let first = self.by_hash.get(&hash).copied();
        let mut twins = std::iter::successors(first, |&twin| self[twin].twin);
        if let Some(known) = twins.find(|&twin| self[twin].kind == kind && *self[twin].args == *args) {
            return known;
        }
        let own = if let Kind::Var(var) = kind { (Few::One(var), bit(var)) } else { (Few::None, 0) };
        let (few, reads) =
            args.iter().fold(own, |(few, reads), &arg| (few.with(self[arg].few), reads | self[arg].reads));
        debug_assert!(args.is_empty() || few != Few::None, "a term without variables is worked out");
        let lo = self.narrow(lo.into());
        let hi = self.narrow(hi.into());
        self.bytes += 200 + args.len() * if matches!(kind, Kind::Sum(..)) { 12 } else { 4 };
        self.spent += 30;
        let term = Term(self.nodes.len() as u32);
        self.nodes.push(Node { kind, args: args.into(), lo, hi, is_partial, few, reads, twin: first });
        self.by_hash.insert(hash, term);
        term
    }
}
