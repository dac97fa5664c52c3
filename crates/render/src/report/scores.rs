//! The objective of a solution, and how far it may be from the best.

use super::wishes;
use crate::documents::{Ranks, Scores};
use cmodel_model::typed::{Body, Ranking};
use cmodel_model::{Puzzle, put};
use cmodel_results::Outcome;

fn ranking<'a>(puzzle: &'a Puzzle, outcome: &Outcome) -> Option<&'a Ranking> {
    let Body::Model(model) = &puzzle.body else { return None };
    (!outcome.scores.is_empty()).then_some(&model.ranking)
}

/// The bounds, if the solution is not proved optimal and some are known. Each fits, as the objective does.
fn bounds(outcome: &Outcome) -> Option<Vec<i64>> {
    let narrow = |&bound: &i128| bound.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    (outcome.is_unproved && !outcome.bounds.is_empty()).then(|| outcome.bounds.iter().map(narrow).collect())
}

/// `None` if there are no values.
pub fn ranks(ranking: &Ranking, values: &[i64]) -> Option<Ranks> {
    let &first = values.first()?;
    Some(if ranking.is_list { Ranks::Ranked(values.to_vec()) } else { Ranks::One(first) })
}

pub fn as_text(ranking: &Ranking, values: &[i64]) -> String {
    if ranking.is_list { format!("{values:?}") } else { values[0].to_string() }
}

pub fn document(puzzle: &Puzzle, outcome: &Outcome) -> Scores {
    let Some(ranking) = ranking(puzzle, outcome) else { return Scores::default() };
    let bounds = bounds(outcome).unwrap_or_default();
    let (penalty, own) = ranking.split(&outcome.scores);
    let (penalty_bound, own_bounds) = ranking.split(&bounds);
    Scores {
        penalty: penalty.copied(),
        penalty_bound: penalty_bound.copied(),
        broken: outcome.broken.as_ref().filter(|_| penalty.is_some()).map(|broken| wishes::cited(puzzle, broken)),
        objective: ranks(ranking, own),
        bound: ranks(ranking, own_bounds),
    }
}

/// `a gap of 12 (3.1%)`, for the first objective that is not settled. The share is of the larger of the two values.
fn gap(scores: &[i64], bounds: &[i64]) -> String {
    let Some((score, bound)) = scores.iter().zip(bounds).find(|pair| pair.0 != pair.1) else {
        return "a gap of 0".into();
    };
    let gap = score.abs_diff(*bound);
    format!("a gap of {gap} ({:.1}%)", 100.0 * gap as f64 / score.unsigned_abs().max(bound.unsigned_abs()) as f64)
}

pub fn text(puzzle: &Puzzle, outcome: &Outcome) -> String {
    let Some(ranking) = ranking(puzzle, outcome) else { return String::new() };
    let bounds = bounds(outcome).unwrap_or_default();
    let (penalty, own) = ranking.split(&outcome.scores);
    let (penalty_bound, own_bounds) = ranking.split(&bounds);
    let verdict = |is_proved: bool| if is_proved { "proved optimal" } else { "the best found, not proved optimal" };
    let mut text = String::new();
    let is_penalty_proved = !outcome.is_unproved || !own.is_empty() && penalty == penalty_bound;
    if let Some(&penalty) = penalty {
        put!(text, "Penalty: {penalty}, {}.\n", verdict(is_penalty_proved));
        if let Some(&bound) = penalty_bound.filter(|_| !is_penalty_proved) {
            put!(text, "No solution has less than {bound}, {}.\n", gap(&[penalty], &[bound]));
        }
    }
    if !own.is_empty() {
        put!(text, "Objective: {}, {}.\n", as_text(ranking, own), verdict(!outcome.is_unproved));
        if !own_bounds.is_empty() && penalty == penalty_bound {
            put!(text, "No solution is better than {}, {}.\n", as_text(ranking, own_bounds), gap(own, own_bounds));
        }
    }
    text
}
