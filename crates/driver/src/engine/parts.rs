//! Lists many solutions by splitting the model into disjoint parts.
//!
//! The parts depend on the model alone, so the order of the solutions does not depend on the threads.

use super::{Digest, blocking};
use crate::run::{Backend, Run};
use crate::solver::Ticks;
use crate::stop::Result;
use crate::{propagate, threads};
use cmodel_encode::flat::{Flat, Lit, Role, Var};
use cmodel_encode::presolve::{reduce_weights, tighten};
use cmodel_model::domain::Domain;

const MOST_PARTS: Ticks = 128;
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

pub struct Parts {
    flat: Flat,
    backend: Backend,
    cubes: Vec<Vec<Lit>>,
}

/// Splits a variable's values: one by one if they are few, otherwise in halves.
pub fn pieces(flat: &Flat, var: Var) -> Vec<Lit> {
    let domain = flat.domain(var);
    if domain.size() <= 32 {
        return domain.values().map(|value| Lit::equal(var, value)).collect();
    }
    let middle = ((i128::from(domain.lo()) + i128::from(domain.hi())) >> 1) as i64;
    [Domain::range(domain.lo(), middle), Domain::range(middle + 1, domain.hi())]
        .map(|values| Lit { var, values })
        .into()
}

pub fn narrowed(flat: &Flat, cube: &[Lit], run: &Run) -> Result<Flat> {
    let mut flat = flat.clone();
    cube.iter().for_each(|lit| flat.add_clause(vec![lit.clone()]));
    tighten(&mut flat, &run.interrupt)?;
    Ok(flat)
}

impl Parts {
    /// `work` estimates the whole listing. A part must be worth setting it up.
    pub fn new(flat: &Flat, backend: Backend, work: Ticks) -> Self {
        let size: usize = flat.constraints.iter().map(|constraint| constraint.vars().count()).sum();
        let wanted =
            (work / (1_000_000 + 5000 * size as Ticks)).min(if backend == Backend::Propagate { MOST_PARTS } else { 8 });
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
        Parts { flat, backend, cubes }
    }

    /// A rough cost of listing.
    pub fn ticks_per_solution(&self) -> Ticks {
        if self.backend == Backend::Propagate { 200 } else { 50_000 }
    }

    /// Without `keep`, the batches have their counts but no records.
    pub fn list(
        &self,
        run: &Run,
        digest: impl Digest,
        keep: bool,
        take: &mut dyn FnMut(Batch) -> Result<()>,
    ) -> Result<()> {
        let work = |cube: &Vec<Lit>, run: &Run, hand_on: &mut dyn FnMut(Batch) -> Result<()>| {
            let (flat, mut digest, mut batch) = (narrowed(&self.flat, cube, run)?, digest.clone(), Batch::default());
            let mut visit = |solution: Option<&[i64]>| {
                if let Some(values) = solution {
                    digest(values, &mut batch.values)?;
                    batch.count += 1;
                    batch.values.truncate(if keep { usize::MAX } else { 0 });
                }
                let is_due = batch.count > 0 && solution.is_none() || batch.values.len() >= BATCH;
                if is_due { hand_on(std::mem::take(&mut batch)) } else { Ok(()) }
            };
            match self.backend {
                _ if flat.is_contradictory() => Ok(()),
                Backend::Propagate => propagate::list(&flat, &run.interrupt, &mut visit),
                backend => blocking::list(flat, backend, run, &mut visit),
            }?;
            visit(None)
        };
        threads::in_order(run, &self.cubes, work, take)
    }
}
