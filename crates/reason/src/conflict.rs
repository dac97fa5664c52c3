//! A minimal set of the user's constraints that can't all hold, found by deletion.
//!
//! Whole rules are dropped first, so that the conflict names few of them, and then their instances. Each refutation's
//! core drops more.

use crate::deletion;
use crate::engines::Engines;
use crate::subsets::{SubsetSolver, SubsetVerdict};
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
pub fn find<'a>(model: &'a Model, engines: &dyn Engines) -> Result<Option<Mus<'a>>> {
    let unranked = Model { ranking: Ranking::default(), ..model.clone() };
    if engines.any_solution(&unranked, &[])?.is_some() {
        return Ok(None);
    }
    engines.review_no_solution(&unranked)?;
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
    pub fn minimise(&mut self, engines: &dyn Engines) -> Result<()> {
        let given = self.given.clone();
        let aside = engines.aside();
        let mut solver = SubsetSolver::new(self.model, &given, &*aside)?;
        if let SubsetVerdict::Core(core) = solver.briefly(&self.members)? {
            self.shrink_to(core, engines);
        }
        self.drop_rules(&mut solver, engines)?;
        deletion::minimise(&mut self.members, |others| {
            let core = solver.core(others)?;
            if let Some(core) = &core {
                engines.context().progress.doing(Activity::Conflict(core.len()));
            }
            Ok(core)
        })?;
        self.is_minimal = true;
        Ok(())
    }

    fn shrink_to(&mut self, core: Vec<usize>, engines: &dyn Engines) {
        debug_assert!(core.is_sorted() && core.iter().all(|member| self.members.binary_search(member).is_ok()));
        engines.context().progress.doing(Activity::Conflict(core.len()));
        self.members = core;
    }

    /// Minimality does not rest on this pass, so it skips the questions that are hard.
    fn drop_rules(&mut self, solver: &mut SubsetSolver, engines: &dyn Engines) -> Result<()> {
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
                self.shrink_to(core, engines);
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
