//! Proofs by hidden variables that a network is connected or not, or has a cycle or not. Their size is nearly linear.

use super::{Network, all, any};
use crate::Result;
use crate::flat::{Builder, Formula, Lit, Role};
use cmodel_model::domain::Domain;

/// Posts constraints that can be met just where the network has some property, or the literal holds.
pub(super) type Proof = fn(&Network, &Lit, &mut Builder) -> Result<()>;

pub(super) fn hidden(builder: &mut Builder) -> Result<Lit> {
    Ok(Lit::equal(builder.variable(Domain::range(0, 1), Role::Hidden)?, 1))
}

fn several(count: usize, builder: &mut Builder) -> Result<Vec<Lit>> {
    (0..count).map(|_| hidden(builder)).collect()
}

/// A number for each node, in binary with the lowest bit first. A parent's is less than its child's, so no node is
/// its own ancestor.
struct Ranks(Vec<Vec<Lit>>);

impl Ranks {
    fn new(network: &Network, builder: &mut Builder) -> Result<Ranks> {
        let nodes = network.graph.nodes;
        let bits = nodes.next_power_of_two().ilog2() as usize;
        Ok(Ranks((0..nodes).map(|_| several(bits, builder)).collect::<Result<_>>()?))
    }

    /// A new literal that can be true only where the first node ranks below the second.
    fn is_parent(&self, parent: usize, child: usize, builder: &mut Builder) -> Result<Lit> {
        let mut is_less = Lit::constant(false);
        for (low, high) in self.0[parent].iter().zip(&self.0[child]) {
            let with_this_bit = hidden(builder)?;
            let unless = [with_this_bit.negated()];
            builder.post(any([low.negated(), high.clone()]), &unless)?;
            builder.post(any([low.negated(), is_less.clone()]), &unless)?;
            builder.post(any([high.clone(), is_less]), &unless)?;
            is_less = with_this_bit;
        }
        Ok(is_less)
    }
}

/// Every node that is on, but the first, has a parent.
pub(super) fn connected(network: &Network, unless: &Lit, builder: &mut Builder) -> Result<()> {
    let ranks = Ranks::new(network, builder)?;
    let roots = network.roots(builder)?;
    for (node, root) in roots.into_iter().enumerate() {
        let mut options = vec![unless.clone(), network.on[node].negated(), root];
        for (edge, other) in network.around(node) {
            let is_parent = ranks.is_parent(other, node, builder)?;
            builder.post(all([network.used[edge].clone(), network.on[other].clone()]), &[is_parent.negated()])?;
            options.push(is_parent);
        }
        builder.post(any(options), &[])?;
    }
    Ok(())
}

/// Two sides have no edge between them.
pub(super) fn disconnected(network: &Network, unless: &Lit, builder: &mut Builder) -> Result<()> {
    let is_left = several(network.graph.nodes, builder)?;
    for (used, &[a, b]) in network.used.iter().zip(&network.graph.edges) {
        let unless = [unless.clone(), used.negated(), network.on[a].negated(), network.on[b].negated()];
        builder.post(any([is_left[a].negated(), is_left[b].clone()]), &unless)?;
        builder.post(any([is_left[b].negated(), is_left[a].clone()]), &unless)?;
    }
    for side in [Lit::clone, Lit::negated] {
        let members = several(network.graph.nodes, builder)?;
        for ((member, on), is_left) in members.iter().zip(&network.on).zip(&is_left) {
            builder.post(all([on.clone(), side(is_left)]), &[unless.clone(), member.negated()])?;
        }
        builder.post(any(members), std::slice::from_ref(unless))?;
    }
    Ok(())
}

/// Each used edge joins a node to its only parent.
pub(super) fn acyclic(network: &Network, unless: &Lit, builder: &mut Builder) -> Result<()> {
    let ranks = Ranks::new(network, builder)?;
    let mut parents = vec![Vec::new(); network.graph.nodes];
    for (used, &[a, b]) in network.used.iter().zip(&network.graph.edges) {
        let down = ranks.is_parent(a, b, builder)?;
        let up = ranks.is_parent(b, a, builder)?;
        builder.post(any([unless.clone(), used.negated(), down.clone(), up.clone()]), &[])?;
        parents[b].push(Formula::Is(down));
        parents[a].push(Formula::Is(up));
    }
    for parents in parents {
        let parents = builder.count(parents)?;
        builder.post(builder.range(parents, 0, 1), &[])?;
    }
    Ok(())
}

/// Some of the used edges have no loose end among them.
pub(super) fn cyclic(network: &Network, unless: &Lit, builder: &mut Builder) -> Result<()> {
    let in_core = several(network.used.len(), builder)?;
    let unless = std::slice::from_ref(unless);
    for (in_core, used) in in_core.iter().zip(&network.used) {
        builder.post(any([in_core.negated(), used.clone()]), unless)?;
    }
    for edges in &network.incidence {
        let degree = builder.count(edges.iter().map(|&edge| in_core[edge].clone().into()))?;
        builder.post(!builder.range(degree, 1, 1), unless)?;
    }
    builder.post(any(in_core), unless)
}
