//! Where the cells of matrices lie, so that those of two models can be told to be near each other.

use cmodel_model::typed::Item;

/// A row and a column, from 0.
pub type Place = [usize; 2];

/// For each scalar of the items: its first two indices, if it has two.
pub fn places(items: &[Item]) -> Vec<Option<Place>> {
    items.iter().flat_map(|item| item.layout.paths()).map(|path| path.first_chunk().copied()).collect()
}
