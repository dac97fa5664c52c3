//! Where the cells of matrices lie, so that those of two models can be told to be near each other.

use cmodel_model::typed::{Item, Layout};

/// A row and a column, from 0.
pub type Place = [usize; 2];

/// For each scalar of the items: its first two indices, if it has two.
pub fn places(items: &[Item]) -> Vec<Option<Place>> {
    let mut places = Vec::new();
    for item in items {
        let Layout::List(_, rows) = &item.layout else {
            places.push(None);
            continue;
        };
        for (r, row) in rows.iter().enumerate() {
            match row {
                Layout::Scalar(_) => places.push(None),
                Layout::List(_, cells) => {
                    places.extend(cells.iter().enumerate().flat_map(|(c, cell)| vec![Some([r, c]); cell.size()]));
                }
            }
        }
    }
    places
}
