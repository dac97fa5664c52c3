//! One plan. A small graph is searched breadth first. On a large one, the tasks of the table's `best_plan` take turns.

use super::unrolled::{Best, Planner};
use super::{Plans, verify};
use crate::auto::table::PlanFinder;
use cmodel_model::check::Trace;
use cmodel_model::typed::Step;
use cmodel_plan::a_star::{AStar, Outcome};
use cmodel_plan::any::any_plan;
use cmodel_plan::both_ends::BothEnds;
use cmodel_plan::graph::{Frontier, Graph};
use cmodel_plan::layers;
use cmodel_plan::space::{Space, TICKS_PER_STATE};
use cmodel_results::{Found, Pick, Selection};
use cmodel_work::progress::Activity;
use cmodel_work::scheduler::Turn;
use cmodel_work::{ENOUGH, Result, Stop, Ticks, UNLIMITED, declined};

enum Search<'a> {
    /// With a reduced space, where there is one. Otherwise it works on the graph's.
    AStar(Box<AStar>, Option<Box<Space<'a>>>),
    BreadthFirst(Frontier),
}

/// How the race for the best plan ends.
enum End {
    /// A search has the best plan, or has shown that there is none.
    Best(Option<Vec<Step>>),
    /// The graph reaches a goal, or all that it can.
    Explored,
    ProvedBySolver,
}

impl End {
    fn of(outcome: Outcome) -> Option<End> {
        match outcome {
            Outcome::Plan(steps) => Some(End::Best(Some(steps))),
            Outcome::NoPlan => Some(End::Best(None)),
            Outcome::Paused => None,
        }
    }
}

impl<'a> Search<'a> {
    fn resume(&mut self, graph: &mut Graph<'a>, most_steps: usize, credit: Ticks) -> Result<Option<End>> {
        let new_states = usize::try_from(credit / TICKS_PER_STATE).unwrap_or(usize::MAX);
        let most_states = graph.size().saturating_add(new_states);
        Ok(match self {
            Search::AStar(search, reduced) => {
                End::of(search.resume(reduced.as_deref_mut().unwrap_or(&mut graph.space), new_states)?)
            }
            Search::BreadthFirst(frontier) => {
                frontier.settles_within(graph, most_steps, most_states)?.then_some(End::Explored)
            }
        })
    }
}

impl<'a> Plans<'a> {
    /// The best plan by the selection's pick; of the shortest, the cheapest. After a stop, `best` may hold one that is
    /// not proved to be.
    pub fn best(&mut self, best: &mut Option<Trace>) -> Result<()> {
        if self.graph.is_some() {
            match self.best_on_graph(best) {
                Err(Stop::OutOfMemory | Stop::Exhausted(_)) if self.run.strategy.unrolls_beside_search() => {
                    self.graph = None
                }
                result => return result,
            }
        }
        self.best_by_solver(best)?;
        self.break_ties(best)
    }

    /// Some plan within the selection's bounds. Its pick must be the shortest, which a small graph then gives.
    pub fn any(&mut self, found: &mut Option<Trace>) -> Result<()> {
        let is_large = !self.is_small()?;
        match &mut self.graph {
            None => self.best_by_solver(found),
            Some(graph) if is_large && self.selection.most_steps.is_none() => {
                let mut reduced = graph.reduced();
                any_plan(reduced.as_mut().unwrap_or(&mut graph.space))?.map_or(Ok(()), |steps| self.keep(&steps, found))
            }
            Some(_) => self.best(found),
        }
    }

    /// Whether a breadth-first search meets a goal, or its end, within a few states.
    fn is_small(&mut self) -> Result<bool> {
        let steps = self.selection.most_steps.unwrap_or(usize::MAX);
        let few = self.run.strategy.knobs.few_states;
        self.graph.as_mut().map_or(Ok(false), |graph| Frontier::new(graph).settles_within(graph, steps, few))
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
        let Some(graph) = &self.graph else { return Ok(()) };
        let mut search = if suits_a_star && !suits_layers {
            let reduced = graph.reduced().map(Box::new);
            let search = AStar::new(reduced.as_deref().unwrap_or(graph), pick == Pick::Shortest, most_steps);
            Search::AStar(search.into(), reduced)
        } else {
            Search::BreadthFirst(Frontier::new(graph))
        };
        match self.race(&mut search, best)? {
            End::Best(steps) => return steps.map_or(Ok(()), |steps| self.keep(&steps, best)),
            End::Explored => self.first_listed(best)?,
            End::ProvedBySolver => {}
        }
        self.break_ties(best)
    }

    fn race(&mut self, search: &mut Search<'a>, best: &mut Option<Trace>) -> Result<End> {
        let strategy = &self.run.strategy;
        let most_steps = self.selection.most_steps.unwrap_or(usize::MAX);
        let mut finders = strategy.knobs.table.best_plan;
        let mut planner = None;
        let graph = self.graph.as_ref().filter(|_| matches!(search, Search::AStar(..)));
        let mut both_ends = graph.and_then(|graph| BothEnds::new(graph, self.selection.most_steps));
        finders.race(&strategy.context, |finder, credit| match (finder, &mut self.graph) {
            (PlanFinder::Search, Some(graph)) => {
                strategy.progress().note("back end", "search");
                Ok(Turn::new(search.resume(graph, most_steps, credit)?, credit))
            }
            (PlanFinder::BothEnds, _) => {
                // Its states are dropped if it fails, to leave the others their memory.
                let Some(mut search) = both_ends.take() else { return declined("the steps can't be undone") };
                strategy.progress().note("back end", "search");
                let outcome = search.resume(credit)?;
                both_ends = Some(search);
                Ok(Turn::new(End::of(outcome), credit))
            }
            (PlanFinder::Unrolling, _) if strategy.unrolls_beside_search() => {
                let planner = match &mut planner {
                    Some(planner) => planner,
                    none => none.insert(Planner::new(self.plan, self.selection, strategy)?),
                };
                let before = planner.solver.spent;
                let is_proved = matches!(self.improve_by(planner, credit, best)?, Best::Proved(_));
                Ok(Turn::new(is_proved.then_some(End::ProvedBySolver), planner.solver.spent - before))
            }
            (PlanFinder::Search | PlanFinder::Unrolling, _) => declined("the back end does not use this method"),
        })
    }

    /// Takes the first of the selected plans.
    fn first_listed(&mut self, best: &mut Option<Trace>) -> Result<()> {
        let mut first = None;
        let _ = self.list(&mut |trace| {
            first = Some(trace.steps.clone());
            ENOUGH
        })?;
        first.map_or(Ok(()), |steps| self.keep(&steps, best))
    }

    fn best_by_solver(&mut self, best: &mut Option<Trace>) -> Result<()> {
        let mut planner = Planner::new(self.plan, self.selection, &self.run.strategy)?;
        self.improve_by(&mut planner, UNLIMITED, best)?.proved().map(drop)
    }

    fn improve_by(&mut self, planner: &mut Planner, effort: Ticks, best: &mut Option<Trace>) -> Result<Best> {
        planner.best(effort, &mut |steps| {
            self.keep(&steps, best)?;
            if let Some(trace) = best {
                self.run.strategy.progress().doing(Activity::BestPlan(trace.cost));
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
