//! varisat. It has no interrupt and no budget, but it stops when its proof can't be written, so the proof goes to a
//! sink that fails on purpose. Only its own proof format allows assumptions and later clauses.

use super::SatSolver;
use cmodel_encode::cnf::Bit;
use cmodel_work::Interrupt;
use cmodel_work::Ticks;
use std::cell::Cell;
use std::io;
use std::rc::Rc;
use varisat::{ExtendFormula, Lit, ProofFormat, Solver};

const TICKS_PER_PROOF_BYTE: Ticks = 30;

pub struct Varisat {
    solver: Solver<'static>,
    bytes_left: Rc<Cell<u64>>,
    /// What the last search was given.
    bytes_given: u64,
    variables: u64,
}

struct Brake {
    bytes_left: Rc<Cell<u64>>,
    interrupt: Interrupt,
}

impl io::Write for Brake {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let left = self.bytes_left.get().checked_sub(bytes.len() as u64).filter(|_| !self.interrupt.is_raised());
        self.bytes_left.set(left.ok_or(io::ErrorKind::TimedOut)?);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn literals(bits: &[Bit]) -> impl Iterator<Item = Lit> {
    bits.iter().map(|&bit| Lit::from_dimacs(bit as isize))
}

impl SatSolver for Varisat {
    const RESUMES: bool = false;
    // `failed_core` can be satisfiable once clauses were added between solves.
    const SOUND_CORES: bool = false;

    fn new(interrupt: &Interrupt) -> Self {
        let mut solver = Solver::new();
        let bytes_left = Rc::new(Cell::new(u64::MAX));
        solver
            .write_proof(Brake { bytes_left: bytes_left.clone(), interrupt: interrupt.clone() }, ProofFormat::Varisat);
        Varisat { solver, bytes_left, bytes_given: 0, variables: 0 }
    }

    fn add(&mut self, clauses: &[Bit], variables: Bit) {
        self.variables = variables as u64;
        self.bytes_left.set(u64::MAX);
        let mut buffer = Vec::new();
        for clause in clauses.split_inclusive(|&bit| bit == 0) {
            buffer.clear();
            buffer.extend(literals(&clause[..clause.len() - 1]));
            self.solver.add_clause(&buffer);
        }
    }

    fn solve(&mut self, assumptions: &[Bit], effort: Ticks) -> Option<bool> {
        self.solver.assume(&literals(assumptions).collect::<Vec<_>>());
        // The proof also holds the variables' names, the model, and what was still in the buffer.
        self.bytes_given = effort / TICKS_PER_PROOF_BYTE + 16 * self.variables + 8192;
        self.bytes_left.set(self.bytes_given);
        self.solver.solve().ok()
    }

    fn last_effort(&self) -> Ticks {
        (self.bytes_given - self.bytes_left.get()) * TICKS_PER_PROOF_BYTE
    }

    fn model(&mut self, variables: Bit) -> Vec<bool> {
        let mut values = vec![false; variables as usize];
        for lit in self.solver.model().into_iter().flatten() {
            values[lit.index()] = lit.is_positive();
        }
        values
    }

    fn failed(&mut self, _assumptions: &[Bit]) -> Vec<Bit> {
        self.solver.failed_core().into_iter().flatten().map(|lit| lit.to_dimacs() as Bit).collect()
    }
}
