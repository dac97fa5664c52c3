//! The layers of states and the edges between them.

use super::keys::{Keys, Level};
use crate::budget::{Budget, Result, filled};
use cmodel_work::states::Interner;
use cmodel_work::{Context, GO_ON, Stop, threads};
use rustc_hash::{FxHashMap, FxHashSet};

/// An edge that leads nowhere.
pub const DEAD: u32 = u32::MAX;

/// Keeps the sums of counts in range, and the states' numbers too.
const MOST_EDGES: usize = 1 << 29;

const EDGES_PER_TASK: usize = 16_384;

/// The edges out of one level's states: for each state, one for each value.
pub struct Layer {
    pub fan: usize,
    pub edges: Vec<u32>,
    /// How many states the next level has.
    pub targets: usize,
}

impl Layer {
    pub fn from(&self, state: usize) -> impl Iterator<Item = (usize, usize)> + '_ {
        let edges = self.edges[state * self.fan..][..self.fan].iter().enumerate();
        edges.filter(|edge| *edge.1 != DEAD).map(|(rank, &target)| (rank, target as usize))
    }

    pub fn states(&self) -> usize {
        self.edges.len() / self.fan
    }
}

/// Some edges that lead somewhere, and the keys that they lead to.
struct Successors {
    edges: Vec<usize>,
    keys: Vec<u64>,
}

fn successors(level: &Level, words: usize, keys: &[u64], first_edge: usize) -> Successors {
    let mut found = Successors { edges: Vec::new(), keys: Vec::new() };
    let mut key = vec![0; words];
    let mut edge = first_edge;
    for old in keys.chunks_exact(words) {
        for rank in 0..level.values.len() {
            for (word, old) in key.iter_mut().zip(old) {
                *word = *old;
            }
            if level.apply(&mut key, rank) {
                level.sort(&mut key);
                found.edges.push(edge);
                found.keys.extend(key.iter().copied());
            }
            edge += 1;
        }
    }
    found
}

/// The edges out of the states with these keys, and the states that they lead to.
fn advance(level: &Level, words: usize, keys: &[u64], budget: &mut Budget) -> Result<(Layer, Interner)> {
    let states = keys.len() / words;
    let fan = level.values.len();
    if states.saturating_mul(fan) > MOST_EDGES {
        return Err(Stop::Exhausted("a layer of the diagram is past 2^29 edges, whatever its memory").into());
    }
    budget.spend(50 + states * fan * (level.ticks_per_edge() + words))?;
    let fixed_bytes = 8 * keys.len() + 4 * states * fan;
    budget.fit(fixed_bytes + 10 * states)?;
    let mut edges = filled(DEAD, states * fan)?;
    let mut next = Interner::new(words, states);
    let context = budget.context;
    let states_per_task = (EDGES_PER_TASK / fan).max(1);
    let tasks: Vec<(usize, &[u64])> =
        (0..).step_by(states_per_task * fan).zip(keys.chunks(states_per_task * words)).collect();
    let follow = |&(first_edge, keys): &(usize, &[u64]), _: &Context, hand_on: &mut dyn FnMut(Successors) -> _| {
        hand_on(successors(level, words, keys, first_edge))
    };
    // The states are numbered on this thread alone, so their order does not depend on the others.
    let _ = threads::in_order(context, &tasks, follow, &mut |found| {
        context.check_interrupt()?;
        if fixed_bytes + next.bytes() + budget.held > context.resources.memory {
            return Err(Stop::OutOfMemory);
        }
        next.reserve(found.edges.len())?;
        for (&edge, key) in found.edges.iter().zip(found.keys.chunks_exact(words)) {
            edges[edge] = next.intern(key);
        }
        GO_ON
    })?;
    budget.fit(fixed_bytes + next.bytes())?;
    budget.widest = budget.widest.max(next.size());
    Ok((Layer { fan, edges, targets: next.size() }, next))
}

/// Every layer, and the measure of each state after the last. The first level has one state.
pub fn build(keys: &Keys, budget: &mut Budget) -> Result<(Vec<Layer>, Vec<i128>)> {
    let mut current = vec![0; keys.words];
    let mut layers = Vec::new();
    for level in &keys.levels {
        let (layer, next) = advance(level, keys.words, &current, budget)?;
        current = next.into_states();
        budget.hold(4 * layer.edges.len())?;
        layers.push(layer);
    }
    let mut is_alive = vec![true; current.len() / keys.words];
    for layer in layers.iter_mut().rev() {
        for edge in layer.edges.iter_mut().filter(|edge| **edge != DEAD && !is_alive[**edge as usize]) {
            *edge = DEAD;
        }
        is_alive = (0..layer.states()).map(|state| layer.from(state).next().is_some()).collect();
    }
    Ok((layers, current.chunks_exact(keys.words).map(|key| keys.measured(key)).collect()))
}

/// The layers whose paths are the different ways through the shown levels. A state stands for the set of old states
/// that its shown values can lead to, and every other level has a single edge. Also returns the last sets.
pub fn determinise(layers: &[Layer], is_shown: &[bool], budget: &mut Budget) -> Result<(Vec<Layer>, Vec<Vec<u32>>)> {
    let mut sets: Vec<Vec<u32>> = vec![vec![0]];
    let mut merged = Vec::new();
    for (layer, &is_shown) in layers.iter().zip(is_shown) {
        let fan = if is_shown { layer.fan } else { 1 };
        let mut known = FxHashMap::<Vec<u32>, u32>::default();
        let mut edges = Vec::new();
        let mut bytes = 0;
        for set in &sets {
            budget.spend(20 * fan + 4 * set.len() * layer.fan)?;
            budget.fit(2 * bytes + 4 * edges.len())?;
            let mut targets = vec![Vec::new(); fan];
            for (rank, target) in set.iter().flat_map(|&state| layer.from(state as usize)) {
                targets[rank % fan].push(target as u32);
            }
            for mut target in targets {
                target.sort_unstable();
                target.dedup();
                let fresh = known.len() as u32;
                let size = 64 + 4 * target.capacity();
                edges.push(if target.is_empty() { DEAD } else { *known.entry(target).or_insert(fresh) });
                bytes += if known.len() as u32 > fresh { size } else { 0 };
            }
        }
        budget.hold(4 * edges.len())?;
        budget.widest = budget.widest.max(known.len());
        merged.push(Layer { fan, edges, targets: known.len() });
        sets = vec![Vec::new(); known.len()];
        for (set, state) in known {
            sets[state as usize] = set;
        }
    }
    Ok((merged, sets))
}

/// Completes the ranks at the shown levels to a whole path. There must be one.
pub fn complete(layers: &[Layer], is_shown: &[bool], ranks: &mut [usize]) {
    let mut path = vec![(0, 0)];
    let mut tried = FxHashSet::default();
    while let Some(&(state, first)) = path.last().filter(|_| path.len() <= layers.len()) {
        let level = path.len() - 1;
        let fits = |&(rank, target): &(usize, usize)| {
            rank >= first && (!is_shown[level] || rank == ranks[level]) && tried.insert((level, target))
        };
        match layers[level].from(state).find(fits) {
            Some((rank, target)) => {
                ranks[level] = rank;
                path[level].1 = rank + 1;
                path.push((target, 0));
            }
            None => path.truncate(level),
        }
    }
}
