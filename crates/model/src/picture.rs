//! How a file says that it is drawn. Every expression here follows from the shown values, or from a plan's state.

use crate::expr::Expr;
use crate::typed::{Axis, Type};

#[derive(Clone, Debug)]
pub enum Picture {
    Grid(Box<Layers>),
    Bars(Vec<Bar>),
    Map(Map),
}

/// A value to draw.
#[derive(Clone, Copy, Debug)]
pub struct Datum {
    pub expr: Expr,
    pub ty: Type,
    /// Whether it is part of the question rather than of the answer.
    pub is_given: bool,
}

/// A value or nothing for each cell, row by row. Empty if the file leaves the layer out.
pub type Layer = Vec<Option<Datum>>;

#[derive(Clone, Debug, Default)]
pub struct Layers {
    pub rows: usize,
    pub columns: usize,
    pub numbers: Layer,
    /// The values of `numbers` that are not written.
    pub blank: Vec<i64>,
    pub shade: Layer,
    pub circles: Layer,
    pub rooms: Layer,
    pub cages: Layer,
    pub corners: Layer,
    pub sums_across: Layer,
    pub sums_down: Layer,
    pub lines: Option<Lines>,
    /// For each row; or empty.
    pub row_notes: Vec<Vec<Datum>>,
    pub column_notes: Vec<Vec<Datum>>,
}

/// How many strokes join each pair of neighbouring points.
#[derive(Clone, Debug)]
pub struct Lines {
    pub across: Layer,
    pub down: Layer,
    /// Whether the points are the cells' corners rather than their centres.
    pub join_corners: bool,
}

#[derive(Clone, Debug)]
pub struct Bar {
    pub start: Datum,
    pub length: Datum,
    pub row: Datum,
    pub label: Option<Datum>,
}

/// Stops, each with a line to its next.
#[derive(Clone, Debug)]
pub struct Map {
    pub next: Vec<Datum>,
    /// What names the stops.
    pub axis: Axis,
    /// The position of the stop from which routes set out.
    pub depot: Option<usize>,
    pub places: Places,
}

#[derive(Clone, Debug)]
pub enum Places {
    Points(Vec<[f64; 2]>),
    /// Row by row.
    Distances(Vec<f64>),
}

impl Picture {
    /// The layers that have a place for each cell, and so can show clues.
    pub fn cell_layers_mut(&mut self) -> Vec<&mut Layer> {
        let Picture::Grid(grid) = self else { return Vec::new() };
        let Layers { numbers, shade, circles, rooms, cages, corners, sums_across, sums_down, .. } = &mut **grid;
        vec![numbers, shade, circles, rooms, cages, corners, sums_across, sums_down]
    }

    pub fn exprs(&self) -> Vec<Expr> {
        let data: Vec<Datum> = match self {
            Picture::Bars(bars) => {
                bars.iter().flat_map(|bar| [bar.start, bar.length, bar.row].into_iter().chain(bar.label)).collect()
            }
            Picture::Map(map) => map.next.clone(),
            Picture::Grid(grid) => {
                let Layers { numbers, shade, circles, rooms, cages, corners, sums_across, sums_down, .. } = &**grid;
                let lines = grid.lines.iter().flat_map(|lines| [&lines.across, &lines.down]);
                let layers =
                    [numbers, shade, circles, rooms, cages, corners, sums_across, sums_down].into_iter().chain(lines);
                layers
                    .flatten()
                    .flatten()
                    .chain(grid.row_notes.iter().chain(&grid.column_notes).flatten())
                    .copied()
                    .collect()
            }
        };
        data.into_iter().map(|datum| datum.expr).collect()
    }
}
