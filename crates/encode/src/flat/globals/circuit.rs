//! `circuit` and `subcircuit`: following the successors visits every place that takes part, and returns.

use super::subgraph::MOST_LAYERED;
use super::{Decomposable, Subgraph};
use crate::Result;
use crate::flat::{Builder, Formula, Linear};
use cmodel_model::eval::is_circuit;
use cmodel_model::graph::{Graph, Property};

/// A propagator has a literal for each pair of places, so it takes no more than so many.
pub(super) const MOST_PROPAGATED: usize = 512;

#[derive(Clone, Debug, PartialEq)]
pub struct Circuit {
    /// A view for each place, counted from 1.
    pub next: Vec<Linear>,
    /// Whether a place that is its own successor stays out, as in `subcircuit`.
    pub may_skip: bool,
}

impl Builder {
    /// Every engine looks at each possible arc, so those must be within the limit even while the circuit is whole.
    pub(crate) fn circuit(&mut self, successors: &[Linear], may_skip: bool) -> Result<Formula> {
        let next = self.views(successors)?;
        let terms = next.iter().flat_map(|successor| &successor.terms);
        let arcs = terms.map(|term| self.flat.domain(term.var).size().min(next.len() as u128) as usize);
        self.afford(arcs.sum())?;
        Ok(Circuit { next, may_skip }.into())
    }
}

impl Circuit {
    /// The successors are a permutation, whose arcs hang together. A solver can leave that to cuts.
    fn decompose_into_arcs(&self, builder: &mut Builder) -> Result<Formula> {
        let places = self.next.len();
        let mut parts = vec![builder.all_different(&self.next, None)?];
        let mut graph = Graph { nodes: places, edges: Vec::new() };
        let mut chosen = Vec::new();
        for (from, successor) in self.next.iter().enumerate() {
            let goes_to =
                |to: usize, builder: &Builder| successor.among(&builder.flat, [(to as i128 + 1, to as i128 + 1)]);
            parts.push(builder.range(successor.clone(), 1, places as i128));
            parts.extend((!self.may_skip).then(|| goes_to(from, builder).negated().into()));
            for to in (0..places).filter(|&to| to != from) {
                let arc = goes_to(to, builder);
                if builder.flat.truth(&arc) != Some(false) {
                    graph.edges.push([from, to]);
                    chosen.push(builder.indicator(&arc)?);
                }
            }
            builder.afford(chosen.len())?;
        }
        parts.push(Subgraph { graph: graph.into(), property: Property::ConnectedEdges, chosen }.into());
        Ok(Formula::All(parts))
    }

    /// The walk from the first place that takes part must meet all that do.
    fn decompose_skipping(&self, builder: &mut Builder) -> Result<Formula> {
        let next = &self.next;
        let places = self.next.len() as i128;
        let mut start = Linear::from(1);
        for (place, successor) in (1..places as i64 + 1).rev().zip(next.iter().rev()) {
            let stays = successor.among(&builder.flat, [(place.into(), place.into())]);
            start = builder.cases(vec![(stays.negated(), place.into()), (stays, start)])?;
        }
        let mut walk = vec![builder.view(&start)?];
        for _ in 1..places {
            walk.push(builder.pick(&walk[walk.len() - 1], 1, next)?);
        }
        let mut parts = vec![builder.all_different(next, None)?];
        for (place, successor) in (1..).zip(next) {
            parts.push(builder.range(successor.clone(), 1, places));
            let visits = walk.iter().chain([successor]).map(|at| builder.range(at.clone(), place, place));
            parts.push(Formula::Any(visits.collect()));
        }
        Ok(Formula::All(parts))
    }
}

impl Decomposable for Circuit {
    fn arguments(&self) -> Vec<&Linear> {
        self.next.iter().collect()
    }

    fn arguments_mut(&mut self) -> Vec<&mut Linear> {
        self.next.iter_mut().collect()
    }

    fn holds(&self, values: &[i64]) -> bool {
        let place = |successor: &Linear| i64::try_from(successor.value(values)).unwrap_or(0);
        is_circuit(&self.next.iter().map(place).collect::<Vec<_>>(), self.may_skip)
    }

    /// The walk from 1 is a function of the successors. It must meet every place before it returns.
    fn decompose(&self, builder: &mut Builder) -> Result<Formula> {
        let next = &self.next;
        let places = next.len() as i128;
        if next.len() > MOST_LAYERED {
            return self.decompose_into_arcs(builder);
        }
        builder.afford(next.len().saturating_mul(4 * next.len()))?;
        if self.may_skip {
            return self.decompose_skipping(builder);
        }
        let mut parts = vec![builder.all_different(next, None)?];
        let mut walk = vec![Linear::from(1)];
        for (place, successor) in (1..).zip(next) {
            parts.push(builder.range(successor.clone(), 1, places));
            parts.extend((places > 1).then(|| !builder.range(successor.clone(), place, place)));
            walk.push(builder.pick(&walk[walk.len() - 1], 1, next)?);
        }
        parts.extend(walk.pop().map(|end| builder.range(end, 1, 1)));
        parts.push(builder.all_different(&walk, None)?);
        Ok(Formula::All(parts))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flat::globals::testing::check_decomposition;

    #[test]
    fn the_decomposition_means_the_same() {
        for may_skip in [false, true] {
            check_decomposition(&[(1, 4), (0, 4), (1, 5), (1, 4)], |next| {
                Circuit { next: next.to_vec(), may_skip }.into()
            });
        }
    }
}
