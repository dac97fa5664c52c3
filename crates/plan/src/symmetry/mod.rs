//! Parts of a state that are alike, such as pieces of one shape, found from the model.
//!
//! A symmetry permutes the cells so that steps, costs, rules and goals stay as they are. It need not keep the start.
//! States that it maps to each other are equally far from a goal, so a search for one plan keeps one of each orbit.
//!
//! The symmetries that are used swap whole rows of cells. Sorting the rows gives all states of an orbit one form.

mod structure;

use crate::ground::Grounded;
use crate::packed::Layout;
use cmodel_model::typed::Plan;
use structure::Structure;

/// Lists of cells, any two of which can be swapped, cell for cell.
type Rows = Vec<Vec<usize>>;

pub struct Symmetry {
    families: Vec<Rows>,
    /// Each row's bits, while a family is sorted.
    contents: Vec<u128>,
}

/// The cells that a permutation moves.
fn moved(swap: &[usize]) -> Vec<usize> {
    (0..swap.len()).filter(|&cell| swap[cell] != cell).collect()
}

fn image(swap: &[usize], row: &[usize]) -> Vec<usize> {
    row.iter().map(|&cell| swap[cell]).collect()
}

/// The rows of swaps that all move one cell. Its row is what they have in common, and each swap adds another.
fn rows_of(swaps: &[Vec<usize>]) -> Option<Rows> {
    let first = swaps.first()?;
    let cells = moved(first);
    let shared_with = |swap: &Vec<usize>| Vec::from_iter(cells.iter().copied().filter(|&cell| swap[cell] != cell));
    let is_one_side =
        |row: &Vec<usize>| 2 * row.len() == cells.len() && row.iter().all(|&cell| !row.contains(&first[cell]));
    let lower_side = || cells.iter().copied().filter(|&cell| cell < first[cell]).collect();
    let base = swaps.iter().map(shared_with).find(is_one_side).unwrap_or_else(lower_side);
    let mut is_used = vec![false; first.len()];
    let mut rows = Vec::new();
    let fitting = swaps.iter().filter(|swap| moved(swap).len() == cells.len());
    for row in [base.clone()].into_iter().chain(fitting.map(|swap| image(swap, &base))) {
        if row.iter().all(|&cell| !is_used[cell]) {
            row.iter().for_each(|&cell| is_used[cell] = true);
            rows.push(row);
        }
    }
    Some(rows)
}

impl Symmetry {
    /// `None` if none is found.
    pub fn new(plan: &Plan, grounded: Option<&Grounded>, layout: &Layout) -> Option<Symmetry> {
        let mut structure = Structure::new(plan, grounded)?;
        let colours = structure.colours(&[])?;
        let cells = plan.start.len();
        let mut is_placed = vec![false; cells];
        let mut families = Vec::new();
        for pivot in 0..cells {
            if is_placed[pivot] {
                continue;
            }
            let alike = (pivot + 1..cells).filter(|&other| !is_placed[other] && colours[other] == colours[pivot]);
            let swaps: Vec<Vec<usize>> = alike.filter_map(|other| structure.swap(pivot, other)).collect();
            let fits = |rows: &Rows| rows[0].iter().map(|&cell| layout.width(cell)).sum::<u32>() <= u128::BITS;
            // If families overlapped, one orbit could have several forms.
            let is_apart = |rows: &Rows| rows.iter().flatten().all(|&cell| !is_placed[cell]);
            if let Some(rows) = rows_of(&swaps).filter(fits).filter(is_apart) {
                rows.iter().flatten().for_each(|&cell| is_placed[cell] = true);
                families.push(rows);
            }
        }
        (!families.is_empty()).then_some(Symmetry { families, contents: Vec::new() })
    }

    /// For each family: how many rows it has.
    pub fn sizes(&self) -> impl Iterator<Item = usize> {
        self.families.iter().map(Vec::len)
    }

    /// Replaces a state by the form that its whole orbit has.
    pub fn canonicalise(&mut self, layout: &Layout, key: &mut [u64]) {
        for rows in &self.families {
            self.contents.clear();
            self.contents.extend(rows.iter().map(|row| layout.gather(key, row)));
            if !self.contents.is_sorted() {
                self.contents.sort_unstable();
                rows.iter().zip(&self.contents).for_each(|(row, &bits)| layout.scatter(key, row, bits));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn swaps_that_share_a_row_make_one_family() {
        let swaps = [vec![1, 0, 2, 4, 3, 5], vec![2, 1, 0, 5, 4, 3]];
        assert_eq!(rows_of(&swaps), Some(vec![vec![0, 3], vec![1, 4], vec![2, 5]]));
    }

    #[test]
    fn two_mirrors_of_one_board_make_no_third_row() {
        let swaps = [vec![1, 0, 3, 2], vec![2, 3, 0, 1]];
        assert_eq!(rows_of(&swaps), Some(vec![vec![0, 2], vec![1, 3]]));
    }
}
