//! What the page needs to let a puzzle be played on its picture. Entries are by their positions among the shown values.

use super::{Entries, Error, Options, Puzzle, Solution, Source};
use crate::steps::{self, guided, model_of};
use cmodel_model::Shorthand;
use cmodel_model::expr::Expr;
use cmodel_model::typed::{Body, Model};
use cmodel_render::documents::{Guide, Particulars, SheetRows, StepScene};
use cmodel_render::draw::values::Shown;
use cmodel_render::kinds::played;
use cmodel_render::play;
use cmodel_render::report::steps::Told;
use cmodel_render::report::{pictures, solution};
use cmodel_results::{Argument, Backbone, Found, Guidance, Walk};

fn guide_from<T>(guidance: Guidance<T>, given: impl FnOnce(T) -> Guide) -> Guide {
    match guidance {
        Guidance::Given(found) => given(found),
        Guidance::NoSolution => Guide::NoSolution,
        Guidance::WrongEntries(wrong) => Guide::Wrong { wrong },
    }
}

#[doc(hidden)]
impl Puzzle {
    pub fn particulars(&self) -> Particulars {
        let file = self.file();
        Particulars {
            name: file.name.clone(),
            description: file.description.clone(),
            grid: play::grid(file, model_of(file).ok()),
            has_picture: file.picture.is_some(),
            has_symmetry: !file.symmetries.is_empty() || matches!(file.shorthand, Shorthand::Balloon(_)),
            has_reports: self.has_reports(),
            has_setter: file.has_setter,
        }
    }

    pub fn has_reports(&self) -> bool {
        !self.file().reports.is_empty()
    }

    /// Positions that the puzzle does not have are passed over.
    pub fn entries_at(&self, placed: &[(usize, i64)]) -> Entries {
        let mut entries = vec![None; model_of(self.file()).map_or(0, |model| model.shown_values.len())];
        for &(at, value) in placed {
            if let Some(entry) = entries.get_mut(at) {
                *entry = Some(value);
            }
        }
        Entries(entries.into())
    }

    fn played_with(&self, entries: &Entries, found: &[(usize, i64)], cited: &[Expr]) -> Option<String> {
        let shown = |at: usize| match found.iter().find(|&&(own, _)| own == at) {
            Some(&(_, value)) => Shown::Marked(value),
            None => entries.0[at].map_or(Shown::Unknown, Shown::Value),
        };
        Some(played(self.file(), &shown, cited)?.document(self.file()))
    }

    /// The picture with the entries in it, as SVG.
    pub fn played_svg(&self, entries: &Entries) -> Option<String> {
        self.played_with(entries, &[], &[])
    }

    /// Whether the entries make a solution. A cell or an edge that can be empty need not be marked as such.
    pub fn is_solved_by(&self, entries: &Entries, options: &Options) -> Result<bool, Error> {
        let Body::Model(model) = &self.file().body else { return Ok(false) };
        let given = play::given_values(self.file(), model);
        let empty = |at: usize| Some(0).filter(|_| model.exprs[model.shown_values[at]].lo == 0);
        let whole: Option<Vec<i64>> = (0..given.len()).map(|at| given[at].or(entries.0[at]).or(empty(at))).collect();
        let Some(shown) = whole.filter(|_| entries.0.iter().any(Option::is_some)) else { return Ok(false) };
        let answer = Solution::new(self, Found::values(&shown, &[])).to_json();
        Ok(self.check(&Source::new("entries", answer), options)?.is_valid())
    }

    /// Which entries must be taken back, if any.
    pub fn review_entries(&self, entries: &Entries, options: &Options) -> Result<Guide, Error> {
        let (guidance, _) =
            self.reviewed_work(options, |run| guided(self.file(), &entries.0, run, |_| Ok(Some(()))))?;
        Ok(guide_from(guidance, |()| Guide::Right))
    }

    /// The next step from the entries, with its reason.
    pub fn guide(&self, entries: &Entries, options: &Options) -> Result<Guide, Error> {
        let model = model_of(self.file()).map_err(|stop| self.error(&stop))?;
        let next = |entries: &[Option<i64>]| match self
            .reviewed_work(options, |run| steps::next(self.file(), entries, run))?
            .0
        {
            Guidance::Given((Backbone { stop: Some(stop), .. }, _)) => Err(self.error(&stop)),
            guidance => Ok(guidance),
        };
        let mut guidance = next(&entries.0)?;
        // That walls have no lamps, and the like, is no help to a player. So it is taken as entered.
        if let Guidance::Given((_, walk)) = &guidance
            && walk.steps.iter().all(|step| step.argument == Argument::Opening)
        {
            let (finds, _) = Told::new(self.file(), model, walk).finds_and_causes();
            if !finds.is_empty() && finds.iter().all(|&(_, value)| value == 0) {
                let mut more = entries.0.to_vec();
                finds.iter().for_each(|&(at, value)| more[at] = Some(value));
                guidance = next(&more)?;
            }
        }
        Ok(guide_from(guidance, |(shared, walk)| self.next_step(model, entries, &shared, &walk)))
    }

    fn next_step(&self, model: &Model, entries: &Entries, shared: &Backbone, walk: &Walk) -> Guide {
        let told = Told::new(self.file(), model, walk);
        let (mut finds, cited) = told.finds_and_causes();
        if finds.is_empty() {
            let given = play::given_values(self.file(), model);
            let open = (0..given.len()).filter(|&at| given[at].or(entries.0[at]).is_none());
            let next = open.min_by_key(|&at| (shared.first[at] == 0, !shared.forced[at]));
            finds.extend(next.map(|at| (at, shared.first[at])));
        }
        if finds.is_empty() {
            return Guide::Right;
        }
        Guide::Step {
            picture: self.played_with(entries, &finds, &cited),
            is_forced: finds.iter().all(|&(at, _)| shared.forced[at]) || !walk.steps.is_empty(),
            finds,
            rules: told.documents().pop().map(|step| step.rules).unwrap_or_default(),
            sentences: told.sentences,
        }
    }
}

#[doc(hidden)]
impl Solution {
    /// The sheets of its workbook.
    pub fn sheets(&self) -> Vec<SheetRows> {
        match self.found() {
            Found::Values { shown, .. } => {
                solution::sheets(self.puzzle.file(), shown, &self.broken_wishes().unwrap_or_default())
            }
            Found::Plan(_) => Vec::new(),
        }
    }

    /// A plan's start, and each of its steps.
    pub fn scenes(&self) -> Vec<StepScene> {
        match (self.found(), &self.puzzle.file().body) {
            (Found::Plan(trace), Body::Plan(plan)) => pictures::scenes(self.puzzle.file(), plan, trace),
            _ => Vec::new(),
        }
    }
}
