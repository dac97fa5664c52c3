//! `table`: the items equal one of some constant rows.

use super::Decomposable;
use super::automaton::grouped;
use crate::Result;
use crate::flat::{Builder, Formula, Linear};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub items: Vec<Linear>,
    pub rows: Arc<[Vec<i64>]>,
}

impl Decomposable for Table {
    fn arguments(&self) -> Vec<&Linear> {
        self.items.iter().collect()
    }

    fn arguments_mut(&mut self) -> Vec<&mut Linear> {
        self.items.iter_mut().collect()
    }

    fn holds(&self, values: &[i64]) -> bool {
        let matches =
            |row: &Vec<i64>| self.items.iter().zip(row).all(|(item, &cell)| item.value(values) == cell.into());
        self.rows.iter().any(matches)
    }

    /// As an automaton whose state is the rows that still match.
    fn decompose(&self, builder: &mut Builder) -> Result<Formula> {
        let Table { items, rows } = self;
        let moves = |column: usize, open: &Vec<usize>| {
            grouped(open.iter().map(|&row| (rows[row][column], row))).into_iter().collect()
        };
        builder.accepts(items, (0..rows.len()).collect(), moves, |open| !open.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flat::globals::testing::check_decomposition;

    #[test]
    fn the_decomposition_means_the_same() {
        let rows: Arc<[Vec<i64>]> = [vec![0, 1, 2], vec![0, 2, 2], vec![2, 2, 0], vec![5, 0, 0]].into();
        check_decomposition(&[(0, 2); 3], |items| Table { items: items.to_vec(), rows: rows.clone() }.into());
    }
}
