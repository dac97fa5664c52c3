//! Which column to branch on: by pseudo-costs, the rise of the bound that each has brought before.

use super::rows::Bounds;

/// A column is tried out both ways until it has been seen so often.
const RELIABLE: f64 = 1.0;
const WHOLE: f64 = 1e-6;

/// One side of a split.
#[derive(Clone, Copy)]
pub struct Branch {
    pub column: usize,
    pub bounds: (i64, i64),
    pub is_up: bool,
    /// How far the column's value must move.
    pub distance: f64,
}

impl Branch {
    /// The two sides of a column whose bounds differ, around a value. The lower comes first.
    pub fn around(column: usize, value: f64, bounds: &Bounds) -> [Branch; 2] {
        let (lo, hi) = bounds[column];
        let last = ((value + WHOLE).floor() as i64).clamp(lo, hi - 1);
        [
            Branch { column, bounds: (lo, last), is_up: false, distance: value - last as f64 },
            Branch { column, bounds: (last + 1, hi), is_up: true, distance: (last + 1) as f64 - value },
        ]
    }
}

#[derive(Clone, Copy, Default)]
struct Mean {
    total: f64,
    count: f64,
}

pub struct PseudoCosts {
    /// Down and up, for each column and then for all of them together.
    means: Vec<[Mean; 2]>,
}

impl PseudoCosts {
    pub fn new(columns: usize) -> PseudoCosts {
        PseudoCosts { means: vec![Default::default(); columns + 1] }
    }

    pub fn record(&mut self, branch: Branch, rise: f64) {
        for at in [branch.column, self.means.len() - 1].into_iter().filter(|_| branch.distance > WHOLE) {
            let mean = &mut self.means[at][usize::from(branch.is_up)];
            mean.total += rise.max(0.0) / branch.distance;
            mean.count += 1.0;
        }
    }

    pub fn is_reliable(&self, column: usize) -> bool {
        self.means[column].iter().all(|mean| mean.count >= RELIABLE)
    }

    pub fn expected_rise(&self, branch: Branch) -> f64 {
        let means = [branch.column, self.means.len() - 1].map(|at| self.means[at][usize::from(branch.is_up)]);
        let mean = means.into_iter().find(|mean| mean.count > 0.0).map_or(1.0, |mean| mean.total / mean.count);
        mean.max(1e-6) * branch.distance
    }

    pub fn score(&self, split: &[Branch; 2]) -> f64 {
        self.expected_rise(split[0]) * self.expected_rise(split[1])
    }

    /// The splits of the columns that are not whole at the point, the most promising first.
    pub fn candidates(&self, point: &[f64], bounds: &Bounds) -> Vec<[Branch; 2]> {
        let is_split = |&column: &usize| {
            bounds[column].0 < bounds[column].1 && (point[column] - point[column].round()).abs() > WHOLE
        };
        let mut splits: Vec<[Branch; 2]> =
            (0..point.len()).filter(is_split).map(|column| Branch::around(column, point[column], bounds)).collect();
        splits.sort_by(|a, b| self.score(b).total_cmp(&self.score(a)));
        splits
    }
}
