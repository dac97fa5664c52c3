//! What `explain` found, for someone who has never heard of a solver.

use super::json::Shapes;
use super::values::Shown;
use super::{Style, board, listed, plan, rules};
use crate::insight::Explanation;
use crate::insight::blocked::Blocked;
use crate::insight::conflict::Mus;
use crate::insight::slips::{Advice, Slip};
use crate::question::Selection;
use cmodel_model::balloon::{Board, Spot};
use cmodel_model::diagnostic::plural;
use cmodel_model::limits::grouped;
use cmodel_model::typed::{Body, Plan, Shorthand};
use cmodel_model::{Puzzle, put};
use serde_json::{Value, json};

/// ` within 10 steps`, ` of exactly 13 steps`, or nothing.
pub fn bound(selection: &Selection) -> String {
    match selection.most_steps {
        Some(most) if most > 0 && most == selection.least_steps => format!(" of exactly {}", plural(most, "step")),
        Some(most) => format!(" within {}", plural(most, "step")),
        None => String::new(),
    }
}

/// Without `is_finished`, the explanation was cut short.
pub fn text(
    puzzle: &Puzzle,
    style: Style,
    explanation: &Explanation,
    selection: &Selection,
    is_finished: bool,
) -> String {
    match (explanation, &puzzle.body, &puzzle.shorthand) {
        (Explanation::Model(conflict, advice), _, Shorthand::Balloon(board)) => {
            conflict_text(puzzle, style, conflict) + &advice_text(board, style, advice, is_finished)
        }
        (Explanation::Model(conflict, _), ..) => conflict_text(puzzle, style, conflict),
        (Explanation::Plan(blocked), Body::Plan(plan), _) => {
            blocked_text((puzzle, plan), style, blocked, selection, is_finished)
        }
        _ => String::new(),
    }
}

fn conflict_text(puzzle: &Puzzle, style: Style, conflict: &Mus) -> String {
    let cited = rules::all_text(puzzle, style, conflict.constraints());
    match (conflict.constraints().count(), conflict.is_minimal) {
        (0, _) => "There is no solution, because some variable's domain has no value at all.\n".to_owned(),
        (1, _) => format!("There is no solution, because this rule can't hold:\n\n{cited}"),
        (count, true) => format!(
            "There is no solution, because these {count} rules can't all hold:\n\n{cited}\nWithout any one of them, the others can.\n"
        ),
        (count, false) => format!(
            "There is no solution, because these {count} rules can't all hold:\n\n{cited}\nThis list is not minimal: the search was stopped, and fewer may be enough.\n"
        ),
    }
}

fn advice_text(board: &Board, style: Style, advice: &Advice, is_finished: bool) -> String {
    let mut text = String::new();
    let drawn = |shown: &dyn Fn(usize) -> Shown| {
        board::text(board, style, shown).lines().map(|line| format!("  {line}\n")).collect::<String>()
    };
    if let Some((lifts, moved)) = &advice.repair {
        let places: Vec<String> = moved.iter().map(|&cell| format!("the one in {}", board.place(cell))).collect();
        let shown = |at: usize| if moved.contains(&at) { Shown::Marked(lifts[at]) } else { Shown::Value(lifts[at]) };
        put!(
            text,
            "\nMove {}, the fewest that will do: {}. One way to finish then:\n\n{}",
            plural(moved.len(), "balloon"),
            listed(&places, "and"),
            drawn(&shown)
        );
    }
    let usable = board.spots.iter().filter(|&&spot| spot != Spot::Blocked).count();
    let balloons = board.stock.iter().map(|stock| i128::from(stock.least)).sum::<i128>();
    if let Some(lifts) = &advice.nearest {
        put!(
            text,
            "\nThe nearest miss tilts {}:\n\n{}",
            board::tilt(board, lifts),
            drawn(&|at| Shown::Value(lifts[at]))
        );
    } else if balloons > usable as i128 {
        put!(text, "\nThere are {}, but only {}.\n", plural(balloons, "balloon"), plural(usable, "usable cell"));
    }
    if !advice.slips.is_empty() {
        text += "\nAny one of these slips would explain it:\n\n";
    } else if is_finished && advice.repair.is_none() && !board.has_extras {
        text += "\nNo single slip in a lift, a count or a cell explains it.\n";
    }
    for same in advice.slips.chunk_by(|a, b| slip_json(board, *a)["kind"] == slip_json(board, *b)["kind"]) {
        let ways = listed(&same.iter().map(|&slip| slip_words(board, slip)).collect::<Vec<_>>(), "or");
        text += &match same[0] {
            Slip::OffCentre { .. } => format!("  - The level only looks 4x4, and sits in the {ways} of a 5x5 board.\n"),
            Slip::Kind { .. } => "  - The balloons of lift 4 are the game's grade 4, which lifts 6.\n".to_owned(),
            Slip::Lift { .. } => format!("  - One balloon has another lift: {ways}.\n"),
            Slip::Count { .. } => format!("  - One count is off: {ways}.\n"),
            Slip::Cell { .. } => format!("  - One blocked cell is usable, by (row, column): {ways}.\n"),
        };
    }
    text
}

fn slip_words(board: &Board, slip: Slip) -> String {
    match slip {
        Slip::OffCentre { top, left } => format!("{} {}", ["top", "bottom"][top], ["left", "right"][left]),
        Slip::Kind { from, to } | Slip::Lift { from, to } => format!("a {from} is a {to}"),
        Slip::Count { lift, more } => format!("one {} of lift {lift}", if more { "more" } else { "fewer" }),
        Slip::Cell { cell } => format!("({}, {})", cell / board.width() + 1, cell % board.width() + 1),
    }
}

fn slip_json(board: &Board, slip: Slip) -> Value {
    match slip {
        Slip::OffCentre { top, left } => json!({"kind": "off_centre", "row": top + 1, "column": left + 1}),
        Slip::Kind { from, to } => json!({"kind": "grade", "from": from, "to": to}),
        Slip::Lift { from, to } => json!({"kind": "lift", "from": from, "to": to}),
        Slip::Count { lift, more } => json!({"kind": "count", "lift": lift, "change": if more { 1 } else { -1 }}),
        Slip::Cell { cell } => {
            json!({"kind": "cell", "row": cell / board.width() + 1, "column": cell % board.width() + 1})
        }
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

pub fn json(puzzle: &Puzzle, explanation: &Explanation, is_finished: bool) -> Value {
    let shapes = Shapes::new(puzzle);
    match explanation {
        Explanation::Model(conflict, advice) => {
            let cited: Vec<Value> =
                conflict.constraints().map(|cited| rules::json(puzzle, &cited.rule, &cited.instance)).collect();
            let mut all = json!({"conflict": cited, "minimal": conflict.is_minimal, "complete": is_finished});
            if let Shorthand::Balloon(board) = &puzzle.shorthand {
                let cells = |lifts: &[i64]| json!(lifts.chunks(board.width()).collect::<Vec<_>>());
                let places = |moved: &[usize]| {
                    json!(
                        moved
                            .iter()
                            .map(|cell| [cell / board.width() + 1, cell % board.width() + 1])
                            .collect::<Vec<_>>()
                    )
                };
                let tilt = |lifts: &[i64]| board.torques(lifts).map(|torque| torque as i64);
                all["nearest"] =
                    json!(advice.nearest.as_ref().map(|lifts| json!({"cell": cells(lifts), "torques": tilt(lifts)})));
                all["repair"] = json!(
                    advice.repair.as_ref().map(|(lifts, moved)| json!({"cell": cells(lifts), "move": places(moved)}))
                );
                all["slips"] = advice.slips.iter().map(|&slip| slip_json(board, slip)).collect();
            }
            all
        }
        Explanation::Plan(blocked) => json!({
            "conflict": blocked.rules.iter().map(|(rule, _)| rules::json(puzzle, rule, "")).collect::<Value>(),
            "together": blocked.together,
            "reachable": blocked.reachable,
            "states": (blocked.states.len() == blocked.reachable).then(|| blocked.states.iter().map(|state| shapes.state(state)).collect::<Value>()),
            "shortest": blocked.shortest,
            "complete": is_finished,
        }),
    }
}
