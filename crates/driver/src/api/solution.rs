//! One solution.

use super::puzzle::Puzzle;
use super::report::{Report, display_as_text};
use cmodel_model::check::Checked;
use cmodel_model::typed::{Body, Broken, Ranking, Type};
use cmodel_render::draw::text::Style;
use cmodel_render::report::{scores, solution, verdict, wishes};
use cmodel_results::{Found, Solution as Content};

/// A solution that has passed the checker. It displays as `cmodel solve` prints it.
#[derive(Clone)]
pub struct Solution {
    pub(super) puzzle: Puzzle,
    pub(super) content: Content,
}

impl Solution {
    pub(super) fn new(puzzle: &Puzzle, found: Found) -> Solution {
        Solution { puzzle: puzzle.clone(), content: found.into() }
    }

    pub(super) fn found(&self) -> Found<'_> {
        self.content.found()
    }

    /// As one line of `cmodel solve --format jsonl`.
    ///
    /// ```
    /// let puzzle = cmodel::Puzzle::parse("variables: {x: 1..9}\nconstraints: x * x < 50\nmaximize: x")?;
    /// let solution = puzzle.solve(&cmodel::Options::new())?.expect("7 is the best");
    /// assert_eq!(solution.to_json(), r#"{"x": 7}"#);
    /// assert_eq!(solution.values("x"), Some(&[7][..]));
    /// assert_eq!(solution.objective(), Some(7));
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn to_json(&self) -> String {
        let mut text = String::new();
        self.write_json(&mut text);
        text
    }

    /// Appends what [`Solution::to_json`] gives.
    pub fn write_json(&self, text: &mut String) {
        solution::write_json(self.puzzle.file(), self.puzzle.shapes(), self.found(), text);
    }

    /// Appends a model's shown values as a FlatZinc solver prints them, a line for each.
    ///
    /// ```
    /// let puzzle = cmodel::Puzzle::parse("variables: {x: {shape: [2], domain: 7..7}}")?;
    /// let mut text = String::new();
    /// puzzle.solve(&cmodel::Options::new())?.unwrap().write_flatzinc(&mut text);
    /// assert_eq!(text, "x = array1d(1..2, [7, 7]);\n");
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn write_flatzinc(&self, text: &mut String) {
        if let (Body::Model(model), Content::Values { shown: values, .. }) = (&self.puzzle.file().body, &self.content) {
            cmodel_flatzinc::output::write_solution(&model.shown, values, text);
        }
    }

    /// An SVG document, as `--format svg` draws it.
    pub fn to_svg(&self) -> String {
        cmodel_render::report::pictures::solution(self.puzzle.file(), self.found()).document(self.puzzle.file())
    }

    /// The cells of a model's shown variable, row by row. Booleans are 0 and 1, and enum members count from 1.
    /// `None` if nothing of this name is shown, or if one of its cells is `null`, a decimal, a date or a time. The JSON
    /// has those.
    pub fn values(&self, name: &str) -> Option<&[i64]> {
        let (Body::Model(model), Content::Values { shown: values, .. }) = (&self.puzzle.file().body, &self.content)
        else {
            return None;
        };
        let at = model.shown.iter().position(|item| item.name == name)?;
        let first: usize = model.shown[..at].iter().map(|item| item.layout.size()).sum();
        let types = model.shown[at].layout.types();
        let cells = &values[first..first + types.len()];
        types
            .iter()
            .zip(cells)
            .all(|(ty, &value)| !ty.is_null(value) && !matches!(ty.when_defined(), Type::Quantity(_)))
            .then_some(cells)
    }

    /// The value of the model's objective, if it has one; of ranked objectives, the first.
    pub fn objective(&self) -> Option<i64> {
        self.objectives().first().copied()
    }

    /// The value of each of the model's ranked objectives, if they are all integers.
    pub fn objectives(&self) -> &[i64] {
        self.ranking().map_or(&[], |ranking| ranking.integers(self.scores()).1)
    }

    /// The total cost of the wishes that it breaks, if the model has `prefer` and its costs are integers.
    pub fn penalty(&self) -> Option<i64> {
        self.ranking()?.integers(self.scores()).0
    }

    /// The penalty and each objective as they are printed, which serves for decimals, dates and times too.
    ///
    /// ```
    /// let puzzle = cmodel::Puzzle::parse("variables: {x: {domain: 0..1, step: 0.25}}\nmaximize: 1.5 * x")?;
    /// let solution = puzzle.solve(&cmodel::Options::new())?.unwrap();
    /// assert_eq!((solution.objective(), solution.scores_as_text()), (None, (None, vec!["1.50".to_owned()])));
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn scores_as_text(&self) -> (Option<String>, Vec<String>) {
        let Some(ranking) = self.ranking() else { return (None, Vec::new()) };
        let (penalty, own) = ranking.split(self.scores());
        let objectives = scores::scalars(ranking, own).iter().map(ToString::to_string).collect();
        (penalty.map(|&code| scores::penalty(ranking, code).to_string()), objectives)
    }

    /// As [`Solution::to_json`], but each date and time is `{"$moment": TEXT}`.
    #[doc(hidden)]
    pub fn to_tagged_json(&self) -> String {
        let mut text = String::new();
        solution::write_json(self.puzzle.file(), self.puzzle.tagged_shapes(), self.found(), &mut text);
        text
    }

    #[doc(hidden)]
    pub fn tagged_reports(&self) -> String {
        solution::tagged_reports(self.puzzle.file(), self.found())
    }

    fn ranking(&self) -> Option<&Ranking> {
        verdict::ranking(self.puzzle.file())
    }

    fn scores(&self) -> &[i64] {
        if let Content::Values { scores, .. } = &self.content { scores } else { &[] }
    }

    /// In a listing they follow from the shown values, unless some variable is hidden.
    pub(super) fn broken_wishes(&self) -> Option<Vec<Broken>> {
        let (Body::Model(model), Content::Values { shown, broken, .. }) = (&self.puzzle.file().body, &self.content)
        else {
            return None;
        };
        model.ranking.wishes.as_ref()?;
        broken.clone().or_else(|| {
            let cells: Option<Vec<i64>> = model.cells_among(shown.iter().copied().map(Some)).into_iter().collect();
            Checked::new(model, &cells?).map(|checked| checked.broken)
        })
    }

    /// A plan's states, each as the values of its cells.
    #[doc(hidden)]
    pub fn states(&self) -> &[Vec<i64>] {
        if let Content::Plan(trace) = &self.content { &trace.states } else { &[] }
    }

    /// The number of steps, if this is a plan.
    pub fn steps(&self) -> Option<usize> {
        if let Content::Plan(trace) = &self.content { Some(trace.steps.len()) } else { None }
    }
}

impl Report for Solution {
    fn to_text(&self, colour: bool) -> String {
        let file = self.puzzle.file();
        let style = Style { colour };
        let wishes =
            self.broken_wishes().filter(|_| !self.scores().is_empty()).map(|broken| wishes::text(file, style, &broken));
        let gap = if wishes.is_some() && !file.reports.is_empty() { "\n" } else { "" };
        solution::text(file, style, self.found()) + gap + &wishes.unwrap_or_default()
    }

    fn to_json(&self) -> String {
        Solution::to_json(self)
    }
}

display_as_text!(Solution);
