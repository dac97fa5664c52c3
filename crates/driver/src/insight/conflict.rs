//! A minimal set of the user's constraints that can't all hold.
//!
//! Each constraint gets a switch, and nothing is simplified across constraints. Members are dropped one at a time,
//! and each refutation's core drops more.

use crate::auto::{Consultant, Strategy};
use crate::models::{any_solution, pinned};
use cmodel_encode::flat::globals::decompose;
use cmodel_encode::flat::{Flat, Lit};
use cmodel_encode::ground::ground_with_switches;
use cmodel_model::diagnostic::plural;
use cmodel_model::typed::{Constraint, Model, Ranking};
use cmodel_solve::Verdict;
use cmodel_work::Result;

/// An unsatisfiable subset of the constraints, which is minimal once `minimise` has run to its end.
pub struct Mus<'a> {
    model: &'a Model,
    given: Option<Vec<Option<i64>>>,
    /// Positions in the model's constraints, rising.
    members: Vec<usize>,
    pub is_minimal: bool,
}

/// `None` if the constraints can all hold, with these shown values if they are given.
pub fn find<'a>(model: &'a Model, given: Option<&[Option<i64>]>, strategy: &Strategy) -> Result<Option<Mus<'a>>> {
    let (members, solution) =
        ((0..model.constraints.len()).collect(), any_solution(model, given.unwrap_or_default(), strategy)?);
    Ok(solution.is_none().then(|| Mus { model, given: given.map(<[_]>::to_vec), members, is_minimal: false }))
}

struct Switched {
    flat: Flat,
    switches: Vec<Lit>,
    consultant: Consultant,
}

impl<'a> Mus<'a> {
    pub fn constraints(&self) -> impl Iterator<Item = &'a Constraint> + '_ {
        self.members.iter().map(|&at| &self.model.constraints[at])
    }

    /// Whenever this stops, the members are still a conflict.
    pub fn minimise(&mut self, strategy: &Strategy) -> Result<()> {
        let mut switched = None;
        if let Some(consultant) = strategy.consultant_for_cores()? {
            let (problem, switches) = ground_with_switches(self.model, strategy.interrupt())?;
            let mut flat = pinned(problem, self.given.as_deref().unwrap_or_default(), strategy)?.flat;
            decompose(&mut flat, strategy.takes_for_solvers(), strategy.interrupt())?;
            switched = Some(Switched { flat, switches, consultant });
        }
        if let Some(core) = self.refute(self.members.clone(), &mut switched, strategy)? {
            self.members = core;
        }
        // A member that is needed is in every core, so the first `needed` stay where they are.
        let mut needed = 0;
        while needed < self.members.len() {
            strategy.progress().notes().activity =
                Some(format!("a conflict of {}", plural(self.members.len(), "constraint")));
            match self.refute(
                [&self.members[..needed], &self.members[needed + 1..]].concat(),
                &mut switched,
                strategy,
            )? {
                Some(core) => self.members = core,
                None => needed += 1,
            }
        }
        self.is_minimal = true;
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

    /// Some of these constraints that can't all hold; `None` if they all can.
    fn refute(
        &self,
        members: Vec<usize>,
        switched: &mut Option<Switched>,
        strategy: &Strategy,
    ) -> Result<Option<Vec<usize>>> {
        if let Some(Switched { flat, switches, consultant: Consultant { solver, effort } }) = switched {
            let on: Vec<Lit> = members.iter().map(|&at| switches[at].clone()).collect();
            match solver.solve(flat, &on, *effort)? {
                Verdict::Model(_) => return Ok(None),
                Verdict::Unsatisfiable => {
                    return Ok(Some(solver.core(flat, &on)?.into_iter().map(|at| members[at]).collect()));
                }
                Verdict::GaveUp => {}
            }
        }
        let constraints = members.iter().map(|&at| self.model.constraints[at].clone()).collect();
        let fewer = Model { constraints, ranking: Ranking::default(), ..self.model.clone() };
        Ok(any_solution(&fewer, self.given.as_deref().unwrap_or_default(), &strategy.aside())?
            .is_none()
            .then_some(members))
    }
}
