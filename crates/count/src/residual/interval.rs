//! An estimate and its confidence interval, from independent runs that are each unbiased.

use cmodel_work::estimate::Estimate;

/// Fewer runs than this say too little of their own spread.
pub const LEAST_RUNS: usize = 12;
/// Runs that spread by more than this, relative to their mean, have a tail that they have likely not met yet.
pub const MOST_SPREAD: f64 = 0.8;

/// The natural logarithm of each run's result, which is minus infinity for a run that met no solution.
#[derive(Default)]
pub struct Runs(pub Vec<f64>);

/// The logarithm of the sum of some numbers, from theirs.
pub fn log_sum(logs: impl Iterator<Item = f64> + Clone) -> f64 {
    let largest = logs.clone().fold(f64::NEG_INFINITY, f64::max);
    if largest.is_finite() { largest + logs.map(|log| (log - largest).exp()).sum::<f64>().ln() } else { largest }
}

impl Runs {
    fn log_mean(&self) -> f64 {
        log_sum(self.0.iter().copied()) - (self.0.len() as f64).ln()
    }

    /// The standard deviation over the mean. It is not a number if no run has met a solution.
    pub fn spread(&self) -> f64 {
        let mean = self.log_mean();
        let squares: f64 = self.0.iter().map(|run| ((run - mean).exp() - 1.0).powi(2)).sum();
        (squares / (self.0.len() as f64 - 1.0)).sqrt()
    }

    /// `None` if no run has met a solution.
    pub fn estimate(&self) -> Option<Estimate> {
        let log = Some(self.log_mean()).filter(|log| log.is_finite())?;
        let runs = self.0.len() as f64;
        let spread = self.spread();
        // Student's 97.5% point, within 1% from 12 runs on. The runs lean to the right, so it is widened with their spread.
        let quantile = (1.96 + 2.7 / (runs - 1.0)) * (1.0 + spread / runs.sqrt());
        let is_supported = self.0.len() >= LEAST_RUNS && spread <= MOST_SPREAD;
        Some(Estimate { log, log_margin: is_supported.then(|| quantile * spread / runs.sqrt()) })
    }
}
