//! Why there is no solution.

use super::error::{Error, Place};
use super::options::Options;
use super::puzzle::Puzzle;
use super::report::{Report, confirmed_line, display_as_text};
use crate::backend::Backend;
use crate::explain::explain;
use cmodel_model::source::Span;
use cmodel_render::documents;
use cmodel_render::draw::text::Style;
use cmodel_render::report::explanation;
use cmodel_results::{Explanation as Reason, Selection, Status};

/// What `cmodel explain` says.
pub struct Explanation {
    puzzle: Puzzle,
    selection: Selection,
    reason: Option<Reason>,
    confirmed_by: Option<Backend>,
    error: Option<Error>,
}

impl Explanation {
    /// Whether there is a solution, and so nothing to explain.
    pub fn is_solvable(&self) -> bool {
        self.reason.is_none()
    }

    /// Where the rules at fault are written, in the order of the file.
    pub fn places(&self) -> Vec<Place> {
        let mut spans: Vec<Span> = match &self.reason {
            None => Vec::new(),
            Some(Reason::Model(conflict)) => conflict.constraints.iter().map(|cited| cited.rule.span).collect(),
            Some(Reason::Plan(blocked)) => blocked.rules.iter().map(|(rule, _)| rule.span).collect(),
        };
        spans.sort_by_key(|span| (span.start, span.end));
        spans.dedup();
        spans.into_iter().map(|span| Place::new(span, &self.puzzle.file().sources)).collect()
    }

    /// Why it was cut short. That there is no solution is proved even then, but fewer rules may be enough.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    #[doc(hidden)]
    pub fn document(&self) -> documents::Explanation {
        match &self.reason {
            None => documents::Explanation::Solvable { conflict: [], status: Status::Solved },
            Some(reason) => explanation::document(self.puzzle.file(), reason, self.error.is_none()),
        }
    }
}

impl Report for Explanation {
    fn to_text(&self, colour: bool) -> String {
        match &self.reason {
            None => "There is a solution, so there is nothing to explain.\n".to_owned(),
            Some(reason) => {
                explanation::text(self.puzzle.file(), Style { colour }, reason, &self.selection, self.error.is_none())
            }
        }
    }

    fn to_json(&self) -> String {
        confirmed_line(self.document(), self.confirmed_by)
    }
}

display_as_text!(Explanation);

impl Puzzle {
    /// A minimal set of constraints that can't all hold; for a plan, the rules that stand in the way.
    ///
    /// ```
    /// let puzzle = cmodel::Puzzle::parse("variables: {x: 1..9}\nconstraints:\n- x > 5\n- x != 7\n- x < 3")?;
    /// let places = puzzle.explain(&cmodel::Options::new())?.places();
    /// assert_eq!(places.iter().map(|place| place.line).collect::<Vec<_>>(), [3, 5]);
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn explain(&self, options: &Options) -> Result<Explanation, Error> {
        let (explained, confirmed_by) = self.reviewed_work(options, |run| explain(self.file(), run))?;
        let (reason, stop) = explained.unzip();
        let error = stop.flatten().map(|stop| self.error(&stop));
        Ok(Explanation { puzzle: self.clone(), selection: options.run.question.selection, reason, confirmed_by, error })
    }
}
