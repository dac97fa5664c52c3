//! The best solution of a typed model. Ranked objectives are settled one after the other.

use super::{Checked, Verifier, presolved_for};
use crate::auto::{Aim, News, Strategy};
use cmodel_encode::flat::{Formula, Linear, Lit, Var};
use cmodel_encode::ground::Problem;
use cmodel_model::typed::Model;
use cmodel_work::progress::Activity;
use cmodel_work::{Result, Stop, Ticks, UNLIMITED};

pub struct Optimiser<'a> {
    pub model: &'a Model,
    pub strategy: &'a Strategy,
    /// The start, and then the best solution so far.
    pub best: Option<Checked>,
    pub seed: u64,
    /// For each objective, once there is a solution. With a limit, the last solution need not be optimal.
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
    let pin = |(cell, &value): (&Linear, &i64)| cell.among(&problem.flat, [(value.into(), value.into())]);
    let pinned: Vec<Lit> = problem.cells.iter().zip(cells).map(pin).collect();
    let values = strategy.completed(&problem.flat, &pinned)?;
    values.ok_or_else(|| Stop::Internal("the encoding rejects a solution that has passed the checker".into()))
}

impl<'a> Optimiser<'a> {
    pub fn new(model: &'a Model, strategy: &'a Strategy) -> Self {
        Optimiser { model, strategy, best: None, seed: 0, effort: UNLIMITED }
    }

    /// Gives `improved` each solution that is better than those before. Returns the problem narrowed to the optimal solutions.
    pub fn run(&mut self, mut grounded: Problem, improved: &mut dyn FnMut(&Checked) -> Result<()>) -> Result<Problem> {
        let objectives = &self.model.ranking.objectives;
        let plain = |(cost, objective): (&Linear, &cmodel_model::typed::Objective)| {
            objective.sign() * cost.bounds(&grounded.flat).0
        };
        self.strategy.published.notes().bounds = grounded.costs.iter().zip(objectives).map(plain).collect();
        if let Some(start) = &self.best {
            self.publish(start, 0);
        }
        for (rank, objective) in objectives.iter().enumerate() {
            self.settle(rank, grounded.clone(), improved)?;
            let cost = &grounded.costs[rank];
            let optimum = self.best.as_ref().map(|best| objective.sign() * i128::from(best.scores[rank]));
            grounded = grounded.with(self.strategy.interrupt(), |builder| {
                Ok(optimum.map_or(Formula::from(false), |at| builder.range(cost.clone(), at, at)))
            })?;
        }
        Ok(grounded)
    }

    fn settle(
        &mut self,
        rank: usize,
        grounded: Problem,
        improved: &mut dyn FnMut(&Checked) -> Result<()>,
    ) -> Result<()> {
        let strategy = self.strategy;
        let sign = self.model.ranking.objectives[rank].sign();
        let problem = presolved_for(grounded, strategy.takes_to_minimise(), strategy)?;
        let start = self.best.as_ref().map(|best| flat_values(&problem, &best.cells, strategy)).transpose()?;
        let mut verifier = Verifier::new(self.model, &problem);
        let cost = &problem.costs[rank];
        let aim = Aim { cost, decisions: &decisions(self.model, &problem), seed: self.seed, effort: self.effort };
        strategy.minimise(&problem.flat, aim, start.as_deref(), &mut |news| {
            match news {
                News::Floor(floor) => strategy.published.notes().bounds[rank] = sign * floor,
                News::Better(values) => {
                    let better = verifier.checked(values)?;
                    if sign * i128::from(better.scores[rank]) != cost.value(values) {
                        return Err(Stop::Internal("the checker disagrees about the objective".into()));
                    }
                    self.publish(&better, rank);
                    return improved(self.best.insert(better));
                }
            }
            for best in self.best.iter() {
                self.describe(best, rank);
            }
            Ok(())
        })
    }

    fn publish(&self, best: &Checked, rank: usize) {
        self.strategy.published.notes().incumbent = Some(best.incumbent());
        self.describe(best, rank);
    }

    fn describe(&self, best: &Checked, rank: usize) {
        let bound = self.strategy.published.notes().bounds[rank];
        self.strategy.progress().doing(Activity::BestSolution { scores: best.scores[..=rank].to_vec(), bound });
    }
}
