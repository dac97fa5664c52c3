//! What a compiled part can do, whether it is a sweep or a tree.

use crate::budget::{Budget, Result};
use crate::distribution::Distribution;
use cmodel_encode::flat::{Term, Var};
use cmodel_work::random::Random;

/// Goes through a part's solutions, and never meets a dead end.
pub trait Lister {
    /// Writes the first solution, if there is any.
    fn first(&mut self, values: &mut [i64]) -> bool;

    /// Changes the last solution into the next, if there is any.
    fn next(&mut self, values: &mut [i64]) -> bool;
}

pub trait Drawer {
    /// Writes a solution, if there is any. Each is equally likely.
    fn draw(&self, random: &mut Random, values: &mut [i64]) -> bool;
}

/// For each variable, how many of the part's solutions give it each value.
pub type Marginals = Vec<(Var, Distribution)>;

pub trait Structure {
    fn into_lister(self: Box<Self>, budget: &mut Budget) -> Result<Box<dyn Lister>>;

    fn into_drawer(self: Box<Self>, budget: &mut Budget) -> Result<Box<dyn Drawer>>;

    /// Writes a solution with the least sum of these terms, if there is any. The sum must span less than [`NEVER`].
    fn cheapest(&self, cost: &[Term], values: &mut [i64], budget: &mut Budget) -> Result<bool>;

    /// Right for the shown variables, if the part was compiled with distinct solutions.
    fn marginals(&self, budget: &mut Budget) -> Result<Marginals>;
}

/// The cost of what can't be completed.
pub const NEVER: i64 = 1 << 61;

/// What each value adds to a sum, counted up from the least that any of them adds.
pub fn excesses(term: Option<&Term>, values: &[i64]) -> Vec<i64> {
    let weight = |&value: &i64| term.map_or(0, |term| term.weight(value));
    let least = values.iter().map(weight).min().unwrap_or(0);
    values.iter().map(|value| (weight(value) - least) as i64).collect()
}
