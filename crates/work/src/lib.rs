//! What every engine works with, and none owns.
//!
//! Internal to `cmodel`: nothing here is a stable interface.

mod allowance;
mod context;
mod flow;
mod ledger;
mod progress;
pub mod random;
pub mod states;
mod stop;
pub mod threads;

pub use allowance::Allowance;
pub use context::{Context, DEFAULT_MEMORY, Resources, Ticks, UNLIMITED};
pub use flow::{ENOUGH, Flow, GO_ON, Sink};
pub use ledger::{Ledger, Reasoner};
pub use progress::{Incumbent, Notes, Progress};
pub use stop::{Dispute, Result, Stop, attempt, declined};
