//! One small interface to every solver. Listing, planning, optimising and explaining are written against it.

use cmodel_encode::flat::{Flat, Lit};
use cmodel_work::{Result, Stop, Ticks, UNLIMITED};

#[derive(Debug, PartialEq)]
pub enum Verdict {
    /// A value for every variable.
    Model(Vec<i64>),
    Unsatisfiable,
    /// The effort ran out.
    GaveUp,
}

impl Verdict {
    /// For a question that had no limit on its effort.
    pub fn model(self) -> Result<Option<Vec<i64>>> {
        match self {
            Verdict::Model(values) => Ok(Some(values)),
            Verdict::Unsatisfiable => Ok(None),
            Verdict::GaveUp => Err(Stop::Undecided("the solver gave up".into())),
        }
    }
}

pub trait Solver {
    /// From one call to the next the flat model may gain variables and constraints, and must not change otherwise.
    /// Its globals must have been decomposed for `TAKES_CUTS`.
    fn solve(&mut self, flat: &Flat, assumptions: &[Lit], effort: Ticks) -> Result<Verdict>;

    /// Just after [`Verdict::Unsatisfiable`]: the positions of some assumptions that are enough for it.
    fn core(&mut self, _flat: &Flat, assumptions: &[Lit]) -> Result<Vec<usize>> {
        Ok((0..assumptions.len()).collect())
    }

    /// Solves with no limit on the effort.
    fn find(&mut self, flat: &Flat, assumptions: &[Lit]) -> Result<Option<Vec<i64>>> {
        self.solve(flat, assumptions, UNLIMITED)?.model()
    }
}
