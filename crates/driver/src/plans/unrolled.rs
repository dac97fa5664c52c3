//! Plans through a solver: one more step is encoded at a time, and the goal is an assumption.
//!
//! Deepening ends when no path of some length exists at all. That proves that there are no more plans, or, with a
//! cutoff on the cost, no more that are cheap enough.

use crate::auto::Strategy;
use cmodel_encode::flat::{Flat, Lit, UNBOUNDED};
use cmodel_encode::ground::{Unrolling, UnrollingOptions};
use cmodel_encode::presolve::narrowed;
use cmodel_model::typed::{Plan, Step};
use cmodel_results::{Pick, Selection};
use cmodel_solve::{Metered, Verdict};
use cmodel_work::bisection::{Gap, Reply, bisect};
use cmodel_work::progress::Proved;
use cmodel_work::{Flow, GO_ON, Result, Stop, Ticks, UNLIMITED, proceed};

pub struct Planner<'a> {
    pub unrolling: Unrolling<'a>,
    pub solver: Metered,
    selection: Selection,
    strategy: &'a Strategy,
    /// The effort for each question.
    effort: Ticks,
    /// The cost of the best plan so far.
    best: Option<i128>,
    /// No plan may cost more.
    cutoff: i128,
    /// The least cost of a step.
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
    pub fn new(plan: &'a Plan, selection: Selection, strategy: &'a Strategy) -> Result<Self> {
        let options =
            UnrollingOptions { allow_repeats: selection.allow_repeats, track_cost: selection.pick == Pick::Cheapest };
        let unrolling = Unrolling::new(plan, &plan.start, options, strategy.interrupt())?;
        Ok(Planner {
            unrolling,
            solver: Metered::new(strategy.solver()?),
            selection,
            strategy,
            effort: UNLIMITED,
            best: None,
            cutoff: UNBOUNDED,
            least_cost: plan.least_cost.into(),
        })
    }

    fn costs_at_most(&self, cutoff: i128) -> Lit {
        self.unrolling.cost.among(&self.unrolling.builder.flat, [(-UNBOUNDED, cutoff)])
    }

    /// Whether there is a plan of just the steps that are encoded, at this cost or less.
    fn plan_here(&mut self, cutoff: i128) -> Result<Verdict> {
        if self.unrolling.steps.len() < self.selection.least_steps {
            return Ok(Verdict::Unsatisfiable);
        }
        let assumptions = [self.unrolling.at_goal.clone(), self.costs_at_most(cutoff)];
        self.solver.solve(&self.unrolling.builder.flat, &assumptions, self.effort)
    }

    /// Adds a step if a selected plan may be longer, and says whether one may.
    fn deepen(&mut self) -> Result<Verdict> {
        if self.selection.most_steps == Some(self.unrolling.steps.len()) {
            return Ok(Verdict::Unsatisfiable);
        }
        let goes_on = [self.unrolling.at_goal.negated(), self.costs_at_most(self.cutoff - self.least_cost)];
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

    /// Reports cheaper and cheaper plans, or the one shortest. After a question that `effort` was not enough for, a
    /// later call goes on from there.
    pub fn best(&mut self, effort: Ticks, improved: &mut dyn FnMut(Vec<Step>) -> Result<()>) -> Result<Best> {
        self.effort = effort;
        let wants_cheapest = self.selection.pick == Pick::Cheapest;
        loop {
            let mut gap =
                Gap { dual_bound: self.unrolling.cost.bounds(&self.unrolling.builder.flat).0, cutoff: self.cutoff };
            // Most lengths have nothing cheaper, which the first question shows.
            let mut is_first = true;
            bisect(&mut gap, |gap| {
                let bound = if std::mem::take(&mut is_first) { gap.cutoff } else { gap.middle() };
                Ok(match self.plan_here(bound)? {
                    Verdict::Model(values) => {
                        improved(self.unrolling.decode(&values))?;
                        let cost = *self.best.insert(self.unrolling.cost.value(&values));
                        if wants_cheapest { Reply::Found(cost) } else { Reply::Abandoned }
                    }
                    Verdict::Unsatisfiable => Reply::Refuted(bound),
                    Verdict::OutOfEffort => Reply::Abandoned,
                })
            })?;
            self.cutoff = gap.cutoff;
            match self.best {
                Some(_) if !wants_cheapest => return Ok(Best::Proved(self.best)),
                _ if gap.is_open() => return Ok(Best::OutOfEffort),
                Some(_) => {}
                None => self.note_none_yet(),
            }
            match self.deepen()? {
                Verdict::Model(_) => {}
                Verdict::Unsatisfiable => return Ok(Best::Proved(self.best)),
                Verdict::OutOfEffort => return Ok(Best::OutOfEffort),
            }
        }
    }

    /// For each length that has selected plans, rising: the flat model whose solutions they are.
    pub fn each_length(
        mut self,
        least_cost: Option<i128>,
        visit: &mut dyn FnMut(&Flat, &Unrolling) -> Result<Flow>,
    ) -> Result<Flow> {
        let mut has_found = false;
        self.cutoff = least_cost.unwrap_or(UNBOUNDED);
        loop {
            if self.plan_here(self.cutoff)?.model()?.is_some() {
                let ends_here = [self.unrolling.at_goal.clone(), self.costs_at_most(self.cutoff)];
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
