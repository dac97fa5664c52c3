//! A fault to plant in an engine, for the tests of the second opinion. Released builds don't have it.
//!
//! With `CMODEL_FAULT=huub:2`, each Huub solver denies every solution after its second, as if it had learnt a false
//! clause.

use crate::solver::{Solver, Verdict};
use cmodel_encode::flat::{Flat, Lit};
use cmodel_work::{Result, Ticks};

struct Faulty {
    solver: Box<dyn Solver>,
    solutions_left: usize,
}

pub fn planted_in(name: &str, solver: Box<dyn Solver>) -> Box<dyn Solver> {
    let fault = std::env::var("CMODEL_FAULT").unwrap_or_default();
    match fault.strip_prefix(name).and_then(|rest| rest.strip_prefix(':')?.parse().ok()) {
        Some(solutions_left) => Box::new(Faulty { solver, solutions_left }),
        None => solver,
    }
}

impl Solver for Faulty {
    fn solve(&mut self, flat: &Flat, assumptions: &[Lit], effort: Ticks) -> Result<Verdict> {
        if self.solutions_left == 0 {
            return Ok(Verdict::Unsatisfiable);
        }
        let verdict = self.solver.solve(flat, assumptions, effort)?;
        self.solutions_left -= usize::from(matches!(verdict, Verdict::Model(_)));
        Ok(verdict)
    }
}
