//! Finds the first few solutions. Most questions end there, and for the others it shows which method to go on with.

use super::Strategy;
use super::diagrams::DiagramTries;
use super::features::has_graphs;
use super::table::Finder;
use crate::backend::Backend;
use crate::listing::cubes::Cubes;
use cmodel_encode::flat::Flat;
use cmodel_solve::{Engine, Solver, Verdict};
use cmodel_work::scheduler::Turn;
use cmodel_work::{Result, Sink, Stop, Ticks, UNLIMITED};
use std::borrow::Cow;

pub enum Scouted<T> {
    /// There are no solutions but those that were found.
    Exhausted,
    /// Their taker wants no more.
    Enough,
    Diagram(T),
    Many(Cubes),
}

/// What the race for the next solution ends with.
enum Next<T> {
    Solution(Vec<i64>),
    NoMore,
    Diagram(T),
}

impl<T> Next<T> {
    fn of(verdict: Verdict) -> Option<Self> {
        match verdict {
            Verdict::Model(values) => Some(Next::Solution(values)),
            Verdict::Unsatisfiable => Some(Next::NoMore),
            Verdict::OutOfEffort => None,
        }
    }
}

impl Strategy {
    /// No try at a diagram at the end gets more than `longest_try`. `pause` is called before each turn.
    pub(super) fn scout<T>(
        &self,
        flat: &Flat,
        diagram: &mut DiagramTries<T>,
        longest_try: Ticks,
        pause: &dyn Fn() -> Result<()>,
        found: Sink<[i64]>,
    ) -> Result<Scouted<T>> {
        if let Some(built) =
            diagram.try_with(if has_graphs(flat) { self.knobs.diagram_before_decomposing } else { 0 })?
        {
            return Ok(Scouted::Diagram(built));
        }
        let flat = &*match self.for_solvers(flat) {
            Err(refusal @ Stop::Refused(_)) => {
                return diagram.try_with(UNLIMITED)?.map(Scouted::Diagram).ok_or(refusal);
            }
            decomposed => decomposed?,
        };
        let (engine, work) = if self.backend == Backend::Auto {
            self.progress().note("back end", self.backend.name());
            let mut portfolio = self.portfolio();
            match self.find_few(flat, &mut portfolio, diagram, pause, found)? {
                Some(end) => return Ok(end),
                None => portfolio.best_for_listing(),
            }
        } else {
            match self.find_few(flat, &mut *self.solver()?, diagram, pause, found)? {
                Some(end) => return Ok(end),
                None => (self.named_engine()?, UNLIMITED),
            }
        };
        let worth = match engine {
            Engine::Propagate => work / self.knobs.diagram_before_propagating,
            Engine::Varisat | Engine::Cadical | Engine::Z3 | Engine::Huub => self.knobs.diagram_before_blocking,
        };
        let effort = worth.min(longest_try);
        if diagram.is_due(effort)
            && let Some(built) = diagram.try_with(effort)?
        {
            return Ok(Scouted::Diagram(built));
        }
        self.progress().note("back end", engine.name());
        self.context.ledger.record_proof(engine.reasoner());
        Ok(Scouted::Many(Cubes::new(flat, engine, self.encodings, work)))
    }

    /// `None` if there are more than a few.
    fn find_few<T>(
        &self,
        flat: &Flat,
        solver: &mut dyn Solver,
        diagram: &mut DiagramTries<T>,
        pause: &dyn Fn() -> Result<()>,
        found: Sink<[i64]>,
    ) -> Result<Option<Scouted<T>>> {
        let mut blocked = Cow::Borrowed(flat);
        let mut finders = self.knobs.table.find;
        for seen in 1..=self.knobs.scouted_solutions {
            let next = finders.race(&self.context, |finder, credit| match pause().map(|()| finder)? {
                Finder::Solver => Ok(Turn::new(Next::of(solver.solve(&blocked, &[], self.limited(credit))?), credit)),
                Finder::Diagram => Ok(diagram.resume(credit, UNLIMITED)?.map(Next::Diagram)),
            });
            let values = match next? {
                Next::Solution(values) => values,
                Next::NoMore => return Ok(Some(Scouted::Exhausted)),
                Next::Diagram(built) => return Ok(Some(Scouted::Diagram(built))),
            };
            if found(&values)?.is_break() {
                return Ok(Some(Scouted::Enough));
            }
            blocked.to_mut().exclude(&values);
            if seen == self.knobs.solutions_before_diagram
                && let Some(built) = diagram.try_with(self.knobs.first_diagram)?
            {
                return Ok(Some(Scouted::Diagram(built)));
            }
        }
        Ok(None)
    }
}
