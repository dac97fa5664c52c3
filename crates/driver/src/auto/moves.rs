//! How a search finds the steps out of a state, and the method that asks a solver for them.

use super::Strategy;
use crate::backend::Backend;
use crate::listing::cubes::whole;
use cmodel_encode::ground::{Unrolling, UnrollingOptions};
use cmodel_model::check::PlanChecker;
use cmodel_model::typed::Plan;
use cmodel_plan::SuccessorMethod;
use cmodel_plan::moves::{Moves, Tried, Visit};
use cmodel_work::{GO_ON, Result, Stop};

impl SuccessorMethod for Strategy {
    /// A named solver finds the steps itself.
    fn grounds_actions(&self) -> bool {
        matches!(self.backend, Backend::Auto | Backend::Search)
    }

    fn moves<'a>(&'a self, plan: &'a Plan) -> Box<dyn Moves + 'a> {
        // These questions are too small to be worth a thread.
        let mut alone = self.aside();
        alone.context.resources.jobs = 1;
        let solved = Solved { plan, checker: PlanChecker::new(plan), strategy: alone };
        match self.backend {
            Backend::Search => Box::new(Tried::new(plan, &self.context)),
            Backend::Auto => Box::new(TriedFirst { tried: Some(Tried::new(plan, &self.context)), solved }),
            _ => Box::new(solved),
        }
    }
}

/// Tries the choices until, in some state, too many come to nothing. From there on a solver finds the steps.
struct TriedFirst<'a> {
    tried: Option<Tried<'a>>,
    solved: Solved<'a>,
}

impl Moves for TriedFirst<'_> {
    fn from(&mut self, state: &[i64], visit: Visit) -> Result<()> {
        let mut visited = 0usize;
        if let Some(tried) = &mut self.tried {
            let counted: Visit = &mut |step, cost, next| {
                visited += 1;
                visit(step, cost, next)
            };
            if tried.visit_within(state, self.solved.strategy.knobs.most_dropped_choices, counted)? {
                return Ok(());
            }
            self.tried = None;
        }
        // Both give the steps in the same order.
        let mut seen = 0;
        self.solved.from(state, &mut |step, cost, next| {
            seen += 1;
            if seen > visited { visit(step, cost, next) } else { Ok(()) }
        })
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
