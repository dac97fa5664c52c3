//! What `explain` found, for someone who has never heard of a solver.

use super::solution::{bound, state_json};
use super::{plan, rules};
use crate::documents;
use crate::draw::json::Shapes;
use crate::draw::text::Style;
use crate::kinds::balloon::advice;
use cmodel_model::balloon::Board;
use cmodel_model::diagnostic::plural;
use cmodel_model::limits::grouped;
use cmodel_model::typed::{Body, Constraint, Plan};
use cmodel_model::{Puzzle, Shorthand, put};
use cmodel_results::{Blocked, BoardAdvice, Conflict, Explanation, Selection};

/// Without `is_finished`, the explanation was cut short.
pub fn text(
    puzzle: &Puzzle,
    style: Style,
    explanation: &Explanation,
    selection: &Selection,
    is_finished: bool,
) -> String {
    match (explanation, &puzzle.body) {
        (Explanation::Model(conflict), _) => {
            let advice =
                advice_on(puzzle, conflict).map(|(board, found)| advice::text(board, style, found, is_finished));
            conflict_text(puzzle, style, &conflict.constraints, conflict.is_minimal, is_finished)
                + &advice.unwrap_or_default()
        }
        (Explanation::Plan(blocked), Body::Plan(plan)) => {
            blocked_text((puzzle, plan), style, blocked, selection, is_finished)
        }
        (Explanation::Plan(_), Body::Model(_)) => String::new(),
    }
}

fn advice_on<'a>(puzzle: &'a Puzzle, conflict: &'a Conflict) -> Option<(&'a Board, &'a BoardAdvice)> {
    let Shorthand::Balloon(board) = &puzzle.shorthand else { return None };
    Some((board, conflict.advice.as_ref()?))
}

fn conflict_text(
    puzzle: &Puzzle,
    style: Style,
    conflict: &[Constraint],
    is_minimal: bool,
    is_finished: bool,
) -> String {
    let cited = rules::all_text(puzzle, style, conflict);
    match (conflict.len(), is_minimal) {
        (0, _) => "There is no solution, because some variable's domain has no value at all.\n".to_owned(),
        (1, _) => format!("There is no solution, because this rule can't hold:\n\n{cited}"),
        (count, true) => format!(
            "There is no solution, because these {count} rules can't all hold:\n\n{cited}\nWithout any one of them, the others can.\n"
        ),
        (count, false) if is_finished => format!(
            "There is no solution, because these {count} rules can't all hold:\n\n{cited}\nFewer may be enough: some are listed because they bound a variable that has no domain.\n"
        ),
        (count, false) => format!(
            "There is no solution, because these {count} rules can't all hold:\n\n{cited}\nThis list is not minimal: the search was stopped, and fewer may be enough.\n"
        ),
    }
}

fn blocked_text(
    (puzzle, plan): (&Puzzle, &Plan),
    style: Style,
    blocked: &Blocked,
    selection: &Selection,
    is_finished: bool,
) -> String {
    let mut text = format!("There is no plan{}. ", bound(selection));
    put!(
        text,
        "{}",
        blocked.shortest.map_or(String::new(), |steps| format!("The shortest plan takes {}. ", plural(steps, "step")))
    );
    let within = if selection.most_steps.is_some() { " in so many steps" } else { "" };
    match blocked.reachable {
        0 => text += "The start itself breaks a rule.\n",
        1 => put!(text, "Only the start can be reached{within}.\n"),
        states if selection.least_steps > 0 => put!(text, "{} states can be reached{within}.\n", grouped(states)),
        states => put!(text, "{} states can be reached{within}, and none of them is the goal.\n", grouped(states)),
    }
    if !blocked.states.is_empty() {
        put!(text, "\n{}", plan::states(puzzle, plan, style, &blocked.states));
    }
    text += match (blocked.rules.len(), blocked.together) {
        (0, _) if is_finished && selection.most_steps.is_none() => {
            "\nLifting the rules would not help: the actions themselves don't lead there.\n"
        }
        (0, _) => "",
        (1, _) => "\nWithout this rule there would be a plan:\n\n",
        (_, false) => "\nWithout any one of these rules there would be a plan:\n\n",
        (_, true) => "\nNo one rule is to blame, but without all of these there would be a plan:\n\n",
    };
    for (rule, steps) in &blocked.rules {
        put!(text, "{}  (then {})\n", rules::text(puzzle, style, rule, "").trim_end(), plural(steps, "step"));
    }
    text + if is_finished { "" } else { "\nThe search was stopped before every rule was tried.\n" }
}

pub fn document(puzzle: &Puzzle, explanation: &Explanation, is_finished: bool) -> documents::Explanation {
    match explanation {
        Explanation::Model(conflict) => documents::Explanation::Conflict {
            conflict: rules::all_cited(puzzle, &conflict.constraints),
            minimal: conflict.is_minimal,
            complete: is_finished,
            advice: advice_on(puzzle, conflict).map(|(board, found)| advice::document(board, found)),
        },
        Explanation::Plan(blocked) => {
            let shapes = Shapes::new(puzzle);
            let states = blocked.states.iter().map(|state| state_json(puzzle, &shapes, state));
            documents::Explanation::Blocked {
                conflict: blocked.rules.iter().map(|(rule, _)| rules::cited_rule(puzzle, rule)).collect(),
                together: blocked.together,
                reachable: blocked.reachable,
                states: (blocked.states.len() == blocked.reachable).then(|| states.collect()),
                shortest: blocked.shortest,
                complete: is_finished,
            }
        }
    }
}
