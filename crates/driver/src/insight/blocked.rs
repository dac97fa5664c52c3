//! Why there is no plan: where one can get to, and which rules stand in the way.

use crate::plans::Plans;
use crate::run::Run;
use cmodel_model::typed::{Constraint, Plan, Rule};
use cmodel_plan::graph::{Frontier, Graph};
use cmodel_results::{Blocked, Pick, Selection};
use cmodel_work::{ENOUGH, Result};
use std::sync::Arc;

/// More states than this are not listed.
const FEW: usize = 40;

fn shortest(plan: &Plan, selection: Selection, run: &Run) -> Result<Option<usize>> {
    let mut length = None;
    let _ = Plans::new(plan, Selection { pick: Pick::Shortest, ..selection }, run)?.on_graph().list(&mut |trace| {
        length = Some(trace.steps.len());
        ENOUGH
    })?;
    Ok(length)
}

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

/// `None` if there is a plan.
pub fn reachable(plan: &Plan, run: &Run) -> Result<Option<Blocked>> {
    if shortest(plan, run.question.selection, run)?.is_some() {
        return Ok(None);
    }
    let mut graph = Graph::new(plan, run.search_setup());
    Frontier::new(&graph).advance_to(&mut graph, run.question.selection.most_steps.unwrap_or(usize::MAX))?;
    let listed = if graph.size() <= FEW { graph.size() as u32 } else { 0 };
    let states = (0..listed).map(|state| graph.state(state)).collect();
    Ok(Some(Blocked { reachable: graph.size(), states, shortest: None, rules: Vec::new(), together: false }))
}

pub fn find_rules(blocked: &mut Blocked, plan: &Plan, run: &Run) -> Result<()> {
    if run.question.selection.most_steps.is_some() {
        blocked.shortest = shortest(plan, Selection::default(), run)?;
    }
    let mut rules = liftable(plan);
    let length = |lifted: &[Arc<Rule>]| shortest(&without(plan, lifted), run.question.selection, run);
    for rule in &rules {
        blocked.rules.extend(length(std::slice::from_ref(rule))?.map(|steps| (rule.clone(), steps)));
    }
    if !blocked.rules.is_empty() || rules.len() < 2 {
        return Ok(());
    }
    let Some(mut steps) = length(&rules)? else { return Ok(()) };
    for at in (0..rules.len()).rev() {
        let kept = rules.remove(at);
        match length(&rules)? {
            Some(still) => steps = still,
            None => rules.insert(at, kept),
        }
    }
    blocked.rules = rules.into_iter().map(|rule| (rule, steps)).collect();
    blocked.together = true;
    Ok(())
}
