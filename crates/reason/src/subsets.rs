//! Decides whether subsets of a model's constraints can all hold, and gives a core where they can't.
//!
//! An incremental solver has a selector for each constraint, and nothing is simplified across constraints. A shortage
//! is a counting argument, which takes clause learning exponentially long but which the linear relaxation sees at
//! once. So whichever of the two gave the last answer is asked first.

use crate::engines::{Engines, Purpose};
use crate::oracle::Oracle;
use cmodel_encode::flat::Lit;
use cmodel_encode::flat::globals::decompose;
use cmodel_encode::ground::Verifier;
use cmodel_encode::ground::{Problem, ground, ground_with_selectors};
use cmodel_model::typed::{Constraint, Model, Ranking};
use cmodel_solve::Verdict;
use cmodel_work::Result;
use rustc_hash::FxHashSet;

/// The relaxation is no longer asked once it has failed this many more times than it has answered.
const RELAXATION_PATIENCE: u32 = 4;

pub enum SubsetVerdict {
    Satisfiable,
    /// Some of the subset's members that can't all hold, rising.
    Core(Vec<usize>),
    OutOfEffort,
}

/// A subset is given by positions in the model's constraints, rising.
pub struct SubsetSolver<'a> {
    model: &'a Model,
    /// The shown values that are fixed.
    given: &'a [Option<i64>],
    oracle: Oracle<'a>,
    /// For each constraint, the literal under which it holds.
    selectors: Vec<Lit>,
    relaxation_leads: bool,
    relaxation_patience: u32,
    engines: &'a dyn Engines,
}

impl<'a> SubsetSolver<'a> {
    pub fn new(model: &'a Model, given: &'a [Option<i64>], engines: &'a dyn Engines) -> Result<Self> {
        let interrupt = engines.context().interrupt();
        let (problem, selectors) = ground_with_selectors(model, interrupt)?;
        let mut flat = problem.pinned(given, interrupt)?.flat;
        decompose(&mut flat, engines.solvers_take(), interrupt)?;
        Ok(SubsetSolver {
            model,
            given,
            oracle: Oracle::new(&flat, Purpose::Cores, engines)?,
            selectors,
            relaxation_leads: false,
            relaxation_patience: if engines.has_relaxation() { RELAXATION_PATIENCE } else { 0 },
            engines,
        })
    }

    /// Whatever it takes. `None` if the members can all hold.
    pub fn core(&mut self, members: &[usize]) -> Result<Option<Vec<usize>>> {
        Ok(match self.briefly(members)? {
            SubsetVerdict::Satisfiable => None,
            SubsetVerdict::Core(core) => Some(core),
            SubsetVerdict::OutOfEffort => {
                let solution = self.engines.any_solution(&self.restricted(members), self.given)?;
                solution.is_none().then(|| members.to_vec())
            }
        })
    }

    /// With limited effort.
    pub fn briefly(&mut self, members: &[usize]) -> Result<SubsetVerdict> {
        for uses_relaxation in [self.relaxation_leads, !self.relaxation_leads] {
            let verdict = if uses_relaxation { self.ask_relaxation(members)? } else { self.ask_incremental(members)? };
            if !matches!(verdict, SubsetVerdict::OutOfEffort) {
                self.relaxation_leads = uses_relaxation;
                return Ok(verdict);
            }
        }
        Ok(SubsetVerdict::OutOfEffort)
    }

    fn ask_incremental(&mut self, members: &[usize]) -> Result<SubsetVerdict> {
        let selected: Vec<Lit> = members.iter().map(|&at| self.selectors[at].clone()).collect();
        Ok(match self.oracle.solve_briefly(&selected)? {
            Verdict::Model(_) => SubsetVerdict::Satisfiable,
            Verdict::Unsatisfiable => {
                SubsetVerdict::Core(self.oracle.core(&selected)?.into_iter().map(|at| members[at]).collect())
            }
            Verdict::OutOfEffort => SubsetVerdict::OutOfEffort,
        })
    }

    /// Asks the linear relaxation alone.
    pub fn ask_relaxation(&mut self, members: &[usize]) -> Result<SubsetVerdict> {
        if self.relaxation_patience == 0 {
            return Ok(SubsetVerdict::OutOfEffort);
        }
        let verdict = match self.branch_and_cut(members)? {
            Verdict::Model(_) => SubsetVerdict::Satisfiable,
            Verdict::Unsatisfiable => SubsetVerdict::Core(self.farkas_core(members)?),
            Verdict::OutOfEffort => {
                self.relaxation_patience -= 1;
                return Ok(SubsetVerdict::OutOfEffort);
            }
        };
        self.relaxation_patience += 1;
        Ok(verdict)
    }

    fn branch_and_cut(&self, members: &[usize]) -> Result<Verdict> {
        let model = self.restricted(members);
        let problem = self.engines.presolved(self.grounded(&model)?)?;
        let verdict = self.engines.solve_by_relaxation(&problem.flat)?;
        if let Verdict::Model(values) = &verdict {
            Verifier::new(&model, &problem).checked(values)?;
        }
        Ok(verdict)
    }

    /// Of members that can't all hold, those that the relaxation's certificate needs, or else all of them.
    fn farkas_core(&self, members: &[usize]) -> Result<Vec<usize>> {
        let flat = self.grounded(&self.restricted(members))?.flat;
        let Some(used) = self.engines.refute_by_relaxation(&flat) else { return Ok(members.to_vec()) };
        let title_of = |at: usize| &*flat.origins[flat.constraints[at].origin as usize].title;
        let posted: FxHashSet<&str> = (0..flat.constraints.len()).map(title_of).collect();
        let used: FxHashSet<&str> = used.into_iter().map(title_of).collect();
        // A constraint that has posted nothing may have narrowed a domain, on which the certificate rests.
        let is_kept = |constraint: &Constraint| {
            let title = constraint.title();
            used.contains(&*title) || !posted.contains(&*title)
        };
        let core: Vec<usize> = members.iter().copied().filter(|&at| is_kept(&self.model.constraints[at])).collect();
        // Others may have narrowed domains too, so the core counts only once it has been refuted by itself.
        let is_confirmed = core.len() < members.len() && self.branch_and_cut(&core)? == Verdict::Unsatisfiable;
        Ok(if is_confirmed { core } else { members.to_vec() })
    }

    /// The model with only these constraints.
    pub fn restricted(&self, members: &[usize]) -> Model {
        let constraints = members.iter().map(|&at| self.model.constraints[at].clone()).collect();
        Model { constraints, ranking: Ranking::default(), ..self.model.clone() }
    }

    fn grounded(&self, model: &Model) -> Result<Problem> {
        let interrupt = self.engines.context().interrupt();
        Ok(ground(model, interrupt)?.pinned(self.given, interrupt)?)
    }
}
