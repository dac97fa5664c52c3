//! The SAT solver under Huub: CaDiCaL, with a meter on its effort and a memory of one solution's phases.
//!
//! Huub builds its SAT solver by `Default` and never hands it out, so the two sides meet in shared [`Controls`].

use super::root::Root;
use cmodel_work::Interrupt;
use cmodel_work::Ticks;
use pindakaas::solver::cadical::Cadical;
use pindakaas::solver::propagation::{
    ClausePersistence, ExternalPropagation, Propagator, PropagatorDefinition, SearchDecision, SolvingActions,
};
use pindakaas::solver::{
    Assumptions, FailedAssumptions, LearnCallback, SolveResult, Solver, TermSignal, TerminateCallback,
};
use pindakaas::{ClauseDatabase, Lit, Unsatisfiable, Valuation, Var, VarRange};
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

const TICKS_PER_ASSIGNMENT: Ticks = 40;
const TICKS_PER_PROPAGATION: Ticks = 100;
const TICKS_PER_EXPLAINED_LITERAL: Ticks = 25;
const TICKS_PER_BACKTRACK: Ticks = 4000;
const TICKS_PER_CLAUSE: Ticks = 150;
/// CaDiCaL copies the phases of all variables at many conflicts, so a backtrack costs a tick for so many lazy literals.
const LAZY_LITERALS_PER_TICK: Ticks = 32;
/// Huub finds a new literal's place by a walk through its integer's others, which costs a tick for so many of them.
const WALKED_LITERALS_PER_TICK: Ticks = 4;

/// Bounds that chase each other through a wide domain make a literal at each step, and never reach a decision.
const LONGEST_STREAK: u32 = 100_000;
/// A streak up to this length is left to end by itself, whatever the allowance.
const SHORT_STREAK: u32 = 1000;
/// Huub checks a full assignment by trying each open integer at its lower bound. Bounds can creep in that way too,
/// by one value for each rejected assignment.
const MOST_REJECTIONS_IN_A_ROW: u32 = 5000;

const CREPT: &str = "bounds crept through a wide domain in tiny steps";

#[derive(Debug, Default)]
pub struct Controls {
    pub spent: Cell<Ticks>,
    /// The search ends when so much has been spent.
    pub limit: Cell<Ticks>,
    /// Past this effort even a propagation is broken off, which spoils the solver.
    pub hard_limit: Cell<Option<Ticks>>,
    /// What the globals' propagators add to each propagation.
    pub surcharge: Cell<Ticks>,
    /// Whether the next solution is to give the phases of all later decisions.
    pub keeps_phases: Cell<bool>,
    /// Why propagation was broken off with an empty clause, if it was. No later answer means anything.
    pub spoilt: Cell<Option<&'static str>>,
    interrupt: RefCell<Interrupt>,
}

impl Controls {
    pub fn charge(&self, ticks: Ticks) {
        self.spent.set(self.spent.get() + ticks);
    }
}

thread_local! {
    static LATEST: RefCell<Rc<Controls>> = RefCell::default();
}

pub fn new_solver(interrupt: &Interrupt) -> (huub::solver::Solver<Sat>, Rc<Controls>) {
    let solver = huub::solver::Solver::default();
    let controls = LATEST.take();
    controls.interrupt.replace(interrupt.clone());
    (solver, controls)
}

pub struct Sat {
    cadical: Cadical,
    controls: Rc<Controls>,
    /// Phases that wait for the next call, since the solution that they come from borrows the solver.
    phases: Vec<Lit>,
    /// The last variable from before the first search.
    last_of_model: Option<Var>,
    /// Shared with the meter, which sees the variables that propagation makes.
    last_var: Rc<Cell<Option<Var>>>,
}

impl Default for Sat {
    fn default() -> Sat {
        let mut cadical = Cadical::default();
        let controls = Rc::<Controls>::default();
        // CaDiCaL's simplifications see only the clauses, and Huub needs each level to be propagated in full.
        let off = ["inprocessing", "elim", "probe", "subsume", "vivify", "chrono", "ilb", "ilbassumptions", "lucky"];
        for option in off.into_iter().chain(["walk", "exteagerreasons"]) {
            cadical.set_option(option, 0);
        }
        let seen = controls.clone();
        cadical.set_terminate_callback(Some(move || {
            let is_over = seen.spent.get() >= seen.limit.get() || seen.interrupt.borrow().is_raised();
            if is_over { TermSignal::Terminate } else { TermSignal::Continue }
        }));
        LATEST.set(controls.clone());
        Sat { cadical, controls, phases: Vec::new(), last_of_model: None, last_var: Rc::default() }
    }
}

impl ClauseDatabase for Sat {
    fn add_clause_from_slice(&mut self, clause: &[Lit]) -> Result<(), Unsatisfiable> {
        self.controls.charge(TICKS_PER_CLAUSE);
        self.cadical.add_clause_from_slice(clause)
    }

    fn new_var_range(&mut self, len: usize) -> VarRange {
        self.controls.charge(TICKS_PER_CLAUSE * len as Ticks);
        let vars = self.cadical.new_var_range(len);
        self.last_var.set(self.last_var.get().max(Some(vars.end())));

        vars
    }
}

impl Solver for Sat {
    fn solve(&mut self) -> SolveResult<impl Valuation + '_, impl Sized> {
        self.cadical.solve()
    }
}

impl Assumptions for Sat {
    fn solve_assuming<I: IntoIterator<Item = Lit>>(
        &mut self,
        assumptions: I,
    ) -> SolveResult<impl Valuation + '_, impl FailedAssumptions + '_> {
        for lit in self.phases.drain(..) {
            self.cadical.phase(lit);
        }
        self.last_of_model = self.last_of_model.or(self.last_var.get());
        let first = self.cadical.emitted_vars().start();
        let result = self.cadical.solve_assuming(assumptions);
        if let (SolveResult::Satisfied(model), Some(last)) = (&result, self.last_var.get())
            && self.controls.keeps_phases.get()
        {
            let lits = VarRange::new(first, last).map(Lit::from);
            // A bound that the search has made leans to its lower side, which leaves no task later than it need be.
            let is_true = |lit: Lit| Some(lit.var()) > self.last_of_model || model.value(lit);
            self.phases.extend(lits.map(|lit| if is_true(lit) { lit } else { !lit }));
            self.controls.charge(TICKS_PER_ASSIGNMENT * self.phases.len() as Ticks);
        }
        result
    }
}

/// Huub only logs the clauses that are learnt, which is not worth a call for each.
impl LearnCallback for Sat {
    fn set_learn_callback<F: FnMut(&mut dyn Iterator<Item = Lit>) + 'static>(&mut self, _: Option<F>) {}
}

impl ExternalPropagation for Sat {
    fn add_observed_var(&mut self, var: Var) {
        self.cadical.add_observed_var(var);
    }

    fn connect_propagator<P: PropagatorDefinition + 'static>(&mut self, engine: Rc<RefCell<P>>) {
        let controls = self.controls.clone();
        let last_var = self.last_var.clone();
        self.cadical.connect_propagator(Rc::new(RefCell::new(Metered {
            engine,
            controls,
            last_var,
            streak: 0,
            lazy_literals: 0,
            rejections: 0,
            has_ended: false,
            root: Root::default(),
        })));
    }

    fn disconnect_propagator(&mut self) {
        self.cadical.disconnect_propagator();
    }

    fn phase(&mut self, lit: Lit) {
        self.cadical.phase(lit);
    }

    fn remove_observed_var(&mut self, var: Var) {
        self.cadical.remove_observed_var(var);
    }

    fn reset_observed_vars(&mut self) {
        self.cadical.reset_observed_vars();
    }

    fn unphase(&mut self, lit: Lit) {
        self.cadical.unphase(lit);
    }
}

/// Stands between CaDiCaL and Huub's engine, and charges for what passes.
struct Metered<P> {
    engine: Rc<RefCell<P>>,
    controls: Rc<Controls>,
    last_var: Rc<Cell<Option<Var>>>,
    /// How many literals have been made for propagations since the last decision.
    streak: u32,
    /// How many literals have been made for propagations in all.
    lazy_literals: Ticks,
    /// How many full assignments Huub has rejected since it last accepted one.
    rejections: u32,
    has_ended: bool,
    root: Root,
}

impl<P> Metered<P> {
    /// A panic must not unwind into CaDiCaL, which would abort the process.
    fn call<T>(&self, step: impl FnOnce(&mut P) -> T) -> Option<T> {
        if self.controls.spoilt.get().is_some() {
            return None;
        }
        let result = catch_unwind(AssertUnwindSafe(|| step(&mut self.engine.borrow_mut())));
        result.map_err(|_| self.controls.spoilt.set(Some("Huub failed"))).ok()
    }
}

impl<P: Propagator> Propagator for Metered<P> {
    fn notify_assignments(&mut self, lits: &[Lit]) {
        self.controls.charge(TICKS_PER_ASSIGNMENT * lits.len() as Ticks);
        self.root.assign(lits);
        self.call(|engine| engine.notify_assignments(lits));
    }

    fn notify_new_decision_level(&mut self) {
        self.streak = 0;
        self.root.decide();
        self.controls.charge(TICKS_PER_PROPAGATION + self.controls.surcharge.get());
        self.call(|engine| engine.notify_new_decision_level());
    }

    fn notify_backtrack(&mut self, new_level: usize, restart: bool) {
        self.controls.charge(TICKS_PER_BACKTRACK + self.lazy_literals / LAZY_LITERALS_PER_TICK);
        self.root.backtrack(new_level);
        self.call(|engine| engine.notify_backtrack(new_level, restart));
    }

    fn check_solution(&mut self, actions: &mut dyn SolvingActions, model: &dyn Valuation) -> bool {
        let is_accepted = self.call(|engine| engine.check_solution(actions, model)).unwrap_or(false);
        if is_accepted {
            self.rejections = 0;
            return true;
        }
        // Each rejection makes a literal, and each check reads all literals.
        self.rejections += 1;
        self.controls.charge(TICKS_PER_ASSIGNMENT * Ticks::from(self.rejections));
        if self.rejections > MOST_REJECTIONS_IN_A_ROW {
            self.controls.spoilt.set(Some(CREPT));
        }
        false
    }

    fn decide(&mut self, actions: &mut dyn SolvingActions) -> SearchDecision {
        self.call(|engine| engine.decide(actions)).unwrap_or(SearchDecision::Free)
    }

    fn propagate(&mut self, actions: &mut dyn SolvingActions) -> Option<Lit> {
        let lit = self.call(|engine| engine.propagate(actions))??;
        if !self.root.can_explain_lazily() {
            self.controls.spoilt.set(Some("Huub failed"));
            return None;
        }
        if Some(lit.var()) >= self.last_var.get() {
            self.streak += 1;
            self.lazy_literals += 1;
            self.controls.charge(Ticks::from(self.streak) / WALKED_LITERALS_PER_TICK);
        }
        self.controls.charge(TICKS_PER_PROPAGATION + self.controls.surcharge.get());
        Some(lit)
    }

    fn add_reason_clause(&mut self, lit: Lit) -> Vec<Lit> {
        let mut clause = self.call(|engine| engine.add_reason_clause(lit)).unwrap_or_else(|| vec![lit]);
        self.root.pad(lit, &mut clause);
        self.controls.charge(TICKS_PER_CLAUSE + TICKS_PER_EXPLAINED_LITERAL * clause.len() as Ticks);
        clause
    }

    fn add_external_clause(&mut self, actions: &mut dyn SolvingActions) -> Option<(Vec<Lit>, ClausePersistence)> {
        let is_past_hard_limit = self.controls.hard_limit.get().is_some_and(|limit| self.controls.spent.get() > limit);
        if self.streak > LONGEST_STREAK || self.streak > SHORT_STREAK && is_past_hard_limit {
            self.controls.spoilt.set(Some(CREPT));
        }
        let Some(offered) = self.call(|engine| engine.add_external_clause(actions)) else {
            return (!std::mem::replace(&mut self.has_ended, true))
                .then_some((Vec::new(), ClausePersistence::Irreduntant));
        };
        let (clause, persistence) = offered?;
        self.controls.charge(TICKS_PER_CLAUSE + TICKS_PER_EXPLAINED_LITERAL * clause.len() as Ticks);
        self.last_var.set(clause.iter().map(Lit::var).max().max(self.last_var.get()));
        Some((clause, persistence))
    }
}

impl<P: PropagatorDefinition> PropagatorDefinition for Metered<P> {
    const CHECK_ONLY: bool = P::CHECK_ONLY;
    const REASON_PERSISTENCE: ClausePersistence = P::REASON_PERSISTENCE;
}
