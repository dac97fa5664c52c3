//! Finds the first few solutions. Most questions end there, and for the others it shows which method to go on with.

use super::FIRST_SWEEP;
use super::blocking::block;
use super::parts::Parts;
use crate::run::{Backend, Run};
use crate::solver::{Ticks, UNLIMITED, Verdict};
use crate::stop::{Result, Stop, attempt};
use cmodel_encode::flat::Flat;

const FEW: usize = 100;

/// Tries at a diagram, with more effort each time, for as long as there is a point.
pub struct Sweeps<F> {
    sweep: F,
    backend: Backend,
    /// The most effort that has not been enough.
    failed: Ticks,
}

impl<T, F: Fn(Ticks) -> Result<T>> Sweeps<F> {
    pub fn new(run: &Run, sweep: F) -> Self {
        Sweeps { sweep, backend: run.backend, failed: if run.backend == Backend::Auto { 0 } else { UNLIMITED } }
    }

    /// A run that names the diagram gets it whatever it takes, and one that names another back end never does.
    pub fn try_with(&mut self, effort: Ticks) -> Result<Option<T>> {
        if self.backend == Backend::Diagram {
            return (self.sweep)(UNLIMITED).map(Some);
        }
        if effort <= self.failed {
            return Ok(None);
        }
        let result = (self.sweep)(effort);
        self.failed = if matches!(result, Err(Stop::OutOfEffort)) { effort } else { UNLIMITED };
        attempt(result)
    }

    /// Each try starts afresh, so only a much larger effort is worth one.
    pub fn try_if_due(&mut self, effort: Ticks) -> Result<Option<T>> {
        self.try_with(if effort / 4 >= self.failed.max(FIRST_SWEEP / 8) { effort } else { 0 })
    }
}

pub enum Scouted<T, F> {
    /// There are no solutions but those that were found.
    Exhausted,
    Swept(T),
    Many(Parts, Sweeps<F>),
}

pub fn scout<T, F: Fn(Ticks) -> Result<T>>(
    flat: &Flat,
    run: &Run,
    mut sweeps: Sweeps<F>,
    longest_sweep: Ticks,
    found: &mut dyn FnMut(&[i64]) -> Result<()>,
) -> Result<Scouted<T, F>> {
    if let Some(swept) = sweeps.try_with(0)? {
        return Ok(Scouted::Swept(swept));
    }
    let (mut solver, is_auto) = (super::solver_for(run)?, run.backend == Backend::Auto);
    let (mut blocked, mut seen, mut effort) =
        (std::borrow::Cow::Borrowed(flat), 0, if is_auto { FIRST_SWEEP / 4 } else { UNLIMITED });
    while seen < FEW {
        let swept = match solver.solve(&blocked, &[], effort) {
            Ok(Verdict::Unsatisfiable) => return Ok(Scouted::Exhausted),
            Ok(Verdict::Model(values)) => {
                found(&values)?;
                block(blocked.to_mut(), &values);
                seen += 1;
                sweeps.try_with(if seen == 8 { FIRST_SWEEP } else { 0 })?
            }
            Ok(Verdict::GaveUp) => {
                effort = effort.saturating_mul(2);
                sweeps.try_if_due(effort / 2)?
            }
            Err(refusal @ Stop::Refused(_)) => Some(sweeps.try_with(UNLIMITED)?.ok_or(refusal)?),
            Err(stop) => return Err(stop),
        };
        if let Some(swept) = swept {
            return Ok(Scouted::Swept(swept));
        }
    }
    let (backend, work) = solver.best_for_listing().unwrap_or((run.backend, UNLIMITED));
    let worth = if backend == Backend::Propagate { work / 8 } else { 16 * FIRST_SWEEP };
    if let Some(swept) = sweeps.try_if_due(worth.min(longest_sweep))? {
        return Ok(Scouted::Swept(swept));
    }
    run.journal.note("back end", backend.name());
    Ok(Scouted::Many(Parts::new(flat, backend, work), sweeps))
}
