//! Solving and counting a typed model. Every solution passes the checker on its way out.

mod claims;
pub mod cover;
mod engines;
mod incumbent;
mod local;
mod optimum;
mod shard;
pub mod start;
mod symmetry;

pub use claims::Claim;
pub use incumbent::{Best, Improved};
pub use optimum::Optimiser;
pub use symmetry::Symmetries;

use crate::auto::rival::{Aim, Counted};
use crate::auto::{Draws, Strategy};
use crate::listing::cubes::Digest;
use crate::run::Run;
use cmodel_count::orbits::{optimal_only, without_larger};
use cmodel_count::{Distribution, Shares};
use cmodel_encode::flat::Linear;
use cmodel_encode::flat::globals::Takes;
use cmodel_encode::ground::{Problem, Verifier, ground};
use cmodel_encode::presolve::presolve;
use cmodel_model::check::Checked;
use cmodel_model::typed::Model;
use cmodel_optimise::{News, Objective};
use cmodel_results::Amount;
use cmodel_work::declined;
use cmodel_work::random::Random;
use cmodel_work::{Flow, GO_ON, Result, Sink, Stop, proceed};
use num_bigint::BigUint;
use std::borrow::Cow;

pub fn presolved(problem: Problem, strategy: &Strategy) -> Result<Problem> {
    presolved_for(problem, strategy.takes(), strategy)
}

/// For work that takes these globals whole.
pub fn presolved_for(mut problem: Problem, takes: Takes, strategy: &Strategy) -> Result<Problem> {
    strategy.decompose(&mut problem.flat, takes)?;
    if strategy.is_challenger {
        return Ok(problem);
    }
    strategy.context.ledger.record_model_size(problem.flat.size());
    presolve(&mut problem, strategy.interrupt())?;
    let open = problem.flat.vars.iter().filter(|var| var.domain.fixed().is_none()).count();
    strategy.progress().note("flat model", format!("{open} variables, {} constraints", problem.flat.constraints.len()));
    Ok(problem)
}

fn first_solution(model: &Model, grounded: Problem, strategy: &Strategy) -> Result<Option<Checked>> {
    if !strategy.finds_by_minimising(&grounded.flat) {
        let problem = presolved(grounded, strategy)?;
        return strategy
            .first(&problem.flat)?
            .map(|values| Verifier::new(model, &problem).checked(&values))
            .transpose();
    }
    let problem = presolved_for(grounded, strategy.takes_to_minimise(), strategy)?;
    let mut found = None;
    strategy.minimise(&problem.flat, Objective::new(&Linear::default(), 0), None, None, &mut |news| {
        if let News::Better(values) = news {
            found = Some(Verifier::new(model, &problem).checked(values)?);
        }
        Ok(())
    })?;
    Ok(found)
}

/// Some assignment that meets the constraints and has the shown values that are given, whatever the objective says.
pub fn any_solution(model: &Model, shown: &[Option<i64>], strategy: &Strategy) -> Result<Option<Checked>> {
    first_solution(model, ground(model, strategy.interrupt())?.pinned(shown, strategy.interrupt())?, strategy)
}

/// The model, grounded. If it has an objective, it is narrowed to the optimal solutions, and `best` has one of them;
/// after a stop, it has the best that was found. The search starts from the one that it has, if any.
pub fn optimal(model: &Model, strategy: &Strategy, seed: u64, best: &mut Best, improved: Improved) -> Result<Problem> {
    if model.ranking.is_empty() {
        return Ok(ground(model, strategy.interrupt())?);
    }
    let narrowed = Optimiser { seed, ..Optimiser::new(model, strategy) }.run_on_model(best, improved)?;
    let scores = best.solution.as_ref().map(|best| best.scores.clone());
    let claim = scores.as_deref().map_or(Claim::NoSolution, Claim::Optimal);
    let reviewed = claim.review_into(model, strategy, &mut best.solution);
    if let (Err(Stop::Disputed(_)), Some(better)) = (&reviewed, &best.solution) {
        // One of the two methods is wrong, so no bound can be trusted.
        best.bounds.clear();
        improved(better)?;
    }
    reviewed.map(|()| narrowed)
}

/// Leaves one solution in `best`: an optimal one, if there is an objective. A seed varies which.
pub fn one_solution(model: &Model, strategy: &Strategy, seed: Option<u64>, best: &mut Best) -> Result<()> {
    if model.ranking.is_empty() && best.solution.is_some() && seed.is_none() {
        return Ok(());
    }
    let grounded = optimal(model, strategy, seed.unwrap_or(0), best, &mut |_| Ok(()))?;
    let to_vary = seed.map(|seed| (seed, grounded.clone()));
    if model.ranking.is_empty() && best.solution.is_none() {
        best.solution = first_solution(model, grounded, strategy)?;
    }
    if let (Some((seed, grounded)), Some(known)) = (to_vary, &mut best.solution) {
        *known = start::varied(model, grounded, known, seed, strategy)?;
        strategy.publisher.best((&*known).into());
    }
    Ok(())
}

/// The model without objectives whose solutions have these scores. `None` if scores are missing, as they are where
/// there is no solution.
fn with_scores<'a>(model: &'a Model, scores: &[i64]) -> Result<Option<Cow<'a, Model>>> {
    if model.ranking.is_empty() {
        return Ok(Some(Cow::Borrowed(model)));
    }
    let has_scores = scores.len() == model.ranking.objectives.len();
    has_scores.then(|| optimal_only(model, scores).map(Cow::Owned)).transpose()
}

/// The set of solutions that a command ranges over.
pub struct SolutionSet<'a> {
    model: &'a Model,
    strategy: &'a Strategy,
    is_shard: bool,
    problem: Problem,
    /// Those of every solution.
    scores: Vec<i64>,
    symmetries: Symmetries<'a>,
}

impl<'a> SolutionSet<'a> {
    pub fn new(model: &'a Model, symmetries: Symmetries<'a>, run: &'a Run, best: &mut Best) -> Result<Self> {
        let strategy = &run.strategy;
        let mut problem = optimal(model, strategy, run.seed.unwrap_or(0), best, &mut |_| Ok(()))?;
        if let Some(shard) = run.question.shard {
            problem = shard::narrow(&problem, shard, strategy.interrupt())?;
        }
        let scores = best.solution.as_ref().map(|best| best.scores.clone()).unwrap_or_default();
        if !symmetries.group.is_trivial()
            && let Some(unranked) = with_scores(model, &scores)?
        {
            symmetries.check(&unranked, strategy)?;
        }
        let is_shard = run.question.shard.is_some();
        Ok(SolutionSet { model, strategy, is_shard, problem, scores, symmetries })
    }

    fn digest<'p>(&'p self, problem: &'p Problem) -> impl Digest + 'p {
        Verifier::new(self.model, problem).digest(&self.scores)
    }

    /// The number of solutions with each value of the model's measure, or with 0 if it has none.
    pub fn count(mut self, aim: Aim) -> Result<Counted> {
        // Only the flat model knows the shard.
        let typed = if self.is_shard { None } else { with_scores(self.model, &self.scores)? };
        if let Some(model) = typed.as_deref().filter(|_| !self.symmetries.group.is_trivial()) {
            return self.symmetries.count_classes(model, self.strategy).map(Counted::Exact);
        }
        self.problem = presolved(self.problem, self.strategy)?;
        if !self.symmetries.group.is_trivial() && self.is_shard {
            // A shard is not closed under the symmetries, so Burnside's lemma does not hold for it.
            if self.model.measure.is_some() {
                return declined("a shard can't be counted both by a value and up to symmetry");
            }
            return Ok(Counted::Exact(Distribution::single(0, self.count_by_listing()?)));
        }
        let Problem { flat, measure, .. } = &self.problem;
        self.strategy.rivalled(typed.as_deref(), aim, |strategy, rival| {
            strategy.count(flat, measure, self.digest(&self.problem), rival)
        })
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
    pub fn give(self, amount: Amount, sink: Sink<[i64]>) -> Result<Flow> {
        if self.symmetries.declared_with.is_some() && !self.is_shard && self.model.ranking.is_empty() {
            // A large group has far more solutions than classes, and most of them are ruled out this way.
            let fewer = &without_larger(self.model, self.symmetries.group.moves())?;
            let problem = ground(fewer, self.strategy.interrupt())?;
            return SolutionSet { model: fewer, problem, ..self }.give_as_it_is(amount, sink);
        }
        self.give_as_it_is(amount, sink)
    }

    fn give_as_it_is(mut self, amount: Amount, sink: Sink<[i64]>) -> Result<Flow> {
        self.problem = presolved(self.problem, self.strategy)?;
        match amount {
            Amount::Random { draws, seed } => self.draw(draws, &mut Random::new(seed), sink),
            _ => self.list(sink),
        }
    }

    /// Gives the first solution of each symmetry class.
    fn list(&self, sink: Sink<[i64]>) -> Result<Flow> {
        let mut sink = |shown: &[i64]| if self.symmetries.group.is_first(shown) { sink(shown) } else { GO_ON };
        self.strategy.list(&self.problem.flat, self.digest(&self.problem), &mut sink)
    }

    /// Draws until the sink has had enough. Keeping only the first of each symmetry class leaves the draws uniform.
    fn draw(&self, draws: u64, random: &mut Random, sink: Sink<[i64]>) -> Result<Flow> {
        /// A shard may hold few solutions that are the first of their class, or none. Then they are listed.
        const MOST_REJECTED: usize = 10_000;
        let mut digest = self.digest(&self.problem);
        let total = match self.strategy.draws(&self.problem.flat, digest.clone())? {
            Draws::ByListing(total) if self.symmetries.group.is_trivial() => total,
            Draws::ByListing(_) => self.count_by_listing()?,
            Draws::From(sampler) => {
                let mut rejected = 0;
                while rejected < MOST_REJECTED {
                    let Some(values) = sampler.draw(random) else { return GO_ON };
                    let mut shown = Vec::new();
                    self.strategy.context.check_interrupt()?;
                    digest(&values, &mut shown)?;
                    rejected += 1;
                    if self.symmetries.group.is_first(&shown) {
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
