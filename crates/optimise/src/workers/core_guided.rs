//! The worker that raises the dual bound by unsatisfiable cores.

use super::common::{LEAST_WEIGHT, MAIN_WEIGHT, PATIENCE, Solvers, TRIAL_WEIGHT, hand_in};
use crate::cores::CoreGuided;
use crate::state::{Findings, SharedState, effort_to_tighten};
use cmodel_encode::flat::{Flat, Linear};
use cmodel_work::scheduler::{Task, Turn};
use cmodel_work::{Context, Result, Ticks};

pub struct CoreGuidedWorker<'a> {
    cost: &'a Linear,
    solvers: Box<dyn Solvers>,
    context: Context,
    cores: Option<CoreGuided>,
    /// How many turns have passed since this worker raised the shared dual bound.
    idle_turns: u32,
}

impl<'a> CoreGuidedWorker<'a> {
    pub fn new(cost: &'a Linear, solvers: Box<dyn Solvers>, context: Context) -> Self {
        CoreGuidedWorker { cost, solvers, context, cores: None, idle_turns: 0 }
    }
}

impl Task<SharedState, Findings> for CoreGuidedWorker<'_> {
    fn resume(&mut self, state: &SharedState, credit: Ticks) -> Result<Turn<Findings>> {
        let cores = match &mut self.cores {
            Some(cores) => cores,
            None if credit < 2 * effort_to_tighten(&state.flat) => return Ok(Turn::SAVED),
            none => {
                let solver = self.solvers.start(&self.context)?;
                none.insert(CoreGuided::new(Flat::clone(&state.flat), self.cost, solver, self.context.interrupt())?)
            }
        };
        let before = cores.solver.spent;
        let mut cutoff = state.gap.cutoff;
        let mut solution = None;
        let ended = cores.run(cutoff, credit, &mut |values| {
            if self.cost.value(values) <= cutoff {
                cutoff = self.cost.value(values) - 1;
                solution = Some(values[..state.flat.vars.len()].to_vec());
            }
            Ok(())
        });
        let dual_bound = cores.dual_bound;
        self.idle_turns = if dual_bound > state.gap.dual_bound { 0 } else { self.idle_turns + 1 };
        let weight = if self.idle_turns >= PATIENCE {
            LEAST_WEIGHT
        } else if dual_bound >= state.gap.dual_bound {
            MAIN_WEIGHT
        } else {
            TRIAL_WEIGHT
        };
        let findings = Findings { solution, dual_bound, provers: vec![self.solvers.reasoner()], ..Findings::nothing() };
        Ok(hand_in(findings, cores.solver.spent - before, ended)?.weighing(weight))
    }
}
