//! Reasoning on the variables that are too wide to list, of which only the least and greatest values are kept.
//!
//! A value in between can't be removed. So a constraint may remove less here, but it always fails once its variables
//! are fixed and it does not hold.

use super::bits::Bits;
use super::domains::{Conflict, Domains, Narrowed};
use super::network::{Network, WideTerms};
use cmodel_encode::flat::{Lit, Term, Var};
use cmodel_model::bounds;
use cmodel_work::Ticks;
use num_integer::{Integer, Roots, div_ceil, div_floor};

/// Both ends are included.
type Range = (i128, i128);

const TICKS_PER_WIDE_TERM: Ticks = 3;
const TICKS_PER_PRODUCT: Ticks = 30;

fn deltas_within(term: &Term, (lo, hi): Range) -> &[(i64, i128)] {
    let first = term.deltas.partition_point(|delta| i128::from(delta.0) < lo);
    &term.deltas[first..term.deltas.partition_point(|delta| i128::from(delta.0) <= hi)]
}

/// Bounds on the deltas of a term's values. They are exact for a single value.
fn delta_range(term: &Term, values: Range) -> Range {
    match deltas_within(term, values) {
        [only] if values.0 == values.1 => (only.1, only.1),
        deltas => deltas.iter().fold((0, 0), |(lo, hi), delta| (lo.min(delta.1), hi.max(delta.1))),
    }
}

fn weight_range(term: &Term, values: Range) -> Range {
    let ends = [term.slope * values.0, term.slope * values.1];
    let deltas = delta_range(term, values);
    (ends[0].min(ends[1]) + deltas.0, ends[0].max(ends[1]) + deltas.1)
}

/// The integers that, times `factor`, lie in the range.
fn divided((lo, hi): Range, factor: i128) -> Range {
    match factor {
        1 => (lo, hi),
        -1 => (-hi, -lo),
        0.. => (div_ceil(lo, factor), div_floor(hi, factor)),
        _ => (div_ceil(hi, factor), div_floor(lo, factor)),
    }
}

/// Unlike [`bounds::hull`], it is empty if there are no ranges.
fn hull(ranges: impl IntoIterator<Item = Range>) -> Range {
    ranges.into_iter().fold((i128::MAX, i128::MIN), |all, range| (all.0.min(range.0), all.1.max(range.1)))
}

/// A range with every value of a term whose weight lies in `weights`.
fn preimage(term: &Term, values: Range, weights: Range) -> Range {
    let fits = |weight: i128| (weights.0..=weights.1).contains(&weight);
    if term.slope != 0 {
        let deltas = delta_range(term, values);
        divided((weights.0 - deltas.1, weights.1 - deltas.0), term.slope)
    } else if fits(0) {
        values
    } else {
        let fitting = deltas_within(term, values).iter().filter(|delta| fits(delta.1));
        hull(fitting.map(|delta| (delta.0.into(), delta.0.into())))
    }
}

fn has_zero((lo, hi): Range) -> bool {
    lo <= 0 && 0 <= hi
}

/// A range with every integer that, times some factor other than 0, gives one of the products.
fn quotients(products: Range, (lo, hi): Range) -> Range {
    // On each side of 0, the extreme quotients come from the extreme factors.
    let extremes = [lo, -1, 1, hi].into_iter().filter(|&factor| factor != 0 && (lo..=hi).contains(&factor));
    hull(extremes.map(|factor| divided(products, factor)))
}

impl<const W: usize> Domains<W> {
    /// The least and greatest values left to any variable, listed or wide.
    fn range(&self, network: &Network<W>, var: Var) -> Range {
        let [lo, hi] = if network.is_wide(var) {
            self.ends[var.index()]
        } else {
            let set = self.sets[var.index()];
            [set.first(), set.last()].map(|rank| network.values[var.index()][rank])
        };
        (lo.into(), hi.into())
    }

    /// Removes the values outside a range from any variable, listed or wide.
    pub(super) fn narrow(&mut self, network: &Network<W>, var: Var, (lo, hi): Range) -> Narrowed {
        let old = self.range(network, var);
        if lo <= old.0 && old.1 <= hi {
            return Ok(());
        } else if lo.max(old.0) > hi.min(old.1) {
            return Err(Conflict);
        }
        let lo = lo.max(old.0) as i64;
        let hi = hi.min(old.1) as i64;
        let Some(domain) = &network.wide[var.index()] else {
            return self.restrict((var.0, Bits::range(network.ranks(var, (lo, hi)))));
        };
        match (domain.at_least(lo), domain.at_most(hi)) {
            (Some(lo), Some(hi)) if lo <= hi => self.replace_ends(var.0, [lo, hi]),
            _ => return Err(Conflict),
        }
        Ok(())
    }

    /// What the ends of a wide variable say of a literal on it.
    pub(super) fn truth(&self, lit: &Lit) -> Option<bool> {
        let [lo, hi] = self.ends[lit.var.index()];
        let intervals = lit.values.intervals();
        match intervals.get(intervals.partition_point(|interval| interval.1 < lo)) {
            Some(&(first, last)) if first <= hi => (first <= lo && hi <= last).then_some(true),
            _ => Some(false),
        }
    }

    /// Moves the ends of a wide variable to values of the literal.
    pub(super) fn restrict_ends(&mut self, network: &Network<W>, lit: &Lit) -> Narrowed {
        let [lo, hi] = self.ends[lit.var.index()];
        let lo = lit.values.at_least(lo).ok_or(Conflict)?;
        let hi = lit.values.at_most(hi).ok_or(Conflict)?;
        self.narrow(network, lit.var, (lo.into(), hi.into()))
    }

    fn sum_range(&mut self, network: &Network<W>, terms: &WideTerms) -> Range {
        self.ticks += terms.listed.len() as Ticks + TICKS_PER_WIDE_TERM * terms.wide.len() as Ticks;
        let listed = terms.listed.iter().map(|term| term.bounds(self.sets[term.var as usize]));
        let wide = terms.wide.iter().map(|term| weight_range(term, self.range(network, term.var)));
        let all = listed.map(|(lo, hi)| (i128::from(lo), i128::from(hi))).chain(wide);
        all.fold((0, 0), |sum, range| (sum.0 + range.0, sum.1 + range.1))
    }

    /// The sum moves away from its least value only in multiples of this, which is 1 unless more is plain.
    fn stride(&self, network: &Network<W>, terms: &WideTerms) -> i128 {
        if terms.listed.iter().any(|term| !self.sets[term.var as usize].is_single()) {
            return 1;
        }
        let is_open = |term: &&Term| matches!(self.range(network, term.var), (lo, hi) if lo < hi);
        let steps = terms.wide.iter().filter(is_open).map(|term| if term.deltas.is_empty() { term.slope } else { 1 });
        steps.reduce(|stride, step| stride.gcd(&step)).map_or(1, |stride| stride.abs().max(1))
    }

    /// Whether the sum can lie within its bounds. If it `must`, removes the values that put it outside.
    pub(super) fn wide_sum(
        &mut self,
        network: &Network<W>,
        terms: &WideTerms,
        (lo, hi): Range,
        must: bool,
    ) -> Result<bool, Conflict> {
        let (least, most) = self.sum_range(network, terms);
        if most < lo || hi < least {
            return Ok(false);
        }
        // Bounds alone would show that `2 * x - 2 * y` is never 1 only by creeping through all values.
        if lo == hi && matches!(self.stride(network, terms), stride if stride > 1 && (lo - least) % stride != 0) {
            return Ok(false);
        } else if !must {
            return Ok(true);
        }
        let slack = (most - lo).min(hi - least);
        let allowed = |(low, high): Range| ((lo - (most - high)).max(low), (hi - (least - low)).min(high));
        for term in &terms.listed {
            let set = self.sets[term.var as usize];
            let (low, high) = term.bounds(set);
            if i128::from(high - low) > slack {
                self.ticks += TICKS_PER_WIDE_TERM;
                let (low, high) = allowed((low.into(), high.into()));
                self.restrict((term.var, term.within(set, low as i64, high as i64)))?;
            }
        }
        for term in &terms.wide {
            let values = self.range(network, term.var);
            let weights = weight_range(term, values);
            if weights.1 - weights.0 > slack {
                self.ticks += 2 * TICKS_PER_WIDE_TERM;
                self.narrow(network, term.var, preimage(term, values, allowed(weights)))?;
            }
        }
        Ok(true)
    }

    /// Whether the sum can differ from the value. It removes nothing, since the value is seldom at an end.
    pub(super) fn wide_not_equal(&mut self, network: &Network<W>, terms: &WideTerms, value: i128) -> bool {
        self.sum_range(network, terms) != (value, value)
    }

    /// `a * b == c`
    pub(super) fn product(&mut self, network: &Network<W>, [a, b, c]: [Var; 3]) -> Narrowed {
        self.ticks += TICKS_PER_PRODUCT;
        if a == b {
            return self.square(network, a, c);
        }
        let (a_lo, a_hi) = self.range(network, a);
        let (b_lo, b_hi) = self.range(network, b);
        self.narrow(network, c, bounds::hull([a_lo * b_lo, a_lo * b_hi, a_hi * b_lo, a_hi * b_hi]))?;
        let products = self.range(network, c);
        for (factor, other) in [(a, b), (b, a)] {
            let others = self.range(network, other);
            // Where both can be 0, any factor will do.
            if !(has_zero(products) && has_zero(others)) {
                self.narrow(network, factor, quotients(products, others))?;
            }
        }
        Ok(())
    }

    fn square(&mut self, network: &Network<W>, root: Var, square: Var) -> Narrowed {
        let (lo, hi) = self.range(network, root);
        let nearest = if has_zero((lo, hi)) { 0 } else { lo.abs().min(hi.abs()) };
        let furthest = lo.abs().max(hi.abs());
        self.narrow(network, square, (nearest * nearest, furthest * furthest))?;
        let (least, most) = self.range(network, square);
        let outer = Roots::sqrt(&most);
        let inner = if least == 0 { 0 } else { Roots::sqrt(&(least - 1)) + 1 };
        let lowest = if lo > -inner { inner } else { -outer };
        let highest = if hi < inner { -inner } else { outer };
        self.narrow(network, root, (lowest, highest))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propagate::search::{AnySearch, Search};
    use crate::solver::Verdict;
    use cmodel_encode::flat::globals::{AllDifferent, Global, Reified};
    use cmodel_encode::flat::{Constraint, Flat, Linear, Relation, Role, UNBOUNDED};
    use cmodel_model::domain::Domain;
    use cmodel_work::UNLIMITED;
    use fastrand::Rng;

    fn with_a_gap(random: &mut Rng, size: i64) -> Domain {
        let lo = random.i64(-size - 5..5);
        let gap = lo + random.i64(1..size);
        Domain::from_intervals([(lo, gap - 1), (gap + random.i64(0..4), lo + size + 3)])
    }

    fn lit(random: &mut Rng, var: u32) -> Lit {
        let size = random.i64(2..40);
        let lit = Lit { var: Var(var), values: with_a_gap(random, size) };
        if random.bool() { lit } else { lit.negated() }
    }

    fn term(random: &mut Rng, var: u32) -> Term {
        let slope = random.i128(-4..=4);
        let mut deltas = Vec::new();
        if slope == 0 || random.u8(..4) == 0 {
            deltas = [-9, 0, 1, 20].map(|value| (value, [-30, -1, 2, 17][random.usize(..4)])).into();
        }
        Term { var: Var(var), slope, deltas }
    }

    fn constraint(random: &mut Rng) -> Constraint {
        let some_vars = |random: &mut Rng, odds: u8| Vec::from_iter((1..=3).filter(|_| random.u8(..4) < odds));
        let terms: Vec<Term> = some_vars(random, 3).into_iter().map(|var| term(random, var)).collect();
        let mut unless: Vec<Lit> = some_vars(random, 1).into_iter().map(|var| lit(random, var)).collect();
        let value = random.i128(-40..40);
        let relation = match random.u8(..7) {
            0 => Relation::Sum { terms, lo: value, hi: value },
            1 => Relation::Sum { terms, lo: value, hi: value + 30 },
            2 => Relation::Sum { terms, lo: -UNBOUNDED, hi: value },
            3 => Relation::NotEqual { terms, value },
            4 => Relation::False,
            5 => Relation::Product([0; 3].map(|_| Var(random.u32(1..=3)))),
            _ => {
                let view = |var| Linear { constant: random.i128(-2..=2), ..Var(var).into() };
                let global = Global::AllDifferent(AllDifferent { items: [1, 2, 3, 1].map(view).into() });
                Relation::Global(Reified { global, truth: Lit::constant(true) }.into())
            }
        };
        if matches!(relation, Relation::Product(_) | Relation::Global(_)) {
            unless.clear();
        }
        Constraint { unless, relation, origin: 0 }
    }

    /// Sets of one word make variables of 70 values wide, and those are few enough for brute force.
    #[test]
    fn wide_variables_have_the_solutions_that_brute_force_finds() {
        let mut solvable = 0;
        for seed in 0..1500 {
            let random = &mut Rng::with_seed(seed);
            let mut flat = Flat::default();
            for size in [66, 66, 2] {
                flat.add_var(with_a_gap(random, size), Role::Shown);
            }
            flat.constraints = (0..random.usize(1..4)).map(|_| constraint(random)).collect();
            let assumed = Vec::from_iter((1..=2).map(|var| lit(random, var)).take(seed as usize % 3));
            let values = |var: u32| flat.domain(Var(var)).values();
            let all = values(1).flat_map(|a| values(2).flat_map(move |b| values(3).map(move |c| [0, a, b, c])));
            let expected = all.filter(|values| flat.holds(values) && assumed.iter().all(|lit| lit.holds(values)));
            let mut search = Search::<1>::new(&flat, true).unwrap();
            search.assume(&assumed);
            let mut found = Vec::new();
            loop {
                match search.advance(if seed % 2 == 0 { 5 } else { UNLIMITED }) {
                    Verdict::Unsatisfiable => break,
                    Verdict::OutOfEffort => {}
                    Verdict::Model(values) => {
                        found.push(values);
                        search.skip();
                    }
                }
            }
            found.sort();
            solvable += usize::from(!found.is_empty());
            assert!(expected.eq(found.iter().map(|values| &values[..])), "seed {seed}");
        }
        assert!(solvable > 500, "{solvable}");
    }

    #[test]
    fn no_quotient_is_left_out() {
        let ranges = || (-6..=6).flat_map(|lo| (lo..=6).map(move |hi| (lo, hi)));
        for (products, factors) in ranges().flat_map(|products| ranges().map(move |factors| (products, factors))) {
            let (lo, hi) = quotients(products, factors);
            for quotient in (-7..=7).filter(|quotient| !(lo..=hi).contains(quotient)) {
                let fits = |factor: i128| factor != 0 && (products.0..=products.1).contains(&(quotient * factor));
                assert!(!(factors.0..=factors.1).any(fits), "{quotient} of {products:?} over {factors:?}");
            }
        }
    }
}
