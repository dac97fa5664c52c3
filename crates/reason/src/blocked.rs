//! Why there is no plan: which rules stand in the way.

use crate::deletion;
use cmodel_model::typed::{Constraint, Plan, Rule};
use cmodel_results::Blocked;
use cmodel_work::Result;
use std::sync::Arc;

/// The rules that could be lifted and leave a meaningful plan, in the order of the file.
fn liftable(plan: &Plan) -> Vec<Arc<Rule>> {
    let written = plan.actions.iter().flat_map(|action| &action.when[..action.written_conditions]);
    let mut rules: Vec<Arc<Rule>> =
        plan.always.iter().chain(written).map(|constraint| constraint.rule.clone()).collect();
    rules.sort_by_key(|rule| rule.span.start);
    rules.dedup();
    rules
}

fn without(plan: &Plan, lifted: &[Arc<Rule>]) -> Plan {
    let mut plan = plan.clone();
    let stays = |constraint: &Constraint| !lifted.contains(&constraint.rule);
    plan.always.retain(stays);
    for action in plan.actions.iter_mut() {
        action.when.retain(stays);
    }
    plan
}

/// Finds the rules without any one of which there is a plan, or else a minimal set without all of which there is.
/// `shortest` gives the length of the shortest plan. After a stop, `blocked` holds what had been found by then.
pub fn find_rules(blocked: &mut Blocked, plan: &Plan, shortest: &dyn Fn(&Plan) -> Result<Option<usize>>) -> Result<()> {
    let mut rules = liftable(plan);
    let length = |lifted: &[Arc<Rule>]| shortest(&without(plan, lifted));
    for rule in &rules {
        blocked.rules.extend(length(std::slice::from_ref(rule))?.map(|steps| (rule.clone(), steps)));
    }
    if !blocked.rules.is_empty() || rules.len() < 2 {
        return Ok(());
    }
    let Some(mut steps) = length(&rules)? else { return Ok(()) };
    // The rules that come first in the file are dropped last.
    rules.reverse();
    deletion::minimise(&mut rules, |lifted| {
        let Some(still) = length(lifted)? else { return Ok(None) };
        steps = still;
        Ok(Some(lifted.to_vec()))
    })?;
    blocked.rules = rules.into_iter().rev().map(|rule| (rule, steps)).collect();
    blocked.together = true;
    Ok(())
}
