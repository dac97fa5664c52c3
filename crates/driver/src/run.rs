//! What a command asks, and how it is to be answered.

use crate::auto::Strategy;
use crate::backend::Backend;
use cmodel_model::Puzzle;
use cmodel_model::typed::{Assumption, Body};
use cmodel_plan::Setup;
use cmodel_results::{Question, Selection};
use cmodel_work::progress::Bulk;
use cmodel_work::{Result, Stop, Usage, declined};
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct Run {
    pub question: Question,
    pub strategy: Strategy,
    /// The cells of a solution to start from.
    pub start: Option<Arc<[i64]>>,
    /// Varies which solution is found.
    pub seed: Option<u64>,
}

pub fn assumption(puzzle: &Puzzle) -> Option<&Assumption> {
    if let Body::Model(model) = &puzzle.body { model.bounding.assumption.as_ref() } else { None }
}

impl Run {
    /// For a question about all solutions: refuses the options that don't fit, and a model with made-up bounds.
    pub fn check_fit(&self, puzzle: &Puzzle) -> Result<()> {
        self.check_options(puzzle)?;
        assumption(puzzle).map_or(Ok(()), |assumed| Err(Stop::Unbounded(assumed.name.clone(), assumed.span)))
    }

    /// Refuses the options that make no sense for this puzzle or this build.
    pub fn check_options(&self, puzzle: &Puzzle) -> Result<()> {
        let is_plan = matches!(puzzle.body, Body::Plan(_));
        self.strategy.check_fit(is_plan)?;
        if !is_plan && (self.question.selection != Selection::default() || self.question.takes_any_plan) {
            return declined(Usage::PlanOptionsForModel);
        }
        self.strategy.progress().bulk(|| bulk(puzzle));
        Ok(())
    }

    pub fn search_setup(&self) -> Setup<'_> {
        let strategy = &self.strategy;
        Setup {
            context: &strategy.context,
            shard: self.question.shard,
            successors: strategy,
            most_walked: strategy.knobs.most_walked,
        }
    }

    /// The back end that has confirmed the claims of this run, if one has.
    pub fn confirmed_by(&self) -> Option<Backend> {
        self.strategy.context.ledger.confirmed_by().map(Backend::of)
    }

    /// For a question asked on the way: over the same plans, but whole, and with a progress of its own.
    pub fn aside(&self) -> Run {
        Run {
            question: Question { selection: self.question.selection, ..Question::default() },
            strategy: self.strategy.aside(),
            ..Run::default()
        }
    }
}

fn bulk(puzzle: &Puzzle) -> Option<Bulk> {
    let (variables, is_state) = match &puzzle.body {
        Body::Model(model) => (&model.variables, false),
        Body::Plan(plan) => (&plan.state, true),
    };
    let mut sizes = variables.domains.iter().map(|domain| domain.size());
    let weighed = variables.items.iter().map(|item| {
        let sizes: Vec<u128> = sizes.by_ref().take(item.layout.size()).collect();
        let bits: f64 = sizes.iter().map(|&size| (size.max(1) as f64).log2()).sum();
        (
            bits,
            Bulk {
                name: item.name.clone(),
                cells: sizes.len(),
                values: sizes.into_iter().max().unwrap_or(0),
                is_state,
            },
        )
    });
    weighed.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, bulk)| bulk)
}
