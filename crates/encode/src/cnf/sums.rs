//! Chooses how to encode a sum, and encodes the small cases that need no helpers.

pub use super::tree::Addend;
use super::{Bit, Cnf, SumEncoding, tree};
use crate::flat::{Lit, Term, UNBOUNDED};

/// The most clauses that one sum may cost before it goes to the adder, which propagates little but is small.
const UNARY_BUDGET: u128 = 400_000;

impl Cnf {
    fn is_listable(&self, term: &Term) -> bool {
        term.slope == 0 || !self.is_binary(term.var)
    }

    fn addend(&self, term: &Term) -> Addend {
        let classes = term.classes(self.domain(term.var));
        let least = classes[0].0;
        classes.into_iter().map(|(weight, values)| (weight - least, Lit { var: term.var, values })).collect()
    }

    pub(super) fn sum(&mut self, terms: &[Term], lo: i128, hi: i128, unless: &[Bit]) {
        let bounds = terms.iter().map(|term| term.bounds(self.domain(term.var)));
        let (least, most) = bounds.fold((0, 0), |sum, (lo, hi)| (sum.0 + lo, sum.1 + hi));
        let lo = lo.max(least);
        let hi = hi.min(most);
        if lo > hi {
            return self.clause(unless, &[]);
        }
        if (lo, hi) == (least, most) {
            return;
        }
        if self.forced.sums == Some(SumEncoding::Adder) || !terms.iter().all(|term| self.is_listable(term)) {
            return self.adder(terms, lo, hi, unless);
        }
        // Unary encodings count up from the least value, as far as the bound that binds; start from the nearer end.
        let reach = |lo: i128, hi: i128| if hi < most - least { hi + 1 } else { lo };
        if reach(most - hi, most - lo) < reach(lo - least, hi - least) {
            let negated: Vec<Term> = terms.iter().filter_map(|term| term.scaled(-1)).collect();
            return self.sum(&negated, -hi, -lo, unless);
        }
        if let ([a, b], None, true) = (terms, self.forced.sums, lo == hi) {
            self.pair(a, b, lo, true, unless);
            return self.pair(b, a, lo, true, unless);
        }
        let addends: Vec<Addend> = terms.iter().map(|term| self.addend(term)).collect();
        let from = lo - least;
        let to = hi - least;
        let top = most - least;
        if self.forced.sums.is_none() && self.single_choice(&addends, from, to, top, unless) {
            return;
        }
        match self.forced.sums.unwrap_or_else(|| choose(&addends, from, to)) {
            SumEncoding::Tree => self.tree(&addends, from, to, unless),
            SumEncoding::Adder => self.adder(terms, lo, hi, unless),
        }
    }

    /// Encodes "at least one", "at most one" or "exactly one" of the terms is above its least weight, if it is that.
    fn single_choice(&mut self, addends: &[Addend], lo: i128, hi: i128, top: i128, unless: &[Bit]) -> bool {
        let (lightest, heaviest) =
            cmodel_model::bounds::hull(addends.iter().flat_map(|addend| &addend[1..]).map(|class| class.0));
        let at_most_one = heaviest <= hi && hi < 2 * lightest;
        if lo > lightest || hi < top && !at_most_one {
            return false;
        }
        let raised: Vec<Bit> = addends.iter().map(|addend| -self.bit(&addend[0].1)).collect();
        if lo > 0 {
            self.clause(unless, &raised);
        }
        if hi < top {
            self.at_most_one(&raised, unless);
        }
        true
    }

    /// For each weight of `a`: that `b` makes up the total, or if not `equal`, that it does not.
    fn pair(&mut self, a: &Term, b: &Term, total: i128, equal: bool, unless: &[Bit]) {
        for (weight, values) in a.classes(self.domain(a.var)) {
            let partner = Lit { var: b.var, values: b.preimage(self.domain(b.var), total - weight, total - weight) };
            if equal || !partner.values.is_empty() {
                let mut clause = vec![-self.bit(&Lit { var: a.var, values })];
                if equal {
                    self.spell(&partner, &mut clause)
                } else {
                    clause.push(-self.bit(&partner))
                }
                self.clause(unless, &clause);
            }
        }
    }

    pub(super) fn not_equal(&mut self, terms: &[Term], value: i128, unless: &[Bit]) {
        match terms {
            [a, b] if self.forced.sums.is_none() && self.is_listable(a) && self.is_listable(b) => {
                self.pair(a, b, value, false, unless)
            }
            _ => {
                let above = self.fresh();
                self.sum(terms, -UNBOUNDED, value - 1, &[unless, &[above]].concat());
                self.sum(terms, value + 1, UNBOUNDED, &[unless, &[-above]].concat());
            }
        }
    }
}

fn choose(addends: &[Addend], lo: i128, hi: i128) -> SumEncoding {
    let fits = tree::size(addends, lo, hi) <= UNARY_BUDGET.max(20 * addends.len() as u128);
    if fits { SumEncoding::Tree } else { SumEncoding::Adder }
}
