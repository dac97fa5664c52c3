//! Plans through a solver: one more step is encoded at a time, and the goal is an assumption.
//!
//! Deepening ends when no path of some length exists at all. That proves that there are no more plans, or, with a
//! ceiling on the cost, no more that are cheap enough.

use crate::auto::Strategy;
use crate::search::bisection::{Gap, Reply, bisect};
use cmodel_encode::flat::{Flat, Lit, UNBOUNDED};
use cmodel_encode::ground::{Unrolling, UnrollingOptions};
use cmodel_encode::presolve::narrowed;
use cmodel_model::typed::{Plan, Step};
use cmodel_results::{Pick, Selection};
use cmodel_solve::{Solver, Verdict};
use cmodel_work::progress::Proved;
use cmodel_work::{Flow, GO_ON, Result, Stop, Ticks, proceed};

pub struct Planner<'a> {
    pub unrolling: Unrolling<'a>,
    solver: Box<dyn Solver>,
    selection: Selection,
    strategy: &'a Strategy,
    /// For each question.
    effort: Ticks,
    /// No plan may cost more.
    ceiling: i128,
    /// Of a step.
    least_cost: i128,
}

pub enum Best {
    /// The cost of the best plan, if there is any.
    Proved(Option<i128>),
    /// A question took more than its effort.
    OutOfEffort,
}

impl Best {
    /// For a search that had no limit on its effort.
    pub fn proved(self) -> Result<Option<i128>> {
        match self {
            Best::Proved(cost) => Ok(cost),
            Best::OutOfEffort => Err(Stop::GAVE_UP),
        }
    }
}

impl<'a> Planner<'a> {
    pub fn new(plan: &'a Plan, selection: Selection, strategy: &'a Strategy, effort: Ticks) -> Result<Self> {
        let options =
            UnrollingOptions { allow_repeats: selection.allow_repeats, track_cost: selection.pick == Pick::Cheapest };
        let unrolling = Unrolling::new(plan, &plan.start, options, strategy.interrupt())?;
        Ok(Planner {
            unrolling,
            solver: strategy.solver()?,
            selection,
            strategy,
            effort,
            ceiling: UNBOUNDED,
            least_cost: plan.least_cost.into(),
        })
    }

    fn costs_at_most(&self, ceiling: i128) -> Lit {
        self.unrolling.cost.among(&self.unrolling.builder.flat, [(-UNBOUNDED, ceiling)])
    }

    /// Whether there is a plan of just the steps that are encoded, at this cost or less.
    fn plan_here(&mut self, ceiling: i128) -> Result<Verdict> {
        if self.unrolling.steps.len() < self.selection.least_steps {
            return Ok(Verdict::Unsatisfiable);
        }
        let assumptions = [self.unrolling.at_goal.clone(), self.costs_at_most(ceiling)];
        self.solver.solve(&self.unrolling.builder.flat, &assumptions, self.effort)
    }

    /// Adds a step if a selected plan may be longer, and says whether one may.
    fn deepen(&mut self) -> Result<Verdict> {
        if self.selection.most_steps == Some(self.unrolling.steps.len()) {
            return Ok(Verdict::Unsatisfiable);
        }
        let goes_on = [self.unrolling.at_goal.negated(), self.costs_at_most(self.ceiling - self.least_cost)];
        let verdict = self.solver.solve(&self.unrolling.builder.flat, &goes_on, self.effort)?;
        if let Verdict::Model(_) = verdict {
            self.unrolling.extend()?;
            self.strategy.progress().note("steps encoded", self.unrolling.steps.len());
        }
        Ok(verdict)
    }

    fn note_none_yet(&self) {
        if self.selection.least_steps == 0 {
            self.strategy.progress().proved(Proved::NoPlanWithin { steps: self.unrolling.steps.len() });
        }
    }

    /// Reports cheaper and cheaper plans, or the one shortest.
    pub fn best(mut self, improved: &mut dyn FnMut(Vec<Step>) -> Result<()>) -> Result<Best> {
        let mut best = None;
        let wants_cheapest = self.selection.pick == Pick::Cheapest;
        loop {
            let mut gap =
                Gap { floor: self.unrolling.cost.bounds(&self.unrolling.builder.flat).0, ceiling: self.ceiling };
            // Most lengths have nothing cheaper, which the first question shows.
            let mut is_first = true;
            bisect(&mut gap, |gap| {
                let bound = if std::mem::take(&mut is_first) { gap.ceiling } else { gap.middle() };
                Ok(match self.plan_here(bound)? {
                    Verdict::Model(values) => {
                        improved(self.unrolling.decode(&values))?;
                        let cost = *best.insert(self.unrolling.cost.value(&values));
                        if wants_cheapest { Reply::Found(cost) } else { Reply::Abandoned }
                    }
                    Verdict::Unsatisfiable => Reply::Refuted(bound),
                    Verdict::OutOfEffort => Reply::Abandoned,
                })
            })?;
            match best {
                Some(_) if !wants_cheapest => return Ok(Best::Proved(best)),
                _ if gap.is_open() => return Ok(Best::OutOfEffort),
                Some(_) => self.ceiling = gap.ceiling,
                None => self.note_none_yet(),
            }
            match self.deepen()? {
                Verdict::Model(_) => {}
                Verdict::Unsatisfiable => return Ok(Best::Proved(best)),
                Verdict::OutOfEffort => return Ok(Best::OutOfEffort),
            }
        }
    }

    /// For each length that has selected plans, rising: the flat model whose solutions they are. The effort must be
    /// unlimited.
    pub fn each_length(
        mut self,
        least_cost: Option<i128>,
        visit: &mut dyn FnMut(&Flat, &Unrolling) -> Result<Flow>,
    ) -> Result<Flow> {
        let mut has_found = false;
        self.ceiling = least_cost.unwrap_or(UNBOUNDED);
        loop {
            if self.plan_here(self.ceiling)?.model()?.is_some() {
                let ends_here = [self.unrolling.at_goal.clone(), self.costs_at_most(self.ceiling)];
                proceed!(visit(
                    &narrowed(&self.unrolling.builder.flat, &ends_here, self.strategy.interrupt())?,
                    &self.unrolling
                ));
                has_found = true;
                if self.selection.pick == Pick::Shortest {
                    return GO_ON;
                }
            } else if !has_found && least_cost.is_none() {
                self.note_none_yet();
            }
            if self.deepen()?.model()?.is_none() {
                return GO_ON;
            }
        }
    }
}
