//! What a search for solutions gives.

use crate::question::Selection;
use cmodel_model::typed::Assumption;
use cmodel_model::typed::Broken;
use cmodel_work::{Reasoner, Stop, Undecided};

/// What a search has shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// There is a solution.
    Solved,
    /// There is a solution, and none is better.
    Optimal,
    /// There is no solution.
    Unsatisfiable,
    /// There is no plan within the bound on the steps.
    NoneWithinBound,
    /// The search did not finish.
    Unknown,
}

impl serde::Serialize for Status {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl Status {
    /// The status as JSON has it.
    pub fn name(self) -> &'static str {
        match self {
            Status::Solved => "solved",
            Status::Optimal => "optimal",
            Status::Unsatisfiable => "unsatisfiable",
            Status::NoneWithinBound => "none_within_bound",
            Status::Unknown => "unknown",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub found: u64,
    /// Whether the search ran out of solutions.
    pub complete: bool,
    /// The value of each objective, for the last solution.
    pub scores: Vec<i64>,
    /// Where the last solution is not proved optimal, no solution ranks better than these. Empty if nothing is known.
    pub bounds: Vec<i128>,
    /// The wishes that the one solution breaks.
    pub broken: Option<Vec<Broken>>,
    /// The shown values of the one solution of a model. A listing leaves them out.
    pub shown: Option<Vec<i64>>,
    /// Whether the one solution is only the best that was found before the stop.
    pub is_unproved: bool,
    pub confirmed_by: Option<Reasoner>,
    pub stop: Option<Stop>,
}

impl Outcome {
    /// Takes back what can't be claimed, if some bounds were made up.
    pub fn under_assumption(mut self, assumption: Option<&Assumption>) -> Outcome {
        let Some(assumption) = assumption else { return self };
        let claims_more_than_solutions = self.complete || !self.scores.is_empty();
        if !assumption.keeps_optimum {
            self.bounds.clear();
        }
        if self.stop.is_some() || !claims_more_than_solutions || assumption.keeps_optimum && self.found > 0 {
            return self;
        }
        let stop = Stop::Undecided(Undecided::AssumedBounds(assumption.name.clone()));
        Outcome { complete: false, is_unproved: !self.scores.is_empty(), confirmed_by: None, stop: Some(stop), ..self }
    }

    pub fn status(&self, selection: &Selection) -> Status {
        match self.found {
            _ if self.stop.is_some() => Status::Unknown,
            0 if selection.most_steps.is_some() => Status::NoneWithinBound,
            0 => Status::Unsatisfiable,
            _ if !self.scores.is_empty() => Status::Optimal,
            _ => Status::Solved,
        }
    }
}
