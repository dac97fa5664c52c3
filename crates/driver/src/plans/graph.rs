//! A plan's states and the steps between them, as far as they have been asked for.

use super::moves::{self, Moves};
use crate::run::Run;
use crate::stop::{Result, Stop};
use cmodel_model::check::PlanChecker;
use cmodel_model::typed::{Plan, Step};
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

#[derive(Clone, Copy)]
pub struct Edge {
    pub target: u32,
    /// An index into [`Graph::labels`].
    pub label: u32,
}

/// States as words, each cell in as few bits as its domain needs.
struct Packing {
    /// For each cell: its least value, word, shift and mask.
    fields: Vec<(i64, usize, u32, u64)>,
    words: usize,
}

impl Packing {
    fn new(plan: &Plan) -> Packing {
        let (mut fields, mut word, mut shift) = (Vec::new(), 0, 0);
        for domain in &plan.state.domains {
            let bits = (domain.hi().abs_diff(domain.lo()) | 1).ilog2() + 1;
            if shift + bits > 64 {
                (word, shift) = (word + 1, 0);
            }
            fields.push((domain.lo(), word, shift, u64::MAX >> (64 - bits)));
            shift += bits;
        }
        Packing { fields, words: word + 1 }
    }

    fn pack(&self, state: &[i64], key: &mut [u64]) {
        key.fill(0);
        self.fields
            .iter()
            .zip(state)
            .for_each(|(&(lo, word, shift, _), value)| key[word] |= value.abs_diff(lo) << shift);
    }
}

const UNEXPANDED: (u32, u32) = (1, 0);

/// The states that are known, numbered from 0 in the order in which they were met.
struct States<'a> {
    checker: PlanChecker<'a>,
    packing: Packing,
    keys: Vec<u64>,
    numbers: HashTable<u32>,
    is_goal: Vec<bool>,
    has_goal: bool,
    /// Where each state's edges lie.
    spans: Vec<(u32, u32)>,
    key: Vec<u64>,
}

impl States<'_> {
    /// `None` if the state breaks a rule.
    fn number(&mut self, state: &[i64]) -> Option<u32> {
        self.packing.pack(state, &mut self.key);
        let (words, hash) = (self.packing.words, FxBuildHasher.hash_one(&self.key[..]));
        if let Some(&known) =
            self.numbers.find(hash, |&number| self.keys[number as usize * words..][..words].iter().eq(&self.key))
        {
            return Some(known);
        }
        self.checker.allowed(state).ok()?;
        let (number, is_goal) = (self.spans.len() as u32, self.checker.is_goal(state));
        self.keys.extend(&self.key);
        self.numbers.insert_unique(hash, number, |&other| {
            FxBuildHasher.hash_one(&self.keys[other as usize * words..][..words])
        });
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
    /// Past this many states, expanding one runs out of effort.
    pub most_states: usize,
    pub run: &'a Run,
    states: States<'a>,
    edges: Vec<Edge>,
    label_numbers: FxHashMap<Step, Vec<(i64, u32)>>,
    moves: Box<dyn Moves + 'a>,
}

impl<'a> Graph<'a> {
    /// The start is state 0, unless it breaks a rule: then there are no states.
    pub fn new(plan: &'a Plan, run: &'a Run) -> Self {
        let (packing, (keys, numbers, is_goal, has_goal, spans)) = (Packing::new(plan), Default::default());
        let mut states = States {
            checker: PlanChecker::new(plan),
            key: vec![0; packing.words],
            packing,
            keys,
            numbers,
            is_goal,
            has_goal,
            spans,
        };
        states.number(&plan.start);
        let (labels, edges, label_numbers) = Default::default();
        Graph { labels, most_states: usize::MAX, run, states, edges, label_numbers, moves: moves::for_run(plan, run) }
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
        let key = &self.states.keys[state as usize * self.states.packing.words..];
        self.states
            .packing
            .fields
            .iter()
            .map(|&(lo, word, shift, mask)| lo.wrapping_add_unsigned(key[word] >> shift & mask))
            .collect()
    }

    /// None until the state has been expanded.
    pub fn edges(&self, state: u32) -> &[Edge] {
        let (start, end) = self.states.spans[state as usize];
        self.edges.get(start as usize..end as usize).unwrap_or(&[])
    }

    pub fn steps(&self, labels: impl IntoIterator<Item = u32>) -> Vec<Step> {
        labels.into_iter().map(|label| self.labels[label as usize].0.clone()).collect()
    }

    /// Checks that so many more bytes fit beside the graph.
    pub fn fit(&self, bytes: usize) -> Result<()> {
        // A walk over the graph needs about as much again for each state and edge.
        let own = 8 * self.states.keys.len() + 48 * self.size() + 12 * self.edges.len() + 200 * self.labels.len();
        if own.saturating_add(bytes) > self.run.memory {
            Err(Stop::OutOfMemory)
        } else if self.edges.len() > 1 << 31 {
            Err(Stop::Exhausted("the search is past 2^31 steps between states, whatever its memory"))
        } else {
            self.run.go_on()
        }
    }

    pub fn expand(&mut self, state: u32) -> Result<()> {
        if self.states.spans[state as usize] != UNEXPANDED {
            return Ok(());
        }
        self.fit(0)?;
        if self.size() > self.most_states {
            return Err(Stop::OutOfEffort);
        }
        let (start, values, most_edges) = (self.edges.len(), self.state(state), self.run.memory / 64);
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
            super::note_progress(graph, (!graph.has_goal()).then_some(self.depth));
        }
        Ok(())
    }
}
