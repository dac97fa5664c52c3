//! Solutions for a spreadsheet.

use super::solution::Solution;
use cmodel_render::report::csv;

/// Writes solutions as `--format csv` does.
///
/// ```
/// let puzzle = cmodel::Puzzle::parse("variables: {x: 4..4, y: {shape: [2], domain: 1..2}}\nconstraints: y[1] < y[2]")?;
/// let solution = puzzle.solve(&cmodel::Options::new())?.unwrap();
/// assert_eq!(cmodel::Csv::of_one().rows(&solution), "x,y[1],y[2]\n4,1,2\n");
/// # Ok::<(), cmodel::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Csv {
    is_listing: bool,
    written: u64,
}

impl Csv {
    /// For one solution, which is written as a matrix if it is one.
    pub fn of_one() -> Csv {
        Csv { is_listing: false, written: 0 }
    }

    /// For any number of solutions of one puzzle.
    pub fn of_many() -> Csv {
        Csv { is_listing: true, written: 0 }
    }

    /// The rows of the next solution. The first has the header above it.
    pub fn rows(&mut self, solution: &Solution) -> String {
        self.written += 1;
        csv::solution(solution.puzzle.file(), solution.found(), self.is_listing.then_some(self.written))
    }
}
