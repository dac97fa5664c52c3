//! One search for the least cost. It takes in solutions and bounds, and passes on those that are news.

use crate::descent::{BOLD_EFFORT, Descent};
use crate::state::{Findings, Objective, SharedState, effort_to_tighten, within};
use crate::thinning::thinned;
use crate::workers::Worker;
use cmodel_encode::flat::{Flat, Lit, UNBOUNDED};
use cmodel_solve::Solver;
use cmodel_work::bisection::Gap;
use cmodel_work::scheduler::{Rounds, Scheduler};
use cmodel_work::{Context, ENOUGH, Flow, GO_ON, Reasoner, Result, Ticks};
use std::sync::Arc;

/// The effort for the descent on a thinned model.
const THINNED_DESCENT: Ticks = 30_000_000;
/// The effort of a lone descent before it first reports its dual bound.
const FIRST_LONE_TURN: Ticks = 60_000_000;

pub enum News<'a> {
    Better(&'a [i64]),
    /// No solution costs less.
    DualBound(i128),
}

pub type Listener<'a> = &'a mut dyn FnMut(News) -> Result<()>;

pub struct Optimisation<'a> {
    objective: Objective<'a>,
    state: SharedState,
    /// The latest literals that hold in every solution that is as good as the incumbent.
    implied: Vec<Lit>,
    /// The methods that the dual bound rests on.
    provers: Vec<Reasoner>,
    listener: Listener<'a>,
    context: &'a Context,
}

impl<'a> Optimisation<'a> {
    /// Only solutions that are better than the start are wanted.
    pub fn new(
        flat: &Flat,
        objective: Objective<'a>,
        start: Option<&[i64]>,
        listener: Listener<'a>,
        context: &'a Context,
    ) -> Result<Self> {
        let (least, most) = objective.cost.bounds(flat);
        let least = least.max(objective.least);
        let gap = Gap { dual_bound: least, cutoff: start.map_or(most, |values| objective.cost.value(values) - 1) };
        let state = SharedState { flat: Arc::default(), incumbent: None, gap, idle_rounds: 0, guide: None };
        let mut optimisation =
            Optimisation { objective, state, implied: Vec::new(), provers: Vec::new(), listener, context };
        optimisation.raise_dual_bound(least)?;
        Ok(optimisation)
    }

    /// Sets the model that the workers search, and the start as a solution of it.
    pub fn set_model(&mut self, flat: Flat, start: Option<Vec<i64>>) {
        debug_assert!(start.as_ref().is_none_or(|values| values.len() == flat.vars.len()));
        self.state.flat = Arc::new(flat);
        self.state.incumbent = start.map(Arc::from);
    }

    /// Breaks once the optimum is proved.
    pub fn absorb(&mut self, findings: Findings) -> Result<Flow> {
        if let Some(values) = &findings.solution {
            self.offer(values)?;
        }
        if findings.dual_bound > self.state.gap.dual_bound {
            self.provers.clone_from(&findings.provers);
        }
        self.raise_dual_bound(findings.dual_bound)?;
        self.state.guide = findings.guide.or(self.state.guide.take());
        if !findings.implied.is_empty() {
            self.implied = findings.implied;
        }
        if self.is_open() {
            return GO_ON;
        }
        for &prover in self.provers.iter().chain(&findings.provers) {
            self.context.ledger.record_proof(prover);
        }
        ENOUGH
    }

    /// Whether a better solution may yet exist.
    pub fn is_open(&self) -> bool {
        self.state.gap.is_open()
    }

    fn goes_on_after(&self, effort: Ticks) -> bool {
        self.is_open() && (effort < self.objective.effort || self.state.incumbent.is_none())
    }

    fn offer(&mut self, values: &[i64]) -> Result<()> {
        let cost = self.objective.cost.value(values);
        if cost > self.state.gap.cutoff {
            return Ok(());
        }
        debug_assert!(cost >= self.state.gap.dual_bound, "a solution beats the dual bound");
        self.state.gap.cutoff = cost - 1;
        self.state.idle_rounds = 0;
        self.state.incumbent = values.get(..self.state.flat.vars.len()).map(Arc::from);
        (self.listener)(News::Better(values))
    }

    fn raise_dual_bound(&mut self, bound: i128) -> Result<()> {
        let gap = &mut self.state.gap;
        gap.dual_bound = gap.dual_bound.max(bound.min(gap.cutoff + 1));
        (self.listener)(News::DualBound(gap.dual_bound))
    }

    /// Has the workers take turns. Between rounds they get each other's solutions, bounds and narrowed domains.
    pub fn run(&mut self, workers: &mut Scheduler<Worker>, mut rounds: Rounds) -> Result<()> {
        // Every turn has to read the model, so a large one gets longer rounds.
        let overhead = effort_to_tighten(&self.state.flat);
        rounds.next += 4 * overhead;
        rounds.longest += 16 * overhead;
        let mut total = 0;
        let mut narrowed_for = (UNBOUNDED, 0);
        while self.goes_on_after(total) {
            let known = (self.state.gap.cutoff, self.implied.len());
            if self.state.incumbent.is_some() && narrowed_for != known {
                self.state.narrow(self.objective.cost, &self.implied, self.context.interrupt())?;
                narrowed_for = known;
            }
            self.state.idle_rounds += 1;
            let _ = workers.round(&self.state.clone(), rounds.next, &mut |findings| self.absorb(findings))?;
            total += rounds.next;
            rounds.advance();
        }
        Ok(())
    }

    /// Leaves all the work to one solver.
    pub fn descend(&mut self, solver: Box<dyn Solver>) -> Result<()> {
        let cost = self.objective.cost;
        let interrupt = self.context.interrupt();
        let SharedState { flat, incumbent, mut gap, .. } = self.state.clone();
        let with_incumbent = Gap { cutoff: gap.cutoff + i128::from(incumbent.is_some()), ..gap };
        let mut descent =
            Descent::new(within(with_incumbent, &flat, cost, interrupt)?, cost, solver, BOLD_EFFORT, interrupt)?;
        if let Some(values) = &incumbent {
            descent.search_near(values);
        }
        let mut effort = FIRST_LONE_TURN;
        while self.goes_on_after(descent.solver.spent) {
            descent.run(&mut gap, effort, &mut |values| self.offer(values))?;
            self.raise_dual_bound(gap.dual_bound)?;
            effort = effort.saturating_mul(4);
        }
        Ok(())
    }

    /// Lowers the cutoff on [thinned](crate::thinning) models, for as long as that shrinks the gap by a quarter.
    pub fn descend_roughly(&mut self, new_solver: &dyn Fn() -> Result<Box<dyn Solver>>) -> Result<()> {
        let cost = self.objective.cost;
        let interrupt = self.context.interrupt();
        while self.is_open() {
            let before = self.state.gap;
            let Some(thin) = thinned(&within(before, &self.state.flat, cost, interrupt)?, interrupt)? else { break };
            // What the thinned model refutes says nothing of the whole one, so it has a gap of its own.
            let mut rough = before;
            let mut descent = Descent::new(thin, cost, new_solver()?, BOLD_EFFORT, interrupt)?;
            descent.run(&mut rough, THINNED_DESCENT, &mut |values| self.offer(values))?;
            if 4 * (before.cutoff - self.state.gap.cutoff) <= before.cutoff - before.dual_bound {
                break;
            }
        }
        Ok(())
    }
}
