//! The operations that typed expressions are made of.

use crate::domain::Domain;
use crate::graph::{Graph, Property};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Automaton {
    /// `(from, value, to)`
    pub moves: Vec<(i64, i64, i64)>,
    pub start: i64,
    pub ends: Vec<i64>,
}

/// An operation. Unless it says otherwise, one undefined argument makes it undefined, or false if it is Boolean.
#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Const(i64),
    /// A variable, or one cell of an array of them.
    Cell(u32),
    /// The arguments, each times its coefficient.
    Sum(Box<[i64]>),
    Times,
    Quotient,
    Remainder,
    Power(u32),
    Abs,
    Min,
    Max,
    /// The first argument picks among the others, which are numbered from `first`. If `lazy`, as in an `if`,
    /// those not picked may be undefined.
    Pick {
        first: i64,
        lazy: bool,
    },
    /// How many of the other arguments equal the first.
    Count,
    Not,
    All,
    Any,
    Compare(Comparison),
    Within(Box<Domain>),
    /// The first argument equals one of the others.
    OneOf,
    /// The first half of the arguments equals the second half; or, if false, differs from it.
    ListsEqual(bool),
    AllDifferent,
    /// Only the value of the first argument may repeat among the others.
    AllDifferentExcept,
    AllEqual,
    Increasing,
    /// The first so many arguments come no later than the rest, in dictionary order.
    LexLe(usize),
    Runs(Box<[i64]>),
    Table(Arc<[Vec<i64>]>),
    /// The arguments are the successors of the places `1..n`. If `may_skip`, a place that is its own stays out.
    Circuit {
        may_skip: bool,
    },
    /// The arguments say which of the graph's edges, or nodes, are chosen.
    Subgraph(Arc<Graph>, Property),
    Regular(Arc<Automaton>),
    /// The arguments are a matrix, row by row. How many cells the one at `root` reaches through equal neighbours.
    RegionSize {
        columns: usize,
        root: usize,
    },
    /// The positions of the true arguments are one of these lists. The lists are sorted, and so is each of them.
    Shaped(Arc<[Vec<usize>]>),
    /// Starts, then lengths.
    NoOverlap,
    /// Starts, lengths, demands, then the capacity.
    Cumulative,
}
