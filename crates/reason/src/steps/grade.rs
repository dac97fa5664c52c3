//! How hard a step is, and how hard a puzzle is. One method serves all genres.
//!
//! A step's effort grows with the rules that must be held in mind at once, and with the cells that must be looked at.
//! A puzzle's score is the effort of its hardest step, and a share of that of all the steps that take more than one rule.

use cmodel_results::{Deduction, Difficulty, Grade};

/// The least effort of each kind of step.
pub const ONE_RULE: u32 = 10;
pub const COMBINATIONS: u32 = 20;
pub const SUPPOSITION: u32 = 10;
pub const SEARCH: u32 = 200;

/// No step by one rule alone takes this much, and every other step does.
const BEYOND_ONE_RULE: u32 = 20;
/// One part in so many of each such step's effort counts.
const SHARE: u32 = 10;

/// The least score that is too high for a difficulty.
pub fn ceiling(difficulty: Difficulty) -> u32 {
    match difficulty {
        Difficulty::Easy => BEYOND_ONE_RULE,
        Difficulty::Medium => 60,
        Difficulty::Hard => 160,
        Difficulty::Expert => u32::MAX,
    }
}

/// It never falls as steps are added.
pub fn score(steps: &[Deduction]) -> u32 {
    let efforts = steps.iter().map(|step| step.effort);
    let labour: u32 = efforts.clone().filter(|&effort| effort >= BEYOND_ONE_RULE).sum();
    efforts.max().unwrap_or(0) + labour / SHARE
}

pub fn grade(steps: &[Deduction]) -> Grade {
    let score = score(steps);
    let difficulty = Difficulty::ALL.into_iter().find(|&difficulty| score < ceiling(difficulty));
    Grade { difficulty: difficulty.unwrap_or(Difficulty::Expert), score }
}
