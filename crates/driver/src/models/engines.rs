//! A strategy as the engines behind conflicts, backbones, repairs and new clues.

use super::{Best, Claim, any_solution, one_solution, presolved};
use crate::auto::Strategy;
use cmodel_encode::flat::Flat;
use cmodel_encode::flat::globals::Takes;
use cmodel_encode::ground::Problem;
use cmodel_model::check::Checked;
use cmodel_model::typed::Model;
use cmodel_reason::{Engines, Incremental, Purpose};
use cmodel_solve::Verdict;
use cmodel_work::{Context, Result, Ticks};
use std::borrow::Cow;

impl Engines for Strategy {
    fn context(&self) -> &Context {
        &self.context
    }

    fn aside(&self) -> Box<dyn Engines> {
        Box::new(Strategy::aside(self))
    }

    fn incremental(&self, purpose: Purpose) -> Result<Option<Incremental>> {
        self.incremental_solver(purpose)
    }

    fn solvers_take(&self) -> Takes {
        self.takes_for_solvers()
    }

    fn for_solvers<'a>(&self, flat: &'a Flat) -> Result<Cow<'a, Flat>> {
        Strategy::for_solvers(self, flat)
    }

    fn presolved(&self, problem: Problem) -> Result<Problem> {
        presolved(problem, self)
    }

    fn first(&self, flat: &Flat) -> Result<Option<Vec<i64>>> {
        Strategy::first(self, flat)
    }

    fn any_solution(&self, model: &Model, shown: &[Option<i64>]) -> Result<Option<Checked>> {
        any_solution(model, shown, self)
    }

    fn best_solution(&self, model: &Model, solution: &mut Option<Checked>) -> Result<()> {
        let mut best = Best::default();
        let proved = one_solution(model, self, None, &mut best);
        *solution = best.solution;
        proved
    }

    fn steering_effort(&self) -> Ticks {
        self.knobs.steering_question
    }

    fn has_relaxation(&self) -> bool {
        self.uses_relaxation()
    }

    fn solve_by_relaxation(&self, flat: &Flat) -> Result<Verdict> {
        Strategy::solve_by_relaxation(self, flat)
    }

    fn refute_by_relaxation(&self, flat: &Flat) -> Option<Vec<usize>> {
        Strategy::refute_by_relaxation(self, flat)
    }

    fn review_no_solution(&self, model: &Model) -> Result<()> {
        Claim::NoSolution.review(model, self)
    }

    fn review_unique(&self, model: &Model, shown: &[i64], scores: &[i64], given: &[Option<i64>]) -> Result<()> {
        Claim::Unique { shown, scores, given }.review(model, self)
    }
}
