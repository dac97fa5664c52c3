//! Counts and estimates by what is left of the constraints once some variables have their values.
//!
//! The typed model's expressions become `terms`, of which equal ones are one. Giving a variable a value leaves a
//! simpler term, its residual. A state is a residual with the values that its variables have left, and two ways of
//! getting to one state have the same completions. The exact `search` splits each state into independent components
//! and caches their counts. The `estimator` keeps a weighted sample of each layer of states.
//!
//! Nothing here reads the flat model, so this shares no reasoning with the diagram.

mod analysis;
mod branching;
mod estimator;
mod formula;
mod import;
mod interval;
mod parity;
mod refute;
mod relabel;
mod search;
mod simplify;
mod space;
mod substitute;
mod terms;
mod values;

pub use branching::Order;
pub use estimator::Estimator;
pub use search::{Search, Tactic};
pub use space::Space;
