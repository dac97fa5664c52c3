//! Plans through a solver: one more step is encoded at a time, and the goal is an assumption.
//!
//! Deepening ends when no path of some length exists at all. That proves that there are no more plans, or, with a
//! ceiling on the cost, no more that are cheap enough.

use crate::engine;
use crate::run::{Pick, Run, Selection};
use crate::solver::{Solver, Ticks, Verdict};
use crate::stop::{Result, Stop};
use cmodel_encode::flat::{Flat, Lit, UNBOUNDED};
use cmodel_encode::ground::{Unrolling, UnrollingOptions};
use cmodel_model::diagnostic::plural;
use cmodel_model::typed::{Plan, Step};

pub struct Planner<'a> {
    pub unrolling: Unrolling<'a>,
    solver: Box<dyn Solver>,
    selection: Selection,
    run: &'a Run,
    /// For each question.
    effort: Ticks,
    /// No plan may cost more.
    ceiling: i128,
}

impl<'a> Planner<'a> {
    pub fn new(plan: &'a Plan, selection: Selection, run: &'a Run, effort: Ticks) -> Result<Self> {
        let options =
            UnrollingOptions { allow_repeats: selection.allow_repeats, track_cost: selection.pick == Pick::Cheapest };
        let unrolling = Unrolling::new(plan, &plan.start, options, &run.interrupt)?;
        Ok(Planner { unrolling, solver: engine::solver_for(run)?, selection, run, effort, ceiling: UNBOUNDED })
    }

    fn costs_at_most(&self, ceiling: i128) -> Lit {
        self.unrolling.cost.among(&self.unrolling.builder.flat, [(-UNBOUNDED, ceiling)])
    }

    fn ask(&mut self, assumptions: &[Lit]) -> Result<Option<Vec<i64>>> {
        match self.solver.solve(&self.unrolling.builder.flat, assumptions, self.effort)? {
            Verdict::Model(values) => Ok(Some(values)),
            Verdict::Unsatisfiable => Ok(None),
            Verdict::GaveUp => Err(Stop::OutOfEffort),
        }
    }

    fn plan_here(&mut self, ceiling: i128) -> Result<Option<Vec<i64>>> {
        if self.unrolling.steps.len() < self.selection.least_steps {
            return Ok(None);
        }
        self.ask(&[self.unrolling.at_goal.clone(), self.costs_at_most(ceiling)])
    }

    /// Adds a step, unless no selected plan can be longer.
    fn deepen(&mut self) -> Result<bool> {
        let goes_on = [self.unrolling.at_goal.negated(), self.costs_at_most(self.ceiling - 1)];
        if self.selection.most_steps == Some(self.unrolling.steps.len()) || self.ask(&goes_on)?.is_none() {
            return Ok(false);
        }
        self.unrolling.extend()?;
        self.run.journal.note("steps encoded", self.unrolling.steps.len());
        Ok(true)
    }

    fn note_none_yet(&self) {
        if self.selection.least_steps == 0 {
            self.run.journal.pages().known =
                Some(format!("no plan within {}", plural(self.unrolling.steps.len(), "step")));
        }
    }

    /// Reports cheaper and cheaper plans, or the one shortest. Returns the last one's cost.
    pub fn best(mut self, improved: &mut dyn FnMut(Vec<Step>) -> Result<()>) -> Result<Option<i128>> {
        let mut best = None;
        loop {
            let mut floor = self.unrolling.cost.bounds(&self.unrolling.builder.flat).0;
            let mut bound = self.ceiling;
            while floor <= self.ceiling {
                match self.plan_here(bound)? {
                    Some(values) => {
                        improved(self.unrolling.decode(&values))?;
                        best = Some(self.unrolling.cost.value(&values));
                        if self.selection.pick != Pick::Cheapest {
                            return Ok(best);
                        }
                        self.ceiling = self.unrolling.cost.value(&values) - 1;
                    }
                    None => floor = bound + 1,
                }
                bound = (floor + self.ceiling + 1) >> 1;
            }
            if best.is_none() {
                self.note_none_yet();
            }
            if !self.deepen()? {
                return Ok(best);
            }
        }
    }

    /// For each length that has selected plans, rising: the flat model whose solutions they are.
    pub fn each_length(
        mut self,
        least_cost: Option<i128>,
        visit: &mut dyn FnMut(&Flat, &Unrolling) -> Result<()>,
    ) -> Result<()> {
        let mut is_first = true;
        self.ceiling = least_cost.unwrap_or(UNBOUNDED);
        loop {
            if self.plan_here(self.ceiling)?.is_some() {
                let mut flat = self.unrolling.builder.flat.clone();
                flat.add_clause(vec![self.unrolling.at_goal.clone()]);
                flat.add_clause(vec![self.costs_at_most(self.ceiling)]);
                cmodel_encode::presolve::tighten(&mut flat, &self.run.interrupt)?;
                visit(&flat, &self.unrolling)?;
                is_first = false;
                if self.selection.pick == Pick::Shortest {
                    return Ok(());
                }
            } else if is_first && least_cost.is_none() {
                self.note_none_yet();
            }
            if !self.deepen()? {
                return Ok(());
            }
        }
    }
}
