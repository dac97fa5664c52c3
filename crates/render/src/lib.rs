//! Results as text, JSON, CSV and SVG, each a function of a result and its file. It knows nothing of engines.
//!
//! Internal to `cmodel`: nothing here is a stable interface. [`draw`] has the means, [`kinds`] what each kind of file
//! says in its own terms, and [`report`] a module for each result. [`documents`] has the
//! shape of each result's JSON. [`answer`] reads solutions back.

pub mod answer;
pub mod documents;
pub mod draw;
pub mod kinds;
pub mod play;
pub mod report;
pub mod tables;
