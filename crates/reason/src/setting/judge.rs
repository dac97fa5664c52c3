//! How near a sample is to the puzzle that was asked for.

use super::places::{Place, places};
use super::sampler::Sample;
use crate::deletion;
use crate::engines::{Engines, Purpose};
use crate::generate::{HAS_OBJECTIVE, Request, nearer};
use crate::oracle::Oracle;
use crate::steps::grade::ceiling;
use crate::steps::{Position, grade_up_to};
use cmodel_encode::ground::{Verifier, ground};
use cmodel_model::check::Checked;
use cmodel_model::setter::Drawing;
use cmodel_model::typed::Model;
use cmodel_results::{Difficulty, Grade};
use cmodel_work::progress::Activity;
use cmodel_work::{Result, Stop, declined, unless_cut_short};
use fastrand::Rng;

/// Reads the file with a drawing in it.
pub type Read<'a> = &'a dyn Fn(&Drawing) -> Result<Model>;

/// What stands for the grade of a puzzle that is beyond `hard`, which is not worked out.
const EXPERT: Grade = Grade { difficulty: Difficulty::Expert, score: ceiling(Difficulty::Hard) };

pub enum Verdict {
    /// After a stop, some of its clues may be needless.
    Accepted { drawing: Drawing, stop: Option<Stop> },
    /// It is no worse than the one before.
    Flawed(Flaw),
    /// It is worse than the one before, or has no solution.
    Worse,
}

pub struct Flaw {
    /// The shown values in which solutions differ.
    pub open: Vec<Option<Place>>,
    /// How far the score is from those of the grade that is wanted.
    distance: u32,
}

impl Flaw {
    pub fn size(&self) -> (usize, u32) {
        (self.open.len(), self.distance)
    }
}

/// A file with a drawing in it, and what its solutions share.
struct Solved {
    model: Model,
    solution: Checked,
    /// The positions of the shown values in which solutions differ.
    open: Vec<usize>,
}

/// The cells that lose their clues together, each as its param and its position there.
type Group = Vec<(usize, usize)>;

pub struct Judge<'a> {
    request: Request,
    read: Read<'a>,
    engines: &'a dyn Engines,
    random: Rng,
    /// How many files it has read.
    pub readings: usize,
    /// How many puzzles had one solution, and another grade.
    pub misgraded: usize,
    /// Among the puzzles with one solution, the grade that was nearest to the one that is wanted.
    pub nearest: Option<Difficulty>,
}

impl<'a> Judge<'a> {
    pub fn new(request: Request, read: Read<'a>, engines: &'a dyn Engines) -> Self {
        Judge { request, read, engines, random: Rng::with_seed(request.seed), readings: 0, misgraded: 0, nearest: None }
    }

    pub fn judge(&mut self, sample: &Sample, before: Option<&Flaw>) -> Result<Verdict> {
        let most_open = before.map_or(usize::MAX, |flaw| flaw.open.len());
        let Some(mut solved) = self.solve(&sample.drawing, most_open)? else { return Ok(Verdict::Worse) };
        if !solved.open.is_empty() {
            let places = places(&solved.model.shown);
            return Ok(Verdict::Flawed(Flaw { open: solved.open.iter().map(|&at| places[at]).collect(), distance: 0 }));
        }
        let mut groups = self.droppable(sample);
        let mut minimised = Ok(());
        if !groups.is_empty() && !self.is_too_hard(&solved)? {
            minimised = unless_cut_short(self.minimise(sample, &mut groups, &mut solved))?;
        }
        let drawing = with_clues(sample, &groups);
        if let Some(wanted) = self.request.difficulty {
            // A puzzle of another grade is no answer, so a stop leaves nothing to give.
            minimised.clone()?;
            let grade = self.grade(&solved, Difficulty::Hard)?.unwrap_or(EXPERT);
            if grade.difficulty != wanted {
                self.misgraded += 1;
                self.nearest = nearer(self.nearest, grade.difficulty, wanted);
                let flaw = Flaw { open: Vec::new(), distance: grade.score.abs_diff(ceiling(wanted).min(EXPERT.score)) };
                let is_worse = before.is_some_and(|before| flaw.size() > before.size());
                return Ok(if is_worse { Verdict::Worse } else { Verdict::Flawed(flaw) });
            }
        }
        let Solved { model, solution, .. } = solved;
        let reviewed = minimised.and_then(|()| self.engines.review_unique(&model, &solution.shown, &[], &[]));
        Ok(Verdict::Accepted { drawing, stop: unless_cut_short(reviewed)?.err() })
    }

    /// `None` if the file has no solution with this drawing, or more open values than so many.
    fn solve(&mut self, drawing: &Drawing, most_open: usize) -> Result<Option<Solved>> {
        self.readings += 1;
        let model = (self.read)(drawing)?;
        if !model.ranking.is_empty() {
            return declined(HAS_OBJECTIVE);
        }
        let problem = self.engines.presolved(ground(&model, self.engines.context().interrupt())?)?;
        let mut oracle = Oracle::new(&problem.flat, Purpose::Clues, self.engines)?;
        let mut verifier = Verifier::new(&model, &problem);
        let Some(first) = oracle.solve(&[])? else { return Ok(None) };
        let solution = verifier.checked(&first)?;
        let mut shared = Vec::from_iter(0..solution.shown.len());
        let mut open = Vec::new();
        while open.len() <= most_open {
            let differs = |&at: &usize| problem.shown[at].equal_to(&problem.flat, solution.shown[at]).negated();
            oracle.require(shared.iter().map(differs).collect());
            let Some(other) = oracle.solve(&[])? else { return Ok(Some(Solved { model, solution, open })) };
            let other = verifier.checked(&other)?;
            open.extend(shared.extract_if(.., |&mut at| other.shown[at] != solution.shown[at]));
        }
        Ok(None)
    }

    /// Each clue alone, or with its image after a half turn, in a random order.
    fn droppable(&mut self, sample: &Sample) -> Vec<Group> {
        let mut groups = Vec::new();
        for (param, (full, plain)) in sample.drawing.iter().zip(&sample.plainest).enumerate() {
            let image = |at: usize| if self.request.is_symmetric { full.len() - 1 - at } else { at };
            let firsts = (0..full.len()).filter(|&at| at <= image(at));
            let with_clues = firsts.filter(|&at| full[at] != plain[at] || full[image(at)] != plain[image(at)]);
            groups.extend(with_clues.map(|at| vec![(param, at), (param, image(at))]));
        }
        self.random.shuffle(&mut groups);
        groups
    }

    /// Whenever this stops, the groups still leave one solution, and `last` is the file that has them.
    fn minimise(&mut self, sample: &Sample, groups: &mut Vec<Group>, last: &mut Solved) -> Result<()> {
        loop {
            let before = groups.len();
            deletion::minimise(groups, |others| {
                let Some(solved) = self.solve(&with_clues(sample, others), 0)? else { return Ok(None) };
                if self.is_too_hard(&solved)? {
                    return Ok(None);
                }
                self.engines.context().progress.doing(Activity::Clues(others.len()));
                *last = solved;
                Ok(Some(others.to_vec()))
            })?;
            // Fewer clues can make an easier walk, so a clue that was needed for the grade may no longer be.
            if self.request.hardest().is_none() || groups.len() == before {
                return Ok(());
            }
        }
    }

    fn is_too_hard(&self, solved: &Solved) -> Result<bool> {
        let Some(most) = self.request.hardest() else { return Ok(false) };
        Ok(self.grade(solved, most)?.is_none())
    }

    fn grade(&self, Solved { model, solution, .. }: &Solved, most: Difficulty) -> Result<Option<Grade>> {
        let position = Position { model, clues: 0..0, entries: &[], solution };
        grade_up_to(&position, most, self.engines.context().interrupt())
    }
}

/// The sample's drawing with the clues of these groups alone.
fn with_clues(sample: &Sample, groups: &[Group]) -> Drawing {
    let mut drawing = sample.plainest.clone();
    for &(param, at) in groups.iter().flatten() {
        drawing[param][at] = sample.drawing[param][at];
    }
    drawing
}
