//! The back ends, as users name them.

use cmodel_solve::Engine;
use cmodel_work::Reasoner;
use serde::de::{Deserialize, Deserializer, Error};

/// What does the solving. A named back end does the work itself or says why it can't.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// Chooses by the structure of the model, and needs nothing installed.
    #[default]
    Auto,
    /// A SAT solver in pure Rust.
    Varisat,
    /// An SMT solver. Needs the `z3` feature.
    Z3,
    /// A SAT solver in C++. Needs the `cadical` feature.
    Cadical,
    /// Counts a model's solutions without listing them.
    Diagram,
    /// Depth-first search with propagation, for models with small domains.
    Propagate,
    /// Walks a plan's states.
    Search,
    /// Lazy clause generation, for wide integers and schedules. Needs the `huub` feature.
    Huub,
}

impl<'de> Deserialize<'de> for Backend {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Backend, D::Error> {
        let name = String::deserialize(deserializer)?;
        Backend::named(&name).ok_or_else(|| D::Error::custom(format!("there is no back end `{name}`")))
    }
}

impl Backend {
    /// All of them, whether or not this build has them.
    pub const ALL: &[Backend] = &[
        Backend::Auto,
        Backend::Varisat,
        Backend::Z3,
        Backend::Cadical,
        Backend::Huub,
        Backend::Diagram,
        Backend::Propagate,
        Backend::Search,
    ];

    /// The back end of this name, in any letter case.
    pub fn named(name: &str) -> Option<Backend> {
        Backend::ALL.iter().copied().find(|backend| backend.name().eq_ignore_ascii_case(name))
    }

    /// As `--backend` takes it.
    pub fn name(self) -> &'static str {
        self.reasoner().map_or("auto", Reasoner::name)
    }

    pub(crate) fn reasoner(self) -> Option<Reasoner> {
        match self {
            Backend::Diagram => Some(Reasoner::Diagram),
            Backend::Search => Some(Reasoner::Search),
            backend => backend.engine().map(Engine::reasoner),
        }
    }

    /// The back end that runs a method.
    pub(crate) fn of(reasoner: Reasoner) -> Backend {
        match reasoner {
            Reasoner::Propagate => Backend::Propagate,
            Reasoner::Varisat => Backend::Varisat,
            Reasoner::Cadical => Backend::Cadical,
            Reasoner::Huub => Backend::Huub,
            Reasoner::Z3 => Backend::Z3,
            Reasoner::Diagram => Backend::Diagram,
            Reasoner::Search | Reasoner::PlainSearch => Backend::Search,
            Reasoner::Residuals | Reasoner::Relaxation | Reasoner::ExactCover => Backend::Auto,
        }
    }

    /// The solver that this names, if it names one.
    pub(crate) fn engine(self) -> Option<Engine> {
        match self {
            Backend::Varisat => Some(Engine::Varisat),
            Backend::Z3 => Some(Engine::Z3),
            Backend::Cadical => Some(Engine::Cadical),
            Backend::Propagate => Some(Engine::Propagate),
            Backend::Huub => Some(Engine::Huub),
            Backend::Auto | Backend::Diagram | Backend::Search => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_engine_is_a_back_end_that_users_can_name() {
        for engine in Engine::ALL {
            assert_eq!(Backend::named(engine.name()).and_then(Backend::engine), Some(engine));
        }
    }
}
