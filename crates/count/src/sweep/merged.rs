//! Uniform draws where symmetric states have merged. A path through the merged states is no solution yet: wherever
//! its key was sorted, the choices after that belong to the swapped members, and must be swapped back.

use super::keys::Keys;
use super::skeleton::{self, Layer};
use super::symmetry::Choice;
use crate::budget::{Budget, Result};
use crate::structure::Drawer;
use cmodel_encode::flat::Var;
use cmodel_work::random::Random;
use num_bigint::BigUint;
use num_traits::Zero;

pub struct Merged {
    order: Vec<Var>,
    keys: Keys,
    layers: Vec<Layer>,
    /// Before each level and after the last: in how many ways each state can be completed.
    ways: Vec<Vec<BigUint>>,
}

impl Merged {
    pub fn new(order: Vec<Var>, keys: Keys, budget: &mut Budget) -> Result<Merged> {
        let (layers, ends) = skeleton::build(&keys, budget)?;
        budget.hold(layers.iter().map(|layer| 64 * layer.targets).sum())?;
        let mut ways = vec![vec![BigUint::from(1u8); ends.len()]];
        for layer in layers.iter().rev() {
            let later = &ways[ways.len() - 1];
            ways.push((0..layer.states()).map(|state| layer.from(state).map(|edge| &later[edge.1]).sum()).collect());
        }
        ways.reverse();
        Ok(Merged { order, keys, layers, ways })
    }

    /// The path with this number.
    fn path(&self, mut number: BigUint) -> Vec<Choice> {
        let mut choices = Vec::new();
        let mut state = 0;
        for (level, layer) in self.layers.iter().enumerate() {
            for (rank, target) in layer.from(state) {
                if number < self.ways[level + 1][target] {
                    choices.push((level, rank));
                    state = target;
                    break;
                }
                number -= &self.ways[level + 1][target];
            }
        }
        choices
    }
}

impl Drawer for Merged {
    fn draw(&self, random: &mut Random, values: &mut [i64]) -> bool {
        if self.ways[0][0].is_zero() {
            return false;
        }
        let mut choices = self.path(random.below(&self.ways[0][0]));
        let mut key = vec![0; self.keys.words];
        let mut swaps = Vec::new();
        for &(level, rank) in &choices {
            self.keys.levels[level].apply(&mut key, rank);
            for group in &self.keys.levels[level].groups {
                swaps.extend(group.swaps_that_sort(&key).into_iter().map(|members| (level, group, members)));
                group.sort(&mut key);
            }
        }
        for (level, group, members) in swaps.into_iter().rev() {
            for choice in choices[level + 1..].iter_mut() {
                *choice = group.swapped(members, *choice);
            }
        }
        for (level, rank) in choices {
            values[self.order[level].index()] = self.keys.levels[level].values[rank];
        }
        true
    }
}
