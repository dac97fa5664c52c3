//! Counts, listings, draws, optima and marginals from a tree.

use super::{Node, Tree};
use crate::budget::{Budget, Result};
use crate::distribution::{Distribution, term_of};
use crate::structure::{Drawer, Lister, Marginals, NEVER, Structure, excesses};
use cmodel_encode::flat::{Flat, Term};
use cmodel_work::random::Random;
use num_bigint::BigUint;
use num_traits::Zero;

/// A value for each state of each node.
type Table<T> = Vec<Vec<T>>;

fn ways_through(node: &Node, edge: usize, ways: &Table<BigUint>) -> BigUint {
    node.targets(edge).map(|(child, state)| &ways[child][state]).product()
}

impl Tree {
    /// In how many ways each state's subtree can be completed.
    fn ways(&self, budget: &mut Budget) -> Result<Table<BigUint>> {
        let mut ways = vec![Vec::new(); self.nodes.len()];
        for (at, node) in self.nodes.iter().enumerate().rev() {
            let sum = |state| node.edges_of(state).map(|edge| ways_through(node, edge, &ways)).sum();
            ways[at] = (0..node.states()).map(sum).collect();
            budget.hold(ways[at].iter().map(|count: &BigUint| count.bits() as usize / 8).sum())?;
            budget.context.check_interrupt()?;
        }
        Ok(ways)
    }

    /// The solutions by the value of a sum, as far as `ceiling`.
    pub fn count(&self, flat: &Flat, measure: &[Term], ceiling: i128, budget: &mut Budget) -> Result<Distribution> {
        if measure.is_empty() {
            return Ok(Distribution::single(0, self.ways(budget)?.swap_remove(0).swap_remove(0)));
        }
        // Counted up from the least, no partial sum can come back under the ceiling.
        let least = flat.bounds(measure).0;
        let ceiling = ceiling - least;
        let mut counts = vec![Vec::<Distribution>::new(); self.nodes.len()];
        for (at, node) in self.nodes.iter().enumerate().rev() {
            let weights = excesses(term_of(measure, node.var), &node.values);
            for state in 0..node.states() {
                let mut sum = Distribution::default();
                for edge in node.edges_of(state) {
                    let mut product = Distribution::single(weights[node.rank(edge)].into(), 1u8.into());
                    for (child, state) in node.targets(edge) {
                        budget.spend(20 * product.0.len() * counts[child][state].0.len() / budget.discount)?;
                        product = product.times(&counts[child][state], ceiling, budget.context)?;
                    }
                    for (value, count) in product.0 {
                        sum.add(value, count);
                    }
                }
                budget.hold(sum.bytes())?;
                counts[at].push(sum);
            }
            for &child in &node.children {
                budget.held -= std::mem::take(&mut counts[child]).iter().map(Distribution::bytes).sum::<usize>();
            }
        }
        let total = counts.swap_remove(0).swap_remove(0).0.into_iter().filter(|entry| entry.0 <= ceiling);
        Ok(Distribution(total.map(|(excess, count)| (least + excess, count)).collect()))
    }

    fn is_empty(&self) -> bool {
        self.nodes[0].edges_of(0).is_empty()
    }

    /// Takes an edge at each node from `first` on, which `choose` picks given the node and its state.
    fn descend(
        &self,
        first: usize,
        states: &mut [usize],
        values: &mut [i64],
        mut choose: impl FnMut(usize, usize) -> usize,
    ) {
        for (at, node) in self.nodes.iter().enumerate().skip(first) {
            let edge = choose(at, states[at]);
            values[node.var.index()] = node.values[node.rank(edge)];
            for (child, state) in node.targets(edge) {
                states[child] = state;
            }
        }
    }
}

impl Structure for Tree {
    fn into_lister(self: Box<Self>, _: &mut Budget) -> Result<Box<dyn Lister>> {
        Ok(Box::new(TreeLister { states: vec![0; self.nodes.len()], edges: vec![0; self.nodes.len()], tree: *self }))
    }

    fn into_drawer(self: Box<Self>, budget: &mut Budget) -> Result<Box<dyn Drawer>> {
        Ok(Box::new(TreeDrawer { ways: self.ways(budget)?, tree: *self }))
    }

    fn cheapest(&self, cost: &[Term], values: &mut [i64], budget: &mut Budget) -> Result<bool> {
        let mut best: Table<(i64, usize)> = vec![Vec::new(); self.nodes.len()];
        for (at, node) in self.nodes.iter().enumerate().rev() {
            budget.context.check_interrupt()?;
            let weights = excesses(term_of(cost, node.var), &node.values);
            let below = |edge| node.targets(edge).map(|(child, state)| best[child][state].0).sum::<i64>();
            let least = |state| node.edges_of(state).map(|edge| (weights[node.rank(edge)] + below(edge), edge)).min();
            best[at] = (0..node.states()).map(|state| least(state).unwrap_or((NEVER, 0))).collect();
        }
        if !self.is_empty() {
            self.descend(0, &mut vec![0; self.nodes.len()], values, |at, state| best[at][state].1);
        }
        Ok(!self.is_empty())
    }

    /// The solutions that pass through a state are shared out among its edges, in proportion to their completions.
    fn marginals(&self, budget: &mut Budget) -> Result<Marginals> {
        let ways = self.ways(budget)?;
        let mut passing: Table<BigUint> = self.nodes.iter().map(|node| vec![BigUint::ZERO; node.states()]).collect();
        passing[0][0] = ways[0][0].clone();
        let mut marginals = Vec::new();
        for (at, node) in self.nodes.iter().enumerate() {
            budget.context.check_interrupt()?;
            let mut marginal = Distribution::default();
            for (state, solutions) in std::mem::take(&mut passing[at]).into_iter().enumerate() {
                if solutions.is_zero() {
                    continue;
                }
                let outside = solutions / &ways[at][state];
                for edge in node.edges_of(state) {
                    let share = &outside * ways_through(node, edge, &ways);
                    for (child, state) in node.targets(edge) {
                        passing[child][state] += &share;
                    }
                    marginal.add(node.values[node.rank(edge)].into(), share);
                }
            }
            marginals.push((node.var, marginal));
        }
        Ok(marginals)
    }
}

struct TreeLister {
    tree: Tree,
    states: Vec<usize>,
    edges: Vec<usize>,
}

impl TreeLister {
    /// Follows this node's present edge, and the first edge of every later node.
    fn restart_after(&mut self, changed: usize, values: &mut [i64]) {
        let TreeLister { tree, states, edges } = self;
        tree.descend(changed, states, values, |at, state| {
            if at > changed {
                edges[at] = tree.nodes[at].starts[state];
            }
            edges[at]
        });
    }
}

impl Lister for TreeLister {
    fn first(&mut self, values: &mut [i64]) -> bool {
        if !self.tree.is_empty() {
            self.edges[0] = 0;
            self.restart_after(0, values);
        }
        !self.tree.is_empty()
    }

    fn next(&mut self, values: &mut [i64]) -> bool {
        let has_more = |&at: &usize| self.edges[at] + 1 < self.tree.nodes[at].edges_of(self.states[at]).end;
        let Some(changed) = (0..self.edges.len()).rev().find(has_more) else { return false };
        self.edges[changed] += 1;
        self.restart_after(changed, values);
        true
    }
}

struct TreeDrawer {
    tree: Tree,
    ways: Table<BigUint>,
}

impl Drawer for TreeDrawer {
    fn draw(&self, random: &mut Random, values: &mut [i64]) -> bool {
        if self.tree.is_empty() {
            return false;
        }
        self.tree.descend(0, &mut vec![0; self.ways.len()], values, |at, state| {
            let node = &self.tree.nodes[at];
            let mut number = random.below(&self.ways[at][state]);
            let mut edge = node.starts[state];
            loop {
                let ways = ways_through(node, edge, &self.ways);
                if number < ways {
                    return edge;
                }
                number -= ways;
                edge += 1;
            }
        });
        true
    }
}
