//! What all solutions share.

use cmodel_model::check::Trace;
use cmodel_work::Stop;

pub enum Hint {
    Model(Backbone),
    Plan(Opening),
}

/// The values that all solutions share.
pub struct Backbone {
    pub first: Vec<i64>,
    pub scores: Vec<i64>,
    pub second: Option<Vec<i64>>,
    /// For each shown value: whether it is proved to be the same in all solutions.
    pub forced: Vec<bool>,
    /// For each shown value: whether the file states it outright, so that it makes no hint.
    pub given: Vec<bool>,
    /// The forced value that a person would see first, if that has been worked out.
    pub easiest: Option<usize>,
    pub stop: Option<Stop>,
}

/// The steps that all best plans begin with.
pub struct Opening {
    pub first: Trace,
    pub second: Option<Trace>,
    /// How many steps all plans begin with.
    pub shared: usize,
}

impl Hint {
    /// `None` if a stop left it open.
    pub fn is_unique(&self) -> Option<bool> {
        match self {
            Hint::Model(shared) => {
                (shared.second.is_some() || shared.stop.is_none()).then_some(shared.second.is_none())
            }
            Hint::Plan(opening) => Some(opening.second.is_none()),
        }
    }

    pub fn stop(&self) -> Option<&Stop> {
        if let Hint::Model(shared) = self { shared.stop.as_ref() } else { None }
    }
}

impl Backbone {
    /// The value to give away: a forced one if there is any, and rather something than nothing.
    pub fn one(&self) -> Option<usize> {
        let open = (0..self.first.len()).filter(|&at| !self.given[at]);
        self.easiest.or_else(|| open.min_by_key(|&at| (!self.forced[at], self.first[at] == 0)))
    }
}
