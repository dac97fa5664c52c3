//! Finding, listing and drawing the solutions of a flat model.

use super::Strategy;
use super::diagrams::DiagramTries;
use super::knobs::KNOBS;
use super::scout::Scouted;
use crate::search::cubes::Digest;
use cmodel_count::Sampler;
use cmodel_encode::flat::Flat;
use cmodel_work::{ENOUGH, Flow, GO_ON, Result, Sink, proceed};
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
        let mut diagram = DiagramTries::new(self, |effort| self.compiler(flat).listing(effort, false));
        if let Scouted::Diagram(listing) = self.scout(flat, &mut diagram, 0, &mut keep)? {
            let _ = listing.each(&self.context, &mut keep)?;
        }
        Ok(found)
    }

    /// Gives `sink` the record of each solution, once.
    pub fn list(&self, flat: &Flat, digest: impl Digest, sink: Sink<[i64]>) -> Result<Flow> {
        let (mut early, mut record, mut own) = (FxHashSet::default(), Vec::new(), digest.clone());
        let mut diagram = DiagramTries::new(self, |effort| self.compiler(flat).listing(effort, true));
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

    pub fn draws<'a>(&'a self, flat: &'a Flat, digest: impl Digest) -> Result<Draws<'a>> {
        let sampler = self.diagram_or_count(flat, digest, |effort| self.compiler(flat).sampler(effort))?;
        Ok(sampler.map_or_else(Draws::ByListing, Draws::From))
    }
}
