//! Solving and counting a typed model. Every solution passes the checker on its way out.

mod shard;
mod symmetry;

use crate::diagram::Sampler;
use crate::engine::{self, Digest, Sweeps};
use crate::random::Random;
use crate::run::{Incumbent, Run};
use crate::solver::UNLIMITED;
use crate::solving::Amount;
use crate::stop::{Result, Stop};
use cmodel_encode::flat::globals::{TAKES_BASIC, decompose};
use cmodel_encode::ground::{Problem, ground};
use cmodel_encode::presolve::presolve;
use cmodel_model::Puzzle;
use cmodel_model::check::{Fault, ModelChecker};
use cmodel_model::typed::Model;
use num_bigint::BigUint;
use symmetry::Symmetries;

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

pub fn presolved(mut problem: Problem, run: &Run) -> Result<Problem> {
    decompose(&mut problem.flat, TAKES_BASIC, &run.interrupt)?;
    presolve(&mut problem, &run.interrupt)?;
    let open = problem.flat.vars.iter().filter(|var| var.domain.fixed().is_none()).count();
    run.journal.note("flat model", format!("{open} variables, {} constraints", problem.flat.constraints.len()));
    Ok(problem)
}

/// The best solution so far: its shown values and its objective.
pub type Best = Option<(Vec<i64>, i64)>;

/// The model, grounded. If it has an objective, it is narrowed to the optimal solutions, and `best` is one of them;
/// after a stop, it is the best that was found.
pub fn optimal(model: &Model, run: &Run, best: &mut Best) -> Result<Problem> {
    let grounded = ground(model, &run.interrupt)?;
    let (Some(objective), Some(cost)) = (model.objective, &grounded.cost) else { return Ok(grounded) };
    let problem = presolved(grounded.clone(), run)?;
    let (mut verifier, sign) = (Verifier::new(model, &problem), if objective.maximize { -1 } else { 1 });
    let reduced = problem.cost.clone().unwrap_or_default();
    engine::optimum::minimise(&problem.flat, &reduced, run, &mut |values| {
        let mut shown = Vec::new();
        let value =
            verifier.verify(values, &mut shown)?.filter(|&value| sign * i128::from(value) == reduced.value(values));
        let value = value.ok_or_else(|| Stop::Internal("the checker disagrees about the objective".into()))?;
        run.journal.pages().activity = Some(format!("best so far: {value}"));
        run.journal.pages().incumbent = Some(Incumbent::Values(shown.clone(), value));
        *best = Some((shown, value));
        Ok(())
    })?;
    let optimum = best.as_ref().map(|best| sign * i128::from(best.1));
    Ok(grounded
        .with(&run.interrupt, |builder| Ok(optimum.map_or(false.into(), |at| builder.range(cost.clone(), at, at))))?)
}

/// The shown values of a solution: an optimal one, if there is an objective.
pub fn one_solution(model: &Model, run: &Run) -> Result<Option<Vec<i64>>> {
    let mut best = None;
    let grounded = optimal(model, run, &mut best)?;
    if model.objective.is_some() {
        return Ok(best.map(|(shown, _)| shown));
    }
    let problem = presolved(grounded, run)?;
    engine::first(&problem.flat, run)?.map(|values| Verifier::new(model, &problem).shown(&values)).transpose()
}

/// The set of solutions that a command ranges over.
pub struct SolutionSet<'a> {
    model: &'a Model,
    run: &'a Run,
    problem: Problem,
    objective: Option<i64>,
    symmetries: Symmetries,
}

impl<'a> SolutionSet<'a> {
    pub fn new(puzzle: &Puzzle, model: &'a Model, run: &'a Run, best: &mut Best) -> Result<Self> {
        let symmetries = Symmetries::new(puzzle, run)?;
        let mut problem = optimal(model, run, best)?;
        if let Some(shard) = run.shard {
            problem = shard::narrow(&problem, shard, run)?;
        }
        Ok(SolutionSet { model, run, problem, objective: best.as_ref().map(|best| best.1), symmetries })
    }

    fn digest<'p>(&self, problem: &'p Problem) -> impl Digest + 'p
    where
        'a: 'p,
    {
        Verifier::new(self.model, problem).digest(self.objective)
    }

    pub fn count(self) -> Result<BigUint> {
        let count = |problem: Problem, run: &Run| {
            let problem = presolved(problem, run)?;
            engine::count(&problem.flat, run, self.digest(&problem))
        };
        if self.symmetries.are_trivial() {
            return count(self.problem.clone(), self.run);
        }
        if self.run.shard.is_none() {
            return self.symmetries.count_classes(&self.problem, self.run, count);
        }
        let (run, mut listed) = (self.run, 0);
        self.give(Amount::All, &mut |_| {
            listed += 1;
            run.journal.saw(listed);
            Ok(())
        })?;
        Ok(listed.into())
    }

    /// The sink stops a listing when it has had enough.
    pub fn give(mut self, amount: Amount, sink: &mut dyn FnMut(&[i64]) -> Result<()>) -> Result<()> {
        self.problem = presolved(self.problem, self.run)?;
        let (flat, run, mut digest) = (&self.problem.flat, self.run, self.digest(&self.problem));
        match amount {
            Amount::One if self.symmetries.are_trivial() => engine::first(flat, run)?.map_or(Ok(()), |values| {
                let mut shown = Vec::new();
                digest(&values, &mut shown)?;
                sink(&shown)
            }),
            Amount::Random { draws, seed } => self.draw(draws, &mut Random::new(seed), sink),
            _ => self.list(sink),
        }
    }

    /// Gives the first solution of each symmetry class.
    fn list(&self, sink: &mut dyn FnMut(&[i64]) -> Result<()>) -> Result<()> {
        let mut sink = |shown: &[i64]| if self.symmetries.is_first(shown) { sink(shown) } else { Ok(()) };
        engine::list(&self.problem.flat, self.run, self.digest(&self.problem), &mut sink)
    }

    /// Draws until the sink has had enough. Keeping only the first of each symmetry class leaves the draws uniform.
    fn draw(&self, draws: u64, random: &mut Random, sink: &mut dyn FnMut(&[i64]) -> Result<()>) -> Result<()> {
        const FIRST_TRY: u64 = 50_000_000;
        /// A shard may hold few solutions that are the first of their class, or none. Then they are listed.
        const MOST_REJECTED: usize = 10_000;
        let (flat, run, mut digest) = (&self.problem.flat, self.run, self.digest(&self.problem));
        let mut sweeps = Sweeps::new(run, |effort| Sampler::new(flat, run, effort));
        let (mut total, mut sampler) = (BigUint::ZERO, sweeps.try_with(FIRST_TRY)?);
        if sampler.is_none() {
            total = engine::count(flat, run, digest.clone())?;
            if total > FIRST_TRY.into() {
                sampler = sweeps.try_with(UNLIMITED)?;
            }
        }
        let mut rejected = 0;
        while let Some(sampler) = sampler.as_ref().filter(|_| rejected < MOST_REJECTED) {
            let Some(values) = sampler.draw(random) else { return Ok(()) };
            let mut shown = Vec::new();
            run.go_on()?;
            digest(&values, &mut shown)?;
            rejected += 1;
            if self.symmetries.is_first(&shown) {
                rejected = 0;
                sink(&shown)?;
            }
        }
        if !self.symmetries.are_trivial() {
            total = BigUint::ZERO;
            self.list(&mut |_| {
                total += 1u8;
                Ok(())
            })?;
        }
        random.draw_by_listing((&total, draws), &mut |sink| self.list(sink), sink)
    }
}
