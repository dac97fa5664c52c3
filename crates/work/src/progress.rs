//! How far the work has got. Events only go outwards: the work holds a [`Progress`], which can't be read, and whoever
//! watches it holds the [`Display`].

use crate::estimate::Estimate;
use num_bigint::BigUint;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// What is being done.
#[derive(Clone, Debug)]
pub enum Activity {
    /// A diagram's layer `done` of `of` has so many states.
    Layer {
        done: usize,
        of: usize,
        states: usize,
    },
    /// A plan's search has met so many states.
    States(usize),
    /// The cheapest plan so far costs so much.
    BestPlan(i128),
    /// The objectives of the best solution so far, and a bound on the last of them, as they are written.
    BestSolution {
        scores: Vec<String>,
        bound: String,
    },
    /// A conflict has shrunk to so many constraints.
    Conflict(usize),
    /// A new puzzle is unique with so many clues.
    Clues(usize),
    Verifying,
}

/// What has been proved so far.
#[derive(Clone, Debug)]
pub enum Proved {
    NoPlanWithin { steps: usize },
    NoPlanCheaperThan(u64),
    NoGoalAmong { states: usize },
}

/// The variable that has the most assignments, and so adds most to a search.
#[derive(Clone, Debug)]
pub struct Bulk {
    pub name: String,
    pub cells: usize,
    /// Of its widest cell.
    pub values: u128,
    pub is_state: bool,
}

/// The latest event of each kind.
#[derive(Clone, Debug, Default)]
pub struct Latest {
    pub statistics: Vec<(&'static str, String)>,
    pub proved: Option<Proved>,
    pub activity: Option<Activity>,
    /// What makes a count so large a task.
    pub obstacle: Option<String>,
    pub bulk: Option<Bulk>,
    pub estimate: Option<Estimate>,
    /// A lower bound on the number of solutions, most of which have not been seen.
    counted: BigUint,
}

/// Keeps the latest events, and can be read from another thread while the work goes on.
#[derive(Debug, Default)]
pub struct Display {
    seen: AtomicU64,
    latest: Mutex<Latest>,
}

impl Display {
    fn lock(&self) -> MutexGuard<'_, Latest> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn latest(&self) -> Latest {
        self.lock().clone()
    }

    /// A lower bound on the number of solutions.
    pub fn at_least(&self) -> BigUint {
        self.lock().counted.clone().max(self.seen.load(Ordering::Relaxed).into())
    }
}

/// Where events go. By default they go nowhere.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    display: Option<Arc<Display>>,
    /// The most solutions that the watcher takes as one, if it counts classes of them.
    class_size: Option<u64>,
}

impl Progress {
    pub fn shown_on(display: &Arc<Display>) -> Progress {
        Progress { display: Some(display.clone()), class_size: None }
    }

    /// The progress for a count of single solutions, where the watcher counts classes of up to so many.
    pub fn in_classes_of(&self, size: u64) -> Progress {
        Progress { class_size: Some(size), ..self.clone() }
    }

    fn update(&self, change: impl FnOnce(&mut Latest)) {
        if let Some(display) = &self.display {
            change(&mut display.lock());
        }
    }

    /// Sets a statistic, in place of any earlier one of this name.
    pub fn note(&self, name: &'static str, value: impl ToString) {
        self.update(|latest| match latest.statistics.iter_mut().find(|(known, _)| *known == name) {
            Some(entry) => entry.1 = value.to_string(),
            None => latest.statistics.push((name, value.to_string())),
        });
    }

    pub fn doing(&self, activity: Activity) {
        self.update(|latest| latest.activity = Some(activity));
    }

    pub fn proved(&self, proved: Proved) {
        self.update(|latest| latest.proved = Some(proved));
    }

    pub fn obstacle(&self, obstacle: Option<String>) {
        self.update(|latest| latest.obstacle = obstacle);
    }

    pub fn bulk(&self, bulk: impl FnOnce() -> Option<Bulk>) {
        self.update(|latest| latest.bulk = bulk());
    }

    /// An estimate of single solutions says little of their classes, so a watcher of those gets none.
    pub fn estimated(&self, estimate: Option<Estimate>) {
        self.update(|latest| latest.estimate = estimate.filter(|_| self.class_size.is_none()));
    }

    /// Reports that so many solutions have been seen.
    pub fn saw(&self, solutions: u64) {
        if let Some(display) = &self.display {
            let classes = self.class_size.map_or(solutions, |size| solutions.div_ceil(size));
            display.seen.fetch_max(classes, Ordering::Relaxed);
        }
    }

    /// Reports a lower bound on the solutions, which have been counted without being seen.
    pub fn proved_at_least(&self, solutions: BigUint) {
        let size = self.class_size.unwrap_or(1);
        let classes = (solutions + size - 1u8) / size;
        self.update(|latest| latest.counted = classes.max(std::mem::take(&mut latest.counted)));
    }

    /// Reports a lower bound that holds if there is any solution at all.
    pub fn proved_at_least_if_solvable(&self, solutions: BigUint) {
        if self.display.as_ref().is_some_and(|display| display.at_least() > BigUint::ZERO) {
            self.proved_at_least(solutions);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lower_bound_never_falls_and_classes_round_up() {
        let display = Arc::default();
        let progress = Progress::shown_on(&display);
        progress.proved_at_least_if_solvable(100u8.into());
        assert_eq!(display.at_least(), BigUint::ZERO);
        progress.in_classes_of(8).saw(17);
        progress.proved_at_least(2u8.into());
        assert_eq!(display.at_least(), 3u8.into());
        progress.in_classes_of(8).proved_at_least_if_solvable(33u8.into());
        assert_eq!(display.at_least(), 5u8.into());
    }
}
