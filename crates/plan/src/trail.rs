//! What the searches for one plan share. They keep no edges, only the way back from each state.

use crate::heuristic::Heuristic;
use crate::space::{Edge, Space};
use cmodel_model::typed::Step;

/// Progress is noted after so many expansions.
pub const BATCH: usize = 1 << 12;

/// For each state: the one before it on the way from the start, and the label of the step between them.
#[derive(Default)]
pub struct Parents(pub Vec<Option<Edge>>);

impl Parents {
    pub fn way_to(&self, space: &Space, goal: u32) -> Vec<Step> {
        let back = std::iter::successors(self.0[goal as usize], |edge| self.0[edge.target as usize]);
        let labels: Vec<u32> = back.map(|edge| edge.label).collect();
        space.steps(labels.into_iter().rev())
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
        self.heuristic.bound(&self.cells)
    }
}
