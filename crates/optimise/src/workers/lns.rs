//! The worker for adaptive large neighbourhood search.
//!
//! An arm is a way to choose the free decisions, with a way to solve for them. Each arm's neighbourhoods grow while
//! they are solved to the end and shrink when they are not. Arms are drawn by roulette selection on reward per tick.
//! A solution that is only as good is taken too, so that the search drifts across plateaus.

use super::common::{MAIN_WEIGHT, PATIENCE, Solvers, hand_in};
use crate::descent::Descent;
use crate::neighbourhoods::{Centre, Choice, Neighbourhoods};
use crate::state::{Findings, Objective, SharedState, effort_to_tighten};
use cmodel_encode::flat::{Flat, Linear};
use cmodel_encode::presolve::tighten;
use cmodel_model::domain::Domain;
use cmodel_work::bisection::Gap;
use cmodel_work::scheduler::{Task, Turn, Weight};
use cmodel_work::{Context, Result, Ticks, attempt};
use fastrand::Rng;
use std::sync::Arc;

/// How many such workers share the effort, once solutions have stopped improving.
const WORKERS: u32 = 4;
/// The effort for one neighbourhood.
const NEIGHBOURHOOD_EFFORT: Ticks = 2_000_000;
/// That effort grows by as much again after each so many rounds without a better solution.
const IDLE_ROUNDS_PER_STEP: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Repair {
    /// For a better solution, starting near the current one.
    Near,
    /// For any solution that is no worse, and then for better ones.
    Afresh,
    #[cfg(not(target_family = "wasm"))]
    Linear,
}

#[derive(Debug)]
struct Arm {
    choice: Choice,
    repair: Repair,
    fraction: f64,
    /// Fading sums: of the improvements, and of the effort.
    gain: f64,
    spent: f64,
    pulls: u32,
}

/// What came of one neighbourhood.
#[derive(Default)]
struct Repaired {
    found: Option<Vec<i64>>,
    is_complete: bool,
    spent: Ticks,
}

pub struct LargeNeighbourhoods<'a> {
    number: u32,
    objective: Objective<'a>,
    solvers: Box<dyn Solvers>,
    context: Context,
    random: Rng,
    /// The neighbourhoods, with the model that they are for.
    neighbourhoods: Option<(Neighbourhoods, Arc<Flat>)>,
    arms: Vec<Arm>,
    current: Vec<i64>,
}

impl<'a> LargeNeighbourhoods<'a> {
    /// The workers are numbered from 0.
    pub fn new(number: u32, objective: Objective<'a>, solvers: Box<dyn Solvers>, context: Context) -> Self {
        debug_assert!(number < WORKERS);
        let random = Rng::with_seed(objective.seed.wrapping_mul(WORKERS.into()).wrapping_add(number.into()));
        LargeNeighbourhoods {
            number,
            objective,
            solvers,
            context,
            random,
            neighbourhoods: None,
            arms: Vec::new(),
            current: Vec::new(),
        }
    }

    /// While solutions improve, one worker is best, since each step builds on the last. Then the others join it.
    fn weight(&self, idle_rounds: u32) -> Weight {
        let active = (1 + idle_rounds / (2 * PATIENCE)).min(WORKERS);
        let together = if idle_rounds < PATIENCE { 2 * MAIN_WEIGHT } else { MAIN_WEIGHT };
        if self.number < active { together / Weight::from(active) } else { 0 }
    }

    /// Adds the arms that are missing. Those that follow the relaxation come once there is a guide.
    fn add_arms(&mut self, mut choices: Vec<Choice>, has_guide: bool) {
        let mut repairs = vec![Repair::Afresh];
        repairs.extend(self.solvers.are_lazy().then_some(Repair::Near));
        #[cfg(not(target_family = "wasm"))]
        repairs.extend((self.objective.cost.terms.len() > 1).then_some(Repair::Linear));
        choices.extend([Choice::Cheap, Choice::Disagreement].into_iter().filter(|_| has_guide));
        choices.retain(|&choice| self.arms.iter().all(|arm| arm.choice != choice));
        for choice in choices {
            let fraction = (40.0 / self.objective.decisions.len() as f64).clamp(0.02, 0.3);
            let fraction = if choice == Choice::Cheap { fraction / 4.0 } else { fraction };
            for &repair in &repairs {
                self.arms.push(Arm { choice, repair, fraction, gain: 0.0, spent: 0.0, pulls: 0 });
            }
        }
    }

    /// An arm's score is its gain per tick, with an optimistic prior: the rate of all arms with the same repair.
    fn draw_arm(&mut self) -> usize {
        let prior_effort = NEIGHBOURHOOD_EFFORT as f64;
        let rate = |is_pooled: &dyn Fn(&Arm) -> bool, prior_rate: f64| {
            let pooled = self.arms.iter().filter(|arm| is_pooled(arm));
            let gain: f64 = pooled.clone().map(|arm| arm.gain).sum();
            let spent: f64 = pooled.map(|arm| arm.spent).sum();
            (gain + prior_rate * prior_effort) / (spent + prior_effort)
        };
        let optimistic_rate = 2.0 * rate(&|_| true, 1e-9);
        let score = |arm: &Arm| {
            let of_repair = rate(&|other| other.repair == arm.repair, 2.0 * optimistic_rate);
            ((arm.gain + 2.0 * of_repair * prior_effort) / (arm.spent + prior_effort) / optimistic_rate).powi(2)
        };
        let scores: Vec<f64> = self.arms.iter().map(score).collect();
        let mut drawn = self.random.f64() * scores.iter().sum::<f64>();
        let is_drawn = |score: &f64| {
            drawn -= score;
            drawn <= 0.0
        };
        scores.iter().position(is_drawn).unwrap_or(0)
    }

    fn repair(&self, mut near: Flat, repair: Repair, dual_bound: i128, effort: Ticks) -> Result<Repaired> {
        let cost = self.objective.cost;
        let context = &self.context;
        let current = cost.value(&self.current);
        let spent = effort_to_tighten(&near);
        cap(&mut near, cost, current);
        tighten(&mut near, context.interrupt())?;
        let mut gap = Gap { dual_bound, cutoff: current - i128::from(repair != Repair::Afresh) };
        #[cfg(not(target_family = "wasm"))]
        if repair == Repair::Linear {
            let tree = cmodel_solve::lp::Tree::new(near, cost, context).filter(|tree| tree.root_effort() < effort);
            let Some(mut tree) = tree else { return Ok(Repaired { spent: 2 * spent, ..Repaired::default() }) };
            let found = tree.search(gap.cutoff, effort)?;
            return Ok(Repaired { found, is_complete: tree.progress() > 0.999, spent: spent + tree.spent });
        }
        let solver = self.solvers.start(context)?;
        let mut descent = Descent::new(near, cost, solver, effort / 4, context.interrupt())?;
        let mut found = None;
        if repair == Repair::Near {
            descent.search_near(&self.current);
        }
        descent.run(&mut gap, effort, &mut |values| {
            found = Some(values[..self.current.len()].to_vec());
            Ok(())
        })?;
        Ok(Repaired { found, is_complete: !gap.is_open(), spent: spent + descent.solver.spent })
    }

    /// Tries one neighbourhood, and returns the effort that it took.
    fn step(&mut self, neighbourhoods: &Neighbourhoods, state: &SharedState) -> Result<Ticks> {
        let at = self.draw_arm();
        let cost = self.objective.cost;
        let Arm { choice, repair, fraction, .. } = self.arms[at];
        let centre = Centre { flat: &state.flat, cost, values: &self.current, guide: state.guide.as_deref() };
        let near = neighbourhoods.around(centre, choice, fraction, &mut self.random);
        let overhead = effort_to_tighten(&state.flat) / 8;
        let effort = (NEIGHBOURHOOD_EFFORT + 4 * overhead) * Ticks::from(1 + state.idle_rounds / IDLE_ROUNDS_PER_STEP);
        let repaired = attempt(self.repair(near, repair, state.gap.dual_bound, effort))?;
        let Repaired { found, is_complete, spent } =
            repaired.unwrap_or(Repaired { spent: effort, ..Repaired::default() });
        let saved = found.as_ref().map_or(0.0, |values| (cost.value(&self.current) - cost.value(values)) as f64);
        let has_moved = found.as_ref().is_some_and(|values| {
            self.objective.decisions.iter().any(|var| values[var.index()] != self.current[var.index()])
        });
        for arm in &mut self.arms {
            arm.gain *= 0.98;
            arm.spent *= 0.98;
        }
        let arm = &mut self.arms[at];
        arm.gain += if has_moved { saved.max(0.02) } else { 0.0 };
        arm.spent += (overhead + spent) as f64;
        arm.pulls += 1;
        let change = 1.05 + 0.4 / f64::from(arm.pulls).sqrt();
        arm.fraction = if is_complete { arm.fraction * change } else { arm.fraction / change }.clamp(0.001, 0.9);
        if let Some(values) = found {
            self.current = values;
        }
        Ok(overhead + spent)
    }
}

/// Narrows a cost of one term to this value at most, which often narrows much else.
fn cap(flat: &mut Flat, cost: &Linear, most: i128) {
    if let [term] = &cost.terms[..] {
        let values: Domain =
            term.preimage(flat.domain(term.var), cost.bounds(flat).0 - cost.constant, most - cost.constant);
        flat.vars[term.var.index()].domain = values;
    }
}

impl Task<SharedState, Findings> for LargeNeighbourhoods<'_> {
    fn resume(&mut self, state: &SharedState, credit: Ticks) -> Result<Turn<Findings>> {
        let weight = self.weight(state.idle_rounds);
        let cost = self.objective.cost;
        let Some(incumbent) = state.incumbent.as_ref().filter(|_| weight > 0 && credit > 0) else {
            return Ok(Turn::SAVED.weighing(weight));
        };
        if self.current.is_empty() || cost.value(&self.current) > cost.value(incumbent) {
            self.current = incumbent.to_vec();
        }
        let neighbourhoods = match self.neighbourhoods.take() {
            Some((kept, flat)) if Arc::ptr_eq(&flat, &state.flat) => kept,
            _ => Neighbourhoods::new(&state.flat, self.objective.decisions),
        };
        let choices = neighbourhoods.choices(&state.flat);
        if choices.is_empty() {
            return Ok(Turn::SAVED.weighing(0));
        }
        self.add_arms(choices, state.guide.is_some());
        let mut ended = Ok(());
        let mut spent = 0;
        while ended.is_ok() && spent < credit && cost.value(&self.current) > state.gap.dual_bound {
            ended = self.step(&neighbourhoods, state).map(|effort| spent += effort);
        }
        self.neighbourhoods = Some((neighbourhoods, state.flat.clone()));
        let solution = (cost.value(&self.current) <= state.gap.cutoff).then(|| self.current.clone());
        Ok(hand_in(Findings { solution, ..Findings::nothing() }, spent, ended)?.weighing(weight))
    }
}
