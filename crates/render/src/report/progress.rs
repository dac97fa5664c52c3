//! How far the work has got, in a few words.

use cmodel_model::diagnostic::plural;
use cmodel_model::limits::grouped;
use cmodel_work::Ticks;
use cmodel_work::progress::{Activity, Bulk, Proved};

pub fn activity(activity: &Activity) -> String {
    match activity {
        Activity::Layer { done, of, states } => format!("level {done} of {of}, {} states", grouped(states)),
        Activity::States(states) => format!("{} states", grouped(states)),
        Activity::BestPlan(cost) => format!("best so far: {cost}"),
        Activity::BestSolution { scores, bound } => {
            format!("best so far: {}, bound {bound}", scores.join(" then "))
        }
        Activity::Conflict(constraints) => format!("a conflict of {}", plural(constraints, "constraint")),
        Activity::Clues(clues) => format!("unique with {}", plural(clues, "clue")),
        Activity::Verifying => "verifying".to_owned(),
    }
}

pub fn proved(proved: &Proved) -> String {
    match proved {
        Proved::NoPlanWithin { steps } => format!("no plan within {}", plural(steps, "step")),
        Proved::NoPlanCheaperThan(cost) => format!("no plan costs less than {cost}"),
        Proved::NoGoalAmong { states } => format!("no goal among {} states", grouped(states)),
    }
}

/// What made a search too large, and what could make it smaller.
pub fn advice(bulk: &Bulk, activity: Option<&Activity>) -> String {
    let name = &bulk.name;
    let values = grouped(bulk.values);
    let size = match bulk.cells {
        1 => format!("{values} values"),
        cells => format!("{} cells of up to {values} values", grouped(cells)),
    };
    let extent = match activity {
        Some(Activity::States(states)) => format!("the search met {}, and ", plural(grouped(states), "state")),
        _ => String::new(),
    };
    let remedy = if bulk.is_state {
        "try: a smaller size first, or a `when` that rules out needless steps"
    } else if bulk.cells == 1 {
        "try: a narrower domain"
    } else {
        "try: a smaller size first, or constraints that fix what can be chosen freely, such as the order of parts that are alike"
    };
    format!("too large: {extent}most choices are in `{name}`, which has {size}\n{remedy}")
}

/// Each method's share of the counted effort, the largest first: `huub 71%, cores 29%, of 1,200,000 ticks`.
pub fn effort(by_method: &[(&str, Ticks)]) -> Option<String> {
    let total: u128 = by_method.iter().map(|&(_, spent)| u128::from(spent)).sum();
    let mut sorted = by_method.to_vec();
    sorted.sort_by_key(|&(_, spent)| std::cmp::Reverse(spent));
    let share = |&(method, spent): &(&str, Ticks)| format!("{method} {:.0}%, ", 100.0 * spent as f64 / total as f64);
    (total > 0).then(|| format!("{}of {} ticks", sorted.iter().map(share).collect::<String>(), grouped(total)))
}
