//! The best solution of a typed model. Ranked objectives are settled one after the other.

use super::presolved_for;
use crate::auto::Strategy;
use cmodel_encode::flat::{Formula, Linear, Lit, Var};
use cmodel_encode::ground::Problem;
use cmodel_encode::ground::Verifier;
use cmodel_model::check::Checked;
use cmodel_model::typed::{Model, Objective};
use cmodel_optimise::News;
use cmodel_work::progress::Activity;
use cmodel_work::{Result, Stop, Ticks, UNLIMITED};

/// What is known of the optimum. It outlasts a stop.
#[derive(Default)]
pub struct Best {
    /// The start, and then the best solution so far.
    pub solution: Option<Checked>,
    /// A value for each objective, such that no solution ranks better than they do together.
    pub bounds: Vec<i128>,
}

pub struct Optimiser<'a> {
    pub model: &'a Model,
    pub strategy: &'a Strategy,
    pub seed: u64,
    /// The effort for each objective, once there is a solution. With a limit, the last solution need not be optimal.
    pub effort: Ticks,
}

/// Takes each solution that is better than those before it.
pub type Improved<'a> = &'a mut dyn FnMut(&Checked) -> Result<()>;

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
    let pin = |(cell, &value): (&Linear, &i64)| cell.equal_to(&problem.flat, value);
    let pinned: Vec<Lit> = problem.cells.iter().zip(cells).map(pin).collect();
    let values = strategy.completed(&problem.flat, &pinned)?;
    values.ok_or_else(|| Stop::Internal("the encoding rejects a solution that has passed the checker".into()))
}

impl<'a> Optimiser<'a> {
    pub fn new(model: &'a Model, strategy: &'a Strategy) -> Self {
        Optimiser { model, strategy, seed: 0, effort: UNLIMITED }
    }

    /// Improves on `best`, and returns the problem narrowed to the optimal solutions.
    pub fn run(&self, mut grounded: Problem, best: &mut Best, improved: Improved) -> Result<Problem> {
        let objectives = &self.model.ranking.objectives;
        let by_domains = |(cost, objective): (&Linear, &Objective)| objective.sign() * cost.bounds(&grounded.flat).0;
        best.bounds = grounded.costs.iter().zip(objectives).map(by_domains).collect();
        self.publish_bounds(best, 0);
        for (rank, objective) in objectives.iter().enumerate() {
            self.settle(rank, grounded.clone(), best, improved)?;
            let cost = &grounded.costs[rank];
            let optimum = best.solution.as_ref().map(|best| objective.sign() * i128::from(best.scores[rank]));
            grounded = grounded.with(self.strategy.interrupt(), |builder| {
                Ok(optimum.map_or(Formula::from(false), |at| builder.range(cost.clone(), at, at)))
            })?;
        }
        Ok(grounded)
    }

    fn settle(&self, rank: usize, grounded: Problem, best: &mut Best, improved: Improved) -> Result<()> {
        let strategy = self.strategy;
        let sign = self.model.ranking.objectives[rank].sign();
        let problem = presolved_for(grounded, strategy.takes_to_minimise(), strategy)?;
        let start = best.solution.as_ref().map(|best| flat_values(&problem, &best.cells, strategy)).transpose()?;
        let mut verifier = Verifier::new(self.model, &problem);
        let cost = &problem.costs[rank];
        let objective = cmodel_optimise::Objective {
            cost,
            decisions: &decisions(self.model, &problem),
            seed: self.seed,
            effort: self.effort,
        };
        strategy.minimise(&problem.flat, objective, start.as_deref(), &mut |news| {
            match news {
                News::DualBound(bound) => best.bounds[rank] = sign * bound,
                News::Better(values) => {
                    let better = verifier.checked(values)?;
                    if sign * i128::from(better.scores[rank]) != cost.value(values) {
                        return Err(Stop::Internal("the checker disagrees about the objective".into()));
                    }
                    strategy.publisher.best((&better).into());
                    improved(best.solution.insert(better))?;
                }
            }
            self.publish_bounds(best, rank);
            Ok(())
        })
    }

    fn publish_bounds(&self, best: &Best, rank: usize) {
        self.strategy.publisher.bounds(&best.bounds);
        if let Some(solution) = &best.solution {
            let written = |at: usize, code: i64| self.model.ranking.objectives[at].ty.show(code, &[]);
            let scores = (0..=rank).map(|at| written(at, solution.scores[at])).collect();
            let bound = written(rank, best.bounds[rank].clamp(i64::MIN.into(), i64::MAX.into()) as i64);
            self.strategy.progress().doing(Activity::BestSolution { scores, bound });
        }
    }
}
