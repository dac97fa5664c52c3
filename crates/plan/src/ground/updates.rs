//! Effects that give a small cell a value that depends on nothing but its own, as tables.

use cmodel_model::domain::Domain;
use cmodel_model::expr::{Expr, Exprs};
use cmodel_model::memo::Memo;
use cmodel_model::op::Op;
use rustc_hash::FxHashMap;

const MOST_VALUES: u128 = 64;

/// The cells that an expression reads.
#[derive(Clone, Copy, PartialEq)]
enum Reads {
    Nothing,
    Only(usize),
    Several,
}

pub struct Updates<'a> {
    exprs: &'a Exprs,
    domains: &'a [Domain],
    reads: Vec<Reads>,
    tables: FxHashMap<(usize, Expr), Option<Vec<usize>>>,
    memo: Memo,
    cells: Vec<i64>,
}

impl<'a> Updates<'a> {
    pub fn new(exprs: &'a Exprs, domains: &'a [Domain]) -> Self {
        let mut reads: Vec<Reads> = Vec::new();
        for node in (0..exprs.size() as u32).map(|index| &exprs[Expr(index)]) {
            let own = if let Op::Cell(cell) = node.op { Reads::Only(cell as usize) } else { Reads::Nothing };
            reads.push(node.args.iter().fold(own, |all, arg| match (all, reads[arg.0 as usize]) {
                (Reads::Nothing, other) | (other, Reads::Nothing) => other,
                (all, other) if all == other => all,
                _ => Reads::Several,
            }));
        }
        let cells = vec![0; domains.len()];
        Updates { exprs, domains, reads, tables: FxHashMap::default(), memo: Memo::new(exprs), cells }
    }

    /// For each rank of a value of the cell, that of its next value. `None` if the effect is not of this kind.
    pub fn table(&mut self, cell: usize, value: Expr) -> Option<&[usize]> {
        let domain = &self.domains[cell];
        if domain.size() > MOST_VALUES || ![Reads::Nothing, Reads::Only(cell)].contains(&self.reads[value.0 as usize]) {
            return None;
        }
        let next = |old: i64| {
            self.cells[cell] = old;
            self.memo.forget();
            let new = self.memo.value(self.exprs, value, &self.cells)?;
            domain.contains(new).then(|| domain.rank(new))
        };
        self.tables.entry((cell, value)).or_insert_with(|| domain.values().map(next).collect()).as_deref()
    }

    pub fn changes_nothing(&mut self, cell: usize, value: Expr) -> bool {
        self.table(cell, value).is_some_and(|table| table.iter().enumerate().all(|(old, &new)| old == new))
    }
}
