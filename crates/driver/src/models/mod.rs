//! Solving and counting a typed model. Every solution passes the checker on its way out.

mod shard;
mod symmetry;

pub use symmetry::Symmetries;

use crate::auto::{Draws, Strategy};
use crate::question::Amount;
use crate::run::Run;
use crate::search::cubes::Digest;
use cmodel_count::{Distribution, Shares};
use cmodel_encode::flat::Linear;
use cmodel_encode::flat::globals::decompose;
use cmodel_encode::ground::{Problem, ground};
use cmodel_encode::presolve::presolve;
use cmodel_model::check::{Fault, ModelChecker};
use cmodel_model::typed::Model;
use cmodel_work::random::Random;
use cmodel_work::{Flow, GO_ON, Incumbent, Result, Sink, Stop, proceed};
use num_bigint::BigUint;

/// Checks solutions of the flat model against the typed one.
#[derive(Clone)]
pub struct Verifier<'a> {
    checker: ModelChecker<'a>,
    problem: &'a Problem,
    cells: Vec<i64>,
}

impl<'a> Verifier<'a> {
    pub fn new(model: &'a Model, problem: &'a Problem) -> Self {
        Verifier { checker: ModelChecker::new(model), problem, cells: Vec::new() }
    }

    /// Appends the shown values, and returns the objective's.
    pub fn verify(&mut self, values: &[i64], shown: &mut Vec<i64>) -> Result<Option<i64>> {
        self.cells.clear();
        self.cells.extend(self.problem.cells.iter().map(|cell| cell.value(values) as i64));
        let complaint = match self.checker.check(&self.cells) {
            Err(Fault::Domain(_)) => "has a value outside its domain".to_owned(),
            Err(Fault::Broken(broken)) => format!("breaks `{}`", broken[0].title()),
            Ok(()) => {
                shown.extend(self.checker.shown());
                return Ok(self.checker.objective());
            }
        };
        Err(Stop::Internal(format!("the checker rejected a solution that {complaint}")))
    }

    pub fn shown(&mut self, values: &[i64]) -> Result<Vec<i64>> {
        let mut shown = Vec::new();
        self.verify(values, &mut shown).map(|_| shown)
    }

    /// Lets only solutions with this objective through.
    fn digest(mut self, objective: Option<i64>) -> impl Digest + 'a {
        move |values: &[i64], record: &mut Vec<i64>| match self.verify(values, record)? == objective {
            true => Ok(()),
            false => Err(Stop::Internal("the checker rejected a solution that is not optimal".into())),
        }
    }
}

pub fn presolved(mut problem: Problem, strategy: &Strategy) -> Result<Problem> {
    decompose(&mut problem.flat, strategy.takes(), strategy.interrupt())?;
    presolve(&mut problem, strategy.interrupt())?;
    let open = problem.flat.vars.iter().filter(|var| var.domain.fixed().is_none()).count();
    strategy.progress().note("flat model", format!("{open} variables, {} constraints", problem.flat.constraints.len()));
    Ok(problem)
}

/// The best solution so far: its shown values and its objective.
pub type Best = Option<(Vec<i64>, i64)>;

/// Gives `improved` the shown values and the objective of better and better solutions, of which the last is optimal.
pub fn optimise(
    model: &Model,
    grounded: Problem,
    strategy: &Strategy,
    improved: &mut dyn FnMut(&[i64], i64) -> Result<()>,
) -> Result<()> {
    let problem = presolved(grounded, strategy)?;
    let sign = if model.objective.is_some_and(|objective| objective.maximize) { -1 } else { 1 };
    let (mut verifier, cost) = (Verifier::new(model, &problem), problem.cost.clone().unwrap_or_default());
    let mut last = None;
    strategy.minimise(&problem.flat, &cost, &mut |values| {
        let mut shown = Vec::new();
        let value =
            verifier.verify(values, &mut shown)?.filter(|&value| sign * i128::from(value) == cost.value(values));
        let value = value.ok_or_else(|| Stop::Internal("the checker disagrees about the objective".into()))?;
        if last.replace(value) == Some(value) {
            return Ok(());
        }
        strategy.progress().notes().activity = Some(format!("best so far: {value}"));
        strategy.progress().notes().incumbent = Some(Incumbent::Values(shown.clone(), value));
        improved(&shown, value)
    })
}

/// The model, grounded. If it has an objective, it is narrowed to the optimal solutions, and `best` is one of them;
/// after a stop, it is the best that was found.
pub fn optimal(model: &Model, strategy: &Strategy, best: &mut Best) -> Result<Problem> {
    let grounded = ground(model, strategy.interrupt())?;
    let (Some(objective), Some(cost)) = (model.objective, &grounded.cost) else { return Ok(grounded) };
    optimise(model, grounded.clone(), strategy, &mut |shown, value| {
        *best = Some((shown.to_vec(), value));
        Ok(())
    })?;
    let sign = if objective.maximize { -1 } else { 1 };
    let optimum = best.as_ref().map(|best| sign * i128::from(best.1));
    Ok(grounded.with(strategy.interrupt(), |builder| {
        Ok(optimum.map_or(false.into(), |at| builder.range(cost.clone(), at, at)))
    })?)
}

/// The shown values of a solution: an optimal one, if there is an objective.
pub fn one_solution(model: &Model, strategy: &Strategy) -> Result<Option<Vec<i64>>> {
    let mut best = None;
    let grounded = optimal(model, strategy, &mut best)?;
    if model.objective.is_some() {
        return Ok(best.map(|(shown, _)| shown));
    }
    let problem = presolved(grounded, strategy)?;
    strategy.first(&problem.flat)?.map(|values| Verifier::new(model, &problem).shown(&values)).transpose()
}

/// The set of solutions that a command ranges over.
pub struct SolutionSet<'a> {
    model: &'a Model,
    strategy: &'a Strategy,
    is_shard: bool,
    problem: Problem,
    objective: Option<i64>,
    symmetries: Symmetries,
}

impl<'a> SolutionSet<'a> {
    pub fn new(model: &'a Model, symmetries: Symmetries, run: &'a Run, best: &mut Best) -> Result<Self> {
        let strategy = &run.strategy;
        let mut problem = optimal(model, strategy, best)?;
        if let Some(shard) = run.question.shard {
            problem = shard::narrow(&problem, shard, strategy.interrupt())?;
        }
        let (objective, is_shard) = (best.as_ref().map(|best| best.1), run.question.shard.is_some());
        Ok(SolutionSet { model, strategy, is_shard, problem, objective, symmetries })
    }

    fn digest<'p>(&self, problem: &'p Problem) -> impl Digest + 'p
    where
        'a: 'p,
    {
        Verifier::new(self.model, problem).digest(self.objective)
    }

    pub fn count(mut self) -> Result<BigUint> {
        let count = |problem: Problem, strategy: &Strategy| {
            let problem = presolved(problem, strategy)?;
            Ok(strategy.count(&problem.flat, &Linear::default(), self.digest(&problem))?.total())
        };
        if self.symmetries.are_trivial() {
            return count(self.problem.clone(), self.strategy);
        }
        if !self.is_shard {
            return self.symmetries.count_classes(&self.problem, self.strategy, count);
        }
        // A shard is not closed under the symmetries, so Burnside's lemma does not hold for it.
        self.problem = presolved(self.problem, self.strategy)?;
        self.count_by_listing()
    }

    /// The number of solutions with each value of the model's measure.
    pub fn count_by_measure(mut self) -> Result<Distribution> {
        self.problem = presolved(self.problem, self.strategy)?;
        self.strategy.count(&self.problem.flat, &self.problem.measure, self.digest(&self.problem))
    }

    pub fn shares(mut self) -> Result<Shares> {
        self.problem = presolved(self.problem, self.strategy)?;
        self.strategy.shares(&self.problem.flat, &self.problem.shown, self.digest(&self.problem))
    }

    fn count_by_listing(&self) -> Result<BigUint> {
        let mut listed = 0;
        let _ = self.list(&mut |_| {
            listed += 1;
            self.strategy.progress().saw(listed);
            GO_ON
        })?;
        Ok(listed.into())
    }

    /// The sink stops a listing when it has had enough.
    pub fn give(mut self, amount: Amount, sink: Sink<[i64]>) -> Result<Flow> {
        self.problem = presolved(self.problem, self.strategy)?;
        match amount {
            Amount::One if self.symmetries.are_trivial() => {
                let Some(values) = self.strategy.first(&self.problem.flat)? else { return GO_ON };
                sink(&self.record(&values)?)
            }
            Amount::Random { draws, seed } => self.draw(draws, &mut Random::new(seed), sink),
            _ => self.list(sink),
        }
    }

    fn record(&self, values: &[i64]) -> Result<Vec<i64>> {
        let mut shown = Vec::new();
        self.digest(&self.problem)(values, &mut shown).map(|()| shown)
    }

    /// Gives the first solution of each symmetry class.
    fn list(&self, sink: Sink<[i64]>) -> Result<Flow> {
        let mut sink = |shown: &[i64]| if self.symmetries.is_first(shown) { sink(shown) } else { GO_ON };
        self.strategy.list(&self.problem.flat, self.digest(&self.problem), &mut sink)
    }

    /// Draws until the sink has had enough. Keeping only the first of each symmetry class leaves the draws uniform.
    fn draw(&self, draws: u64, random: &mut Random, sink: Sink<[i64]>) -> Result<Flow> {
        /// A shard may hold few solutions that are the first of their class, or none. Then they are listed.
        const MOST_REJECTED: usize = 10_000;
        let mut digest = self.digest(&self.problem);
        let total = match self.strategy.draws(&self.problem.flat, digest.clone())? {
            Draws::ByListing(total) if self.symmetries.are_trivial() => total,
            Draws::ByListing(_) => self.count_by_listing()?,
            Draws::From(sampler) => {
                let mut rejected = 0;
                while rejected < MOST_REJECTED {
                    let Some(values) = sampler.draw(random) else { return GO_ON };
                    let mut shown = Vec::new();
                    self.strategy.context.check_interrupt()?;
                    digest(&values, &mut shown)?;
                    rejected += 1;
                    if self.symmetries.is_first(&shown) {
                        rejected = 0;
                        proceed!(sink(&shown));
                    }
                }
                self.count_by_listing()?
            }
        };
        random.draw_by_listing((&total, draws), &mut |sink| self.list(sink), sink)
    }
}
