//! What is known of a typed model's optimum while it is searched for, and who is told of it.

use crate::auto::Strategy;
use cmodel_encode::flat::{Flat, Linear, Lit};
use cmodel_model::check::Checked;
use cmodel_model::typed::Model;
use cmodel_work::progress::Activity;
use cmodel_work::{Result, Stop};

/// What is known of the optimum. It outlasts a stop.
#[derive(Default)]
pub struct Best {
    /// The start, and then the best solution so far.
    pub solution: Option<Checked>,
    /// A value for each objective, such that no solution ranks better than they do together.
    pub bounds: Vec<i128>,
}

/// Takes each solution that is better than those before it.
pub type Improved<'a> = &'a mut dyn FnMut(&Checked) -> Result<()>;

pub struct Incumbent<'a, 'i> {
    pub model: &'a Model,
    strategy: &'a Strategy,
    /// The objective that is being settled.
    pub rank: usize,
    pub best: &'i mut Best,
    improved: Improved<'i>,
    /// A better solution still, which the search must not know of, since it was found off its course.
    reserve: Option<Checked>,
}

impl<'a, 'i> Incumbent<'a, 'i> {
    pub fn new(model: &'a Model, strategy: &'a Strategy, best: &'i mut Best, improved: Improved<'i>) -> Self {
        let by_domains = |objective: &cmodel_model::typed::Objective| {
            let node = &model.exprs[objective.expr];
            i128::from(if objective.maximize { node.hi } else { node.lo })
        };
        best.bounds = model.ranking.objectives.iter().map(by_domains).collect();
        Incumbent { model, strategy, rank: 0, best, improved, reserve: None }
    }

    fn costs(&self, solution: &Checked) -> Vec<i128> {
        self.model
            .ranking
            .objectives
            .iter()
            .zip(&solution.scores)
            .map(|(objective, &score)| objective.sign() * i128::from(score))
            .collect()
    }

    fn beats(&self, solution: &Checked, other: Option<&Checked>) -> bool {
        other.is_none_or(|other| self.costs(solution)[..=self.rank] < self.costs(other)[..=self.rank])
    }

    /// Whether no solution is better in the present rank.
    pub fn meets_bound(&self) -> bool {
        self.best
            .solution
            .as_ref()
            .is_some_and(|best| i128::from(best.scores[self.rank]) == self.best.bounds[self.rank])
    }

    pub fn offer(&mut self, solution: Checked) -> Result<()> {
        if !self.beats(&solution, self.best.solution.as_ref()) {
            return Ok(());
        }
        if self.reserve.as_ref().is_some_and(|reserve| !self.beats(reserve, Some(&solution))) {
            self.reserve = None;
        }
        self.best.solution = Some(solution);
        self.publish(true);
        self.best.solution.as_ref().map_or(Ok(()), |best| (self.improved)(best))
    }

    pub fn keep_in_reserve(&mut self, solution: Checked) {
        if self.beats(&solution, self.reserve.as_ref().or(self.best.solution.as_ref())) {
            self.reserve = Some(solution);
            self.publish(true);
        }
    }

    /// For a search that has been stopped.
    pub fn draw_on_reserve(&mut self) -> Result<()> {
        self.reserve.take().map_or(Ok(()), |reserve| self.offer(reserve))
    }

    /// No solution has a lower cost in this rank.
    pub fn raise_bound(&mut self, rank: usize, cost: i128) {
        let sign = self.model.ranking.objectives[rank].sign();
        self.best.bounds[rank] = sign * cost.max(sign * self.best.bounds[rank]);
        self.publish(false);
    }

    fn publish(&self, is_new_solution: bool) {
        self.strategy.publisher.bounds(&self.best.bounds);
        let Some(solution) = self.reserve.as_ref().or(self.best.solution.as_ref()) else { return };
        if is_new_solution {
            self.strategy.publisher.best(solution.into());
        }
        let written = |at: usize, code: i64| self.model.ranking.objectives[at].ty.show(code, &[]);
        let scores = (0..=self.rank).map(|at| written(at, solution.scores[at])).collect();
        let bound = written(self.rank, self.best.bounds[self.rank].clamp(i64::MIN.into(), i64::MAX.into()) as i64);
        self.strategy.progress().doing(Activity::BestSolution { scores, bound });
    }
}

/// A solution of the flat model in which the typed model's cells have these values.
pub fn with_cells_pinned(flat: &Flat, cells: &[Linear], values: &[i64], strategy: &Strategy) -> Result<Vec<i64>> {
    let pin = |(cell, &value): (&Linear, &i64)| cell.equal_to(flat, value);
    let pinned: Vec<Lit> = cells.iter().zip(values).map(pin).collect();
    let completed = strategy.completed(flat, &pinned)?;
    completed.ok_or_else(|| Stop::Internal("the encoding rejects a solution that has passed the checker".into()))
}
