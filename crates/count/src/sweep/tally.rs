//! A table of counts that widens instead of overflowing.
//!
//! Cell `i` holds the sum of `planes[k][i] * 2^(32 k)`. Sums are linear, so each plane is swept on its own with
//! plain 64-bit additions, and carries are passed up only when a plane nears the top.

use crate::budget::Result;
use crate::budget::{Budget, filled};
use num_bigint::BigUint;

#[derive(Clone)]
pub struct Tally {
    pub planes: Vec<Vec<u64>>,
    /// No cell of any plane is above this.
    pub ceiling: u64,
}

impl Tally {
    pub fn ones(cells: usize) -> Result<Tally> {
        Ok(Tally { planes: vec![filled(1, cells)?], ceiling: 1 })
    }

    /// Makes sure that sums of so many cells, fewer than 2^30, fit. The ceiling becomes that of the sums.
    /// `spare` is memory to work in, which a new plane keeps.
    pub fn make_room(&mut self, addends: usize, spare: &mut Vec<u64>, budget: &mut Budget) -> Result<()> {
        let addends = addends as u64;
        let cells = self.planes[0].len();
        if self.ceiling.checked_mul(addends).is_none() {
            self.ceiling = self.planes.iter().flatten().fold(0, |all, cell| all | cell);
        }
        if self.ceiling.checked_mul(addends).is_none() {
            budget.fit(8 * cells * (self.planes.len() + 1))?;
            spare.clear();
            spare.resize(cells, 0);
            for plane in &mut self.planes {
                for (cell, carry) in plane.iter_mut().zip(spare.iter_mut()) {
                    let low = (*cell & 0xffff_ffff) + *carry;
                    (*cell, *carry) = (low & 0xffff_ffff, (*cell >> 32) + (low >> 32));
                }
            }
            self.planes.extend(spare.iter().any(|&carry| carry != 0).then(|| std::mem::take(spare)));
            self.ceiling = 1 << 33;
        }
        self.ceiling *= addends;
        Ok(())
    }

    pub fn value(&self, cell: usize) -> BigUint {
        self.planes.iter().rev().fold(BigUint::ZERO, |sum, plane| (sum << 32u8) + plane[cell])
    }
}

/// A sum of products of the cells of two tallies, with no big numbers until the end.
#[derive(Clone)]
pub struct Products<'a> {
    factors: [&'a Tally; 2],
    /// In units of `2^(32 k)`, like planes.
    digits: Vec<u128>,
}

impl<'a> Products<'a> {
    pub fn new(a: &'a Tally, b: &'a Tally) -> Self {
        Products { factors: [a, b], digits: vec![0; a.planes.len() + b.planes.len() + 1] }
    }

    /// Adds the products of so many neighbouring cells, from these of the first tally and the second on.
    pub fn add(&mut self, first_a: usize, first_b: usize, length: usize) {
        for (i, a) in self.factors[0].planes.iter().enumerate() {
            for (j, b) in self.factors[1].planes.iter().enumerate() {
                let mut low = 0;
                let mut high = 0;
                for (&a, &b) in a[first_a..][..length].iter().zip(&b[first_b..]) {
                    let product = u128::from(a) * u128::from(b);
                    low += u128::from(product as u64);
                    high += product >> 64;
                }
                self.digits[i + j] += low;
                self.digits[i + j + 2] += high;
            }
        }
    }

    pub fn value(&self) -> BigUint {
        self.digits.iter().rev().fold(BigUint::ZERO, |sum, &digit| (sum << 32u8) + digit)
    }
}
