//! Counts plans without listing them: for each number of steps, the states that can be reached in just so many.
//!
//! This forgets the way to a state, so it serves where states may repeat, and where the best plans can't repeat one
//! anyway: cutting a loop out makes a plan shorter and cheaper, and keeps it within an upper bound on its steps.

use crate::graph::Graph;
use cmodel_count::Distribution;
use cmodel_model::typed::{Plan, Step};
use cmodel_results::{Pick, Selection};
use cmodel_work::{Result, Stop, declined};
use num_bigint::BigUint;
use num_traits::Zero;

pub fn applies(plan: &Plan, selection: &Selection) -> bool {
    let loops_are_free = selection.pick == Pick::Cheapest && plan.least_cost == 0;
    selection.allow_repeats || selection.pick != Pick::All && selection.least_steps == 0 && !loops_are_free
}

pub struct Layers {
    /// Sorted by state, each with the least weight at which it is reached in this many steps.
    layers: Vec<Vec<(u32, u64)>>,
    selection: Selection,
    /// The weight of the plans that count.
    best: Option<u64>,
}

/// For each layer and state in it: the ways to finish a plan from there.
pub struct Ways(Vec<Vec<BigUint>>);

impl Ways {
    pub fn total(&self) -> BigUint {
        self.0.first().and_then(|layer| layer.first()).cloned().unwrap_or_default()
    }
}

impl Layers {
    pub fn new(graph: &mut Graph, selection: Selection) -> Result<Layers> {
        let mut all = Layers { layers: Vec::new(), selection, best: None };
        // With no lower bound on the steps, a state is of no use where an earlier layer has it for less.
        let mut lightest = vec![0u64];
        let prunes = selection.pick != Pick::All && selection.least_steps == 0;
        let mut layer = if graph.size() > 0 { vec![(0, 0)] } else { Vec::new() };
        let mut bytes = 0;
        while !layer.is_empty() {
            let depth = all.layers.len();
            let ends = layer.iter().filter(|node| graph.is_goal(node.0) && depth >= selection.least_steps);
            all.best = ends.map(|node| node.1).chain(all.best).min();
            graph.note_progress((all.best.is_none() && selection.least_steps == 0).then_some(depth));
            bytes += 64 + 16 * layer.len();
            graph.fit(bytes)?;
            let mut next = Vec::new();
            let least_step = if selection.pick == Pick::Cheapest { graph.plan.least_cost as u64 } else { 1 };
            let is_open = |node: &&(u32, u64)| {
                selection.most_steps != Some(depth)
                    && !(prunes && all.best.is_some_and(|best| best < node.1.saturating_add(least_step)))
            };
            for &(state, weight) in layer.iter().filter(is_open) {
                graph.expand(state)?;
                lightest.resize(graph.size(), u64::MAX);
                for edge in graph.edges(state) {
                    let Some(weight) = weight.checked_add(all.weight(graph, edge.label)) else {
                        return declined("a plan's cost leaves 64 bits");
                    };
                    if !prunes || weight <= lightest[edge.target as usize] {
                        lightest[edge.target as usize] = weight;
                        next.push((edge.target, weight));
                    }
                }
            }
            next.sort_unstable();
            next.dedup_by_key(|node| node.0);
            next.shrink_to_fit();
            all.layers.push(std::mem::replace(&mut layer, next));
        }
        Ok(all)
    }

    fn weight(&self, graph: &Graph, label: u32) -> u64 {
        match self.selection.pick {
            Pick::All => 0,
            Pick::Shortest => 1,
            Pick::Cheapest => graph.labels[label as usize].1 as u64,
        }
    }

    fn is_end(&self, graph: &Graph, depth: usize, (state, weight): (u32, u64)) -> bool {
        graph.is_goal(state) && depth >= self.selection.least_steps && Some(weight) == self.best
    }

    /// The numbers of steps that some plan has, rising.
    pub fn lengths<'a>(&'a self, graph: &'a Graph) -> impl Iterator<Item = usize> + 'a {
        (0..self.layers.len())
            .filter(move |&depth| self.layers[depth].iter().any(|&node| self.is_end(graph, depth, node)))
    }

    /// The steps from a node that lose nothing, each with the place in the next layer that it leads to.
    fn onward<'a>(
        &'a self,
        graph: &'a Graph,
        depth: usize,
        (state, weight): (u32, u64),
    ) -> impl Iterator<Item = (u32, usize)> + 'a {
        graph.edges(state).iter().filter_map(move |edge| {
            let node = (edge.target, weight.checked_add(self.weight(graph, edge.label))?);
            Some((edge.label, self.layers.get(depth + 1)?.binary_search(&node).ok()?))
        })
    }

    /// For the plans of one length, or of all. Without `keep`, only the total is left. One length is for listing,
    /// which never gets past 2^64 plans, so there the numbers stop at that and stay small.
    pub fn ways(&self, graph: &Graph, length: Option<usize>, keep: bool) -> Result<Ways> {
        let mut all: Vec<Vec<BigUint>> = Vec::new();
        let mut bytes = 0;
        for (depth, layer) in self.layers.iter().enumerate().take(length.map_or(usize::MAX, |length| length + 1)).rev()
        {
            let ways = |&node: &(u32, u64)| match all.last() {
                _ if self.is_end(graph, depth, node) => {
                    BigUint::from(u8::from(length.is_none_or(|length| length == depth)))
                }
                Some(next) => {
                    self.onward(graph, depth, node).map(|(_, at)| &next[at]).filter(|ways| !ways.is_zero()).sum()
                }
                None => BigUint::ZERO,
            };
            let capped = |ways: BigUint| if length.is_some() && ways.bits() > 64 { u64::MAX.into() } else { ways };
            let layer: Vec<BigUint> = layer.iter().map(ways).map(capped).collect();
            if !keep {
                all = Vec::new();
                bytes = 0;
            }
            bytes += layer.iter().map(|ways| 40 + ways.bits() as usize / 8).sum::<usize>();
            graph.fit(bytes)?;
            all.push(layer);
        }
        all.reverse();
        Ok(Ways(all))
    }

    /// The plans by the sum over their steps of what `adds` makes of each step's cost.
    pub fn count_by(&self, graph: &Graph, adds: impl Fn(i128) -> i128) -> Result<Distribution> {
        let mut arrivals = vec![Distribution::single(0, 1u8.into())];
        let mut counts = Distribution::default();
        for (depth, layer) in self.layers.iter().enumerate() {
            let mut next = vec![Distribution::default(); self.layers.get(depth + 1).map_or(0, Vec::len)];
            for (&node, arrived) in layer.iter().zip(arrivals) {
                if self.is_end(graph, depth, node) {
                    for (value, ways) in arrived.0 {
                        counts.add(value, ways);
                    }
                    continue;
                }
                for (label, at) in self.onward(graph, depth, node) {
                    let step = adds(graph.labels[label as usize].1.into());
                    for (value, ways) in arrived.0.iter() {
                        next[at].add(value + step, ways.clone());
                    }
                }
            }
            graph.fit(2 * next.iter().map(Distribution::bytes).sum::<usize>())?;
            arrivals = next;
        }
        Ok(counts)
    }

    /// The plan with this number, counting from 0 in the order of the steps.
    pub fn plan(&self, graph: &Graph, ways: &Ways, mut number: BigUint) -> Result<Vec<Step>> {
        let mut labels = Vec::new();
        let mut node = self.layers[0][0];
        while !graph.is_goal(node.0) {
            let depth = labels.len();
            let is_here = |&(_, at): &(u32, usize)| {
                let ways = &ways.0[depth + 1][at];
                let is_here = number < *ways;
                if !is_here {
                    number -= ways;
                }
                is_here
            };
            let (label, at) = self
                .onward(graph, depth, node)
                .find(is_here)
                .ok_or_else(|| Stop::Internal("a plan was lost".into()))?;
            node = self.layers[depth + 1][at];
            labels.push(label);
        }
        Ok(graph.steps(labels))
    }
}
