//! What the caller settles about a search.

use crate::moves::Moves;
use cmodel_model::typed::Plan;
use cmodel_results::Shard;
use cmodel_work::Context;

#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub context: &'a Context,
    /// The part of the plans that is asked about, if not all are.
    pub shard: Option<Shard>,
    pub successors: &'a dyn SuccessorMethod,
    /// In a count of loop-free plans, a component of up to so many states is walked, with no diagram.
    pub most_walked: usize,
}

/// Chooses how the steps out of a state are found.
pub trait SuccessorMethod {
    /// Whether actions are grounded into operators where they can be.
    fn grounds_actions(&self) -> bool;

    /// The method for actions that are not grounded.
    fn moves<'a>(&'a self, plan: &'a Plan) -> Box<dyn Moves + 'a>;
}
