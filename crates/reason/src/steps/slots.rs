//! What filters work on. A part of a rule numbers its own unknowns from 0, and those numbers are its slots.

use super::unknowns::{Ranks, ranks_in};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    Broken,
    /// The unknown in this slot has no value left.
    Stranded(usize),
}

pub type Filtered = Result<(), Failure>;

pub fn require(holds: bool) -> Filtered {
    if holds { Ok(()) } else { Err(Failure::Broken) }
}

/// A function of the unknown in one slot.
#[derive(Clone)]
pub struct Term {
    pub slot: usize,
    pub by_rank: Vec<i64>,
}

impl Term {
    pub fn ranks_where(&self, test: impl Fn(i64) -> bool) -> Ranks {
        self.by_rank.iter().enumerate().filter(|(_, value)| test(**value)).fold(0, |set, (rank, _)| set | 1 << rank)
    }

    pub fn bounds(&self, set: Ranks) -> (i128, i128) {
        let values = ranks_in(set).map(|rank| i128::from(self.by_rank[rank]));
        values.fold((i128::MAX, i128::MIN), |(lo, hi), value| (lo.min(value), hi.max(value)))
    }
}

/// A condition on the unknown in one slot.
#[derive(Clone, Copy)]
pub struct Flag {
    pub slot: usize,
    pub true_for: Ranks,
}

impl Flag {
    pub fn can_be(self, truth: bool, sets: &[Ranks]) -> bool {
        sets[self.slot] & if truth { self.true_for } else { !self.true_for } != 0
    }

    pub fn set(self, truth: bool, sets: &mut [Ranks]) -> Filtered {
        sets[self.slot] &= if truth { self.true_for } else { !self.true_for };
        require(sets[self.slot] != 0)
    }
}
