//! The way through a puzzle, and how hard it is.

use super::entries::Impasse;
use super::report::{confirmed_line, display_as_text};
use super::{Error, Options, Puzzle, Report};
use crate::backend::Backend;
use crate::steps::{self, model_of};
use cmodel_reason::steps::grade::grade;
use cmodel_render::documents;
use cmodel_render::draw::html;
use cmodel_render::draw::text::Style;
use cmodel_render::report::steps::{Told, grade_text};
use cmodel_results::{Difficulty, Walk};

/// What `cmodel steps` says.
pub struct Steps {
    puzzle: Puzzle,
    walk: Result<Walk, Impasse>,
    confirmed_by: Option<Backend>,
    error: Option<Error>,
}

impl Steps {
    fn told(&self) -> Result<Told<'_>, &Impasse> {
        let file = self.puzzle.file();
        let model = model_of(file).unwrap_or_else(|_| unreachable!("only a model has steps"));
        self.walk.as_ref().map(|walk| Told::new(file, model, walk))
    }

    /// Each step in words. The JSON has what it finds and cites.
    pub fn sentences(&self) -> Vec<String> {
        self.told().map(|told| told.sentences).unwrap_or_default()
    }

    /// Whether there is a solution with the entries.
    pub fn has_solution(&self) -> bool {
        self.walk.is_ok()
    }

    /// Whether the steps lead to a whole solution, which is then the only one.
    pub fn is_solved(&self) -> bool {
        self.walk.as_ref().is_ok_and(|walk| walk.is_solved)
    }

    /// The fewest entries to take back, if they are part of no solution.
    pub fn wrong(&self) -> Vec<String> {
        self.walk.as_ref().err().map(Impasse::wrong).unwrap_or_default()
    }

    /// Why it was cut short. The steps so far hold even then.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    /// A picture of each step, with its words.
    pub fn to_svg(&self) -> String {
        self.told().map_or_else(Impasse::svg, |told| told.svg())
    }

    /// The same as a web page.
    pub fn to_html(&self) -> String {
        self.told().map_or_else(|impasse| html::page(self.puzzle.file(), &impasse.svg()), |told| told.html())
    }
}

impl Report for Steps {
    fn to_text(&self, colour: bool) -> String {
        self.told().map_or_else(|impasse| impasse.text(colour), |told| told.text(Style { colour }))
    }

    fn to_json(&self) -> String {
        let document = documents::Steps {
            steps: self.told().map(|told| told.documents()).unwrap_or_default(),
            solved: self.is_solved(),
            impasse: self.walk.as_ref().err().map(Impasse::document),
            complete: self.error.is_none(),
        };
        confirmed_line(document, self.confirmed_by)
    }
}

/// What `cmodel grade` says.
pub struct Grade(Steps);

impl Grade {
    fn found(&self) -> Option<cmodel_results::Grade> {
        self.0.walk.as_ref().ok().map(|walk| grade(&walk.steps))
    }

    /// `None` if there is no solution.
    pub fn difficulty(&self) -> Option<Difficulty> {
        self.found().map(|grade| grade.difficulty)
    }

    /// It rises with the difficulty.
    pub fn score(&self) -> Option<u32> {
        self.found().map(|grade| grade.score)
    }
}

impl Report for Grade {
    fn to_text(&self, colour: bool) -> String {
        self.0.walk.as_ref().map_or_else(|impasse| impasse.text(colour), |walk| grade_text(grade(&walk.steps), walk))
    }

    fn to_json(&self) -> String {
        let status = self.0.walk.as_ref().err().and_then(|impasse| impasse.document().status);
        let document = documents::Grade {
            difficulty: self.difficulty(),
            score: self.score(),
            unique: self.0.is_solved(),
            status,
            complete: true,
        };
        confirmed_line(document, self.0.confirmed_by)
    }
}

display_as_text!(Steps);
display_as_text!(Grade);

impl Puzzle {
    /// The deductions from the clues and the options' entries to what all solutions share, the easiest first. A solver
    /// has verified each.
    ///
    /// ```
    /// let puzzle = cmodel::Puzzle::parse("variables: {x: 1..2, y: 1..2}\nconstraints: {x is less than y: x < y}")?;
    /// let steps = puzzle.steps(&cmodel::Options::new())?;
    /// assert_eq!(steps.sentences(), ["x is less than y. So x is 1 and y is 2."]);
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn steps(&self, options: &Options) -> Result<Steps, Error> {
        let entries = self.entries_in(options)?;
        let (guidance, confirmed_by) = self.reviewed_work(options, |run| steps::steps(self.file(), entries, run))?;
        let walk = Impasse::unless_given(self, options, guidance);
        let error = walk.as_ref().ok().and_then(|walk| walk.stop.as_ref()).map(|stop| self.error(stop));
        Ok(Steps { puzzle: self.clone(), walk, confirmed_by, error })
    }

    /// How hard the puzzle is for a person, from its [steps](Puzzle::steps). A stop gives no grade.
    pub fn grade(&self, options: &Options) -> Result<Grade, Error> {
        let steps = self.steps(options)?;
        steps.error.clone().map_or(Ok(Grade(steps)), Err)
    }
}
