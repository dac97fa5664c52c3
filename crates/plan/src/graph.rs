//! A plan's states and the steps between them, as far as they have been asked for.

use crate::setup::Setup;
use crate::space::{Edge, Space};
use cmodel_model::typed::Plan;
use cmodel_work::{Result, Stop};

const UNEXPANDED: (u32, u32) = (1, 0);

pub struct Graph<'a> {
    pub space: Space<'a>,
    edges: Vec<Edge>,
    /// Where each state's edges lie.
    spans: Vec<(u32, u32)>,
}

impl<'a> std::ops::Deref for Graph<'a> {
    type Target = Space<'a>;

    fn deref(&self) -> &Space<'a> {
        &self.space
    }
}

impl<'a> Graph<'a> {
    pub fn new(plan: &'a Plan, setup: Setup<'a>) -> Self {
        Graph { space: Space::new(plan, setup), edges: Vec::new(), spans: Vec::new() }
    }

    pub fn state(&self, state: u32) -> Vec<i64> {
        let mut cells = Vec::new();
        self.unpack(state, &mut cells);
        cells
    }

    /// None until the state has been expanded.
    pub fn edges(&self, state: u32) -> &[Edge] {
        let (start, end) = self.spans.get(state as usize).copied().unwrap_or(UNEXPANDED);
        self.edges.get(start as usize..end as usize).unwrap_or(&[])
    }

    /// Checks that so many more bytes fit beside the graph.
    pub fn fit(&self, bytes: usize) -> Result<()> {
        if self.edges.len() > 1 << 31 {
            return Err(Stop::Exhausted("the search is past 2^31 steps between states, whatever its memory"));
        }
        // A walk over the graph needs about as much again for each state and edge.
        self.space.fit(bytes.saturating_add(32 * self.size() + 12 * self.edges.len()))
    }

    pub fn expand(&mut self, state: u32) -> Result<()> {
        self.spans.resize(self.size(), UNEXPANDED);
        if self.spans[state as usize] == UNEXPANDED {
            self.fit(0)?;
            let start = self.edges.len();
            self.space.expand(state, &mut self.edges)?;
            self.spans[state as usize] = (start as u32, self.edges.len() as u32);
        }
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
