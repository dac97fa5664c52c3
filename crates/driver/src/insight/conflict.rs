//! A minimal set of the user's constraints that can't all hold.
//!
//! Each constraint gets a switch, and nothing is simplified across constraints. Members are dropped one at a time,
//! and each refutation's core drops more.

use super::{any_solution, pinned};
use crate::run::{Backend, Run};
use crate::solver::{self, LEARNING, Solver, Ticks, UNLIMITED, Verdict};
use crate::stop::Result;
use cmodel_encode::flat::globals::{TAKES_BASIC, decompose};
use cmodel_encode::flat::{Flat, Lit};
use cmodel_encode::ground::ground_with_switches;
use cmodel_model::diagnostic::plural;
use cmodel_model::typed::{Constraint, Model};

/// What `auto` gives clause learning for one question before it tries its other methods on it.
const EFFORT: Ticks = 10_000_000;

/// An unsatisfiable subset of the constraints, which is minimal once `minimise` has run to its end.
pub struct Mus<'a> {
    model: &'a Model,
    given: Option<Vec<Option<i64>>>,
    /// Positions in the model's constraints, rising.
    members: Vec<usize>,
    pub is_minimal: bool,
}

/// `None` if the constraints can all hold, with these shown values if they are given.
pub fn find<'a>(model: &'a Model, given: Option<&[Option<i64>]>, run: &Run) -> Result<Option<Mus<'a>>> {
    let (members, solution) = ((0..model.constraints.len()).collect(), any_solution(model, given, run)?);
    Ok(solution.is_none().then(|| Mus { model, given: given.map(<[_]>::to_vec), members, is_minimal: false }))
}

struct Switched {
    flat: Flat,
    switches: Vec<Lit>,
    solver: Box<dyn Solver>,
}

impl<'a> Mus<'a> {
    pub fn constraints(&self) -> impl Iterator<Item = &'a Constraint> + '_ {
        self.members.iter().map(|&at| &self.model.constraints[at])
    }

    /// Whenever this stops, the members are still a conflict.
    pub fn minimise(&mut self, run: &Run) -> Result<()> {
        let mut switched = None;
        if run.backend != Backend::Diagram {
            let (problem, switches) = ground_with_switches(self.model, &run.interrupt)?;
            let solver = solver::new(if run.backend == Backend::Auto { LEARNING } else { run.backend }, run)?;
            let mut flat = pinned(problem, self.given.as_deref(), run)?.flat;
            decompose(&mut flat, TAKES_BASIC, &run.interrupt)?;
            switched = Some(Switched { flat, switches, solver });
        }
        if let Some(core) = self.refute(self.members.clone(), &mut switched, run)? {
            self.members = core;
        }
        // A member that is needed is in every core, so the first `needed` stay where they are.
        let mut needed = 0;
        while needed < self.members.len() {
            run.journal.pages().activity = Some(format!("a conflict of {}", plural(self.members.len(), "constraint")));
            match self.refute([&self.members[..needed], &self.members[needed + 1..]].concat(), &mut switched, run)? {
                Some(core) => self.members = core,
                None => needed += 1,
            }
        }
        self.is_minimal = true;
        Ok(())
    }

    /// Some of these constraints that can't all hold; `None` if they all can.
    fn refute(&self, members: Vec<usize>, switched: &mut Option<Switched>, run: &Run) -> Result<Option<Vec<usize>>> {
        if let Some(Switched { flat, switches, solver }) = switched {
            let on: Vec<Lit> = members.iter().map(|&at| switches[at].clone()).collect();
            match solver.solve(flat, &on, if run.backend == Backend::Auto { EFFORT } else { UNLIMITED })? {
                Verdict::Model(_) => return Ok(None),
                Verdict::Unsatisfiable => {
                    return Ok(Some(solver.core(flat, &on)?.into_iter().map(|at| members[at]).collect()));
                }
                Verdict::GaveUp => {}
            }
        }
        let constraints = members.iter().map(|&at| self.model.constraints[at].clone()).collect();
        let fewer = Model { constraints, objective: None, ..self.model.clone() };
        Ok(any_solution(&fewer, self.given.as_deref(), &run.aside())?.is_none().then_some(members))
    }
}
