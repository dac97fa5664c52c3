//! A sum as a layered diagram with a Boolean for each partial sum that can arise and can still be completed.
//! It costs a few clauses for each edge, and rules out single weights, which a tree's bounds can't.

use super::sums::Addend;
use super::{Bit, Cnf, FALSE, TRUE};

/// Heavy terms go first, so that the window of partial sums that can be completed closes early.
fn heavy_first(addends: &[Addend]) -> Vec<(&Addend, i128)> {
    let mut sorted: Vec<_> = addends.iter().map(|addend| (addend, addend[addend.len() - 1].0)).collect();
    sorted.sort_by_key(|&(_, heaviest)| -heaviest);
    sorted
}

/// At least the number of edges.
pub fn size(addends: &[Addend], lo: i128, hi: i128) -> u128 {
    let sorted = heavy_first(addends);
    let (mut done, mut left) = (0, sorted.iter().map(|term| term.1).sum::<i128>());
    let (mut width, mut edges) = (1u128, 0u128);
    for (addend, heaviest) in sorted {
        width = width.saturating_mul(addend.len() as u128);
        edges = edges.saturating_add(width);
        (done, left) = (done + heaviest, left - heaviest);
        width = width.min((done.min(hi) - (lo - left).max(0) + 1).max(0) as u128);
    }
    edges
}

impl Cnf {
    pub(super) fn chain(&mut self, addends: &[Addend], lo: i128, hi: i128, unless: &[Bit]) {
        let sorted = heavy_first(addends);
        let layers = partial_sums(&sorted, lo, hi);
        let active = -self.any(unless);
        if layers[0].is_empty() {
            return self.clause(&[-active], &[]);
        }
        let mut nodes = vec![(0, active)];
        for (&(addend, _), sums) in sorted.iter().zip(&layers[1..]) {
            let next: Vec<(i128, Bit)> =
                sums.iter().map(|&sum| (sum, if sums.len() == 1 { active } else { self.fresh() })).collect();
            let weights: Vec<(i128, Bit)> = addend.iter().map(|(weight, lit)| (*weight, self.bit(lit))).collect();
            self.layer(&nodes, &weights, &next, 1, active);
            self.layer(&next, &weights, &nodes, -1, active);
            nodes = next;
        }
    }

    /// The edges between two layers, followed in one direction.
    fn layer(
        &mut self,
        from: &[(i128, Bit)],
        weights: &[(i128, Bit)],
        to: &[(i128, Bit)],
        direction: i128,
        active: Bit,
    ) {
        let target = |sum: i128, weight: i128| {
            to.binary_search_by_key(&(sum + direction * weight), |node| node.0).map_or(FALSE, |at| to[at].1)
        };
        for &(sum, node) in from {
            let targets: Vec<Bit> = weights.iter().map(|&(weight, _)| target(sum, weight)).collect();
            for (&(_, taken), &target) in weights.iter().zip(&targets) {
                self.clause(&[-node, -taken], &[if target == node { TRUE } else { target }]);
            }
            self.clause(&[-node], &targets);
        }
        for &(weight, taken) in weights {
            let sources: Vec<Bit> =
                from.iter().filter(|node| target(node.0, weight) != FALSE).map(|node| node.1).collect();
            if sources.len() < from.len() {
                self.clause(&[-active, -taken], &sources);
            }
        }
    }
}

/// For each layer, the partial sums that lie on a path from 0 to a total in `lo..=hi`.
fn partial_sums(sorted: &[(&Addend, i128)], lo: i128, hi: i128) -> Vec<Vec<i128>> {
    let (mut layers, mut left) = (vec![vec![0]], sorted.iter().map(|term| term.1).sum::<i128>());
    for (at, (addend, heaviest)) in sorted.iter().enumerate() {
        left -= heaviest;
        let sums = layers[at].iter().flat_map(|sum| addend.iter().map(move |class| sum + class.0));
        let mut sums: Vec<i128> = sums.filter(|sum| (lo - left..=hi).contains(sum)).collect();
        sums.sort_unstable();
        sums.dedup();
        layers.push(sums);
    }
    for (at, (addend, _)) in sorted.iter().enumerate().rev() {
        let (earlier, later) = layers.split_at_mut(at + 1);
        earlier[at].retain(|sum| addend.iter().any(|class| later[0].binary_search(&(sum + class.0)).is_ok()));
    }
    layers
}
