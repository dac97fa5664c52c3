//! A solution as a workbook.

use super::error::Error;
use super::solution::Solution;
use cmodel_render::report::solution;
use cmodel_results::Found;

impl Solution {
    /// The bytes of an `.xlsx` file, as `--format xlsx` writes it.
    pub fn to_xlsx(&self) -> Result<Vec<u8>, Error> {
        let broken = self.broken_wishes();
        let found = match self.found() {
            Found::Values { shown, scores, .. } => Found::Values { shown, scores, broken: broken.as_deref() },
            plan => plan,
        };
        solution::workbook(self.puzzle.file(), found).map_err(|fault| {
            Error::invalid(format!("error: this solution does not fit a workbook: {fault}\n\nwrite it as CSV or JSON"))
        })
    }
}
