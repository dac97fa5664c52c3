//! `auto`'s solver: propagation and clause learning take turns, with more effort in each round.
//!
//! Propagation is far quicker where the tree is small, and can tell how much of its tree is left, so the shares
//! follow that estimate. Effort is counted rather than timed, and propagation's answer comes first whether or not
//! the two run side by side, so the result does not depend on the number of threads. Early on, where propagation's
//! tree is vast, a few probes look for a solution elsewhere in it.

use super::{LEARNING, Solver, Ticks, UNLIMITED, Verdict};
use crate::propagate::{Propagation, is_promising};
use crate::run::{Backend, Run};
use crate::stop::{Result, Stop, attempt};
use cmodel_encode::flat::{Constraint, Flat, Lit, Relation};
use cmodel_model::limits::Interrupt;

const FIRST_ROUND: Ticks = 300_000;
/// From here on a round is worth a thread.
const LONG_ROUND: Ticks = 4_000_000;
/// Probes find a solution soon or not at all, so they end after this much effort in vain.
const PROBING: Ticks = 2_000_000;
/// Probes can't finish a listing, so they must leave most solutions to show which of the other two is better at it.
const MOST_PROBED: usize = 20;

pub struct Portfolio {
    /// `None` once it has declined the model.
    propagation: Option<Propagation>,
    /// With the flag that calls it off.
    learning: Option<(Box<dyn Solver>, Interrupt)>,
    round: Ticks,
    vars_seen: usize,
    /// How many more answers propagation has given than clause learning.
    lead: i64,
    /// What propagation has had since there was last a learning solver.
    head_start: Ticks,
    /// What probes have had since they last found a solution, and how many they have found.
    probed_in_vain: Ticks,
    probed: usize,
    run: Run,
}

/// Roughly what it takes to set a SAT solver up.
fn encoding_cost(flat: &Flat) -> Ticks {
    let clauses = |constraint: &Constraint| {
        let sizes = constraint.vars().map(|var| flat.domain(var).size().min(512) as Ticks);
        match &constraint.relation {
            Relation::False => 1,
            Relation::Sum { terms, .. } if terms.len() > 2 => sizes.map(|size| size * size).sum(),
            _ => sizes.sum::<Ticks>(),
        }
    };
    100 * flat.constraints.iter().map(clauses).sum::<Ticks>()
}

impl Portfolio {
    pub fn new(run: &Run) -> Portfolio {
        Portfolio {
            propagation: Some(Propagation::new(&run.interrupt)),
            learning: None,
            round: 0,
            vars_seen: 0,
            lead: 0,
            head_start: 0,
            probed_in_vain: 0,
            probed: 0,
            run: run.clone(),
        }
    }

    /// An estimate of what propagation needs for its whole tree.
    fn tree_size(&self) -> Ticks {
        self.propagation.as_ref().map_or(UNLIMITED, Propagation::tree_size)
    }

    fn learner(&mut self) -> Result<(Box<dyn Solver>, Interrupt)> {
        let interrupt = self.run.interrupt.child();
        match self.learning.take() {
            Some(learning) => Ok(learning),
            None => Ok((super::new(LEARNING, &Run { interrupt: interrupt.clone(), ..self.run.clone() })?, interrupt)),
        }
    }

    /// Worth a try where propagation is nowhere near the end of its tree.
    fn probe(&mut self) -> Option<Vec<i64>> {
        let effort = self.round.min(PROBING - self.probed_in_vain);
        if effort == 0 || self.probed == MOST_PROBED || self.tree_size() / self.round < 64 {
            return None;
        }
        let found = self.propagation.as_ref()?.probe(effort);
        self.probed_in_vain = if found.is_some() { 0 } else { self.probed_in_vain + effort };
        self.probed += usize::from(found.is_some());
        found
    }

    fn one_round(&mut self, flat: &Flat, assumptions: &[Lit], is_first: bool) -> Result<Verdict> {
        let (round, outlook) = (self.round, self.tree_size() / self.round);
        let (for_propagation, for_learning) = match outlook {
            _ if is_first && self.lead >= 0 => (round, round),
            // It has met no dead end yet, so the first solution may be straight ahead.
            _ if self.propagation.as_ref().is_some_and(Propagation::is_diving) => (round, round / 2),
            ..64 => (round, round / 4),
            64..4096 => (round / 2, round),
            _ => (round / 8, round),
        };
        // Encoding can cost more than the whole search does, so propagation gets a head start in proportion.
        let is_early =
            self.learning.is_none() && self.head_start < encoding_cost(flat) / 8 * (8 * for_propagation / for_learning);
        self.head_start = if is_early { self.head_start + for_propagation } else { 0 };
        let mut propagation = self.propagation.take();
        let mut propagate = || match &mut propagation {
            Some(propagation) => attempt(propagation.solve(flat, assumptions, for_propagation)),
            None => Ok(None),
        };
        let is_answer = |result: &Result<Option<Verdict>>| !matches!(result, Ok(None | Some(Verdict::GaveUp)));
        let (propagated, learnt) = if !is_early && self.run.jobs > 1 && round >= LONG_ROUND {
            let (mut solver, call_off) = self.learner()?;
            let both = std::thread::scope(|scope| {
                let other = std::thread::Builder::new().spawn_scoped(scope, || {
                    let result = propagate();
                    is_answer(&result).then(|| call_off.raise());
                    result
                });
                let other = other.ok()?;
                let learnt = solver.solve(flat, assumptions, for_learning);
                Some((other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), Some(learnt)))
            });
            self.learning = Some((solver, call_off));
            // With no thread to be had, they take turns.
            both.unwrap_or_else(|| (propagate(), None))
        } else {
            (propagate(), None)
        };
        let propagated = propagated?;
        self.propagation = propagation.filter(|_| propagated.is_some());
        if let Some(answer) = propagated.filter(|verdict| *verdict != Verdict::GaveUp) {
            // How far the other got depends on the threads, so nothing of it may be kept.
            self.learning.take_if(|_| round >= LONG_ROUND);
            self.lead += 1;
            return Ok(answer);
        }
        // In a long round the other may have answered already, or with one thread not yet, so those have no probes.
        if round < LONG_ROUND
            && let Some(values) = self.probe()
        {
            return Ok(Verdict::Model(values));
        }
        if is_early && self.propagation.is_some() {
            return Ok(Verdict::GaveUp);
        }
        let (mut solver, call_off) = self.learner()?;
        let verdict = learnt.unwrap_or_else(|| solver.solve(flat, assumptions, for_learning));
        self.learning = Some((solver, call_off));
        match verdict {
            // Too large for clauses, but propagation may yet do it.
            Err(Stop::Refused(_)) if self.propagation.is_some() => {
                self.propagation.as_mut().map_or(Ok(Verdict::GaveUp), |alone| alone.solve(flat, assumptions, UNLIMITED))
            }
            verdict => verdict.inspect(|verdict| self.lead -= i64::from(*verdict != Verdict::GaveUp)),
        }
    }
}

impl Solver for Portfolio {
    /// The one that has given more of the answers.
    fn best_for_listing(&self) -> Option<(Backend, Ticks)> {
        let propagation_leads = self.propagation.is_some() && self.lead >= 0;
        Some(if propagation_leads { (Backend::Propagate, self.tree_size()) } else { (LEARNING, UNLIMITED) })
    }

    fn solve(&mut self, flat: &Flat, assumptions: &[Lit], effort: Ticks) -> Result<Verdict> {
        if self.vars_seen != flat.vars.len() {
            self.vars_seen = flat.vars.len();
            self.propagation.take_if(|_| !is_promising(flat));
        }
        let (least, mut spent) = (FIRST_ROUND + 300 * flat.vars.len() as Ticks, 0);
        self.round = self.round.min(effort).max(least);
        while spent < effort {
            let lead = self.lead;
            let verdict = self.one_round(flat, assumptions, spent == 0 && self.round == least)?;
            if verdict != Verdict::GaveUp {
                self.run.journal.note("back end", if self.lead < lead { LEARNING } else { Backend::Propagate }.name());
                self.round /= 4;
                return Ok(verdict);
            }
            spent = spent.saturating_add(self.round);
            self.round = (2 * self.round).min(1 << 50);
        }
        Ok(Verdict::GaveUp)
    }
}
