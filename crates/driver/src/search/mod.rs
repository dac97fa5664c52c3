//! Methods that work on a flat model through any one solver. None of them chooses it.

pub mod bisection;
mod blocking;
pub mod cores;
pub mod cubes;
pub mod descent;
mod meter;
pub mod neighbourhoods;
pub mod steering;
