//! Finding, listing, counting and drawing the solutions of a flat model.

use super::Strategy;
use super::diagrams::DiagramTries;
use super::knobs::KNOBS;
use super::scout::Scouted;
use crate::search::cubes::Digest;
use cmodel_count::{Listing, Sampler};
use cmodel_encode::flat::Flat;
use cmodel_solve::Engine;
use cmodel_work::{ENOUGH, Flow, GO_ON, Result, Sink, Ticks, UNLIMITED, attempt, proceed};
use num_bigint::BigUint;
use rustc_hash::FxHashSet;

/// How to make uniform draws.
pub enum Draws<'a> {
    From(Sampler<'a>),
    /// By places in a listing of so many solutions.
    ByListing(BigUint),
}

impl Strategy {
    /// One solution.
    pub fn first(&self, flat: &Flat) -> Result<Option<Vec<i64>>> {
        let mut found = None;
        let mut keep = |values: &[i64]| {
            found = Some(values.to_vec());
            ENOUGH
        };
        let mut diagram = DiagramTries::new(self, |effort| Listing::new(flat, &self.context, effort, false));
        if let Scouted::Diagram(listing) = self.scout(flat, &mut diagram, 0, &mut keep)? {
            let _ = listing.each(&self.context, &mut keep)?;
        }
        Ok(found)
    }

    /// Gives `sink` the record of each solution, once.
    pub fn list(&self, flat: &Flat, digest: impl Digest, sink: Sink<[i64]>) -> Result<Flow> {
        let (mut early, mut record, mut own) = (FxHashSet::default(), Vec::new(), digest.clone());
        let mut diagram = DiagramTries::new(self, |effort| Listing::new(flat, &self.context, effort, true));
        let scouted = self.scout(flat, &mut diagram, KNOBS.longest_diagram_for_listing, &mut |values| {
            record.clear();
            own(values, &mut record)?;
            early.insert(record.clone());
            sink(&record)
        })?;
        // What scouting found comes up again.
        let mut sink = |record: &[i64]| if !early.is_empty() && early.remove(record) { GO_ON } else { sink(record) };
        match scouted {
            Scouted::Exhausted => GO_ON,
            Scouted::Enough => ENOUGH,
            Scouted::Diagram(listing) => listing.each(&self.context, &mut |values| {
                record.clear();
                own(values, &mut record)?;
                sink(&record)
            }),
            Scouted::Many(cubes) => cubes.list(&self.context, digest, true, &mut |batch| {
                for record in batch.records() {
                    proceed!(sink(record));
                }
                GO_ON
            }),
        }
    }

    /// The number of solutions. Those that are listed on the way go through `digest`.
    pub fn count(&self, flat: &Flat, digest: impl Digest) -> Result<BigUint> {
        let mut diagram = DiagramTries::new(self, |effort| cmodel_count::count(flat, &self.context, effort));
        if let Some(count) = diagram.try_with(KNOBS.first_diagram)? {
            return Ok(count);
        }
        let (mut listed, mut own) = (0u64, digest.clone());
        let scouted = self.scout(flat, &mut diagram, UNLIMITED, &mut |values| {
            own(values, &mut Vec::new())?;
            listed += 1;
            self.progress().saw(listed);
            GO_ON
        })?;
        let cubes = match scouted {
            Scouted::Exhausted | Scouted::Enough => return Ok(listed.into()),
            Scouted::Diagram(count) => return Ok(count),
            Scouted::Many(cubes) => cubes,
        };
        let ticks_per_solution = match cubes.engine {
            Engine::Propagate => KNOBS.ticks_per_propagated_solution,
            _ => KNOBS.ticks_per_blocked_solution,
        };
        let (mut listed, mut counted) = (0, None);
        let _ = cubes.list(&self.context, digest, false, &mut |batch| {
            listed += batch.count;
            self.progress().saw(listed);
            // The longer the listing runs, the more the diagram is worth another try.
            counted = diagram.try_if_due(listed.saturating_mul(ticks_per_solution) / KNOBS.diagram_share)?;
            if counted.is_some() { ENOUGH } else { GO_ON }
        })?;
        Ok(counted.unwrap_or(listed.into()))
    }

    /// One of so many counts behind a picture, whatever the back end. `None` where the diagram does not fit.
    pub fn count_for_picture(&self, flat: &Flat, counts: usize) -> Result<Option<BigUint>> {
        let mut context = self.context.clone();
        // Memory bounds the time of each count.
        context.resources.memory = context.resources.memory.min(64 << 20);
        Ok(attempt(cmodel_count::count(flat, &context, KNOBS.diagram_for_shares / counts as Ticks))?.flatten())
    }

    pub fn draws<'a>(&self, flat: &'a Flat, digest: impl Digest) -> Result<Draws<'a>> {
        let mut diagram = DiagramTries::new(self, |effort| Sampler::new(flat, &self.context, effort));
        if let Some(sampler) = diagram.try_with(KNOBS.first_diagram_for_draws)? {
            return Ok(Draws::From(sampler));
        }
        let total = self.count(flat, digest)?;
        let sampler = if total > KNOBS.first_diagram_for_draws.into() { diagram.try_with(UNLIMITED)? } else { None };
        Ok(sampler.map_or(Draws::ByListing(total), Draws::From))
    }
}
