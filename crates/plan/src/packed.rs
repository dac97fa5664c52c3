//! States as a few words, and conditions as masks on those words.

use crate::ground::{Condition, Fact};
use cmodel_model::domain::Domain;
use cmodel_model::eval::Values;
use cmodel_model::expr::{Expr, Exprs};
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
    rest: Vec<Expr>,
    schedule: Vec<Expr>,
    values: Values,
    cells: Vec<i64>,
}

impl<'a> Test<'a> {
    pub fn new(exprs: &'a Exprs, constraints: &[Constraint], layout: &Layout) -> Self {
        let condition = Condition::new(exprs, constraints.iter().map(|constraint| constraint.expr));
        let masks = condition.as_ref().map(|condition| layout.masks(&condition.facts));
        let rest = condition.unwrap_or_default().rest;
        let schedule = exprs.schedule(rest.iter().copied(), &mut vec![false; exprs.size()]);
        Test { exprs, masks, rest, schedule, values: Values::new(exprs), cells: Vec::new() }
    }

    pub fn holds(&mut self, layout: &Layout, key: &[u64]) -> bool {
        if !self.masks.as_ref().is_some_and(|masks| masks.hold(key)) {
            return false;
        }
        if !self.rest.is_empty() {
            layout.unpack(key, &mut self.cells);
            self.values.run(self.exprs, &self.schedule, &self.cells);
        }
        self.rest.iter().all(|&expr| self.values.holds(expr))
    }
}
