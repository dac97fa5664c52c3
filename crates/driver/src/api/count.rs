//! A number of solutions.

use std::fmt;

/// An exact number of solutions, of any size. It displays as decimal digits.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(pub(super) num_bigint::BigUint);

impl Count {
    /// `None` if it does not fit.
    pub fn to_u128(&self) -> Option<u128> {
        num_traits::ToPrimitive::to_u128(&self.0)
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
