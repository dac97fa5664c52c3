//! The unknowns of a walk: the model's cells, and then the shown values that are not cells.
//!
//! The values that one has left are a set of ranks. An unknown with too many values for that is wide. It has just two
//! ranks: its value in a known solution, and any other.

use cmodel_model::domain::Domain;
use cmodel_model::expr::Expr;
use cmodel_model::op::Op;
use cmodel_model::typed::Model;
use cmodel_results::{Fact, Unknown};

pub type Ranks = u128;

pub fn ranks_in(mut set: Ranks) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let rank = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(rank)
    })
}

/// The lowest so many ranks.
pub fn first_ranks(count: usize) -> Ranks {
    Ranks::MAX.checked_shr(Ranks::BITS - count as u32).unwrap_or(0)
}

pub struct Entry {
    pub unknown: Unknown,
    pub expr: Expr,
    /// By rank. A wide unknown has only the first.
    pub values: Vec<i64>,
    pub is_wide: bool,
    pub is_shown: bool,
    /// Its rank in the known solution.
    pub solved: usize,
}

impl Entry {
    fn new(unknown: Unknown, expr: Expr, domain: &Domain, solved: i64) -> Entry {
        let is_wide = domain.size() > Ranks::BITS.into();
        let values = if is_wide { vec![solved] } else { domain.values().collect() };
        let solved = if is_wide { 0 } else { domain.rank(solved) };
        Entry { unknown, expr, values, is_wide, is_shown: matches!(unknown, Unknown::Shown(_)), solved }
    }

    pub fn all(&self) -> Ranks {
        first_ranks(self.values.len() + usize::from(self.is_wide))
    }

    pub fn is_constant(&self) -> bool {
        self.all() == 1
    }

    /// That it has this rank, or has not.
    pub fn fact(&self, rank: usize, holds: bool) -> Fact {
        match self.values.get(rank) {
            Some(&value) => Fact { unknown: self.unknown, value, holds },
            None => Fact { unknown: self.unknown, value: self.values[0], holds: !holds },
        }
    }
}

pub struct Unknowns {
    pub entries: Vec<Entry>,
    /// For each shown value, its place among the entries.
    pub of_shown: Vec<usize>,
}

impl Unknowns {
    /// `cells` and `shown` are those of one solution.
    pub fn new(model: &Model, cells: &[i64], shown: &[i64]) -> Unknowns {
        let each = model.exprs.cells().into_iter().zip(&model.variables.domains).zip(cells).enumerate();
        let cell = |(cell, ((expr, domain), &value))| Entry::new(Unknown::Cell(cell), expr, domain, value);
        let mut entries: Vec<Entry> = each.map(cell).collect();
        let mut of_shown = Vec::new();
        for (at, &expr) in model.shown_values.iter().enumerate() {
            let node = &model.exprs[expr];
            if let Op::Cell(cell) = node.op {
                entries[cell as usize].is_shown = true;
                of_shown.push(cell as usize);
            } else {
                of_shown.push(entries.len());
                entries.push(Entry::new(Unknown::Shown(at), expr, &Domain::range(node.lo, node.hi), shown[at]));
            }
        }
        Unknowns { entries, of_shown }
    }

    pub fn place(&self, unknown: Unknown) -> usize {
        match unknown {
            Unknown::Cell(cell) => cell,
            Unknown::Shown(at) => self.of_shown[at],
        }
    }
}
