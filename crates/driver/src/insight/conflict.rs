//! A minimal set of the user's constraints that can't all hold, found by deletion.
//!
//! Whole rules are dropped first, so that the conflict names few of them, and then their instances. Each refutation's
//! core drops more. Where refutations come without a core, the chunk that is dropped at once grows instead.

use super::subsets::{SubsetSolver, SubsetVerdict};
use crate::auto::Strategy;
use crate::models::{Claim, any_solution};
use cmodel_model::typed::{Constraint, Model, Ranking};
use cmodel_work::Result;
use cmodel_work::progress::Activity;
use std::sync::Arc;

/// An unsatisfiable subset of the constraints, which is minimal once `minimise` has run to its end.
pub struct Mus<'a> {
    model: &'a Model,
    /// The shown values that are fixed.
    given: Vec<Option<i64>>,
    /// Positions in the model's constraints, rising.
    members: Vec<usize>,
    pub is_minimal: bool,
}

/// `None` if the constraints can all hold.
pub fn find<'a>(model: &'a Model, strategy: &Strategy) -> Result<Option<Mus<'a>>> {
    let unranked = Model { ranking: Ranking::default(), ..model.clone() };
    if any_solution(&unranked, &[], strategy)?.is_some() {
        return Ok(None);
    }
    Claim::NoSolution.review(&unranked, strategy)?;
    Ok(Some(Mus::of_all(model, &[])))
}

impl<'a> Mus<'a> {
    /// For a model that is known to have no solution with these shown values.
    pub fn of_all(model: &'a Model, given: &[Option<i64>]) -> Self {
        Mus { model, given: given.to_vec(), members: (0..model.constraints.len()).collect(), is_minimal: false }
    }

    pub fn constraints(&self) -> impl Iterator<Item = &'a Constraint> + '_ {
        self.members.iter().map(|&at| &self.model.constraints[at])
    }

    /// Whenever this stops, the members are still a conflict.
    pub fn minimise(&mut self, strategy: &Strategy) -> Result<()> {
        let given = self.given.clone();
        let mut solver = SubsetSolver::new(self.model, &given, strategy)?;
        if let SubsetVerdict::Core(core) = solver.briefly(&self.members)? {
            self.shrink_to(core, strategy);
        }
        self.drop_rules(&mut solver, strategy)?;
        self.drop_instances(&mut solver, strategy)?;
        self.is_minimal = true;
        Ok(())
    }

    fn shrink_to(&mut self, core: Vec<usize>, strategy: &Strategy) {
        debug_assert!(core.is_sorted() && core.iter().all(|member| self.members.binary_search(member).is_ok()));
        strategy.progress().doing(Activity::Conflict(core.len()));
        self.members = core;
    }

    /// Minimality does not rest on this pass, so it skips the questions that are hard.
    fn drop_rules(&mut self, solver: &mut SubsetSolver, strategy: &Strategy) -> Result<()> {
        let constraints = &self.model.constraints;
        let mut rules: Vec<&[Constraint]> = constraints.chunk_by(|a, b| Arc::ptr_eq(&a.rule, &b.rule)).collect();
        rules.retain(|instances| instances.len() > 1);
        rules.sort_by_key(|instances| std::cmp::Reverse(instances.len()));
        for instances in rules {
            let mut others = self.members.clone();
            others.retain(|&at| !Arc::ptr_eq(&constraints[at].rule, &instances[0].rule));
            if others.len() + 1 < self.members.len()
                && let SubsetVerdict::Core(core) = solver.briefly(&others)?
            {
                self.shrink_to(core, strategy);
            }
        }
        Ok(())
    }

    fn drop_instances(&mut self, solver: &mut SubsetSolver, strategy: &Strategy) -> Result<()> {
        // A member that is needed is in every core, so the first `needed` stay where they are.
        let mut needed = 0;
        let mut chunk = 1;
        while needed < self.members.len() {
            chunk = chunk.min(self.members.len() - needed);
            let others = [&self.members[..needed], &self.members[needed + chunk..]].concat();
            match solver.core(&others)? {
                Some(core) => {
                    debug_assert!(core.starts_with(&self.members[..needed]));
                    chunk = if core.len() == others.len() { 2 * chunk } else { 1 };
                    self.shrink_to(core, strategy);
                }
                None if chunk == 1 => needed += 1,
                None => chunk /= 2,
            }
        }
        Ok(())
    }

    /// A conflict may rest on inferred bounds, so the constraints behind those belong to it.
    pub fn add_premises(&mut self) {
        let before = self.members.len();
        self.members.extend(&self.model.bounding.premises);
        self.members.sort_unstable();
        self.members.dedup();
        self.is_minimal &= self.members.len() == before;
    }
}
