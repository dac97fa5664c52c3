//! A plan's states and the steps between them, as far as they have been asked for.

use super::moves::{self, Moves};
use crate::run::Run;
use cmodel_model::check::PlanChecker;
use cmodel_model::diagnostic::plural;
use cmodel_model::limits::grouped;
use cmodel_model::typed::{Plan, Step};
use cmodel_work::states::{Field, Interner, Packing};
use cmodel_work::{Result, Stop};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub struct Edge {
    pub target: u32,
    /// An index into [`Graph::labels`].
    pub label: u32,
}

const UNEXPANDED: (u32, u32) = (1, 0);

/// The states that are known, numbered from 0 in the order in which they were met.
struct States<'a> {
    checker: PlanChecker<'a>,
    /// For each cell: its least value, and where its distance from that is kept.
    fields: Vec<(i64, Field)>,
    packed: Interner,
    is_goal: Vec<bool>,
    has_goal: bool,
    /// Where each state's edges lie.
    spans: Vec<(u32, u32)>,
    key: Vec<u64>,
}

impl<'a> States<'a> {
    fn new(plan: &'a Plan) -> Self {
        let mut packing = Packing::default();
        let bits = |lo: i64, hi: i64| (hi.abs_diff(lo) | 1).ilog2() + 1;
        let fields = plan
            .state
            .domains
            .iter()
            .map(|domain| (domain.lo(), packing.allocate(bits(domain.lo(), domain.hi()))))
            .collect();
        States {
            checker: PlanChecker::new(plan),
            fields,
            packed: Interner::new(packing.words(), 0),
            is_goal: Vec::new(),
            has_goal: false,
            spans: Vec::new(),
            key: vec![0; packing.words()],
        }
    }

    /// `None` if the state breaks a rule.
    fn number(&mut self, state: &[i64]) -> Option<u32> {
        for (&(lo, field), value) in self.fields.iter().zip(state) {
            field.set(&mut self.key, value.abs_diff(lo));
        }
        if let Some(known) = self.packed.find(&self.key) {
            return Some(known);
        }
        self.checker.allowed(state).ok()?;
        let (number, is_goal) = (self.packed.intern(&self.key), self.checker.is_goal(state));
        self.is_goal.push(is_goal);
        self.has_goal |= is_goal;
        // A plan ends in the first goal that it meets.
        self.spans.push(if is_goal { (0, 0) } else { UNEXPANDED });
        Some(number)
    }
}

pub struct Graph<'a> {
    /// Steps, each with its cost.
    pub labels: Vec<(Step, i64)>,
    pub run: &'a Run,
    states: States<'a>,
    edges: Vec<Edge>,
    label_numbers: FxHashMap<Step, Vec<(i64, u32)>>,
    moves: Box<dyn Moves + 'a>,
}

impl<'a> Graph<'a> {
    /// The start is state 0, unless it breaks a rule: then there are no states.
    pub fn new(plan: &'a Plan, run: &'a Run) -> Self {
        let mut states = States::new(plan);
        states.number(&plan.start);
        let (labels, edges, label_numbers) = Default::default();
        Graph { labels, run, states, edges, label_numbers, moves: moves::for_strategy(plan, &run.strategy) }
    }

    pub fn size(&self) -> usize {
        self.states.spans.len()
    }

    pub fn is_goal(&self, state: u32) -> bool {
        self.states.is_goal[state as usize]
    }

    pub fn has_goal(&self) -> bool {
        self.states.has_goal
    }

    pub fn state(&self, state: u32) -> Vec<i64> {
        let key = self.states.packed.state(state);
        self.states.fields.iter().map(|&(lo, field)| lo.wrapping_add_unsigned(field.get(key))).collect()
    }

    /// None until the state has been expanded.
    pub fn edges(&self, state: u32) -> &[Edge] {
        let (start, end) = self.states.spans[state as usize];
        self.edges.get(start as usize..end as usize).unwrap_or(&[])
    }

    pub fn steps(&self, labels: impl IntoIterator<Item = u32>) -> Vec<Step> {
        labels.into_iter().map(|label| self.labels[label as usize].0.clone()).collect()
    }

    pub fn note_progress(&self, none_within: Option<usize>) {
        let progress = self.run.strategy.progress();
        progress.note("states", self.size());
        progress.notes().activity = Some(format!("{} states", grouped(self.size())));
        if let Some(steps) = none_within {
            progress.notes().known = Some(format!("no plan within {}", plural(steps, "step")));
        }
    }

    /// Checks that so many more bytes fit beside the graph.
    pub fn fit(&self, bytes: usize) -> Result<()> {
        // A walk over the graph needs about as much again for each state and edge.
        let own = self.states.packed.bytes() + 32 * self.size() + 12 * self.edges.len() + 200 * self.labels.len();
        if own.saturating_add(bytes) > self.run.strategy.context.resources.memory {
            Err(Stop::OutOfMemory)
        } else if self.edges.len() > 1 << 31 {
            Err(Stop::Exhausted("the search is past 2^31 steps between states, whatever its memory"))
        } else {
            self.run.strategy.context.check_interrupt()
        }
    }

    pub fn expand(&mut self, state: u32) -> Result<()> {
        if self.states.spans[state as usize] != UNEXPANDED {
            return Ok(());
        }
        self.fit(0)?;
        let (start, values, most_edges) =
            (self.edges.len(), self.state(state), self.run.strategy.context.resources.memory / 64);
        self.moves.from(&values, &mut |step, cost, next| {
            let Some(target) = self.states.number(next) else { return Ok(()) };
            let known = self.label_numbers.get(step).and_then(|costs| costs.iter().find(|known| known.0 == cost));
            let label = known.map(|known| known.1).unwrap_or_else(|| {
                self.label_numbers.entry(step.clone()).or_default().push((cost, self.labels.len() as u32));
                self.labels.push((step.clone(), cost));
                self.labels.len() as u32 - 1
            });
            self.edges.try_reserve(1).map_err(|_| Stop::NO_MEMORY)?;
            self.edges.push(Edge { target, label });
            if 4 * (self.edges.len() - start) > most_edges { Err(Stop::OutOfMemory) } else { Ok(()) }
        })?;
        self.states.spans[state as usize] = (start as u32, self.edges.len() as u32);
        Ok(())
    }
}

/// Expands a graph breadth first.
pub struct Frontier {
    /// The fewest steps to each state, for those that have been reached.
    pub depths: Vec<u32>,
    pub depth: usize,
    states: Vec<u32>,
}

pub const FAR: u32 = u32::MAX;

impl Frontier {
    pub fn new(graph: &Graph) -> Frontier {
        let states: Vec<u32> = (0..graph.size().min(1) as u32).collect();
        Frontier { depths: vec![0; states.len()], depth: 0, states }
    }

    /// Whether every state that can be reached has been expanded.
    pub fn is_done(&self) -> bool {
        self.states.is_empty()
    }

    /// Searches for a goal within so many steps. False if the graph grew past `most_states` before that was settled.
    pub fn settles_within(&mut self, graph: &mut Graph, steps: usize, most_states: usize) -> Result<bool> {
        while !graph.has_goal() && self.depth < steps && !self.is_done() {
            for &state in &self.states {
                if graph.size() > most_states {
                    return Ok(graph.has_goal());
                }
                graph.expand(state)?;
            }
            self.advance_to(graph, self.depth + 1)?;
        }
        Ok(true)
    }

    /// Reaches every state within so many steps.
    pub fn advance_to(&mut self, graph: &mut Graph, depth: usize) -> Result<()> {
        while self.depth < depth && !self.is_done() {
            self.depth += 1;
            for state in std::mem::take(&mut self.states) {
                graph.expand(state)?;
                self.depths.resize(graph.size(), FAR);
                for edge in graph.edges(state) {
                    if self.depths[edge.target as usize] == FAR {
                        self.depths[edge.target as usize] = self.depth as u32;
                        self.states.push(edge.target);
                    }
                }
            }
            graph.note_progress((!graph.has_goal()).then_some(self.depth));
        }
        Ok(())
    }
}
