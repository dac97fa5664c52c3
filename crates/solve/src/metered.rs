//! A solver, and the effort that it has had.

use crate::solver::{Solver, Verdict};
use cmodel_encode::flat::{Flat, Lit};
use cmodel_work::{Result, Ticks};

/// Roughly what an answer takes, for a solver that keeps no count.
pub fn effort_of_an_answer(flat: &Flat) -> Ticks {
    200 * (flat.vars.len() + flat.constraints.len()) as Ticks
}

pub struct Metered {
    pub solver: Box<dyn Solver>,
    pub spent: Ticks,
}

impl Metered {
    pub fn new(solver: Box<dyn Solver>) -> Metered {
        Metered { solver, spent: 0 }
    }

    pub fn solve(&mut self, flat: &Flat, assumptions: &[Lit], effort: Ticks) -> Result<Verdict> {
        let verdict = self.solver.solve(flat, assumptions, effort)?;
        let estimate = if verdict == Verdict::OutOfEffort { effort } else { effort_of_an_answer(flat) };
        self.spent = self.solver.spent().unwrap_or(self.spent.saturating_add(estimate));
        Ok(verdict)
    }
}
