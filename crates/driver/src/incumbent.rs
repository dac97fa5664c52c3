//! The best solution so far, for a run that can't be wound up in time.

use cmodel_model::check::Trace;
use cmodel_work::Reasoner;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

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

#[derive(Clone, Debug, Default)]
pub struct Notes {
    pub incumbent: Option<Incumbent>,
    /// A value for each objective, such that no solution ranks better than they do together.
    pub bounds: Vec<i128>,
    pub confirmed_by: Option<Reasoner>,
}

#[derive(Clone, Debug, Default)]
pub struct Published(Arc<Mutex<Notes>>);

impl Published {
    pub fn notes(&self) -> MutexGuard<'_, Notes> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
