//! Uniform draws.

use crate::stop::{Result, Stop, completed};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

type Sink<'a, T> = &'a mut dyn FnMut(&T) -> Result<()>;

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
        list: &mut dyn FnMut(Sink<T>) -> Result<()>,
        sink: Sink<T>,
    ) -> Result<()> {
        const BATCH: u64 = 100_000;
        for done in (0..draws).step_by(BATCH as usize).take_while(|_| !total.is_zero()) {
            let places: Vec<u64> =
                (0..BATCH.min(draws - done)).map(|_| self.below(total).to_u64().unwrap_or(u64::MAX)).collect();
            let mut wanted = places.clone();
            wanted.sort_unstable();
            wanted.dedup();
            let (mut found, mut place) = (Vec::new(), 0);
            let ran_out = completed(list(&mut |solution| {
                found.extend((wanted[found.len()] == place).then(|| solution.to_owned()));
                place += 1;
                if found.len() == wanted.len() { Err(Stop::Enough) } else { Ok(()) }
            }))?;
            if ran_out {
                return Err(Stop::Internal("the listing is shorter than the count".into()));
            }
            places.iter().try_for_each(|place| {
                sink(std::borrow::Borrow::borrow(&found[wanted.partition_point(|other| other < place)]))
            })?;
        }
        Ok(())
    }
}
