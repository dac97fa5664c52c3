//! The best plan by Dijkstra's algorithm, with nothing but the checker to say what a step does. It is slow, and serves
//! as a second opinion on the grounding, the bounds and the encodings that the other searches use.

use cmodel_model::check::PlanChecker;
use cmodel_model::domain::Domain;
use cmodel_model::typed::{Plan, Step};
use cmodel_results::{Pick, Selection};
use cmodel_work::{Context, Result, Stop, Ticks, declined};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

const TICKS_PER_EXPRESSION: Ticks = 3;
const TICKS_PER_STEP: Ticks = 100;
/// What a state takes beside its cells.
const BYTES_PER_STATE: usize = 200;

type State = Rc<[i64]>;

/// What is to be least, and what breaks its ties.
type Weight = [i128; 2];

/// The least weight that a state has been reached with, and the way there.
type Arrival = (Weight, Option<(State, Step)>);

/// Moves on to the next combination, and says whether there is one.
fn advance(choices: &mut [i64], domains: &[Domain]) -> bool {
    for (choice, domain) in choices.iter_mut().zip(domains) {
        if let Some(next) = choice.checked_add(1).and_then(|next| domain.at_least(next)) {
            *choice = next;
            return true;
        }
        *choice = domain.lo();
    }
    false
}

fn way_to<'a>(mut state: &'a State, arrivals: &'a FxHashMap<State, Arrival>) -> Vec<Step> {
    let mut steps = Vec::new();
    while let Some((parent, step)) = &arrivals[state].1 {
        steps.push(step.clone());
        state = parent;
    }
    steps.reverse();
    steps
}

pub fn best(plan: &Plan, selection: Selection, context: &Context) -> Result<Option<Vec<Step>>> {
    let counts_steps = selection.pick == Pick::Shortest || !plan.has_costs;
    if selection.least_steps > 0 || selection.most_steps.is_some() && !counts_steps {
        return declined("the plain search takes no such bounds on the steps");
    }
    let mut checker = PlanChecker::new(plan);
    if checker.allowed(&plan.start).is_err() {
        return Ok(None);
    }
    let effort_per_step =
        TICKS_PER_STEP + TICKS_PER_EXPRESSION * (plan.exprs.size() / plan.actions.len().max(1)) as Ticks;
    let most_states = context.resources.memory / (BYTES_PER_STATE + 8 * plan.start.len());
    let start: State = plan.start[..].into();
    let mut arrivals: FxHashMap<State, Arrival> = FxHashMap::from_iter([(start.clone(), ([0, 0], None))]);
    let mut open = BinaryHeap::from([Reverse(([0, 0], start))]);
    while let Some(Reverse((weight, state))) = open.pop() {
        if weight > arrivals[&state].0 {
            continue;
        } else if selection.most_steps.is_some_and(|most| weight[0] > most as i128) {
            break;
        } else if checker.is_goal(&state) {
            return Ok(Some(way_to(&state, &arrivals)));
        } else if arrivals.len() > most_states {
            return Err(Stop::OutOfMemory);
        }
        for (action, written) in plan.actions.iter().enumerate() {
            let domains = &written.choices.domains;
            if domains.iter().any(Domain::is_empty) {
                continue;
            }
            let mut step = Step { action, choices: domains.iter().map(Domain::lo).collect() };
            loop {
                context.check_interrupt()?;
                context.resources.allowance.spend(effort_per_step)?;
                if let Ok((next, cost)) = checker.apply(&state, &step) {
                    let added: Weight = if counts_steps { [1, cost.into()] } else { [cost.into(), 1] };
                    let total = [weight[0] + added[0], weight[1] + added[1]];
                    if arrivals.get(&next[..]).is_none_or(|known| total < known.0) && checker.allowed(&next).is_ok() {
                        let next: State = next.into();
                        arrivals.insert(next.clone(), (total, Some((state.clone(), step.clone()))));
                        open.push(Reverse((total, next)));
                    }
                }
                if !advance(&mut step.choices, domains) {
                    break;
                }
            }
        }
    }
    Ok(None)
}
