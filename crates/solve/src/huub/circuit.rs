//! The propagator that keeps successors from closing a circuit too soon (Caseau and Laburthe, 1997).
//!
//! The successors must be different, which other constraints see to.

use super::{Atom, Int};
use huub::actions::{
    BoolInitActions, BoolInspectionActions, BoolPropagationActions, InitActions, IntInitActions, IntInspectionActions,
    IntPropCond, ReasoningEngine,
};
use huub::constraints::{BoolSolverActions, IntSolverActions, Propagator};

#[derive(Clone, Debug)]
pub struct Circuit {
    /// Places count from 0.
    pub next: Vec<Int>,
    /// `arcs[from][to]`. An arc from a place to itself leaves the place out.
    pub arcs: Vec<Vec<Atom>>,
}

impl<E> Propagator<E> for Circuit
where
    E: ReasoningEngine<Atom = Atom>,
    Int: IntSolverActions<E>,
    Atom: BoolSolverActions<E>,
{
    fn initialize(&mut self, context: &mut E::InitializationContext<'_>) {
        for (place, next) in self.next.iter().enumerate() {
            next.enqueue_when(context, IntPropCond::Fixed);
            self.arcs[place][place].enqueue_when_fixed(context);
        }
        context.enqueue_now(true);
    }

    fn propagate(&mut self, context: &mut E::PropagationContext<'_>) -> Result<(), E::Conflict> {
        let places = self.next.len();
        let successor = |from: usize| {
            let to = usize::try_from(self.next[from].val(context)?).ok()?;
            (to != from && self.arcs[from].get(to)?.val(context) == Some(true)).then_some(to)
        };
        let next: Vec<Option<usize>> = (0..places).map(successor).collect();
        let mut is_entered = vec![false; places];
        for &to in next.iter().flatten() {
            is_entered[to] = true;
        }
        // The chains are walked from their first places. What is left then are the closed circuits.
        let firsts = (0..places).filter(|&place| !is_entered[place]).chain(0..places);
        let mut chain_of = vec![usize::MAX; places];
        for first in firsts.filter(|&place| next[place].is_some()) {
            if chain_of[first] != usize::MAX {
                continue;
            }
            let mut last = first;
            let mut reasons = Vec::new();
            chain_of[first] = first;
            while let Some(to) = next[last].filter(|&to| chain_of[to] == usize::MAX) {
                reasons.push(self.arcs[last][to]);
                chain_of[to] = first;
                last = to;
            }
            let closing = self.arcs[last][first];
            let mut skips = (0..places).filter(|&place| chain_of[place] != first).map(|place| self.arcs[place][place]);
            if last == first {
                continue;
            } else if closing.val(context) == Some(true) {
                reasons.push(closing);
                skips.try_for_each(|skip| skip.require(context, &reasons[..]))?;
            } else if let Some(skip) = skips.find(|skip| skip.val(context) == Some(false)) {
                reasons.push(!skip);
                closing.fix(context, false, reasons)?;
            }
        }
        Ok(())
    }
}
