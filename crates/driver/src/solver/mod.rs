//! One small interface to every solver. Listing, planning, optimising and explaining are written against it.

#[cfg(feature = "cadical")]
mod cadical;
mod portfolio;
mod sat;
mod varisat;
#[cfg(feature = "z3")]
mod z3;

pub use portfolio::Portfolio;

use crate::propagate::Propagation;
use crate::run::{Backend, Run};
use crate::stop::{Result, Stop, declined};
use cmodel_encode::flat::{Flat, Lit};

/// Work, in units of a few nanoseconds. It is counted, not timed, so that every run takes the same course.
pub type Ticks = u64;

pub const UNLIMITED: Ticks = Ticks::MAX;

#[derive(Debug, PartialEq)]
pub enum Verdict {
    /// A value for every variable.
    Model(Vec<i64>),
    Unsatisfiable,
    /// The effort ran out.
    GaveUp,
}

pub trait Solver {
    /// From one call to the next the flat model may gain variables and constraints, and must not change otherwise.
    fn solve(&mut self, flat: &Flat, assumptions: &[Lit], effort: Ticks) -> Result<Verdict>;

    /// Just after [`Verdict::Unsatisfiable`]: the positions of some assumptions that are enough for it.
    fn core(&mut self, _flat: &Flat, assumptions: &[Lit]) -> Result<Vec<usize>> {
        Ok((0..assumptions.len()).collect())
    }

    /// For a solver that has several methods: the one to list with, and an estimate of the work.
    fn best_for_listing(&self) -> Option<(Backend, Ticks)> {
        None
    }

    /// Solves with no limit on the effort.
    fn find(&mut self, flat: &Flat, assumptions: &[Lit]) -> Result<Option<Vec<i64>>> {
        match self.solve(flat, assumptions, UNLIMITED)? {
            Verdict::Model(values) => Ok(Some(values)),
            Verdict::Unsatisfiable => Ok(None),
            Verdict::GaveUp => Err(Stop::Undecided("the solver gave up".into())),
        }
    }
}

/// The best clause-learning solver in this build.
pub const LEARNING: Backend = if cfg!(feature = "cadical") { Backend::Cadical } else { Backend::Varisat };

/// Says how to get a back end that this build lacks.
pub fn require_built(backend: Backend) -> Result<()> {
    let needs = match backend {
        Backend::Z3 if !cfg!(feature = "z3") => "libz3",
        Backend::Cadical if !cfg!(feature = "cadical") => "a C++ compiler",
        _ => return Ok(()),
    };
    let name = backend.name();
    declined(format!(
        "this build has no {name}: build with `--features {name}`, which needs {needs}, or run `scripts/run`, which sets it up"
    ))
}

pub fn new(backend: Backend, run: &Run) -> Result<Box<dyn Solver>> {
    require_built(backend)?;
    Ok(match backend {
        Backend::Auto => Box::new(Portfolio::new(run)),
        Backend::Varisat => Box::new(sat::Sat::<varisat::Varisat>::new(run)),
        #[cfg(feature = "cadical")]
        Backend::Cadical => Box::new(sat::Sat::<cadical::Cadical>::new(run)),
        #[cfg(feature = "z3")]
        Backend::Z3 => Box::new(z3::Z3::new(run)),
        Backend::Propagate => Box::new(Propagation::new(&run.interrupt)),
        other => return declined(format!("the {} back end can't do this; leave `--backend` out", other.name())),
    })
}

#[cfg(test)]
mod conformance;
