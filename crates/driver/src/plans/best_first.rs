//! One plan, without keeping the edges: the best by A*, or any by greedy and depth-first search in turn.

use super::heuristic::Heuristic;
use super::space::{Edge, Space};
use cmodel_model::limits::grouped;
use cmodel_model::typed::Step;
use cmodel_work::{Result, declined};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Progress is noted after so many expansions.
const BATCH: usize = 1 << 12;

/// For each state: the one before it on the way from the start, and the label of the step between them.
#[derive(Default)]
struct Parents(Vec<Option<Edge>>);

impl Parents {
    fn way_to(&self, space: &Space, goal: u32) -> Vec<Step> {
        let back = std::iter::successors(self.0[goal as usize], |edge| self.0[edge.target as usize]);
        let labels: Vec<u32> = back.map(|edge| edge.label).collect();
        space.steps(labels.into_iter().rev())
    }
}

struct Estimator {
    heuristic: Heuristic,
    cells: Vec<i64>,
}

impl Estimator {
    fn new(space: &Space, counts_steps: bool) -> Estimator {
        let heuristic = space.grounded().map(|grounded| Heuristic::new(space.plan, grounded, counts_steps));
        Estimator { heuristic: heuristic.unwrap_or_default(), cells: Vec::new() }
    }

    fn bound(&mut self, space: &Space, state: u32) -> Option<u64> {
        space.unpack(state, &mut self.cells);
        self.heuristic.bound(&self.cells)
    }
}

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
    ceiling: u64,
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
        let (weights, parents, open, is_closed) = Default::default();
        let (ceiling, estimator) =
            (most_steps.map_or(u64::MAX, |steps| steps as u64), Estimator::new(space, counts_steps));
        let mut search = AStar { counts_steps, ceiling, estimator, weights, parents, open, is_closed };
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
        (self.weights[state as usize], self.parents.0[state as usize]) = (weight, parent);
        if let Some(bound) =
            self.estimator.bound(space, state).filter(|bound| weight[0].saturating_add(*bound) <= self.ceiling)
        {
            self.open.push(Reverse((
                [weight[0].saturating_add(bound), weight[1]],
                bound.min(u32::MAX.into()) as u32,
                state,
            )));
        }
    }

    /// Pauses once the space has more than so many states.
    pub fn resume(&mut self, space: &mut Space, most_states: usize) -> Result<Outcome> {
        let (mut edges, mut expanded) = (Vec::new(), 0);
        while space.size() <= most_states {
            let Some(Reverse(([least, _], _, state))) = self.open.pop() else { return Ok(Outcome::NoPlan) };
            if std::mem::replace(&mut self.is_closed[state as usize], true) {
                continue;
            }
            if expanded % BATCH == 0 || space.is_goal(state) {
                self.note_progress(space, least);
            }
            if space.is_goal(state) {
                return Ok(Outcome::Plan(self.parents.way_to(space, state)));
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
            space.run.strategy.progress().notes().known = Some(format!("no plan costs less than {least}"));
        }
    }
}

/// Each of the two searches would see every state in the end, so there is no plan once either has run out.
pub fn any_plan(space: &mut Space) -> Result<Option<Vec<Step>>> {
    const GREEDY: u8 = 1;
    const DEPTH_FIRST: u8 = 2;
    if space.size() == 0 || space.is_goal(0) {
        return Ok((space.size() > 0).then(Vec::new));
    }
    let (mut estimator, mut parents, mut seen_by) =
        (Estimator::new(space, true), Parents(vec![None]), vec![GREEDY | DEPTH_FIRST]);
    let (mut queue, mut stack, mut edges) = (BinaryHeap::from([Reverse((0, 0))]), vec![0], Vec::new());
    for turn in 0.. {
        let search = if turn % 2 == 0 { GREEDY } else { DEPTH_FIRST };
        let next = if search == GREEDY { queue.pop().map(|Reverse((_, state))| state) } else { stack.pop() };
        let Some(state) = next else { break };
        if turn % BATCH == 0 {
            space.note_progress(None);
            space.run.strategy.progress().notes().known =
                Some(format!("no goal among {} states", grouped(space.size())));
        }
        space.fit(16 * seen_by.len() + 16 * queue.len() + 4 * stack.len())?;
        edges.clear();
        space.expand(state, &mut edges)?;
        parents.0.resize(space.size(), None);
        seen_by.resize(space.size(), 0);
        for &Edge { target, label } in edges.iter().rev() {
            let seen = &mut seen_by[target as usize];
            if *seen == 0 {
                parents.0[target as usize] = Some(Edge { target: state, label });
            }
            if space.is_goal(target) {
                space.note_progress(None);
                return Ok(Some(parents.way_to(space, target)));
            }
            if std::mem::replace(seen, *seen | search) & search != 0 {
                continue;
            }
            if search == GREEDY {
                queue.extend(estimator.bound(space, target).map(|bound| Reverse((bound, target))));
            } else {
                stack.push(target);
            }
        }
    }
    Ok(None)
}
