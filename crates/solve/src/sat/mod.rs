//! A SAT solver behind the solver interface.

#[cfg(feature = "cadical")]
mod cadical;
mod varisat;

#[cfg(feature = "cadical")]
pub use cadical::Cadical;
pub use varisat::Varisat;

use crate::solver::{Solver, Verdict};
use cmodel_encode::cnf::{Bit, Cnf, FALSE, Forced, TRUE};
use cmodel_encode::flat::{Flat, Lit};
use cmodel_encode::limits::CNF_LITERALS;
use cmodel_work::Interrupt;
use cmodel_work::Refusal;
use cmodel_work::{Context, Result, Ticks, UNLIMITED};

/// For making a literal of a clause, and handing it to the solver.
const TICKS_PER_LITERAL: Ticks = 40;

pub trait SatSolver {
    /// Whether it can go on after it has given up.
    const RESUMES: bool;
    /// Whether its cores can be taken on trust.
    const SOUND_CORES: bool;

    fn new(interrupt: &Interrupt) -> Self;
    /// Each clause is ended by 0.
    fn add(&mut self, clauses: &[Bit], variables: Bit);
    /// `None` if it was interrupted, or the effort ran out.
    fn solve(&mut self, assumptions: &[Bit], effort: Ticks) -> Option<bool>;
    /// The effort of its last search, where it can tell.
    fn last_effort(&self) -> Ticks {
        0
    }
    /// The value of each variable, from 1.
    fn model(&mut self, variables: Bit) -> Vec<bool>;
    /// Those of the assumptions that the refutation used.
    fn failed(&mut self, assumptions: &[Bit]) -> Vec<Bit>;
}

pub struct Sat<E> {
    engine: E,
    cnf: Cnf,
    /// The last assumptions.
    assumed: Vec<Bit>,
    spent: Ticks,
    encodings: Forced,
    context: Context,
}

impl<E: SatSolver> Sat<E> {
    pub fn new(encodings: Forced, context: &Context) -> Self {
        let cnf = Cnf::new(encodings, context.interrupt());
        Sat {
            engine: E::new(context.interrupt()),
            cnf,
            assumed: Vec::new(),
            spent: 0,
            encodings,
            context: context.clone(),
        }
    }

    /// Encodes what the model has gained, and the assumptions, unless that alone would take the whole allowance.
    fn encode(&mut self, flat: &Flat, assumptions: &[Lit]) -> Result<Vec<Bit>> {
        let allowance = &self.context.resources.allowance;
        let affordable = usize::try_from(allowance.left() / TICKS_PER_LITERAL).unwrap_or(usize::MAX);
        self.cnf.most_literals = affordable.min(CNF_LITERALS);
        let encoded = self.cnf.encode(flat).and_then(|()| {
            self.assumed = assumptions.iter().map(|lit| self.cnf.bit(lit)).collect();
            self.cnf.check_size(None)
        });
        if affordable < CNF_LITERALS && matches!(encoded, Err(Refusal::PastLimit(..))) {
            allowance.spend(UNLIMITED)?;
        }
        encoded?;
        self.spent += TICKS_PER_LITERAL * self.cnf.clauses.len() as Ticks;
        Ok(std::mem::take(&mut self.cnf.clauses))
    }

    fn open_assumptions(&self) -> Vec<Bit> {
        self.assumed.iter().copied().filter(|&bit| bit != TRUE).collect()
    }
}

impl<E: SatSolver> Solver for Sat<E> {
    fn solve(&mut self, flat: &Flat, assumptions: &[Lit], effort: Ticks) -> Result<Verdict> {
        let is_fresh = self.cnf.variables == 0;
        let clauses = self.encode(flat, assumptions)?;
        if is_fresh {
            let count = clauses.iter().filter(|&&bit| bit == 0).count();
            self.context.progress.note("CNF", format!("{} variables, {count} clauses", self.cnf.variables));
        }
        self.engine.add(&clauses, self.cnf.variables);
        if self.assumed.contains(&FALSE) {
            return Ok(Verdict::Unsatisfiable);
        }
        let is_satisfiable = self.engine.solve(&self.open_assumptions(), effort);
        self.spent += self.engine.last_effort();
        match is_satisfiable {
            Some(true) => {
                let model = self.engine.model(self.cnf.variables);
                Ok(Verdict::Model(self.cnf.decode(|variable| model[variable as usize - 1])))
            }
            Some(false) => Ok(Verdict::Unsatisfiable),
            None => {
                self.context.check_interrupt()?;
                if !E::RESUMES {
                    *self = Sat { spent: self.spent, ..Sat::new(self.encodings, &self.context) };
                }
                Ok(Verdict::OutOfEffort)
            }
        }
    }

    fn core(&mut self, flat: &Flat, assumptions: &[Lit]) -> Result<Vec<usize>> {
        if let Some(impossible) = self.assumed.iter().position(|&bit| bit == FALSE) {
            return Ok(vec![impossible]);
        }
        let failed: rustc_hash::FxHashSet<Bit> = self.engine.failed(&self.open_assumptions()).into_iter().collect();
        let core: Vec<usize> = (0..assumptions.len()).filter(|&at| failed.contains(&self.assumed[at])).collect();
        let kept: Vec<Lit> = core.iter().map(|&at| assumptions[at].clone()).collect();
        let holds = E::SOUND_CORES || core.len() == assumptions.len() || self.find(flat, &kept)?.is_none();
        Ok(if holds { core } else { (0..assumptions.len()).collect() })
    }

    fn spent(&self) -> Option<Ticks> {
        Some(self.spent)
    }
}
