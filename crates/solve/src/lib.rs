//! The solvers, behind one interface. None knows of another, or of how one is chosen.
//!
//! Internal to `cmodel`: nothing here is a stable interface.

#[cfg(any(test, feature = "conformance"))]
pub mod conformance;
mod cuts;
pub mod exact_cover;
#[cfg(feature = "conformance")]
mod faulty;
#[cfg(feature = "huub")]
mod huub;
#[cfg(not(target_family = "wasm"))]
pub mod lp;
mod metered;
pub mod propagate;
mod rationed;
mod sat;
mod solver;
#[cfg(feature = "z3")]
mod z3;

pub use metered::{Metered, effort_of_an_answer};
pub use solver::{Guide, Solver, Verdict};

use cmodel_encode::cnf::Forced;
use cmodel_encode::flat::globals::{TAKES_CUTS, TAKES_PROPAGATED, Takes};
use cmodel_work::{Context, Reasoner, Result, declined};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Varisat,
    Cadical,
    Z3,
    Propagate,
    Huub,
}

impl Engine {
    pub const ALL: [Engine; 5] = [Engine::Varisat, Engine::Cadical, Engine::Z3, Engine::Propagate, Engine::Huub];

    pub fn reasoner(self) -> Reasoner {
        match self {
            Engine::Varisat => Reasoner::Varisat,
            Engine::Cadical => Reasoner::Cadical,
            Engine::Z3 => Reasoner::Z3,
            Engine::Propagate => Reasoner::Propagate,
            Engine::Huub => Reasoner::Huub,
        }
    }

    pub fn name(self) -> &'static str {
        self.reasoner().name()
    }

    pub fn is_built(self) -> bool {
        match self {
            Engine::Varisat | Engine::Propagate => true,
            Engine::Cadical => cfg!(feature = "cadical"),
            Engine::Z3 => cfg!(feature = "z3"),
            Engine::Huub => cfg!(feature = "huub"),
        }
    }

    pub fn require_built(self) -> Result<()> {
        if self.is_built() { Ok(()) } else { self.missing() }
    }

    /// Says how to get an engine that this build lacks.
    fn missing<T>(self) -> Result<T> {
        let name = self.name();
        let needs = if self == Engine::Z3 { "libz3" } else { "a C++ compiler" };
        declined(format!(
            "this build has no {name}: build with `--features {name}`, which needs {needs}, or run `scripts/run`, which sets it up"
        ))
    }

    /// The globals that it takes whole.
    pub fn takes(self) -> Takes {
        match self {
            Engine::Huub => TAKES_PROPAGATED,
            Engine::Varisat | Engine::Cadical | Engine::Z3 | Engine::Propagate => TAKES_CUTS,
        }
    }

    pub fn start(self, encodings: Forced, context: &Context) -> Result<Box<dyn Solver>> {
        let mut solver: Box<dyn Solver> = match self {
            #[cfg(feature = "cadical")]
            Engine::Cadical => Box::new(sat::Sat::<sat::Cadical>::new(encodings, context)),
            #[cfg(feature = "z3")]
            Engine::Z3 => Box::new(z3::Z3::new(context)),
            #[cfg(feature = "huub")]
            Engine::Huub => Box::new(huub::Huub::new(context)),
            Engine::Propagate => Box::new(propagate::Propagation::new(context.interrupt())),
            Engine::Varisat => Box::new(sat::Sat::<sat::Varisat>::new(encodings, context)),
            #[cfg(not(feature = "cadical"))]
            Engine::Cadical => return self.missing(),
            #[cfg(not(feature = "z3"))]
            Engine::Z3 => return self.missing(),
            #[cfg(not(feature = "huub"))]
            Engine::Huub => return self.missing(),
        };
        #[cfg(feature = "conformance")]
        {
            solver = faulty::planted_in(self.name(), solver);
        }
        if context.resources.allowance.is_limited() {
            solver = Box::new(rationed::Rationed { solver, allowance: context.resources.allowance.clone() });
        }
        Ok(if self == Engine::Huub { solver } else { Box::new(cuts::WithCuts::new(solver, context.interrupt())) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_engine_conforms() {
        for engine in Engine::ALL.into_iter().filter(|engine| engine.is_built()) {
            println!("{engine:?}");
            let start = |context: &Context| engine.start(Forced::default(), context).unwrap();
            conformance::check(&start);
            // Z3 has no limit on its effort.
            if engine != Engine::Z3 {
                conformance::a_solver_that_gave_up_can_go_on(&start);
            }
        }
    }
}
