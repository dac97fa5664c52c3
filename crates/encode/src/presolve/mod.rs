//! Simplifies a flat model without changing its solutions, so that the way a puzzle was written matters less.

mod claims;
mod counts;
mod one_hot;
mod substitute;
mod tighten;

pub use counts::reduce_weights;
pub use tighten::tighten;

use crate::Result;
use crate::flat::{Flat, Lit};
use crate::ground::Problem;
use cmodel_work::Interrupt;

/// Chains of equalities shorten by half or more in each round, so a few rounds take nearly all there is.
const ROUNDS: usize = 8;

/// Tightens domains, replaces variables that others determine, and joins at-most-one groups into integers.
/// Variables keep their numbers: one that was replaced is left fixed and unused.
pub fn presolve(problem: &mut Problem, interrupt: &Interrupt) -> Result<()> {
    tighten(&mut problem.flat, interrupt)?;
    for _ in 0..ROUNDS {
        let mut views = substitute::determined(&mut problem.flat);
        if views.is_empty() {
            views = one_hot::join_groups(&mut problem.flat);
        }
        if views.is_empty() {
            break;
        }
        substitute::apply(problem, &views)?;
        tighten(&mut problem.flat, interrupt)?;
    }
    let before = problem.flat.constraints.len();
    counts::add_totals(&mut problem.flat);
    let has_totals = problem.flat.constraints.len() > before;
    if claims::add_converses(&mut problem.flat) || has_totals {
        tighten(&mut problem.flat, interrupt)?;
    }
    for linear in
        problem.cells.iter_mut().chain(&mut problem.shown).chain(&mut problem.costs).chain([&mut problem.measure])
    {
        linear.tidy(&problem.flat);
    }
    Ok(())
}

/// The model with some literals fixed, tightened.
pub fn narrowed(flat: &Flat, lits: &[Lit], interrupt: &Interrupt) -> Result<Flat> {
    let mut flat = flat.clone();
    for lit in lits.iter() {
        flat.add_clause(vec![lit.clone()]);
    }
    tighten(&mut flat, interrupt)?;
    Ok(flat)
}
