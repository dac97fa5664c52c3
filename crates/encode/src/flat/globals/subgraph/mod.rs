//! `loop`, `path`, `acyclic` and `connected`: a property of a graph's chosen edges or nodes.
//!
//! Each comes down to degrees, and to whether a network is connected or has a cycle. A small network says that in
//! [`layers`], which propagate well but grow with the square of its size; a large one says it with a [`witness`], or
//! leaves it to the [`cuts`] that a solver adds as it goes.

mod cuts;
mod layers;
mod witness;

use super::{Decomposable, Global};
use crate::Result;
use crate::flat::{Builder, Formula, Linear, Lit};
use cmodel_model::graph::{Graph, Property};
use std::sync::Arc;

/// The most nodes that are decomposed in layers.
pub(super) const MOST_LAYERED: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub struct Subgraph {
    pub graph: Arc<Graph>,
    pub property: Property,
    /// Views that are 0 or 1.
    pub chosen: Vec<Linear>,
}

/// A graph in which an edge counts if it is used and both its ends are on.
struct Network<'a> {
    graph: &'a Graph,
    incidence: Vec<Vec<usize>>,
    on: Vec<Lit>,
    used: Vec<Lit>,
}

impl Network<'_> {
    /// Each edge at a node, with its other end.
    fn around(&self, node: usize) -> impl Iterator<Item = (usize, usize)> {
        self.incidence[node].iter().map(move |&edge| (edge, self.graph.edges[edge].iter().sum::<usize>() - node))
    }

    /// For each node: that it is the first that is on.
    fn roots(&self, builder: &mut Builder) -> Result<Vec<Lit>> {
        let mut roots = Vec::new();
        let mut earlier = Lit::constant(false);
        for on in &self.on {
            roots.push(builder.reify(all([on.clone(), earlier.negated()]))?);
            earlier = builder.reify(any([on.clone(), earlier]))?;
        }
        Ok(roots)
    }
}

fn all(lits: impl IntoIterator<Item = Lit>) -> Formula {
    Formula::All(lits.into_iter().map(Formula::Is).collect())
}

fn any(lits: impl IntoIterator<Item = Lit>) -> Formula {
    Formula::Any(lits.into_iter().map(Formula::Is).collect())
}

impl Subgraph {
    fn suits_layers(&self) -> bool {
        self.graph.nodes <= MOST_LAYERED
    }

    /// A hidden verdict that must be proved either way, so that only the right one can be part of a solution.
    fn witnessed(&self, property: Property, network: &Network, builder: &mut Builder) -> Result<Formula> {
        let verdict = witness::hidden(builder)?;
        let whole = Subgraph { property, ..self.clone() };
        let is_left_to_cuts = builder.post_if_kept(Global::Subgraph(whole), verdict.negated())?;
        let [prove, refute]: [witness::Proof; 2] = match property {
            Property::Acyclic => [witness::acyclic, witness::cyclic],
            _ => [witness::connected, witness::disconnected],
        };
        if !is_left_to_cuts {
            prove(network, &verdict.negated(), builder)?;
        }
        refute(network, &verdict, builder)?;
        Ok(verdict.into())
    }

    fn network(&self, builder: &mut Builder) -> Result<Network<'_>> {
        let chosen: Vec<Lit> = self.chosen.iter().map(|view| view.among(&builder.flat, [(1, 1)])).collect();
        let graph = &*self.graph;
        let incidence = self.graph.incidence();
        if self.property == Property::ConnectedNodes {
            return Ok(Network { graph, incidence, on: chosen, used: vec![Lit::constant(true); graph.edges.len()] });
        }
        let is_touched = |edges: &Vec<usize>| builder.reify(any(edges.iter().map(|&edge| chosen[edge].clone())));
        let on = incidence.iter().map(is_touched).collect::<Result<_>>()?;
        Ok(Network { graph, incidence, on, used: chosen })
    }

    /// That these nodes have one edge, and every other has none or two.
    fn degrees(&self, network: &Network, ends: &[usize], builder: &mut Builder) -> Result<Formula> {
        let mut parts = Vec::new();
        for (node, edges) in network.incidence.iter().enumerate() {
            let degree = builder.sum(edges.iter().map(|&edge| (1, &self.chosen[edge])))?;
            if ends.contains(&node) {
                parts.push(builder.range(degree, 1, 1));
            } else {
                parts.extend([builder.range(degree.clone(), 0, 2), !builder.range(degree, 1, 1)]);
            }
        }
        Ok(Formula::All(parts))
    }
}

impl Decomposable for Subgraph {
    fn arguments(&self) -> Vec<&Linear> {
        self.chosen.iter().collect()
    }

    fn arguments_mut(&mut self) -> Vec<&mut Linear> {
        self.chosen.iter_mut().collect()
    }

    fn holds(&self, values: &[i64]) -> bool {
        let chosen: Vec<i64> = self.chosen.iter().map(|view| view.value(values) as i64).collect();
        self.graph.has(self.property, &chosen)
    }

    fn decompose(&self, builder: &mut Builder) -> Result<Formula> {
        let network = self.network(builder)?;
        let in_layers = self.suits_layers();
        let degrees = match self.property {
            Property::Acyclic if in_layers => return layers::acyclic(&network, builder),
            Property::Acyclic => return self.witnessed(Property::Acyclic, &network, builder),
            Property::Path([from, to]) if from == to => return Ok(!any(network.used)),
            Property::Path(ends) => self.degrees(&network, &ends, builder)?,
            Property::Loop => Formula::All(vec![self.degrees(&network, &[], builder)?, any(network.used.clone())]),
            Property::ConnectedEdges | Property::ConnectedNodes => true.into(),
        };
        let connected = match self.property {
            _ if in_layers => layers::connected(&network, builder)?,
            Property::ConnectedNodes => self.witnessed(Property::ConnectedNodes, &network, builder)?,
            _ => self.witnessed(Property::ConnectedEdges, &network, builder)?,
        };
        Ok(Formula::All(vec![degrees, connected]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flat::globals::testing::check_decomposition;

    #[test]
    fn the_decomposition_in_layers_means_the_same() {
        use Property::*;
        // A triangle with a double edge and a tail, and a node that is alone.
        let graph = Arc::new(Graph { nodes: 5, edges: vec![[0, 1], [1, 2], [2, 0], [1, 0], [2, 3]] });
        for property in [Loop, Path([0, 3]), Path([1, 1]), Acyclic, ConnectedEdges, ConnectedNodes] {
            let subgraph =
                |chosen: &[Linear]| Subgraph { graph: graph.clone(), property, chosen: chosen.to_vec() }.into();
            check_decomposition(&[(0, 1); 5], subgraph);
        }
    }
}
