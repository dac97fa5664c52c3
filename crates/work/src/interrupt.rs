//! The flag that stops long work.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Called whenever work looks at its [`Interrupt`]. WebAssembly has no second thread to watch the progress from.
#[cfg(target_family = "wasm")]
pub static HEARTBEAT: std::sync::OnceLock<fn()> = std::sync::OnceLock::new();

/// A shared flag that asks all work to stop. The core has no clock: whoever owns the deadline raises it.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<Flag>);

#[derive(Debug, Default)]
struct Flag {
    is_raised: AtomicBool,
    parent: Option<Interrupt>,
}

impl Interrupt {
    pub fn raise(&self) {
        self.0.is_raised.store(true, Ordering::Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        #[cfg(target_family = "wasm")]
        if let Some(beat) = HEARTBEAT.get() {
            beat();
        }
        self.0.is_raised.load(Ordering::Relaxed) || self.0.parent.as_ref().is_some_and(Interrupt::is_raised)
    }

    /// A flag for part of the work: it is raised with this one, but can also be raised alone.
    pub fn child(&self) -> Interrupt {
        Interrupt(Arc::new(Flag { is_raised: AtomicBool::new(false), parent: Some(self.clone()) }))
    }
}
