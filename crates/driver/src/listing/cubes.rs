//! Lists many solutions by splitting the model into disjoint parts, as in cube and conquer.
//!
//! The parts depend on the model alone, so the order of the solutions does not depend on the threads.

use super::blocking::{self, pieces};
use cmodel_encode::cnf::Forced;
use cmodel_encode::flat::{Flat, Lit, Role};
use cmodel_encode::presolve::{narrowed, reduce_weights};
use cmodel_solve::{Engine, propagate};
use cmodel_work::{Context, Flow, GO_ON, Result, Ticks, proceed, threads};

/// Turns a solution of the flat model into a record, which is the same for the same shown values, and appends it.
/// This is where solutions are checked, on the thread that found them.
pub trait Digest: FnMut(&[i64], &mut Vec<i64>) -> Result<()> + Clone + Sync {}

impl<F: FnMut(&[i64], &mut Vec<i64>) -> Result<()> + Clone + Sync> Digest for F {}

/// The digest whose record is the whole solution.
pub fn whole(values: &[i64], record: &mut Vec<i64>) -> Result<()> {
    record.extend(values);
    Ok(())
}

const MOST_PARTS: Ticks = 128;
const MOST_PARTS_TO_ENCODE: Ticks = 8;
/// Values in a batch.
const BATCH: usize = 1 << 15;

#[derive(Default)]
pub struct Batch {
    pub count: u64,
    values: Vec<i64>,
}

impl Batch {
    pub fn records(&self) -> impl Iterator<Item = &[i64]> {
        let width = self.values.len() / self.count.max(1) as usize;
        (0..self.count as usize).map(move |at| &self.values[at * width..][..width])
    }
}

pub struct Cubes {
    flat: Flat,
    pub engine: Engine,
    encodings: Forced,
    cubes: Vec<Vec<Lit>>,
}

impl Cubes {
    /// `work` estimates the whole listing. A part must be worth setting it up.
    pub fn new(flat: &Flat, engine: Engine, encodings: Forced, work: Ticks) -> Self {
        let intervals = flat.constraints.iter().flat_map(|constraint| &constraint.unless);
        let size = flat.constraints.iter().map(|constraint| constraint.vars().count()).sum::<usize>()
            + intervals.map(|lit| lit.values.intervals().len() / 4).sum::<usize>();
        let most = if engine == Engine::Propagate { MOST_PARTS } else { MOST_PARTS_TO_ENCODE };
        let cost_of_a_part = 1_000_000 + 5000 * size as Ticks;
        let wanted = most.min(work / cost_of_a_part);
        let mut cubes = vec![Vec::new()];
        for var in flat.open_vars(Role::Shown) {
            if cubes.len() as Ticks >= wanted {
                break;
            }
            let pieces = pieces(flat, var);
            cubes = cubes
                .iter()
                .flat_map(|cube| pieces.iter().map(move |piece| [cube, std::slice::from_ref(piece)].concat()))
                .collect();
        }
        let mut flat = flat.clone();
        reduce_weights(&mut flat);
        Cubes { flat, engine, encodings, cubes }
    }

    /// Without `keep`, the batches have their counts but no records.
    pub fn list(
        &self,
        context: &Context,
        digest: impl Digest,
        keep: bool,
        take: &mut dyn FnMut(Batch) -> Result<Flow>,
    ) -> Result<Flow> {
        let work = |cube: &Vec<Lit>, context: &Context, hand_on: &mut dyn FnMut(Batch) -> Result<Flow>| {
            let flat = narrowed(&self.flat, cube, context.interrupt())?;
            let mut digest = digest.clone();
            let mut batch = Batch::default();
            let mut visit = |solution: Option<&[i64]>| {
                if let Some(values) = solution {
                    digest(values, &mut batch.values)?;
                    batch.count += 1;
                    if !keep {
                        batch.values.clear();
                    }
                }
                let is_due = batch.count > 0 && solution.is_none() || batch.values.len() >= BATCH;
                if is_due { hand_on(std::mem::take(&mut batch)) } else { GO_ON }
            };
            let needs_cuts = flat.constraints.iter().any(|constraint| constraint.is_about_a_graph());
            proceed!(match self.engine {
                _ if flat.is_contradictory() => GO_ON,
                Engine::Propagate if !needs_cuts => propagate::list(&flat, context.interrupt(), &mut visit),
                engine => blocking::list(flat, (engine, self.encodings), context, &mut visit),
            });
            visit(None)
        };
        threads::in_order(context, &self.cubes, work, take)
    }
}
