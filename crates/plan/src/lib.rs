//! The search of a plan's states: grounding, A*, layers, and counts of the plans that visit no state twice.
//!
//! Where a solver is to find a state's successors, the caller brings it.
//!
//! Internal to `cmodel`: nothing here is a stable interface.

pub mod a_star;
pub mod any;
pub mod both_ends;
mod components;
pub mod graph;
mod ground;
mod heuristic;
pub mod layers;
pub mod loop_free;
pub mod low_cost;
pub mod moves;
mod packed;
pub mod plain;
mod setup;
pub mod simple;
pub mod space;
mod stubborn;
mod successors;
mod symmetry;
mod trail;
pub mod tree;

pub use setup::{Setup, SuccessorMethod};
