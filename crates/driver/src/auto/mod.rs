//! Which engine does what, and for how long. Nothing outside this module chooses one.
//!
//! A named back end does all the work, with no limit on its effort. `auto` gives turns to the tasks that its [`table`]
//! lists for the question. Its other numbers are the [`knobs`].

pub mod challengers;
mod counts;
mod diagrams;
mod features;
pub mod knobs;
mod moves;
mod optimum;
mod portfolio;
mod queries;
pub mod rival;
mod scout;
pub mod table;

pub use optimum::LOCAL_SEARCH;
pub use queries::Draws;

use crate::backend::Backend;
use crate::published::Publisher;
use cmodel_count::Compiler;
use cmodel_encode::cnf::Forced;
use cmodel_encode::flat::globals::{TAKES_CUTS, TAKES_GRAPHS, Takes, decompose};
use cmodel_encode::flat::{Constraint, Flat, Relation};
use cmodel_encode::presolve::tighten;
use cmodel_reason::{Incremental, Purpose};
use cmodel_solve::{Engine, Solver};
use cmodel_work::progress::Progress;
use cmodel_work::{Allowance, Context, Interrupt, Reasoner, Refusal, Result, Ticks, UNLIMITED, Usage, declined};
use knobs::Knobs;
use portfolio::{LEARNING, Portfolio};
use std::borrow::Cow;

#[derive(Clone, Debug, Default)]
pub struct Strategy {
    pub backend: Backend,
    pub encodings: Forced,
    /// Whether the second opinion has no limit on its effort, and repeats counts too.
    pub verifies: bool,
    /// Whether this gives a second opinion, and so leaves out presolve, which the first has used.
    pub is_challenger: bool,
    pub knobs: &'static Knobs,
    pub context: Context,
    pub publisher: Publisher,
}

impl Strategy {
    pub fn interrupt(&self) -> &Interrupt {
        self.context.interrupt()
    }

    pub fn progress(&self) -> &Progress {
        &self.context.progress
    }

    /// For a question asked on the way, whose progress and solutions are not the command's.
    pub fn aside(&self) -> Strategy {
        Strategy { context: self.context.aside(), publisher: Publisher::default(), ..*self }
    }

    /// Refuses a back end that this build lacks, or that is for the other kind of file.
    pub fn check_fit(&self, is_plan: bool) -> Result<()> {
        match self.backend {
            Backend::Search if !is_plan => declined(Usage::SearchNeedsPlan),
            backend => backend.engine().map_or(Ok(()), Engine::require_built),
        }
    }

    /// The globals that some engine of this strategy takes whole.
    pub fn takes(&self) -> Takes {
        self.backend.engine().map_or(TAKES_GRAPHS, Engine::takes)
    }

    /// The model without the globals that only the diagram takes. Its variables keep their numbers.
    pub fn for_solvers<'a>(&self, flat: &'a Flat) -> Result<Cow<'a, Flat>> {
        self.decomposed(flat, self.takes_for_solvers())
    }

    /// The globals that its solvers take whole.
    pub fn takes_for_solvers(&self) -> Takes {
        self.backend.engine().map_or(TAKES_CUTS, Engine::takes)
    }

    /// The model without the globals that an engine does not take. Its variables keep their numbers.
    fn decomposed<'a>(&self, flat: &'a Flat, takes: Takes) -> Result<Cow<'a, Flat>> {
        let must_go =
            |constraint: &Constraint| matches!(constraint.relation, Relation::Global(_)) && !takes(flat, constraint);
        if !flat.constraints.iter().any(must_go) {
            return Ok(Cow::Borrowed(flat));
        }
        let mut decomposed = flat.clone();
        self.decompose(&mut decomposed, takes)?;
        if !self.is_challenger {
            tighten(&mut decomposed, self.interrupt())?;
        }
        Ok(Cow::Owned(decomposed))
    }

    /// Replaces the globals that an engine does not take. Under an allowance, each new term is paid for.
    pub fn decompose(&self, flat: &mut Flat, takes: Takes) -> Result<()> {
        let allowance = &self.context.resources.allowance;
        if !allowance.is_limited() {
            return Ok(decompose(flat, takes, self.interrupt())?);
        }
        let size = flat.size();
        let limit = flat.most_terms;
        let affordable = usize::try_from(allowance.left() / self.knobs.ticks_per_grounded_term).unwrap_or(usize::MAX);
        flat.most_terms = limit.min(size.saturating_add(affordable));
        match decompose(flat, takes, self.interrupt()) {
            Err(Refusal::PastLimit(lowered, ..)) if lowered < limit => return allowance.spend(UNLIMITED),
            decomposed => decomposed?,
        }
        flat.most_terms = limit;
        allowance.spend(self.knobs.ticks_per_grounded_term * flat.size().saturating_sub(size) as Ticks)
    }

    fn compiler<'a>(&'a self, flat: &'a Flat) -> Compiler<'a> {
        Compiler { flat, context: &self.context, preference: self.knobs.preference }
    }

    /// A named back end has no other method to hand over to, so it gets all the effort that it needs.
    fn limited(&self, effort: Ticks) -> Ticks {
        if self.backend == Backend::Auto { effort } else { UNLIMITED }
    }

    fn named_engine(&self) -> Result<Engine> {
        let unfit = || declined(Usage::BackendUnfit(self.backend.name()));
        self.backend.engine().map_or_else(unfit, Ok)
    }

    fn portfolio(&self) -> Portfolio {
        Portfolio::new(self.encodings, self.knobs, &self.context)
    }

    pub fn solver(&self) -> Result<Box<dyn Solver>> {
        self.progress().note("back end", self.backend.name());
        match self.backend {
            Backend::Auto => Ok(Box::new(self.portfolio())),
            _ => self.named_engine()?.start(self.encodings, &self.context),
        }
    }

    /// A solver for a series of questions. `None` where the back end is no solver.
    pub fn incremental_solver(&self, purpose: Purpose) -> Result<Option<Incremental>> {
        let solver = match (self.backend, purpose) {
            (Backend::Diagram, _) => return Ok(None),
            // Only clause learning gives cores.
            (Backend::Auto, Purpose::Cores) => LEARNING.start(self.encodings, &self.context)?,
            _ => self.solver()?,
        };
        let effort = match purpose {
            Purpose::Cores => self.limited(self.knobs.core_question),
            Purpose::Backbone => self.limited(self.knobs.backbone_question),
            Purpose::Clues => UNLIMITED,
        };
        Ok(Some(Incremental { solver, effort }))
    }

    /// The clause-learning solver of this build, and a strategy that gives it all the work and so much effort.
    pub fn learner_with(&self, effort: Ticks) -> (Reasoner, Strategy) {
        let mut strategy = Strategy { backend: Backend::of(LEARNING.reasoner()), ..self.aside() };
        strategy.context.resources.allowance = Allowance::of(effort);
        (LEARNING.reasoner(), strategy)
    }

    /// Whether a model that is an exact cover problem is solved as one.
    pub fn covers_exactly(&self) -> bool {
        self.backend == Backend::Auto
    }

    /// Whether plans are found on the graph of states, rather than by unrolling them for a solver.
    pub fn walks_states(&self) -> Result<bool> {
        if self.backend == Backend::Diagram {
            return declined(Usage::DiagramNeedsModel);
        }
        Ok(matches!(self.backend, Backend::Auto | Backend::Search))
    }

    /// Whether a solver may help the search for one plan, or take over from it.
    pub fn unrolls_beside_search(&self) -> bool {
        self.backend == Backend::Auto
    }
}
