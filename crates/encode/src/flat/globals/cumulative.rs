//! `cumulative`: the demands of the tasks that are running never add up to more than the capacity.

use super::Decomposable;
use crate::Result;
use crate::flat::{Builder, Formula, Linear, UNBOUNDED};

/// Up to this many points in time, the load is stated for each of them rather than for each task.
const SHORT_HORIZON: i128 = 256;

#[derive(Clone, Debug, PartialEq)]
pub struct Cumulative {
    pub starts: Vec<Linear>,
    pub lengths: Vec<Linear>,
    pub demands: Vec<Linear>,
    pub capacity: Linear,
}

impl Decomposable for Cumulative {
    fn arguments(&self) -> Vec<&Linear> {
        self.starts.iter().chain(&self.lengths).chain(&self.demands).chain([&self.capacity]).collect()
    }

    fn arguments_mut(&mut self) -> Vec<&mut Linear> {
        self.starts.iter_mut().chain(&mut self.lengths).chain(&mut self.demands).chain([&mut self.capacity]).collect()
    }

    fn holds(&self, values: &[i64]) -> bool {
        let tasks = 0..self.starts.len();
        let capacity = self.capacity.value(values);
        let start = |task: usize| self.starts[task].value(values);
        let end = |task: usize| start(task) + self.lengths[task].value(values);
        let load = |time: i128| -> i128 {
            let running = tasks.clone().filter(|&task| (start(task)..end(task)).contains(&time));
            running.map(|task| self.demands[task].value(values)).sum()
        };
        capacity >= 0 && tasks.clone().all(|task| load(start(task)).max(load(end(task))) <= capacity)
    }

    fn decompose(&self, builder: &mut Builder) -> Result<Formula> {
        let Cumulative { starts, lengths, demands, capacity } = self;
        let ends = builder.pairwise_sums(starts, lengths)?;
        let first = starts.iter().map(|start| start.bounds(&builder.flat).0).min().unwrap_or(0);
        let last = ends.iter().map(|end| end.bounds(&builder.flat).1).max().unwrap_or(0);
        let times: Vec<Linear> = if last - first <= SHORT_HORIZON {
            (first..last).map(|constant| Linear { terms: Vec::new(), constant }).collect()
        } else {
            // The load rises only where a task starts, or where one with a negative demand ends.
            let relieving = (0..ends.len()).filter(|&task| demands[task].bounds(&builder.flat).0 < 0);
            starts.iter().chain(relieving.map(|task| &ends[task])).cloned().collect()
        };
        let mut parts = vec![builder.range(capacity.clone(), 0, UNBOUNDED)];
        for time in &times {
            let mut loads = Vec::new();
            for (task, demand) in demands.iter().enumerate() {
                let running = builder.count([Formula::All(vec![
                    builder.at_most(&starts[task], time)?,
                    !builder.at_most(&ends[task], time)?,
                ])])?;
                loads.push(builder.times(&running, demand)?);
            }
            builder.spend(loads.len())?;
            parts.push(builder.at_most(&builder.sum(loads.iter().map(|load| (1, load)))?, capacity)?);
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
        for latest in [2, 300] {
            check_decomposition(&[(0, 2), (0, 1), (1, 2), (-1, 2), (0, 2)], |x| {
                let starts = vec![x[0].clone(), x[1].clone(), latest.into()];
                let lengths = vec![x[2].clone(), 2.into(), 1.into()];
                Cumulative { starts, lengths, demands: vec![1.into(), x[3].clone(), 1.into()], capacity: x[4].clone() }
                    .into()
            });
        }
    }
}
