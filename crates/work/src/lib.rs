//! What every stage works with, and none owns: stops, effort, progress, threads and the scheduler.
//!
//! Internal to `cmodel`: nothing here is a stable interface.

mod allowance;
pub mod bisection;
mod context;
pub mod estimate;
mod flow;
mod interrupt;
mod ledger;
mod message;
pub mod pool;
pub mod progress;
pub mod random;
pub mod scheduler;
mod span;
pub mod states;
mod stop;
pub mod threads;
mod ticks;

pub use allowance::Allowance;
pub use context::{Context, DEFAULT_MEMORY, Resources};
pub use flow::{ENOUGH, Flow, GO_ON, Sink};
#[cfg(target_family = "wasm")]
pub use interrupt::HEARTBEAT;
pub use interrupt::Interrupt;
pub use ledger::{Ledger, Reasoner};
pub use message::{Message, Usage, Wording};
pub use span::Span;
pub use stop::{Dispute, Refusal, Result, Stop, Subject, Undecided, Witness, attempt, declined, unless_cut_short};
pub use ticks::{Ticks, UNLIMITED};
