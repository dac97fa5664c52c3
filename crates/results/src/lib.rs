//! What each question asks, and what it finds. The engines' crates make these values, and `render` shows them.
//!
//! Internal to `cmodel`: nothing here is a stable interface. Values go by their positions and numbers in the typed
//! model, so a result has no names and no words.

mod board;
mod counts;
mod explanation;
mod hint;
mod judgement;
mod outcome;
mod question;
mod solution;
mod steps;
pub mod tree;

pub use board::{BoardAdvice, Slip};
pub use counts::{CountTable, Counts, Shares};
pub use explanation::{Blocked, Conflict, Explanation, Repair};
pub use hint::{Backbone, Hint, Opening};
pub use judgement::{Answer, Caveat, Flaw, Judgement, Score, StepFault};
pub use outcome::{Outcome, Status};
pub use question::{Amount, Pick, PlanMeasure, Question, Selection, Shard};
pub use solution::{Found, Solution};
pub use steps::{Argument, Aspect, Deduction, Difficulty, Fact, Grade, Ground, Guidance, Unknown, Walk};
