//! Pictures of solutions.

use super::error::Error;
use super::options::Options;
use super::outcome::Outcome;
use super::puzzle::Puzzle;
use super::report::Report;
use super::solution::Solution;
use cmodel_model::json::line;
use cmodel_model::typed::{Body, Plan};
use cmodel_plan::tree::{self, Taken};
use cmodel_render::documents::{self, TreeNode};
use cmodel_render::draw::figure::{Figure, gallery};
use cmodel_render::report::{pictures, solution};
use cmodel_results::Found;
use cmodel_results::tree::{Node, Tree};
use cmodel_work::{Usage, declined};

/// More solutions than this make no picture that anyone can read.
const MOST_FIGURES: usize = 200;

/// Collects solutions, and draws them as `--format svg` does.
///
/// ```
/// use cmodel::{Amount, Options, Picture, Puzzle};
///
/// let puzzle = Puzzle::parse("board: [...]\nballoons: {1: 2}")?;
/// let options = Options::new();
/// let mut picture = Picture::gallery(&puzzle);
/// let outcome = puzzle.search(&options, Amount::One, |solution| {
///     picture.add(solution).expect("one solution fits");
///     std::ops::ControlFlow::Continue(())
/// });
/// assert_eq!(picture.to_svg(&outcome, &options)?.matches("<circle").count(), 2);
/// # Ok::<(), cmodel::Error>(())
/// ```
pub struct Picture {
    puzzle: Puzzle,
    figures: Vec<Figure>,
    /// For a tree of plans.
    taken: Option<Taken>,
}

impl Picture {
    /// Solutions side by side.
    pub fn gallery(puzzle: &Puzzle) -> Picture {
        Picture { puzzle: puzzle.clone(), figures: Vec::new(), taken: None }
    }

    /// For all solutions: plans as a tree of states, and others side by side.
    pub fn of_all(puzzle: &Puzzle) -> Picture {
        Picture { taken: matches!(puzzle.file().body, Body::Plan(_)).then(Taken::default), ..Picture::gallery(puzzle) }
    }

    /// Takes a solution of the picture's puzzle. It is an error if the picture would be too large to read.
    pub fn add(&mut self, solution: &Solution) -> Result<(), Error> {
        let added = match (&mut self.taken, solution.found()) {
            (Some(taken), Found::Plan(trace)) => taken.add(trace),
            _ if self.figures.len() == MOST_FIGURES => declined(Usage::PictureTooLarge(MOST_FIGURES)),
            (_, found) => {
                self.figures.push(pictures::solution(self.puzzle.file(), found));
                Ok(())
            }
        };
        added.map_err(|stop| self.puzzle.error(&stop))
    }

    fn tree(&self, options: &Options) -> Option<(&Plan, Result<Tree, Error>)> {
        let (Body::Plan(plan), Some(taken)) = (&self.puzzle.file().body, &self.taken) else { return None };
        Some((
            plan,
            self.puzzle.work(options, |run| tree::tree(plan, run.question.selection, taken, run.search_setup())),
        ))
    }

    /// An SVG document, with the outcome of the search as its caption.
    pub fn to_svg(&self, outcome: &Outcome, options: &Options) -> Result<String, Error> {
        let tree = if outcome.error().is_none() { self.tree(options) } else { None };
        let mut parts = vec![match tree {
            None => gallery(&self.figures),
            // That there is no plan is an answer, with or without a picture.
            Some((_, Err(_))) if outcome.found() == 0 => Figure::default(),
            Some((plan, tree)) => pictures::tree(self.puzzle.file(), plan, &tree?),
        }];
        parts.extend(outcome.to_text(false).lines().map(Figure::caption));
        Ok(Figure::stacked(&parts).document(self.puzzle.file()))
    }

    /// The tree of plans, for a program that draws it in its own way. `nodes` have a `state`, a `row`, an `offset`
    /// from the row's middle, and the flags `goal`, `used`, `dead_end`, `parts` and `meets`. `links` are
    /// `[from, to, used]`. `None` if this is no tree, or one too large to draw.
    pub fn tree_json(&self, options: &Options) -> Option<String> {
        let state = |cells: &[i64]| solution::state_json(self.puzzle.file(), self.puzzle.shapes(), cells);
        self.tree_document(options, state).map(|tree| line(&tree))
    }

    #[doc(hidden)]
    pub fn tree_document<State>(
        &self,
        options: &Options,
        state: impl Fn(&[i64]) -> State,
    ) -> Option<documents::Tree<State>> {
        let tree = self.tree(options)?.1.ok()?;
        let node = |node: &Node| TreeNode {
            state: state(&node.state),
            row: node.row,
            offset: node.offset,
            goal: node.is_goal,
            used: node.is_on_plan,
            dead_end: node.is_dead_end,
            parts: node.parts,
            meets: node.meets,
        };
        Some(documents::Tree { nodes: tree.nodes.iter().map(node).collect(), links: tree.links })
    }
}
