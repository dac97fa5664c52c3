//! A balloon puzzle in its own terms, for drawing it, describing its tilt and varying it.

use std::fmt::Write;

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

/// The names of the two rules that a tilted board breaks.
pub const BALANCE_RULES: [&str; 2] = ["row balance", "column balance"];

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

    /// The row torque and the column torque. Negative is up, or left.
    pub fn torques(&self, lifts: &[i64]) -> [i128; 2] {
        lifts.iter().enumerate().fold([0, 0], |[rows, columns]: [i128; 2], (cell, &lift)| {
            let torque = |lever: i64| i128::from(lift) * i128::from(lever);
            [
                rows.saturating_add(torque(self.row_levers[cell / self.width()])),
                columns.saturating_add(torque(self.column_levers[cell % self.width()])),
            ]
        })
    }

    /// The rotations and reflections that keep the puzzle as it is, each as the image of every cell. They form a
    /// group, and the identity comes first.
    pub fn symmetries(&self) -> Vec<Vec<usize>> {
        let (height, width) = (self.height(), self.width());
        let mirrored = |index: usize, length: usize, flip: bool| if flip { length - 1 - index } else { index };
        let matches = |from: &[i64], to: &[i64], flip: bool| {
            [1, -1].iter().any(|sign| {
                (0..from.len()).all(|i| i128::from(from[i]) * sign == to[mirrored(i, to.len(), flip)].into())
            })
        };
        let mut found: Vec<Vec<usize>> = Vec::new();
        for bits in 0..if height == width { 8 } else { 4 } {
            let (flip_rows, flip_columns, transpose) = (bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
            let (rows, columns) = (&self.row_levers, &self.column_levers);
            let (rows_to, columns_to) = if transpose { (columns, rows) } else { (rows, columns) };
            let image = |cell: usize| {
                let (r, c) = (mirrored(cell / width, height, flip_rows), mirrored(cell % width, width, flip_columns));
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

    /// A file that reads as this board.
    pub fn to_yaml(&self) -> String {
        let mut text = "kind: balloon\nboard:\n".to_owned();
        for row in self.spots.chunks(self.width()) {
            let cell = |spot: &Spot| match spot {
                Spot::Free => ".".to_owned(),
                Spot::Blocked => "x".to_owned(),
                Spot::Placed(lift) => lift.to_string(),
            };
            let _ = writeln!(text, "  - [{}]", row.iter().map(cell).collect::<Vec<_>>().join(", "));
        }
        let stock: Vec<_> = self.stock.iter().map(|s| format!("{}: {}..{}", s.lift, s.least, s.most)).collect();
        let _ = writeln!(text, "balloons: {{{}}}", stock.join(", "));
        let _ = writeln!(text, "levers: {{rows: {:?}, columns: {:?}}}", self.row_levers, self.column_levers);
        let _ = writeln!(text, "tolerance: {}", self.tolerance);
        text + &self.lift.map_or(String::new(), |lift| format!("lift: {lift}\n"))
    }
}
