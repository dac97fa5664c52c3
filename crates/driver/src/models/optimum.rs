//! The best solution of a typed model. Ranked objectives are settled one after the other.

use super::incumbent::{Best, Improved, Incumbent, with_cells_pinned};
use super::local::{Local, LocalWorker};
use super::presolved_for;
use crate::auto::Strategy;
use cmodel_encode::flat::{Formula, UNBOUNDED, Var};
use cmodel_encode::ground::{Problem, Verifier, ground};
use cmodel_model::typed::Model;
use cmodel_optimise::local::least_of_squares;
use cmodel_optimise::workers::Worker;
use cmodel_optimise::{News, Objective};
use cmodel_work::{Result, Stop, Ticks, UNLIMITED};
use std::cell::RefCell;

pub struct Optimiser<'a> {
    pub model: &'a Model,
    pub strategy: &'a Strategy,
    pub seed: u64,
    /// The effort for each objective, once there is a solution. With a limit, the last solution need not be optimal.
    pub effort: Ticks,
}

/// The variables behind the user's own, but for those that only hold the cost.
pub fn decisions(model: &Model, problem: &Problem) -> Vec<Var> {
    let mut is_determined = vec![false; problem.cells.len()];
    for &cell in model.variables.determined.iter() {
        is_determined[cell] = true;
    }
    let own = problem.cells.iter().zip(is_determined).filter(|cell| !cell.1);
    let mut vars: Vec<Var> = own.flat_map(|cell| &cell.0.terms).map(|term| term.var).collect();
    vars.retain(|&var| !problem.costs.iter().any(|cost| matches!(&cost.terms[..], [only] if only.var == var)));
    vars.sort_unstable();
    vars.dedup();
    vars
}

/// A solution of the flat model in which the typed model's cells have these values.
pub fn flat_values(problem: &Problem, cells: &[i64], strategy: &Strategy) -> Result<Vec<i64>> {
    with_cells_pinned(&problem.flat, &problem.cells, cells, strategy)
}

impl<'a> Optimiser<'a> {
    pub fn new(model: &'a Model, strategy: &'a Strategy) -> Self {
        Optimiser { model, strategy, seed: 0, effort: UNLIMITED }
    }

    /// Improves on `best`, and returns the model grounded and narrowed to the optimal solutions.
    pub fn run_on_model(&self, best: &mut Best, improved: Improved) -> Result<Problem> {
        let incumbent = &mut Incumbent::new(self.model, self.strategy, best, improved);
        let settled = self.settle_all(None, incumbent);
        if settled.is_err() {
            incumbent.draw_on_reserve()?;
        }
        settled
    }

    /// The same within a problem that may have fewer solutions than the model, which local search would not know.
    pub fn run(&self, grounded: Problem, best: &mut Best, improved: Improved) -> Result<Problem> {
        self.settle_all(Some(grounded), &mut Incumbent::new(self.model, self.strategy, best, improved))
    }

    fn settle_all(&self, mut grounded: Option<Problem>, incumbent: &mut Incumbent<'a, '_>) -> Result<Problem> {
        let searches_locally = grounded.is_none();
        loop {
            let rank = incumbent.rank;
            let least = self.strategy.local_neighbourhoods().and_then(|_| least_of_squares(self.model, rank));
            let least = least.unwrap_or(-UNBOUNDED);
            incumbent.raise_bound(rank, least);
            let mut local = searches_locally.then(|| Local::new(incumbent, self.strategy, self.seed)).flatten();
            local.iter_mut().try_for_each(|local| local.head_start(incumbent))?;
            let problem =
                grounded.map_or_else(|| ground(self.model, self.strategy.interrupt()), Ok).map_err(Stop::from);
            let narrowed = match (
                problem.and_then(|problem| self.settle(problem, least, local.as_mut(), incumbent)),
                &mut local,
            ) {
                (Err(failure), Some(local)) => return Err(local.carry_on(failure, incumbent)),
                (narrowed, _) => narrowed?,
            };
            if rank + 1 == self.model.ranking.objectives.len() {
                return Ok(narrowed);
            }
            grounded = Some(narrowed);
            incumbent.rank += 1;
        }
    }

    /// Returns the problem narrowed to the solutions that are best in the incumbent's rank.
    fn settle(
        &self,
        grounded: Problem,
        least: i128,
        local: Option<&mut Local<'a>>,
        incumbent: &mut Incumbent<'a, '_>,
    ) -> Result<Problem> {
        let strategy = self.strategy;
        let rank = incumbent.rank;
        let sign = self.model.ranking.objectives[rank].sign();
        for later in rank..grounded.costs.len() {
            incumbent.raise_bound(later, grounded.costs[later].bounds(&grounded.flat).0);
        }
        if !incumbent.meets_bound() {
            self.minimise(
                &presolved_for(grounded.clone(), strategy.takes_to_minimise(), strategy)?,
                least,
                local,
                incumbent,
            )?;
        }
        let optimum = incumbent.best.solution.as_ref().map(|best| sign * i128::from(best.scores[rank]));
        Ok(grounded.with(strategy.interrupt(), |builder| {
            Ok(optimum.map_or(Formula::from(false), |at| builder.range(grounded.costs[rank].clone(), at, at)))
        })?)
    }

    fn minimise(
        &self,
        problem: &Problem,
        least: i128,
        local: Option<&mut Local<'a>>,
        incumbent: &mut Incumbent<'a, '_>,
    ) -> Result<()> {
        let strategy = self.strategy;
        let rank = incumbent.rank;
        let sign = self.model.ranking.objectives[rank].sign();
        let start =
            incumbent.best.solution.as_ref().map(|best| flat_values(problem, &best.cells, strategy)).transpose()?;
        let mut verifier = Verifier::new(self.model, problem);
        let cost = &problem.costs[rank];
        let objective =
            Objective { cost, decisions: &decisions(self.model, problem), seed: self.seed, effort: self.effort, least };
        let incumbent = RefCell::new(incumbent);
        let worker = local.map(|local| {
            Box::new(LocalWorker { local, incumbent: &incumbent, cells: &problem.cells, even_split: least })
                as Box<Worker>
        });
        strategy.minimise(&problem.flat, objective, start.as_deref(), worker, &mut |news| {
            let incumbent = &mut **incumbent.borrow_mut();
            match news {
                News::DualBound(bound)
                    if incumbent
                        .best
                        .solution
                        .as_ref()
                        .is_some_and(|best| sign * i128::from(best.scores[rank]) < bound) =>
                {
                    return Err(Stop::Internal("a solution that has passed the checker beats a proved bound".into()));
                }
                News::DualBound(bound) => incumbent.raise_bound(rank, bound),
                News::Better(values) => {
                    let better = verifier.checked(values)?;
                    if sign * i128::from(better.scores[rank]) != cost.value(values) {
                        return Err(Stop::Internal("the checker disagrees about the objective".into()));
                    }
                    incumbent.offer(better)?;
                }
            }
            Ok(())
        })
    }
}
