//! Uniform draws.

use crate::flow::{ENOUGH, Flow, GO_ON, Sink};
use crate::proceed;
use crate::stop::{Result, Stop};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

pub struct Random(fastrand::Rng);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(fastrand::Rng::with_seed(seed))
    }

    /// A number below `bound`, which is not 0. Drawing again rather than taking a remainder keeps it exactly uniform.
    pub fn below(&mut self, bound: &BigUint) -> BigUint {
        let words = bound.bits().div_ceil(32);
        loop {
            let number = BigUint::new((0..words).map(|_| self.0.u32(..)).collect()) >> (32 * words - bound.bits());
            if number < *bound {
                return number;
            }
        }
    }

    /// Draws from a set that can only be listed: picks places in the listing, then lists as far as the last of them.
    pub fn draw_by_listing<T: ToOwned + ?Sized>(
        &mut self,
        (total, draws): (&BigUint, u64),
        list: &mut dyn FnMut(Sink<T>) -> Result<Flow>,
        sink: Sink<T>,
    ) -> Result<Flow> {
        const BATCH: u64 = 100_000;
        if total.is_zero() {
            return GO_ON;
        }
        for done in (0..draws).step_by(BATCH as usize) {
            let places: Vec<u64> =
                (0..BATCH.min(draws - done)).map(|_| self.below(total).to_u64().unwrap_or(u64::MAX)).collect();
            let mut wanted = places.clone();
            wanted.sort_unstable();
            wanted.dedup();
            let mut found = Vec::new();
            let mut place = 0;
            let listed = list(&mut |solution| {
                if wanted[found.len()] == place {
                    found.push(solution.to_owned());
                }
                place += 1;
                if found.len() == wanted.len() { ENOUGH } else { GO_ON }
            })?;
            if listed.is_continue() {
                return Err(Stop::Internal("the listing is shorter than the count".into()));
            }
            for place in &places {
                proceed!(sink(std::borrow::Borrow::borrow(&found[wanted.partition_point(|other| other < place)])));
            }
        }
        GO_ON
    }
}
