//! What all solutions share.

use super::entries::Impasse;
use super::error::Error;
use super::options::Options;
use super::puzzle::Puzzle;
use super::report::{Report, confirmed_line, display_as_text};
use super::solution::Solution;
use crate::backend::Backend;
use crate::hint;
use crate::run::Run;
use crate::steps;
use cmodel_model::typed::Body;
use cmodel_render::documents;
use cmodel_render::draw::figure::Figure;
use cmodel_render::draw::text::Style;
use cmodel_render::kinds::kind;
use cmodel_render::report::steps::Told;
use cmodel_render::report::{self, solution};
use cmodel_results::{Backbone, Guidance, Walk};
use cmodel_results::{Found, Hint as Findings, Question, Status};
use cmodel_work::{Usage, declined};

/// What `cmodel hint` says.
pub struct Hint {
    puzzle: Puzzle,
    question: Question,
    /// `None` if there is no solution.
    findings: Option<Findings>,
    gives_one: bool,
    /// The steps to the one value, if they were asked for.
    walk: Option<Walk>,
    /// Where the entries are part of no solution.
    impasse: Option<Impasse>,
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

    /// The fewest entries to take back, if they are part of no solution.
    pub fn wrong(&self) -> Vec<String> {
        self.impasse.as_ref().map(Impasse::wrong).unwrap_or_default()
    }

    /// The steps that lead to the one value, in words.
    pub fn sentences(&self) -> Vec<String> {
        self.told().map(|told| told.sentences).unwrap_or_default()
    }

    fn told(&self) -> Option<Told<'_>> {
        let file = self.puzzle.file();
        Some(Told::new(file, steps::model_of(file).ok()?, self.walk.as_ref()?))
    }

    /// The value, the steps to it, and the picture of the last of them.
    fn reasoned_text(&self, style: Style) -> Option<String> {
        let Some(Findings::Model(shared @ Backbone { easiest: Some(_), .. })) = &self.findings else { return None };
        let told = self.told()?;
        let reasons = if let [only] = &told.sentences[..] { format!("{only}\n") } else { told.numbered() };
        let drawing = told.last_drawing(style).map(|drawing| format!("\n{drawing}")).unwrap_or_default();
        Some(report::hint::one_value(self.puzzle.file(), shared) + &reasons + &drawing)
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
        if let Some(impasse) = &self.impasse {
            return Ok(impasse.svg());
        }
        if let Some(told) = self.told().filter(|told| !told.sentences.is_empty()) {
            let figure = told.figure(told.sentences.len() - 1);
            let words = Figure::paragraph(&told.sentences.join(" "), figure.width.max(300.0));
            return Ok(Figure::stacked(&[figure, words]).document(file));
        }
        let Some(Findings::Model(backbone)) = &self.findings else {
            return Ok(Figure::caption(self.to_text(false).trim_end()).document(file));
        };
        let mut shares = None;
        if !self.gives_one && self.error.is_none() && options.entries.0.is_empty() {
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
        if let Some(text) =
            self.impasse.as_ref().map(|impasse| impasse.text(colour)).or_else(|| self.reasoned_text(Style { colour }))
        {
            return text;
        }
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
            None if self.impasse.is_some() => {
                documents::Hint::WrongEntries { unique: false, forced: (), wrong: self.wrong(), complete: true }
            }
            None => documents::Hint::NoSolution { unique: false, forced: (), status },
            Some(findings) => report::hint::document(
                self.puzzle.file(),
                findings,
                self.gives_one,
                self.told().map(|told| told.documents()),
            ),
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
        let file = self.file();
        let entries = self.entries_in(options)?;
        self.hint_by(options, |run| match entries {
            [] => Ok(hint::hint(file, run)?.map_or(Guidance::NoSolution, |found| Guidance::Given((found, None)))),
            _ => steps::guided(file, entries, run, |entered| {
                Ok(hint::backbone(entered, &run.strategy)?.map(|shared| (Findings::Model(shared), None)))
            }),
        })
    }

    /// What `cmodel hint --one` says: the value that is easiest to see next, with the steps that lead to it. For a plan
    /// it is the first step.
    ///
    /// ```
    /// let puzzle = cmodel::Puzzle::parse("variables: {x: 1..2, y: 1..3}\nconstraints: {x is more than y: x > y}")?;
    /// assert_eq!(puzzle.next_hint(&cmodel::Options::new())?.sentences(), ["x is more than y. So x is 2 and y is 1."]);
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn next_hint(&self, options: &Options) -> Result<Hint, Error> {
        let entries = self.entries_in(options)?;
        let hint = match self.file().body {
            Body::Plan(_) => self.hint(options),
            Body::Model(_) => self.hint_by(options, |run| {
                Ok(steps::next(self.file(), entries, run)?.map(|(shared, walk)| (Findings::Model(shared), Some(walk))))
            }),
        };
        hint.map(Hint::one)
    }

    fn hint_by(
        &self,
        options: &Options,
        work: impl FnOnce(&Run) -> cmodel_work::Result<Guidance<(Findings, Option<Walk>)>> + Send,
    ) -> Result<Hint, Error> {
        let question = Question { takes_any_plan: false, shard: None, ..options.run.question };
        let (guidance, confirmed_by) = self.reviewed_work(options, |run| work(&Run { question, ..run.clone() }))?;
        let (findings, walk, impasse) = match Impasse::unless_given(self, options, guidance) {
            Ok((findings, walk)) => (Some(findings), walk, None),
            Err(impasse) => (None, None, Some(impasse).filter(|impasse| !impasse.wrong().is_empty())),
        };
        let error = findings.as_ref().and_then(Findings::stop).map(|stop| self.error(stop));
        Ok(Hint { puzzle: self.clone(), question, findings, gives_one: false, walk, impasse, confirmed_by, error })
    }
}
