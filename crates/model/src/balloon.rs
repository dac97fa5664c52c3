//! A balloon puzzle in its own terms, and the model with one integer for each cell that it is shorthand for.

use crate::build::{Builder, Scalar};
use crate::clues::ClueGrid;
use crate::diagnostic::{Result, plural};
use crate::domain::Domain;
use crate::expr::Expr;
use crate::op::Op;
use crate::source::Span;
use crate::typed::{Axis, Rule, RuleKind, Site, Type};
use crate::yaml::edit::Slot;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot {
    Free,
    Blocked,
    Placed(i64),
}

/// The balloons of one lift, placed ones included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stock {
    pub lift: i64,
    pub least: i64,
    pub most: i64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    /// Row by row.
    pub spots: Vec<Spot>,
    pub stock: Vec<Stock>,
    pub row_levers: Vec<i64>,
    pub column_levers: Vec<i64>,
    pub tolerance: i64,
    /// The least total lift.
    pub lift: Option<i64>,
    /// Whether the file has constraints or an objective of its own, which this description leaves out.
    pub has_extras: bool,
}

/// Where the parts of a board are written.
pub struct Places {
    pub spots: Vec<Span>,
    pub stock: Vec<Span>,
    pub balance: Span,
    pub lift: Span,
}

impl Places {
    /// For a board that is in no file.
    pub fn nowhere(board: &Board) -> Places {
        let spots = vec![Span::START; board.spots.len()];
        let stock = vec![Span::START; board.stock.len()];
        Places { spots, stock, balance: Span::START, lift: Span::START }
    }
}

/// The game's levers: the distance from the centre, with no 0 on an axis of even length.
pub fn default_levers(length: usize) -> Vec<i64> {
    let half = length as i64 / 2;
    (-half..=half).filter(|&lever| lever != 0 || length % 2 == 1).collect()
}

impl Board {
    pub fn height(&self) -> usize {
        self.row_levers.len()
    }

    pub fn width(&self) -> usize {
        self.column_levers.len()
    }

    pub fn shape(&self) -> [(Axis, usize); 2] {
        [self.height(), self.width()].map(|size| (Axis::FROM_ONE, size))
    }

    /// `row 2, column 3`
    pub fn place(&self, cell: usize) -> String {
        Site::cell(cell, self.width()).to_string()
    }

    /// Axis 0 is the rows, and 1 the columns.
    fn lever(&self, axis: usize, cell: usize) -> i64 {
        if axis == 0 { self.row_levers[cell / self.width()] } else { self.column_levers[cell % self.width()] }
    }

    /// The row torque and the column torque. Negative is up, or left.
    pub fn torques(&self, lifts: &[i64]) -> [i128; 2] {
        [0, 1].map(|axis| {
            let each =
                lifts.iter().enumerate().map(|(cell, &lift)| i128::from(lift) * i128::from(self.lever(axis, cell)));
            each.fold(0, i128::saturating_add)
        })
    }

    /// The rotations and reflections that keep the puzzle as it is, each as the image of every cell. They form a
    /// group, and the identity comes first.
    pub fn symmetries(&self) -> Vec<Vec<usize>> {
        let height = self.height();
        let width = self.width();
        let mirrored = |index: usize, length: usize, flip: bool| if flip { length - 1 - index } else { index };
        let matches = |from: &[i64], to: &[i64], flip: bool| {
            [1, -1].iter().any(|sign| {
                (0..from.len()).all(|i| i128::from(from[i]) * sign == to[mirrored(i, to.len(), flip)].into())
            })
        };
        let mut found: Vec<Vec<usize>> = Vec::new();
        for bits in 0..if height == width { 8 } else { 4 } {
            let flip_rows = bits & 1 != 0;
            let flip_columns = bits & 2 != 0;
            let transpose = bits & 4 != 0;
            let rows = &self.row_levers;
            let columns = &self.column_levers;
            let (rows_to, columns_to) = if transpose { (columns, rows) } else { (rows, columns) };
            let image = |cell: usize| {
                let r = mirrored(cell / width, height, flip_rows);
                let c = mirrored(cell % width, width, flip_columns);
                if transpose { c * width + r } else { r * width + c }
            };
            let map: Vec<usize> = (0..self.spots.len()).map(image).collect();
            if matches(rows, rows_to, flip_rows)
                && matches(columns, columns_to, flip_columns)
                && map.iter().enumerate().all(|(cell, &to)| self.spots[cell] == self.spots[to])
                && !found.contains(&map)
            {
                found.push(map);
            }
        }
        found
    }

    /// One axis' torque, as an expression over the cells.
    pub fn torque(&self, axis: usize, builder: &mut Builder, cells: &[Scalar], span: Span) -> Result<Scalar> {
        let terms: Vec<_> = cells.iter().enumerate().map(|(cell, &lift)| (self.lever(axis, cell), lift)).collect();
        builder.weighted_sum(&terms, span)
    }

    /// To block a cell is to give the clue that it is empty. What the board has already stays.
    pub fn clues(&self, cells: Vec<Expr>, slot: Slot) -> ClueGrid {
        let sign = |spot: &Spot| match spot {
            Spot::Free => None,
            Spot::Blocked => Some("#".to_owned()),
            Spot::Placed(lift) => Some(lift.to_string()),
        };
        ClueGrid {
            name: "cell".to_owned(),
            columns: self.width(),
            ty: Type::Int,
            given: vec![None; cells.len()],
            cells,
            legend: vec![("#".to_owned(), 0)],
            kept: self.spots.iter().map(sign).collect(),
            slot,
        }
    }

    /// Adds the matrix `cell` and the puzzle's rules to a model, and returns the cells.
    pub fn lower(&self, builder: &mut Builder, places: &Places) -> Result<Vec<Scalar>> {
        let lifts: Domain = self.stock.iter().map(|stock| stock.lift).chain([0]).collect();
        let cells = builder.array("cell", &lifts, Type::Int, &self.shape(), places.balance)?;
        for (cell, (&spot, &span)) in self.spots.iter().zip(&places.spots).enumerate() {
            let (lift, rule) = match spot {
                Spot::Free => continue,
                Spot::Blocked => (0, Rule::of_kind(RuleKind::BlockedCell, "no balloon may go here", span)),
                Spot::Placed(lift) => {
                    (lift, Rule::of_kind(RuleKind::PlacedBalloon, format!("a balloon of lift {lift} stays here"), span))
                }
            };
            let is_fixed = builder.within(cells[cell], Domain::single(lift), span)?;
            builder.require_at(is_fixed, &rule, Site::cell(cell, self.width()));
        }
        for (&Stock { lift, least, most }, &span) in self.stock.iter().zip(&places.stock) {
            let used = builder.apply(Op::Count, &[&[Scalar::int(lift)], &cells[..]].concat(), Type::Int, span)?;
            let is_enough = builder.within(used, Domain::range(least, most), span)?;
            let from = if least == most { "exactly".to_owned() } else { format!("from {least} to") };
            let text = format!("place {from} {} of lift {lift}", plural(most, "balloon"));
            builder.require(is_enough, &Rule::of_kind(RuleKind::Stock { lift }, text, span), "");
        }
        let beyond = if self.tolerance > 0 { format!(" by more than {}", self.tolerance) } else { String::new() };
        let balances = [(RuleKind::RowBalance, "up or down"), (RuleKind::ColumnBalance, "left or right")];
        for (axis, (kind, ways)) in balances.into_iter().enumerate() {
            let torque = self.torque(axis, builder, &cells, places.balance)?;
            let is_level = builder.within(torque, Domain::range(-self.tolerance, self.tolerance), places.balance)?;
            let text = format!("the board must not tilt {ways}{beyond}");
            builder.require(is_level, &Rule::of_kind(kind, text, places.balance), "");
        }
        if let Some(lift) = self.lift {
            let total = builder.weighted_sum(&cells.iter().map(|&cell| (1, cell)).collect::<Vec<_>>(), places.lift)?;
            let is_enough = builder.within(total, Domain::range(lift, i64::MAX), places.lift)?;
            let text = format!("the balloons must lift at least {lift}");
            builder.require(is_enough, &Rule::of_kind(RuleKind::TotalLift, text, places.lift), "");
        }
        Ok(cells)
    }
}
