//! The stable interface: for Rust programs, and for the command and the page too.

mod checking;
mod count;
mod csv;
mod entries;
mod error;
mod estimate;
mod explanation;
mod export;
mod generating;
mod hint;
mod near;
mod options;
mod outcome;
mod picture;
mod playing;
mod puzzle;
mod reading;
mod repair;
mod report;
mod searching;
mod settings;
mod solution;
mod start;
mod steps;
#[doc(hidden)]
pub mod support;
mod tables;
mod thread;
#[cfg(not(target_family = "wasm"))]
mod workbook;
mod working;

pub use checking::Verdict;
pub use count::Count;
pub use csv::Csv;
pub use entries::{Entries, Standing};
pub use error::{Diagnostic, Error, ErrorKind, Place};
pub use estimate::Estimate;
pub use explanation::Explanation;
pub use export::{Export, ExportFormat};
pub use generating::Generated;
pub use hint::Hint;
pub use options::{Monitor, Options};
pub use outcome::Outcome;
pub use picture::Picture;
pub use puzzle::{Puzzle, Source, schema};
pub use repair::Repair;
pub use report::Report;
pub use searching::Solutions;
pub use solution::Solution;
pub use start::Start;
pub use steps::{Grade, Steps};
pub use tables::{Counts, Shares};
