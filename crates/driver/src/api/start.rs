//! A solution to start from.

use super::error::{Diagnostic, Error};
use super::options::Options;
use super::puzzle::{Puzzle, Source};
use crate::models::start::{completed, nearest};
use cmodel_model::diagnostic::warning;
use cmodel_model::source::{Sources, Span};
use cmodel_model::typed::Body;
use cmodel_render::answer;
use cmodel_results::Answer;
use cmodel_work::{Usage, declined};
use std::sync::Arc;

/// What [`Options::start_from`] takes.
#[derive(Clone, Debug)]
pub struct Start {
    pub(super) cells: Option<Arc<[i64]>>,
    warning: Option<Diagnostic>,
}

impl Start {
    /// If the answer was no part of any solution, and so is only a suggestion.
    pub fn warning(&self) -> Option<&Diagnostic> {
        self.warning.as_ref()
    }
}

impl Puzzle {
    /// Reads an answer, or part of one, and completes it. Of several solutions, the last is taken.
    ///
    /// ```
    /// use cmodel::{Options, Puzzle, Source};
    ///
    /// let puzzle = Puzzle::parse("variables: {x: 1..9, y: 1..9}\nconstraints: x + y == 10")?;
    /// let start = puzzle.start(&Source::new("answer", "x: 4"), &Options::new())?;
    /// let solution = puzzle.solve(&Options::new().start_from(&start))?.unwrap();
    /// assert_eq!(solution.to_json(), r#"{"x": 4, "y": 6}"#);
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn start(&self, answer: &Source, options: &Options) -> Result<Start, Error> {
        let file = self.file();
        self.work(options, |run| {
            run.check_options(file)?;
            let Body::Model(model) = &file.body else {
                return declined(Usage::StartForPlan);
            };
            let mut sources = Sources::default();
            let read = answer::answers(file, &mut sources, &answer.name, &answer.bytes, answer::Reading::Partial);
            let (span, shown) = match read.map(|(mut answers, span)| (span, answers.pop())) {
                Ok((span, Some(Answer::Values(shown)))) => (span, shown),
                Ok(_) => return declined("this is an answer to another kind of file"),
                Err(fault) => return Ok(Err(Error::located(&[*fault], &sources, self.wording()))),
            };
            let strategy = &run.strategy.aside();
            if let Some(valid) = completed(model, &shown, strategy)? {
                return Ok(Ok(Start { cells: Some(valid.cells.into()), warning: None }));
            }
            let warning = warning(
                Span { end: span.start, ..span },
                "no solution has these values, so this start is only a suggestion",
            )
            .help(Usage::CheckAnswer);
            let cells = nearest(model, &shown, strategy)?.map(|near| near.cells.into());
            Ok(Ok(Start { cells, warning: Some(Diagnostic::new(&warning, &sources, self.wording())) }))
        })?
    }
}
