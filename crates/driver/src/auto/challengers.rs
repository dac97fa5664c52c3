//! Who gives a second opinion, and with how much effort.
//!
//! A challenger is a named back end with an allowance, on the model as it was grounded. Each turn starts afresh.

use super::Strategy;
use crate::backend::Backend;
use cmodel_work::progress::Activity;
use cmodel_work::scheduler::{self, Rounds, Terms, Turn};
use cmodel_work::{Allowance, Reasoner, Result, Stop, Ticks, UNLIMITED, Undecided, declined};

pub struct Opinion<T> {
    pub challenger: Reasoner,
    pub answer: T,
}

pub type Ask<'a, T> = &'a mut dyn FnMut(Reasoner, &Strategy) -> Result<T>;

impl Strategy {
    /// Whether claims are put to a second method.
    pub fn reviews_claims(&self) -> bool {
        self.verifies || self.backend == Backend::Auto
    }

    /// The methods that the claim in hand rests on.
    pub fn provers(&self) -> Vec<Reasoner> {
        let mut provers = self.context.ledger.provers();
        provers.extend(self.backend.reasoner().filter(|named| !provers.contains(named)));
        provers
    }

    fn may_challenge(&self, reasoner: Reasoner) -> bool {
        let is_built = Backend::of(reasoner).engine().is_none_or(|engine| engine.is_built());
        let is_independent = !self.provers().iter().any(|&prover| prover.shares_reasoning_with(reasoner));
        is_built && is_independent && (is_metered(reasoner) || self.verifies)
    }

    fn challenger(&self, reasoner: Reasoner, effort: Ticks) -> Strategy {
        let mut context = self.context.aside();
        context.resources.allowance = Allowance::of(effort);
        Strategy { backend: Backend::of(reasoner), is_challenger: true, context, ..Strategy::default() }
    }

    /// The answer of the first candidate that gives one. Without `verifies` they have a small share of the effort so far.
    pub fn second_opinion<T>(&self, candidates: &[Reasoner], ask: Ask<T>) -> Result<Option<Opinion<T>>> {
        let challengers = candidates.iter().filter(|&&reasoner| self.may_challenge(reasoner));
        let challengers: Vec<_> = challengers.map(|&reasoner| (reasoner, Terms::new(None, 1))).collect();
        let share = self.context.ledger.unreviewed_effort() / self.knobs.second_opinion_share;
        let effort = share.max(self.knobs.least_second_opinion);
        if self.verifies {
            self.ask_until_answered(challengers, effort, ask)
        } else {
            self.ask_briefly(challengers, effort, ask)
        }
    }

    /// One turn of a challenger, who retires if it fails for any reason but the end of its effort.
    fn challenge<T>(&self, challenger: Reasoner, effort: Ticks, ask: Ask<T>) -> Result<Turn<Opinion<T>>> {
        let strategy = self.challenger(challenger, effort);
        let answer = ask(challenger, &strategy);
        let spent = effort - strategy.context.resources.allowance.left();
        self.context.ledger.charge("second opinion", spent);
        match answer {
            Ok(answer) => Ok(Turn::new(Some(Opinion { challenger, answer }), spent)),
            Err(stop) if stop == Allowance::SPENT => Ok(Turn::new(None, spent)),
            Err(stop @ (Stop::Interrupted | Stop::Internal(_))) => Err(stop),
            Err(_) => declined("the challenger does not take the model"),
        }
    }

    /// One round, in which no one gets more than half, so that one that does not suit the model leaves a turn for the next.
    fn ask_briefly<T>(
        &self,
        challengers: Vec<(Reasoner, Terms)>,
        effort: Ticks,
        ask: Ask<T>,
    ) -> Result<Option<Opinion<T>>> {
        let grounding = self.knobs.ticks_per_grounded_term * self.context.ledger.model_size() as Ticks;
        let mut round = Rounds::growing(challengers.len() as Ticks * (effort / 2), 1);
        let mut left = effort;
        let opinion = scheduler::race(&self.context, challengers, &mut round, 1, |challenger, credit| {
            let credit = credit.min(left);
            if credit <= 2 * grounding {
                return Ok(Turn::SAVED);
            }
            let before = self.context.ledger.total_effort();
            let turn = self.challenge(challenger, credit - grounding, ask);
            left -= grounding + self.context.ledger.total_effort() - before;
            turn
        });
        match opinion {
            // The first proof stands, unconfirmed.
            Err(Stop::Interrupted | Stop::Declined(_)) => Ok(None),
            opinion => opinion,
        }
    }

    fn ask_until_answered<T>(
        &self,
        challengers: Vec<(Reasoner, Terms)>,
        effort: Ticks,
        ask: Ask<T>,
    ) -> Result<Option<Opinion<T>>> {
        self.progress().doing(Activity::Verifying);
        let mut rounds = Rounds::growing(challengers.len() as Ticks * effort, self.knobs.retry_factor);
        let challenge = |challenger, credit| self.challenge(challenger, credit, ask);
        match scheduler::race(&self.context, challengers, &mut rounds, UNLIMITED, challenge) {
            Ok(None) | Err(Stop::Declined(_)) => Err(Stop::Undecided(Undecided::Unverified)),
            opinion => opinion,
        }
    }
}

/// Whether it keeps a count of its effort. One that does not can't be held to a share, and serves only a verification.
fn is_metered(reasoner: Reasoner) -> bool {
    match reasoner {
        Reasoner::Cadical | Reasoner::Z3 | Reasoner::Search => false,
        Reasoner::Propagate
        | Reasoner::Varisat
        | Reasoner::Huub
        | Reasoner::Diagram
        | Reasoner::Relaxation
        | Reasoner::Residuals
        | Reasoner::ExactCover
        | Reasoner::PlainSearch => true,
    }
}
