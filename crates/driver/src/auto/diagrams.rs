//! Tries at a diagram, with more effort each time, for as long as there is a point.

use super::Strategy;
use crate::backend::Backend;
use cmodel_work::scheduler::Turn;
use cmodel_work::{Result, Ticks, UNLIMITED, attempt, declined};

pub struct DiagramTries<'a, T> {
    /// Gives `None` if the effort is not enough.
    build: Box<dyn FnMut(Ticks) -> Result<Option<T>> + 'a>,
    strategy: &'a Strategy,
    /// The most effort that has not been enough. It is unlimited once more effort would not help.
    failed: Ticks,
    /// Whether a try goes on from where the last one ended.
    resumes: bool,
}

impl<'a, T> DiagramTries<'a, T> {
    pub fn new(strategy: &'a Strategy, build: impl FnMut(Ticks) -> Result<Option<T>> + 'a) -> Self {
        let failed = if strategy.backend == Backend::Auto { 0 } else { UNLIMITED };
        DiagramTries { build: Box::new(build), strategy, failed, resumes: false }
    }

    pub fn resuming(self) -> Self {
        DiagramTries { resumes: true, ..self }
    }

    /// A run that names the diagram gets it whatever it takes, and one that names another back end never does.
    pub fn try_with(&mut self, effort: Ticks) -> Result<Option<T>> {
        if self.strategy.backend == Backend::Diagram {
            let allowance = &self.strategy.context.resources.allowance;
            let built = (self.build)(allowance.left())?;
            return if built.is_some() { Ok(built) } else { allowance.spend(UNLIMITED).map(|()| None) };
        }
        if effort == 0 || self.failed == UNLIMITED || effort <= self.failed && !self.resumes {
            return Ok(None);
        }
        let result = (self.build)(effort);
        self.failed = if matches!(result, Ok(None)) { effort.max(self.failed) } else { UNLIMITED };
        Ok(attempt(result)?.flatten())
    }

    /// Most tries start afresh, so only a much larger effort is worth one.
    pub fn is_due(&self, effort: Ticks) -> bool {
        let knobs = self.strategy.knobs;
        effort / knobs.retry_factor >= self.failed.max(knobs.first_diagram / 8)
    }

    /// The diagram as a task: it saves up until a try is due, and retires when none up to `longest` ever will be.
    pub fn resume(&mut self, credit: Ticks, longest: Ticks) -> Result<Turn<T>> {
        let effort = credit.min(longest);
        if !self.is_due(longest) {
            declined("no diagram fits the model")
        } else if self.is_due(effort) {
            Ok(Turn::new(self.try_with(effort)?, effort))
        } else {
            Ok(Turn::SAVED)
        }
    }
}
