//! Linear inequalities over integer columns, and the bounds that follow from them. All of it is exact.

use cmodel_encode::linearise::Affine;
use std::collections::VecDeque;

/// No row's sum can pass this, so its numbers are exact as floats and no certificate overflows.
pub const LARGEST: i128 = 1 << 50;

/// The least and greatest value of each column.
pub type Bounds = Vec<(i64, i64)>;

/// `sum <= most`, or `sum == most`.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub terms: Vec<(usize, i64)>,
    pub most: i64,
    pub is_equation: bool,
}

impl Row {
    /// The row `sum <= most`. `None` if its numbers are too large.
    pub fn at_most(mut sum: Affine, most: i128, bounds: &Bounds) -> Option<Row> {
        let farthest =
            |column: usize| i128::from(bounds[column].0).abs().max(i128::from(bounds[column].1).abs()).max(1);
        let sizes = sum.terms.iter().map(|&(column, factor)| factor.saturating_abs().saturating_mul(farthest(column)));
        let most = most.checked_sub(sum.constant)?;
        if sizes.fold(most.saturating_abs(), i128::saturating_add) > LARGEST {
            return None;
        }
        sum.merge();
        let terms = sum.terms.iter().filter(|term| term.1 != 0).map(|&(column, factor)| (column, factor as i64));
        Some(Row { terms: terms.collect(), most: most as i64, is_equation: false })
    }

    /// How far the point lies on the wrong side.
    pub fn violation(&self, point: &[f64]) -> f64 {
        let excess =
            self.terms.iter().map(|&(column, factor)| factor as f64 * point[column]).sum::<f64>() - self.most as f64;
        let excess = if self.is_equation { excess.abs() } else { excess };
        if excess <= 0.0 {
            0.0
        } else {
            excess / self.terms.iter().map(|term| (term.1 as f64).powi(2)).sum::<f64>().sqrt()
        }
    }

    pub fn signs(&self) -> &'static [i64] {
        if self.is_equation { &[1, -1] } else { &[1] }
    }

    /// Narrows the bounds, and tells of each column that changed. False if the row can't hold.
    pub fn narrow(&self, bounds: &mut Bounds, mut changed: impl FnMut(usize)) -> bool {
        for &sign in self.signs() {
            let least = |&(column, factor): &(usize, i64)| {
                (sign * factor * bounds[column].0).min(sign * factor * bounds[column].1)
            };
            let slack = sign * self.most - self.terms.iter().map(least).sum::<i64>();
            if slack < 0 {
                return false;
            }
            for &(column, factor) in &self.terms {
                let (lo, hi) = bounds[column];
                if factor.abs() * (hi - lo) > slack {
                    let room = slack / factor.abs();
                    bounds[column] = if sign * factor > 0 { (lo, lo + room) } else { (hi - room, hi) };
                    changed(column);
                }
            }
        }
        true
    }
}

/// Rows, with an index from each column to those that have it.
#[derive(Default)]
pub struct Rows {
    pub all: Vec<Row>,
    of_column: Vec<Vec<usize>>,
}

impl Rows {
    pub fn push(&mut self, row: Row) -> usize {
        for &(column, _) in &row.terms {
            self.of_column.resize(self.of_column.len().max(column + 1), Vec::new());
            self.of_column[column].push(self.all.len());
        }
        self.all.push(row);
        self.all.len() - 1
    }

    /// Follows up the changes to some columns, and adds the terms that it reads to `work`. False if a row can't hold.
    pub fn propagate(&self, bounds: &mut Bounds, mut changed: Vec<usize>, work: &mut usize) -> bool {
        let mut queue = VecDeque::new();
        let mut is_queued = vec![false; self.all.len()];
        // Wide bounds can creep, and stopping early only loses some strength.
        for _ in 0..4 * self.all.len() {
            for &row in changed.drain(..).filter_map(|column| self.of_column.get(column)).flatten() {
                if !std::mem::replace(&mut is_queued[row], true) {
                    queue.push_back(row);
                }
            }
            let Some(row) = queue.pop_front() else { break };
            is_queued[row] = false;
            *work += self.all[row].terms.len();
            if !self.all[row].narrow(bounds, |column| changed.push(column)) {
                return false;
            }
        }
        true
    }
}
