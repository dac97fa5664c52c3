//! What a caller gets instead.

use super::solution::Solution;
use cmodel_model::diagnostic;
use cmodel_model::source::{Sources, Span};
use cmodel_render::documents::Complaint;
use cmodel_render::report::stop;
use cmodel_work::{Stop, Undecided, Wording};
use std::fmt;

/// Why there is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file or the options are wrong, or past a limit.
    Invalid,
    /// Time or memory ran out, or the search gave up.
    Unknown,
    /// A fault in cmodel.
    Internal,
}

/// It displays as the message that the command line gives.
///
/// ```
/// let error = cmodel::Puzzle::parse("variables: {x: 1..9}\nconstraints: x / 2 == 3").unwrap_err();
/// assert_eq!(error.kind(), cmodel::ErrorKind::Invalid);
/// assert!(error.to_string().starts_with("<text>:2:14: error:"));
/// assert_eq!(error.diagnostics()[0].place.column, 14);
/// ```
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    diagnostics: Vec<Diagnostic>,
    /// Why the work ended, unless the input was bad.
    stop: Option<Box<Stop>>,
    solution: Option<Box<Solution>>,
}

impl Error {
    /// What sort of error it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Each fault that has a place in a file.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Whether the cause is the timeout, or [`Monitor::stop`](crate::Monitor::stop).
    pub fn is_interruption(&self) -> bool {
        self.stop.as_deref() == Some(&Stop::Interrupted)
    }

    /// Whether the cause is the memory budget, or the machine's memory.
    pub fn is_out_of_memory(&self) -> bool {
        self.stop.as_deref().is_some_and(|stop| *stop == Stop::OutOfMemory || *stop == Stop::NO_MEMORY)
    }

    /// Where the search for a new puzzle gave up: how many solutions it had tried.
    #[doc(hidden)]
    pub fn tries(&self) -> Option<usize> {
        if let Some(Stop::Undecided(Undecided::NoUniquePuzzle { tries })) = self.stop.as_deref() {
            Some(*tries)
        } else {
            None
        }
    }

    /// Where a second opinion contradicts the first: the best solution that either found. It has passed the checker.
    pub fn solution(&self) -> Option<&Solution> {
        self.solution.as_deref()
    }

    pub(super) fn with_solution(self, solution: Option<Solution>) -> Error {
        Error { solution: solution.map(Box::new), ..self }
    }

    pub(super) fn invalid(message: String) -> Error {
        Error { kind: ErrorKind::Invalid, message, diagnostics: Vec::new(), stop: None, solution: None }
    }

    pub(super) fn located(faults: &[diagnostic::Diagnostic], sources: &Sources, wording: Wording) -> Error {
        let diagnostics: Vec<Diagnostic> =
            faults.iter().map(|fault| Diagnostic::new(fault, sources, wording)).collect();
        let messages: Vec<&str> = diagnostics.iter().map(|fault| fault.rendered.as_str()).collect();
        Error { message: messages.join("\n"), diagnostics, ..Error::invalid(String::new()) }
    }

    pub(super) fn unplaced(stop: &Stop, wording: Wording) -> Error {
        let kind = match stop {
            Stop::Internal(_) | Stop::Disputed(_) => ErrorKind::Internal,
            stop if stop.is_unknown() => ErrorKind::Unknown,
            _ => ErrorKind::Invalid,
        };
        Error { kind, stop: Some(stop.clone().into()), ..Error::invalid(stop::text(stop, wording)) }
    }

    pub(super) fn new(stop: &Stop, sources: &Sources, wording: Wording) -> Error {
        stop::located(stop, wording)
            .map_or_else(|| Error::unplaced(stop, wording), |fault| Error::located(&[fault], sources, wording))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.message.trim_end())
    }
}

impl std::error::Error for Error {}

/// A stretch of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The name that its [`Source`](crate::Source) was given.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// In characters.
    pub length: usize,
}

impl Place {
    pub(super) fn new(span: Span, sources: &Sources) -> Place {
        let start = sources.place(span);
        let length = sources.text(span).chars().count();
        Place { file: start.file.to_owned(), line: start.line, column: start.column, length }
    }
}

/// An error or a warning about a place in a file. It displays with the line that it is about.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// Where it is.
    pub place: Place,
    /// What is wrong.
    pub message: String,
    /// The values for which it is.
    pub note: Option<String>,
    /// What to write instead.
    pub help: Option<String>,
    rendered: String,
}

impl Diagnostic {
    #[doc(hidden)]
    pub fn document(&self) -> Complaint {
        Complaint {
            file: Some(self.place.file.clone()),
            line: Some(self.place.line),
            column: Some(self.place.column),
            message: self.message.clone(),
            help: self.help.clone(),
        }
    }

    pub(super) fn new(fault: &diagnostic::Diagnostic, sources: &Sources, wording: Wording) -> Diagnostic {
        let diagnostic::Diagnostic { span, message, note, help, .. } = fault.clone();
        Diagnostic {
            place: Place::new(span, sources),
            message,
            note,
            help: help.map(|help| help.words(wording)),
            rendered: fault.render(sources, wording),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.rendered.trim_end())
    }
}
