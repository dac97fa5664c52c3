//! Tries at a diagram, with more effort each time, for as long as there is a point.

use super::Strategy;
use super::knobs::KNOBS;
use crate::backend::Backend;
use cmodel_work::{Allowance, Result, Ticks, UNLIMITED, attempt};

pub struct DiagramTries<F> {
    build: F,
    backend: Backend,
    allowance: Allowance,
    /// The most effort that has not been enough.
    failed: Ticks,
    /// Whether a try goes on from where the last one ended.
    resumes: bool,
}

impl<T, F: FnMut(Ticks) -> Result<Option<T>>> DiagramTries<F> {
    pub fn new(strategy: &Strategy, build: F) -> Self {
        let backend = strategy.backend;
        let allowance = strategy.context.resources.allowance.clone();
        let failed = if backend == Backend::Auto { 0 } else { UNLIMITED };
        DiagramTries { build, backend, allowance, failed, resumes: false }
    }

    pub fn resuming(self) -> Self {
        DiagramTries { resumes: true, ..self }
    }

    /// A run that names the diagram gets it whatever it takes, and one that names another back end never does.
    pub fn try_with(&mut self, effort: Ticks) -> Result<Option<T>> {
        if self.backend == Backend::Diagram {
            let built = (self.build)(self.allowance.left())?;
            return if built.is_some() { Ok(built) } else { self.allowance.spend(UNLIMITED).map(|()| None) };
        }
        if effort == 0 || self.failed == UNLIMITED || effort <= self.failed && !self.resumes {
            return Ok(None);
        }
        let result = (self.build)(effort);
        self.failed = if matches!(result, Ok(None)) { effort.max(self.failed) } else { UNLIMITED };
        Ok(attempt(result)?.flatten())
    }

    /// Most tries start afresh, so only a much larger effort is worth one.
    pub fn try_if_due(&mut self, effort: Ticks) -> Result<Option<T>> {
        let is_due = effort / KNOBS.retry_factor >= self.failed.max(KNOBS.first_diagram / 8);
        self.try_with(if is_due { effort } else { 0 })
    }
}
