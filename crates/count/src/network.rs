//! Every constraint about a graph, in one form: edges or nodes that literals switch on, and a shape for them to have.

use cmodel_encode::flat::globals::{Circuit, Global, Subgraph};
use cmodel_encode::flat::{Constraint, Flat, LISTABLE, Lit, Relation, Var};
use cmodel_model::graph::{Graph, Property};

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Loop { may_be_empty: bool },
    Forest,
    ConnectedEdges,
    ConnectedNodes,
}

pub struct Network {
    pub graph: Graph,
    pub shape: Shape,
    /// For each edge; for each node if the shape is [`Shape::ConnectedNodes`].
    pub chosen: Vec<Lit>,
    /// How many consecutive nodes stand for one place of the user's.
    nodes_per_place: usize,
}

impl Network {
    /// With the literal that says whether the shape is wanted or forbidden.
    pub fn of<'a>(flat: &Flat, constraint: &'a Constraint) -> Option<(Network, &'a Lit)> {
        let Relation::Global(reified) = &constraint.relation else { return None };
        let network = match &reified.global {
            Global::Subgraph(subgraph) => Network::of_subgraph(flat, subgraph),
            Global::Circuit(circuit) => Network::of_circuit(flat, circuit),
            _ => return None,
        };
        Some((network, &reified.truth))
    }

    fn of_subgraph(flat: &Flat, subgraph: &Subgraph) -> Network {
        let shape = match subgraph.property {
            Property::Loop | Property::Path(_) => Shape::Loop { may_be_empty: false },
            Property::Acyclic => Shape::Forest,
            Property::ConnectedEdges => Shape::ConnectedEdges,
            Property::ConnectedNodes => Shape::ConnectedNodes,
        };
        let chosen = subgraph.chosen.iter().map(|view| view.among(flat, [(1, 1)])).collect();
        let mut network = Network { graph: (*subgraph.graph).clone(), shape, chosen, nodes_per_place: 1 };
        match subgraph.property {
            // A loop elsewhere leaves no room for any of the user's edges.
            Property::Path([from, to]) if from == to => {
                let apart = [network.graph.nodes, network.graph.nodes + 1];
                network.graph.nodes += 2;
                network.add_edge(apart, Lit::constant(true));
                network.add_edge(apart, Lit::constant(true));
            }
            // One more edge between its ends makes a path a loop.
            Property::Path(ends) => network.add_edge(ends, Lit::constant(true)),
            _ => {}
        }
        network
    }

    /// Each place has an entrance and an exit, with an edge between them if it takes part. A loop must then leave
    /// each place towards its successor, so the edges need no direction.
    fn of_circuit(flat: &Flat, Circuit { next, may_skip }: &Circuit) -> Network {
        let graph = Graph { nodes: 2 * next.len(), edges: Vec::new() };
        let places = 1..=next.len() as i128;
        let shape = Shape::Loop { may_be_empty: *may_skip || next.is_empty() };
        let mut network = Network { graph, shape, chosen: Vec::new(), nodes_per_place: 2 };
        let entrance = |place: i128| 2 * (place as usize - 1);
        for (place, successor) in places.clone().zip(next) {
            let goes_to = |other: i128| successor.among(flat, [(other, other)]);
            let takes_part = if *may_skip { goes_to(place).negated() } else { Lit::constant(true) };
            let exit = entrance(place) + 1;
            network.add_edge([entrance(place), exit], takes_part);
            let cases = if successor.terms.iter().all(|term| flat.domain(term.var).size() <= LISTABLE) {
                successor.cases(flat)
            } else {
                places.clone().map(|other| (other, goes_to(other))).collect()
            };
            for (other, lit) in cases {
                if places.contains(&other) && !(*may_skip && other == place) {
                    network.add_edge([exit, entrance(other)], lit);
                }
            }
        }
        network
    }

    fn add_edge(&mut self, ends: [usize; 2], used: Lit) {
        self.graph.edges.push(ends);
        self.chosen.push(used);
    }

    /// The sets of variables that meet at a node, or at an edge where nodes are chosen.
    pub fn neighbourhoods(&self) -> Vec<Vec<Var>> {
        let vars = |elements: &[usize]| -> Vec<Var> {
            elements.iter().map(|&element| self.chosen[element].var).filter(|&var| var != Var::ZERO).collect()
        };
        match self.shape {
            Shape::ConnectedNodes => self.graph.edges.iter().map(|ends| vars(ends)).collect(),
            _ => self.graph.incidence().chunks(self.nodes_per_place).map(|place| vars(&place.concat())).collect(),
        }
    }
}
