//! A solution that has passed the checker, borrowed or owned.

use cmodel_model::check::{Checked, Trace};
use cmodel_model::typed::Broken;

#[derive(Clone, Copy)]
pub enum Found<'a> {
    Values {
        shown: &'a [i64],
        /// The value of each objective.
        scores: &'a [i64],
        /// The wishes that it breaks. A listing leaves them out.
        broken: Option<&'a [Broken]>,
    },
    Plan(&'a Trace),
}

impl<'a> Found<'a> {
    pub fn values(shown: &'a [i64], scores: &'a [i64]) -> Found<'a> {
        Found::Values { shown, scores, broken: None }
    }
}

impl<'a> From<&'a Checked> for Found<'a> {
    fn from(checked: &'a Checked) -> Found<'a> {
        Found::Values { shown: &checked.shown, scores: &checked.scores, broken: Some(&checked.broken) }
    }
}

/// The owned form of [`Found`].
#[derive(Clone, Debug, PartialEq)]
pub enum Solution {
    Values { shown: Vec<i64>, scores: Vec<i64>, broken: Option<Vec<Broken>> },
    Plan(Trace),
}

impl From<Found<'_>> for Solution {
    fn from(found: Found) -> Solution {
        match found {
            Found::Values { shown, scores, broken } => Solution::Values {
                shown: shown.to_vec(),
                scores: scores.to_vec(),
                broken: broken.map(<[Broken]>::to_vec),
            },
            Found::Plan(trace) => Solution::Plan(trace.clone()),
        }
    }
}

impl Solution {
    pub fn found(&self) -> Found<'_> {
        match self {
            Solution::Values { shown, scores, broken } => Found::Values { shown, scores, broken: broken.as_deref() },
            Solution::Plan(trace) => Found::Plan(trace),
        }
    }

    /// Becomes another solution. A long listing goes through one, and so needs no new memory for each.
    pub fn set(&mut self, found: Found) {
        match (self, found) {
            (
                Solution::Values { shown: own_shown, scores: own_scores, broken: None },
                Found::Values { shown, scores, broken: None },
            ) => {
                shown.clone_into(own_shown);
                scores.clone_into(own_scores);
            }
            (own, found) => *own = found.into(),
        }
    }
}
