//! The filters for rules about graphs and regions. A rule such as `loop` has several, so that a step cites the one it uses.

use super::slots::{Filtered, Flag, require};
use super::unknowns::Ranks;
use cmodel_model::graph::{DisjointSets, Graph};
use std::sync::Arc;

pub enum Demand {
    /// No chosen edges make a cycle, unless that is allowed and they are all there is.
    NoCycle {
        allows_one: bool,
    },
    /// The chosen edges hang together, with these nodes.
    EdgesReach(Vec<usize>),
    NodesReach,
    /// The root is chosen, and so many chosen nodes can be reached from it.
    RegionSize {
        root: usize,
        size: usize,
    },
}

pub struct GraphFilter {
    pub graph: Arc<Graph>,
    /// For each edge, or for each node if the demand speaks of nodes: whether it is chosen.
    pub flags: Vec<Flag>,
    pub demand: Demand,
}

impl GraphFilter {
    /// Whether it allows one cycle, and no other.
    pub fn is_of_one_loop(&self) -> bool {
        matches!(self.demand, Demand::NoCycle { allows_one: true })
    }

    pub fn apply(&self, sets: &mut [Ranks]) -> Filtered {
        let is_sure: Vec<bool> = self.flags.iter().map(|flag| !flag.can_be(false, sets)).collect();
        let is_possible: Vec<bool> = self.flags.iter().map(|flag| flag.can_be(true, sets)).collect();
        let excluded = match &self.demand {
            Demand::NoCycle { allows_one } => self.closing_a_cycle(&is_sure, *allows_one),
            Demand::EdgesReach(nodes) => {
                let ends: Vec<usize> = self.graph.edges.iter().map(|edge| edge[0]).collect();
                cut_off(self.joined(|edge, _| is_possible[edge]), &ends, &is_sure, nodes)
            }
            Demand::NodesReach => {
                let nodes = Vec::from_iter(0..self.graph.nodes);
                cut_off(self.joined(|_, [a, b]| is_possible[a] && is_possible[b]), &nodes, &is_sure, &[])
            }
            &Demand::RegionSize { root, size } => self.beside_a_full_region(root, size, &is_sure, &is_possible),
        };
        require(excluded.is_some())?;
        excluded.into_iter().flatten().try_for_each(|at| self.flags[at].set(false, sets))
    }

    fn joined(&self, is_used: impl Fn(usize, [usize; 2]) -> bool) -> DisjointSets {
        let mut pieces = DisjointSets::new(self.graph.nodes);
        for (edge, &[a, b]) in self.graph.edges.iter().enumerate() {
            if is_used(edge, [a, b]) {
                pieces.join(a, b);
            }
        }
        pieces
    }

    /// The edges that can't be chosen. `None` if the sure ones break the demand.
    fn closing_a_cycle(&self, is_sure: &[bool], allows_one: bool) -> Option<Vec<usize>> {
        let edges = &self.graph.edges;
        let mut pieces = DisjointSets::new(self.graph.nodes);
        let sure = Vec::from_iter((0..edges.len()).filter(|&edge| is_sure[edge]));
        let cycles = sure.iter().filter(|&&edge| !pieces.join(edges[edge][0], edges[edge][1])).count();
        let first = sure.first().map(|&edge| pieces.find(edges[edge][0]));
        let may_close = allows_one && sure.iter().all(|&edge| Some(pieces.find(edges[edge][0])) == first);
        let open = (0..edges.len()).filter(|&edge| !is_sure[edge]);
        match cycles {
            0 if may_close => Some(Vec::new()),
            0 => Some(open.filter(|&edge| pieces.find(edges[edge][0]) == pieces.find(edges[edge][1])).collect()),
            1 if may_close => Some(open.collect()),
            _ => None,
        }
    }

    fn beside_a_full_region(
        &self,
        root: usize,
        size: usize,
        is_sure: &[bool],
        is_possible: &[bool],
    ) -> Option<Vec<usize>> {
        if !is_sure[root] {
            return Some(Vec::new());
        }
        let [sure, possible] = [is_sure, is_possible].map(|is_in| {
            let mut pieces = self.joined(|_, [a, b]| is_in[a] && is_in[b]);
            Vec::from_iter((0..self.graph.nodes).map(|node| pieces.find(node) == pieces.find(root)))
        });
        let [least, most] = [&sure, &possible].map(|region| region.iter().filter(|&&is_in| is_in).count());
        (least <= size && size <= most).then_some(())?;
        let border = self.graph.edges.iter().filter(|&&[a, b]| least == size && sure[a] != sure[b]);
        Some(border.map(|&[a, b]| if sure[a] { b } else { a }).collect())
    }
}

/// The members that can't reach the sure ones, or the `required` nodes. `None` if those can't reach each other.
/// `nodes` has a node of each member.
fn cut_off(mut pieces: DisjointSets, nodes: &[usize], is_sure: &[bool], required: &[usize]) -> Option<Vec<usize>> {
    let sure = nodes.iter().zip(is_sure).filter(|(_, is_sure)| **is_sure).map(|(node, _)| node);
    let anchors: Vec<usize> = sure.chain(required).map(|&node| pieces.find(node)).collect();
    let Some(&home) = anchors.first() else { return Some(Vec::new()) };
    anchors.iter().all(|&piece| piece == home).then_some(())?;
    Some((0..nodes.len()).filter(|&member| pieces.find(nodes[member]) != home).collect())
}
