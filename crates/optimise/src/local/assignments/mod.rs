//! The search for any model: simulated annealing on the cost plus a penalty for the constraints that are violated.
//!
//! A constraint's weight rises while it is violated, and all weights fall while none is. So the search stays at the edge
//! of what is feasible, and can cross it.

mod moves;

use super::method::{Annealing, Method, Record};
use super::network::{Compiler, Network};
use super::terms::Terms;
use cmodel_work::Ticks;
use fastrand::Rng;
use moves::Moves;

/// The weights are adjusted after so much effort.
const PERIOD: Ticks = 40_000;
/// The shares of the kinds of move are set afresh after so many periods.
const PERIODS_PER_REVIEW: u64 = 50;
/// The first temperature, as a share of a large change in the cost.
const HOTTEST: f64 = 0.035;
/// The last, as a share of a small one.
const COLDEST: f64 = 0.07;
/// The least weight, in first temperatures.
const LEAST_WEIGHT: f64 = 2.5;
/// In a period, for a constraint that is violated.
const WEIGHT_RISE: f64 = 0.007;
/// In a period that has had a solution, for every constraint.
const WEIGHT_FALL: f64 = 0.004;
/// The share of a run after which it polishes.
const POLISH_FROM: f64 = 0.7;
const WHEEL: usize = 4096;
/// What a move that changes nothing is worth to its kind, beside one that is taken although it changes something.
const NEUTRAL_REWARD: f64 = 0.05;

/// How a kind of move has done of late.
#[derive(Clone, Copy, Default)]
struct Account {
    reward: f64,
    effort: f64,
    tries: f64,
}

#[derive(Clone)]
pub struct Assignments {
    network: Network,
    moves: Moves,
    accounts: Vec<Account>,
    /// Kinds of move, each as often as it is to be drawn.
    wheel: Vec<u16>,
    /// `None` until there has been a solution.
    annealing: Option<Annealing>,
    periods: u64,
    /// Whether the search has been at a solution in this period.
    was_feasible: bool,
    /// For how many periods it has not.
    infeasible_periods: u32,
    /// No weight falls below this.
    least_weight: f64,
    /// The same late in a run, when it polishes the best solution. Few moves gain more than this.
    firm_weight: f64,
    /// Late in a run, the weights as they were before.
    explored_weights: Option<Vec<f64>>,
}

impl Assignments {
    pub fn new(terms: &mut Terms, random: &mut Rng) -> Option<Assignments> {
        let moves = Moves::new(terms)?;
        let conditions = terms.conditions.clone();
        let cost = terms.cost.clone();
        let draw = |cell: usize| {
            let domain = &terms.domains[cell];
            // Booleans are mostly false in solutions, and wide values mostly small.
            let is_drawn = terms.is_free(cell) && (3..=1000).contains(&domain.size());
            domain.nth(if is_drawn { random.u128(..domain.size()) } else { 0 }).unwrap_or(0)
        };
        let start: Vec<i64> = (0..terms.domains.len()).map(draw).collect();
        let mut compiler = Compiler::new(terms);
        conditions.iter().for_each(|condition| compiler.require(condition));
        let mut search = Assignments {
            network: compiler.finish(&cost)?,
            accounts: vec![Account::default(); moves.kinds.len()],
            wheel: (0..moves.kinds.len().min(1 << 16)).map(|kind| kind as u16).collect(),
            moves,
            annealing: None,
            periods: 0,
            was_feasible: false,
            infeasible_periods: 0,
            least_weight: 0.0,
            firm_weight: 0.0,
            explored_weights: None,
        };
        search.load(&start);
        Some(search)
    }

    fn load(&mut self, cells: &[i64]) {
        self.network.load(cells);
        cells.iter().enumerate().for_each(|(cell, &value)| self.moves.note(cell, value));
    }

    /// Sets and settles a move, and returns its kind. It is `None` if the move is empty.
    fn try_move(&mut self, random: &mut Rng) -> Option<usize> {
        let kind = usize::from(self.wheel[random.usize(..self.wheel.len())]);
        let violated = &self.network.violated;
        let is_focused = !violated.is_empty() && random.u8(..100) < if self.annealing.is_none() { 80 } else { 12 };
        let focus =
            is_focused.then(|| self.network.random_cell(violated[random.usize(..violated.len())], random)).flatten();
        let before = self.network.effort;
        self.network.effort += self.moves.propose(self.moves.kinds[kind], focus, &self.network, random);
        for &(cell, value) in &self.moves.changes {
            self.network.set(cell, value);
        }
        if !self.moves.changes.is_empty() {
            self.network.settle();
        }
        self.accounts[kind].effort += (self.network.effort - before) as f64;
        self.accounts[kind].tries += 1.0;
        (!self.moves.changes.is_empty()).then_some(kind)
    }

    fn step(&mut self, record: &mut Record, random: &mut Rng) {
        let cost = self.network.cost();
        let Some(kind) = self.try_move(random) else { return };
        let rise = (self.network.cost() - cost) as f64;
        let change = self.network.penalty_change + if self.annealing.is_some() { rise } else { 0.0 };
        let is_taken = match &self.annealing {
            Some(annealing) => annealing.accepts(change, random),
            None => change < 0.0 || change == 0.0 && (rise <= 0.0 || random.u8(..8) == 0),
        };
        if !is_taken {
            return self.network.undo();
        }
        self.accounts[kind].reward += if change == 0.0 { NEUTRAL_REWARD } else { 1.0 };
        self.network.commit();
        for at in 0..self.moves.changes.len() {
            let (cell, value) = self.moves.changes[at];
            self.moves.note(cell, value);
        }
        if self.network.violated.is_empty() {
            self.was_feasible = true;
            if record.is_beaten_by(self.network.cost()) {
                record.set(self.network.cost(), &self.network.values);
                self.network.effort += self.network.values.len() as Ticks / 8;
            }
        }
    }

    /// Takes the temperatures from how much moves change the cost.
    fn start_annealing(&mut self, random: &mut Rng) {
        let cost = self.network.cost();
        let mut changes = Vec::new();
        for _ in 0..2000 {
            if self.try_move(random).is_some() {
                changes.extend(Some(self.network.cost().abs_diff(cost) as f64).filter(|&change| change > 0.0));
                self.network.undo();
            }
        }
        changes.sort_by(f64::total_cmp);
        let quantile = |share: f64| changes.get((share * changes.len() as f64) as usize).copied().unwrap_or(1.0);
        let coldest = COLDEST * quantile(0.01);
        let hottest = (HOTTEST * quantile(0.75)).max(8.0 * coldest);
        self.least_weight = LEAST_WEIGHT * hottest;
        self.firm_weight = quantile(0.75).max(self.least_weight);
        for (weight, grain) in self.network.weights.iter_mut().zip(&self.network.grains) {
            *weight = quantile(0.9).max(self.least_weight) / grain;
        }
        let length = 2000 * self.moves.free_cells().min(5000) as Ticks;
        self.annealing = Some(Annealing::new(hottest, coldest, length));
    }

    fn adjust_weights(&mut self) {
        let Network { weights, grains, violated, effort, .. } = &mut self.network;
        if self.annealing.is_none() {
            return violated.iter().for_each(|&at| weights[at as usize] += 1.0 / grains[at as usize]);
        }
        self.infeasible_periods = if self.was_feasible { 0 } else { self.infeasible_periods + 1 };
        // Weights that are far too low must catch up soon.
        let factor = 1.0 + WEIGHT_RISE * (1.0 + f64::from(self.infeasible_periods.min(2000)) / 100.0);
        violated.iter().for_each(|&at| weights[at as usize] = (weights[at as usize] * factor).min(1e18));
        // Lowering them all is dear, so it is done seldom, and by more.
        let interval = 1 + weights.len() as u64 / 4000;
        if std::mem::take(&mut self.was_feasible) && self.periods.is_multiple_of(interval) {
            let factor = 1.0 / (1.0 + WEIGHT_FALL * interval as f64);
            let floor = if self.explored_weights.is_some() { self.firm_weight } else { self.least_weight };
            weights.iter_mut().zip(grains).for_each(|(weight, grain)| *weight = (*weight * factor).max(floor / *grain));
            *effort += weights.len() as Ticks / 2;
        }
    }

    /// Low weights let the search roam, but drown out small costs. So a run ends with firm ones, from the best solution.
    fn polish_late_in_a_run(&mut self, record: &Record) {
        let is_late = self.annealing.as_ref().is_some_and(|annealing| annealing.progress() > POLISH_FROM);
        if is_late && self.explored_weights.is_none() && record.cost.is_some() {
            self.explored_weights = Some(self.network.weights.clone());
            for (weight, grain) in self.network.weights.iter_mut().zip(&self.network.grains) {
                *weight = weight.max(self.firm_weight / grain);
            }
            // Where the constraints are easy to keep, the run itself is on its way below the best.
            if !self.network.violated.is_empty() && self.infeasible_periods > 10 {
                self.load(&record.cells);
            }
        } else if !is_late && let Some(weights) = self.explored_weights.take() {
            self.network.weights = weights;
        }
    }

    /// Each kind gets a share of the effort that grows with the moves that it has had taken for its effort.
    fn review_kinds(&mut self) {
        let rate = |account: &Account| (account.reward + 0.1) / (account.effort + 1000.0);
        let frequency = |account: &Account| rate(account).sqrt() * (account.tries + 1.0) / (account.effort + 100.0);
        let frequencies: Vec<f64> =
            self.accounts.iter().map(frequency).zip(self.moves.priors()).map(|(own, prior)| own * prior).collect();
        let total: f64 = frequencies.iter().sum();
        self.wheel.clear();
        for (kind, account) in (0..=u16::MAX).zip(&mut self.accounts) {
            self.wheel.extend(std::iter::repeat_n(
                kind,
                1 + (WHEEL as f64 * frequencies[usize::from(kind)] / total) as usize,
            ));
            *account =
                Account { reward: 0.9 * account.reward, effort: 0.9 * account.effort, tries: 0.9 * account.tries };
        }
    }
}

impl Method for Assignments {
    fn run(&mut self, effort: Ticks, record: &mut Record, random: &mut Rng) -> (Ticks, u64) {
        let start = self.network.effort;
        let mut moves = 0;
        while self.network.effort - start < effort {
            let before = self.network.effort;
            let period = if self.annealing.is_some() { PERIOD } else { PERIOD / 4 };
            while self.network.effort - before < period {
                self.step(record, random);
                moves += 1;
            }
            if self.annealing.is_none() && self.was_feasible {
                self.start_annealing(random);
            }
            self.adjust_weights();
            self.periods += 1;
            if self.periods.is_multiple_of(PERIODS_PER_REVIEW) || self.periods == 5 {
                self.review_kinds();
            }
            let spent = self.network.effort - before;
            self.polish_late_in_a_run(record);
            if self.annealing.as_mut().is_some_and(|annealing| annealing.advance(spent)) && record.cost.is_some() {
                self.load(&record.cells);
            }
        }
        (self.network.effort - start, moves)
    }

    fn adopt(&mut self, cells: &[i64]) {
        self.load(cells);
        self.was_feasible = true;
    }

    fn duplicate(&self) -> Box<dyn Method> {
        Box::new(self.clone())
    }
}
