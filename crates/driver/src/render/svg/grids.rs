//! Boards, and a model's variables as grids.

use super::{ACCENT, FAINT, Figure, INK, PALETTE, text_width};
use crate::render::values::{Grid, Shown, grids};
use cmodel_model::Puzzle;
use cmodel_model::balloon::{Board, Spot};
use cmodel_model::typed::{Body, Enum, Shorthand, Type};

/// A model's shown values. `shares` shades each cell by the share of the solutions that use it.
pub fn shown(puzzle: &Puzzle, shown: &dyn Fn(usize) -> Shown, shares: Option<&[f64]>) -> Figure {
    match (&puzzle.shorthand, &puzzle.body) {
        (Shorthand::Balloon(drawn), _) => board(drawn, shown, shares),
        (_, Body::Model(model)) => {
            let each = |grid: &Grid| {
                Figure::tiled(&[Figure::caption(&grid.name), cells(grid, &puzzle.enums, shown, shares)], 1, 4.0)
            };
            Figure::stacked(&grids(&model.shown, &puzzle.enums).iter().map(each).collect::<Vec<_>>())
        }
        _ => Figure::default(),
    }
}

/// What stands in a cell whose value is not forced.
fn open_cell(figure: &mut Figure, [x, y, width, height]: [f64; 4], share: Option<f64>) {
    figure.rectangle(
        [x, y, width, height],
        &format!(r#"fill="{ACCENT}" fill-opacity="{:.2}""#, 0.55 * share.unwrap_or(0.0)),
    );
    // Rounding must not make a share look like none or all.
    let percent = |share: f64| if share < 1.0 { (100.0 * share).clamp(1.0, 99.0) } else { 100.0 };
    figure.label(
        [x + width / 2.0, y + height / 2.0],
        11.0,
        INK,
        &share.map_or("?".to_owned(), |share| format!("{:.0}%", percent(share))),
    );
}

fn board(board: &Board, shown: &dyn Fn(usize) -> Shown, shares: Option<&[f64]>) -> Figure {
    const SIDE: f64 = 48.0;
    const MARGIN: f64 = 24.0;
    let mut figure = Figure::new(MARGIN + SIDE * board.width() as f64, MARGIN + SIDE * board.height() as f64);
    let middle = |index: usize| MARGIN + SIDE * (index as f64 + 0.5);
    board
        .row_levers
        .iter()
        .enumerate()
        .for_each(|(row, lever)| figure.label([10.0, middle(row)], 11.0, FAINT, &lever.to_string()));
    board
        .column_levers
        .iter()
        .enumerate()
        .for_each(|(column, lever)| figure.label([middle(column), 10.0], 11.0, FAINT, &lever.to_string()));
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

fn cells(grid: &Grid, enums: &[Enum], shown: &dyn Fn(usize) -> Shown, shares: Option<&[f64]>) -> Figure {
    const HEIGHT: f64 = 30.0;
    let word = |&(at, ty): &(usize, Type)| {
        shown(at).value().filter(|_| ty != Type::Bool || grid.axes.is_empty()).map(|value| ty.show(value, enums))
    };
    let names = |axis: Option<&_>, count: usize| -> Vec<String> {
        axis.filter(|_| grid.is_labelled()).map_or(Vec::new(), |&axis| {
            (0..count).map(|at| cmodel_model::typed::Axis::label(axis, at, enums)).collect()
        })
    };
    let (across, down) =
        (names(grid.axes.last(), grid.columns()), names(grid.axes.iter().rev().nth(1), grid.rows.len()));
    let widest =
        |words: &mut dyn Iterator<Item = String>| words.map(|word| text_width(&word, 14.0) + 10.0).fold(0.0, f64::max);
    let width = widest(&mut grid.rows.iter().flatten().filter_map(word).chain(across.clone())).max(HEIGHT);
    let (left, top) = (widest(&mut down.iter().cloned()), if across.is_empty() { 0.0 } else { 20.0 });
    let mut figure = Figure::new(left + width * grid.columns() as f64, top + HEIGHT * grid.rows.len() as f64);
    across
        .iter()
        .zip(0..)
        .for_each(|(name, column)| figure.label([left + width * (f64::from(column) + 0.5), 9.0], 12.0, INK, name));
    down.iter()
        .zip(0..)
        .for_each(|(name, row)| figure.label([left / 2.0, top + HEIGHT * (f64::from(row) + 0.5)], 12.0, INK, name));
    for (row, cells) in (0..).zip(&grid.rows) {
        for (column, cell) in (0..).zip(cells) {
            let frame = [left + width * f64::from(column), top + HEIGHT * f64::from(row), width, HEIGHT];
            let fill = match (cell.1, shown(cell.0).value()) {
                (Type::Bool, Some(1)) if !grid.axes.is_empty() => format!(r#"fill="{INK}""#),
                (Type::Enum(_), Some(member)) => {
                    format!(r#"fill="{}" fill-opacity="0.2""#, PALETTE[member as usize % 6])
                }
                _ => r#"fill="none""#.to_owned(),
            };
            figure.rectangle(frame, &format!(r#"{fill} stroke="{FAINT}""#));
            if shown(cell.0) == Shown::Unknown {
                open_cell(&mut figure, frame, shares.map(|shares| shares[cell.0]));
            }
            word(cell)
                .iter()
                .for_each(|word| figure.label([frame[0] + width / 2.0, frame[1] + HEIGHT / 2.0], 14.0, INK, word));
        }
    }
    figure
}
