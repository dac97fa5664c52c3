//! Directed graphs, whose one property is lowered to Boolean operations.

use super::{Scalar, Unroller};
use crate::diagnostic::Result;
use crate::op::Op;
use crate::source::Span;
use crate::typed::Type;
use std::collections::BTreeMap;

/// For each node, the nodes that it may have an arc to, each with the condition that it has.
type Arcs = Vec<BTreeMap<usize, Scalar>>;

impl Unroller<'_> {
    /// That the chosen arcs hold no cycle, by vertex elimination (Rankooh and Rintanen 2022).
    ///
    /// Each node in turn must have no arc to itself, and then gives way to an arc for each path through it.
    pub(super) fn has_no_cycle(
        &mut self,
        nodes: usize,
        ends: &[[usize; 2]],
        used: &[Scalar],
        span: Span,
    ) -> Result<Scalar> {
        let mut arcs: Arcs = vec![BTreeMap::new(); nodes];
        for (&[from, to], &is_used) in ends.iter().zip(used).filter(|(_, is_used)| is_used.constant() != Some(0)) {
            arcs[from].insert(to, is_used);
        }
        let mut loops = Vec::new();
        for node in 0..nodes {
            let mut onward = std::mem::take(&mut arcs[node]);
            loops.extend(onward.remove(&node));
            self.spend(nodes, span)?;
            for own in &mut arcs[node + 1..] {
                let Some(inward) = own.remove(&node) else { continue };
                self.spend(onward.len(), span)?;
                for (&to, &outward) in &onward {
                    let path = self.builder.apply(Op::All, &[inward, outward], Type::Bool, span)?;
                    let ways = Vec::from_iter(own.get(&to).copied().into_iter().chain([path]));
                    own.insert(to, self.builder.apply(Op::Any, &ways, Type::Bool, span)?);
                }
            }
        }
        let has_cycle = self.builder.apply(Op::Any, &loops, Type::Bool, span)?;
        self.builder.negate(has_cycle, span)
    }
}
