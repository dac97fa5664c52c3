//! A board as text and as a picture, a drawn answer, and what is wrong with one in a player's words.

use crate::draw::figure::{ACCENT, FAINT, Figure, PALETTE};
use crate::draw::grids::open_cell;
use crate::draw::text::{Cell, DIM, Style, listed};
use crate::draw::values::Shown;
use cmodel_model::balloon::{Board, Spot};
use cmodel_model::diagnostic::{Result, error, plural};
use cmodel_model::drawing::{Field, bare_fields, spot};
use cmodel_model::source::{Sources, Span};
use std::collections::BTreeMap;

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

pub fn figure(board: &Board, shown: &dyn Fn(usize) -> Shown, shares: Option<&[f64]>) -> Figure {
    const SIDE: f64 = 48.0;
    const MARGIN: f64 = 24.0;
    let mut figure = Figure::new(MARGIN + SIDE * board.width() as f64, MARGIN + SIDE * board.height() as f64);
    let middle = |index: usize| MARGIN + SIDE * (index as f64 + 0.5);
    for (row, lever) in board.row_levers.iter().enumerate() {
        figure.label([10.0, middle(row)], 11.0, FAINT, &lever.to_string());
    }
    for (column, lever) in board.column_levers.iter().enumerate() {
        figure.label([middle(column), 10.0], 11.0, FAINT, &lever.to_string());
    }
    for (at, &spot) in board.spots.iter().enumerate() {
        let [x, y] = [middle(at % board.width()), middle(at / board.width())];
        let frame = [x - 22.0, y - 22.0, 44.0, 44.0];
        let fill = if spot == Spot::Blocked { "#52606d" } else { "#f0f4f8" };
        let stroke = if matches!(shown(at), Shown::Marked(_)) { ACCENT } else { "none" };
        figure.rectangle(frame, &format!(r#"rx="4" fill="{fill}" stroke="{stroke}" stroke-width="3""#));
        match shown(at).value() {
            None => open_cell(&mut figure, frame, shares.map(|shares| shares[at])),
            Some(0) => {}
            Some(lift) => {
                figure.disc([x, y], 12.0 + lift.min(8) as f64, PALETTE[lift.rem_euclid(6) as usize]);
                figure.label([x, y], (56.0 / (lift.ilog10() + 1) as f64).min(17.0), "#fff", &lift.to_string());
            }
        }
    }
    figure
}

pub fn read(board: &Board, sources: &Sources, file: Span) -> Result<Vec<i64>> {
    let rows = bare_fields(sources, file)?;
    if (rows.len(), rows[0].len()) != (board.height(), board.width()) {
        let message = format!("this drawing has {} of {}", plural(rows.len(), "row"), plural(rows[0].len(), "cell"));
        return Err(error(rows[0][0].span, message).help(format!(
            "draw the whole board: {} of {}",
            plural(board.height(), "row"),
            board.width()
        )));
    }
    let lift = |field: &Field| match field.text.as_str() {
        "0" => Ok(0),
        _ => spot(field).map(|spot| if let Spot::Placed(lift) = spot { lift } else { 0 }),
    };
    rows.iter().flatten().map(lift).collect()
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
    // For each lift: how many more are placed than the stock has at least, and than it has at most.
    let mut surplus: BTreeMap<i64, (i64, i64)> =
        board.stock.iter().map(|stock| (stock.lift, (-stock.least, -stock.most))).collect();
    for &lift in lifts.iter().filter(|&&lift| lift != 0) {
        let (over_least, over_most) = surplus.entry(lift).or_default();
        *over_least += 1;
        *over_most += 1;
    }
    let balloons = |count: fn(&(i64, i64)) -> i64| {
        let kinds = surplus.iter().rev().filter(|(_, surplus)| count(surplus) > 0);
        let words = kinds.map(|(lift, surplus)| format!("{} of lift {lift}", plural(count(surplus), "balloon")));
        listed(&words.collect::<Vec<_>>(), "and")
    };
    let parts = [
        ("The board tilts", tilt(board, lifts)),
        ("Still to place:", balloons(|&(over_least, _)| -over_least)),
        ("Not in the stock:", balloons(|&(_, over_most)| over_most)),
    ];
    parts.iter().filter(|part| !part.1.is_empty()).map(|(lead, what)| format!("{lead} {what}.")).collect()
}
