//! `hint`: what all solutions share.

use crate::auto::Strategy;
use crate::backend::Backend;
use crate::models::{Best, SolutionSet, Symmetries, optimal, presolved};
use crate::plans::Plans;
use crate::plans::claims::review_unique;
use crate::run::Run;
use crate::solving::review_none;
use cmodel_count::{Distribution, Shares};
use cmodel_encode::ground::ground;
use cmodel_model::Puzzle;
use cmodel_model::typed::{Body, Model, Plan};
use cmodel_reason::backbone::{self, fixed_values};
use cmodel_results::{Backbone, Hint, Opening, Pick, Selection};
use cmodel_work::{ENOUGH, GO_ON, Result};
use num_traits::ToPrimitive;

/// `None` if there is no solution.
pub fn hint(puzzle: &Puzzle, run: &Run) -> Result<Option<Hint>> {
    run.check_fit(puzzle)?;
    let hint = match &puzzle.body {
        Body::Model(model) if run.question.up_to_symmetry => {
            let symmetries = Symmetries::of(puzzle, run)?;
            // Making the set of solutions checks the symmetries.
            SolutionSet::new(model, symmetries.clone(), run, &mut Best::default())?;
            backbone(&symmetries.firsts(model, &run.strategy)?, &run.strategy)?.map(Hint::Model)
        }
        Body::Model(model) => backbone(model, &run.strategy)?.map(Hint::Model),
        Body::Plan(plan) => opening(plan, run)?.map(Hint::Plan),
    };
    if hint.is_none() {
        review_none(puzzle, run)?;
    }
    Ok(hint)
}

fn opening(plan: &Plan, run: &Run) -> Result<Option<Opening>> {
    let pick = if run.question.selection.pick == Pick::All { Pick::Shortest } else { run.question.selection.pick };
    let mut opening: Option<Opening> = None;
    let selection = Selection { pick, ..run.question.selection };
    let _ = Plans::new(plan, selection, run)?.on_graph().outermost(&mut |trace| {
        let Some(known) = &mut opening else {
            opening = Some(Opening { first: trace.clone(), second: None, shared: trace.steps.len() });
            return GO_ON;
        };
        let same = known.first.steps.iter().zip(&trace.steps).take_while(|(a, b)| a == b).count();
        if same < known.shared {
            known.second = Some(trace.clone());
            known.shared = same;
        }
        if known.shared == 0 { ENOUGH } else { GO_ON }
    })?;
    if let Some(Opening { first, second: None, .. }) = &opening {
        review_unique(plan, selection, &run.strategy, first)?;
    }
    Ok(opening)
}

pub fn backbone(model: &Model, strategy: &Strategy) -> Result<Option<Backbone>> {
    let mut best = Best::default();
    let grounded = optimal(model, strategy, 0, &mut best, &mut |_| Ok(()))?;
    let given = if model.ranking.is_empty() { fixed_values(&grounded) } else { given_outright(model, strategy)? };
    let scores = best.solution.map(|best| best.scores).unwrap_or_default();
    backbone::find(model, &presolved(grounded, strategy)?, scores, given, strategy)
}

/// For each shown value, whether the file fixes it with no search.
pub fn given_outright(model: &Model, strategy: &Strategy) -> Result<Vec<bool>> {
    Ok(fixed_values(&ground(model, strategy.interrupt())?))
}

/// For each shown value, the share of the solutions in which it is not 0. `None` where the diagram does not fit.
pub fn shares(model: &Model, strategy: &Strategy) -> Result<Option<Vec<f64>>> {
    // Only the diagram works them out, so the model is prepared for it.
    let diagram = Strategy { backend: Backend::Diagram, ..strategy.clone() };
    let problem = presolved(optimal(model, strategy, 0, &mut Best::default(), &mut |_| Ok(()))?, &diagram)?;
    let Some(Shares { total, of_views }) = diagram.shares_for_picture(&problem.flat, &problem.shown)? else {
        return Ok(None);
    };
    let share = |counts: &Distribution| {
        let used = &total - counts.0.get(&0).cloned().unwrap_or_default();
        ((used << 32u8) / total.clone().max(1u8.into())).to_f64().unwrap_or(0.0) / 2f64.powi(32)
    };
    Ok(Some(of_views.iter().map(share).collect()))
}
