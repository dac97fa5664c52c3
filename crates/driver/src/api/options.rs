//! What a caller can ask for.

use crate::backend::Backend;
use crate::question::Pick;
use crate::run::Run;
use std::time::Duration;

/// How to solve, and for a plan, which plans count.
///
/// ```
/// use cmodel::{Backend, Options, Puzzle};
/// use std::time::Duration;
///
/// let river = Puzzle::parse("
/// travellers: {missionaries: 3, monsters: 3}
/// seats: 2
/// safe: missionaries == 0 or missionaries >= monsters
/// ")?;
/// let options = Options::new().backend(Backend::Varisat).timeout(Duration::from_secs(60));
/// assert_eq!(river.count(&options)?.to_string(), "4");
/// assert!(river.solve(&options.max_steps(10))?.is_none());
/// # Ok::<(), cmodel::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Options {
    run: Run,
    pub(super) timeout: Option<Duration>,
}

impl Options {
    /// The `auto` back end on one thread, with no timeout.
    pub fn new() -> Options {
        Options::default()
    }

    /// Names the back end.
    pub fn backend(mut self, backend: Backend) -> Options {
        self.run.strategy.backend = backend;
        self
    }

    /// Uses up to so many threads. No result depends on their number.
    pub fn jobs(mut self, jobs: usize) -> Options {
        self.run.strategy.context.resources.jobs = jobs.max(1);
        self
    }

    /// Ends each call after so long, with [`ErrorKind::Unknown`].
    pub fn timeout(mut self, timeout: Duration) -> Options {
        self.timeout = Some(timeout);
        self
    }

    /// Keeps only the plans of at most so many steps.
    pub fn max_steps(mut self, steps: usize) -> Options {
        self.run.question.selection.most_steps = Some(steps);
        self
    }

    /// Keeps only the plans of the fewest steps.
    pub fn shortest(mut self) -> Options {
        self.run.question.selection.pick = Pick::Shortest;
        self
    }

    pub(super) fn start(&self) -> Run {
        let mut run = self.run.clone();
        run.strategy.context.resources.interrupt = Default::default();
        run.strategy.context.progress = Default::default();
        run
    }
}
