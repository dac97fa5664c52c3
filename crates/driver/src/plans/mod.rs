//! Finding, listing and counting plans, either on the graph of states or by unrolling them for a solver.

pub mod claims;
mod one;
mod unrolled;

use crate::auto::table::PlanCounter;
use crate::listing::cubes::whole;
use crate::run::Run;
use cmodel_count::Distribution;
use cmodel_encode::flat::Flat;
use cmodel_encode::ground::Unrolling;
use cmodel_model::check::{PlanChecker, Trace};
use cmodel_model::typed::{Plan, Step};
use cmodel_plan::graph::Graph;
use cmodel_plan::layers::{self, Layers};
use cmodel_plan::{loop_free, simple};
use cmodel_results::{Pick, PlanMeasure, Selection};
use cmodel_work::random::Random;
use cmodel_work::scheduler::Turn;
use cmodel_work::{Flow, GO_ON, Reasoner, Result, Sink, Stop, UNLIMITED, Usage, declined, proceed};
use num_bigint::BigUint;
use num_traits::Zero;
use unrolled::Planner;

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
        let walks_states = run.strategy.walks_states()?;
        if run.question.up_to_symmetry {
            return declined(Usage::NoSymmetry);
        }
        if selection.allow_repeats && selection.most_steps.is_none() {
            return declined(Usage::RepeatsNeedBound);
        }
        let graph = walks_states.then(|| Graph::new(plan, run.search_setup()));
        run.strategy.progress().note("back end", "search");
        if walks_states {
            run.strategy.context.ledger.record_proof(Reasoner::Search);
        }
        // Without costs every step costs 1.
        let pick = if selection.pick == Pick::Cheapest && !plan.has_costs { Pick::Shortest } else { selection.pick };
        Ok(Plans { plan, run, selection: Selection { pick, ..selection }, checker: PlanChecker::new(plan), graph })
    }

    /// Works on the graph whatever the back end. A solver then finds the steps out of each state.
    pub fn on_graph(mut self) -> Self {
        self.run.strategy.progress().note("back end", self.run.strategy.backend.name());
        self.graph = self.graph.or_else(|| Some(Graph::new(self.plan, self.run.search_setup())));
        self
    }

    /// Gives some of the plans: enough that all plans begin with the steps that these begin with, and two if there are.
    pub fn outermost(&mut self, sink: Sink<Trace>) -> Result<Flow> {
        let Some(graph) = self.graph.as_mut().filter(|_| layers::applies(self.plan, &self.selection)) else {
            return self.list(sink);
        };
        let layers = Layers::new(graph, self.selection)?;
        let ways = layers.ways(graph, None, true)?;
        let total = ways.total();
        let mut give =
            |number: BigUint| sink(&verify(&mut self.checker, self.selection, &layers.plan(graph, &ways, number)?)?);
        if total.is_zero() {
            return GO_ON;
        }
        proceed!(give(BigUint::ZERO));
        let last = total - 1u8;
        if last.is_zero() { GO_ON } else { give(last) }
    }

    fn each_length(&self, visit: &mut dyn FnMut(&Flat, &Unrolling) -> Result<Flow>) -> Result<Flow> {
        let planner = || Planner::new(self.plan, self.selection, &self.run.strategy);
        if self.selection.pick != Pick::Cheapest {
            return planner()?.each_length(None, visit);
        }
        let Some(cost) = planner()?.best(UNLIMITED, &mut |_| Ok(()))?.proved()? else { return GO_ON };
        planner()?.each_length(Some(cost), visit)
    }

    /// Each plan once, the shortest first.
    pub fn list(&mut self, sink: Sink<Trace>) -> Result<Flow> {
        let run = self.run;
        let selection = self.selection;
        let mut checker = PlanChecker::new(self.plan);
        let mut give = |steps: &[Step]| {
            run.strategy.context.check_interrupt()?;
            if run.question.shard.is_none_or(|shard| shard.holds_plan(steps)) {
                sink(&verify(&mut checker, selection, steps)?)
            } else {
                GO_ON
            }
        };
        let Some(graph) = &mut self.graph else {
            return self.each_length(&mut |flat, unrolling| {
                run.strategy.list(flat, whole, &mut |values| give(&unrolling.decode(values)))
            });
        };
        if !layers::applies(self.plan, &selection) {
            return loop_free::each(graph, selection, loop_free::Order::ShortestFirst, &mut |graph, labels, _| {
                give(&graph.steps(labels.iter().copied()))
            });
        }
        let layers = Layers::new(graph, selection)?;
        for length in layers.lengths(graph) {
            let ways = layers.ways(graph, Some(length), true)?;
            let mut number = BigUint::ZERO;
            let total = ways.total();
            while number < total {
                proceed!(give(&layers.plan(graph, &ways, number.clone())?));
                number += 1u8;
            }
        }
        GO_ON
    }

    pub fn count(&mut self) -> Result<BigUint> {
        Ok(self.count_by(None)?.total())
    }

    /// Without a measure, all plans have the value 0.
    pub fn count_by(&mut self, measure: Option<PlanMeasure>) -> Result<Distribution> {
        let run = self.run;
        let selection = self.selection;
        match (&mut self.graph, measure) {
            (Some(graph), _) if !layers::applies(self.plan, &selection) => {
                return count_loop_free(graph, selection, measure, run);
            }
            (Some(graph), Some(measure)) if run.question.shard.is_none() => {
                return Layers::new(graph, selection)?.count_by(graph, |cost| measure.of(1, cost));
            }
            (Some(graph), None) if run.question.shard.is_none() => {
                return Ok(Distribution::single(0, Layers::new(graph, selection)?.ways(graph, None, false)?.total()));
            }
            _ => {}
        }
        let mut counts = Distribution::default();
        let mut listed = 0;
        let _ = self.list(&mut |trace| {
            listed += 1;
            run.strategy.progress().saw(listed);
            counts.add(measure.map_or(0, |measure| measure.of(trace.steps.len(), trace.cost)), 1u8.into());
            GO_ON
        })?;
        Ok(counts)
    }

    /// The sink says when it has had its draws.
    pub fn draw(&mut self, draws: u64, random: &mut Random, sink: Sink<Trace>) -> Result<Flow> {
        let selection = self.selection;
        let run = self.run;
        let is_layered = layers::applies(self.plan, &self.selection);
        if let Some(graph) = self.graph.as_mut().filter(|_| !is_layered) {
            let mut give = |steps: &[Step]| sink(&verify(&mut self.checker, selection, steps)?);
            let are_few =
                simple::count_by_listing(graph, selection, None, run.strategy.knobs.listing_before_draws)?.is_some();
            if !are_few && let Some(flow) = simple::draw_by_parts(graph, selection, draws, random, &mut give)? {
                return Ok(flow);
            }
        }
        let Some(graph) = self.graph.as_mut().filter(|_| is_layered && run.question.shard.is_none()) else {
            return random.draw_by_listing((&self.count()?, draws), &mut |sink| self.list(sink), sink);
        };
        let layers = Layers::new(graph, selection)?;
        let ways = layers.ways(graph, None, true)?;
        if ways.total().is_zero() {
            return GO_ON;
        }
        for _ in 0..draws {
            run.strategy.context.check_interrupt()?;
            proceed!(sink(&verify(
                &mut self.checker,
                selection,
                &layers.plan(graph, &ways, random.below(&ways.total()))?
            )?));
        }
        GO_ON
    }
}

/// Each turn starts afresh, which wastes little, since the rounds grow fast.
fn count_loop_free(
    graph: &mut Graph,
    selection: Selection,
    measure: Option<PlanMeasure>,
    run: &Run,
) -> Result<Distribution> {
    let knobs = run.strategy.knobs;
    let mut counters = knobs.table.count_loop_free_plans;
    counters.race(&run.strategy.context, |counter, credit| match counter {
        PlanCounter::Listing => Ok(Turn::new(simple::count_by_listing(graph, selection, measure, credit)?, credit)),
        PlanCounter::Diagram => {
            let counts = simple::count_by_parts(graph, selection, measure, credit)?;
            Ok(Turn::new(counts, credit).weighing(knobs.weight_of_failed_parts))
        }
    })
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
