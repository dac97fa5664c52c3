//! How a search ended.

use super::error::Error;
use super::puzzle::Puzzle;
use super::report::{Report, display_as_text};
use crate::backend::Backend;
use cmodel_model::json::line;
use cmodel_render::documents;
use cmodel_render::report::solution;
use cmodel_results::{Amount, Question, Status};

/// How a search ended. As a [`Report`], it is what the command prints beside the solutions.
#[derive(Clone)]
pub struct Outcome {
    pub(super) puzzle: Puzzle,
    pub(super) question: Question,
    pub(super) amount: Amount,
    pub(super) facts: cmodel_results::Outcome,
    pub(super) error: Option<Error>,
}

impl Outcome {
    /// What the search has shown.
    pub fn status(&self) -> Status {
        if self.error.is_some() { Status::Unknown } else { self.facts.status(&self.question.selection) }
    }

    /// How many solutions it gave.
    pub fn found(&self) -> u64 {
        self.facts.found
    }

    /// Whether it ran out of solutions.
    pub fn is_complete(&self) -> bool {
        self.facts.complete
    }

    /// The back end whose second opinion agrees that there is no solution, no better one or no other.
    pub fn confirmed_by(&self) -> Option<Backend> {
        self.facts.confirmed_by.map(Backend::of)
    }

    #[doc(hidden)]
    pub fn document(&self) -> documents::Summary {
        solution::summary(self.puzzle.file(), &self.facts, self.status())
    }

    /// Why it did not finish. A solution that it gave may then not be the best.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }
}

impl Report for Outcome {
    fn to_text(&self, _colour: bool) -> String {
        solution::conclusion(self.puzzle.file(), &self.question, self.amount, &self.facts)
    }

    fn to_json(&self) -> String {
        line(&self.document())
    }
}

display_as_text!(Outcome);
