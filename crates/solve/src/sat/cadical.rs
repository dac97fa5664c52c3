//! CaDiCaL.

use super::SatSolver;
use cadical_sys::{CaDiCal, Status, Terminator};
use cmodel_encode::cnf::Bit;
use cmodel_model::limits::Interrupt;
use cmodel_work::Ticks;

pub struct Cadical {
    solver: CaDiCal,
    literals: Ticks,
}

struct Brake(Interrupt);

impl Terminator for Brake {
    fn terminated(&mut self) -> bool {
        self.0.is_raised()
    }
}

impl SatSolver for Cadical {
    const RESUMES: bool = true;
    const SOUND_CORES: bool = true;

    fn new(interrupt: &Interrupt) -> Self {
        let mut solver = CaDiCal::new();
        // Factoring invents variables, whose numbers would clash with those of later clauses.
        for (option, value) in [("quiet", 1), ("factor", 0), ("lucky", 0)] {
            solver.set(option, value);
        }
        solver.connect_terminator(Brake(interrupt.clone()));
        Cadical { solver, literals: 0 }
    }

    fn add(&mut self, clauses: &[Bit], variables: Bit) {
        if variables > self.solver.vars() {
            self.solver.resize(variables);
        }
        self.literals += clauses.len() as Ticks;
        clauses.iter().for_each(|&bit| self.solver.add(bit));
    }

    fn solve(&mut self, assumptions: &[Bit], effort: Ticks) -> Option<bool> {
        assumptions.iter().for_each(|&bit| self.solver.assume(bit));
        let per_conflict = 5000 + self.literals / 20;
        self.solver.limit("conflicts", i32::try_from(1 + effort / per_conflict).unwrap_or(-1));
        match self.solver.solve() {
            Status::SATISFIABLE => Some(true),
            Status::UNSATISFIABLE => Some(false),
            Status::UNKNOWN => None,
        }
    }

    fn model(&mut self, variables: Bit) -> Vec<bool> {
        (1..=variables).map(|variable| self.solver.val(variable) > 0).collect()
    }

    fn failed(&mut self, assumptions: &[Bit]) -> Vec<Bit> {
        assumptions.iter().copied().filter(|&bit| self.solver.failed(bit)).collect()
    }
}
