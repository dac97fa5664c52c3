//! States as a few words, and conditions as masks on those words.

use crate::ground::{Condition, Fact};
use cmodel_model::domain::Domain;
use cmodel_model::expr::{Expr, Exprs};
use cmodel_model::memo::Memo;
use cmodel_model::op::Op;
use cmodel_model::typed::Constraint;
use cmodel_work::states::{Field, Packing};

pub struct Layout {
    /// For each cell: its least value, and where its distance from that is kept.
    fields: Vec<(i64, Field)>,
    pub words: usize,
}

/// The bits that some facts fix, word by word.
pub struct Masks(Vec<(usize, u64, u64)>);

impl Layout {
    pub fn new(domains: &[Domain]) -> Layout {
        let mut packing = Packing::default();
        let bits = |domain: &Domain| (domain.hi().abs_diff(domain.lo()) | 1).ilog2() + 1;
        let fields = domains.iter().map(|domain| (domain.lo(), packing.allocate(bits(domain)))).collect();
        Layout { fields, words: packing.words() }
    }

    #[inline]
    pub fn get(&self, key: &[u64], cell: usize) -> i64 {
        let (lo, field) = self.fields[cell];
        lo.wrapping_add_unsigned(field.get(key))
    }

    #[inline]
    pub fn set(&self, key: &mut [u64], (cell, value): Fact) {
        let (lo, field) = self.fields[cell];
        field.set(key, value.abs_diff(lo));
    }

    pub fn pack(&self, state: &[i64]) -> Vec<u64> {
        let mut key = vec![0; self.words];
        for fact in state.iter().copied().enumerate() {
            self.set(&mut key, fact);
        }
        key
    }

    pub fn unpack(&self, key: &[u64], state: &mut Vec<i64>) {
        state.clear();
        state.extend((0..self.fields.len()).map(|cell| self.get(key, cell)));
    }

    /// A cell's number of bits.
    pub fn width(&self, cell: usize) -> u32 {
        self.fields[cell].1.mask.count_ones()
    }

    /// The bits of some cells, side by side.
    pub fn gather(&self, key: &[u64], cells: &[usize]) -> u128 {
        cells.iter().fold(0, |bits, &cell| bits << self.width(cell) | u128::from(self.fields[cell].1.get(key)))
    }

    /// The reverse of [`gather`](Self::gather).
    pub fn scatter(&self, key: &mut [u64], cells: &[usize], mut bits: u128) {
        for &cell in cells.iter().rev() {
            let field = self.fields[cell].1;
            field.set(key, bits as u64 & field.mask);
            bits >>= self.width(cell);
        }
    }

    pub fn masks(&self, facts: &[Fact]) -> Masks {
        let mut words: Vec<(usize, u64, u64)> = Vec::new();
        for &(cell, value) in facts {
            let (lo, Field { word, shift, mask }) = self.fields[cell];
            let bits = (value.abs_diff(lo) & mask) << shift;
            let mask = mask << shift;
            match words.last_mut() {
                Some(last) if last.0 == word => *last = (word, last.1 | mask, last.2 | bits),
                _ => words.push((word, mask, bits)),
            }
        }
        Masks(words)
    }
}

impl Masks {
    #[inline]
    pub fn hold(&self, key: &[u64]) -> bool {
        self.0.iter().all(|&(word, mask, bits)| key[word] & mask == bits)
    }

    #[inline]
    pub fn write(&self, key: &mut [u64]) {
        for &(word, mask, bits) in self.0.iter() {
            key[word] = key[word] & !mask | bits;
        }
    }
}

/// Tells whether a state meets some conditions. It unpacks the state only if the masks have not said no.
pub struct Test<'a> {
    exprs: &'a Exprs,
    /// `None` if no state does.
    masks: Option<Masks>,
    /// Each with a word in which the bits of its cells are set, for all words of a state laid over each other.
    rest: Vec<(Expr, u64)>,
    memo: Memo,
    cells: Vec<i64>,
}

impl<'a> Test<'a> {
    pub fn new(exprs: &'a Exprs, constraints: &[Constraint], layout: &Layout) -> Self {
        let condition = Condition::new(exprs, constraints.iter().map(|constraint| constraint.expr));
        let masks = condition.as_ref().map(|condition| layout.masks(&condition.facts));
        let mut read: Vec<u64> = Vec::new();
        for node in (0..exprs.size() as u32).map(|index| &exprs[Expr(index)]) {
            let field = if let Op::Cell(cell) = node.op { layout.fields.get(cell as usize) } else { None };
            let own = field.map_or(0, |(_, field)| field.mask << field.shift);
            read.push(node.args.iter().fold(own, |bits, arg| bits | read[arg.0 as usize]));
        }
        let rest = condition.unwrap_or_default().rest.into_iter().map(|expr| (expr, read[expr.0 as usize])).collect();
        Test { exprs, masks, rest, memo: Memo::new(exprs), cells: Vec::new() }
    }

    /// `passed` is a state that is known to meet the conditions. Those that read the same in both are not tried again.
    pub fn holds(&mut self, layout: &Layout, key: &[u64], passed: Option<&[u64]>) -> bool {
        if !self.masks.as_ref().is_some_and(|masks| masks.hold(key)) {
            return false;
        } else if self.rest.is_empty() {
            return true;
        }
        layout.unpack(key, &mut self.cells);
        self.memo.forget();
        let changed = passed.map(|passed| passed.iter().zip(key).fold(0, |bits, (old, new)| bits | old ^ new));
        let mut open = self.rest.iter().filter(|(_, read)| changed.is_none_or(|changed| changed & read != 0));
        open.all(|&(expr, _)| self.memo.holds(self.exprs, expr, &self.cells))
    }
}
