//! The objective of a solution, and how far it may be from the best.

use super::wishes;
use crate::documents::{Ranks, Scalar, Scores};
use cmodel_model::diagnostic::plural;
use cmodel_model::quantity::Quantity;
use cmodel_model::typed::{Body, Ranking, Type};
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

/// The values of the file's own objectives.
pub fn scalars(ranking: &Ranking, values: &[i64]) -> Vec<Scalar> {
    let own = ranking.split(&ranking.objectives).1;
    own.iter().zip(values).map(|(objective, &code)| Scalar::of(objective.ty, code, &[])).collect()
}

pub fn penalty(ranking: &Ranking, code: i64) -> Scalar {
    Scalar::of(ranking.cost_type(), code, &[])
}

/// `None` if there are no values.
pub fn ranks(ranking: &Ranking, values: &[i64]) -> Option<Ranks> {
    let all = scalars(ranking, values);
    let first = all.first()?.clone();
    Some(if ranking.is_list { Ranks::Ranked(all) } else { Ranks::One(first) })
}

pub fn as_text(ranking: &Ranking, values: &[i64]) -> String {
    let text = scalars(ranking, values).iter().map(Scalar::to_string).collect::<Vec<_>>().join(", ");
    if ranking.is_list { format!("[{text}]") } else { text }
}

pub fn document(puzzle: &Puzzle, outcome: &Outcome) -> Scores {
    let Some(ranking) = ranking(puzzle, outcome) else { return Scores::default() };
    let bounds = bounds(outcome).unwrap_or_default();
    let (penalty, own) = ranking.split(&outcome.scores);
    let (penalty_bound, own_bounds) = ranking.split(&bounds);
    let broken = outcome.broken.as_ref().filter(|_| penalty.is_some());
    Scores {
        penalty: penalty.map(|&code| self::penalty(ranking, code)),
        costs: broken.and_then(|broken| wishes::costs(puzzle, broken)),
        penalty_bound: penalty_bound.map(|&code| self::penalty(ranking, code)),
        broken: broken.map(|broken| wishes::cited(puzzle, broken)),
        objective: ranks(ranking, own),
        bound: ranks(ranking, own_bounds),
    }
}

/// `a gap of 12 (3.1%)`, for the first objective that is not settled. The share is of the larger of the two values.
fn gap(types: impl IntoIterator<Item = Type>, scores: &[i64], bounds: &[i64]) -> String {
    let Some(((score, bound), ty)) = scores.iter().zip(bounds).zip(types).find(|(pair, _)| pair.0 != pair.1) else {
        return "a gap of 0".into();
    };
    let gap = score.abs_diff(*bound);
    let share = 100.0 * gap as f64 / score.unsigned_abs().max(bound.unsigned_abs()) as f64;
    match (ty.unit(), ty.moment()) {
        (Some(unit), _) => format!("a gap of {} ({share:.1}%)", unit.show(gap.into())),
        (None, moment) => {
            format!("a gap of {}", plural(gap, if moment == Some(Quantity::Date) { "day" } else { "minute" }))
        }
    }
}

pub fn text(puzzle: &Puzzle, outcome: &Outcome) -> String {
    let Some(ranking) = ranking(puzzle, outcome) else { return String::new() };
    let bounds = bounds(outcome).unwrap_or_default();
    let (penalty, own) = ranking.split(&outcome.scores);
    let (penalty_bound, own_bounds) = ranking.split(&bounds);
    let verdict = |is_proved: bool| if is_proved { "proved optimal" } else { "the best found, not proved optimal" };
    // A bound on one rank holds only among the solutions that are best in those before it.
    let settled = outcome.scores.iter().zip(&bounds).take_while(|pair| pair.0 == pair.1).count();
    let is_proved = |rank: usize| !outcome.is_unproved || rank < settled && rank + 1 < outcome.scores.len();
    let mut text = String::new();
    let mut rank = 0;
    if ranking.ranks_changes() {
        let fewest = if is_proved(rank) { "proved the fewest" } else { "the fewest found, not proved the fewest" };
        put!(text, "Changes: {}, {fewest}.\n", outcome.scores[0]);
        rank += 1;
    }
    if let Some(&code) = penalty {
        put!(text, "Penalty: {}, {}.\n", self::penalty(ranking, code), verdict(is_proved(rank)));
        if let Some(&bound) = penalty_bound.filter(|_| !is_proved(rank) && rank <= settled) {
            let gap = gap([ranking.cost_type()], &[code], &[bound]);
            put!(text, "No solution has less than {}, {gap}.\n", self::penalty(ranking, bound));
        }
        rank += 1;
    }
    if !own.is_empty() {
        put!(text, "Objective: {}, {}.\n", as_text(ranking, own), verdict(!outcome.is_unproved));
        if !own_bounds.is_empty() && rank <= settled {
            let gap = gap(ranking.objectives[rank..].iter().map(|objective| objective.ty), own, own_bounds);
            put!(text, "No solution is better than {}, {gap}.\n", as_text(ranking, own_bounds));
        }
    }
    text
}
