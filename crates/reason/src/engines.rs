//! What this crate asks of its caller, who chooses the engines.

use cmodel_encode::flat::Flat;
use cmodel_encode::flat::globals::Takes;
use cmodel_encode::ground::Problem;
use cmodel_model::check::Checked;
use cmodel_model::typed::Model;
use cmodel_solve::{Solver, Verdict};
use cmodel_work::{Context, Result, Ticks};
use std::borrow::Cow;

/// What a series of questions is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Cores,
    Backbone,
    Clues,
}

/// A solver that keeps what it learns from one question to the next.
pub struct Incremental {
    pub solver: Box<dyn Solver>,
    /// The solver's effort for each question, before the other methods try that one.
    pub effort: Ticks,
}

pub trait Engines {
    fn context(&self) -> &Context;

    /// The same engines for a question asked on the way, whose progress and solutions are not the command's.
    fn aside(&self) -> Box<dyn Engines>;

    /// `None` where the back end is no solver.
    fn incremental(&self, purpose: Purpose) -> Result<Option<Incremental>>;

    /// The globals that an incremental solver takes whole.
    fn solvers_take(&self) -> Takes;

    /// The model without the other globals. Its variables keep their numbers.
    fn for_solvers<'a>(&self, flat: &'a Flat) -> Result<Cow<'a, Flat>>;

    fn presolved(&self, problem: Problem) -> Result<Problem>;

    /// One solution, by whatever it takes.
    fn first(&self, flat: &Flat) -> Result<Option<Vec<i64>>>;

    /// A solution with the shown values that are given, whatever the objective says.
    fn any_solution(&self, model: &Model, shown: &[Option<i64>]) -> Result<Option<Checked>>;

    /// Leaves an optimal solution in `best`, or after a stop the best that was found.
    fn best_solution(&self, model: &Model, best: &mut Option<Checked>) -> Result<()>;

    /// The effort for each question that steers a solution.
    fn steering_effort(&self) -> Ticks;

    /// Whether the next two methods may be asked.
    fn has_relaxation(&self) -> bool;

    /// Decides by branch and cut, with limited effort.
    fn solve_by_relaxation(&self, flat: &Flat) -> Result<Verdict>;

    /// The positions of some constraints that can't all hold, if the linear relaxation shows that at its root.
    fn refute_by_relaxation(&self, flat: &Flat) -> Option<Vec<usize>>;

    /// Gets a second opinion on the claim that the model has no solution.
    fn review_no_solution(&self, model: &Model) -> Result<()>;

    /// Gets a second opinion on the claim that all solutions with these scores and the `given` shown values begin with
    /// `shown`.
    fn review_unique(&self, model: &Model, shown: &[i64], scores: &[i64], given: &[Option<i64>]) -> Result<()>;
}
