//! The wishes that a solution breaks, and what they cost.

use super::rules;
use crate::documents::{CitedRule, Named, Scalar};
use crate::draw::text::Style;
use crate::tables;
use cmodel_model::Puzzle;
use cmodel_model::typed::{Body, Broken, Model, Wish};

fn model(puzzle: &Puzzle) -> Option<&Model> {
    if let Body::Model(model) = &puzzle.body { Some(model) } else { None }
}

fn those<'a>(puzzle: &'a Puzzle, broken: &'a [Broken]) -> impl Iterator<Item = (&'a Wish, i64)> + Clone {
    let all = model(puzzle).and_then(|model| model.ranking.wishes.as_deref());
    broken.iter().filter_map(move |own| Some((all?.get(own.wish)?, own.cost)))
}

fn amount(puzzle: &Puzzle, code: i64) -> Scalar {
    model(puzzle).map_or(Scalar::Null, |model| Scalar::of(model.ranking.cost_type(), code, &[]))
}

fn total(costs: impl Iterator<Item = i64>) -> i64 {
    costs.fold(0, i64::saturating_add)
}

pub fn penalty(puzzle: &Puzzle, broken: &[Broken]) -> Scalar {
    amount(puzzle, total(broken.iter().map(|own| own.cost)))
}

pub fn costs(puzzle: &Puzzle, broken: &[Broken]) -> Option<Named<Scalar>> {
    let rows = tables::costs(model(puzzle)?, broken).rows;
    Some(Named(rows.iter().map(|row| (row[0].text(&[]), row[1].scalar(&[]))).collect()))
}

/// An amount such as wages is due at nearly every instance, so those are listed only if its name quotes them.
pub fn text(puzzle: &Puzzle, style: Style, broken: &[Broken]) -> String {
    let Some(model) = model(puzzle) else { return String::new() };
    let listed = those(puzzle, broken).filter(|(wish, _)| !wish.is_amount || wish.constraint.sentence.is_some());
    let cost = amount(puzzle, total(listed.clone().map(|(_, cost)| cost)));
    let cited = listed.clone().map(|(wish, cost)| (&wish.constraint, format!("  (costs {})", amount(puzzle, cost))));
    let cited = rules::with_remarks(puzzle, style, cited);
    let count = listed.count();
    let text = match count {
        0 if broken.is_empty() => return "Every wish is granted.\n".to_owned(),
        0 => String::new(),
        1 => format!("1 wish is broken, at a cost of {cost}:\n{cited}"),
        many => format!("{many} wishes are broken, at a cost of {cost}:\n{cited}"),
    };
    let needs_split = model.ranking.cost_names.len() > 1 || count < broken.len();
    if needs_split { text + &tables::costs(model, broken).text(&puzzle.enums, style) } else { text }
}

pub fn cited(puzzle: &Puzzle, broken: &[Broken]) -> Vec<CitedRule> {
    let with_cost = |(wish, cost): (&Wish, i64)| CitedRule {
        cost: Some(amount(puzzle, cost)),
        ..rules::cited(puzzle, &wish.constraint)
    };
    those(puzzle, broken).map(with_cost).collect()
}
