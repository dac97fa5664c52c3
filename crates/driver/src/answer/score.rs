//! How good a valid answer is.

use crate::auto::Strategy;
use crate::models::{Checked, start};
use crate::question::{Pick, Selection};
use cmodel_model::check::Trace;
use cmodel_model::op::Op;
use cmodel_model::typed::Model;
use cmodel_work::Result;
use rustc_hash::FxHashSet;

#[derive(Clone, Debug, PartialEq)]
pub enum Score {
    /// For a model with wishes or an objective.
    Ranked {
        /// The value of each objective. The penalty is the first, if there are wishes.
        values: Vec<i64>,
        /// False where they depend on variables that the answer leaves out, and better values of those may exist.
        is_exact: bool,
    },
    Plan {
        steps: usize,
        cost: i128,
        /// Why `solve --all` would not list it, or might not.
        caveat: Option<&'static str>,
    },
}

impl Score {
    /// Whether the answer is known to be one of those that `solve --all` lists.
    pub fn is_of_solution(&self) -> bool {
        matches!(self, Score::Plan { caveat: None, .. })
    }

    pub fn of_plan(trace: &Trace, selection: Selection) -> Score {
        let has_repeats = trace.states.iter().collect::<FxHashSet<_>>().len() < trace.states.len();
        let bounds = selection.least_steps..=selection.most_steps.unwrap_or(usize::MAX);
        let caveat = match selection.pick {
            _ if has_repeats && !selection.allow_repeats => {
                Some("A state is visited twice, which a solution may do only where repeats are allowed.")
            }
            _ if !bounds.contains(&trace.steps.len()) => Some("The number of steps is outside the bound that was set."),
            Pick::Shortest | Pick::Cheapest => Some("Whether there is a better plan is not checked."),
            Pick::All => None,
        };
        Score::Plan { steps: trace.steps.len(), cost: trace.cost, caveat }
    }
}

/// Whether the cells that an answer gives settle every objective.
pub fn is_settled(model: &Model, cells: &[Option<i64>]) -> bool {
    let objectives = model.ranking.objectives.iter().map(|objective| objective.expr);
    let schedule = model.exprs.schedule(objectives, &mut vec![false; model.exprs.size()]);
    schedule.iter().all(|&expr| !matches!(model.exprs[expr].op, Op::Cell(cell) if cells[cell as usize].is_none()))
}

/// The best way that a limited search finds to complete these shown values. `known` is one way.
pub fn best_completion(model: &Model, shown: &[Option<i64>], known: Checked, strategy: &Strategy) -> Result<Checked> {
    match start::completed(model, shown, &strategy.aside()) {
        Err(stop) if stop.is_unknown() => Ok(known),
        best => Ok(best?.unwrap_or(known)),
    }
}
