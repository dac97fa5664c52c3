//! Who has worked on a question: each method's effort, and whose reasoning the answer rests on.

use crate::context::Ticks;
use std::collections::{BTreeMap, BTreeSet};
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
    effort: BTreeMap<Reasoner, Ticks>,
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

    pub fn charge(&self, reasoner: Reasoner, effort: Ticks) {
        let mut entries = self.entries();
        let spent = entries.effort.entry(reasoner).or_default();
        *spent = spent.saturating_add(effort);
    }

    pub fn total_effort(&self) -> Ticks {
        self.entries().effort.values().fold(0, |total, &spent| total.saturating_add(spent))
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
        let mut entries = self.entries();
        entries.reviews.push(confirmed_by);
        entries.provers.clear();
        entries.effort.clear();
    }

    /// The method that confirmed the last claim, if every claim was confirmed.
    pub fn confirmed_by(&self) -> Option<Reasoner> {
        let entries = self.entries();
        entries.reviews.last().copied().flatten().filter(|_| entries.reviews.iter().all(Option::is_some))
    }
}
