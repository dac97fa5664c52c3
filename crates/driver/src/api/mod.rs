//! The stable interface for Rust programs.

mod error;
mod options;
mod results;

pub use error::{Error, ErrorKind};
pub use options::Options;
pub use results::{Count, Solution};

use crate::question::Amount;
use crate::render;
use crate::run::Run;
use crate::solving::{self, Found};
use cmodel_model::limits::{FILE_BYTES, Interrupt};
use cmodel_model::{Input, ReadError};
use cmodel_work::Stop;
use results::Content;
use std::io::Read;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

/// Enough for the most deeply nested expression that the limits allow.
const STACK_BYTES: usize = 16 << 20;

/// A model file of any kind, read and checked.
#[derive(Clone, Debug)]
pub struct Puzzle(Arc<cmodel_model::Puzzle>);

/// Works on a thread with a stack that is known to be deep enough, while this one keeps the time.
fn supervised<T: Send>(
    interrupt: &Interrupt,
    timeout: Option<Duration>,
    work: impl FnOnce() -> T + Send,
) -> Result<T, Error> {
    let (done, waiting) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || (work(), drop(done)).0);
        if timeout.is_some_and(|timeout| waiting.recv_timeout(timeout) == Err(RecvTimeoutError::Timeout)) {
            interrupt.raise();
        }
        let worker = worker.map_err(|fault| Error {
            kind: ErrorKind::Unknown,
            message: format!("no thread could be started: {fault}"),
        })?;
        worker.join().map_err(|_| Error { kind: ErrorKind::Internal, message: "internal error".to_owned() })
    })
}

impl Puzzle {
    /// Reads a file.
    ///
    /// ```
    /// let path = std::env::temp_dir().join("cmodel-example.yaml");
    /// std::fs::write(&path, "board: [..., ..., ...]\nballoons: {1: 2}")?;
    /// let puzzle = cmodel::Puzzle::load(&path)?;
    /// assert_eq!(puzzle.count(&cmodel::Options::new())?.to_u128(), Some(4));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Puzzle, Error> {
        let (name, mut bytes) = (path.as_ref().display().to_string(), Vec::new());
        let read = std::fs::File::open(path).and_then(|file| file.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
        read.map_err(|fault| Error { kind: ErrorKind::Invalid, message: format!("{name}: {fault}") })?;
        Puzzle::read(Input { name: &name, bytes: &bytes, ..Input::default() })
    }

    /// Reads the text of a file.
    pub fn parse(text: &str) -> Result<Puzzle, Error> {
        Puzzle::parse_with(text, &[])
    }

    /// Reads the text of a file with some of its `params` replaced, as by `-D name=value`.
    ///
    /// ```
    /// let text = "params: {n: 2}\nvariables: {x: 1..n}";
    /// let puzzle = cmodel::Puzzle::parse_with(text, &[("n", "7")])?;
    /// assert_eq!(puzzle.count(&cmodel::Options::new())?.to_u128(), Some(7));
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn parse_with(text: &str, params: &[(&str, &str)]) -> Result<Puzzle, Error> {
        let params: Vec<(String, String)> = params.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        Puzzle::read(Input { name: "<text>", bytes: text.as_bytes(), data: &[], params: &params })
    }

    fn read(input: Input) -> Result<Puzzle, Error> {
        let never = Interrupt::default();
        let message = match supervised(&never, None, || cmodel_model::read(input, &never))? {
            Ok(puzzle) => return Ok(Puzzle(Arc::new(puzzle))),
            Err(ReadError::Invalid(faults, sources)) => faults.iter().map(|fault| fault.render(&sources)).collect(),
            Err(ReadError::Interrupted) => String::new(),
        };
        Err(Error { kind: ErrorKind::Invalid, message })
    }

    fn error(&self, stop: &Stop) -> Error {
        let kind = match stop {
            Stop::Internal(_) => ErrorKind::Internal,
            stop if stop.is_unknown() => ErrorKind::Unknown,
            _ => ErrorKind::Invalid,
        };
        Error { kind, message: render::stop(&self.0, stop) }
    }

    fn each(
        &self,
        run: &Run,
        timeout: Option<Duration>,
        amount: Amount,
        mut sink: impl FnMut(Solution) -> bool + Send,
    ) -> Result<(), Error> {
        let mut sink = |found: Found| {
            let content = match found {
                Found::Values(values, objective) => Content::Values(values.to_vec(), objective),
                Found::Plan(trace) => Content::Plan(trace.clone()),
            };
            if sink(Solution { puzzle: self.clone(), content }) { cmodel_work::GO_ON } else { cmodel_work::ENOUGH }
        };
        let outcome =
            supervised(run.strategy.interrupt(), timeout, || solving::solve(&self.0, run, amount, &mut sink))?;
        outcome.stop.map_or(Ok(()), |stop| Err(self.error(&stop)))
    }

    /// One solution: an optimal one where there is an objective, and for a plan the cheapest. `None` if there is none.
    pub fn solve(&self, options: &Options) -> Result<Option<Solution>, Error> {
        let mut solution = None;
        self.each(&options.start(), options.timeout, Amount::One, |found| solution.replace(found).is_none())?;
        Ok(solution)
    }

    /// Every solution, once each, found as they are asked for. If the search can't finish, the last item is an error.
    pub fn solutions(&self, options: &Options) -> Solutions {
        let (puzzle, run, timeout, (sender, receiver)) =
            (self.clone(), options.start(), options.timeout, mpsc::sync_channel(256));
        let interrupt = run.strategy.interrupt().clone();
        let failure = sender.clone();
        let lister = thread::Builder::new().spawn(move || {
            let listed = puzzle.each(&run, timeout, Amount::All, |solution| sender.send(Ok(solution)).is_ok());
            listed.or_else(|error| sender.send(Err(error)))
        });
        if lister.is_err() {
            let _ = failure.send(Err(self.error(&Stop::NO_THREAD)));
        }
        Solutions { receiver, interrupt }
    }

    /// The exact number of solutions.
    pub fn count(&self, options: &Options) -> Result<Count, Error> {
        let run = options.start();
        supervised(run.strategy.interrupt(), options.timeout, || solving::count(&self.0, &run))?
            .map(Count)
            .map_err(|stop| self.error(&stop))
    }
}

/// The iterator of [`Puzzle::solutions`]. Dropping it ends the search.
#[derive(Debug)]
pub struct Solutions {
    receiver: Receiver<Result<Solution, Error>>,
    interrupt: Interrupt,
}

impl Iterator for Solutions {
    type Item = Result<Solution, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.receiver.recv().ok()
    }
}

impl Drop for Solutions {
    fn drop(&mut self) {
        self.interrupt.raise();
    }
}
