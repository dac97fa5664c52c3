//! Cuts: clauses that follow from a property of a graph, and that rule out an assignment which lacks it.

use super::Subgraph;
use crate::flat::{Flat, Lit};
use cmodel_model::graph::{DisjointSets, Property};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

impl Subgraph {
    /// Whether a solver can enforce it by cuts alone, and it is too large for layers.
    pub(in crate::flat::globals) fn suits_cuts(&self) -> bool {
        !self.suits_layers() && !matches!(self.property, Property::Loop | Property::Path(_))
    }

    /// None if the values have the property, and otherwise at least one. It must be connectivity or acyclicity.
    pub fn cuts(&self, flat: &Flat, values: &[i64]) -> Vec<Vec<Lit>> {
        let is_chosen: Vec<bool> = self.chosen.iter().map(|view| view.value(values) == 1).collect();
        let lit = |element: usize| self.chosen[element].among(flat, [(1, 1)]);
        if self.property == Property::Acyclic {
            let cut = |cycle: Vec<usize>| cycle.into_iter().map(|edge| lit(edge).negated()).collect();
            return self.cycles(&is_chosen).into_iter().map(cut).collect();
        }
        let pieces = self.pieces(&is_chosen);
        if pieces.len() < 2 {
            return Vec::new();
        }
        // A member that can't be switched off leaves the solver no way round the cut but to join the pieces.
        let witness = |piece: &Piece| {
            let fixed = piece.members.iter().copied().find(|&member| self.chosen[member].terms.is_empty());
            fixed.unwrap_or(piece.members[piece.members.len() / 2])
        };
        let mut witnesses: Vec<(usize, usize)> = pieces.iter().map(witness).enumerate().collect();
        witnesses.sort_by_key(|&(at, member)| (self.chosen[member].terms.is_empty(), pieces[at].members.len()));
        let cut = |(rank, &(at, own)): (usize, &(usize, usize))| {
            let other = witnesses[witnesses.len() - if rank + 1 == witnesses.len() { 2 } else { 1 }].1;
            let ways_out = pieces[at].border.iter().map(|&element| lit(element));
            ways_out.chain([lit(own).negated(), lit(other).negated()]).collect()
        };
        witnesses.iter().enumerate().map(cut).collect()
    }

    /// A choice of nodes that hang together: as many as the values choose, and among them all that must be on. Cuts
    /// alone are slow to gather scattered nodes whose number is fixed. Nothing for the other properties.
    pub fn gathered(&self, flat: &Flat, values: &[i64]) -> Vec<Lit> {
        if self.property != Property::ConnectedNodes {
            return Vec::new();
        }
        let lits: Vec<Lit> = self.chosen.iter().map(|view| view.among(flat, [(1, 1)])).collect();
        let those = |test: &dyn Fn(&Lit) -> bool| Vec::from_iter((0..lits.len()).filter(|&node| test(&lits[node])));
        let fixed = those(&|lit| flat.truth(lit) == Some(true));
        let chosen = those(&|lit| lit.holds(values));
        let Some(&root) = fixed.first().or(chosen.first()) else { return Vec::new() };
        let incidence = self.graph.incidence();
        let mut parents = BTreeMap::from([(root, root)]);
        let mut reached = vec![root];
        let mut done = 0;
        while let Some(&node) = reached.get(done) {
            done += 1;
            for other in incidence[node].iter().map(|&edge| self.graph.edges[edge].iter().sum::<usize>() - node) {
                if flat.truth(&lits[other]) != Some(false) && !parents.contains_key(&other) {
                    parents.insert(other, node);
                    reached.push(other);
                }
            }
        }
        let mut tree = BTreeSet::new();
        for mut node in fixed {
            while tree.insert(node) {
                node = parents.get(&node).copied().unwrap_or(root);
            }
        }
        for node in reached {
            if tree.len() < chosen.len() {
                tree.insert(node);
            }
        }
        lits.into_iter().enumerate().map(|(node, lit)| if tree.contains(&node) { lit } else { lit.negated() }).collect()
    }

    /// The chosen nodes or edges that hang together.
    fn pieces(&self, is_chosen: &[bool]) -> Vec<Piece> {
        let graph = &self.graph;
        let of_nodes = self.property == Property::ConnectedNodes;
        let mut sets = DisjointSets::new(graph.nodes);
        for (edge, &[a, b]) in graph.edges.iter().enumerate() {
            if if of_nodes { is_chosen[a] && is_chosen[b] } else { is_chosen[edge] } {
                sets.join(a, b);
            }
        }
        let mut pieces = BTreeMap::<usize, Piece>::new();
        for element in (0..is_chosen.len()).filter(|&element| is_chosen[element]) {
            let node = if of_nodes { element } else { graph.edges[element][0] };
            pieces.entry(sets.find(node)).or_default().members.push(element);
        }
        for (edge, &[a, b]) in graph.edges.iter().enumerate() {
            for (inside, outside) in [(a, b), (b, a)] {
                let own = sets.find(inside);
                if let Some(piece) = pieces.get_mut(&own).filter(|_| own != sets.find(outside)) {
                    piece.border.push(if of_nodes { outside } else { edge });
                }
            }
        }
        pieces.into_values().collect()
    }

    /// Some cycles of chosen edges, if there are any. Each is the shortest that its last edge closes.
    fn cycles(&self, is_chosen: &[bool]) -> Vec<Vec<usize>> {
        let graph = &self.graph;
        let mut cycles = Vec::new();
        let mut sets = DisjointSets::new(graph.nodes);
        let mut earlier = vec![Vec::new(); graph.nodes];
        for (edge, &[a, b]) in graph.edges.iter().enumerate().filter(|&(edge, _)| is_chosen[edge]) {
            if !sets.join(a, b) {
                cycles.extend(shortest_path(&earlier, a, b).map(|path| [path, vec![edge]].concat()));
            }
            earlier[a].push((edge, b));
            earlier[b].push((edge, a));
        }
        cycles
    }
}

#[derive(Default)]
struct Piece {
    members: Vec<usize>,
    /// One of these must be chosen for the piece to reach any further.
    border: Vec<usize>,
}

/// Its edges. `around` has, for each node, its edges with their other ends.
fn shortest_path(around: &[Vec<(usize, usize)>], from: usize, to: usize) -> Option<Vec<usize>> {
    let mut came_by = BTreeMap::from([(from, None)]);
    let mut queue = VecDeque::from([from]);
    while !came_by.contains_key(&to) {
        let node = queue.pop_front()?;
        for &(edge, next) in &around[node] {
            came_by.entry(next).or_insert_with(|| {
                queue.push_back(next);
                Some((edge, node))
            });
        }
    }
    Some(std::iter::successors(came_by[&to], |&(_, node)| came_by[&node]).map(|step| step.0).collect())
}
