//! CaDiCaL.

use super::SatSolver;
use cmodel_encode::cnf::Bit;
use cmodel_work::Interrupt;
use cmodel_work::Ticks;
use pindakaas::solver::{Assumptions, FailedAssumptions, SolveResult, TermSignal, TerminateCallback};
use pindakaas::{ClauseDatabase, Lit, Valuation};
use std::num::NonZeroI32;

pub struct Cadical {
    solver: pindakaas::solver::cadical::Cadical,
    variables: Bit,
    literals: Ticks,
    /// The last answer. The solver lends it only until the next call.
    model: Vec<bool>,
    failed: Vec<Bit>,
}

fn lit(bit: Bit) -> Lit {
    Lit::from_raw(NonZeroI32::new(bit).expect("0 only ends a clause"))
}

impl SatSolver for Cadical {
    const RESUMES: bool = true;
    const SOUND_CORES: bool = true;

    fn new(interrupt: &Interrupt) -> Self {
        let mut solver = pindakaas::solver::cadical::Cadical::default();
        let interrupt = interrupt.clone();
        solver.set_option("lucky", 0);
        let signal = move || if interrupt.is_raised() { TermSignal::Terminate } else { TermSignal::Continue };
        solver.set_terminate_callback(Some(signal));
        Cadical { solver, variables: 0, literals: 0, model: Vec::new(), failed: Vec::new() }
    }

    fn add(&mut self, clauses: &[Bit], variables: Bit) {
        self.variables = variables;
        self.literals += clauses.len() as Ticks;
        let mut clause = Vec::new();
        for &bit in clauses {
            if bit == 0 {
                // The only error is for the empty clause, which the solver remembers.
                let _ = self.solver.add_clause_from_slice(&clause);
                clause.clear();
            } else {
                clause.push(lit(bit));
            }
        }
    }

    fn solve(&mut self, assumptions: &[Bit], effort: Ticks) -> Option<bool> {
        let per_conflict = 8000 + self.literals / 10;
        self.solver.set_limit("conflicts", i32::try_from(1 + effort / per_conflict).unwrap_or(-1));
        match self.solver.solve_assuming(assumptions.iter().copied().map(lit)) {
            SolveResult::Satisfied(model) => {
                self.model = (1..=self.variables).map(|variable| model.value(lit(variable))).collect();
                Some(true)
            }
            SolveResult::Unsatisfiable(refutation) => {
                self.failed = assumptions.iter().copied().filter(|&bit| refutation.fail(lit(bit))).collect();
                Some(false)
            }
            SolveResult::Unknown => None,
        }
    }

    fn model(&mut self, _variables: Bit) -> Vec<bool> {
        std::mem::take(&mut self.model)
    }

    fn failed(&mut self, _assumptions: &[Bit]) -> Vec<Bit> {
        self.failed.clone()
    }
}
