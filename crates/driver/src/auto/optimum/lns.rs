//! The lane for large neighbourhoods.
//!
//! An arm is a way to choose the free decisions, with a way to solve for them. Each arm's neighbourhoods grow while
//! they are solved to the end and shrink when they are not, and arms are drawn by what they have gained for their
//! effort. A solution that is only as good is taken too, so that the search drifts across plateaus.

use super::super::Strategy;
use super::super::knobs::KNOBS;
use super::super::portfolio::Portfolio;
use super::Aim;
use super::lanes::Lane;
use super::standing::{Standing, Turn, effort_to_tighten};
use crate::search::bisection::Gap;
use crate::search::descent::Descent;
use crate::search::neighbourhoods::{Centre, Choice, Neighbourhoods};
use cmodel_encode::flat::{Flat, Linear};
use cmodel_encode::presolve::tighten;
use cmodel_model::domain::Domain;
use cmodel_solve::Engine;
use cmodel_work::{Result, Stop, Ticks, attempt};
use fastrand::Rng;
use std::sync::Arc;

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
    aim: Aim<'a>,
    strategy: Strategy,
    random: Rng,
    /// With the model that they are for.
    neighbourhoods: Option<(Neighbourhoods, Arc<Flat>)>,
    arms: Vec<Arm>,
    current: Vec<i64>,
}

impl<'a> LargeNeighbourhoods<'a> {
    pub fn new(number: u32, aim: Aim<'a>, strategy: Strategy) -> Self {
        let random =
            Rng::with_seed(aim.seed.wrapping_mul(KNOBS.neighbourhood_lanes.into()).wrapping_add(number.into()));
        LargeNeighbourhoods {
            number,
            aim,
            strategy: strategy.aside(),
            random,
            neighbourhoods: None,
            arms: Vec::new(),
            current: Vec::new(),
        }
    }

    /// While solutions improve, one lane is best, since each step builds on the last. Then the others join it.
    fn weight(&self, idle_rounds: u32) -> Ticks {
        let lanes = (1 + idle_rounds / (2 * KNOBS.patience)).min(KNOBS.neighbourhood_lanes);
        let all = if idle_rounds < KNOBS.patience { 2 * KNOBS.main_weight } else { KNOBS.main_weight };
        if self.number < lanes { all / Ticks::from(lanes) } else { 0 }
    }

    /// Adds those that it lacks. The relaxation's come once there is a guide.
    fn add_arms(&mut self, mut choices: Vec<Choice>, has_guide: bool) {
        let mut repairs = vec![Repair::Afresh];
        repairs.extend(cfg!(feature = "huub").then_some(Repair::Near));
        #[cfg(not(target_family = "wasm"))]
        repairs.extend((self.aim.cost.terms.len() > 1).then_some(Repair::Linear));
        choices.extend([Choice::Cheap, Choice::Disagreement].into_iter().filter(|_| has_guide));
        choices.retain(|&choice| self.arms.iter().all(|arm| arm.choice != choice));
        for (choice, &repair) in
            choices.into_iter().flat_map(|choice| repairs.iter().map(move |repair| (choice, repair)))
        {
            let fraction = (40.0 / self.aim.decisions.len() as f64).clamp(0.02, 0.3);
            let fraction = if choice == Choice::Cheap { fraction / 4.0 } else { fraction };
            self.arms.push(Arm { choice, repair, fraction, gain: 0.0, spent: 0.0, pulls: 0 });
        }
    }

    /// An arm's worth is its gain for its effort, with the benefit of the doubt while it has had little. What its
    /// repair has gained with other choices counts too.
    fn draw_arm(&mut self) -> usize {
        let doubt = KNOBS.for_neighbourhood as f64;
        let rate = |kin: &dyn Fn(&Arm) -> bool, prior: f64| {
            let (gain, spent) = self
                .arms
                .iter()
                .filter(|arm| kin(arm))
                .fold((0.0, 0.0), |sum, arm| (sum.0 + arm.gain, sum.1 + arm.spent));
            (gain + prior * doubt) / (spent + doubt)
        };
        let hoped = 2.0 * rate(&|_| true, 1e-9);
        let score = |arm: &Arm| {
            let of_repair = rate(&|other| other.repair == arm.repair, 2.0 * hoped);
            ((arm.gain + 2.0 * of_repair * doubt) / (arm.spent + doubt) / hoped).powi(2)
        };
        let scores: Vec<f64> = self.arms.iter().map(score).collect();
        let mut drawn = self.random.f64() * scores.iter().sum::<f64>();
        let is_drawn = |score: &f64| {
            drawn -= score;
            drawn <= 0.0
        };
        scores.iter().position(is_drawn).unwrap_or(0)
    }

    fn repair(&self, mut near: Flat, repair: Repair, floor: i128, effort: Ticks) -> Result<Repaired> {
        let cost = self.aim.cost;
        let Strategy { encodings, context, .. } = &self.strategy;
        let current = cost.value(&self.current);
        let spent = effort_to_tighten(&near);
        cap(&mut near, cost, current);
        tighten(&mut near, context.interrupt())?;
        let mut gap = Gap { floor, ceiling: current - i128::from(repair != Repair::Afresh) };
        #[cfg(not(target_family = "wasm"))]
        if repair == Repair::Linear {
            let tree = cmodel_solve::lp::Tree::new(near, cost, context).filter(|tree| tree.root_effort() < effort);
            let Some(mut tree) = tree else { return Ok(Repaired { spent: 2 * spent, ..Repaired::default() }) };
            let found = tree.search(gap.ceiling, effort)?;
            return Ok(Repaired { found, is_complete: tree.progress() > 0.999, spent: spent + tree.spent });
        }
        let solver = match cfg!(feature = "huub") {
            true => Engine::Huub.start(*encodings, context)?,
            false => Box::new(Portfolio::new(*encodings, context).without_reserves()),
        };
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
    fn step(&mut self, neighbourhoods: &Neighbourhoods, standing: &Standing) -> Result<Ticks> {
        let at = self.draw_arm();
        let cost = self.aim.cost;
        let Arm { choice, repair, fraction, .. } = self.arms[at];
        let centre = Centre { flat: &standing.flat, cost, values: &self.current, guide: standing.guide.as_deref() };
        let near = neighbourhoods.around(centre, choice, fraction, &mut self.random);
        let overhead = effort_to_tighten(&standing.flat) / 8;
        let effort = (KNOBS.for_neighbourhood + 4 * overhead)
            * Ticks::from(1 + standing.idle_rounds / KNOBS.idle_rounds_per_step);
        let repaired = match self.repair(near, repair, standing.gap.floor, effort) {
            Err(Stop::Refused(_)) => None,
            repaired => attempt(repaired)?,
        };
        let Repaired { found, is_complete, spent } =
            repaired.unwrap_or(Repaired { spent: effort, ..Repaired::default() });
        let saved = found.as_ref().map_or(0.0, |values| (cost.value(&self.current) - cost.value(values)) as f64);
        let has_moved = found.as_ref().is_some_and(|values| {
            self.aim.decisions.iter().any(|var| values[var.index()] != self.current[var.index()])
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

impl Lane for LargeNeighbourhoods<'_> {
    fn turn(&mut self, standing: &Standing, credit: Ticks) -> Result<Turn> {
        let mut turn = Turn::idle(self.weight(standing.idle_rounds));
        let cost = self.aim.cost;
        let Some(best) = standing.best.as_ref().filter(|_| turn.weight > 0 && credit > 0) else { return Ok(turn) };
        if self.current.is_empty() || cost.value(&self.current) > cost.value(best) {
            self.current = best.to_vec();
        }
        let neighbourhoods = match self.neighbourhoods.take() {
            Some((kept, flat)) if Arc::ptr_eq(&flat, &standing.flat) => kept,
            _ => Neighbourhoods::new(&standing.flat, self.aim.decisions),
        };
        let choices = neighbourhoods.choices(&standing.flat);
        if choices.is_empty() {
            return Ok(Turn::idle(0));
        }
        self.add_arms(choices, standing.guide.is_some());
        let mut ended = Ok(());
        while ended.is_ok() && turn.spent < credit && cost.value(&self.current) > standing.gap.floor {
            ended = self.step(&neighbourhoods, standing).map(|spent| turn.spent += spent);
        }
        self.neighbourhoods = Some((neighbourhoods, standing.flat.clone()));
        turn.found = (cost.value(&self.current) <= standing.gap.ceiling).then(|| self.current.clone());
        turn.unless_empty(ended)
    }
}
