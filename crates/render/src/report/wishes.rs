//! The wishes that a solution breaks, and what each costs.

use super::rules;
use crate::documents::CitedRule;
use crate::draw::text::Style;
use cmodel_model::Puzzle;
use cmodel_model::typed::{Body, Wish};

fn those<'a>(puzzle: &'a Puzzle, positions: &'a [usize]) -> impl Iterator<Item = &'a Wish> {
    let all = if let Body::Model(model) = &puzzle.body { model.ranking.wishes.as_deref() } else { None };
    positions.iter().filter_map(move |&at| all?.get(at))
}

pub fn penalty(puzzle: &Puzzle, broken: &[usize]) -> i64 {
    those(puzzle, broken).map(|wish| wish.weight).sum()
}

pub fn text(puzzle: &Puzzle, style: Style, broken: &[usize]) -> String {
    let lead = match broken.len() {
        0 => return "Every wish is granted.\n".to_owned(),
        1 => "1 wish is".to_owned(),
        many => format!("{many} wishes are"),
    };
    let cited = those(puzzle, broken).map(|wish| (&wish.constraint, format!("  (costs {})", wish.weight)));
    format!("{lead} broken, at a cost of {}:\n{}", penalty(puzzle, broken), rules::with_remarks(puzzle, style, cited))
}

pub fn cited(puzzle: &Puzzle, broken: &[usize]) -> Vec<CitedRule> {
    let with_cost = |wish: &Wish| CitedRule { cost: Some(wish.weight), ..rules::cited(puzzle, &wish.constraint) };
    those(puzzle, broken).map(with_cost).collect()
}
