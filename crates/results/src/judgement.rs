//! An answer that is to be checked, and what the check finds.

use crate::question::{Pick, Selection};
use cmodel_model::check::Trace;
use cmodel_model::typed::{Broken, Constraint, Step};
use cmodel_model::yaml::Node;
use rustc_hash::FxHashSet;

pub enum Answer {
    /// A model's shown values. A shown define may be left out.
    Values(Vec<Option<i64>>),
    /// A plan's steps, with what the answer says of the states and the cost, if anything.
    Plan(Vec<Step>, Option<Vec<Node>>, Option<i64>),
}

#[derive(Default)]
pub struct Judgement {
    /// `None` for a valid answer.
    pub flaw: Option<Flaw>,
    pub broken: Vec<Constraint>,
    /// The shown values that the answer gives, of which a board has its own to say.
    pub shown: Vec<i64>,
    /// The wishes that the answer breaks, if that is known. They make no answer wrong.
    pub wishes: Option<Vec<Broken>>,
    /// `None` for a wrong answer, and in a model that ranks nothing.
    pub score: Option<Score>,
}

/// Why an answer is wrong.
pub enum Flaw {
    OtherKindOfFile,
    OutsideDomain {
        cell: usize,
        value: i64,
    },
    BreaksRules,
    /// The position of each shown value that the variables contradict, with its real value and the one that is said.
    WrongValues(Vec<(usize, i64, i64)>),
    /// No values of the hidden variables go with the answer.
    NoCompletion,
    StartBreaksRule,
    /// The step with this number, from 1, fails.
    Step {
        number: usize,
        before: Vec<i64>,
        step: Step,
        fault: StepFault,
    },
    /// The plan goes on, although it has reached the goal after so many steps.
    PastGoal {
        steps: usize,
    },
    GoalNotReached {
        steps: usize,
    },
    WrongStates,
    WrongCost {
        real: i128,
        said: i64,
    },
}

pub enum StepFault {
    /// The choice at this position is outside its domain.
    Choice(usize),
    NotAllowed,
    /// The state that the step leads to breaks a rule.
    BreaksRule,
}

impl Judgement {
    pub fn of(flaw: Flaw) -> Judgement {
        Judgement { flaw: Some(flaw), ..Judgement::default() }
    }

    pub fn is_valid(&self) -> bool {
        self.flaw.is_none()
    }

    /// The number of the step that fails, from 1.
    pub fn step(&self) -> Option<usize> {
        match self.flaw {
            Some(Flaw::Step { number, .. }) => Some(number),
            Some(Flaw::PastGoal { steps }) => Some(steps + 1),
            _ => None,
        }
    }
}

/// How good a valid answer is.
#[derive(Clone, Debug, PartialEq)]
pub enum Score {
    /// The score in a model with wishes or an objective.
    Ranked {
        /// The value of each objective. The penalty is the first, if there are wishes.
        values: Vec<i64>,
        /// False where the values depend on variables that the answer leaves out, and better ones may exist.
        is_exact: bool,
    },
    Plan {
        steps: usize,
        cost: i128,
        caveat: Option<Caveat>,
    },
}

/// Why a listing would not have a valid plan, or might not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Caveat {
    RepeatsState,
    OutsideBounds,
    MayNotBeBest,
}

impl Score {
    /// Whether the answer is known to be one of those that a listing has.
    pub fn is_of_solution(&self) -> bool {
        matches!(self, Score::Plan { caveat: None, .. })
    }

    pub fn of_plan(trace: &Trace, selection: Selection) -> Score {
        let has_repeats = trace.states.iter().collect::<FxHashSet<_>>().len() < trace.states.len();
        let caveat = if has_repeats && !selection.allow_repeats {
            Some(Caveat::RepeatsState)
        } else if !selection.allows_length(trace.steps.len()) {
            Some(Caveat::OutsideBounds)
        } else if selection.pick != Pick::All {
            Some(Caveat::MayNotBeBest)
        } else {
            None
        };
        Score::Plan { steps: trace.steps.len(), cost: trace.cost, caveat }
    }
}
