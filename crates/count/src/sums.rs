//! A constraint seen as a sum that grows level by level. Weights count up from each term's least.

use cmodel_encode::flat::{Constraint, Flat, Lit, Relation, Term, Var};
use rustc_hash::FxHashMap;

/// The level of each variable.
pub type Positions = FxHashMap<Var, usize>;

pub fn positions(order: &[Var]) -> Positions {
    order.iter().copied().zip(0..).collect()
}

/// A level at which a constraint has a variable.
pub struct SumLevel<'a> {
    pub level: usize,
    pub term: Option<(&'a Term, i128)>,
    pub unless: Option<&'a Lit>,
    /// The most that later terms can add.
    pub rest: i128,
    /// The partial sums after this level that leave it open whether the sum ends within its bounds.
    pub undecided: (i128, i128),
    pub bounds: (i128, i128),
    /// The most that all terms add up to.
    pub total: i128,
}

impl SumLevel<'_> {
    pub fn width(&self) -> i128 {
        (self.undecided.1 - self.undecided.0 + 1).max(0)
    }

    /// A value's weight, or `None` if it lifts the constraint.
    pub fn effect(&self, value: i64) -> Option<i64> {
        (!self.unless.is_some_and(|lit| lit.values.contains(value))).then(|| self.weight(value) as i64)
    }

    pub fn weight(&self, value: i64) -> i128 {
        self.term.map_or(0, |(term, least)| term.weight(value) - least)
    }
}

pub fn stages<'a>(flat: &Flat, constraint: &'a Constraint, positions: &Positions) -> Vec<SumLevel<'a>> {
    let (terms, lo, hi): (&[Term], _, _) = match &constraint.relation {
        Relation::Sum { terms, lo, hi } => (terms, *lo, *hi),
        Relation::NotEqual { terms, value } => (terms, *value, *value),
        _ => (&[], 1, 0),
    };
    let (least, most) = flat.bounds(terms);
    let total = most - least;
    let lo = (lo - least).clamp(0, most - least + 1);
    let hi = (hi - least).clamp(-1, most - least);
    let mut levels: Vec<_> = constraint.vars().map(|var| (positions[&var], var)).collect();
    levels.sort_unstable();
    levels.dedup();
    let mut reached = 0;
    let stage = |(level, var)| {
        let term = terms.binary_search_by_key(&var, |term| term.var).ok().map(|at| {
            let (least, most) = terms[at].bounds(flat.domain(var));
            reached += most - least;
            (&terms[at], least)
        });
        let unless = constraint.unless.binary_search_by_key(&var, |lit| lit.var).ok().map(|at| &constraint.unless[at]);
        let rest = total - reached;
        let undecided = (
            if lo == 0 { hi - rest + 1 } else { lo - rest }.max(0),
            if hi == total { lo - 1 } else { hi }.min(reached),
        );
        SumLevel { level, term, unless, rest, undecided, bounds: (lo, hi), total }
    };
    levels.into_iter().map(stage).collect()
}
