//! Dynamic programming over a tree decomposition, as an AND/OR graph (Dechter and Mateescu, 2007).
//!
//! Each variable is a node of an [`elimination`] tree. Its context is the ancestors that it or its descendants share a
//! constraint with. Once those have values, its subtree is independent of all else, so a state of a node is an
//! assignment to its context. Counts add up over a node's values, and multiply over its children.

mod elimination;
mod queries;

pub use elimination::Elimination;

use crate::budget::{Budget, Result};
use cmodel_encode::flat::{Constraint, Flat, Role, Var};
use cmodel_work::states::Interner;
use std::ops::Range;

/// The work of checking one variable of a constraint.
const TICKS_PER_CHECK: usize = 6;

struct Node {
    var: Var,
    values: Vec<i64>,
    children: Vec<usize>,
    /// For each state, where its edges start; and one more for where they all end.
    starts: Vec<usize>,
    /// For each edge, the rank of its value, and then the state of each child.
    edges: Vec<u32>,
}

impl Node {
    fn states(&self) -> usize {
        self.starts.len() - 1
    }

    fn edges_of(&self, state: usize) -> Range<usize> {
        self.starts[state]..self.starts[state + 1]
    }

    fn entry(&self, edge: usize) -> &[u32] {
        &self.edges[edge * (1 + self.children.len())..][..1 + self.children.len()]
    }

    fn rank(&self, edge: usize) -> usize {
        self.entry(edge)[0] as usize
    }

    /// Each child, with the state that an edge puts it in.
    fn targets(&self, edge: usize) -> impl Iterator<Item = (usize, usize)> {
        self.children.iter().zip(&self.entry(edge)[1..]).map(|(&child, &state)| (child, state as usize))
    }
}

/// Parents come before their children, and the root has one state. Every edge can be completed.
pub struct Tree {
    nodes: Vec<Node>,
}

impl Tree {
    /// With `projects`, the variables that are not shown must lie below those that are. Each then keeps only one way
    /// to be completed, so that solutions differ in their shown values.
    pub fn new(flat: &Flat, elimination: &Elimination, projects: bool, budget: &mut Budget) -> Result<Tree> {
        let node = |bucket: &elimination::Bucket| Node {
            var: bucket.var,
            values: flat.domain(bucket.var).values().collect(),
            children: bucket.children.clone(),
            starts: vec![0],
            edges: Vec::new(),
        };
        budget.spend(flat.vars.len())?;
        let mut tree = Tree { nodes: elimination.buckets.iter().map(node).collect() };
        // A state is a number whose digits are the ranks of its context's values.
        let mut states: Vec<Vec<u64>> = vec![Vec::new(); tree.nodes.len()];
        states[0].push(0);
        let mut assignment = Assignment { ranks: vec![0; tree.nodes.len()], values: vec![0; flat.vars.len()] };
        for at in 0..tree.nodes.len() {
            let own = std::mem::take(&mut states[at]);
            for (child, found) in tree.expand(at, &own, elimination, &mut assignment, budget)? {
                states[child] = found;
            }
        }
        for at in (0..tree.nodes.len()).rev() {
            let keeps_one = projects && flat.vars[tree.nodes[at].var.index()].role != Role::Shown;
            tree.prune(at, if keeps_one { 1 } else { usize::MAX });
        }
        Ok(tree)
    }

    /// Gives a node its edges, and returns its children with their states.
    fn expand(
        &mut self,
        at: usize,
        states: &[u64],
        elimination: &Elimination,
        assignment: &mut Assignment,
        budget: &mut Budget,
    ) -> Result<Vec<(usize, Vec<u64>)>> {
        let bucket = &elimination.buckets[at];
        let nodes = &self.nodes;
        let fan = nodes[at].values.len();
        let children = &bucket.children;
        let checks: usize = bucket.constraints.iter().map(|constraint| constraint.vars().count()).sum();
        let digits: usize = children.iter().map(|&child| 8 + elimination.buckets[child].context.len()).sum();
        budget.spend(100 + states.len() * (4 * bucket.context.len() + fan * (TICKS_PER_CHECK * checks + digits)))?;
        budget.fit(states.len() * fan * (4 + 28 * children.len()))?;
        let mut interners: Vec<Interner> = children.iter().map(|_| Interner::new(1, 0)).collect();
        let mut starts = vec![0];
        let mut edges = Vec::new();
        for (number, &state) in states.iter().enumerate() {
            if number % 4096 == 0 {
                budget.context.check_interrupt()?;
            }
            let mut rest = state as usize;
            for &above in bucket.context.iter().rev() {
                assignment.set(above, &nodes[above], rest % nodes[above].values.len());
                rest /= nodes[above].values.len();
            }
            for rank in 0..fan {
                assignment.set(at, &nodes[at], rank);
                if !assignment.meets(&bucket.constraints) {
                    continue;
                }
                edges.push(rank as u32);
                for (&child, interner) in children.iter().zip(&mut interners) {
                    let context = elimination.buckets[child].context.iter();
                    let code =
                        context.fold(0, |code, &above| code * nodes[above].values.len() + assignment.ranks[above]);
                    edges.push(interner.intern(&[code as u64]));
                }
            }
            starts.push(edges.len() / (1 + children.len()));
        }
        // Each state will also have a count.
        budget.hold(4 * edges.len() + 64 * states.len())?;
        budget.widest = budget.widest.max(states.len());
        self.nodes[at].starts = starts;
        self.nodes[at].edges = edges;
        Ok(children.iter().copied().zip(interners.into_iter().map(Interner::into_states)).collect())
    }

    /// Keeps at most so many edges of each state, of those that can be completed. Its children must have been pruned.
    fn prune(&mut self, at: usize, most: usize) {
        let node = &self.nodes[at];
        let mut starts = vec![0];
        let mut edges = Vec::new();
        let is_alive =
            |&edge: &usize| node.targets(edge).all(|(child, state)| !self.nodes[child].edges_of(state).is_empty());
        for state in 0..node.states() {
            for edge in node.edges_of(state).filter(is_alive).take(most) {
                edges.extend(node.entry(edge));
            }
            starts.push(edges.len() / (1 + node.children.len()));
        }
        self.nodes[at].starts = starts;
        self.nodes[at].edges = edges;
    }
}

/// The values of the nodes on the way down from the root.
struct Assignment {
    /// By node.
    ranks: Vec<usize>,
    /// By variable.
    values: Vec<i64>,
}

impl Assignment {
    fn set(&mut self, at: usize, node: &Node, rank: usize) {
        self.ranks[at] = rank;
        self.values[node.var.index()] = node.values[rank];
    }

    fn meets(&self, constraints: &[&Constraint]) -> bool {
        constraints.iter().all(|constraint| constraint.holds(&self.values))
    }
}
