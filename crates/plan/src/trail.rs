//! What the searches for one plan share. They keep no edges, only the way back from each state.

use crate::heuristic::Heuristic;
use crate::space::{Edge, Space};
use cmodel_model::typed::Step;
use cmodel_work::Result;

/// Progress is noted after so many expansions.
pub const BATCH: usize = 1 << 12;

/// For each state: the one before it on the way from the start, and the label of the step between them.
#[derive(Default)]
pub struct Parents(pub Vec<Option<Edge>>);

impl Parents {
    pub fn way_to(&self, space: &mut Space, goal: u32) -> Result<Vec<Step>> {
        let mut edges = Vec::new();
        let mut state = goal;
        while let Some(back) = self.0[state as usize] {
            edges.push(Edge { target: state, label: back.label });
            state = back.target;
        }
        edges.reverse();
        space.steps_along(&edges)
    }
}

pub struct Estimator {
    heuristic: Heuristic,
    cells: Vec<i64>,
}

impl Estimator {
    pub fn new(space: &Space, counts_steps: bool) -> Estimator {
        let heuristic = space.grounded().map(|grounded| Heuristic::new(space.plan, grounded, counts_steps));
        Estimator { heuristic: heuristic.unwrap_or_default(), cells: Vec::new() }
    }

    pub fn bound(&mut self, space: &Space, state: u32) -> Option<u64> {
        space.unpack(state, &mut self.cells);
        self.heuristic.bound(space.plan, &self.cells)
    }
}
