//! What `routes` and `along` mean. Stops are positions from 0 here, while the values of `next` count from 1.

use std::hash::{Hash, Hasher};

/// The constants of `along`.
#[derive(Debug, PartialEq, Eq)]
pub struct Along {
    pub depot: usize,
    /// Row by row: what is added from one stop to the next.
    pub steps: Vec<i64>,
    pub least: Vec<i64>,
    /// No value is greater.
    pub most: i64,
}

/// Every stop's operation has the whole matrix, so that is not hashed.
impl Hash for Along {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.depot, self.most).hash(state);
    }
}

/// The stop before each, which is the depot for a route's first. `None` unless `next` forms routes.
pub fn predecessors(next: &[i64], depot: usize) -> Option<Vec<usize>> {
    let following = |stop: usize| usize::try_from(next[stop].checked_sub(1)?).ok().filter(|&after| after < next.len());
    let stops = || (0..next.len()).filter(|&stop| stop != depot);
    let mut before = vec![depot; next.len()];
    for stop in stops() {
        let after = following(stop)?;
        if after != depot && std::mem::replace(&mut before[after], stop) != depot {
            return None;
        }
    }
    // No stop follows two, so those that no first stop leads to are on a cycle.
    let route =
        |first: usize| std::iter::successors(Some(first), |&stop| following(stop).filter(|&after| after != depot));
    let reached: usize = stops().filter(|&stop| before[stop] == depot).map(|first| route(first).count()).sum();
    (following(depot)? == depot && reached + 1 == next.len()).then_some(before)
}

impl Along {
    /// `None` if a value could leave 64 bits.
    pub fn new(depot: usize, steps: Vec<i64>, least: Vec<i64>) -> Option<Along> {
        let stops = least.len();
        let mut most = *least.iter().max()?;
        for stop in (0..stops).filter(|&stop| stop != depot) {
            let into = (0..stops).filter(|&before| before != stop).map(|before| steps[before * stops + stop]);
            most = most.checked_add(into.max().unwrap_or(0).max(0))?;
        }
        least.iter().min()?.checked_add(*steps.iter().min()?)?;
        Some(Along { depot, steps, least, most })
    }

    pub fn step(&self, from: usize, to: usize) -> i64 {
        self.steps[from * self.least.len() + to]
    }

    pub fn value(&self, next: &[i64], stop: usize) -> Option<i64> {
        let before = predecessors(next, self.depot)?;
        let route: Vec<usize> =
            std::iter::successors(Some(stop), |&at| Some(before[at])).take_while(|&at| at != self.depot).collect();
        let onward = |value: i64, &at: &usize| self.least[at].max(value + self.step(before[at], at));
        Some(route.iter().rev().fold(self.least[self.depot], onward))
    }
}
