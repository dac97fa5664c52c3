//! One small interface to every solver. Listing, planning, optimising and explaining are written against it.

use cmodel_encode::flat::{Flat, Linear, Lit};
use cmodel_work::{Result, Stop, Ticks, UNLIMITED};

#[derive(Debug, PartialEq)]
pub enum Verdict {
    /// A value for every variable.
    Model(Vec<i64>),
    Unsatisfiable,
    /// The effort ran out.
    OutOfEffort,
}

impl Verdict {
    /// For a question that had no limit on its effort.
    pub fn model(self) -> Result<Option<Vec<i64>>> {
        match self {
            Verdict::Model(values) => Ok(Some(values)),
            Verdict::Unsatisfiable => Ok(None),
            Verdict::OutOfEffort => Err(Stop::GAVE_UP),
        }
    }
}

/// What a relaxation suggests about the best solutions. None of it is proved.
pub struct Guide {
    /// For each variable, its value at the relaxation's optimum, if that is whole.
    pub values: Vec<Option<i64>>,
    /// Literals that hold there, those that would cost most to break first.
    pub likely: Vec<Lit>,
}

pub trait Solver {
    /// From one call to the next the flat model may gain variables and constraints, and must not change otherwise.
    /// Its globals must have been decomposed for [`Engine::takes`](crate::Engine::takes).
    fn solve(&mut self, flat: &Flat, assumptions: &[Lit], effort: Ticks) -> Result<Verdict>;

    /// Just after [`Verdict::Unsatisfiable`]: the positions of some assumptions that are enough for it.
    fn core(&mut self, _flat: &Flat, assumptions: &[Lit]) -> Result<Vec<usize>> {
        Ok((0..assumptions.len()).collect())
    }

    /// Advice, before the first question: solutions that cost little are wanted.
    fn aim_at(&mut self, _cost: &Linear) {}

    /// Advice: good solutions lie near this one, which has values for the first variables.
    fn search_near(&mut self, _values: &[i64]) {}

    /// Whether an integer costs it no more for having many values.
    fn has_lazy_integers(&self) -> bool {
        false
    }

    /// The effort of all questions so far, if it keeps count.
    fn spent(&self) -> Option<Ticks> {
        None
    }

    /// The effort that the next question takes before its search begins, where `spent` leaves that out.
    fn setup_effort(&self, _flat: &Flat) -> Ticks {
        0
    }

    /// How many ticks of an allowance one of this solver's own ticks costs.
    fn price_of_a_tick(&self, _flat: &Flat) -> Ticks {
        1
    }

    /// Solves with no limit on the effort.
    fn find(&mut self, flat: &Flat, assumptions: &[Lit]) -> Result<Option<Vec<i64>>> {
        self.solve(flat, assumptions, UNLIMITED)?.model()
    }
}
