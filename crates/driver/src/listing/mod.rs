//! Lists the solutions of a flat model through any one solver, which the caller chooses.

mod blocking;
pub mod cubes;
