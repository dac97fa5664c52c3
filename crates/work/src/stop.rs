//! Why work ended before it was done.

use crate::ledger::Reasoner;
use crate::message::Message;
use crate::span::Span;

pub type Result<T> = std::result::Result<T, Stop>;

#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    /// The deadline passed, or the user asked.
    Interrupted,
    /// The memory budget ran out.
    OutOfMemory,
    /// Something ran out that a larger budget would not help with, as this sentence says.
    Exhausted(&'static str),
    /// The back end does not do this kind of work, or the options don't go together.
    Declined(Message),
    Undecided(Undecided),
    Refused(Refusal),
    /// The question is about all solutions, and this variable's bounds were made up.
    Unbounded(String, Span),
    /// A fault of ours, such as a solution that the checker rejects.
    Internal(String),
    /// A second opinion contradicts the first, so one of them has a fault.
    Disputed(Box<Dispute>),
}

/// Why work that was not stopped has no answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Undecided {
    /// A method gave up, although its effort had no limit.
    GaveUp,
    /// Z3 gave up, for this reason.
    Z3(String),
    /// Only some values of this variable were tried, since it has no bounds.
    AssumedBounds(String),
    /// For each of so many solutions, even all the clues left another.
    NoUniquePuzzle { tries: usize },
    /// None of so many puzzles had the grade that was asked for. The nearest had this one.
    NoPuzzleOfGrade { tries: usize, nearest: &'static str },
    /// A verification was asked for, and no second method takes the model.
    Unverified,
}

/// Why a model was not encoded, and the place of the constraint at which that showed.
#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    Overflow(Option<Span>),
    PastLimit(usize, &'static str, Option<Span>),
    /// The format can't hold the model.
    Unfit(Message, Option<Span>),
    Interrupted,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Dispute {
    /// The methods behind the claim. There are none if presolve alone made it.
    pub provers: Vec<Reasoner>,
    pub challenger: Reasoner,
    pub subject: Subject,
    /// The best solution that either side has found.
    pub witness: Option<Witness>,
}

/// What two methods disagree about.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Solvable,
    Optimum,
    UniqueSolution,
    PlanExists,
    BestPlan,
    UniquePlan,
    /// The two totals, as digits.
    Count(String, String),
}

/// A solution in its barest form, from which the checker makes a whole one.
#[derive(Clone, Debug, PartialEq)]
pub enum Witness {
    /// The value of each of a model's variables.
    Cells(Vec<i64>),
    /// The action and the choices of each of a plan's steps.
    Steps(Vec<(usize, Vec<i64>)>),
}

impl Stop {
    pub const NO_MEMORY: Stop = Stop::Exhausted("the machine's memory ran out");
    pub const NO_THREAD: Stop = Stop::Exhausted("the machine could not start a thread");
    pub const GAVE_UP: Stop = Stop::Undecided(Undecided::GaveUp);

    /// Whether the question was a fair one, and only its answer is missing.
    pub fn is_unknown(&self) -> bool {
        matches!(self, Stop::Interrupted | Stop::OutOfMemory | Stop::Exhausted(_) | Stop::Undecided(_))
    }

    /// Whether the best solution so far is still worth giving, with no claim about it.
    pub fn leaves_a_solution(&self) -> bool {
        self.is_unknown() || matches!(self, Stop::Disputed(_))
    }

    /// Whether only this method has failed, so that another may yet do the work.
    pub fn is_of_one_method(&self) -> bool {
        matches!(self, Stop::OutOfMemory | Stop::Exhausted(_) | Stop::Declined(_) | Stop::Refused(_))
    }
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Stop {
        if refusal == Refusal::Interrupted { Stop::Interrupted } else { Stop::Refused(refusal) }
    }
}

pub fn declined<T>(reason: impl Into<Message>) -> Result<T> {
    Err(Stop::Declined(reason.into()))
}

/// Turns the failure of one method into `None`, for a caller that has another.
pub fn attempt<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(stop) if stop.is_of_one_method() => Ok(None),
        result => result.map(Some),
    }
}

/// Passes on faults and bad input. A stop that only cuts the work short is left inside, for a caller whose partial
/// result is still worth giving.
pub fn unless_cut_short<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(stop) if !stop.is_unknown() => Err(stop),
        result => Ok(result),
    }
}
