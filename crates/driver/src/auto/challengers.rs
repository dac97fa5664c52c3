//! Who gives a second opinion, and with how much effort.
//!
//! A challenger is a named back end with an allowance, on the model as it was grounded. Each turn starts afresh.

use super::Strategy;
use super::knobs::KNOBS;
use crate::backend::Backend;
use cmodel_work::Undecided;
use cmodel_work::progress::Activity;
use cmodel_work::{Allowance, Reasoner, Result, Stop, Ticks};

/// In the order of their turns. The last two keep no count of their effort, and so serve only a verification.
pub const FOR_MODELS: &[Reasoner] =
    &[Reasoner::Huub, Reasoner::Propagate, Reasoner::Varisat, Reasoner::Diagram, Reasoner::Cadical, Reasoner::Z3];
pub const FOR_COUNTS: &[Reasoner] =
    &[Reasoner::Diagram, Reasoner::Propagate, Reasoner::Cadical, Reasoner::Varisat, Reasoner::Z3, Reasoner::Huub];
pub const FOR_PLANS: &[Reasoner] =
    &[Reasoner::Varisat, Reasoner::PlainSearch, Reasoner::Cadical, Reasoner::Search, Reasoner::Z3];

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
        let is_metered = !matches!(reasoner, Reasoner::Cadical | Reasoner::Z3 | Reasoner::Search);
        let is_built = Backend::of(reasoner).engine().is_none_or(|engine| engine.require_built().is_ok());
        let is_independent = !self.provers().iter().any(|&prover| prover.shares_reasoning_with(reasoner));
        is_built && is_independent && (is_metered || self.verifies)
    }

    fn challenger(&self, reasoner: Reasoner, effort: Ticks) -> Strategy {
        let mut context = self.context.aside();
        context.resources.allowance = Allowance::of(effort);
        Strategy { backend: Backend::of(reasoner), is_challenger: true, context, ..Strategy::default() }
    }

    /// The answer of the first candidate that gives one. Without `verifies` they have a small share of the effort so far.
    pub fn second_opinion<T>(&self, candidates: &[Reasoner], ask: Ask<T>) -> Result<Option<Opinion<T>>> {
        let challengers = candidates.iter().copied().filter(|&reasoner| self.may_challenge(reasoner)).collect();
        let effort =
            (self.context.ledger.unreviewed_effort() / KNOBS.second_opinion_share).max(KNOBS.least_second_opinion);
        if self.verifies {
            return self.ask_until_answered(challengers, effort, ask).map(Some);
        }
        match self.ask_briefly(challengers, effort, ask) {
            // The first proof stands, unconfirmed.
            Err(Stop::Interrupted) => Ok(None),
            opinion => opinion,
        }
    }

    fn ask_briefly<T>(&self, challengers: Vec<Reasoner>, effort: Ticks, ask: Ask<T>) -> Result<Option<Opinion<T>>> {
        let grounding = KNOBS.ticks_per_grounded_term * self.context.ledger.model_size() as Ticks;
        let mut left = effort;
        for challenger in challengers {
            // No one gets more than half, so that one that does not suit the model leaves a turn for the next.
            let turn = left.min(effort / 2);
            if turn <= 2 * grounding {
                break;
            }
            let strategy = self.challenger(challenger, turn - grounding);
            match ask(challenger, &strategy) {
                Ok(answer) => return Ok(Some(Opinion { challenger, answer })),
                Err(stop @ (Stop::Interrupted | Stop::Internal(_))) => return Err(stop),
                Err(_) => left -= turn - strategy.context.resources.allowance.left(),
            }
        }
        Ok(None)
    }

    fn ask_until_answered<T>(&self, mut challengers: Vec<Reasoner>, first: Ticks, ask: Ask<T>) -> Result<Opinion<T>> {
        self.progress().doing(Activity::Verifying);
        let mut effort = first;
        while !challengers.is_empty() {
            for challenger in std::mem::take(&mut challengers) {
                let strategy = self.challenger(challenger, effort);
                match ask(challenger, &strategy) {
                    Ok(answer) => return Ok(Opinion { challenger, answer }),
                    Err(stop @ (Stop::Interrupted | Stop::Internal(_))) => return Err(stop),
                    Err(stop) if stop == Allowance::SPENT => challengers.push(challenger),
                    Err(_) => {}
                }
            }
            effort = effort.saturating_mul(KNOBS.retry_factor);
        }
        Err(Stop::Undecided(Undecided::Unverified))
    }
}
