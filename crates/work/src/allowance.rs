//! A limit on the effort of a whole piece of work, however many questions it asks.

use crate::stop::{Result, Stop};
use crate::ticks::{Ticks, UNLIMITED};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Its clones draw on the same effort. By default there is no limit.
#[derive(Clone, Debug, Default)]
pub struct Allowance(Option<Arc<AtomicU64>>);

impl Allowance {
    pub const SPENT: Stop = Stop::Exhausted("the effort ran out");

    pub fn of(effort: Ticks) -> Allowance {
        Allowance(Some(Arc::new(effort.into())))
    }

    pub fn is_limited(&self) -> bool {
        self.0.is_some()
    }

    pub fn left(&self) -> Ticks {
        self.0.as_ref().map_or(UNLIMITED, |left| left.load(Ordering::Relaxed))
    }

    /// Fails if that was the last of it.
    pub fn spend(&self, effort: Ticks) -> Result<()> {
        let Some(left) = &self.0 else { return Ok(()) };
        let rest = left.load(Ordering::Relaxed).saturating_sub(effort);
        left.store(rest, Ordering::Relaxed);
        if rest == 0 { Err(Allowance::SPENT) } else { Ok(()) }
    }
}
