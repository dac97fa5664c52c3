//! The least that must go, for there to be a solution.

use super::error::Error;
use super::options::Options;
use super::puzzle::Puzzle;
use super::report::{Report, confirmed_line, display_as_text};
use super::solution::Solution;
use crate::backend::Backend;
use cmodel_reason::repair;
use cmodel_render::draw::text::Style;
use cmodel_render::report;
use cmodel_results::Found;

/// What `cmodel explain --repair` says.
pub struct Repair {
    puzzle: Puzzle,
    findings: cmodel_results::Repair,
    solution: Option<Solution>,
    confirmed_by: Option<Backend>,
    error: Option<Error>,
}

impl Repair {
    #[doc(hidden)]
    pub fn document(&self) -> cmodel_render::documents::Repair {
        report::repair::document(self.puzzle.file(), &self.findings)
    }

    /// A solution of the rules that are kept. `None` if nothing need be given up, or nothing would help.
    pub fn solution(&self) -> Option<&Solution> {
        self.solution.as_ref()
    }

    /// Why it was cut short. Giving up fewer rules may then be enough.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }
}

impl Report for Repair {
    fn to_text(&self, colour: bool) -> String {
        report::repair::text(self.puzzle.file(), Style { colour }, &self.findings)
    }

    fn to_json(&self) -> String {
        confirmed_line(self.document(), self.confirmed_by)
    }
}

display_as_text!(Repair);

impl Puzzle {
    /// The fewest instances of a model's constraints to give up, and a solution of the rest.
    ///
    /// ```
    /// let puzzle = cmodel::Puzzle::parse("variables: {x: 1..9}\nconstraints: [x > 5, x < 3, x < 2]")?;
    /// let repair = puzzle.repair(&cmodel::Options::new())?;
    /// assert_eq!(repair.solution().unwrap().values("x"), Some(&[1][..]));
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn repair(&self, options: &Options) -> Result<Repair, Error> {
        let (findings, confirmed_by) = self.reviewed_work(options, |run| {
            run.check_fit(self.file()).and_then(|()| repair::repair(self.file(), &run.strategy))
        })?;
        let mut solution = None;
        let mut error = None;
        if let cmodel_results::Repair::Found { shown, stop, .. } = &findings {
            solution = Some(Solution::new(self, Found::values(shown, &[])));
            error = stop.as_ref().map(|stop| self.error(stop));
        }
        Ok(Repair { puzzle: self.clone(), findings, solution, confirmed_by, error })
    }
}
