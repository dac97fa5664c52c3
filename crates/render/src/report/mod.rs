//! Results in the words, JSON and pictures that people get.

pub mod counts;
pub mod csv;
pub mod explanation;
mod flaws;
pub mod hint;
mod instances;
pub mod pictures;
mod plan;
pub mod progress;
pub mod repair;
pub mod rules;
pub mod scores;
pub mod solution;
pub mod steps;
pub mod stop;
pub mod verdict;
pub mod wishes;
