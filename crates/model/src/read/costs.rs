//! An action's cost. A table of tolls means "free" by 0, and a map of roads "no road", so a file must say which.

use super::Reader;
use crate::build::Scalar;
use crate::diagnostic::{Result, error};
use crate::domain::Domain;
use crate::typed::Rule;
use crate::yaml::Node;

/// The value of the key `zero_cost`.
#[derive(Clone, Copy, PartialEq)]
pub enum ZeroCost {
    Unstated,
    Free,
    Blocked,
}

impl ZeroCost {
    pub fn read(node: Option<&Node>) -> Result<ZeroCost> {
        match node {
            None => Ok(ZeroCost::Unstated),
            Some(node) if node.as_str().eq_ignore_ascii_case("free") => Ok(ZeroCost::Free),
            Some(node) if node.as_str().eq_ignore_ascii_case("blocked") => Ok(ZeroCost::Blocked),
            Some(node) => Err(error(node.span, "`zero_cost` is `free` or `blocked`")
                .help("write `free` if 0 is a cost like any other, or `blocked` if it rules the action out")),
        }
    }

    /// The least that a step can cost.
    pub fn least_cost(self) -> i64 {
        i64::from(self != ZeroCost::Free)
    }
}

impl Reader<'_> {
    /// Requires that the cost is not too low. Returns it with the value for [`Action::cost_floor`].
    ///
    /// [`Action::cost_floor`]: crate::typed::Action::cost_floor
    pub(super) fn cost(&mut self, action: &str, node: &Node, zero_cost: ZeroCost) -> Result<(Scalar, Option<usize>)> {
        let cost = self.number(node)?;
        let cost = self.unroller.as_whole(cost, node.span)?;
        let least = zero_cost.least_cost();
        let builder = &mut self.unroller.builder;
        let is_enough = builder.within(cost, Domain::range(least, i64::MAX), node.span)?;
        let too_little = if least == 0 { "a negative cost" } else { "a cost of 0 or less" };
        let rule = Rule::implied("cost", format!("{too_little} rules out the action `{action}`"), node.span);
        let position = builder.constraints.len();
        builder.require(is_enough, &rule, "");
        let needs_proof = zero_cost != ZeroCost::Blocked && builder.range(cost).0 < least;
        Ok((cost, needs_proof.then_some(position)))
    }
}
