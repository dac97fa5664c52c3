//! Systems of linear equations modulo a prime, which Gaussian elimination counts without any search.

use super::formula::Formula;
use super::space::{Space, State, ranks};
use super::terms::{Kind, Term};
use cmodel_model::op::Op;
use num_bigint::BigUint;

const PRIMES: [i64; 6] = [2, 3, 5, 7, 11, 13];

/// A coefficient for each variable of a formula, and then the right side.
type Row = Vec<u8>;

impl Space {
    /// The count of a state that is such a system, if each variable has every remainder equally often.
    pub(super) fn count_congruences(&mut self, state: &State, formula: &Formula) -> Option<BigUint> {
        let mut prime = None;
        let mut rows = Vec::new();
        for &conjunct in self.terms.conjuncts(state.term).iter() {
            let (modulus, row) = self.congruence(conjunct, formula)?;
            rows.push(row);
            if *prime.get_or_insert(modulus) != modulus {
                return None;
            }
        }
        let prime = prime?;
        self.load(state, formula);
        let mut count = BigUint::from(1u8);
        for &var in &formula.vars {
            let mut tally = vec![0u32; prime as usize];
            ranks(self.domain(var)).for_each(|rank| tally[self.values[rank].rem_euclid(prime) as usize] += 1);
            if tally.iter().any(|&own| own != tally[0]) || !self.variables[var as usize].is_shown {
                return None;
            }
            count *= tally[0];
        }
        self.terms.spent += (rows.len().pow(2) * formula.vars.len() / 4) as u64;
        Some(match rank_of(rows, prime as u8) {
            Some(rank) => count * BigUint::from(prime as u8).pow((formula.vars.len() - rank) as u32),
            None => BigUint::ZERO,
        })
    }

    fn congruence(&self, condition: Term, formula: &Formula) -> Option<(i64, Row)> {
        let terms = &self.terms;
        // A remainder of 0 or 1 is a condition as it stands.
        let (remainder, wanted) = match &terms[condition].kind {
            Kind::Within(values) => (&terms[terms[condition].args[0]], values.fixed()?),
            _ => (&terms[condition], 1),
        };
        let Kind::Other { op, .. } = remainder.kind else { return None };
        let (&Op::Remainder, &[sum, modulus]) = (&*terms.op(op), &*remainder.args) else { return None };
        let prime = terms.value(modulus).filter(|modulus| PRIMES.contains(modulus))?;
        let Kind::Sum(coefficients, constant) = &terms[sum].kind else { return None };
        let mut row = vec![0; formula.vars.len()];
        for (&arg, coefficient) in terms[sum].args.iter().zip(&**coefficients) {
            row[formula.vars.binary_search(&terms.var(arg)?).ok()?] = coefficient.rem_euclid(prime) as u8;
        }
        row.push((wanted - constant).rem_euclid(prime) as u8);
        Some((prime, row))
    }
}

/// `None` if the equations contradict each other.
fn rank_of(mut rows: Vec<Row>, prime: u8) -> Option<usize> {
    let mut rank = 0;
    while let Some(pivot) = rows.pop() {
        let Some(column) = pivot.iter().position(|&entry| entry != 0) else { continue };
        if column + 1 == pivot.len() {
            return None;
        }
        rank += 1;
        for row in rows.iter_mut().filter(|row| row[column] != 0) {
            let factor = (1..prime).find(|factor| (row[column] + factor * pivot[column]).is_multiple_of(prime))?;
            row.iter_mut().zip(&pivot).for_each(|(entry, own)| *entry = (*entry + factor * own) % prime);
        }
    }
    Some(rank)
}
