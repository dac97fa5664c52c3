//! What is worked out once for each residual, however many states have it.

use super::terms::{Term, Var};
use cmodel_model::domain::Domain;
use std::rc::Rc;

pub struct Formula {
    /// In rising order.
    pub vars: Vec<Var>,
    /// For each of those, how many conditions read it.
    pub degrees: Vec<u32>,
    /// Conjunctions that share no variable. Empty if there is only one.
    pub components: Vec<Term>,
    /// The lists of variables that must all differ.
    pub distinct: Vec<Vec<Var>>,
    pub tallies: Vec<Tally>,
    /// If its variables are only ever tested for equality: the values that it names. Any others can trade places.
    pub named_values: Option<Domain>,
}

/// A condition on how many variables have one of some values. Its term does not show which values they have left.
pub struct Tally {
    /// A variable, the values for which it counts, and by how much.
    pub terms: Vec<(Var, Rc<[u64]>, i64)>,
    pub least: i64,
    pub most: i64,
}
