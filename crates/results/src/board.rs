//! Advice on a balloon puzzle that has no solution.

/// One change that gives the puzzle a solution.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slip {
    /// The drawing belongs on a 5x5 board, with this many rows above it and columns to its left.
    OffCentre {
        top: usize,
        left: usize,
    },
    /// All balloons of one lift have another.
    Kind {
        from: i64,
        to: i64,
    },
    /// One balloon has another lift.
    Lift {
        from: i64,
        to: i64,
    },
    Count {
        lift: i64,
        change: i64,
    },
    /// This blocked cell is usable.
    Cell {
        cell: usize,
    },
}

#[derive(Default)]
pub struct BoardAdvice {
    /// A placement of the stock whose larger tilt is the least there is, and then the other one.
    pub nearest: Option<Vec<i64>>,
    /// A solution that keeps as many of the placed balloons as any does, and the cells of those that it moves.
    pub repair: Option<(Vec<i64>, Vec<usize>)>,
    pub slips: Vec<Slip>,
}
