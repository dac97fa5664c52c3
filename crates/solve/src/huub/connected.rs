//! The propagator for connectivity: what can't be reached is off, and what alone joins two parts is on.
//!
//! One depth-first search finds both (Hopcroft and Tarjan, 1973). The reason is always the border of a part.

use super::Atom;
use super::sat::Controls;
use cmodel_model::graph::{Graph, Property};
use huub::actions::{BoolInitActions, BoolInspectionActions, BoolPropagationActions, InitActions, ReasoningEngine};
use huub::constraints::{BoolSolverActions, Propagator};
use std::rc::Rc;

const UNSEEN: usize = usize::MAX;
const TICKS_PER_NODE: u64 = 12;

/// If it is active, the elements that are on hang together.
#[derive(Clone, Debug)]
pub struct Connected {
    active: Atom,
    /// The elements are the first nodes. Any further ones are junctions, which are always open.
    elements: Vec<Atom>,
    neighbours: Vec<Vec<usize>>,
    controls: Rc<Controls>,
}

/// A node that is the only way from the root to `witness`, which is on.
struct Cut {
    node: usize,
    witness: usize,
}

impl Connected {
    pub fn new(active: Atom, graph: &Graph, property: Property, elements: Vec<Atom>, controls: &Rc<Controls>) -> Self {
        let of_nodes = property == Property::ConnectedNodes;
        let mut neighbours = vec![Vec::new(); graph.nodes + if of_nodes { 0 } else { elements.len() }];
        let mut join = |a: usize, b: usize| {
            neighbours[a].push(b);
            neighbours[b].push(a);
        };
        for (edge, &[a, b]) in graph.edges.iter().enumerate() {
            if of_nodes {
                join(a, b);
            } else {
                join(edge, elements.len() + a);
                join(edge, elements.len() + b);
            }
        }
        Connected { active, elements, neighbours, controls: controls.clone() }
    }

    /// When each node was reached from the root, and the open elements that are cuts.
    fn search(&self, root: usize, state: &[Option<bool>]) -> (Vec<usize>, Vec<Cut>) {
        let nodes = self.neighbours.len();
        let mut order = vec![UNSEEN; nodes];
        let mut low = vec![0; nodes];
        let mut witness = vec![None; nodes];
        let mut stack = vec![(root, 0)];
        let mut cuts = Vec::new();
        let mut clock = 0;
        order[root] = 0;
        while let Some((node, tried)) = stack.pop() {
            if let Some(&other) = self.neighbours[node].get(tried) {
                stack.push((node, tried + 1));
                if order[other] != UNSEEN {
                    low[node] = low[node].min(order[other]);
                } else if state.get(other) != Some(&Some(false)) {
                    clock += 1;
                    order[other] = clock;
                    low[other] = clock;
                    witness[other] = (state.get(other) == Some(&Some(true))).then_some(other);
                    stack.push((other, 0));
                }
            } else if let Some(&(parent, _)) = stack.last() {
                if low[node] >= order[parent] && state.get(parent) == Some(&None) {
                    cuts.extend(witness[node].map(|witness| Cut { node: parent, witness }));
                }
                low[parent] = low[parent].min(low[node]);
                witness[parent] = witness[parent].or(witness[node]);
            }
        }
        (order, cuts)
    }

    /// The nodes that can be reached from one without passing `closed`, and the elements around them that are off.
    fn part(&self, from: usize, closed: Option<usize>, state: &[Option<bool>]) -> (Vec<usize>, Vec<Atom>) {
        let mut is_seen = vec![false; self.neighbours.len()];
        let mut part = vec![from];
        let mut border = Vec::new();
        for node in closed.into_iter().chain([from]) {
            is_seen[node] = true;
        }
        let mut done = 0;
        while let Some(&node) = part.get(done) {
            done += 1;
            for &other in self.neighbours[node].iter().filter(|&&other| !std::mem::replace(&mut is_seen[other], true)) {
                match state.get(other) {
                    Some(Some(false)) => border.push(!self.elements[other]),
                    _ => part.push(other),
                }
            }
        }
        self.controls.charge(TICKS_PER_NODE * part.len() as u64);
        (part, border)
    }

    /// The shorter of the two borders between the root and a node that is cut off from it.
    fn between(&self, root: usize, far: Vec<Atom>, closed: Option<usize>, state: &[Option<bool>]) -> Vec<Atom> {
        let near = self.part(root, closed, state).1;
        let border = if near.len() < far.len() { near } else { far };
        border.into_iter().chain([self.active, self.elements[root]]).collect()
    }
}

impl<E> Propagator<E> for Connected
where
    E: ReasoningEngine<Atom = Atom>,
    Atom: BoolSolverActions<E>,
{
    fn initialize(&mut self, context: &mut E::InitializationContext<'_>) {
        for atom in self.elements.iter().chain([&self.active]) {
            atom.enqueue_when_fixed(context);
        }
        context.enqueue_now(true);
    }

    fn propagate(&mut self, context: &mut E::PropagationContext<'_>) -> Result<(), E::Conflict> {
        if self.active.val(context) != Some(true) {
            return Ok(());
        }
        self.controls.charge(TICKS_PER_NODE * self.neighbours.len() as u64);
        let state: Vec<Option<bool>> = self.elements.iter().map(|atom| atom.val(context)).collect();
        let Some(root) = state.iter().position(|&on| on == Some(true)) else { return Ok(()) };
        let (mut order, cuts) = self.search(root, &state);
        for element in 0..state.len() {
            if order[element] == UNSEEN && state[element] != Some(false) {
                let (part, border) = self.part(element, None, &state);
                let reasons = self.between(root, border, None, &state);
                for node in part.into_iter().filter(|&node| node < state.len()) {
                    order[node] = 0;
                    self.elements[node].fix(context, false, &reasons[..])?;
                }
            }
        }
        for Cut { node, witness } in cuts {
            let mut reasons = self.between(root, self.part(witness, Some(node), &state).1, Some(node), &state);
            reasons.push(self.elements[witness]);
            self.elements[node].require(context, reasons)?;
        }
        Ok(())
    }
}
