//! How far the work has got.

use crate::ledger::Reasoner;
use cmodel_model::check::Trace;
use num_bigint::BigUint;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Can be read from another thread while the work goes on.
#[derive(Debug, Default)]
pub struct Progress {
    seen: AtomicU64,
    notes: Mutex<Notes>,
}

#[derive(Clone, Debug, Default)]
pub struct Notes {
    pub statistics: Vec<(&'static str, String)>,
    /// What has been proved so far, such as "no plan within 14 steps".
    pub known: Option<String>,
    pub activity: Option<String>,
    /// What makes the work so large.
    pub obstacle: Option<String>,
    /// There are at least so many solutions, though they have not been seen.
    lower_bound: BigUint,
    /// The best solution so far, for a run that can't be wound up in time.
    pub incumbent: Option<Incumbent>,
    /// A value for each objective, such that no solution ranks better than they do together.
    pub bounds: Vec<i128>,
    pub confirmed_by: Option<Reasoner>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Incumbent {
    /// A model's shown values, the value of each objective, and the positions of the wishes that it breaks.
    Values {
        shown: Vec<i64>,
        scores: Vec<i64>,
        broken: Vec<usize>,
    },
    Plan(Trace),
}

impl Progress {
    pub fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Sets a statistic, in place of any earlier one of this name.
    pub fn note(&self, name: &'static str, value: impl ToString) {
        let statistics = &mut self.notes().statistics;
        match statistics.iter_mut().find(|(known, _)| *known == name) {
            Some(entry) => entry.1 = value.to_string(),
            None => statistics.push((name, value.to_string())),
        }
    }

    /// Records that there are at least this many solutions.
    pub fn saw(&self, solutions: u64) {
        self.seen.fetch_max(solutions, Ordering::Relaxed);
    }

    /// The same, for solutions that have been counted without being seen.
    pub fn proved_at_least(&self, solutions: BigUint) {
        let bound = &mut self.notes().lower_bound;
        *bound = solutions.max(std::mem::take(bound));
    }

    pub fn at_least(&self) -> BigUint {
        self.notes().lower_bound.clone().max(self.seen.load(Ordering::Relaxed).into())
    }
}
