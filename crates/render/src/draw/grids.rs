//! A model's variables as pictures of grids.

use super::figure::{ACCENT, FAINT, Figure, INK, PALETTE, text_width};
use super::values::{Grid, Shown, grids};
use cmodel_model::typed::{Enum, Item, Type};

/// `shares` shades each cell by the share of the solutions that use it.
pub fn figure(items: &[Item], enums: &[Enum], shown: &dyn Fn(usize) -> Shown, shares: Option<&[f64]>) -> Figure {
    let each = |grid: &Grid| Figure::tiled(&[Figure::caption(&grid.name), cells(grid, enums, shown, shares)], 1, 4.0);
    Figure::stacked(&grids(items, enums).iter().map(each).collect::<Vec<_>>())
}

/// What stands in a cell whose value is not forced.
pub fn open_cell(figure: &mut Figure, [x, y, width, height]: [f64; 4], share: Option<f64>) {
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
    let across = names(grid.axes.last(), grid.columns());
    let down = names(grid.axes.iter().rev().nth(1), grid.rows.len());
    let widest =
        |words: &mut dyn Iterator<Item = String>| words.map(|word| text_width(&word, 14.0) + 10.0).fold(0.0, f64::max);
    let width = widest(&mut grid.rows.iter().flatten().filter_map(word).chain(across.clone())).max(HEIGHT);
    let left = widest(&mut down.iter().cloned());
    let top = if across.is_empty() { 0.0 } else { 20.0 };
    let mut figure = Figure::new(left + width * grid.columns() as f64, top + HEIGHT * grid.rows.len() as f64);
    for (name, column) in across.iter().zip(0..) {
        figure.label([left + width * (f64::from(column) + 0.5), 9.0], 12.0, INK, name);
    }
    for (name, row) in down.iter().zip(0..) {
        figure.label([left / 2.0, top + HEIGHT * (f64::from(row) + 0.5)], 12.0, INK, name);
    }
    for (row, cells) in (0..).zip(&grid.rows) {
        for (column, cell) in (0..).zip(cells) {
            let frame = [left + width * f64::from(column), top + HEIGHT * f64::from(row), width, HEIGHT];
            let fill = match (cell.1.when_defined(), shown(cell.0).value().filter(|&value| !cell.1.is_null(value))) {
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
            for word in word(cell).iter() {
                figure.label([frame[0] + width / 2.0, frame[1] + HEIGHT / 2.0], 14.0, INK, word);
            }
        }
    }
    figure
}
