//! What all solutions share.

use super::error::Error;
use super::options::Options;
use super::puzzle::Puzzle;
use super::report::{Report, confirmed_line, display_as_text};
use super::solution::Solution;
use crate::backend::Backend;
use crate::hint;
use cmodel_model::typed::Body;
use cmodel_render::documents;
use cmodel_render::draw::figure::Figure;
use cmodel_render::draw::text::Style;
use cmodel_render::kinds::kind;
use cmodel_render::report::{self, solution};
use cmodel_results::{Found, Hint as Findings, Question, Status};
use cmodel_work::{Usage, declined};

/// What `cmodel hint` says.
pub struct Hint {
    puzzle: Puzzle,
    question: Question,
    /// `None` if there is no solution.
    findings: Option<Findings>,
    gives_one: bool,
    confirmed_by: Option<Backend>,
    error: Option<Error>,
}

impl Hint {
    /// The same hint, as a report that gives away a single value or step.
    pub fn one(self) -> Hint {
        Hint { gives_one: true, ..self }
    }

    /// A solution, which has all the forced values. `None` if there is no solution.
    pub fn example(&self) -> Option<Solution> {
        Some(match self.findings.as_ref()? {
            Findings::Model(backbone) => Solution::new(&self.puzzle, Found::values(&backbone.first, &backbone.scores)),
            Findings::Plan(opening) => Solution::new(&self.puzzle, Found::Plan(&opening.first)),
        })
    }

    /// Whether there is just one solution. `None` if a stop left that open.
    pub fn is_unique(&self) -> Option<bool> {
        self.findings.as_ref().map_or(Some(false), Findings::is_unique)
    }

    /// The drawn parts of the text, for a program with words of its own: what all solutions share beyond what the
    /// file gives, and two solutions that differ.
    pub fn drawings(&self) -> (Option<String>, Option<[String; 2]>) {
        let pictures = self
            .findings
            .as_ref()
            .map(|findings| report::hint::pictures(self.puzzle.file(), Style::default(), findings));
        pictures.map_or((None, None), |pictures| (pictures.shared, pictures.pair))
    }

    /// Why it was cut short. What it calls forced is proved even then, but more may be.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    /// For each shown value of a model, whether all solutions share it.
    #[doc(hidden)]
    pub fn forced(&self) -> &[bool] {
        if let Some(Findings::Model(backbone)) = &self.findings { &backbone.forced } else { &[] }
    }

    /// A picture of a model's hint. Where the diagram fits, each cell is shaded by the share of solutions that use it;
    /// a stop on the way leaves the shades out, and becomes the hint's [error](Hint::error).
    pub fn draw(&mut self, options: &Options) -> Result<String, Error> {
        let file = self.puzzle.file();
        let Body::Model(model) = &file.body else {
            let reason = Usage::HintPictureOfPlan;
            return declined(reason).map_err(|stop| self.puzzle.error(&stop));
        };
        let Some(Findings::Model(backbone)) = &self.findings else {
            return Ok(Figure::caption(self.to_text(false).trim_end()).document(file));
        };
        let mut shares = None;
        if !self.gives_one && self.error.is_none() {
            match self.puzzle.work(options, |run| hint::shares(model, &run.strategy)) {
                Ok(found) => shares = found,
                Err(error) => self.error = Some(error),
            }
        }
        let mut parts =
            vec![kind(file).values_figure(file, &report::hint::shown(backbone, self.gives_one), shares.as_deref())];
        parts.extend(shares.map(|_| Figure::caption("Shaded: how often a cell is used")));
        Ok(Figure::stacked(&parts).document(file))
    }
}

impl Report for Hint {
    fn to_text(&self, colour: bool) -> String {
        match &self.findings {
            None => solution::none(self.puzzle.file(), &self.question),
            Some(findings) => report::hint::text(
                self.puzzle.file(),
                Style { colour },
                findings,
                &self.question.selection,
                self.gives_one,
            ),
        }
    }

    fn to_json(&self) -> String {
        let status =
            if self.question.selection.most_steps.is_some() { Status::NoneWithinBound } else { Status::Unsatisfiable };
        let result = match &self.findings {
            None => documents::Hint::NoSolution { unique: false, forced: (), status },
            Some(findings) => report::hint::document(self.puzzle.file(), findings, self.gives_one),
        };
        confirmed_line(result, self.confirmed_by)
    }
}

display_as_text!(Hint);

impl Puzzle {
    /// Whether the solution is unique, and the values that all solutions share; for a plan, the steps that all
    /// shortest plans begin with. A shard and symmetries play no part.
    ///
    /// ```
    /// let puzzle = cmodel::Puzzle::parse("variables: {x: 1..3, y: 1..3}\nconstraints: x > 2 * y or x * x == 9")?;
    /// let hint = puzzle.hint(&cmodel::Options::new())?;
    /// assert_eq!(hint.is_unique(), Some(false));
    /// assert_eq!(hint.one().to_string(), "Forced: x = 3. Every solution has this.");
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn hint(&self, options: &Options) -> Result<Hint, Error> {
        let question = Question { selection: options.run.question.selection, ..Question::default() };
        let (findings, confirmed_by) =
            self.reviewed_work(options, |run| hint::hint(self.file(), &crate::run::Run { question, ..run.clone() }))?;
        let error = findings.as_ref().and_then(Findings::stop).map(|stop| self.error(stop));
        Ok(Hint { puzzle: self.clone(), question, findings, gives_one: false, confirmed_by, error })
    }
}
