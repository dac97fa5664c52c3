//! Answers a series of questions about one flat model, each under assumptions.
//!
//! An incremental solver is asked first. A question that is too hard for it goes to all the engines, afresh.

use crate::engines::{Engines, Incremental, Purpose};
use cmodel_encode::flat::{Builder, Flat, Formula, Lit, Role};
use cmodel_encode::presolve::narrowed;
use cmodel_model::domain::Domain;
use cmodel_solve::Verdict;
use cmodel_work::{Result, Ticks};

pub struct Oracle<'a> {
    flat: Flat,
    /// `None` where the back end is no solver.
    incremental: Option<Incremental>,
    engines: &'a dyn Engines,
}

impl<'a> Oracle<'a> {
    pub fn new(flat: &Flat, purpose: Purpose, engines: &'a dyn Engines) -> Result<Self> {
        let incremental = engines.incremental(purpose)?;
        let flat = if incremental.is_some() { engines.for_solvers(flat)?.into_owned() } else { flat.clone() };
        Ok(Oracle { flat, incremental, engines })
    }

    pub fn flat(&self) -> &Flat {
        &self.flat
    }

    /// From now on one of these literals holds.
    pub fn require(&mut self, clause: Vec<Lit>) {
        self.flat.add_clause(clause);
    }

    /// A new literal, under which the formula holds.
    pub fn selector(&mut self, formula: Formula) -> Result<Lit> {
        let mut builder = Builder::new(std::mem::take(&mut self.flat), self.engines.context().interrupt());
        builder.seal();
        let selector = Lit::equal(builder.variable(Domain::range(0, 1), Role::Hidden)?, 1);
        builder.seal();
        builder.post(formula, &[selector.negated()])?;
        self.flat = builder.flat;
        Ok(selector)
    }

    /// Asks the incremental solver alone, with its usual effort.
    pub fn solve_briefly(&mut self, assumptions: &[Lit]) -> Result<Verdict> {
        self.engines.context().check_interrupt()?;
        let Some(Incremental { solver, effort }) = &mut self.incremental else { return Ok(Verdict::OutOfEffort) };
        solver.solve(&self.flat, assumptions, *effort)
    }

    /// A solution, by whatever it takes.
    pub fn solve(&mut self, assumptions: &[Lit]) -> Result<Option<Vec<i64>>> {
        match self.solve_briefly(assumptions)? {
            Verdict::OutOfEffort => {
                let narrowed = narrowed(&self.flat, assumptions, self.engines.context().interrupt())?;
                self.engines.first(&narrowed)
            }
            verdict => verdict.model(),
        }
    }

    /// A solution, if the incremental solver finds one with so much effort. Without such a solver there is no limit.
    pub fn try_for_solution(&mut self, assumptions: &[Lit], effort: Ticks) -> Result<Option<Vec<i64>>> {
        self.engines.context().check_interrupt()?;
        let Some(Incremental { solver, .. }) = &mut self.incremental else { return self.solve(assumptions) };
        match solver.solve(&self.flat, assumptions, effort)? {
            Verdict::Model(values) => Ok(Some(values)),
            Verdict::Unsatisfiable | Verdict::OutOfEffort => Ok(None),
        }
    }

    /// Just after `solve_briefly` has refuted these assumptions: the positions of some that are enough for that.
    pub fn core(&mut self, assumptions: &[Lit]) -> Result<Vec<usize>> {
        match &mut self.incremental {
            Some(Incremental { solver, .. }) => solver.core(&self.flat, assumptions),
            None => Ok((0..assumptions.len()).collect()),
        }
    }
}
