//! Which solutions a command ranges over.

use cmodel_model::typed::Step;

/// How many solutions to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Amount {
    /// One: an optimal one where there is an objective, and for a plan the cheapest.
    One,
    /// At most so many, and at least one if there is any.
    AtMost(u64),
    /// Every one, once each.
    All,
    /// Each solution that is better than those before it, as soon as it is found. Without an objective, one.
    Improving,
    /// Independent draws, in which each solution is as likely as any other.
    Random {
        /// How many.
        draws: u64,
        /// The same seed gives the same draws.
        seed: u64,
    },
}

impl Amount {
    /// The most solutions that are given.
    pub fn most(self) -> u64 {
        match self {
            Amount::One => 1,
            Amount::AtMost(most) | Amount::Random { draws: most, .. } => most,
            Amount::All | Amount::Improving => u64::MAX,
        }
    }
}

/// Which of the plans within the bounds to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Pick {
    #[default]
    All,
    Shortest,
    Cheapest,
}

/// Which plans a command ranges over.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Selection {
    pub pick: Pick,
    pub least_steps: usize,
    pub most_steps: Option<usize>,
    pub allow_repeats: bool,
}

impl Selection {
    pub fn allows_length(self, steps: usize) -> bool {
        self.least_steps <= steps && self.most_steps.is_none_or(|most| steps <= most)
    }
}

/// One of several disjoint parts of the solutions. `index` counts from 0.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    pub index: u32,
    pub of: u32,
}

impl Shard {
    /// A plan's shard follows from so many of its first steps.
    pub const STEPS: usize = 8;

    pub fn holds_plan(self, steps: &[Step]) -> bool {
        let numbers =
            steps.iter().take(Shard::STEPS).flat_map(|step| step.choices.iter().copied().chain([step.action as i64]));
        self.scatter(numbers) == self.index
    }

    /// The shard that some numbers fall in. Jobs on different machines rely on this, so it must never change.
    pub fn scatter(self, numbers: impl IntoIterator<Item = i64>) -> u32 {
        let mix = |hash: u64, number: i64| {
            (hash.rotate_left(29) ^ number as u64).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        (mix(numbers.into_iter().fold(0, mix), 0) >> 32) as u32 % self.of
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Question {
    pub selection: Selection,
    /// Whether one plan need not be the best.
    pub takes_any_plan: bool,
    pub up_to_symmetry: bool,
    pub shard: Option<Shard>,
}

/// What plans can be counted by.
#[derive(Clone, Copy, PartialEq)]
pub enum PlanMeasure {
    Steps,
    Cost,
}

impl PlanMeasure {
    pub fn named(name: &str) -> Option<PlanMeasure> {
        match name.trim().to_lowercase().as_str() {
            "steps" => Some(PlanMeasure::Steps),
            "cost" => Some(PlanMeasure::Cost),
            _ => None,
        }
    }

    pub fn of(self, steps: usize, cost: i128) -> i128 {
        match self {
            PlanMeasure::Steps => steps as i128,
            PlanMeasure::Cost => cost,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Shards that different releases have counted must add up, so these values are those of every release.
    #[test]
    fn the_shard_of_some_numbers_never_changes() {
        let shard = Shard { index: 0, of: 1000 };
        let numbers: [&[i64]; 5] = [&[], &[0], &[1, 2, 3], &[-7, 40], &[i64::MIN, i64::MAX]];
        assert_eq!(numbers.map(|numbers| shard.scatter(numbers.iter().copied())), [769, 499, 810, 830, 141]);
    }
}
