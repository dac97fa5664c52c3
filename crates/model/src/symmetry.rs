//! Symmetries of a model's solutions: maps that move the shown values about, and rename them.

use crate::source::Span;

/// A permutation of the values that a shown value can have, as the sorted pairs of those that it changes.
pub type Renaming = Vec<(i64, i64)>;

pub fn renamed(renaming: &Renaming, value: i64) -> i64 {
    renaming.binary_search_by_key(&value, |pair| pair.0).map_or(value, |at| renaming[at].1)
}

/// For each shown value of the image: the position of the one that it comes from, and how that is renamed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Move(pub Vec<(usize, Renaming)>);

impl Move {
    pub fn identity(size: usize) -> Move {
        Move::of_positions(0..size)
    }

    /// One that renames nothing.
    pub fn of_positions(sources: impl IntoIterator<Item = usize>) -> Move {
        Move(sources.into_iter().map(|source| (source, Renaming::new())).collect())
    }

    pub fn image<'a>(&'a self, shown: &'a [i64]) -> impl Iterator<Item = i64> + 'a {
        self.0.iter().map(|(source, renaming)| renamed(renaming, shown[*source]))
    }

    pub fn then(&self, next: &Move) -> Move {
        let composed = |(middle, second): &(usize, Renaming)| {
            let (source, first) = &self.0[*middle];
            let touched = first.iter().chain(second).map(|pair| pair.0);
            let mut pairs = Renaming::from_iter(touched.map(|value| (value, renamed(second, renamed(first, value)))));
            pairs.retain(|(old, new)| old != new);
            pairs.sort_unstable();
            pairs.dedup();
            (*source, pairs)
        };
        Move(next.0.iter().map(composed).collect())
    }

    pub fn inverse(&self) -> Move {
        let mut inverse = Move::identity(self.0.len());
        for (target, (source, renaming)) in self.0.iter().enumerate() {
            let mut back = Renaming::from_iter(renaming.iter().map(|&(old, new)| (new, old)));
            back.sort_unstable();
            inverse.0[*source] = (target, back);
        }
        inverse
    }
}

/// An entry of the key `symmetry`.
#[derive(Clone, Debug)]
pub struct Symmetry {
    pub span: Span,
    pub form: Form,
    /// One move, or the swap of each two neighbours among the things whose order does not matter.
    pub moves: Vec<Move>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Move,
    /// Any order of values, rows or columns. A solution that no swap makes smaller is the first of its class.
    Sortable,
    /// Any order of a graph's nodes.
    Nodes,
}
