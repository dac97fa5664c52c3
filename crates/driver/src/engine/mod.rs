//! Finding, listing, counting and optimising on a flat model, with whichever back end the run names.

mod parts;
mod scout;

pub mod blocking;
pub mod optimum;

pub use scout::Sweeps;

use crate::diagram::{self, Listing};
use crate::run::Run;
use crate::solver::{self, Ticks, UNLIMITED};
use crate::stop::{Result, Stop, completed};
use cmodel_encode::flat::Flat;
use num_bigint::BigUint;
use parts::Parts;
use rustc_hash::FxHashSet;
use scout::Scouted;

/// Turns a solution of the flat model into a record, which is the same for the same shown values, and appends it.
/// This is where solutions are checked, on the thread that found them.
pub trait Digest: FnMut(&[i64], &mut Vec<i64>) -> Result<()> + Clone + Sync {}

impl<F: FnMut(&[i64], &mut Vec<i64>) -> Result<()> + Clone + Sync> Digest for F {}

/// The digest whose record is the whole solution.
pub fn whole(values: &[i64], record: &mut Vec<i64>) -> Result<()> {
    record.extend(values);
    Ok(())
}

/// What the diagram gets before anything is known of the alternatives.
const FIRST_SWEEP: Ticks = 2_000_000;
/// A listing can't change its method once it is under way, so it waits no longer than this for a diagram.
const LONGEST_SWEEP: Ticks = 300_000_000;

/// One solution.
pub fn first(flat: &Flat, run: &Run) -> Result<Option<Vec<i64>>> {
    let mut found = None;
    let mut keep = |values: &[i64]| {
        found = Some(values.to_vec());
        Err(Stop::Enough)
    };
    let sweeps = Sweeps::new(run, |effort| Listing::new(flat, run, effort, false));
    completed(match scout::scout(flat, run, sweeps, 0, &mut keep) {
        Ok(Scouted::Swept(listing)) => listing.each(run, &mut keep),
        other => other.map(|_| ()),
    })?;
    Ok(found)
}

/// Gives `sink` the record of each solution, once.
pub fn list(flat: &Flat, run: &Run, digest: impl Digest, sink: &mut dyn FnMut(&[i64]) -> Result<()>) -> Result<()> {
    let (mut early, mut record, mut own) = (FxHashSet::default(), Vec::new(), digest.clone());
    let sweeps = Sweeps::new(run, |effort| Listing::new(flat, run, effort, true));
    let scouted = scout::scout(flat, run, sweeps, LONGEST_SWEEP, &mut |values| {
        let mut record = Vec::new();
        own(values, &mut record)?;
        sink(&record)?;
        early.insert(record);
        Ok(())
    })?;
    // What scouting found comes up again.
    let mut sink = |record: &[i64]| if !early.is_empty() && early.remove(record) { Ok(()) } else { sink(record) };
    match scouted {
        Scouted::Exhausted => Ok(()),
        Scouted::Swept(listing) => listing.each(run, &mut |values| {
            record.clear();
            own(values, &mut record)?;
            sink(&record)
        }),
        Scouted::Many(parts, _) => parts.list(run, digest, true, &mut |batch| batch.records().try_for_each(&mut sink)),
    }
}

/// The number of solutions. Those that are listed on the way go through `digest`.
pub fn count(flat: &Flat, run: &Run, digest: impl Digest) -> Result<BigUint> {
    let mut sweeps = Sweeps::new(run, |effort| diagram::count(flat, run, effort));
    if let Some(count) = sweeps.try_with(FIRST_SWEEP)? {
        return Ok(count);
    }
    let (mut listed, mut own) = (0u64, digest.clone());
    let scouted = scout::scout(flat, run, sweeps, UNLIMITED, &mut |values| {
        own(values, &mut Vec::new())?;
        listed += 1;
        run.journal.saw(listed);
        Ok(())
    })?;
    let (parts, mut sweeps): (Parts, _) = match scouted {
        Scouted::Exhausted => return Ok(listed.into()),
        Scouted::Swept(count) => return Ok(count),
        Scouted::Many(parts, sweeps) => (parts, sweeps),
    };
    let (mut listed, mut swept) = (0, None);
    completed(parts.list(run, digest, false, &mut |batch| {
        listed += batch.count;
        run.journal.saw(listed);
        // The longer the listing runs, the more the diagram is worth another try.
        swept = sweeps.try_if_due(listed.saturating_mul(parts.ticks_per_solution()) / 4)?;
        if swept.is_some() { Err(Stop::Enough) } else { Ok(()) }
    }))?;
    Ok(swept.unwrap_or(listed.into()))
}

/// The solver for a series of related questions, and a note of which it is.
pub fn solver_for(run: &Run) -> Result<Box<dyn solver::Solver>> {
    run.journal.note("back end", run.backend.name());
    solver::new(run.backend, run)
}
