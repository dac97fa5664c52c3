//! A solver, and the effort that it has had.

use cmodel_encode::flat::{Flat, Lit};
use cmodel_solve::{Solver, Verdict};
use cmodel_work::{Result, Ticks};

/// For a solver that keeps no count: roughly what an answer takes, for each variable and constraint.
const TICKS_PER_ITEM: Ticks = 200;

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
        let answer = TICKS_PER_ITEM * (flat.vars.len() + flat.constraints.len()) as Ticks;
        let estimate = self.spent.saturating_add(if verdict == Verdict::OutOfEffort { effort } else { answer });
        self.spent = self.solver.spent().unwrap_or(estimate);
        Ok(verdict)
    }
}
