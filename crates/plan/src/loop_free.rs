//! Walks the plans that visit no state twice, depth first, never going where the goal is too far away.

use crate::graph::{FAR, Frontier, Graph};
use cmodel_results::{Pick, Selection, Shard};
use cmodel_work::{ENOUGH, Flow, GO_ON, Result, Ticks, UNLIMITED, proceed};
use std::cell::Cell;

/// Takes a plan as its labels, with its cost.
pub type Visit<'v> = &'v mut dyn FnMut(&Graph, &[u32], i128) -> Result<Flow>;

/// The fewest steps from each state to a goal, over the edges that are known.
pub fn distances(graph: &Graph) -> Vec<u32> {
    let states = || 0..graph.size() as u32;
    let mut ends = vec![0; graph.size() + 1];
    for edge in states().flat_map(|state| graph.edges(state)) {
        ends[edge.target as usize + 1] += 1;
    }
    for at in 1..ends.len() {
        ends[at] += ends[at - 1];
    }
    let mut sources = vec![0; ends[graph.size()]];
    let mut free = ends.clone();
    for (state, edge) in states().flat_map(|state| graph.edges(state).iter().map(move |edge| (state, edge))) {
        sources[free[edge.target as usize]] = state;
        free[edge.target as usize] += 1;
    }
    let mut distances: Vec<u32> = states().map(|state| if graph.is_goal(state) { 0 } else { FAR }).collect();
    let mut queue: std::collections::VecDeque<u32> = states().filter(|&state| graph.is_goal(state)).collect();
    while let Some(state) = queue.pop_front().map(|state| state as usize) {
        for &source in &sources[ends[state]..ends[state + 1]] {
            if distances[source as usize] == FAR {
                distances[source as usize] = distances[state] + 1;
                queue.push_back(source);
            }
        }
    }
    distances
}

struct DepthFirst<'a> {
    frontier: Frontier,
    distances: Vec<u32>,
    shard: Option<Shard>,
    /// Whether the last walk may have passed over longer plans.
    is_cut: bool,
    /// No plan may cost more.
    cutoff: &'a Cell<i128>,
    effort: Ticks,
}

pub enum Order {
    ShortestFirst,
    /// The quickest. The walk breaks off after so many steps.
    Any {
        effort: Ticks,
    },
}

impl DepthFirst<'_> {
    /// Visits the plans with so many steps.
    fn between(&mut self, graph: &mut Graph, least: usize, most: usize, visit: Visit) -> Result<Flow> {
        let was_done = self.frontier.is_done() && !self.distances.is_empty();
        self.frontier.advance_to(graph, most)?;
        self.is_cut = !self.frontier.is_done();
        if !graph.has_goal() {
            return GO_ON;
        }
        if graph.is_goal(0) {
            self.is_cut = false;
            let is_ours = self.shard.is_none_or(|shard| shard.holds_plan(&[]));
            return if least == 0 && is_ours { visit(graph, &[], 0) } else { GO_ON };
        }
        if !was_done {
            self.distances = distances(graph);
        }
        let mut path = vec![(0, graph.edges(0).iter(), 0)];
        let mut labels = Vec::new();
        let mut is_on_path = vec![false; graph.size()];
        is_on_path[0] = true;
        while let Some((state, edges, cost)) = path.last_mut() {
            let Some(edge) = edges.next() else {
                is_on_path[*state as usize] = false;
                path.pop();
                labels.pop();
                graph.setup.context.check_interrupt()?;
                continue;
            };
            let Some(effort) = self.effort.checked_sub(1) else { return ENOUGH };
            self.effort = effort;
            let distance = self.distances[edge.target as usize];
            let cost = *cost + i128::from(graph.labels[edge.label as usize].1);
            if distance == FAR || is_on_path[edge.target as usize] || cost > self.cutoff.get() {
                continue;
            }
            if labels.len() + 1 + distance as usize > most {
                self.is_cut = true;
                continue;
            }
            labels.push(edge.label);
            let decides = distance == 0 && labels.len() < Shard::STEPS || labels.len() == Shard::STEPS;
            let is_ours = self
                .shard
                .filter(|_| decides)
                .is_none_or(|shard| shard.holds_plan(&graph.steps(labels.iter().copied())));
            if is_ours && distance > 0 {
                is_on_path[edge.target as usize] = true;
                path.push((edge.target, graph.edges(edge.target).iter(), cost));
                continue;
            }
            if is_ours && labels.len() >= least {
                proceed!(visit(graph, &labels, cost));
            }
            labels.pop();
        }
        GO_ON
    }
}

/// Visits the selected plans of the run's shard.
pub fn each(graph: &mut Graph, selection: Selection, order: Order, visit: Visit) -> Result<Flow> {
    let least = selection.least_steps;
    let most = selection.most_steps.unwrap_or(usize::MAX);
    let cutoff = &Cell::new(i128::MAX);
    let effort = if let Order::Any { effort } = order { effort } else { UNLIMITED };
    let mut walk = DepthFirst {
        frontier: Frontier::new(graph),
        distances: Vec::new(),
        shard: None,
        is_cut: false,
        cutoff,
        effort,
    };
    // Shortest plans come here only if their number of steps is fixed, but the least cost must be found first.
    if selection.pick == Pick::Cheapest {
        proceed!(walk.between(graph, least, most, &mut |_, _, cost| {
            cutoff.set(cost - 1);
            GO_ON
        }));
        cutoff.set(cutoff.get().saturating_add(1));
    }
    walk.shard = graph.setup.shard;
    if let Order::Any { .. } = order {
        return walk.between(graph, least, most, visit);
    }
    for length in least..=most {
        proceed!(walk.between(graph, length, length, visit));
        if !walk.is_cut {
            break;
        }
    }
    GO_ON
}
