//! Why there is no solution, and what would give one.

use crate::board::BoardAdvice;
use cmodel_model::expr::Expr;
use cmodel_model::typed::{Constraint, Rule};
use cmodel_work::Stop;
use std::sync::Arc;

/// After a stop, it holds what had been found by then.
pub enum Explanation {
    Model(Conflict),
    Plan(Blocked),
}

/// Constraints that can't all hold.
pub struct Conflict {
    pub constraints: Vec<Constraint>,
    pub is_minimal: bool,
    pub advice: Option<BoardAdvice>,
}

/// Where a plan can get to, and the rules that stand in its way.
pub struct Blocked {
    /// The number of states that can be reached, within the bound on the steps if there is one.
    pub reachable: usize,
    /// Those states, if they are few.
    pub states: Vec<Vec<i64>>,
    /// The length of the shortest plan, if there is one outside the bounds.
    pub shortest: Option<usize>,
    /// The rules in the way, each with the length of the shortest plan once it is lifted.
    pub rules: Vec<(Arc<Rule>, usize)>,
    /// Whether the rules must all be lifted together, rather than any one.
    pub together: bool,
}

/// The fewest constraints to give up.
pub enum Repair {
    Needless,
    /// Not even without any constraints is there a solution.
    Hopeless,
    /// After a stop, fewer may be enough.
    Found {
        given_up: Vec<Constraint>,
        /// The cells whose clues are among those.
        lost_clues: Vec<Expr>,
        shown: Vec<i64>,
        stop: Option<Stop>,
    },
}
