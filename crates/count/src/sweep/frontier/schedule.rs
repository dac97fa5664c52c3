//! Works out, once for all states, when each node joins and leaves the frontier and which slot it has meanwhile.

use super::mates::MATES;
use super::{Event, Fields, Step};
use crate::network::{Network, Shape};
use crate::sums::Positions;
use cmodel_encode::flat::{Flat, Lit, Var};
use cmodel_model::graph::DisjointSets;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A slot and its label fit a byte.
pub const MOST_SLOTS: usize = 128;

#[derive(Default)]
struct Stage {
    events: Vec<Event>,
    lifts: Option<Box<[bool]>>,
    negates: Option<Box<[bool]>>,
}

pub struct Schedule {
    shape: Shape,
    /// By level. Never empty.
    stages: BTreeMap<usize, Stage>,
    pub slots: usize,
}

/// Hands out the lowest free slot, and takes it back after the node's last edge.
struct Slots {
    of_node: Vec<Option<u8>>,
    edges_left: Vec<usize>,
    free: BTreeSet<u8>,
    used: usize,
}

impl Slots {
    /// `None` if there is no slot left.
    fn of(&mut self, node: usize) -> Option<u8> {
        if self.of_node[node].is_none() {
            let slot = self.free.pop_first()?;
            self.used = self.used.max(usize::from(slot) + 1);
            self.of_node[node] = Some(slot);
        }
        self.of_node[node]
    }

    /// Notes that so many of a node's edges have been dealt with.
    fn pass(&mut self, node: usize, edges: usize, events: &mut Vec<Event>) {
        self.edges_left[node] -= edges;
        match (self.edges_left[node], self.of_node[node]) {
            (0, Some(slot)) => {
                self.free.insert(slot);
                events.push(Event::Leave(slot));
            }
            (1, Some(slot)) => events.push(Event::OneEdgeLeft(slot)),
            _ => {}
        }
    }
}

/// The edges or nodes that can be on, each with its level, in the order of the sweep. Those that are always on go
/// just before the first variable one that they touch, directly or through each other.
fn timetable(flat: &Flat, network: &Network, places: &Positions) -> Vec<(usize, usize)> {
    let truths: Vec<Option<bool>> = network.chosen.iter().map(|lit| flat.truth(lit)).collect();
    let touching: Vec<Vec<usize>> = match network.shape {
        Shape::ConnectedNodes => network.graph.edges.iter().map(|ends| ends.to_vec()).collect(),
        _ => network.graph.incidence(),
    };
    let those =
        |set: &[usize], truth| -> Vec<usize> { set.iter().copied().filter(|&at| truths[at] == truth).collect() };
    let level = |element: usize| places[&network.chosen[element].var];
    let mut groups = DisjointSets::new(truths.len());
    let mut earliest = vec![usize::MAX; truths.len()];
    for constants in touching.iter().map(|set| those(set, Some(true))) {
        for pair in constants.windows(2) {
            groups.join(pair[0], pair[1]);
        }
    }
    for set in &touching {
        if let Some(&constant) = those(set, Some(true)).first() {
            let group = groups.find(constant);
            earliest[group] = those(set, None).into_iter().map(level).fold(earliest[group], usize::min);
        }
    }
    let start = (0..truths.len()).filter(|&element| truths[element].is_none()).map(level).min().unwrap_or(0);
    let entry = |element: usize| match truths[element] {
        None => Some((level(element), element)),
        Some(true) => {
            Some((Some(earliest[groups.find(element)]).filter(|&at| at < usize::MAX).unwrap_or(start), element))
        }
        Some(false) => None,
    };
    let mut timetable: Vec<(usize, usize)> = (0..truths.len()).filter_map(entry).collect();
    timetable.sort_by_key(|&(level, element)| (level, truths[element].is_none()));
    timetable
}

impl Schedule {
    /// For a network whose shape is wanted just where `truth` holds, and no literal of `unless` does. `None` if its frontier
    /// has more than [`MOST_SLOTS`] nodes.
    pub fn new(
        flat: &Flat,
        (network, truth): (Network, &Lit),
        unless: &[Lit],
        (order, places): (&[Var], &Positions),
    ) -> Option<Schedule> {
        let table = |lit: &Lit, level: usize| -> Box<[bool]> {
            let known = flat.truth(lit);
            flat.domain(order[level]).values().map(|value| known.unwrap_or(lit.values.contains(value))).collect()
        };
        let graph = &network.graph;
        let of_nodes = network.shape == Shape::ConnectedNodes;
        let is_possible = |element: usize| flat.truth(&network.chosen[element]) != Some(false);
        let counts =
            |edge: usize| if of_nodes { graph.edges[edge].into_iter().all(is_possible) } else { is_possible(edge) };
        let mut incidence = graph.incidence();
        for edges in incidence.iter_mut() {
            edges.retain(|&edge| counts(edge));
        }
        let mut slots = Slots {
            of_node: vec![None; graph.nodes],
            edges_left: incidence.iter().map(Vec::len).collect(),
            free: (0..MOST_SLOTS as u8).collect(),
            used: 0,
        };
        let mut stages = BTreeMap::<usize, Stage>::new();
        for (level, element) in timetable(flat, &network, places) {
            let events = &mut stages.entry(level).or_default().events;
            let on = table(&network.chosen[element], level);
            if !of_nodes {
                let [a, b] = graph.edges[element];
                events.push(Event::Edge { ends: [slots.of(a)?, slots.of(b)?], is_used: on });
                slots.pass(a, 1, events);
                slots.pass(b, 1, events);
                continue;
            }
            let slot = slots.of(element)?;
            let mut links = 0;
            events.push(Event::Node { slot, is_on: on });
            for other in incidence[element].iter().map(|&edge| graph.edges[edge].iter().sum::<usize>() - element) {
                if let Some(earlier) = slots.of_node[other] {
                    events.push(Event::Link([slot, earlier]));
                    slots.pass(other, 1, events);
                    links += 1;
                }
            }
            slots.pass(element, links, events);
        }
        for lit in unless {
            stages.entry(places[&lit.var]).or_default().lifts = Some(table(lit, places[&lit.var]));
        }
        let first = stages.keys().next().copied().unwrap_or(0);
        let level = if truth.var == Var::ZERO { first } else { places[&truth.var] };
        stages.entry(level).or_default().negates = Some(table(&truth.negated(), level));
        Some(Schedule { shape: network.shape, stages, slots: slots.used })
    }

    pub fn levels(&self) -> impl Iterator<Item = usize> {
        self.stages.keys().copied()
    }

    pub fn bits_per_slot(&self) -> u32 {
        (self.slots as u64 + MATES - 1).ilog2() + 1
    }

    /// Each with its level.
    pub fn into_steps(self, fields: Fields) -> impl Iterator<Item = (usize, Step)> {
        let last_with = |has: fn(&Stage) -> bool| self.stages.iter().rfind(|(_, stage)| has(stage)).map(|(&at, _)| at);
        let last = last_with(|_| true);
        let last_unless = last_with(|stage| stage.lifts.is_some());
        let polarity = last_with(|stage| stage.negates.is_some());
        let fields = Arc::new(fields);
        self.stages.into_iter().map(move |(level, Stage { events, lifts, negates })| {
            let step = Step {
                shape: self.shape,
                fields: fields.clone(),
                events,
                lifts,
                negates,
                knows_polarity: Some(level) >= polarity,
                may_yet_be_lifted: Some(level) < last_unless,
                is_last: Some(level) == last,
            };
            (level, step)
        })
    }
}
