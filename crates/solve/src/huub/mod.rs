//! Lazy clause generation, by Huub: propagators explain their steps to CaDiCaL, and a wide integer gets literals
//! only for the bounds that come up.

mod circuit;
mod connected;
mod cumulative;
mod deductions;
mod disjunctive;
mod globals;
mod reasons;
mod relations;
mod root;
mod sat;
mod sum;
mod theta_tree;
mod variables;

use crate::solver::{Solver, Verdict};
use cmodel_encode::flat::globals::Global;
use cmodel_encode::flat::{Constraint, Flat, Linear, Lit, Relation, Term};
use cmodel_model::domain::Domain;
use cmodel_work::{Context, Result, Stop, Ticks, Usage, declined};
use huub::actions::InitActions;
use huub::solver::branchers::{DecisionSelection, DomainSelection, IntBrancher};
use huub::solver::{SearchStrategy, Status, SwitchTrigger, Valuation, View};
use variables::{MOST_EAGER_BOUNDS, Translation};

type Engine = huub::solver::Solver<sat::Sat>;
type Atom = View<bool>;
type Int = View<i64>;

/// Huub computes in 64 bits, and multiplies or adds what it is given.
const LARGEST: i128 = 1 << 58;
/// After so many dead ends, the greedy search gives way to the SAT solver's own.
const GREEDY_CONFLICTS: u64 = 100;

pub struct Huub {
    translation: Translation,
    /// How many constraints it has been given.
    posted: usize,
    /// Adding this as a clause takes CaDiCaL back to its root, where alone a propagator can be added.
    truth: Atom,
    cost: Option<Linear>,
    /// A solution whose phases are still to be learnt.
    near: Option<Vec<i64>>,
    core: Vec<usize>,
    context: Context,
}

fn fits(flat: &Flat, constraint: &Constraint) -> bool {
    let size = |terms: &[Term]| -> i128 {
        let farthest = |term: &Term| {
            let domain = flat.domain(term.var);
            let deltas = term.deltas.iter().map(|delta| delta.1.abs());
            let straight = term.slope.abs() * i128::from(domain.lo()).abs().max(i128::from(domain.hi()).abs()).max(1);
            straight + deltas.sum::<i128>()
        };
        terms.iter().map(farthest).sum()
    };
    match &constraint.relation {
        Relation::False | Relation::Product(_) => true,
        Relation::Sum { terms, .. } | Relation::NotEqual { terms, .. } => size(terms) <= 4 * LARGEST,
        Relation::Global(reified) => {
            let arguments = reified.global.get().arguments();
            arguments.iter().map(|argument| size(&argument.terms) + argument.constant.abs()).sum::<i128>() <= LARGEST
        }
    }
}

/// Gives a costly propagator a low priority, so that the cheap ones reach their fixpoint first.
fn run_after_sums(context: &mut impl InitActions) {
    const LOW: u8 = 1;
    // SAFETY: Huub's `PriorityLevel` is a `repr(u8)` enum whose second variant is `Low`. Huub does not export its name,
    // and its version is pinned.
    #[allow(clippy::missing_transmute_annotations)]
    context.set_priority(unsafe { std::mem::transmute(LOW) });
}

impl Huub {
    pub fn new(context: &Context) -> Huub {
        let mut translation = Translation::new(context.interrupt());
        let truth = translation.new_atom();
        translation.engine.set_search_strategy(SearchStrategy::Sat);
        Huub { translation, posted: 0, truth, cost: None, near: None, core: Vec::new(), context: context.clone() }
    }

    /// Takes in what the model has gained since the last call.
    fn catch_up(&mut self, flat: &Flat) -> Result<()> {
        let new = &flat.constraints[self.posted..];
        let known = self.translation.ints.len();
        let is_modest = |domain: &Domain| -LARGEST <= domain.lo().into() && i128::from(domain.hi()) <= LARGEST;
        if !flat.vars[known..].iter().all(|var| is_modest(&var.domain)) || !new.iter().all(|new| fits(flat, new)) {
            return declined(Usage::TooLargeForHuub);
        }
        self.translation.clause([self.truth]);
        self.translation.add_variables(flat, new);
        // Those that make lazy literals come last, since nothing after them can be eager.
        let is_narrow =
            |constraint: &&Constraint| constraint.vars().all(|var| flat.domain(var).size() <= MOST_EAGER_BOUNDS);
        let (narrow, wide): (Vec<&Constraint>, Vec<&Constraint>) = new.iter().partition(is_narrow);
        for constraint in narrow.into_iter().chain(wide) {
            self.context.check_interrupt()?;
            self.translation.post(flat, constraint);
        }
        self.posted = flat.constraints.len();
        if known == 0 && self.near.is_none() {
            self.start_greedily(flat);
        }
        Ok(())
    }

    /// Tasks start as early as they can, and then each term of the cost is made as small as it can be.
    fn start_greedily(&mut self, flat: &Flat) {
        let translation = &mut self.translation;
        let mut starts = Vec::new();
        let mut operands = Vec::new();
        for global in flat.constraints.iter().filter_map(Constraint::required_global) {
            let own = match global {
                Global::NoOverlap(tasks) => &tasks.starts,
                Global::Cumulative(tasks) => &tasks.starts,
                _ => continue,
            };
            starts.extend(own.iter().flat_map(|start| &start.terms).map(|term| term.var));
        }
        starts.sort_unstable();
        starts.dedup();
        let cost = self.cost.iter().filter(|cost| cost.terms.len() > 1).flat_map(|cost| &cost.terms);
        for term in cost {
            translation.operands(flat, term, 1, &mut operands);
        }
        operands.sort_by_key(|operand| -operand.heaviest());
        let starts = starts.iter().map(|var| translation.ints[var.index()]).collect();
        let costs = operands.iter().map(|operand| operand.int).collect();
        for (ints, order) in [(starts, DecisionSelection::Smallest), (costs, DecisionSelection::InputOrder)] {
            IntBrancher::new_in(&mut translation.engine, ints, order, DomainSelection::IndomainMin);
        }
        translation.engine.set_search_strategy(SearchStrategy::Transition(SwitchTrigger::Conflicts(GREEDY_CONFLICTS)));
    }

    fn search(&mut self, flat: &Flat, assumptions: &[Lit]) -> Result<Verdict> {
        let atoms: Vec<Atom> = assumptions.iter().map(|lit| self.translation.atom(flat, lit)).collect();
        self.translation.has_searched = true;
        let Translation { engine, ints, controls, is_contradictory, .. } = &mut self.translation;
        let mut values = Vec::new();
        let core = &mut self.core;
        core.clear();
        if *is_contradictory {
            return Ok(Verdict::Unsatisfiable);
        }
        if let Some(impossible) = atoms.iter().position(|&atom| atom == false.into()) {
            core.push(impossible);
            return Ok(Verdict::Unsatisfiable);
        }
        let status = engine
            .solve()
            .assuming(atoms.iter().copied())
            .on_solution(|solution| values.extend(ints.iter().map(|int| Valuation::val(int, solution))))
            .on_failure(|refutation| core.extend((0..atoms.len()).filter(|&at| refutation.fail(atoms[at]))))
            .satisfy();
        if let Some(reason) = controls.spoilt.get() {
            return Err(Stop::Exhausted(reason));
        }
        match status {
            Status::Satisfied | Status::Complete => Ok(Verdict::Model(values)),
            Status::Unsatisfiable => Ok(Verdict::Unsatisfiable),
            Status::Unknown => self.context.check_interrupt().map(|()| Verdict::OutOfEffort),
        }
    }
}

impl Solver for Huub {
    fn solve(&mut self, flat: &Flat, assumptions: &[Lit], effort: Ticks) -> Result<Verdict> {
        let controls = self.translation.controls.clone();
        controls.spoilt.get().map_or(Ok(()), |reason| Err(Stop::Exhausted(reason)))?;
        self.catch_up(flat)?;
        controls.limit.set(controls.spent.get().saturating_add(effort));
        let allowance = &self.context.resources.allowance;
        controls.hard_limit.set(allowance.is_limited().then(|| controls.spent.get().saturating_add(allowance.left())));
        if let Some(values) = self.near.take() {
            // Solving for the known values gives a phase to every literal, also to those that only Huub has.
            let pairs = flat.all_vars().zip(values).filter(|&(var, _)| flat.domain(var).fixed().is_none());
            let bounds = |(var, value)| {
                [Domain::range(value, i64::MAX), Domain::range(i64::MIN, value)].map(|values| Lit { var, values })
            };
            let mut pinned: Vec<Lit> = pairs.flat_map(bounds).collect();
            pinned.reverse();
            self.translation.engine.set_search_strategy(SearchStrategy::Sat);
            self.search(flat, &pinned)?;
        }
        let verdict = self.search(flat, assumptions)?;
        if matches!(verdict, Verdict::Model(_)) {
            self.translation.engine.set_search_strategy(SearchStrategy::Sat);
        }
        Ok(verdict)
    }

    fn core(&mut self, _flat: &Flat, _assumptions: &[Lit]) -> Result<Vec<usize>> {
        Ok(self.core.clone())
    }

    fn aim_at(&mut self, cost: &Linear) {
        self.translation.controls.keeps_phases.set(true);
        self.cost = Some(cost.clone());
    }

    fn search_near(&mut self, values: &[i64]) {
        self.near = Some(values.to_vec());
    }

    fn has_lazy_integers(&self) -> bool {
        true
    }

    fn spent(&self) -> Option<Ticks> {
        Some(self.translation.controls.spent.get())
    }
}
