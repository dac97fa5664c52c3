//! The search for the least cost of a flat model: the workers that improve a solution or a bound, and what they share.
//!
//! The caller chooses the workers and their solvers. Only [`local`] search works on the typed model.
//!
//! Internal to `cmodel`: nothing here is a stable interface.

mod cores;
mod descent;
mod grouping;
pub mod local;
mod neighbourhoods;
mod optimisation;
mod state;
mod thinning;
pub mod workers;

pub use grouping::Grouping;
pub use optimisation::{Listener, News, Optimisation};
pub use state::{Findings, Objective, SharedState, effort_to_tighten};
