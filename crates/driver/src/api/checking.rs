//! Checking a file, and answers to it.

use super::error::Error;
use super::options::Options;
use super::puzzle::{Puzzle, Source};
use super::report::{Report, display_as_text};
use crate::checking::judge;
use crate::solving;
use cmodel_model::json::line;
use cmodel_model::source::Sources;
use cmodel_render::answer;
use cmodel_render::documents;
use cmodel_render::draw::text::Style;
use cmodel_render::kinds::kind;
use cmodel_render::report::verdict;
use cmodel_results::{Judgement, Score};
use std::sync::Arc;

/// What `cmodel check` says.
#[derive(Clone)]
pub struct Verdict {
    puzzle: Puzzle,
    /// One for each answer. `None` where only the file was checked.
    judgements: Option<Arc<[Judgement]>>,
}

impl Verdict {
    /// Whether every answer keeps every rule. That does not make it optimal.
    pub fn is_valid(&self) -> bool {
        self.judgements.as_deref().unwrap_or_default().iter().all(Judgement::is_valid)
    }

    /// The objective of a single valid answer, if the model has one; of ranked objectives, the first. Variables that
    /// the answer leaves out take the best values that a limited search finds.
    ///
    /// ```
    /// use cmodel::{Options, Puzzle, Source};
    ///
    /// let puzzle = Puzzle::parse("variables: {x: 1..9}\nprefer: {small: x < 3}\nmaximize: 2 * x")?;
    /// let verdict = puzzle.check(&Source::new("answer", "x: 4"), &Options::new())?;
    /// assert_eq!((verdict.objective(), verdict.penalty(), verdict.cost()), (Some(8), Some(1), None));
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn objective(&self) -> Option<i64> {
        self.objectives().first().copied()
    }

    /// The value of each of the model's ranked objectives, for a single valid answer, if they are all integers. The JSON has the others.
    pub fn objectives(&self) -> &[i64] {
        self.ranks().1
    }

    /// The total cost of the wishes that a single valid answer breaks, if the model has `prefer` and its costs are integers.
    pub fn penalty(&self) -> Option<i64> {
        self.ranks().0
    }

    /// The cost of a single valid plan. Where no action has a `cost`, it is the number of steps.
    pub fn cost(&self) -> Option<i128> {
        if let Some(Score::Plan { cost, .. }) = self.only_score() { Some(*cost) } else { None }
    }

    #[doc(hidden)]
    pub fn document(&self) -> documents::Verdict {
        let file = self.puzzle.file();
        match &self.judgements {
            None => documents::Verdict::OfFile { valid: true, kind: kind(file).summary(file).0 },
            Some(judgements) => documents::Verdict::OfAnswers(verdict::document(file, judgements).into()),
        }
    }

    fn only_score(&self) -> Option<&Score> {
        if let Some([only]) = self.judgements.as_deref() { only.score.as_ref() } else { None }
    }

    /// The penalty and the objectives of the only answer.
    fn ranks(&self) -> (Option<i64>, &[i64]) {
        match (self.only_score(), verdict::ranking(self.puzzle.file())) {
            (Some(Score::Ranked { values, .. }), Some(ranking)) => ranking.integers(values),
            _ => (None, &[]),
        }
    }
}

impl Report for Verdict {
    fn to_text(&self, colour: bool) -> String {
        let file = self.puzzle.file();
        let Some(judgements) = &self.judgements else {
            let (kind, parts) = kind(file).summary(file);
            return format!("The file is well formed: a {kind} with {parts}.\n");
        };
        verdict::text(file, Style { colour }, judgements)
    }

    fn to_json(&self) -> String {
        line(&self.document())
    }
}

display_as_text!(Verdict);

impl Puzzle {
    /// Checks that the file is within the limits that only show once it is grounded, and says what it holds.
    pub fn validate(&self, options: &Options) -> Result<Verdict, Error> {
        self.work(options, |run| solving::ground_only(self.file(), run))?;
        Ok(Verdict { puzzle: self.clone(), judgements: None })
    }

    /// Says whether an answer keeps the rules. If so it gives its objective or cost, and if not, what it breaks.
    ///
    /// ```
    /// use cmodel::{Options, Puzzle, Source};
    ///
    /// let puzzle = Puzzle::parse("variables: {x: 1..9}\nconstraints: {odd: x % 2 == 1}")?;
    /// let verdict = puzzle.check(&Source::new("answer", "x: 4"), &Options::new())?;
    /// assert!(!verdict.is_valid() && verdict.to_string().ends_with("odd: x % 2 == 1"));
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn check(&self, answer: &Source, options: &Options) -> Result<Verdict, Error> {
        let file = self.file();
        self.work(options, |run| {
            run.check_fit(file)?;
            let mut sources = Sources::default();
            let answers = match answer::answers(file, &mut sources, &answer.name, &answer.bytes, answer::Reading::Whole)
            {
                Ok((answers, _)) => answers,
                Err(fault) => return Ok(Err(Error::located(&[*fault], &sources, self.wording()))),
            };
            let mut judgements = Vec::new();
            for answer in &answers {
                run.strategy.context.check_interrupt()?;
                judgements.push(judge(file, answer, run)?);
            }
            Ok(Ok(Verdict { puzzle: self.clone(), judgements: Some(judgements.into()) }))
        })?
    }
}
