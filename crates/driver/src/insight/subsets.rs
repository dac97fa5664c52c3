//! Decides whether subsets of a model's constraints can all hold, and gives a core where they can't.
//!
//! An incremental solver has a selector for each constraint, and nothing is simplified across constraints. A shortage
//! is a counting argument, which takes clause learning exponentially long but which the linear relaxation sees at
//! once. So whichever of the two gave the last answer is asked first.

use crate::auto::{Consultant, Strategy};
use crate::models::{Verifier, any_solution, pinned, presolved};
use cmodel_encode::flat::globals::decompose;
use cmodel_encode::flat::{Flat, Lit};
use cmodel_encode::ground::{Problem, ground, ground_with_switches};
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

struct Incremental {
    flat: Flat,
    selectors: Vec<Lit>,
    consultant: Consultant,
}

/// A subset is given by positions in the model's constraints, rising.
pub struct SubsetSolver<'a> {
    model: &'a Model,
    /// The shown values that are fixed.
    given: &'a [Option<i64>],
    /// `None` where the back end is no solver.
    incremental: Option<Incremental>,
    relaxation_leads: bool,
    relaxation_patience: u32,
    strategy: Strategy,
}

impl<'a> SubsetSolver<'a> {
    pub fn new(model: &'a Model, given: &'a [Option<i64>], strategy: &Strategy) -> Result<Self> {
        let mut incremental = None;
        if let Some(consultant) = strategy.consultant_for_cores()? {
            let (problem, selectors) = ground_with_switches(model, strategy.interrupt())?;
            let mut flat = pinned(problem, given, strategy)?.flat;
            decompose(&mut flat, strategy.takes_for_solvers(), strategy.interrupt())?;
            incremental = Some(Incremental { flat, selectors, consultant });
        }
        Ok(SubsetSolver {
            model,
            given,
            incremental,
            relaxation_leads: false,
            relaxation_patience: if strategy.uses_relaxation() { RELAXATION_PATIENCE } else { 0 },
            strategy: strategy.aside(),
        })
    }

    /// Whatever it takes. `None` if the members can all hold.
    pub fn core(&mut self, members: &[usize]) -> Result<Option<Vec<usize>>> {
        Ok(match self.briefly(members)? {
            SubsetVerdict::Satisfiable => None,
            SubsetVerdict::Core(core) => Some(core),
            SubsetVerdict::OutOfEffort => {
                let solution = any_solution(&self.restricted(members), self.given, &self.strategy)?;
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
        let Some(Incremental { flat, selectors, consultant: Consultant { solver, effort } }) = &mut self.incremental
        else {
            return Ok(SubsetVerdict::OutOfEffort);
        };
        let selected: Vec<Lit> = members.iter().map(|&at| selectors[at].clone()).collect();
        Ok(match solver.solve(flat, &selected, *effort)? {
            Verdict::Model(_) => SubsetVerdict::Satisfiable,
            Verdict::Unsatisfiable => {
                SubsetVerdict::Core(solver.core(flat, &selected)?.into_iter().map(|at| members[at]).collect())
            }
            Verdict::OutOfEffort => SubsetVerdict::OutOfEffort,
        })
    }

    fn ask_relaxation(&mut self, members: &[usize]) -> Result<SubsetVerdict> {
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
        let problem = presolved(self.grounded(&model)?, &self.strategy)?;
        let verdict = self.strategy.solve_by_relaxation(&problem.flat)?;
        if let Verdict::Model(values) = &verdict {
            Verifier::new(&model, &problem).checked(values)?;
        }
        Ok(verdict)
    }

    /// Of members that can't all hold, those that the relaxation's certificate needs, or else all of them.
    fn farkas_core(&self, members: &[usize]) -> Result<Vec<usize>> {
        let flat = self.grounded(&self.restricted(members))?.flat;
        let Some(used) = self.strategy.refute_by_relaxation(&flat) else { return Ok(members.to_vec()) };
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

    fn restricted(&self, members: &[usize]) -> Model {
        let constraints = members.iter().map(|&at| self.model.constraints[at].clone()).collect();
        Model { constraints, ranking: Ranking::default(), ..self.model.clone() }
    }

    fn grounded(&self, model: &Model) -> Result<Problem> {
        pinned(ground(model, self.strategy.interrupt())?, self.given, &self.strategy)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use cmodel_model::Input;
    use cmodel_model::check::ModelChecker;
    use cmodel_model::typed::Body;
    use fastrand::Rng;

    /// Four variables of four values each. Sums may be empty or name a variable twice, and some rules narrow a domain.
    fn random_file(random: &mut Rng) -> String {
        let mut text = "variables: {x: {shape: [4], domain: [-2, -1, 0, 2]}}\nconstraints:\n".to_owned();
        for _ in 0..7 {
            let term = |random: &mut Rng| match random.u8(..3) {
                0 => format!("(x[{}] == {})", random.u8(1..=4), random.i8(-2..=0)),
                _ => format!("{} * x[{}]", random.i8(-2..=2), random.u8(1..=4)),
            };
            let terms: Vec<String> = (0..random.u8(..5)).map(|_| term(random)).collect();
            let narrowing =
                if random.u8(..4) == 0 { format!("x[{}] >= 0 and ", random.u8(1..=4)) } else { String::new() };
            let comparison = ["<=", ">=", "<=", ">=", "==", "!="][random.usize(..6)];
            text += &format!("- \"{narrowing}sum([{}]) {comparison} {}\"\n", terms.join(", "), random.i8(-2..=2));
        }
        text
    }

    #[test]
    fn the_relaxation_agrees_with_brute_force_and_its_cores_are_conflicts() {
        let strategy = Strategy::default();
        let mut satisfiable = 0;
        let mut shrunk = 0;
        for seed in 0..300 {
            let text = random_file(&mut Rng::with_seed(seed));
            let input = Input { name: "random", bytes: text.as_bytes(), ..Input::default() };
            let puzzle = cmodel_model::read(input, &Default::default()).unwrap_or_else(|_| panic!("{text}"));
            let Body::Model(model) = &puzzle.body else { panic!("{text}") };
            let mut solver = SubsetSolver::new(model, &[], &strategy).unwrap();
            let all = Vec::from_iter(0..model.constraints.len());
            let verdict = solver.ask_relaxation(&all).unwrap();
            let has_solution = |members: &[usize]| {
                let restricted = solver.restricted(members);
                let mut checker = ModelChecker::new(&restricted);
                (0..256).any(|code| checker.check(&[0, 2, 4, 6].map(|shift| [-2, -1, 0, 2][code >> shift & 3])).is_ok())
            };
            match verdict {
                SubsetVerdict::Satisfiable => {
                    assert!(has_solution(&all), "{text}");
                    satisfiable += 1;
                }
                SubsetVerdict::Core(core) => {
                    assert!(!has_solution(&core), "{text}");
                    shrunk += usize::from(core.len() < all.len());
                }
                SubsetVerdict::OutOfEffort => {}
            }
        }
        assert!(satisfiable > 5 && shrunk > 5, "{satisfiable} satisfiable, {shrunk} shrunk");
    }
}
