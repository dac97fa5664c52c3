//! How a search finds the steps out of a state, and the method that asks a solver for them.

use super::Strategy;
use crate::backend::Backend;
use crate::listing::cubes::whole;
use cmodel_encode::ground::{Unrolling, UnrollingOptions};
use cmodel_model::check::PlanChecker;
use cmodel_model::typed::{Action, Plan};
use cmodel_plan::SuccessorMethod;
use cmodel_plan::moves::{Moves, Tried, Visit};
use cmodel_work::{GO_ON, Result, Stop};

impl SuccessorMethod for Strategy {
    /// A named solver finds the steps itself.
    fn grounds_actions(&self) -> bool {
        matches!(self.backend, Backend::Auto | Backend::Search)
    }

    fn moves<'a>(&'a self, plan: &'a Plan) -> Box<dyn Moves + 'a> {
        let combinations = |action: &Action| {
            action.choices.domains.iter().fold(1u128, |all, domain| all.saturating_mul(domain.size()))
        };
        let tries = |action: &Action| {
            self.backend == Backend::Search
                || self.backend == Backend::Auto && combinations(action) <= self.knobs.most_tried_choices
        };
        if plan.actions.iter().all(tries) {
            return Box::new(Tried::new(plan, &self.context));
        }
        // These questions are too small to be worth a thread.
        let mut alone = self.aside();
        alone.context.resources.jobs = 1;
        Box::new(Solved { plan, checker: PlanChecker::new(plan), strategy: alone })
    }
}

struct Solved<'a> {
    plan: &'a Plan,
    checker: PlanChecker<'a>,
    strategy: Strategy,
}

impl Moves for Solved<'_> {
    fn from(&mut self, state: &[i64], visit: Visit) -> Result<()> {
        let options = UnrollingOptions { allow_repeats: true, track_cost: false };
        let mut unrolling = Unrolling::new(self.plan, state, options, self.strategy.interrupt())?;
        let mut steps = Vec::new();
        unrolling.extend()?;
        cmodel_encode::presolve::tighten(&mut unrolling.builder.flat, self.strategy.interrupt())?;
        let _ = self.strategy.list(&unrolling.builder.flat, whole, &mut |values| {
            steps.extend(unrolling.decode(values));
            if steps.len() * 100 > self.strategy.context.resources.memory { Err(Stop::OutOfMemory) } else { GO_ON }
        })?;
        steps.sort_unstable();
        steps.iter().try_for_each(|step| {
            let (next, cost) =
                self.checker.apply(state, step).map_err(|_| Stop::Internal("the checker rejected a step".into()))?;
            visit(step, cost, &next)
        })
    }
}
