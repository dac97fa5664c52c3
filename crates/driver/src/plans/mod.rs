//! Finding, listing and counting plans, either on the graph of states or by unrolling them for a solver.

pub mod graph;
mod layers;
mod loop_free;
mod moves;
pub mod tree;
mod unrolled;

use crate::engine;
use crate::random::Random;
use crate::run::{Backend, Incumbent, Pick, Run, Selection, Shard};
use crate::solver::{Ticks, UNLIMITED};
use crate::stop::{Result, Stop, attempt, completed, declined};
use cmodel_encode::flat::Flat;
use cmodel_encode::ground::Unrolling;
use cmodel_model::check::{PlanChecker, Trace};
use cmodel_model::diagnostic::plural;
use cmodel_model::limits::grouped;
use cmodel_model::typed::{Plan, Step};
use graph::Graph;
use layers::Layers;
use num_bigint::BigUint;
use num_traits::Zero;
use unrolled::Planner;

/// A plan's shard follows from so many of its first steps.
const SHARD_STEPS: usize = 8;

/// When `auto` has seen so many states and no plan, it lets a solver have a turn with this effort.
const SECOND_OPINION: (usize, Ticks) = (2_000_000, 100_000_000);

fn is_in(shard: Shard, steps: &[Step]) -> bool {
    let numbers =
        steps.iter().take(SHARD_STEPS).flat_map(|step| step.choices.iter().copied().chain([step.action as i64]));
    shard.scatter(numbers) == shard.index
}

fn note_progress(graph: &Graph, none_within: Option<usize>) {
    graph.run.journal.note("states", graph.size());
    let mut pages = graph.run.journal.pages();
    pages.activity = Some(format!("{} states", grouped(graph.size())));
    if let Some(steps) = none_within {
        pages.known = Some(format!("no plan within {}", plural(steps, "step")));
    }
}

/// The set of plans that a command ranges over.
pub struct Plans<'a> {
    plan: &'a Plan,
    run: &'a Run,
    selection: Selection,
    checker: PlanChecker<'a>,
    /// `None` where a solver does the work.
    graph: Option<Graph<'a>>,
}

impl<'a> Plans<'a> {
    pub fn new(plan: &'a Plan, selection: Selection, run: &'a Run) -> Result<Self> {
        if run.backend == Backend::Diagram {
            return declined(
                "the diagram back end counts models; for plans, `--backend search` counts without listing",
            );
        }
        if run.up_to_symmetry {
            return declined("`--up-to-symmetry` is for balloon files");
        }
        if selection.allow_repeats && selection.most_steps.is_none() {
            return declined("with repeats there may be no end to the plans: add `--steps K` or `--max-steps K`");
        }
        let graph = matches!(run.backend, Backend::Auto | Backend::Search).then(|| Graph::new(plan, run));
        run.journal.note("back end", "search");
        // Without costs every step costs 1.
        let pick = if selection.pick == Pick::Cheapest && !plan.has_costs { Pick::Shortest } else { selection.pick };
        Ok(Plans { plan, run, selection: Selection { pick, ..selection }, checker: PlanChecker::new(plan), graph })
    }

    /// Works on the graph whatever the back end. A solver then finds the steps out of each state.
    pub fn on_graph(mut self) -> Self {
        self.run.journal.note("back end", self.run.backend.name());
        self.graph = self.graph.or_else(|| Some(Graph::new(self.plan, self.run)));
        self
    }

    /// Gives some of the plans: enough that all plans begin with the steps that these begin with, and two if there are.
    pub fn outermost(&mut self, sink: &mut dyn FnMut(&Trace) -> Result<()>) -> Result<()> {
        let Some(graph) = self.graph.as_mut().filter(|_| layers::applies(&self.selection)) else {
            return self.list(sink);
        };
        let layers = Layers::new(graph, self.selection)?;
        let ways = layers.ways(graph, None, true)?;
        let total = ways.total();
        for number in [1u8.into(), total.clone()].into_iter().take(total.bits() as usize) {
            sink(&verify(&mut self.checker, self.selection, &layers.plan(graph, &ways, number - 1u8)?)?)?;
        }
        Ok(())
    }

    /// The best plan by the selection's pick. After a stop, `best` may hold one that is not proved to be.
    pub fn best(&mut self, best: &mut Option<Trace>) -> Result<()> {
        let Plans { plan, run, selection, .. } = *self;
        let mut checker = PlanChecker::new(plan);
        let mut unroll = |best: &mut Option<Trace>, effort| {
            let mut improved = |steps: Vec<Step>| {
                let trace = verify(&mut checker, selection, &steps)?;
                run.journal.pages().activity = Some(format!("best so far: {}", trace.cost));
                run.journal.pages().incumbent = Some(Incumbent::Plan(trace.clone()));
                *best = Some(trace);
                Ok(())
            };
            Planner::new(plan, selection, run, effort)?.best(&mut improved).map(|_| ())
        };
        for most_states in [if run.backend == Backend::Auto { SECOND_OPINION.0 } else { usize::MAX }, usize::MAX] {
            let Some(graph) = &mut self.graph else { break };
            graph.most_states = most_states;
            run.journal.note("back end", "search");
            let mut keep = |trace: &Trace| {
                run.journal.pages().incumbent = Some(Incumbent::Plan(trace.clone()));
                *best = Some(trace.clone());
                Err(Stop::Enough)
            };
            match completed(self.list(&mut keep)) {
                Err(Stop::OutOfEffort) => match attempt(unroll(best, SECOND_OPINION.1)) {
                    Ok(None) | Err(Stop::Refused(_)) => {}
                    settled => return settled.map(|_| ()),
                },
                Err(Stop::OutOfMemory | Stop::Exhausted(_)) if run.backend == Backend::Auto => self.graph = None,
                result => return result.map(|_| ()),
            }
        }
        unroll(best, UNLIMITED)
    }

    fn each_length(&self, visit: &mut dyn FnMut(&Flat, &Unrolling) -> Result<()>) -> Result<()> {
        let planner = || Planner::new(self.plan, self.selection, self.run, UNLIMITED);
        if self.selection.pick != Pick::Cheapest {
            return planner()?.each_length(None, visit);
        }
        planner()?.best(&mut |_| Ok(()))?.map_or(Ok(()), |cost| planner()?.each_length(Some(cost), visit))
    }

    /// Each plan once, the shortest first.
    pub fn list(&mut self, sink: &mut dyn FnMut(&Trace) -> Result<()>) -> Result<()> {
        let (run, selection, mut checker) = (self.run, self.selection, PlanChecker::new(self.plan));
        let mut give = |steps: &[Step]| {
            run.go_on()?;
            if run.shard.is_none_or(|shard| is_in(shard, steps)) {
                sink(&verify(&mut checker, selection, steps)?)
            } else {
                Ok(())
            }
        };
        let Some(graph) = &mut self.graph else {
            return self.each_length(&mut |flat, unrolling| {
                engine::list(flat, run, engine::whole, &mut |values| give(&unrolling.decode(values)))
            });
        };
        if !layers::applies(&selection) {
            return loop_free::each(graph, selection, true, &mut |graph, labels, _| {
                give(&graph.steps(labels.iter().copied()))
            });
        }
        let layers = Layers::new(graph, selection)?;
        for length in layers.lengths(graph) {
            let ways = layers.ways(graph, Some(length), true)?;
            let (mut number, total) = (BigUint::ZERO, ways.total());
            while number < total {
                give(&layers.plan(graph, &ways, number.clone())?)?;
                number += 1u8;
            }
        }
        Ok(())
    }

    pub fn count(&mut self) -> Result<BigUint> {
        let (run, selection, mut listed) = (self.run, self.selection, 0u64);
        let mut tick = || {
            listed += 1;
            run.journal.saw(listed);
            Ok(())
        };
        match &mut self.graph {
            Some(graph) if !layers::applies(&selection) => {
                loop_free::each(graph, selection, false, &mut |_, _, _| tick())?
            }
            Some(graph) if run.shard.is_none() => {
                return Ok(Layers::new(graph, selection)?.ways(graph, None, false)?.total());
            }
            _ => self.list(&mut |_| tick())?,
        }
        Ok(listed.into())
    }

    pub fn draw(&mut self, draws: u64, random: &mut Random, sink: &mut dyn FnMut(&Trace) -> Result<()>) -> Result<()> {
        let (selection, run) = (self.selection, self.run);
        let Some(graph) = self.graph.as_mut().filter(|_| layers::applies(&selection) && run.shard.is_none()) else {
            return random.draw_by_listing((&self.count()?, draws), &mut |sink| self.list(sink), sink);
        };
        let layers = Layers::new(graph, selection)?;
        let ways = layers.ways(graph, None, true)?;
        for _ in (0..draws).take_while(|_| !ways.total().is_zero()) {
            run.go_on()?;
            sink(&verify(&mut self.checker, selection, &layers.plan(graph, &ways, random.below(&ways.total()))?)?)?;
        }
        Ok(())
    }
}

/// Replays a plan through the checker, and holds it to the selection's bounds.
pub fn verify(checker: &mut PlanChecker, selection: Selection, steps: &[Step]) -> Result<Trace> {
    let (trace, verdict) = checker.replay(steps);
    let has_repeats = || trace.states.iter().collect::<rustc_hash::FxHashSet<_>>().len() < trace.states.len();
    let is_within = (selection.least_steps..=selection.most_steps.unwrap_or(usize::MAX)).contains(&steps.len());
    if verdict.is_err() || !is_within || !selection.allow_repeats && has_repeats() {
        return Err(Stop::Internal("the checker rejected a plan".into()));
    }
    Ok(trace)
}
