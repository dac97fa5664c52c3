//! Grounds typed models to a flat model, and encodes that for solvers.
//!
//! Internal to `cmodel`: nothing here is a stable interface. The stages, in order: [`ground`], [`presolve`], then
//! one of [`cnf`], [`smt`] and [`export`]. No stage knows what kind of puzzle it is working on.

pub mod cnf;
pub mod export;
pub mod flat;
pub mod ground;
pub mod linearise;
pub mod presolve;
pub mod smt;

use cmodel_work::Refusal;

/// The stated limits on encodings (`docs/limits.md`).
pub mod limits {
    /// Variables, terms and literals in the flat model.
    pub const FLAT_SIZE: usize = 1_500_000;
    /// Literals in the clauses of one encoding.
    pub const CNF_LITERALS: usize = 30_000_000;
}

pub type Result<T> = std::result::Result<T, Refusal>;
