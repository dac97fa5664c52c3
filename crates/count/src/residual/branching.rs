//! Which choice is made next. The order decides how many states meet, and no one order suits every model.

use super::formula::Formula;
use super::space::{Space, State, ranks, size};
use super::terms::Var;
use std::cmp::Reverse;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    /// The variables as the file declares them.
    Declared,
    /// The variable that most conditions read, which soonest makes a sparse model fall apart.
    Busiest,
    /// The variable with the fewest values left, which meets the fewest dead ends.
    Tightest,
    /// Where a permutation puts its least value that is left.
    ByValue,
}

/// A value for a variable. A state's solutions each take one of its branches.
#[derive(Clone, Copy)]
pub struct Branch {
    pub var: Var,
    pub rank: usize,
    /// How many interchangeable values it stands for.
    pub copies: u32,
}

impl Space {
    /// They are of a shown variable, if the state has any.
    pub(super) fn branches(&mut self, state: &State, formula: &Formula, order: Order) -> Vec<Branch> {
        self.load(state, formula);
        let is_shown = |var: Var| self.variables[var as usize].is_shown;
        if order == Order::ByValue
            && let Some(vars) = self.permutation(formula)
        {
            let rank = ranks(&Vec::from_iter(self.union(vars))).next().unwrap_or_default();
            let places = vars.iter().filter(|&&var| self.domain(var)[rank / 64] >> (rank % 64) & 1 == 1);
            return places.map(|&var| Branch { var, rank, copies: 1 }).collect();
        }
        let appeal = |&(&var, &degree): &(&Var, &u32)| match order {
            Order::Declared | Order::ByValue => (is_shown(var), 0, Reverse(var)),
            Order::Busiest => (is_shown(var), degree, Reverse(var)),
            Order::Tightest => (is_shown(var), u32::MAX - size(self.domain(var)), Reverse(var)),
        };
        let Some((&var, _)) = formula.vars.iter().zip(&formula.degrees).max_by_key(appeal) else { return Vec::new() };
        let mut branches = Vec::from_iter(ranks(self.domain(var)).map(|rank| Branch { var, rank, copies: 1 }));
        self.terms.spent += 60 + 2 * formula.vars.len() as u64;
        for same in self.patterns(state, formula).chunk_by(|a, b| a.0 == b.0) {
            for (at, &(_, rank)) in same.iter().enumerate() {
                if let Ok(found) = branches.binary_search_by_key(&rank, |branch| branch.rank) {
                    branches[found].copies = if at == 0 { same.len() as u32 } else { 0 };
                }
            }
        }
        branches.retain(|branch| branch.copies > 0);
        branches
    }

    /// Shown variables that need all the values that they have left between them, in the state that was last loaded.
    pub(super) fn permutation<'a>(&self, formula: &'a Formula) -> Option<&'a [Var]> {
        let is_permutation = |vars: &&Vec<Var>| {
            self.values_left(vars) == vars.len() && vars.iter().all(|&var| self.variables[var as usize].is_shown)
        };
        formula.distinct.iter().find(is_permutation).map(|vars| &vars[..])
    }

    /// Whether the whole model has such variables.
    pub fn has_permutation(&mut self) -> bool {
        let states = self.start(None, false).map(|outcome| outcome.states).unwrap_or_default();
        states.iter().any(|state| {
            let formula = self.formula(state.term);
            self.load(state, &formula);
            self.permutation(&formula).is_some()
        })
    }
}
