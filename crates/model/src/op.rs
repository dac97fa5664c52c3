//! The operations that typed expressions are made of.

use crate::domain::Domain;
use crate::graph::{Graph, Property};
use crate::routes::Along;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Automaton {
    /// `(from, value, to)`
    pub moves: Vec<(i64, i64, i64)>,
    pub start: i64,
    pub ends: Vec<i64>,
}

/// An operation. Unless it says otherwise, one undefined argument makes it undefined, or false if it is Boolean.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
    /// The arguments are the successors of the stops `1..n`, which form routes to the one at this position.
    Routes {
        depot: usize,
    },
    /// The same arguments. The value at the stop with this position, which is undefined unless they form routes.
    Along(Arc<Along>, usize),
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
    /// The arguments are [`Tasks`].
    NoOverlap,
    /// The arguments are [`Tasks`]. Of each two that have lengths, one starts at least a gap after the other ends. The
    /// gaps are a matrix, row by row, with a row for each earlier task.
    Gaps(Arc<[i64]>),
    /// The arguments are [`TasksWithDemands`].
    Cumulative,
}

/// A pattern for the Boolean operations on a list of integers. With it, a match on [`Op`] needs no catch-all.
#[macro_export]
macro_rules! list_relation {
    () => {
        Op::OneOf
            | Op::ListsEqual(_)
            | Op::AllDifferent
            | Op::AllDifferentExcept
            | Op::AllEqual
            | Op::Increasing
            | Op::LexLe(_)
            | Op::Runs(_)
            | Op::Table(_)
            | Op::Circuit { .. }
            | Op::Regular(_)
            | Op::Routes { .. }
            | Op::NoOverlap
            | Op::Gaps(_)
            | Op::Cumulative
    };
}

/// A pattern for all Boolean operations.
#[macro_export]
macro_rules! boolean_op {
    () => {
        Op::Not
            | Op::All
            | Op::Any
            | Op::Compare(_)
            | Op::Within(_)
            | Op::Subgraph(..)
            | Op::Shaped(_)
            | $crate::list_relation!()
    };
}

/// A pattern for all other operations.
#[macro_export]
macro_rules! integer_op {
    () => {
        Op::Const(_)
            | Op::Cell(_)
            | Op::Sum(_)
            | Op::Times
            | Op::Quotient
            | Op::Remainder
            | Op::Power(_)
            | Op::Abs
            | Op::Min
            | Op::Max
            | Op::Pick { .. }
            | Op::Count
            | Op::RegionSize { .. }
            | Op::Along(..)
    };
}

/// The groups in the arguments of [`Op::NoOverlap`], in their order.
pub struct Tasks<'a, T> {
    pub starts: &'a [T],
    pub lengths: &'a [T],
}

impl<'a, T> Tasks<'a, T> {
    pub fn of(args: &'a [T]) -> Self {
        debug_assert!(args.len().is_multiple_of(2));
        let (starts, lengths) = args.split_at(args.len() / 2);
        Tasks { starts, lengths }
    }
}

/// The groups in the arguments of [`Op::Cumulative`], in their order.
pub struct TasksWithDemands<'a, T> {
    pub tasks: Tasks<'a, T>,
    pub demands: &'a [T],
    pub capacity: &'a T,
}

impl<'a, T> TasksWithDemands<'a, T> {
    pub fn of(args: &'a [T]) -> Self {
        debug_assert_eq!(args.len() % 3, 1);
        let count = args.len() / 3;
        TasksWithDemands {
            tasks: Tasks::of(&args[..2 * count]),
            demands: &args[2 * count..3 * count],
            capacity: &args[3 * count],
        }
    }
}
