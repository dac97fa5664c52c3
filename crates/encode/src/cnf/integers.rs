//! Integers as Booleans. A variable with few values gets the direct and the order encoding, each only once
//! something uses it, and linked if it has both. A variable with many is a binary number above its least value.

use super::{Bit, Cnf, FALSE, IntegerEncoding, TRUE};
use crate::flat::{Lit, Var, Variable};
use cmodel_model::domain::Domain;

/// A domain with more values than this is binary.
const MOST_UNARY: u128 = 4096;
/// Beyond this many unary Booleans in all, the threshold drops.
const UNARY_BUDGET: u128 = 1 << 21;
/// Up to this many values, at-most-one needs no helpers; above it, the order encoding provides them.
const MOST_PAIRWISE: usize = 16;

#[derive(Default)]
pub struct Integer {
    pub domain: Domain,
    pub is_binary: bool,
    /// For each value: that it is taken.
    direct: Vec<Bit>,
    /// For each value: that the variable is at most that.
    order: Vec<Bit>,
    /// The lowest digit first.
    digits: Vec<Bit>,
}

impl Cnf {
    pub(super) fn declare(&mut self, vars: &[Variable]) {
        let unary: u128 = vars.iter().map(|var| var.domain.size()).filter(|&size| size <= MOST_UNARY).sum();
        let most_unary = match self.forced.integers {
            Some(IntegerEncoding::Binary) => 1,
            _ if unary > UNARY_BUDGET => 64,
            _ => MOST_UNARY,
        };
        let integer = |var: &Variable| Integer {
            domain: var.domain.clone(),
            is_binary: var.domain.size() > most_unary,
            ..Integer::default()
        };
        self.integers.extend(vars.iter().map(integer));
    }

    pub(super) fn domain(&self, var: Var) -> &Domain {
        &self.integers[var.index()].domain
    }

    pub fn is_binary(&self, var: Var) -> bool {
        self.integers[var.index()].is_binary
    }

    fn named(&mut self, var: Var, meaning: impl FnOnce() -> String) -> Bit {
        let bit = self.fresh();
        if let Some(notes) = &mut self.notes {
            notes.meanings.insert(bit, (var, meaning()));
        }
        bit
    }

    /// The value of every flat variable in a model of the clauses.
    pub fn decode(&self, is_true: impl Fn(Bit) -> bool) -> Vec<i64> {
        let is_true = |&bit: &Bit| bit == TRUE || bit != FALSE && is_true(bit.abs()) == (bit > 0);
        let value = |Integer { domain, direct, order, digits, .. }: &Integer| {
            let rank = if order.is_empty() {
                direct.iter().position(is_true)
            } else {
                Some(order.partition_point(|bit| !is_true(bit)))
            };
            let above: u64 = digits.iter().rev().fold(0, |number, digit| number << 1 | u64::from(is_true(digit)));
            rank.and_then(|rank| domain.values().nth(rank)).unwrap_or(domain.lo().wrapping_add_unsigned(above))
        };
        self.integers.iter().map(value).collect()
    }

    /// A Boolean that is equivalent to the literal.
    pub fn bit(&mut self, lit: &Lit) -> Bit {
        let var = lit.var;
        let values = self.domain(lit.var).intersection(&lit.values);
        if let Some(bit) = self.simple(var, &values) {
            return bit;
        }
        let others = self.domain(var).without(&values);
        // A set and its complement share one Boolean.
        let (sign, lit) =
            if values.lo() > others.lo() { (1, Lit { var, values }) } else { (-1, Lit { var, values: others }) };
        if let Some(&known) = self.known.get(&lit) {
            return sign * known;
        }
        let mut parts = Vec::new();
        self.spell(&lit, &mut parts);
        let bit = self.any(&parts);
        if !self.integers[var.index()].direct.is_empty() && parts.len() > 1 {
            // Lets the Boolean follow as soon as all other values are ruled out.
            let mut others = vec![bit];
            self.spell(&lit.negated(), &mut others);
            self.clause(&others, &[]);
        }
        self.known.insert(lit, bit);
        sign * bit
    }

    /// Adds Booleans whose disjunction is equivalent to the literal.
    pub(super) fn spell(&mut self, lit: &Lit, into: &mut Vec<Bit>) {
        let var = lit.var;
        let values = self.domain(lit.var).intersection(&lit.values);
        if let Some(bit) = self.simple(var, &values) {
            return into.push(bit);
        }
        let by_value = match self.forced.integers {
            _ if self.is_binary(var) => false,
            Some(forced) => forced == IntegerEncoding::Direct,
            None => {
                values.size() <= 16 * values.intervals().len() as u128
                    && (values.intervals().len() > 1
                        || self.domain(var).size() <= 16
                        || self.integers[var.index()].order.is_empty())
            }
        };
        if by_value {
            return into.extend(values.values().map(|value| self.equal(var, value)));
        }
        for &(lo, hi) in values.intervals() {
            let key = Lit { var, values: Domain::range(lo, hi) };
            let bit = self.known.get(&key).copied().unwrap_or_else(|| self.between(var, lo, hi));
            self.known.insert(key, bit);
            into.push(bit);
        }
    }

    /// The Boolean for a set that one of the encodings has a literal for.
    fn simple(&mut self, var: Var, values: &Domain) -> Option<Bit> {
        let Integer { domain, direct, order, is_binary, .. } = &self.integers[var.index()];
        let size = values.size();
        let all = domain.size();
        if size == 0 || size == all {
            return Some(if size == 0 { FALSE } else { TRUE });
        }
        let forced = self.forced.integers;
        let direct_allowed = !is_binary && forced != Some(IntegerEncoding::Order);
        let single = values
            .fixed()
            .map(|value| (1, value))
            .or_else(|| (size + 1 == all).then(|| (-1, domain.without(values).lo())));
        let is_run = || domain.intersection(&Domain::range(values.lo(), values.hi())).size() == size;
        let at_end = values.lo() == domain.lo() || values.hi() == domain.hi();
        let prefers_order = direct.is_empty() && (!order.is_empty() || all > MOST_PAIRWISE as u128);
        let order_allowed = forced != Some(IntegerEncoding::Direct) || *is_binary;
        match single.filter(|_| direct_allowed) {
            Some((sign, value)) if !(prefers_order && order_allowed && at_end && is_run()) => {
                Some(sign * self.equal(var, value))
            }
            _ if order_allowed && at_end && is_run() => Some(self.between(var, values.lo(), values.hi())),
            _ => None,
        }
    }

    fn between(&mut self, var: Var, lo: i64, hi: i64) -> Bit {
        if lo == hi && self.is_binary(var) && self.domain(var).lo() < lo && hi < self.domain(var).hi() {
            let above = lo.abs_diff(self.domain(var).lo());
            let digits = self.digits(var).into_iter().enumerate();
            return -self.any(
                &digits.map(|(place, digit)| if above >> place & 1 == 1 { -digit } else { digit }).collect::<Vec<_>>(),
            );
        }
        let below = lo.checked_sub(1).map_or(FALSE, |below| self.at_most(var, below));
        let at_most = self.at_most(var, hi);
        self.both(-below, at_most)
    }

    fn at_most(&mut self, var: Var, bound: i64) -> Bit {
        let domain = self.domain(var);
        let Some(bound) = domain.at_most(bound) else { return FALSE };
        if bound == domain.hi() {
            return TRUE;
        }
        if !self.is_binary(var) {
            self.make_order(var);
            return self.integers[var.index()].order[self.domain(var).rank(bound)];
        }
        let key = Lit { var, values: Domain::range(i64::MIN, bound) };
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let above = bound.abs_diff(domain.lo());
        let digits = self.digits(var);
        let bit = self.number_at_most(&digits, above);
        self.known.insert(key, bit);
        bit
    }

    fn number_at_most(&mut self, digits: &[Bit], bound: u64) -> Bit {
        let compare = |lower: Bit, (place, &digit): (usize, &Bit)| {
            if bound >> place & 1 == 1 { self.any(&[-digit, lower]) } else { self.both(-digit, lower) }
        };
        digits.iter().enumerate().fold(TRUE, compare)
    }

    /// The digits of a binary variable.
    pub fn digits(&mut self, var: Var) -> Vec<Bit> {
        if self.integers[var.index()].digits.is_empty() {
            let domain = self.domain(var).clone();
            let above = |value: i64| value.abs_diff(domain.lo());
            let places = 0..u64::BITS - above(domain.hi()).leading_zeros();
            let digits: Vec<Bit> = places.map(|place| self.named(var, || format!(".digit{place}"))).collect();
            self.require_at_most(&digits, above(domain.hi()).into(), &[]);
            for pair in domain.intervals().windows(2) {
                let outside = [
                    self.number_at_most(&digits, above(pair[0].1)),
                    -self.number_at_most(&digits, above(pair[1].0 - 1)),
                ];
                self.clause(&outside, &[]);
            }
            self.integers[var.index()].digits = digits;
        }
        self.integers[var.index()].digits.clone()
    }

    /// The Boolean of one value of a unary variable that is not fixed.
    pub fn equal(&mut self, var: Var, value: i64) -> Bit {
        if self.integers[var.index()].direct.is_empty() {
            let domain = self.domain(var).clone();
            let direct = if domain.size() == 2 {
                let high = self.named(var, || format!("={}", domain.hi()));
                self.integers[var.index()].order = vec![-high, TRUE];
                vec![-high, high]
            } else {
                domain.values().map(|value| self.named(var, || format!("={value}"))).collect()
            };
            self.integers[var.index()].direct = direct.clone();
            if direct.len() > 2 {
                self.clause(&direct, &[]);
                if !self.integers[var.index()].order.is_empty() {
                    self.link(var);
                } else if direct.len() > MOST_PAIRWISE && self.forced.integers.is_none() {
                    self.make_order(var);
                } else {
                    self.at_most_one(&direct, &[]);
                }
            }
        }
        self.integers[var.index()].direct[self.domain(var).rank(value)]
    }

    fn make_order(&mut self, var: Var) {
        if !self.integers[var.index()].order.is_empty() {
            return;
        }
        let domain = self.domain(var).clone();
        if domain.size() == 2 {
            self.equal(var, domain.lo());
            return;
        }
        let bound = |value: i64| if value == domain.hi() { TRUE } else { self.named(var, || format!("<={value}")) };
        let order: Vec<Bit> = domain.values().map(bound).collect();
        for pair in order.windows(2) {
            self.clause(&[-pair[0]], &[pair[1]]);
        }
        self.integers[var.index()].order = order;
        self.link(var);
    }

    fn link(&mut self, var: Var) {
        let direct = self.integers[var.index()].direct.clone();
        let order = self.integers[var.index()].order.clone();
        let mut below = FALSE;
        for (equal, at_most) in direct.into_iter().zip(order) {
            self.clause(&[-equal], &[at_most]);
            self.clause(&[-equal], &[-below]);
            self.clause(&[below, -at_most], &[equal]);
            below = at_most;
        }
    }
}
