//! The advice on a board with no solution, in words and as JSON.

use super::drawing;
use crate::draw::text::{Style, listed};
use crate::draw::values::Shown;
use cmodel_model::balloon::{Board, Spot};
use cmodel_model::diagnostic::plural;
use cmodel_model::put;
use cmodel_results::{BoardAdvice, Slip};
use serde_json::{Value, json};

pub fn text(board: &Board, style: Style, advice: &BoardAdvice, is_finished: bool) -> String {
    let mut text = String::new();
    let drawn = |shown: &dyn Fn(usize) -> Shown| {
        drawing::text(board, style, shown).lines().map(|line| format!("  {line}\n")).collect::<String>()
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
            drawing::tilt(board, lifts),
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

pub fn json(board: &Board, advice: &BoardAdvice) -> Value {
    let cells = |lifts: &[i64]| json!(lifts.chunks(board.width()).collect::<Vec<_>>());
    let places = |moved: &[usize]| {
        moved.iter().map(|cell| json!([cell / board.width() + 1, cell % board.width() + 1])).collect::<Value>()
    };
    let tilt = |lifts: &[i64]| board.torques(lifts).map(|torque| torque as i64);
    let nearest = advice.nearest.as_ref().map(|lifts| json!({"cell": cells(lifts), "torques": tilt(lifts)}));
    let repair = advice.repair.as_ref().map(|(lifts, moved)| json!({"cell": cells(lifts), "move": places(moved)}));
    let slips: Value = advice.slips.iter().map(|&slip| slip_json(board, slip)).collect();
    json!({"nearest": nearest, "repair": repair, "slips": slips})
}
