//! What the work has found so far, for a caller that can't wait for it to wind up. Like progress it only goes outwards:
//! the work holds a [`Publisher`], which can't be read.

use cmodel_results::{Found, Solution};
use cmodel_work::Reasoner;
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Clone, Debug, Default)]
pub struct SoFar {
    pub best: Option<Solution>,
    /// A value for each objective, such that no solution ranks better than they do together.
    pub bounds: Vec<i128>,
    pub confirmed_by: Option<Reasoner>,
}

/// The watcher's end.
#[derive(Clone, Debug, Default)]
pub struct Published(Arc<Mutex<SoFar>>);

impl Published {
    pub fn so_far(&self) -> SoFar {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn publisher(&self) -> Publisher {
        Publisher(Some(self.clone()))
    }
}

/// The work's end. By default nobody is watching.
#[derive(Clone, Debug, Default)]
pub struct Publisher(Option<Published>);

impl Publisher {
    fn update(&self, change: impl FnOnce(&mut SoFar)) {
        if let Some(Published(so_far)) = &self.0 {
            change(&mut so_far.lock().unwrap_or_else(PoisonError::into_inner));
        }
    }

    pub fn best(&self, best: Found) {
        self.update(|so_far| so_far.best = Some(best.into()));
    }

    pub fn bounds(&self, bounds: &[i128]) {
        self.update(|so_far| bounds.clone_into(&mut so_far.bounds));
    }

    pub fn confirmed_by(&self, reasoner: Option<Reasoner>) {
        self.update(|so_far| so_far.confirmed_by = reasoner);
    }
}
