//! How hard a step is, and how hard a puzzle is. One method serves all genres.
//!
//! A step's effort grows with the rules that must be held in mind at once, and with the cells that must be looked at.
//! A puzzle's score is the weight of its hardest step, and a share of what all its steps take beyond one rule.

use cmodel_results::{Argument, Deduction, Difficulty, Grade};

/// The least effort of each kind of step.
pub const ONE_RULE: u32 = 10;
pub const COMBINATIONS: u32 = 20;
/// That of a set of three.
pub const FEW_COMBINATIONS: u32 = 32;
/// A pattern of two neighbouring rules is seen sooner than a line is traced.
pub const TRACING: u32 = 35;
pub const SUPPOSITION: u32 = 10;
pub const SEARCH: u32 = 200;

/// No step by one local rule takes this much, and every other step does.
const BEYOND_ONE_RULE: u32 = 20;
/// What a step weighs beyond its effort if it takes tracing, which can't be learnt as a pattern.
const TRACING_PENALTY: u32 = 20;
/// One part in so many of each step's weight beyond one rule counts.
const SHARE: u32 = 5;

/// The least score that is too high for a difficulty.
pub const fn ceiling(difficulty: Difficulty) -> u32 {
    match difficulty {
        Difficulty::Easy => BEYOND_ONE_RULE,
        Difficulty::Medium => 60,
        Difficulty::Hard => 160,
        Difficulty::Expert => u32::MAX,
    }
}

/// It never falls as steps are added.
pub fn score(steps: &[Deduction]) -> u32 {
    let labour: u32 = steps.iter().map(|step| weight(step).saturating_sub(BEYOND_ONE_RULE)).sum();
    steps.iter().map(weight).max().unwrap_or(0) + labour / SHARE
}

fn weight(step: &Deduction) -> u32 {
    match step.argument {
        Argument::Rule(ground) | Argument::Contradiction { broken: ground, .. }
            if ground.aspect.is_global() && step.effort >= TRACING =>
        {
            step.effort + TRACING_PENALTY
        }
        _ => step.effort,
    }
}

pub fn grade(steps: &[Deduction]) -> Grade {
    let score = score(steps);
    let difficulty = Difficulty::ALL.into_iter().find(|&difficulty| score < ceiling(difficulty));
    Grade { difficulty: difficulty.unwrap_or(Difficulty::Expert), score }
}
