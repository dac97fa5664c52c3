//! The parts of linearisation that the exported integer program and the linear relaxation share: a variable's
//! columns, a term or a literal as an affine form over them, and the big-M that switches a bound off.
//!
//! Each of the two writes its own rows, since they want opposite things:
//!
//! - The export (`export/integer_program.rs`) must have just the model's solutions. Where a form here is not enough,
//!   it adds helper columns: for a bound of an integer, the side of a `!=`, or the digits of a product. Its columns
//!   start at 0, as OPB needs, and it leaves out the least value's indicator, so that a Boolean is one column.
//! - The relaxation (`lp` in `cmodel-solve`) must only keep every solution, and be small and tight. It adds no helper,
//!   and leaves out what has no linear form. It keeps all indicators, so that it can branch on any value, and it has
//!   rows of its own for globals that the export gets decomposed.

use crate::flat::{Lit, Term};
use cmodel_model::domain::Domain;
use std::ops::Range;

/// A constant plus columns, each times its factor.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Affine {
    /// Columns with their factors. Until [`Affine::merge`], they are in any order and may repeat.
    pub terms: Vec<(usize, i128)>,
    pub constant: i128,
}

impl Affine {
    pub fn new(constant: i128, terms: impl IntoIterator<Item = (usize, i128)>) -> Affine {
        Affine { terms: terms.into_iter().collect(), constant }
    }

    /// Adds `factor * other`. It saturates, so a limit on the size of the numbers also catches an overflow.
    pub fn add(&mut self, factor: i128, other: &Affine) {
        self.constant = self.constant.saturating_add(factor.saturating_mul(other.constant));
        self.terms.extend(other.terms.iter().map(|&(column, own)| (column, factor.saturating_mul(own))));
    }

    /// Leaves one term for each column, in rising order. A term whose factor is 0 stays.
    pub fn merge(&mut self) {
        self.terms.sort_unstable();
        let total = |same: &[(usize, i128)]| (same[0].0, same.iter().map(|term| term.1).sum());
        self.terms = self.terms.chunk_by(|a, b| a.0 == b.0).map(total).collect();
    }
}

/// How columns stand for a variable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// One integer column, which holds the variable's value less `origin`.
    Integer { origin: i64 },
    /// A 0-1 column for each value, of which just one is 1.
    OneHot,
    /// A 0-1 column for each value but the least, of which at most one is 1. A fixed variable has no column.
    AllButLeast,
}

/// The columns of one variable. Whoever makes them adds the rows that keep them to one value of the domain.
pub struct VarColumns {
    pub layout: Layout,
    pub columns: Range<usize>,
    pub domain: Domain,
}

impl VarColumns {
    /// The columns are numbered from `first`.
    pub fn new(layout: Layout, domain: &Domain, first: usize) -> VarColumns {
        let count = match layout {
            Layout::Integer { .. } => 1,
            Layout::OneHot => domain.size() as usize,
            Layout::AllButLeast => domain.size() as usize - 1,
        };
        VarColumns { layout, columns: first..first + count, domain: domain.clone() }
    }

    /// Each 0-1 column with the value that it stands for, the greatest value first.
    pub fn indicators(&self) -> impl Iterator<Item = (usize, i64)> {
        debug_assert!(!matches!(self.layout, Layout::Integer { .. }));
        self.columns.clone().rev().zip(self.domain.values().rev())
    }

    /// Adds the weight of a term of this variable to `sum`, with a factor for every column, even 0. Returns false, and
    /// adds nothing, if the weight is not linear in the columns.
    #[must_use]
    pub fn add_term(&self, term: &Term, sum: &mut Affine) -> bool {
        let base = match self.layout {
            Layout::Integer { .. } if !term.deltas.is_empty() => return false,
            Layout::Integer { origin } => {
                sum.constant += term.weight(origin);
                sum.terms.push((self.columns.start, term.slope));
                return true;
            }
            Layout::OneHot => 0,
            Layout::AllButLeast => term.weight(self.domain.lo()),
        };
        sum.constant += base;
        sum.terms.extend(self.indicators().map(|(column, value)| (column, term.weight(value) - base)));
        true
    }

    /// The form that is 1 where a literal of this variable holds, and otherwise 0. An integer column has none.
    pub fn literal(&self, lit: &Lit) -> Option<Affine> {
        // A negated form is 1 less the indicators of the values outside the literal.
        let is_negated = match self.layout {
            Layout::Integer { .. } => return None,
            Layout::OneHot => 2 * self.domain.intersection(&lit.values).size() > self.domain.size(),
            Layout::AllButLeast => lit.values.contains(self.domain.lo()),
        };
        let factor = if is_negated { -1 } else { 1 };
        let named = self.indicators().filter(|&(_, value)| lit.values.contains(value) != is_negated);
        Some(Affine::new(is_negated.into(), named.map(|(column, _)| (column, factor))))
    }
}

/// A bound on a sum that some literals switch off. It applies to `sum + big_m * (how many of them hold)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Side {
    pub bound: i128,
    pub big_m: i128,
}

/// The lower and the upper side of `lo <= sum <= hi`, for a sum that always lies in `least..=most`. A side that does
/// not bind is `None`.
pub fn sides((lo, hi): (i128, i128), (least, most): (i128, i128)) -> [Option<Side>; 2] {
    let lower = (lo > least).then(|| Side { bound: lo, big_m: lo - least });
    let upper = (hi < most).then(|| Side { bound: hi, big_m: hi - most });
    [lower, upper]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flat::Var;

    const VALUES: [i64; 4] = [-2, 0, 1, 5];
    const LAYOUTS: [Layout; 4] =
        [Layout::Integer { origin: 0 }, Layout::Integer { origin: -2 }, Layout::OneHot, Layout::AllButLeast];

    fn columns(layout: Layout) -> VarColumns {
        VarColumns::new(layout, &VALUES.into_iter().collect(), 10)
    }

    /// The form's value where the variable of [`columns`] has this one.
    fn evaluate(form: &Affine, layout: Layout, value: i64) -> i128 {
        let of_column = |column: usize| match layout {
            Layout::Integer { origin } => i128::from(value - origin),
            Layout::OneHot => i128::from(VALUES[column - 10] == value),
            Layout::AllButLeast => i128::from(VALUES[column - 9] == value),
        };
        form.constant + form.terms.iter().map(|&(column, factor)| factor * of_column(column)).sum::<i128>()
    }

    #[test]
    fn the_form_of_a_term_gives_each_value_its_weight() {
        for layout in LAYOUTS {
            for deltas in [vec![], vec![(-2, 7), (1, -4)]] {
                let term = Term { var: Var(1), slope: 3, deltas };
                let mut form = Affine::default();
                if columns(layout).add_term(&term, &mut form) {
                    assert_eq!(VALUES.map(|v| evaluate(&form, layout, v)), VALUES.map(|v| term.weight(v)));
                } else {
                    assert!(matches!(layout, Layout::Integer { .. }) && !term.deltas.is_empty());
                    assert_eq!(form, Affine::default());
                }
            }
        }
    }

    #[test]
    fn the_form_of_a_literal_is_its_truth() {
        for subset in 0..16 {
            let truths = [0, 1, 2, 3].map(|at| subset >> at & 1);
            let values = (0..4).filter(|&at| truths[at] == 1).map(|at| VALUES[at]).collect();
            let lit = Lit { var: Var(1), values };
            for layout in [Layout::OneHot, Layout::AllButLeast] {
                let form = columns(layout).literal(&lit).unwrap();
                assert_eq!(VALUES.map(|value| evaluate(&form, layout, value)), truths, "{layout:?}");
            }
            assert!(columns(Layout::OneHot).literal(&lit).unwrap().terms.len() <= 2);
        }
    }

    #[test]
    fn a_big_m_moves_a_bound_just_to_the_end_of_the_sums_range() {
        let lower = Side { bound: 2, big_m: 5 };
        let upper = Side { bound: 4, big_m: -6 };
        assert_eq!(sides((2, 4), (-3, 10)), [Some(lower), Some(upper)]);
        assert_eq!(sides((-3, 11), (-3, 10)), [None, None]);
    }
}
