//! A balloon board as text, and what is wrong with one, in a player's words.

use super::values::Shown;
use super::{Cell, DIM, Style, listed};
use cmodel_model::balloon::{Board, Spot};
use cmodel_model::diagnostic::plural;

const COLOURS: [&str; 6] = ["1;31", "1;32", "1;36", "1;33", "1;35", "1;34"];

/// The drawing reads back as an answer.
pub fn text(board: &Board, style: Style, shown: &dyn Fn(usize) -> Shown) -> String {
    let cell = |at: usize| {
        shown(at).cell(|lift| match lift {
            0 => (if board.spots[at] == Spot::Blocked { "#" } else { "." }.to_owned(), DIM),
            lift => (lift.to_string(), COLOURS[lift.rem_euclid(6) as usize]),
        })
    };
    let row = |row: usize| (0..board.width()).map(|column| cell(row * board.width() + column)).collect();
    style.table(&(0..board.height()).map(row).collect::<Vec<Vec<Cell>>>(), "", " ", |_| false)
}

/// `12 up and 18 right`, rows first. Nothing for an axis within the tolerance.
pub fn tilt(board: &Board, lifts: &[i64]) -> String {
    let axes = board.torques(lifts).into_iter().zip([["up", "down"], ["left", "right"]]);
    let tilted = axes.filter(|(torque, _)| torque.unsigned_abs() > board.tolerance as u128);
    listed(
        &tilted
            .map(|(torque, ways)| format!("{} {}", torque.unsigned_abs(), ways[usize::from(torque > 0)]))
            .collect::<Vec<_>>(),
        "and",
    )
}

/// The tilt, and what of the stock is missing or too much.
pub fn faults(board: &Board, lifts: &[i64]) -> Vec<String> {
    let mut used = std::collections::BTreeMap::new();
    lifts.iter().filter(|&&lift| lift != 0).for_each(|&lift| used.entry(lift).or_insert((0, 0, 0)).0 += 1);
    for stock in &board.stock {
        let entry = used.entry(stock.lift).or_insert((0, 0, 0));
        (entry.1, entry.2) = (stock.least, stock.most);
    }
    let balloons = |gap: &dyn Fn((i64, i64, i64)) -> i64| {
        let kinds = used.iter().rev().filter(|(_, counts)| gap(**counts) > 0);
        listed(
            &kinds
                .map(|(lift, counts)| format!("{} of lift {lift}", plural(gap(*counts), "balloon")))
                .collect::<Vec<_>>(),
            "and",
        )
    };
    let parts = [
        ("The board tilts", tilt(board, lifts)),
        ("Still to place:", balloons(&|(used, least, _)| least - used)),
        ("Not in the stock:", balloons(&|(used, _, most)| used - most)),
    ];
    parts.iter().filter(|part| !part.1.is_empty()).map(|(lead, what)| format!("{lead} {what}.")).collect()
}
