//! Finds the first few solutions. Most questions end there, and for the others it shows which method to go on with.

use super::Strategy;
use super::diagrams::DiagramTries;
use super::knobs::KNOBS;
use super::portfolio::Portfolio;
use crate::backend::Backend;
use crate::search::cubes::Cubes;
use cmodel_encode::flat::Flat;
use cmodel_solve::{Engine, Solver, Verdict};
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

impl Strategy {
    /// No try at a diagram at the end gets more than `longest_try`.
    pub(super) fn scout<T, F: FnMut(Ticks) -> Result<Option<T>>>(
        &self,
        flat: &Flat,
        diagram: &mut DiagramTries<F>,
        longest_try: Ticks,
        found: Sink<[i64]>,
    ) -> Result<Scouted<T>> {
        let has_graphs = flat.constraints.iter().any(|constraint| constraint.is_about_a_graph());
        if let Some(built) = diagram.try_with(if has_graphs { KNOBS.diagram_before_decomposing } else { 0 })? {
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
            let mut portfolio = Portfolio::new(self.encodings, &self.context);
            match self.find_few(flat, &mut portfolio, diagram, found)? {
                Some(end) => return Ok(end),
                None => portfolio.best_for_listing(),
            }
        } else {
            match self.find_few(flat, &mut *self.solver()?, diagram, found)? {
                Some(end) => return Ok(end),
                None => (self.named_engine()?, UNLIMITED),
            }
        };
        let worth = match engine {
            Engine::Propagate => work / KNOBS.diagram_before_propagating,
            _ => KNOBS.diagram_before_blocking,
        };
        if let Some(built) = diagram.try_if_due(worth.min(longest_try))? {
            return Ok(Scouted::Diagram(built));
        }
        self.progress().note("back end", engine.name());
        self.context.ledger.record_proof(engine.reasoner());
        Ok(Scouted::Many(Cubes::new(flat, engine, self.encodings, work)))
    }

    /// `None` if there are more than a few.
    fn find_few<T, F: FnMut(Ticks) -> Result<Option<T>>>(
        &self,
        flat: &Flat,
        solver: &mut dyn Solver,
        diagram: &mut DiagramTries<F>,
        found: Sink<[i64]>,
    ) -> Result<Option<Scouted<T>>> {
        let mut blocked = Cow::Borrowed(flat);
        let mut seen = 0;
        let mut effort = self.limited(KNOBS.first_scouting);
        while seen < KNOBS.scouted_solutions {
            let built = match solver.solve(&blocked, &[], effort) {
                Ok(Verdict::Unsatisfiable) => return Ok(Some(Scouted::Exhausted)),
                Ok(Verdict::Model(values)) => {
                    if found(&values)?.is_break() {
                        return Ok(Some(Scouted::Enough));
                    }
                    blocked.to_mut().exclude(&values);
                    seen += 1;
                    diagram.try_with(if seen == KNOBS.solutions_before_diagram { KNOBS.first_diagram } else { 0 })?
                }
                Ok(Verdict::OutOfEffort) => {
                    let built = diagram.try_if_due(effort)?;
                    effort = effort.saturating_mul(2);
                    built
                }
                // Too large for the solvers, but the diagram may yet do it.
                Err(refusal @ Stop::Refused(_)) => Some(diagram.try_with(UNLIMITED)?.ok_or(refusal)?),
                Err(stop) => return Err(stop),
            };
            if let Some(built) = built {
                return Ok(Some(Scouted::Diagram(built)));
            }
        }
        Ok(None)
    }
}
