//! One plan. A small graph is searched breadth first, and a large one by A*, which gives a solver a turn on the way.

use super::a_star::{AStar, Outcome};
use super::any::any_plan;
use super::graph::Frontier;
use super::unrolled::{Best, Planner};
use super::{Plans, layers, verify};
use cmodel_model::check::Trace;
use cmodel_model::typed::Step;
use cmodel_results::{Found, Pick, Selection};
use cmodel_work::progress::Activity;
use cmodel_work::{ENOUGH, Result, Stop, Ticks, UNLIMITED, attempt};

impl Plans<'_> {
    /// The best plan by the selection's pick; of the shortest, the cheapest. After a stop, `best` may hold one that is
    /// not proved to be.
    pub fn best(&mut self, best: &mut Option<Trace>) -> Result<()> {
        if self.graph.is_some() {
            match self.best_on_graph(best) {
                Err(Stop::OutOfMemory | Stop::Exhausted(_)) if self.run.strategy.solver_turn_for_plan().is_some() => {
                    self.graph = None
                }
                result => return result,
            }
        }
        self.best_by_solver(best, UNLIMITED)?.proved()?;
        self.break_ties(best)
    }

    /// Some plan within the selection's bounds. Its pick must be the shortest, which a small graph then gives.
    pub fn any(&mut self, found: &mut Option<Trace>) -> Result<()> {
        let is_large = !self.is_small()?;
        match &mut self.graph {
            None => self.best_by_solver(found, UNLIMITED)?.proved().map(drop),
            Some(graph) if is_large && self.selection.most_steps.is_none() => {
                any_plan(&mut graph.space)?.map_or(Ok(()), |steps| self.keep(&steps, found))
            }
            Some(_) => self.best(found),
        }
    }

    fn is_small(&mut self) -> Result<bool> {
        self.settles_within(self.run.strategy.few_states())
    }

    /// Whether a breadth-first search meets a goal, or its end, within so many states.
    fn settles_within(&mut self, most_states: usize) -> Result<bool> {
        let steps = self.selection.most_steps.unwrap_or(usize::MAX);
        self.graph.as_mut().map_or(Ok(false), |graph| Frontier::new(graph).settles_within(graph, steps, most_states))
    }

    fn keep(&mut self, steps: &[Step], best: &mut Option<Trace>) -> Result<()> {
        let trace = verify(&mut self.checker, self.selection, steps)?;
        self.run.strategy.publisher.best(Found::Plan(&trace));
        *best = Some(trace);
        Ok(())
    }

    fn best_on_graph(&mut self, best: &mut Option<Trace>) -> Result<()> {
        let Selection { pick, least_steps, most_steps, .. } = self.selection;
        let suits_a_star = least_steps == 0 && (pick == Pick::Shortest || most_steps.is_none());
        let suits_layers = layers::applies(self.plan, &self.selection) && self.is_small()?;
        match &self.graph {
            Some(graph) if suits_a_star && !suits_layers => {
                self.best_by_a_star(AStar::new(graph, pick == Pick::Shortest, most_steps), best)
            }
            _ => self.best_by_listing(best),
        }
    }

    fn best_by_a_star(&mut self, mut search: AStar, best: &mut Option<Trace>) -> Result<()> {
        if let Some((most_states, effort)) = self.run.strategy.solver_turn_for_plan() {
            if self.resume(&mut search, most_states, best)? {
                return Ok(());
            }
            if self.solver_turn(best, effort)? {
                return self.break_ties(best);
            }
        }
        self.resume(&mut search, usize::MAX, best).map(drop)
    }

    /// Takes the first of the selected plans.
    fn best_by_listing(&mut self, best: &mut Option<Trace>) -> Result<()> {
        if let Some((most_states, effort)) = self.run.strategy.solver_turn_for_plan()
            && !self.settles_within(most_states)?
            && self.solver_turn(best, effort)?
        {
            return self.break_ties(best);
        }
        let mut first = None;
        let _ = self.list(&mut |trace| {
            first = Some(trace.steps.clone());
            ENOUGH
        })?;
        first.map_or(Ok(()), |steps| self.keep(&steps, best))?;
        self.break_ties(best)
    }

    /// Says whether the search has ended.
    fn resume(&mut self, search: &mut AStar, most_states: usize, best: &mut Option<Trace>) -> Result<bool> {
        match self.graph.as_mut().map_or(Ok(Outcome::Paused), |graph| search.resume(&mut graph.space, most_states))? {
            Outcome::Plan(steps) => self.keep(&steps, best).map(|()| true),
            Outcome::NoPlan => Ok(true),
            Outcome::Paused => Ok(false),
        }
    }

    /// Says whether the solver has proved its result.
    fn solver_turn(&mut self, best: &mut Option<Trace>, effort: Ticks) -> Result<bool> {
        match attempt(self.best_by_solver(best, effort)) {
            Ok(Some(Best::Proved(_))) => return Ok(true),
            Ok(_) | Err(Stop::Refused(_)) => self.run.strategy.progress().note("back end", "search"),
            Err(stop) => return Err(stop),
        }
        Ok(false)
    }

    fn best_by_solver(&mut self, best: &mut Option<Trace>, effort: Ticks) -> Result<Best> {
        let strategy = &self.run.strategy;
        Planner::new(self.plan, self.selection, strategy, effort)?.best(&mut |steps| {
            self.keep(&steps, best)?;
            if let Some(trace) = best {
                strategy.progress().doing(Activity::BestPlan(trace.cost));
            }
            Ok(())
        })
    }

    /// No plan is shorter than the best, so the cheapest within so many steps is the cheapest of the shortest.
    fn break_ties(&mut self, best: &mut Option<Trace>) -> Result<()> {
        let Some(shortest) = best.as_ref().filter(|_| self.selection.pick == Pick::Shortest && self.plan.has_costs)
        else {
            return Ok(());
        };
        // A plan with a loop would not be among the shortest, unless the bounds ask for its length.
        let allow_repeats = self.selection.allow_repeats || self.selection.least_steps == 0;
        self.selection =
            Selection { pick: Pick::Cheapest, most_steps: Some(shortest.steps.len()), allow_repeats, ..self.selection };
        self.best(best)
    }
}
