//! What every engine works with, and none owns.
//!
//! Internal to `cmodel`: nothing here is a stable interface.

mod context;
mod flow;
mod progress;
pub mod random;
pub mod states;
mod stop;
pub mod threads;

pub use context::{Context, DEFAULT_MEMORY, Resources, Ticks, UNLIMITED};
pub use flow::{ENOUGH, Flow, GO_ON, Sink};
pub use progress::{Incumbent, Notes, Progress};
pub use stop::{Result, Stop, attempt, declined};
