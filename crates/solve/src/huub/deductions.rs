//! What a propagator notes of each of its steps, to explain the step later if it is asked to.

use huub::actions::{ConstructionActions, Trailed, TrailingActions};

/// A stack that shrinks when the search backtracks.
#[derive(Clone, Debug)]
pub struct Deductions<T> {
    entries: Vec<T>,
    live: Trailed<usize>,
}

impl<T: Copy> Deductions<T> {
    pub fn new(engine: &mut super::Engine) -> Self {
        Deductions { entries: Vec::new(), live: engine.new_trailed(0) }
    }

    /// Returns the key for a deferred reason.
    pub fn push(&mut self, context: &mut impl TrailingActions, deduction: T) -> u64 {
        let key = context.trailed(self.live);
        self.entries.truncate(key);
        self.entries.push(deduction);
        context.set_trailed(self.live, key + 1);
        key as u64
    }

    pub fn get(&self, key: u64) -> T {
        self.entries[key as usize]
    }
}
