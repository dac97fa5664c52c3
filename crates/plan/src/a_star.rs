//! The best plan, by A*.

use crate::space::{Edge, Space};
use crate::trail::{BATCH, Estimator, Parents};
use cmodel_model::typed::Step;
use cmodel_work::progress::Proved;
use cmodel_work::{Result, declined};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// What is to be least, and what breaks its ties: the steps and then their cost, or the other way round.
type Weight = [u64; 2];

const UNREACHED: Weight = [u64::MAX; 2];

pub enum Outcome {
    Plan(Vec<Step>),
    NoPlan,
    Paused,
}

pub struct AStar {
    counts_steps: bool,
    /// No plan may weigh more.
    cutoff: u64,
    estimator: Estimator,
    weights: Vec<Weight>,
    parents: Parents,
    /// By the estimated weight, and then by nearness to the goal.
    open: BinaryHeap<Reverse<(Weight, u32, u32)>>,
    is_closed: Vec<bool>,
}

impl AStar {
    /// There can be a bound on the steps only if they are what counts.
    pub fn new(space: &Space, counts_steps: bool, most_steps: Option<usize>) -> AStar {
        let cutoff = most_steps.map_or(u64::MAX, |steps| steps as u64);
        let estimator = Estimator::new(space, counts_steps);
        let mut search = AStar {
            counts_steps,
            cutoff,
            estimator,
            weights: Vec::new(),
            parents: Parents::default(),
            open: BinaryHeap::new(),
            is_closed: Vec::new(),
        };
        if space.size() > 0 {
            search.reach(space, 0, [0, 0], None);
        }
        search
    }

    fn reach(&mut self, space: &Space, state: u32, weight: Weight, parent: Option<Edge>) {
        if self.weights.len() < space.size() {
            self.weights.resize(space.size(), UNREACHED);
            self.parents.0.resize(space.size(), None);
            self.is_closed.resize(space.size(), false);
        }
        if weight >= self.weights[state as usize] {
            return;
        }
        self.weights[state as usize] = weight;
        self.parents.0[state as usize] = parent;
        // States of one orbit can have different bounds, so in a reduced space a better way may turn up late.
        self.is_closed[state as usize] = false;
        if let Some(bound) =
            self.estimator.bound(space, state).filter(|bound| weight[0].saturating_add(*bound) <= self.cutoff)
        {
            self.open.push(Reverse((
                [weight[0].saturating_add(bound), weight[1]],
                bound.min(u32::MAX.into()) as u32,
                state,
            )));
        }
    }

    /// Pauses once the space has grown by more than so many states.
    pub fn resume(&mut self, space: &mut Space, new_states: usize) -> Result<Outcome> {
        let most_states = space.size().saturating_add(new_states);
        let mut edges = Vec::new();
        let mut expanded = 0;
        while space.size() <= most_states {
            let Some(Reverse(([least, _], _, state))) = self.open.pop() else { return Ok(Outcome::NoPlan) };
            if std::mem::replace(&mut self.is_closed[state as usize], true) {
                continue;
            }
            if expanded % BATCH == 0 || space.is_goal(state) {
                self.note_progress(space, least);
            }
            if space.is_goal(state) {
                return self.parents.way_to(space, state).map(Outcome::Plan);
            }
            expanded += 1;
            space.fit(32 * self.weights.len() + 24 * self.open.len())?;
            edges.clear();
            space.expand(state, &mut edges)?;
            let before = self.weights[state as usize];
            for &Edge { target, label } in &edges {
                let cost = if space.plan.has_costs { space.cost(label) as u64 } else { 0 };
                let step = if self.counts_steps { [1, cost] } else { [cost, 1] };
                let [Some(first), Some(second)] = [0, 1].map(|at| before[at].checked_add(step[at])) else {
                    return declined("a plan's cost leaves 64 bits");
                };
                self.reach(space, target, [first, second], Some(Edge { target: state, label }));
            }
        }
        Ok(Outcome::Paused)
    }

    fn note_progress(&self, space: &Space, least: u64) {
        space.note_progress((least as usize).checked_sub(1).filter(|_| self.counts_steps));
        if !self.counts_steps {
            space.setup.context.progress.proved(Proved::NoPlanCheaperThan(least));
        }
    }
}
