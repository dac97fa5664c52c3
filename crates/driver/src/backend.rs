//! The back ends, as users name them.

use cmodel_solve::Engine;
use cmodel_work::Reasoner;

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

impl Backend {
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
            Reasoner::Relaxation | Reasoner::ExactCover => Backend::Auto,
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
