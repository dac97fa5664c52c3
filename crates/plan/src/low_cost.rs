//! Looks among the states that can be reached for a step that only its cost rules out.

use crate::setup::Setup;
use crate::space::Space;
use cmodel_model::typed::Plan;
use cmodel_work::Result;

/// How many states the search may meet, and how many steps it may try.
const MOST_STATES: usize = 1_000_000;
const MOST_STEPS: usize = 20_000_000;

/// A step whose cost is too low.
pub struct LowCost {
    pub action: usize,
    /// The state's cells, then the action's choices.
    pub cells: Vec<i64>,
}

pub enum Search {
    /// One of the nearest to the start.
    Reached(LowCost),
    NeverReached,
    TooManyStates,
}

/// Breadth first, without the conditions that [`Action::cost_floor`](cmodel_model::typed::Action::cost_floor) names.
pub fn search(plan: &Plan, setup: Setup) -> Result<Search> {
    let mut relaxed = plan.clone();
    for action in &mut relaxed.actions {
        if let Some(floor) = action.cost_floor.take() {
            action.when.remove(floor);
            action.written_conditions -= 1;
        }
    }
    let mut space = Space::new(&relaxed, setup);
    let mut edges = Vec::new();
    let mut steps = 0;
    let mut state = 0;
    while (state as usize) < space.size() {
        if space.size() > MOST_STATES || steps > MOST_STEPS {
            return Ok(Search::TooManyStates);
        }
        space.fit(0)?;
        edges.clear();
        space.expand(state, &mut edges)?;
        if let Some(edge) = edges.iter().find(|edge| space.cost(edge.label) < plan.least_cost) {
            let step = &space.labels[edge.label as usize].0;
            let mut cells = Vec::new();
            space.unpack(state, &mut cells);
            cells.extend(&step.choices);
            return Ok(Search::Reached(LowCost { action: step.action, cells }));
        }
        steps += edges.len();
        state += 1;
    }
    Ok(Search::NeverReached)
}
