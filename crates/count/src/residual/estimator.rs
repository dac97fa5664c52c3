//! An estimate of a count, by stochastic enumeration (Rubinstein 2013).
//!
//! A run expands a layer of weighted states, merges the equal ones, and keeps a sample of them. A layer has the states with
//! equally many variables left (Chen 1992), whose counts are likely to be alike. A state that is kept
//! with probability p has its weight divided by p, so every run is unbiased whatever those probabilities are.
//!
//! They matter for the spread, and so does the order. Short runs first try each scheme. Since all are unbiased, the one
//! whose results have the highest mean logarithm spreads least. The sample then grows until the runs agree.

use super::branching::{Branch, Order};
use super::interval::{MOST_SPREAD, Runs, log_sum};
use super::space::{Outcome, Space, State, size};
use cmodel_work::estimate::Estimate;
use cmodel_work::{Context, Result, Ticks};
use fastrand::Rng;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The states that a run keeps at first.
const FIRST_SAMPLE: usize = 2;
/// The runs of each scheme in a round of trials, after which the worse half drops out and the sample doubles.
const TRIALS: usize = 2;
/// The runs after which the sample may grow.
const RUNS_PER_STAGE: usize = 6;
/// The sample grows while its runs spread by more than this.
const GOOD_SPREAD: f64 = 0.05;
/// The sample grows while a run takes less than this share of all the effort so far.
const RUNS_WORTH: Ticks = 25;
/// The weight that the schemes give to the number of assignments that a state has left, as an exponent.
const OUTLOOKS: [f64; 3] = [0.0, 0.5, 1.0];

#[derive(Clone, Copy)]
struct Scheme {
    order: Order,
    outlook: f64,
}

/// A state and the logarithm of its weight.
type Weighted = (State, f64);

/// A run that is under way.
struct Run {
    scheme: Scheme,
    layer: Vec<Weighted>,
    /// The later layers, by the number of variables that their states have left.
    later: BTreeMap<usize, FxHashMap<State, f64>>,
    /// The logarithm of the weight of the solutions that it has reached.
    log_total: f64,
    spent_before: Ticks,
}

pub struct Estimator {
    /// To start again from, once `space` holds too many terms.
    fresh: Space,
    space: Space,
    most_bytes: usize,
    random: Rng,
    sample: usize,
    /// The schemes that are still on trial, each with the sum of the logarithms of its results in this round.
    schemes: Vec<(Scheme, f64)>,
    /// Of this round of trials; or after those, of the scheme that has won.
    runs: Runs,
    /// From the last round of trials. It has no interval.
    earlier: Option<Estimate>,
    run: Option<Run>,
}

impl Estimator {
    pub fn new(mut space: Space, seed: u64, most_bytes: usize) -> Estimator {
        let by_value = space.has_permutation().then_some(Order::ByValue);
        let orders = [Order::Declared, Order::Tightest, Order::Busiest].into_iter().chain(by_value);
        let schemes = orders.flat_map(|order| OUTLOOKS.map(|outlook| (Scheme { order, outlook }, 0.0))).collect();
        Estimator {
            fresh: space.clone(),
            space,
            most_bytes,
            random: Rng::with_seed(seed),
            sample: FIRST_SAMPLE,
            schemes,
            runs: Runs::default(),
            earlier: None,
            run: None,
        }
    }

    /// `None` until a run has met a solution.
    pub fn estimate(&self) -> Option<Estimate> {
        self.runs.estimate().filter(|_| self.schemes.len() == 1).or(self.earlier)
    }

    pub fn resume(&mut self, effort: Ticks, context: &Context) -> Result<()> {
        let end = self.space.terms.spent.saturating_add(effort);
        while self.space.terms.spent < end {
            context.check_interrupt()?;
            let mut run = self.run.take().unwrap_or_else(|| self.start());
            if let Some((state, log_weight)) = run.layer.pop() {
                self.expand(&mut run, &state, log_weight);
            } else if let Some((_, layer)) = run.later.pop_last() {
                run.layer = self.resampled(layer.into_iter().collect(), run.scheme.outlook);
            } else {
                self.finish(&run);
                continue;
            }
            self.space.check(self.most_bytes)?;
            self.run = Some(run);
        }
        Ok(())
    }

    fn start(&mut self) -> Run {
        let spent_before = self.space.terms.spent;
        if self.space.terms.bytes > self.most_bytes / 4 {
            self.space = self.fresh.clone();
            self.space.terms.spent = spent_before;
        }
        let scheme = self.schemes[self.runs.0.len() % self.schemes.len()].0;
        let mut run =
            Run { scheme, layer: Vec::new(), later: BTreeMap::new(), log_total: f64::NEG_INFINITY, spent_before };
        let outcome = self.space.start(None, false);
        self.reach(&mut run, outcome, 0.0);
        run
    }

    fn expand(&mut self, run: &mut Run, state: &State, log_weight: f64) {
        let formula = self.space.formula(state.term);
        if !formula.vars.iter().any(|&var| self.space.variables[var as usize].is_shown) {
            if self.is_solvable(state) {
                run.log_total = log_sum([run.log_total, log_weight].into_iter());
            }
            return;
        }
        for Branch { var, rank, copies } in self.space.branches(state, &formula, run.scheme.order) {
            let outcome = self.space.step(state, &formula, var, rank, false);
            self.reach(run, outcome, log_weight + f64::from(copies).ln());
            self.space.terms.spent += 60;
        }
    }

    /// By depth-first search. If that takes too much memory, the check that follows it fails.
    fn is_solvable(&mut self, state: &State) -> bool {
        let mut pending = vec![state.clone()];
        while let Some(state) = pending.pop().filter(|_| self.space.terms.bytes <= self.most_bytes) {
            let formula = self.space.formula(state.term);
            self.space.terms.bytes += 16;
            for Branch { var, rank, .. } in self.space.branches(&state, &formula, Order::Tightest) {
                match self.space.step(&state, &formula, var, rank, false) {
                    Some(outcome) if outcome.states.is_empty() => return true,
                    outcome => pending.extend(outcome.into_iter().flat_map(|outcome| outcome.states)),
                }
            }
        }
        false
    }

    /// Keeps the most promising states, and a systematic sample of the others (Fearnhead and Clifford 2003).
    fn resampled(&mut self, layer: Vec<Weighted>, outlook: f64) -> Vec<Weighted> {
        if layer.len() <= self.sample {
            return layer;
        }
        let promise = |(state, log_weight): Weighted| {
            let log_promise = log_weight + if outlook > 0.0 { outlook * self.log_assignments(&state) } else { 0.0 };
            (log_promise, state, log_weight)
        };
        let mut layer = Vec::from_iter(layer.into_iter().map(promise));
        layer.sort_by(|a, b| a.0.total_cmp(&b.0));
        // The logarithm of the promise of the first so many states.
        let mut totals = vec![f64::NEG_INFINITY];
        for (at, entry) in layer.iter().enumerate() {
            totals.push(log_sum([totals[at], entry.0].into_iter()));
        }
        let mut sampled = layer.len();
        let mut places = self.sample;
        while places > 1 && layer[sampled - 1].0 >= totals[sampled] - (places as f64).ln() {
            sampled -= 1;
            places -= 1;
        }
        let log_threshold = totals[sampled] - (places as f64).ln();
        self.space.terms.spent += 60 * layer.len() as u64;
        let mut credit = self.random.f64();
        let mut kept = Vec::new();
        for (log_promise, state, log_weight) in layer {
            let log_chance = (log_promise - log_threshold).min(0.0);
            credit += log_chance.exp();
            if credit >= 1.0 {
                credit -= 1.0;
                kept.push((state, log_weight - log_chance));
            }
        }
        kept
    }

    fn log_assignments(&mut self, state: &State) -> f64 {
        let formula = self.space.formula(state.term);
        self.space.load(state, &formula);
        self.space.terms.spent += 3 * formula.vars.len() as u64;
        formula.vars.iter().map(|&var| f64::from(size(self.space.domain(var))).ln()).sum()
    }

    fn finish(&mut self, run: &Run) {
        let turn = self.runs.0.len() % self.schemes.len();
        // A run that met no solution counts as far below any that did.
        self.schemes[turn].1 += run.log_total.max(-1e6);
        self.runs.0.push((run.log_total, self.sample));
        if self.schemes.len() > 1 {
            if self.runs.0.len() == TRIALS * self.schemes.len() {
                self.end_trials();
            }
            return;
        }
        let latest = self.runs.of_sample(self.sample);
        let spread = latest.spread();
        let spent = self.space.terms.spent;
        let is_short = (spent - run.spent_before) * RUNS_WORTH < spent;
        let is_wide = spread.is_nan() || spread > MOST_SPREAD;
        if latest.0.len().is_multiple_of(RUNS_PER_STAGE) && (is_wide || is_short && spread > GOOD_SPREAD) {
            self.sample = self.sample.saturating_mul(2);
        }
    }

    fn end_trials(&mut self) {
        let estimate = std::mem::take(&mut self.runs).estimate();
        self.earlier = estimate.map(|estimate| Estimate { log_margin: None, ..estimate }).or(self.earlier);
        self.schemes.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.schemes.truncate(self.schemes.len().div_ceil(2));
        self.schemes.iter_mut().for_each(|scheme| scheme.1 = 0.0);
        self.sample *= 2;
    }

    fn reach(&mut self, run: &mut Run, outcome: Option<Outcome>, log_weight: f64) {
        let Some(Outcome { mut states, free }) = outcome else { return };
        let log_weight = log_weight + free.into_iter().map(|size| f64::from(size).ln()).sum::<f64>();
        let total = match states.pop() {
            Some(state) => {
                let layer = run.later.entry(self.space.formula(state.term).vars.len()).or_default();
                layer.entry(state).or_insert(f64::NEG_INFINITY)
            }
            None => &mut run.log_total,
        };
        *total = log_sum([*total, log_weight].into_iter());
    }
}
