//! Sums and products in binary, by a network of adders (Warners). Its size is linear in the number of digits,
//! whatever the weights, but it propagates little.

use super::{Bit, Cnf, FALSE};
use crate::flat::{Lit, Term, Var};
use std::collections::VecDeque;

/// A constant plus some Booleans, each times its weight.
#[derive(Default)]
struct Weighted {
    constant: i128,
    bits: Vec<(i128, Bit)>,
}

impl Cnf {
    fn weighted(&mut self, term: &Term, into: &mut Weighted) {
        let var = term.var;
        let domain = self.domain(term.var).clone();
        if self.is_binary(var) {
            into.constant += term.slope * i128::from(domain.lo());
            let digits = if term.slope == 0 { Vec::new() } else { self.digits(var) };
            into.bits.extend(digits.into_iter().enumerate().map(|(place, digit)| (term.slope << place, digit)));
            return into
                .bits
                .extend(term.deltas.iter().map(|&(value, delta)| (delta, self.bit(&Lit::equal(var, value)))));
        }
        // One value is taken at a time, so each digit of the weight is a single Boolean.
        let (least, most) = term.bounds(&domain);
        into.constant += least;
        for place in 0..i128::BITS - (most - least).leading_zeros() {
            let values = domain.values().filter(|&value| (term.weight(value) - least) >> place & 1 == 1).collect();
            into.bits.push((1 << place, self.bit(&Lit { var, values })));
        }
    }

    pub(super) fn adder(&mut self, terms: &[Term], lo: i128, hi: i128, unless: &[Bit]) {
        let mut sum = Weighted::default();
        for term in terms.iter() {
            self.weighted(term, &mut sum);
        }
        self.require_between(sum, lo, hi, unless);
    }

    pub(super) fn product(&mut self, vars: [Var; 3]) {
        let [a, b, mut sum] = [(vars[0], 1), (vars[1], 1), (vars[2], -1)].map(|(var, slope)| {
            let mut number = Weighted::default();
            self.weighted(&Term { var, slope, deltas: Vec::new() }, &mut number);
            number
        });
        sum.constant += a.constant * b.constant;
        sum.bits.extend(b.bits.iter().map(|&(weight, bit)| (weight * a.constant, bit)));
        for &(a_weight, a_bit) in &a.bits {
            sum.bits.push((a_weight * b.constant, a_bit));
            sum.bits.extend(b.bits.iter().map(|&(b_weight, b_bit)| (a_weight * b_weight, self.both(a_bit, b_bit))));
        }
        self.require_between(sum, 0, 0, &[]);
    }

    fn require_between(&mut self, Weighted { mut constant, bits }: Weighted, lo: i128, hi: i128, unless: &[Bit]) {
        let mut columns: Vec<VecDeque<Bit>> = vec![VecDeque::new(); i128::BITS as usize];
        for (weight, bit) in bits.into_iter().filter(|&(_, bit)| bit != FALSE) {
            constant += weight.min(0);
            let places = (0..i128::BITS - weight.abs().leading_zeros()).filter(|place| weight.abs() >> place & 1 == 1);
            for place in places {
                columns[place as usize].push_back(if weight < 0 { -bit } else { bit });
            }
        }
        let mut digits = Vec::new();
        for place in 0..columns.len() - 1 {
            while columns[place].len() > 1 {
                let inputs = [(); 3].map(|()| columns[place].pop_front().unwrap_or(FALSE));
                let (digit, carry) = self.full_adder(inputs);
                columns[place].push_back(digit);
                columns[place + 1].push_back(carry);
            }
            digits.push(columns[place].pop_front().unwrap_or(FALSE));
        }
        if hi < constant {
            return self.clause(unless, &[]);
        }
        self.require_at_most(&digits, hi - constant, unless);
        // At least `lo` is the same as: the complement is at most that of `lo`.
        let complement: Vec<Bit> = digits.iter().map(|digit| -digit).collect();
        self.require_at_most(&complement, i128::MAX - (lo - constant).max(0), unless);
    }

    fn full_adder(&mut self, [a, b, c]: [Bit; 3]) -> (Bit, Bit) {
        let digit = self.fresh();
        let carry = self.fresh();
        for sign in [1, -1] {
            let [a, b, c, digit, carry] = [a, b, c, digit, carry].map(|bit| sign * bit);
            self.clause(&[-a, -b, -c], &[digit]);
            for [x, y, z] in [[a, b, c], [b, c, a], [c, a, b]] {
                self.clause(&[-x, y, z], &[digit]);
                self.clause(&[-x, -y], &[carry]);
                self.clause(&[-digit, -carry], &[x]);
            }
        }
        (digit, carry)
    }

    /// That the binary number is at most `bound`, which must not have more digits than it has.
    pub(super) fn require_at_most(&mut self, digits: &[Bit], bound: i128, unless: &[Bit]) {
        let mut higher_falls_short = unless.to_vec();
        for (place, &digit) in digits.iter().enumerate().rev() {
            if bound >> place & 1 == 1 {
                higher_falls_short.push(-digit)
            } else {
                self.clause(&higher_falls_short, &[-digit])
            }
        }
    }
}
