//! Connectivity and cycles, round by round. Every helper is a function of the network.

use super::{Network, all, any};
use crate::Result;
use crate::flat::{Builder, Formula, Lit};

/// Breadth-first layers from the first node that is on must reach every node that is on.
pub(super) fn connected(network: &Network, builder: &mut Builder) -> Result<Formula> {
    let mut reached = network.roots(builder)?;
    for _ in 1..possible_nodes(network, builder) {
        let spread = |node: usize| {
            let through = |(edge, other): (usize, usize)| all([network.used[edge].clone(), reached[other].clone()]);
            let near = network.around(node).map(through).chain([reached[node].clone().into()]);
            builder.reify(Formula::All(vec![network.on[node].clone().into(), Formula::Any(near.collect())]))
        };
        reached = (0..network.graph.nodes).map(spread).collect::<Result<_>>()?;
    }
    Ok(Formula::All(network.on.iter().zip(reached).map(|(on, reached)| any([on.negated(), reached])).collect()))
}

/// Each round takes away the edges that end in a leaf. A tree loses both ends of its longest path; a cycle stays.
pub(super) fn acyclic(network: &Network, builder: &mut Builder) -> Result<Formula> {
    let mut left = network.used.clone();
    for _ in 0..possible_nodes(network, builder) / 2 {
        let stays = |(edge, ends): (usize, &[usize; 2])| {
            let goes_on = |node: usize| {
                any(network.incidence[node].iter().filter(|&&other| other != edge).map(|&other| left[other].clone()))
            };
            builder.reify(Formula::All(vec![left[edge].clone().into(), goes_on(ends[0]), goes_on(ends[1])]))
        };
        left = network.graph.edges.iter().enumerate().map(stays).collect::<Result<Vec<Lit>>>()?;
    }
    Ok(!any(left))
}

fn possible_nodes(network: &Network, builder: &Builder) -> usize {
    network.on.iter().filter(|on| builder.flat.truth(on) != Some(false)).count()
}
