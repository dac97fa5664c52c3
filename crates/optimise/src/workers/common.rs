//! What the workers have in common: their solvers, and the scale of their weights.

use crate::state::{Findings, SharedState, domain_size};
use cmodel_encode::flat::Flat;
use cmodel_solve::Solver;
use cmodel_work::scheduler::{Task, Turn, Weight};
use cmodel_work::{Context, Reasoner, Result, Ticks};

/// The weight of the main descent, and of any worker that is doing well.
pub const MAIN_WEIGHT: Weight = 16;
/// The weight of a worker that has yet to show its worth.
pub const TRIAL_WEIGHT: Weight = 6;
/// The weight of a worker that has shown none.
pub const LEAST_WEIGHT: Weight = 1;
/// A worker is doing well if it has gained something within so many rounds.
pub const PATIENCE: u32 = 6;
/// A worker starts afresh when no more than this is left of the values in its model.
const PERCENT_LEFT_FOR_RESTART: u128 = 60;

pub type Worker<'a> = dyn Task<SharedState, Findings> + 'a;

/// Makes the solvers that a worker asks.
pub trait Solvers {
    fn start(&self, context: &Context) -> Result<Box<dyn Solver>>;

    /// The method that does most of their work.
    fn reasoner(&self) -> Reasoner;

    /// Whether they make the literals of an integer on demand, and take the globals whole.
    fn are_lazy(&self) -> bool;

    /// The effort that one of them needs for this model before its search can begin.
    fn starting_cost(&self, flat: &Flat) -> Ticks;
}

/// Whether a worker that began with domains of this size had better start afresh.
pub fn has_shrunk(flat: &Flat, size_at_start: u128) -> bool {
    100 * domain_size(flat) < PERCENT_LEFT_FOR_RESTART * size_at_start
}

/// A turn that was broken off still hands in its solution. What broke it off will come up again.
pub fn hand_in(findings: Findings, spent: Ticks, ended: Result<()>) -> Result<Turn<Findings>> {
    if findings.solution.is_none() {
        ended?;
    }
    Ok(Turn::new(Some(findings), spent))
}
