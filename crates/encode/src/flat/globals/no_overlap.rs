//! `no_overlap`, or `disjunctive`: no two tasks run at once. A task with no positive length never runs.

use super::Decomposable;
use crate::Result;
use crate::flat::{Builder, Formula, Linear, UNBOUNDED};

/// From so many tasks on, it pays to say that they need their total length.
const MANY_TASKS: usize = 7;

#[derive(Clone, Debug, PartialEq)]
pub struct NoOverlap {
    pub starts: Vec<Linear>,
    pub lengths: Vec<Linear>,
}

impl Decomposable for NoOverlap {
    fn arguments(&self) -> Vec<&Linear> {
        self.starts.iter().chain(&self.lengths).collect()
    }

    fn arguments_mut(&mut self) -> Vec<&mut Linear> {
        self.starts.iter_mut().chain(&mut self.lengths).collect()
    }

    fn holds(&self, values: &[i64]) -> bool {
        let start = |task: usize| self.starts[task].value(values);
        let end = |task: usize| start(task) + self.lengths[task].value(values);
        (0..self.starts.len()).all(|j| (0..j).all(|i| start(i).max(start(j)) >= end(i).min(end(j))))
    }

    fn decompose(&self, builder: &mut Builder) -> Result<Formula> {
        let NoOverlap { starts, lengths } = self;
        builder.afford(starts.len().saturating_mul(4 * starts.len()))?;
        let ends = builder.pairwise_sums(starts, lengths)?;
        let mut parts = Vec::new();
        for j in 0..starts.len() {
            for i in 0..j {
                let empty = |task: usize| builder.range(lengths[task].clone(), -UNBOUNDED, 0);
                parts.push(Formula::Any(vec![
                    empty(i),
                    empty(j),
                    builder.at_most(&ends[i], &starts[j])?,
                    builder.at_most(&ends[j], &starts[i])?,
                ]));
            }
        }
        // That the tasks need their total length follows, but a solver would have to try their every order to see it.
        let total: Option<i128> = lengths.iter().map(|length| length.as_constant().filter(|&length| length > 0)).sum();
        if let Some(total) = total.filter(|_| starts.len() >= MANY_TASKS) {
            let first = builder.min(starts)?;
            let last = builder.max(&ends)?;
            parts.push(builder.difference(&last, &first, total, UNBOUNDED)?);
        }
        Ok(Formula::All(parts))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flat::globals::testing::check_decomposition;

    #[test]
    fn the_decomposition_means_the_same() {
        check_decomposition(&[(0, 3), (0, 3), (0, 3), (-1, 2), (2, 2), (1, 2)], |x| {
            NoOverlap { starts: x[..3].to_vec(), lengths: x[3..].to_vec() }.into()
        });
    }
}
