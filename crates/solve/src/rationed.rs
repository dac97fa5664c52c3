//! Holds a solver to its context's allowance.

use crate::solver::{Solver, Verdict};
use cmodel_encode::flat::{Flat, Linear, Lit};
use cmodel_work::{Allowance, Result, Ticks};

pub struct Rationed {
    pub solver: Box<dyn Solver>,
    pub allowance: Allowance,
}

impl Solver for Rationed {
    fn solve(&mut self, flat: &Flat, assumptions: &[Lit], effort: Ticks) -> Result<Verdict> {
        self.allowance.spend(0)?;
        let setup = self.solver.setup_effort(flat);
        if setup >= self.allowance.left() {
            return Err(Allowance::SPENT);
        }
        self.allowance.spend(setup)?;
        let price = self.solver.price_of_a_tick(flat);
        let effort = effort.min(self.allowance.left().div_ceil(price));
        let before = self.solver.spent().unwrap_or(0);
        let verdict = self.solver.solve(flat, assumptions, effort)?;
        if verdict == Verdict::OutOfEffort {
            return self.allowance.spend(price * effort).map(|()| verdict);
        }
        // An answer is welcome even if it took the last of the allowance.
        let _ = self.allowance.spend(price * (self.solver.spent().unwrap_or(0) - before));
        Ok(verdict)
    }

    fn core(&mut self, flat: &Flat, assumptions: &[Lit]) -> Result<Vec<usize>> {
        self.solver.core(flat, assumptions)
    }

    fn aim_at(&mut self, cost: &Linear) {
        self.solver.aim_at(cost);
    }

    fn search_near(&mut self, values: &[i64]) {
        self.solver.search_near(values);
    }

    fn has_lazy_integers(&self) -> bool {
        self.solver.has_lazy_integers()
    }

    fn spent(&self) -> Option<Ticks> {
        self.solver.spent()
    }
}
