//! Searches for models with `no_overlap` or `cumulative`. They choose the order of the tasks and all other cells, and
//! each start then takes its least value.

mod lists;
mod shop;
mod structure;

pub use lists::TaskLists;
pub use shop::Shop;
pub use structure::Structure;
