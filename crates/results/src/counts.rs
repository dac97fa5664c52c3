//! Tables of counts.

use cmodel_model::typed::Type;
use num_bigint::BigUint;
use std::collections::BTreeMap;

/// For each value, the number of solutions that have it. No count is zero.
pub type Counts = BTreeMap<i128, BigUint>;

/// The solutions, counted by the value of an expression of this type.
pub struct CountTable {
    pub ty: Type,
    pub counts: Counts,
}

/// The solutions, counted by each shown value.
pub struct Shares {
    pub total: BigUint,
    pub of_values: Vec<Counts>,
}
