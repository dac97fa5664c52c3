//! Why work ended before it was done.

use crate::ledger::Reasoner;
use crate::progress::Incumbent;
use cmodel_encode::Refusal;
use cmodel_model::source::Span;

pub type Result<T> = std::result::Result<T, Stop>;

#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    /// The deadline passed, or the user asked.
    Interrupted,
    /// The `--memory` budget ran out.
    OutOfMemory,
    /// Something ran out that a larger budget would not help with, as this sentence says.
    Exhausted(&'static str),
    /// The back end does not do this kind of work, or the options don't go together.
    Declined(String),
    /// The solver answered neither yes nor no, for this reason.
    Undecided(String),
    Refused(Refusal),
    /// The question is about all solutions, and this variable's bounds were made up.
    Unbounded(String, Span),
    /// A fault of ours, such as a solution that the checker rejects.
    Internal(String),
    /// A second opinion contradicts the first, so one of them has a fault.
    Disputed(Box<Dispute>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Dispute {
    /// Empty if presolve alone made the claim.
    pub provers: Vec<Reasoner>,
    pub challenger: Reasoner,
    /// What they disagree about, such as "the optimum".
    pub subject: String,
    /// The best solution that either has found. It has passed the checker.
    pub solution: Option<Incumbent>,
}

impl Stop {
    pub const NO_MEMORY: Stop = Stop::Exhausted("the machine's memory ran out");
    pub const NO_THREAD: Stop = Stop::Exhausted("the machine could not start a thread");

    /// Whether the question was a fair one, and only its answer is missing.
    pub fn is_unknown(&self) -> bool {
        matches!(self, Stop::Interrupted | Stop::OutOfMemory | Stop::Exhausted(_) | Stop::Undecided(_))
    }

    /// Whether the best solution so far is still worth giving, with no claim about it.
    pub fn leaves_a_solution(&self) -> bool {
        self.is_unknown() || matches!(self, Stop::Disputed(_))
    }
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Stop {
        if refusal == Refusal::Interrupted { Stop::Interrupted } else { Stop::Refused(refusal) }
    }
}

pub fn declined<T>(reason: impl Into<String>) -> Result<T> {
    Err(Stop::Declined(reason.into()))
}

/// For `auto`: a method that can't do the work is no failure, since another may.
pub fn attempt<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Stop::OutOfMemory | Stop::Exhausted(_) | Stop::Declined(_)) => Ok(None),
        result => result.map(Some),
    }
}
