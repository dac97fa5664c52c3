//! The advice on a board with no solution, in words and as JSON.

use super::drawing;
use crate::documents::{self, BoardRepair, NearestMiss};
use crate::draw::text::{Style, listed};
use crate::draw::values::Shown;
use cmodel_model::balloon::{Board, Spot};
use cmodel_model::diagnostic::plural;
use cmodel_model::put;
use cmodel_results::{BoardAdvice, Slip};
use std::mem::discriminant;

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
    for same in advice.slips.chunk_by(|a, b| discriminant(a) == discriminant(b)) {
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
        Slip::Count { lift, change } => {
            let amount = if change.abs() == 1 { "one".to_owned() } else { change.abs().to_string() };
            format!("{amount} {} of lift {lift}", if change > 0 { "more" } else { "fewer" })
        }
        Slip::Cell { cell } => format!("({}, {})", cell / board.width() + 1, cell % board.width() + 1),
    }
}

pub fn document(board: &Board, advice: &BoardAdvice) -> documents::BoardAdvice {
    let rows = |lifts: &[i64]| lifts.chunks(board.width()).map(<[i64]>::to_vec).collect();
    let place = |cell: usize| [cell / board.width() + 1, cell % board.width() + 1];
    let slip = |slip: &Slip| match *slip {
        Slip::OffCentre { top, left } => documents::Slip::OffCentre { row: top + 1, column: left + 1 },
        Slip::Kind { from, to } => documents::Slip::Grade { from, to },
        Slip::Lift { from, to } => documents::Slip::Lift { from, to },
        Slip::Count { lift, change } => documents::Slip::Count { lift, change },
        Slip::Cell { cell } => documents::Slip::Cell { row: place(cell)[0], column: place(cell)[1] },
    };
    let nearest =
        |lifts: &Vec<i64>| NearestMiss { cell: rows(lifts), torques: board.torques(lifts).map(|torque| torque as i64) };
    let repair = |(lifts, moved): &(Vec<i64>, Vec<usize>)| BoardRepair {
        cell: rows(lifts),
        moved: moved.iter().copied().map(place).collect(),
    };
    documents::BoardAdvice {
        nearest: advice.nearest.as_ref().map(nearest),
        repair: advice.repair.as_ref().map(repair),
        slips: advice.slips.iter().map(slip).collect(),
    }
}
