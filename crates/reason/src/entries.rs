//! The fewest of a player's entries to take back, so that the others are part of a solution. A clue is never one of them.

use crate::engines::Engines;
use cmodel_model::domain::Domain;
use cmodel_model::op::Op;
use cmodel_model::typed::{Model, Objective};
use cmodel_work::{Result, Stop};

/// Their positions among the shown values. `None` if the puzzle has no solution at all.
///
/// The number of entries that hold becomes the model's last objective, so a solution is an optimal one where it has others.
pub fn wrong(model: &Model, entries: &[Option<i64>], engines: &dyn Engines) -> Result<Option<Vec<usize>>> {
    if model.ranking.is_empty() && engines.any_solution(model, entries)?.is_some() {
        return Ok(Some(Vec::new()));
    }
    let mut counting = model.clone();
    let mut apply = |op: Op, args, is_boolean| {
        counting.exprs.apply(op, args, is_boolean).map_err(|_| Stop::Internal("a count of entries overflows".into()))
    };
    let mut holding = Vec::new();
    for (&expr, &entry) in model.shown_values.iter().zip(entries) {
        if let Some(value) = entry {
            holding.push(apply(Op::Within(Box::new(Domain::single(value))), [expr].into_iter().collect(), true)?);
        }
    }
    let expr = apply(Op::Sum(vec![1; holding.len()].into()), holding.into(), false)?;
    counting.ranking.objectives.push(Objective { expr, maximize: true, ty: cmodel_model::typed::Type::Int });
    let mut best = None;
    engines.aside().best_solution(&counting, &mut best)?;
    let differs = |shown: &[i64], at: usize| entries[at].is_some_and(|entry| entry != shown[at]);
    Ok(best.map(|best| (0..entries.len()).filter(|&at| differs(&best.shown, at)).collect()))
}
