//! An estimate and its confidence interval, from independent runs that are each unbiased.

use cmodel_work::estimate::Estimate;

/// Fewer runs than this, of equal weight, say too little of their own spread.
const LEAST_RUNS: f64 = 10.0;
/// Runs that spread by more than this, relative to their mean, have a tail that they have likely not met yet.
pub const MOST_SPREAD: f64 = 0.5;

/// For each run: the natural logarithm of its result, which is minus infinity if it met no solution; and the size of its
/// sample, by which it is weighted.
#[derive(Default)]
pub struct Runs(pub Vec<(f64, usize)>);

/// The logarithm of the sum of some numbers, from theirs.
pub fn log_sum(logs: impl Iterator<Item = f64> + Clone) -> f64 {
    let largest = logs.clone().fold(f64::NEG_INFINITY, f64::max);
    if largest.is_finite() { largest + logs.map(|log| (log - largest).exp()).sum::<f64>().ln() } else { largest }
}

impl Runs {
    /// The runs with a sample of this size.
    pub fn of_sample(&self, sample: usize) -> Runs {
        Runs(self.0.iter().copied().filter(|run| run.1 == sample).collect())
    }

    /// Each result's logarithm, with its share of the weight.
    fn shares(&self) -> impl Iterator<Item = (f64, f64)> + Clone {
        let total: usize = self.0.iter().map(|run| run.1).sum();
        self.0.iter().map(move |&(log, sample)| (log, sample as f64 / total as f64))
    }

    fn log_mean(&self) -> f64 {
        log_sum(self.shares().map(|(log, share)| log + share.ln()))
    }

    /// So many runs of equal weight would be as good.
    fn effective(&self) -> f64 {
        1.0 / self.shares().map(|(_, share)| share * share).sum::<f64>()
    }

    /// The standard deviation of one of those, over the mean. It is not a number if no run has met a solution.
    pub fn spread(&self) -> f64 {
        let mean = self.log_mean();
        let squares: f64 = self.shares().map(|(log, share)| (share * ((log - mean).exp() - 1.0)).powi(2)).sum();
        let runs = self.effective();
        (squares * runs * runs / (runs - 1.0)).sqrt()
    }

    /// `None` if no run has met a solution.
    pub fn estimate(&self) -> Option<Estimate> {
        let log = Some(self.log_mean()).filter(|log| log.is_finite())?;
        let runs = self.effective();
        let spread = self.spread();
        // Student's 97.5% point, within 1% from 10 runs on. The runs lean to the right, so it is widened with their spread.
        let quantile = (1.96 + 2.7 / (runs - 1.0)) * (1.0 + spread / runs.sqrt());
        let is_supported = runs >= LEAST_RUNS && spread <= MOST_SPREAD;
        Some(Estimate { log, log_margin: is_supported.then(|| quantile * spread / runs.sqrt()) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_needs_enough_runs_that_agree() {
        let runs = |results: &[f64]| Runs(results.iter().map(|result| (result.ln(), 1)).collect()).estimate();
        let steady = runs(&[9.0, 11.0].repeat(8)).unwrap();
        assert!((steady.log.exp() - 10.0).abs() < 1e-9 && (0.05..0.06).contains(&steady.log_margin.unwrap()));
        assert_eq!(runs(&[9.0, 11.0]).unwrap().log_margin, None);
        assert_eq!(runs(&[[1.0; 15].as_slice(), &[100.0]].concat()).unwrap().log_margin, None);
        assert_eq!(runs(&[0.0; 16]), None);
    }
}
