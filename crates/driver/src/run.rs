//! The settings of one command, and the journal in which it says how far it has got.

use crate::stop::{Result, Stop};
use cmodel_encode::cnf::Forced;
use cmodel_model::check::Trace;
use cmodel_model::limits::Interrupt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// What does the solving. A named back end does the work itself or says why it can't.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// Chooses by the structure of the model, and needs nothing installed.
    #[default]
    Auto,
    /// A SAT solver in pure Rust.
    Varisat,
    /// An SMT solver. Needs the `z3` feature.
    Z3,
    /// A SAT solver in C++. Needs the `cadical` feature.
    Cadical,
    /// Counts a model's solutions without listing them.
    Diagram,
    /// Depth-first search with propagation, for models with small domains.
    Propagate,
    /// Walks a plan's states.
    Search,
}

impl Backend {
    pub(crate) fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// Which of the plans within the bounds to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Pick {
    #[default]
    All,
    Shortest,
    Cheapest,
}

/// Which plans a command ranges over.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Selection {
    pub pick: Pick,
    pub least_steps: usize,
    pub most_steps: Option<usize>,
    pub allow_repeats: bool,
}

/// One of several disjoint parts of the solutions. `index` counts from 0.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    pub index: u32,
    pub of: u32,
}

impl Shard {
    /// The shard that some numbers fall in. Jobs on different machines rely on this, so it must never change.
    pub fn scatter(self, numbers: impl IntoIterator<Item = i64>) -> u32 {
        let mix = |hash: u64, number: i64| {
            (hash.rotate_left(29) ^ number as u64).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        (mix(numbers.into_iter().fold(0, mix), 0) >> 32) as u32 % self.of
    }
}

pub const DEFAULT_MEMORY: usize = 2 << 30;

/// Enough for the most deeply nested expression that the limits allow.
pub const STACK_BYTES: usize = 16 << 20;

#[derive(Clone, Debug)]
pub struct Run {
    pub backend: Backend,
    /// Threads. No result depends on their number.
    pub jobs: usize,
    /// Bytes for a diagram or a graph of states.
    pub memory: usize,
    pub selection: Selection,
    pub up_to_symmetry: bool,
    pub shard: Option<Shard>,
    /// Whether a search for an optimum that is cut short gives nothing, rather than the best so far.
    pub proved_only: bool,
    pub forced: Forced,
    pub interrupt: Interrupt,
    pub journal: Arc<Journal>,
}

impl Default for Run {
    fn default() -> Run {
        let (backend, selection, forced, interrupt, journal) = Default::default();
        Run {
            backend,
            jobs: 1,
            memory: DEFAULT_MEMORY,
            selection,
            up_to_symmetry: false,
            shard: None,
            proved_only: false,
            forced,
            interrupt,
            journal,
        }
    }
}

impl Run {
    pub fn go_on(&self) -> Result<()> {
        if self.interrupt.is_raised() { Err(Stop::Interrupted) } else { Ok(()) }
    }

    /// For a question asked on the way, whose progress and solutions are not the command's.
    pub fn aside(&self) -> Run {
        Run { journal: Arc::default(), up_to_symmetry: false, shard: None, ..self.clone() }
    }
}

/// Can be read from another thread while the work goes on.
#[derive(Debug, Default)]
pub struct Journal {
    at_least: AtomicU64,
    pages: Mutex<Pages>,
}

#[derive(Clone, Debug, Default)]
pub struct Pages {
    pub statistics: Vec<(&'static str, String)>,
    /// What has been proved so far, such as "no plan within 14 steps".
    pub known: Option<String>,
    pub activity: Option<String>,
    /// The best solution so far, for a run that can't be wound up in time.
    pub incumbent: Option<Incumbent>,
}

#[derive(Clone, Debug)]
pub enum Incumbent {
    /// A model's shown values, and its objective.
    Values(Vec<i64>, i64),
    Plan(Trace),
}

impl Journal {
    pub fn pages(&self) -> MutexGuard<'_, Pages> {
        self.pages.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Sets a statistic, in place of any earlier one of this name.
    pub fn note(&self, name: &'static str, value: impl ToString) {
        let statistics = &mut self.pages().statistics;
        match statistics.iter_mut().find(|(known, _)| *known == name) {
            Some(entry) => entry.1 = value.to_string(),
            None => statistics.push((name, value.to_string())),
        }
    }

    /// Records that there are at least this many solutions.
    pub fn saw(&self, solutions: u64) {
        self.at_least.fetch_max(solutions, Ordering::Relaxed);
    }

    pub fn at_least(&self) -> u64 {
        self.at_least.load(Ordering::Relaxed)
    }
}
