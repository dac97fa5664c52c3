//! What a piece of work may use, and where it says how far it has got.

use crate::allowance::Allowance;
use crate::interrupt::Interrupt;
use crate::ledger::Ledger;
use crate::progress::Progress;
use crate::stop::{Result, Stop};
use std::sync::Arc;

pub const DEFAULT_MEMORY: usize = 2 << 30;

#[derive(Clone, Debug)]
pub struct Resources {
    /// The number of threads. No result depends on it.
    pub jobs: usize,
    /// The budget for a diagram or a graph of states, in bytes.
    pub memory: usize,
    /// The flag that is raised when the time is up.
    pub interrupt: Interrupt,
    pub allowance: Allowance,
}

impl Default for Resources {
    fn default() -> Resources {
        Resources { jobs: 1, memory: DEFAULT_MEMORY, interrupt: Interrupt::default(), allowance: Allowance::default() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Context {
    pub resources: Resources,
    pub progress: Progress,
    pub ledger: Arc<Ledger>,
}

impl Context {
    pub fn interrupt(&self) -> &Interrupt {
        &self.resources.interrupt
    }

    pub fn check_interrupt(&self) -> Result<()> {
        if self.interrupt().is_raised() { Err(Stop::Interrupted) } else { Ok(()) }
    }

    /// The context for a question asked on the way, whose progress and solutions are not the command's.
    pub fn aside(&self) -> Context {
        Context { resources: self.resources.clone(), progress: Progress::default(), ledger: Arc::default() }
    }

    /// The context for part of the work, on one thread. It is interrupted with the whole, but can also be called off alone.
    pub fn child(&self) -> Context {
        let resources = Resources { jobs: 1, interrupt: self.interrupt().child(), ..self.resources.clone() };
        Context { resources, progress: self.progress.clone(), ledger: Arc::default() }
    }
}
