//! The workers. Each is a task that keeps its state from turn to turn, and says what share of the effort it deserves.

#[cfg(not(target_family = "wasm"))]
mod branch_and_cut;
mod common;
mod core_guided;
mod descending;
mod lns;
mod subsets;

#[cfg(not(target_family = "wasm"))]
pub use branch_and_cut::BranchAndCut;
pub use common::{Solvers, Worker};
pub use core_guided::CoreGuidedWorker;
pub use descending::Descending;
pub use lns::LargeNeighbourhoods;
pub use subsets::Subsets;
