//! A bound on the cost, confirmed in integers (Neumaier and Shcherbina, 2004).
//!
//! Any multiples of the rows may be added to the cost, provided that those of inequalities are not negative. Floats
//! only suggest them: if they are poor, the bound is weak, but it is never wrong.

use super::relaxation::Relaxation;
use super::rows::Bounds;
use num_integer::div_ceil;

/// With the limit on a row's sum and on their number, this keeps every total within 127 bits.
const LARGEST_MULTIPLIER: f64 = (1u64 << 56) as f64;

/// In every solution, `scale * cost >= constant + sum of reduced[column] * column`.
pub struct Certificate {
    scale: i128,
    constant: i128,
    pub reduced: Vec<i128>,
}

impl Certificate {
    pub fn new(relaxation: &Relaxation, multipliers: &[(usize, f64)]) -> Certificate {
        let largest = multipliers.iter().map(|pair| pair.1.abs()).fold(1.0, f64::max);
        let scale = 1 << (LARGEST_MULTIPLIER / largest).log2().clamp(0.0, 50.0) as u32;
        let mut certificate = Certificate { scale, constant: 0, reduced: vec![0; relaxation.columns.bounds.len()] };
        let whole = |multiplier: f64| {
            (multiplier * scale as f64).clamp(-LARGEST_MULTIPLIER, LARGEST_MULTIPLIER).round() as i128
        };
        let rows = multipliers.iter().map(|&(row, multiplier)| (&relaxation.rows.all[row], whole(multiplier)));
        for (row, multiplier) in
            rows.filter(|(row, multiplier)| row.is_equation || *multiplier > 0).chain([(&relaxation.cost, scale)])
        {
            certificate.constant -= multiplier * i128::from(row.most);
            for &(column, factor) in row.terms.iter() {
                certificate.reduced[column] += multiplier * i128::from(factor);
            }
        }
        certificate
    }

    fn least(&self, bounds: &Bounds) -> i128 {
        let least = |(&factor, &(lo, hi)): (&i128, &(i64, i64))| factor * i128::from(if factor > 0 { lo } else { hi });
        self.constant + self.reduced.iter().zip(bounds).map(least).sum::<i128>()
    }

    /// No solution within the bounds costs less.
    pub fn floor(&self, bounds: &Bounds) -> i128 {
        div_ceil(self.least(bounds), self.scale)
    }

    /// Drops the values that would take the cost past the ceiling, and returns the columns that changed.
    pub fn narrow(&self, bounds: &mut Bounds, ceiling: i128) -> Vec<usize> {
        let slack = (ceiling * self.scale - self.least(bounds)).max(0);
        let mut changed = Vec::new();
        for (column, (&factor, (lo, hi))) in self.reduced.iter().zip(bounds).enumerate() {
            if factor.abs() * i128::from(*hi - *lo) > slack {
                let room = (slack / factor.abs()) as i64;
                (*lo, *hi) = if factor > 0 { (*lo, *lo + room) } else { (*hi - room, *hi) };
                changed.push(column);
            }
        }
        changed
    }
}
