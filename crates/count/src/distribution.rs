//! How many solutions give each value of a sum: a polynomial, whose exponents are those values.

use cmodel_encode::flat::{Term, UNBOUNDED, Var};
use cmodel_work::{Context, Result, Stop};
use num_bigint::BigUint;
use num_traits::Zero;
use std::collections::BTreeMap;

const ENTRY_BYTES: usize = 96;

/// No count is zero.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Distribution(pub BTreeMap<i128, BigUint>);

impl Distribution {
    pub fn single(value: i128, count: BigUint) -> Distribution {
        let mut single = Distribution::default();
        single.add(value, count);
        single
    }

    pub fn add(&mut self, value: i128, count: BigUint) {
        if !count.is_zero() {
            *self.0.entry(value).or_default() += count;
        }
    }

    pub fn total(&self) -> BigUint {
        self.0.values().sum()
    }

    pub fn bytes(&self) -> usize {
        self.0.values().map(|count| ENTRY_BYTES + count.bits() as usize / 8).sum()
    }

    /// The distribution of the sum of two independent values.
    pub fn with_independent(&self, other: &Distribution, context: &Context) -> Result<Distribution> {
        self.times(other, UNBOUNDED, context)
    }

    /// The same, as far as `ceiling`.
    pub(crate) fn times(&self, other: &Distribution, ceiling: i128, context: &Context) -> Result<Distribution> {
        let mut product = Distribution::default();
        for (a, ways) in &self.0 {
            context.check_interrupt()?;
            if ENTRY_BYTES * product.0.len() > context.resources.memory {
                return Err(Stop::OutOfMemory);
            }
            for (b, more_ways) in other.0.range(..=ceiling - a) {
                product.add(a + b, ways * more_ways);
            }
        }
        Ok(product)
    }
}

/// The term of a variable in a sum, if it has one.
pub fn term_of(terms: &[Term], var: Var) -> Option<&Term> {
    terms.binary_search_by_key(&var, |term| term.var).ok().map(|at| &terms[at])
}

/// Multiplies halves, so that the large numbers meet only at the end.
pub fn product(factors: &[BigUint]) -> BigUint {
    match factors {
        [] => 1u8.into(),
        [only] => only.clone(),
        _ => product(&factors[..factors.len() / 2]) * product(&factors[factors.len() / 2..]),
    }
}
