//! A sum as a tree of `x + y = z` in the order encoding: the totalizer, generalised to weights (Joshi, Martins and
//! Manquinho). A node costs the product of its children's sizes, and propagates bounds.

use super::{Bit, Cnf, FALSE, TRUE};
use crate::flat::Lit;
use cmodel_model::domain::Domain;
use num_integer::gcd;
use std::collections::VecDeque;

/// A term as its weights in rising order, each with the literal that it has that weight. The least is 0.
pub type Addend = Vec<(i128, Lit)>;

/// The values of a partial sum in rising order, each with the Boolean that the sum is at least that.
struct Ladder(Vec<(i128, Bit)>);

impl Ladder {
    fn at_least(&self, bound: i128) -> Bit {
        self.0.get(self.0.partition_point(|rung| rung.0 < bound)).map_or(FALSE, |rung| rung.1)
    }

    /// Each value, with the Booleans that the sum is below it and above it.
    fn rungs(&self) -> impl Iterator<Item = (i128, Bit, Bit)> + '_ {
        self.0
            .iter()
            .enumerate()
            .map(|(at, &(value, bit))| (value, -bit, self.0.get(at + 1).map_or(FALSE, |next| next.1)))
    }
}

fn heaviest(addend: &Addend) -> i128 {
    addend[addend.len() - 1].0
}

/// The value at which partial sums stop counting, and whether the lower and the upper bound bind.
fn reach(addends: &[Addend], lo: i128, hi: i128) -> (i128, bool, bool) {
    let capped = hi < addends.iter().map(heaviest).sum();
    (if capped { hi + 1 } else { lo }, lo > 0, capped)
}

/// Like weights go together, since their sums have few values. Pairs are joined until two are left.
fn reduce<T>(addends: &[Addend], leaf: impl FnMut(&Addend) -> T) -> VecDeque<T> {
    let mut sorted: Vec<&Addend> = addends.iter().collect();
    sorted.sort_by_key(|addend| heaviest(addend));
    sorted.into_iter().map(leaf).collect()
}

/// At least the number of clauses.
pub fn size(addends: &[Addend], lo: i128, hi: i128) -> u128 {
    let (cap, lower, upper) = reach(addends, lo, hi);
    let unit = |addend: &Addend| addend.iter().fold(0, |unit, class| gcd(unit, class.0));
    let mut nodes = reduce(addends, |addend| (addend.len() as u128, heaviest(addend), unit(addend)));
    let mut clauses = 0u128;
    while nodes.len() > 2 {
        let (Some(a), Some(b)) = (nodes.pop_front(), nodes.pop_front()) else { break };
        let pairs = a.0.saturating_mul(b.0);
        let top = a.1 + b.1;
        let unit = gcd(a.2, b.2);
        clauses = clauses.saturating_add(pairs);
        nodes.push_back((pairs.min((top.min(cap) / unit.max(1)) as u128 + 2), top, unit));
    }
    clauses.min(1 << 100) * (u128::from(lower) + u128::from(upper))
}

impl Cnf {
    pub(super) fn tree(&mut self, addends: &[Addend], lo: i128, hi: i128, unless: &[Bit]) {
        let (cap, lower, upper) = reach(addends, lo, hi);
        let mut nodes = reduce(addends, |addend| self.ladder(addend));
        while nodes.len() > 2 && !self.is_abandoned() {
            let (Some(a), Some(b)) = (nodes.pop_front(), nodes.pop_front()) else { break };
            nodes.push_back(self.join(&a, &b, cap, lower, upper));
        }
        let mut last = [(); 2].map(|()| nodes.pop_front().unwrap_or(Ladder(vec![(0, TRUE)])));
        // The root takes a clause for each rung of one ladder, and the shorter will do.
        last.sort_by_key(|ladder| ladder.0.len());
        let [a, b] = last;
        for (value, below, above) in a.rungs() {
            if upper {
                self.clause(unless, &[below, -b.at_least(hi - value + 1)]);
            }
            if lower {
                self.clause(unless, &[above, b.at_least(lo - value)]);
            }
        }
    }

    fn ladder(&mut self, addend: &Addend) -> Ladder {
        let mut heavier = Domain::default();
        let rung = |(weight, lit): &(i128, Lit)| {
            heavier = heavier.union(&lit.values);
            (*weight, self.bit(&Lit { var: lit.var, values: heavier.clone() }))
        };
        let mut rungs: Vec<_> = addend.iter().rev().map(rung).collect();
        rungs.reverse();
        Ladder(rungs)
    }

    /// The sum, or `cap` if that is less. For an upper bound it is enough that it can't be too small, and for a
    /// lower bound that it can't be too large.
    fn join(&mut self, a: &Ladder, b: &Ladder, cap: i128, lower: bool, upper: bool) -> Ladder {
        let mut values: Vec<i128> = a.0.iter().flat_map(|x| b.0.iter().map(|y| cap.min(x.0 + y.0))).collect();
        values.sort_unstable();
        values.dedup();
        let sum =
            Ladder(values.into_iter().map(|value| (value, if value == 0 { TRUE } else { self.fresh() })).collect());
        for pair in sum.0.windows(2) {
            self.clause(&[-pair[1].1], &[pair[0].1]);
        }
        for (x, x_below, x_above) in a.rungs() {
            for (y, y_below, y_above) in b.rungs() {
                if upper {
                    self.clause(&[x_below, y_below], &[sum.at_least(cap.min(x + y))]);
                }
                if x + y >= cap {
                    break;
                }
                if lower {
                    self.clause(&[x_above, y_above], &[-sum.at_least(x + y + 1)]);
                }
            }
        }
        sum
    }
}
