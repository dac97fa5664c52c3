//! What a caller can ask for.

use super::count::Count;
use crate::backend::Backend;
use crate::published::{Published, SoFar};
use crate::run::Run;
use cmodel_render::report::progress;
use cmodel_results::{Pick, Shard};
use cmodel_work::progress::{Activity, Display, Progress};
use cmodel_work::{Interrupt, Usage, Wording};
use std::sync::Arc;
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
    pub(super) entries: super::Entries,
    pub(super) difficulty: Option<cmodel_results::Difficulty>,
    pub(super) run: Run,
    pub(super) monitor: Option<Monitor>,
    pub(super) timeout: Option<Duration>,
    pub(super) wording: Option<Wording>,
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

    /// Ends each call after so long, with [`ErrorKind::Unknown`](crate::ErrorKind::Unknown).
    pub fn timeout(mut self, timeout: Duration) -> Options {
        self.timeout = Some(timeout);
        self
    }

    /// Has a second method prove each claim again and repeat each count, however long that takes. By default it gets
    /// only a short turn.
    ///
    /// ```
    /// let puzzle = cmodel::Puzzle::parse("variables: {x: 1..9}\nconstraints: x * x < 50\nmaximize: x")?;
    /// let outcome = puzzle.search(&cmodel::Options::new().verify(), cmodel::Amount::One, |_| std::ops::ControlFlow::Continue(()));
    /// assert!(outcome.confirmed_by().is_some());
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn verify(mut self) -> Options {
        self.run.strategy.verifies = true;
        self
    }

    /// What the player has filled in, for hints, steps and [`Puzzle::check_entries`](super::Puzzle::check_entries).
    pub fn entries(self, entries: &super::Entries) -> Options {
        Options { entries: entries.clone(), ..self }
    }

    /// The grade that a [generated](super::Puzzle::generate) puzzle must have.
    pub fn difficulty(self, difficulty: cmodel_results::Difficulty) -> Options {
        Options { difficulty: Some(difficulty), ..self }
    }

    /// Starts the search from a solution. The result is never worse.
    pub fn start_from(mut self, start: &super::Start) -> Options {
        self.run.start = start.cells.clone();
        self
    }

    /// Makes the one solution that is found vary with the seed. It is not uniform, as [`Amount::Random`] is.
    ///
    /// [`Amount::Random`]: crate::Amount::Random
    pub fn seed(mut self, seed: u64) -> Options {
        self.run.seed = Some(seed);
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

    /// Keeps only the plans of the least cost.
    pub fn cheapest(mut self) -> Options {
        self.run.question.selection.pick = Pick::Cheapest;
        self
    }

    /// Makes the one plan that is found any plan, with no claim that it is the shortest or cheapest.
    pub fn any_plan(mut self) -> Options {
        self.run.question.takes_any_plan = true;
        self
    }

    /// Keeps only the plans of exactly so many steps.
    pub fn steps(mut self, steps: usize) -> Options {
        self.run.question.selection.least_steps = steps;
        self.run.question.selection.most_steps = Some(steps);
        self
    }

    /// Lets plans visit a state more than once. It needs a bound on the steps.
    pub fn allow_repeats(mut self) -> Options {
        self.run.question.selection.allow_repeats = true;
        self
    }

    /// Takes boards that a rotation or reflection maps to each other as one solution.
    pub fn up_to_symmetry(mut self) -> Options {
        self.run.question.up_to_symmetry = true;
        self
    }

    /// Keeps only one of so many disjoint parts of the solutions, counted from 1.
    ///
    /// # Panics
    ///
    /// If `part` is not in `1..=parts`.
    pub fn shard(mut self, part: u32, parts: u32) -> Options {
        assert!((1..=parts).contains(&part), "there is no shard {part} of {parts}");
        self.run.question.shard = Some(Shard { index: part - 1, of: parts });
        self
    }

    /// Allows so many bytes for a diagram or a plan's states. By default, 2 GiB.
    ///
    /// ```
    /// use cmodel::{Backend, ErrorKind, Options, Puzzle};
    ///
    /// let board = Puzzle::parse("board: [....., ....., ....., ....., .....]\nballoons: {3: 4, 2: 4, 1: 4}")?;
    /// let error = board.count(&Options::new().backend(Backend::Diagram).memory(10_000)).unwrap_err();
    /// assert_eq!(error.kind(), ErrorKind::Unknown);
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn memory(mut self, bytes: usize) -> Options {
        self.run.strategy.context.resources.memory = bytes;
        self
    }

    /// Words the messages about usage in the caller's own terms, for a puzzle that is read under these options.
    ///
    /// ```
    /// use cmodel::{Options, Puzzle, Source};
    ///
    /// let options = Options::new().wording(|usage| format!("{usage:?}"));
    /// let puzzle = Puzzle::read(&Source::new("model.yaml", "variables: {x: 1..9}"), &[], &[], &options)?;
    /// assert_eq!(puzzle.count(&options.shortest()).unwrap_err().to_string(), "error: PlanOptionsForModel");
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn wording(mut self, wording: fn(&Usage) -> String) -> Options {
        self.wording = Some(wording);
        self
    }

    /// Lets another thread watch each call, and stop it.
    pub fn monitor(mut self, monitor: &Monitor) -> Options {
        self.monitor = Some(monitor.clone());
        self
    }

    pub(super) fn start(&self) -> Run {
        let mut run = self.run.clone();
        let monitor = self.monitor.as_ref().map_or_else(Monitor::new, Monitor::child);
        run.strategy.context.resources.interrupt = monitor.interrupt;
        run.strategy.context.progress = Progress::shown_on(&monitor.display);
        run.strategy.publisher = monitor.published.publisher();
        run.strategy.context.ledger = Arc::default();
        run
    }
}

/// Shows how far the work on one question has got, and can stop it. Its clones are the same monitor.
///
/// ```
/// use cmodel::{Monitor, Options, Puzzle};
///
/// let puzzle = Puzzle::parse("variables: {x: 1..9}")?;
/// let monitor = Monitor::new();
/// monitor.stop();
/// assert!(puzzle.count(&Options::new().monitor(&monitor)).unwrap_err().is_interruption());
/// # Ok::<(), cmodel::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Monitor {
    interrupt: Interrupt,
    pub(super) display: Arc<Display>,
    published: Published,
}

impl Monitor {
    /// One that has seen nothing yet.
    pub fn new() -> Monitor {
        Monitor::default()
    }

    /// Asks the work to end, as a timeout does.
    pub fn stop(&self) {
        self.interrupt.raise();
    }

    /// Whether it has been asked to.
    pub fn is_stopped(&self) -> bool {
        self.interrupt.is_raised()
    }

    /// How many solutions there are known to be.
    pub fn at_least(&self) -> Count {
        Count(self.display.at_least())
    }

    /// What is being done, in a few words.
    pub fn activity(&self) -> Option<String> {
        self.display.latest().activity.as_ref().map(progress::activity)
    }

    /// What has been proved so far, such as "no plan within 14 steps".
    pub fn proved(&self) -> Option<String> {
        self.display.latest().proved.as_ref().map(progress::proved)
    }

    /// What makes a count so large a task, if that is known.
    pub fn obstacle(&self) -> Option<String> {
        self.display.latest().obstacle
    }

    /// What made the search too large, and what could make it smaller, in two lines.
    pub fn advice(&self) -> Option<String> {
        let latest = self.display.latest();
        Some(progress::advice(&latest.bulk?, latest.activity.as_ref()))
    }

    /// The back end whose second opinion has confirmed every claim of the last call, if it made any.
    pub fn confirmed_by(&self) -> Option<Backend> {
        self.published.so_far().confirmed_by.map(Backend::of)
    }

    /// Names and values, as `--stats` prints them. They are for people, and may change.
    pub fn statistics(&self) -> Vec<(&'static str, String)> {
        self.display.latest().statistics
    }

    /// Whether there is a best solution or plan so far.
    #[doc(hidden)]
    pub fn has_best(&self) -> bool {
        matches!(self.display.latest().activity, Some(Activity::BestPlan(_) | Activity::BestSolution { .. }))
    }

    pub(super) fn so_far(&self) -> SoFar {
        self.published.so_far()
    }

    /// Stops with this one, but can also be stopped alone.
    pub(super) fn child(&self) -> Monitor {
        Monitor { interrupt: self.interrupt.child(), ..self.clone() }
    }
}
