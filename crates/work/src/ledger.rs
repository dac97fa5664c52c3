//! Who has worked on a question: each method's effort, and whose reasoning the answer rests on.

use crate::ticks::Ticks;
use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A way of reasoning that can prove something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reasoner {
    Propagate,
    Varisat,
    Cadical,
    Huub,
    Z3,
    Diagram,
    /// The count by a search of the typed model's residuals.
    Residuals,
    Relaxation,
    ExactCover,
    /// The search of a plan's states, with grounded actions and bounds.
    Search,
    /// A search of states that uses nothing but the checker.
    PlainSearch,
}

impl Reasoner {
    /// The back end's name, where it is one.
    pub fn name(self) -> &'static str {
        match self {
            Reasoner::Propagate => "propagate",
            Reasoner::Varisat => "varisat",
            Reasoner::Cadical => "cadical",
            Reasoner::Huub => "huub",
            Reasoner::Z3 => "z3",
            Reasoner::Diagram => "diagram",
            Reasoner::Residuals => "residual search",
            Reasoner::Relaxation => "linear relaxation",
            Reasoner::ExactCover => "exact cover",
            Reasoner::Search | Reasoner::PlainSearch => "search",
        }
    }

    /// Whether one fault could mislead both. The two SAT solvers read the same clauses, and Huub runs on CaDiCaL.
    pub fn shares_reasoning_with(self, other: Reasoner) -> bool {
        let pair = (self.min(other), self.max(other));
        self == other || pair == (Reasoner::Varisat, Reasoner::Cadical) || pair == (Reasoner::Cadical, Reasoner::Huub)
    }
}

#[derive(Debug, Default)]
struct Entries {
    /// Each method's effort, in the order of their first turns.
    effort: Vec<(&'static str, Ticks)>,
    /// The total effort at the time of the last review.
    reviewed_effort: Ticks,
    provers: BTreeSet<Reasoner>,
    /// The size of the largest flat model, in variables and terms.
    model_size: usize,
    /// For each claim that was put to a second method: the one that confirmed it, if any did.
    reviews: Vec<Option<Reasoner>>,
}

/// Only work whose course does not depend on the threads is entered.
#[derive(Debug, Default)]
pub struct Ledger(Mutex<Entries>);

impl Ledger {
    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn charge(&self, method: &'static str, effort: Ticks) {
        let all = &mut self.entries().effort;
        match all.iter_mut().find(|(name, _)| *name == method) {
            Some((_, spent)) => *spent = spent.saturating_add(effort),
            None if effort > 0 => all.push((method, effort)),
            None => {}
        }
    }

    pub fn effort_by_method(&self) -> Vec<(&'static str, Ticks)> {
        self.entries().effort.clone()
    }

    pub fn total_effort(&self) -> Ticks {
        self.entries().effort.iter().fold(0, |total, &(_, spent)| total.saturating_add(spent))
    }

    /// The effort behind the claim in hand.
    pub fn unreviewed_effort(&self) -> Ticks {
        let total = self.total_effort();
        total - self.entries().reviewed_effort
    }

    /// Enters that a refutation, a bound or a count rests on this method.
    pub fn record_proof(&self, reasoner: Reasoner) {
        self.entries().provers.insert(reasoner);
    }

    pub fn provers(&self) -> Vec<Reasoner> {
        self.entries().provers.iter().copied().collect()
    }

    pub fn record_model_size(&self, size: usize) {
        let mut entries = self.entries();
        entries.model_size = entries.model_size.max(size);
    }

    pub fn model_size(&self) -> usize {
        self.entries().model_size
    }

    /// Settles the proofs and the effort so far, so that the next claim has a review of its own.
    pub fn record_review(&self, confirmed_by: Option<Reasoner>) {
        let total = self.total_effort();
        let mut entries = self.entries();
        entries.reviews.push(confirmed_by);
        entries.provers.clear();
        entries.reviewed_effort = total;
    }

    /// The method that confirmed the last claim, if every claim was confirmed.
    pub fn confirmed_by(&self) -> Option<Reasoner> {
        let entries = self.entries();
        entries.reviews.last().copied().flatten().filter(|_| entries.reviews.iter().all(Option::is_some))
    }
}
