//! The stable interface for Rust programs.

use crate::render::{self, Style, json::Shapes};
use crate::run::{Backend, Pick, Run, STACK_BYTES};
use crate::solving::{self, Amount, Found};
use crate::stop::Stop;
use cmodel_model::check::Trace;
use cmodel_model::limits::{FILE_BYTES, Interrupt};
use cmodel_model::{Input, ReadError};
use std::io::Read;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{fmt, thread};

/// A model file of any kind, read and checked.
#[derive(Clone, Debug)]
pub struct Puzzle(Arc<cmodel_model::Puzzle>);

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
    timeout: Option<Duration>,
}

impl Options {
    /// The `auto` back end on one thread, with no timeout.
    pub fn new() -> Options {
        Options::default()
    }

    /// Names the back end.
    pub fn backend(mut self, backend: Backend) -> Options {
        self.run.backend = backend;
        self
    }

    /// Uses up to so many threads. No result depends on their number.
    pub fn jobs(mut self, jobs: usize) -> Options {
        self.run.jobs = jobs.max(1);
        self
    }

    /// Ends each call after so long, with [`ErrorKind::Unknown`].
    pub fn timeout(mut self, timeout: Duration) -> Options {
        self.timeout = Some(timeout);
        self
    }

    /// Keeps only the plans of at most so many steps.
    pub fn max_steps(mut self, steps: usize) -> Options {
        self.run.selection.most_steps = Some(steps);
        self
    }

    /// Keeps only the plans of the fewest steps.
    pub fn shortest(mut self) -> Options {
        self.run.selection.pick = Pick::Shortest;
        self
    }

    fn start(&self) -> Run {
        Run { interrupt: Interrupt::default(), journal: Arc::default(), ..self.run.clone() }
    }
}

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
            if sink(Solution { puzzle: self.clone(), content }) { Ok(()) } else { Err(Stop::Enough) }
        };
        let outcome = supervised(&run.interrupt, timeout, || solving::solve(&self.0, run, amount, &mut sink))?;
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
        let interrupt = run.interrupt.clone();
        thread::spawn(move || {
            // An optimum that is not proved is no solution, so it must not be passed on before the error is.
            let listed = puzzle.each(&run, timeout, Amount::All, |solution| {
                !run.interrupt.is_raised() && sender.send(Ok(solution)).is_ok()
            });
            let cut_short = run.go_on().map_err(|stop| puzzle.error(&stop));
            listed.and(cut_short).or_else(|error| sender.send(Err(error)))
        });
        Solutions { receiver, interrupt }
    }

    /// The exact number of solutions.
    pub fn count(&self, options: &Options) -> Result<Count, Error> {
        let run = options.start();
        supervised(&run.interrupt, options.timeout, || solving::count(&self.0, &run))?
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

#[derive(Clone, Debug)]
enum Content {
    Values(Vec<i64>, Option<i64>),
    Plan(Trace),
}

/// A solution that has passed the checker. It displays as `cmodel solve` prints it.
#[derive(Clone)]
pub struct Solution {
    puzzle: Puzzle,
    content: Content,
}

impl Solution {
    fn found(&self) -> Found<'_> {
        match &self.content {
            Content::Values(values, objective) => Found::Values(values, *objective),
            Content::Plan(trace) => Found::Plan(trace),
        }
    }

    /// As one line of `cmodel solve --format jsonl`.
    ///
    /// ```
    /// let puzzle = cmodel::Puzzle::parse("variables: {x: 1..9}\nconstraints: x * x < 50\nmaximize: x")?;
    /// let solution = puzzle.solve(&cmodel::Options::new())?.expect("7 is the best");
    /// assert_eq!(solution.to_json(), r#"{"x": 7}"#);
    /// assert_eq!(solution.values("x"), Some(&[7][..]));
    /// assert_eq!(solution.objective(), Some(7));
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn to_json(&self) -> String {
        let mut text = String::new();
        Shapes::new(&self.puzzle.0).write(self.found(), &mut text);
        text
    }

    /// The cells of a model's shown variable, row by row. Booleans are 0 and 1, and enum members count from 1.
    pub fn values(&self, name: &str) -> Option<&[i64]> {
        let (cmodel_model::typed::Body::Model(model), Content::Values(values, _)) =
            (&self.puzzle.0.body, &self.content)
        else {
            return None;
        };
        let at = model.shown.iter().position(|item| item.name == name)?;
        Some(&values[model.shown[..at].iter().map(|item| item.layout.size()).sum()..][..model.shown[at].layout.size()])
    }

    /// The value of the model's objective, if it has one.
    pub fn objective(&self) -> Option<i64> {
        if let Content::Values(_, objective) = self.content { objective } else { None }
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(render::solution(&self.puzzle.0, Style::default(), self.found()).trim_end())
    }
}

impl fmt::Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.to_json())
    }
}

/// An exact number of solutions, of any size. It displays as decimal digits.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(num_bigint::BigUint);

impl Count {
    /// `None` if it does not fit.
    pub fn to_u128(&self) -> Option<u128> {
        num_traits::ToPrimitive::to_u128(&self.0)
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Why there is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file or the options are wrong, or past a limit.
    Invalid,
    /// Time or memory ran out.
    Unknown,
    /// A fault in cmodel.
    Internal,
}

/// It displays as the message that the command line gives.
///
/// ```
/// let error = cmodel::Puzzle::parse("variables: {x: 1..9}\nconstraints: x / 2 == 3").unwrap_err();
/// assert_eq!(error.kind(), cmodel::ErrorKind::Invalid);
/// assert!(error.to_string().starts_with("<text>:2:16: error:"));
/// ```
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    /// What sort of error it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.message.trim_end())
    }
}

impl std::error::Error for Error {}
