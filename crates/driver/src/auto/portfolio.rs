//! `auto`'s solver: the tasks of the table's `decide` take turns at each question.
//!
//! Propagation is far quicker than clause learning where the tree is small, and can tell how much of its tree is
//! left, so its weight follows that estimate. Where its tree is vast, a few probes look for a solution elsewhere in it.

use super::features::{has_all, has_wide_arithmetic, suits_propagation};
use super::knobs::Knobs;
use super::table::{Decider, EVEN};
use cmodel_encode::cnf::Forced;
use cmodel_encode::flat::{Constraint, Flat, Linear, Lit, Relation};
use cmodel_solve::propagate::Propagation;
use cmodel_solve::{Engine, Solver, Verdict, effort_of_an_answer};
use cmodel_work::scheduler::{Scheduler, Task, Turn, Weight};
use cmodel_work::{Context, Reasoner, Result, Ticks, UNLIMITED};
use std::cell::Cell;

/// The best clause-learning solver in this build.
pub const LEARNING: Engine = if cfg!(feature = "cadical") { Engine::Cadical } else { Engine::Varisat };

/// Roughly what it takes to give a SAT solver a clause.
const TICKS_PER_CLAUSE: Ticks = 100;
/// Where an encoding would cost more, propagation's tables take over 100 MB.
const LARGEST_TABLES: Ticks = 1_500_000_000;
/// What Huub saves up before it starts on arithmetic with wide variables.
const TICKS_FOR_CREEPING: Ticks = 60_000_000;

struct Query<'a> {
    flat: &'a Flat,
    assumptions: &'a [Lit],
    /// Propagation's estimate of the effort for its whole tree. It is `None` while propagation takes no part.
    tree_size: &'a Cell<Option<Ticks>>,
}

struct Answer {
    by: Reasoner,
    verdict: Verdict,
}

type Member = dyn for<'a> Task<Query<'a>, Answer>;

pub struct Portfolio {
    /// `None` until the first question shows the model.
    members: Option<Scheduler<Member>>,
    /// Whether the tasks that only assist take part.
    has_assistants: bool,
    /// The length of the next round. Questions in a series tend to be alike, so it is kept between them.
    round: Ticks,
    tree_size: Cell<Option<Ticks>>,
    /// How many more answers propagation has given than clause learning.
    lead: i64,
    encodings: Forced,
    knobs: &'static Knobs,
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
    TICKS_PER_CLAUSE * flat.constraints.iter().map(clauses).sum::<Ticks>()
}

/// Huub makes a literal for each bound that it passes, so where bounds creep, one of its turns can take seconds.
fn creeping_cost(flat: &Flat) -> Ticks {
    if has_wide_arithmetic(flat) { TICKS_FOR_CREEPING } else { 0 }
}

/// What must be spent before the portfolio can do anything. Propagation needs no encoding, but its tables grow as one does.
pub fn starting_cost(flat: &Flat) -> Ticks {
    let is_basic = |constraint: &Constraint| {
        !matches!(constraint.relation, Relation::Global(_)) || constraint.all_different().is_some()
    };
    let cost = encoding_cost(flat);
    let starts_at_once = cost <= LARGEST_TABLES && suits_propagation(flat) && flat.constraints.iter().all(is_basic);
    if starts_at_once { 0 } else { cost }
}

impl Portfolio {
    pub fn new(encodings: Forced, knobs: &'static Knobs, context: &Context) -> Portfolio {
        Portfolio {
            members: None,
            has_assistants: true,
            round: 0,
            tree_size: Cell::new(None),
            lead: 0,
            encodings,
            knobs,
            context: context.clone(),
        }
    }

    /// For work beside other workers, which have the assisting methods already.
    pub fn without_assistants(self) -> Portfolio {
        Portfolio { has_assistants: false, ..self }
    }

    /// The engine that has given more of the answers, and an estimate of the work in a listing with it.
    pub fn best_for_listing(&self) -> (Engine, Ticks) {
        match self.tree_size.get() {
            Some(tree_size) if self.lead >= 0 => (Engine::Propagate, tree_size),
            _ => (LEARNING, UNLIMITED),
        }
    }

    fn members_for(&self, flat: &Flat) -> Scheduler<Member> {
        let mut members = Scheduler::<Member>::new(&self.context);
        for row in self.knobs.table.decide.rows {
            if !(row.terms.is_complete || self.has_assistants) || !has_all(row.needs, flat, &Linear::default()) {
                continue;
            }
            let (reasoner, task): (Reasoner, Box<Member>) = match row.method {
                Decider::Propagation => (Reasoner::Propagate, Box::new(Propagating::new(self.knobs, &self.context))),
                Decider::Learning => self.deferred(LEARNING, encoding_cost),
                Decider::Huub => self.deferred(Engine::Huub, creeping_cost),
                #[cfg(not(target_family = "wasm"))]
                Decider::Relaxation => {
                    (Reasoner::Relaxation, Box::new(cmodel_solve::lp::BranchAndCut::new(&self.context)))
                }
            };
            members.add(row.named(reasoner.name()), task);
        }
        members
    }

    fn deferred(&self, engine: Engine, starting_cost: fn(&Flat) -> Ticks) -> (Reasoner, Box<Member>) {
        let context = self.context.aside();
        (
            engine.reasoner(),
            Box::new(Deferred { engine, starting_cost, solver: None, encodings: self.encodings, context }),
        )
    }
}

impl Solver for Portfolio {
    /// Propagation and clause learning each get about `effort`.
    fn solve(&mut self, flat: &Flat, assumptions: &[Lit], effort: Ticks) -> Result<Verdict> {
        let limit = effort.saturating_mul(2);
        let mut rounds = self.knobs.table.decide.rounds;
        let shortest = rounds.next + self.knobs.round_per_variable * flat.vars.len() as Ticks;
        rounds.next = self.round.min(limit).max(shortest);
        let members = self.members.take().unwrap_or_else(|| self.members_for(flat));
        let query = Query { flat, assumptions, tree_size: &self.tree_size };
        let answer = self.members.insert(members).race(&query, &mut rounds, limit)?;
        self.round = rounds.next;
        let Some(Answer { by, verdict }) = answer else { return Ok(Verdict::OutOfEffort) };
        self.round /= 4;
        self.lead += i64::from(by == Reasoner::Propagate) - i64::from(by == LEARNING.reasoner());
        if verdict == Verdict::Unsatisfiable {
            self.context.ledger.record_proof(by);
        }
        Ok(verdict)
    }
}

/// A solver's turn. An answer leaves no debt, so that the winner has the next question's first turn too.
fn ask(solver: &mut dyn Solver, by: Reasoner, query: &Query, credit: Ticks) -> Result<Turn<Answer>> {
    let before = solver.spent().unwrap_or(0);
    let verdict = solver.solve(query.flat, query.assumptions, credit)?;
    if verdict == Verdict::OutOfEffort {
        return Ok(Turn::new(None, credit));
    }
    let spent = solver.spent().map_or_else(|| effort_of_an_answer(query.flat), |after| after.saturating_sub(before));
    Ok(Turn::new(Some(Answer { by, verdict }), spent.min(credit)))
}

#[cfg(not(target_family = "wasm"))]
impl Task<Query<'_>, Answer> for cmodel_solve::lp::BranchAndCut {
    fn resume(&mut self, query: &Query, credit: Ticks) -> Result<Turn<Answer>> {
        ask(self, Reasoner::Relaxation, query, credit)
    }
}

/// An engine that is started once it has saved up for its encoding, which can cost more than propagation's whole search.
struct Deferred {
    engine: Engine,
    starting_cost: fn(&Flat) -> Ticks,
    solver: Option<Box<dyn Solver>>,
    encodings: Forced,
    context: Context,
}

impl Task<Query<'_>, Answer> for Deferred {
    fn resume(&mut self, query: &Query, credit: Ticks) -> Result<Turn<Answer>> {
        let has_rival = query.tree_size.get().is_some();
        let starting_cost = if self.solver.is_none() && has_rival { (self.starting_cost)(query.flat) } else { 0 };
        // Half of the credit is the savings of earlier rounds, and the other half is this round's search.
        if credit / 2 < starting_cost {
            return Ok(Turn::SAVED);
        }
        let solver = match &mut self.solver {
            Some(solver) => solver,
            none => none.insert(self.engine.start(self.encodings, &self.context)?),
        };
        let turn = ask(&mut **solver, self.engine.reasoner(), query, credit - starting_cost)?;
        Ok(Turn { spent: turn.spent + starting_cost, ..turn })
    }
}

struct Propagating {
    propagation: Propagation,
    weight: Weight,
    /// The effort of the probes since they last found a solution.
    probed_in_vain: Ticks,
    /// How many solutions the probes have found.
    probed: usize,
    knobs: &'static Knobs,
}

impl Propagating {
    fn new(knobs: &'static Knobs, context: &Context) -> Propagating {
        let propagation = Propagation::new(context.interrupt());
        Propagating { propagation, weight: EVEN, probed_in_vain: 0, probed: 0, knobs }
    }

    fn probe(&mut self, flat: &Flat, round: Ticks) -> Option<Answer> {
        let allowed = self.knobs.probing.max(self.knobs.probing_per_constraint * flat.constraints.len() as Ticks);
        let effort = round.min(allowed.saturating_sub(self.probed_in_vain));
        if effort == 0 || self.probed == self.knobs.most_probed {
            return None;
        }
        let found = self.propagation.probe(effort);
        self.probed_in_vain = if found.is_some() { 0 } else { self.probed_in_vain + effort };
        self.probed += usize::from(found.is_some());
        found.map(|values| Answer { by: Reasoner::Propagate, verdict: Verdict::Model(values) })
    }
}

impl Task<Query<'_>, Answer> for Propagating {
    fn resume(&mut self, query: &Query, credit: Ticks) -> Result<Turn<Answer>> {
        query.tree_size.set(None);
        let mut turn = ask(&mut self.propagation, Reasoner::Propagate, query, credit)?;
        query.tree_size.set(Some(self.propagation.tree_size()));
        // A round counts as the credit of the heavier of propagation and clause learning.
        let round = (credit / self.weight * self.weight.max(EVEN)).max(1);
        let rounds_left = self.propagation.tree_size() / round;
        self.weight = if turn.report.is_some() {
            EVEN
        } else if self.propagation.is_diving() {
            // It has met no dead end yet, so the first solution may be straight ahead.
            2 * EVEN
        } else if rounds_left / 2 < self.knobs.near_rounds {
            4 * EVEN
        } else if rounds_left / 2 < self.knobs.far_rounds {
            EVEN / 2
        } else {
            EVEN / 8
        };
        if turn.report.is_none() && rounds_left >= self.knobs.near_rounds {
            turn.report = self.probe(query.flat, round);
        }
        Ok(turn.weighing(self.weight))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::auto::knobs::KNOBS;
    use cmodel_solve::conformance;

    #[test]
    fn probes_balance_sums_in_which_ordered_search_is_lost() {
        const EFFORT: Ticks = 3_000_000;
        for seed in 0..3 {
            let flat = conformance::equations(seed, 60, 3);
            let context = Context::default();
            assert_eq!(Propagation::new(context.interrupt()).solve(&flat, &[], EFFORT), Ok(Verdict::OutOfEffort));
            let verdict = Portfolio::new(Forced::default(), &KNOBS, &context).solve(&flat, &[], EFFORT).unwrap();
            assert!(matches!(verdict, Verdict::Model(values) if flat.holds(&values)), "seed {seed}");
        }
    }

    #[test]
    fn the_portfolio_conforms() {
        let start = |context: &Context| Box::new(Portfolio::new(Forced::default(), &KNOBS, context)) as Box<dyn Solver>;
        conformance::check(&start);
        conformance::a_solver_that_gave_up_can_go_on(&start);
    }
}
