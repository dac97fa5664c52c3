//! What the local searches have in common.

use cmodel_work::Ticks;
use fastrand::Rng;

/// The best assignment that a search takes for a solution. Its defined cells have no meaning.
#[derive(Clone, Default)]
pub struct Record {
    pub cost: Option<i64>,
    pub cells: Vec<i64>,
}

impl Record {
    pub fn is_beaten_by(&self, cost: i64) -> bool {
        self.cost.is_none_or(|own| cost < own)
    }

    pub fn set(&mut self, cost: i64, cells: &[i64]) {
        self.cost = Some(cost);
        cells.clone_into(&mut self.cells);
    }
}

pub trait Method: Send {
    /// Searches for about so much effort, and returns the effort and the number of moves that it has tried.
    fn run(&mut self, effort: Ticks, record: &mut Record, random: &mut Rng) -> (Ticks, u64);

    /// Goes on from a solution that was found elsewhere.
    fn adopt(&mut self, cells: &[i64]);

    fn duplicate(&self) -> Box<dyn Method>;
}

/// Simulated annealing in runs of growing length, since it is not known how long the search will be given.
#[derive(Clone)]
pub struct Annealing {
    pub hottest: f64,
    pub coldest: f64,
    pub temperature: f64,
    length: f64,
    done: f64,
}

/// By how much each run is longer than the one before.
const GROWTH: f64 = 2.0;

impl Annealing {
    pub fn new(hottest: f64, coldest: f64, first_length: Ticks) -> Annealing {
        Annealing { hottest, coldest, temperature: hottest, length: first_length as f64, done: 0.0 }
    }

    /// Returns whether a new run starts.
    pub fn advance(&mut self, effort: Ticks) -> bool {
        self.done += effort as f64;
        let is_over = self.done >= self.length;
        if is_over {
            self.done = 0.0;
            self.length *= GROWTH;
        }
        self.temperature = self.hottest * exp(ln(self.coldest / self.hottest) * self.done / self.length);
        is_over
    }

    /// How much of this run is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        self.done / self.length
    }

    /// The most by which the next move may be worse, and yet be taken.
    pub fn allowance(&self, random: &mut Rng) -> f64 {
        -self.temperature * ln(1.0 - random.f64())
    }

    pub fn accepts(&self, change: f64, random: &mut Rng) -> bool {
        change <= 0.0 || change < 16.0 * self.temperature && change < self.allowance(random)
    }
}

/// The library's logarithm differs between machines in its last digit, and a search must take the same course on all.
fn ln(x: f64) -> f64 {
    let exponent = (x.to_bits() >> 52) as i64 - 1023;
    let mantissa = f64::from_bits(x.to_bits() & ((1 << 52) - 1) | 1023 << 52);
    let z = (mantissa - 1.0) / (mantissa + 1.0);
    exponent as f64 * std::f64::consts::LN_2 + 2.0 * z * (1.0 + z * z * (1.0 / 3.0 + z * z * (0.2 + z * z / 7.0)))
}

/// Likewise.
fn exp(x: f64) -> f64 {
    (0..16).fold(1.0 + x / 65536.0, |power, _| power * power)
}
