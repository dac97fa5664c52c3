//! `auto`'s solver: propagation and clause learning take turns, with more effort in each round.
//!
//! Propagation is far quicker where the tree is small, and can tell how much of its tree is left, so the shares
//! follow that estimate. Effort is counted rather than timed, and propagation's answer comes first whether or not
//! the two run side by side, so the result does not depend on the number of threads. Early on, where propagation's
//! tree is vast, a few probes look for a solution elsewhere in it. In long rounds two reserves have a turn as well:
//! the linear relaxation, which sees that a total does not fit, and where propagation is unfit, lazy clause generation.

use super::knobs::KNOBS;
use cmodel_encode::cnf::Forced;
use cmodel_encode::flat::{Constraint, Flat, Lit, Relation, Var};
use cmodel_solve::propagate::Propagation;
use cmodel_solve::{Engine, Solver, Verdict};
use cmodel_work::Interrupt;
use cmodel_work::{Context, Reasoner, Result, Stop, Ticks, UNLIMITED, attempt};

/// The best clause-learning solver in this build.
pub const LEARNING: Engine = if cfg!(feature = "cadical") { Engine::Cadical } else { Engine::Varisat };

type Reserve = (Reasoner, Box<dyn Solver>);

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
    /// `None` until the first long round.
    reserves: Option<Vec<Reserve>>,
    encodings: Forced,
    context: Context,
}

/// Roughly what it takes to set a SAT solver up.
fn encoding_cost(flat: &Flat) -> Ticks {
    let clauses = |constraint: &Constraint| {
        let sizes = constraint.vars().map(|var| flat.domain(var).size().min(512) as Ticks);
        match &constraint.relation {
            Relation::False => 1,
            Relation::Sum { terms, .. } if terms.len() > 2 => sizes.map(|size| size * size).sum(),
            Relation::Global(reified) if constraint.all_different().is_none() => {
                sizes.sum::<Ticks>() * reified.global.get().arguments().len().min(64) as Ticks
            }
            _ => sizes.sum::<Ticks>(),
        }
    };
    KNOBS.ticks_per_clause * flat.constraints.iter().map(clauses).sum::<Ticks>()
}

/// What must be spent before the portfolio can do anything. Propagation needs no encoding.
pub fn starting_cost(flat: &Flat) -> Ticks {
    let is_basic = |constraint: &Constraint| {
        !matches!(constraint.relation, Relation::Global(_)) || constraint.all_different().is_some()
    };
    if suits_propagation(flat) && flat.constraints.iter().all(is_basic) { 0 } else { encoding_cost(flat) }
}

fn suits_propagation(flat: &Flat) -> bool {
    let is_wide = |var: Var| flat.domain(var).size() > KNOBS.widest_for_sums;
    let is_wide_group =
        |constraint: &Constraint| constraint.all_different().is_some() && constraint.vars().any(is_wide);
    // Cuts home in on a solution only with a solver that starts each search from its last one.
    !flat.constraints.iter().any(Constraint::is_about_a_graph)
        && (!flat.all_vars().any(is_wide) || flat.constraints.iter().any(is_wide_group))
}

impl Portfolio {
    pub fn new(encodings: Forced, context: &Context) -> Portfolio {
        Portfolio {
            propagation: Some(Propagation::new(context.interrupt())),
            learning: None,
            round: 0,
            vars_seen: 0,
            lead: 0,
            head_start: 0,
            probed_in_vain: 0,
            probed: 0,
            reserves: None,
            encodings,
            context: context.clone(),
        }
    }

    /// For work beside other lanes, which have those methods already.
    pub fn without_reserves(self) -> Portfolio {
        Portfolio { reserves: Some(Vec::new()), ..self }
    }

    /// Names the method that has answered.
    fn credit(&self, reasoner: Reasoner, verdict: &Verdict) {
        if *verdict != Verdict::OutOfEffort {
            self.context.progress.note("back end", reasoner.name());
        }
        if *verdict == Verdict::Unsatisfiable {
            self.context.ledger.record_proof(reasoner);
        }
    }

    fn call_up_reserves(&self, flat: &Flat) -> Result<Vec<Reserve>> {
        let mut reserves: Vec<Reserve> = Vec::new();
        #[cfg(not(target_family = "wasm"))]
        reserves.push((Reasoner::Relaxation, Box::new(cmodel_solve::lp::BranchAndCut::new(&self.context))));
        let takes = |constraint: &Constraint| {
            !matches!(constraint.relation, Relation::Global(_)) || Engine::Huub.takes()(flat, constraint)
        };

        if cfg!(feature = "huub") && self.propagation.is_none() && flat.constraints.iter().all(takes) {
            reserves.push((Reasoner::Huub, Engine::Huub.start(self.encodings, &self.context)?));
        }
        Ok(reserves)
    }

    fn try_reserves(&mut self, flat: &Flat, assumptions: &[Lit], effort: Ticks) -> Result<Verdict> {
        let mut reserves = self.reserves.take().map_or_else(|| self.call_up_reserves(flat), Ok)?;
        let mut verdict = Verdict::OutOfEffort;
        let mut at = 0;
        while verdict == Verdict::OutOfEffort && at < reserves.len() {
            let (reasoner, solver) = &mut reserves[at];
            let Some(answer) = attempt(solver.solve(flat, assumptions, effort))? else {
                reserves.remove(at);
                continue;
            };
            self.credit(*reasoner, &answer);
            verdict = answer;
            at += 1;
        }
        self.reserves = Some(reserves);
        Ok(verdict)
    }

    /// The engine that has given more of the answers, and an estimate of the work in a listing with it.
    pub fn best_for_listing(&self) -> (Engine, Ticks) {
        let propagation_leads = self.propagation.is_some() && self.lead >= 0;
        if propagation_leads { (Engine::Propagate, self.tree_size()) } else { (LEARNING, UNLIMITED) }
    }

    /// An estimate of what propagation needs for its whole tree.
    fn tree_size(&self) -> Ticks {
        self.propagation.as_ref().map_or(UNLIMITED, Propagation::tree_size)
    }

    fn learner(&mut self) -> Result<(Box<dyn Solver>, Interrupt)> {
        if let Some(learning) = self.learning.take() {
            return Ok(learning);
        }
        let context = self.context.child();
        Ok((LEARNING.start(self.encodings, &context)?, context.interrupt().clone()))
    }

    /// Worth a try where propagation is nowhere near the end of its tree.
    fn probe(&mut self) -> Option<Vec<i64>> {
        let effort = self.round.min(KNOBS.probing - self.probed_in_vain);
        if effort == 0 || self.probed == KNOBS.most_probed || self.tree_size() / self.round < KNOBS.near_rounds {
            return None;
        }
        let found = self.propagation.as_ref()?.probe(effort);
        self.probed_in_vain = if found.is_some() { 0 } else { self.probed_in_vain + effort };
        self.probed += usize::from(found.is_some());
        found
    }

    /// This round's effort for propagation, and for clause learning.
    fn shares(&self, is_first: bool) -> (Ticks, Ticks) {
        let round = self.round;
        let rounds_left = self.tree_size() / self.round;
        if is_first && self.lead >= 0 {
            (round, round)
        } else if self.propagation.as_ref().is_some_and(Propagation::is_diving) {
            // It has met no dead end yet, so the first solution may be straight ahead.
            (round, round / 2)
        } else if rounds_left < KNOBS.near_rounds {
            (round, round / 4)
        } else if rounds_left < KNOBS.far_rounds {
            (round / 2, round)
        } else {
            (round / 8, round)
        }
    }

    fn one_round(&mut self, flat: &Flat, assumptions: &[Lit], is_first: bool) -> Result<Verdict> {
        let round = self.round;
        let (for_propagation, for_learning) = self.shares(is_first);
        // Encoding can cost more than the whole search does. It counts as the learner's effort, and propagation has
        // its own share of that beforehand.
        let head_start_due =
            || u128::from(encoding_cost(flat)) * u128::from(for_propagation) / u128::from(for_learning);
        let is_early = self.learning.is_none() && u128::from(self.head_start) < head_start_due();
        self.head_start = if is_early { self.head_start + for_propagation } else { 0 };
        let mut propagation = self.propagation.take();
        let mut propagate = || match &mut propagation {
            Some(propagation) => attempt(propagation.solve(flat, assumptions, for_propagation)),
            None => Ok(None),
        };
        let is_answer = |result: &Result<Option<Verdict>>| !matches!(result, Ok(None | Some(Verdict::OutOfEffort)));
        let (propagated, learnt) = if !is_early && self.context.resources.jobs > 1 && round >= KNOBS.long_round {
            let (mut solver, call_off) = self.learner()?;
            let both = std::thread::scope(|scope| {
                let other = std::thread::Builder::new().spawn_scoped(scope, || {
                    let result = propagate();
                    if is_answer(&result) {
                        call_off.raise();
                    }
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
        if propagated == Some(Verdict::OutOfEffort) {
            self.context.ledger.charge(Reasoner::Propagate.name(), for_propagation);
        }
        self.propagation = propagation.filter(|_| propagated.is_some());
        if let Some(answer) = propagated.filter(|verdict| *verdict != Verdict::OutOfEffort) {
            // How far the other got depends on the threads, so nothing of it may be kept.
            self.learning.take_if(|_| round >= KNOBS.long_round);
            self.lead += 1;
            return Ok(answer);
        }
        // In a long round the other may have answered already, or with one thread not yet, so those have no probes.
        if round < KNOBS.long_round
            && let Some(values) = self.probe()
        {
            return Ok(Verdict::Model(values));
        }
        if is_early && self.propagation.is_some() {
            return Ok(Verdict::OutOfEffort);
        }
        let (mut solver, call_off) = self.learner()?;
        let verdict = learnt.unwrap_or_else(|| solver.solve(flat, assumptions, for_learning));
        self.learning = Some((solver, call_off));
        if verdict == Ok(Verdict::OutOfEffort) {
            self.context.ledger.charge(LEARNING.reasoner().name(), for_learning);
        }
        match verdict {
            // Too large for clauses, but propagation may yet do it.
            Err(Stop::Refused(_)) if self.propagation.is_some() => self
                .propagation
                .as_mut()
                .map_or(Ok(Verdict::OutOfEffort), |alone| alone.solve(flat, assumptions, UNLIMITED)),
            verdict => verdict.inspect(|verdict| self.lead -= i64::from(*verdict != Verdict::OutOfEffort)),
        }
    }
}

impl Solver for Portfolio {
    fn solve(&mut self, flat: &Flat, assumptions: &[Lit], effort: Ticks) -> Result<Verdict> {
        if self.vars_seen != flat.vars.len() {
            self.vars_seen = flat.vars.len();
            self.propagation.take_if(|_| !suits_propagation(flat));
        }
        let least = KNOBS.first_round + KNOBS.round_per_variable * flat.vars.len() as Ticks;
        let mut spent = 0;
        self.round = self.round.min(effort).max(least);
        while spent < effort {
            let lead = self.lead;
            let verdict = self.one_round(flat, assumptions, spent == 0 && self.round == least)?;
            if verdict != Verdict::OutOfEffort {
                self.credit(if self.lead < lead { LEARNING } else { Engine::Propagate }.reasoner(), &verdict);
                self.round /= 4;
                return Ok(verdict);
            }
            if self.round >= KNOBS.long_round {
                let verdict = self.try_reserves(flat, assumptions, self.round / KNOBS.reserve_share)?;
                if verdict != Verdict::OutOfEffort {
                    return Ok(verdict);
                }
            }
            spent = spent.saturating_add(self.round);
            self.round = (2 * self.round).min(1 << 50);
        }
        Ok(Verdict::OutOfEffort)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use cmodel_solve::conformance;

    #[test]
    fn probes_balance_sums_in_which_ordered_search_is_lost() {
        const EFFORT: Ticks = 3_000_000;
        for seed in 0..3 {
            let flat = conformance::equations(seed, 60, 3);
            let context = Context::default();
            assert_eq!(Propagation::new(context.interrupt()).solve(&flat, &[], EFFORT), Ok(Verdict::OutOfEffort));
            let verdict = Portfolio::new(Forced::default(), &context).solve(&flat, &[], EFFORT).unwrap();
            assert!(matches!(verdict, Verdict::Model(values) if flat.holds(&values)), "seed {seed}");
        }
    }

    #[test]
    fn the_portfolio_conforms() {
        let start = |context: &Context| Box::new(Portfolio::new(Forced::default(), context)) as Box<dyn Solver>;
        conformance::check(&start);
        conformance::a_solver_that_gave_up_can_go_on(&start);
    }
}
