//! Methods that work on a flat model through any one solver. None of them chooses it.

mod blocking;
pub mod cubes;
pub mod steering;
