//! Terms, which map one variable's values to weights, and sums of them.
//!
//! `3 * x`, `x == 2` and `cost[x]` are all terms of `x`, so none of them costs a variable, and a cardinality
//! constraint is a sum like any other.

use super::{Flat, Lit, Var};
use cmodel_model::domain::Domain;
use num_integer::{div_ceil, div_floor};

/// `None` on overflow. Checking a product of 128 bits is slow, and most factors are far too small to need it.
fn times(a: i128, b: i128) -> Option<i128> {
    match (i32::try_from(a), i32::try_from(b)) {
        (Ok(a), Ok(b)) => Some((i64::from(a) * i64::from(b)).into()),
        _ => a.checked_mul(b),
    }
}

/// The weight of the value `v` is `slope * v`, plus its delta if it has one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Term {
    pub var: Var,
    pub slope: i128,
    /// Sorted by value; none is 0.
    pub deltas: Vec<(i64, i128)>,
}

impl Term {
    fn delta(&self, value: i64) -> Option<i128> {
        self.deltas.binary_search_by_key(&value, |delta| delta.0).ok().map(|at| self.deltas[at].1)
    }

    pub fn weight(&self, value: i64) -> i128 {
        self.slope * i128::from(value) + self.delta(value).unwrap_or(0)
    }

    pub fn bounds(&self, domain: &Domain) -> (i128, i128) {
        if self.deltas.is_empty() {
            let ends = (self.slope * i128::from(domain.lo()), self.slope * i128::from(domain.hi()));
            return (ends.0.min(ends.1), ends.0.max(ends.1));
        }
        if self.slope == 0 {
            let deltas = self.deltas.iter().filter(|delta| domain.contains(delta.0));
            let (lo, hi, with_delta) = deltas.fold((i128::MAX, i128::MIN, 0), |(lo, hi, seen), &(_, delta)| {
                (lo.min(delta), hi.max(delta), seen + 1)
            });
            return if with_delta < domain.size() { (lo.min(0), hi.max(0)) } else { (lo, hi) };
        }
        let plain = |value: &i64| self.delta(*value).is_none();
        let ends = [domain.values().find(plain), domain.values().rev().find(plain)];
        let with_delta = self.deltas.iter().map(|delta| delta.0).filter(|&value| domain.contains(value));
        cmodel_model::bounds::hull(ends.into_iter().flatten().chain(with_delta).map(|value| self.weight(value)))
    }

    /// The values of `domain` whose weight lies in `lo..=hi`.
    pub fn preimage(&self, domain: &Domain, lo: i128, hi: i128) -> Domain {
        let plain = match self.slope {
            0 if lo <= 0 && 0 <= hi => domain.clone(),
            0 => Domain::default(),
            1 => Domain::clamped(lo, hi).intersection(domain),
            slope => {
                let (first, last) = if slope > 0 { (lo, hi) } else { (hi, lo) };
                Domain::clamped(div_ceil(first, slope), div_floor(last, slope)).intersection(domain)
            }
        };
        if self.deltas.is_empty() {
            return plain;
        }
        let with_delta = self.deltas.iter().map(|delta| delta.0);
        let inside =
            with_delta.clone().filter(|&value| domain.contains(value) && (lo..=hi).contains(&self.weight(value)));
        plain.without(&with_delta.collect()).union(&inside.collect())
    }

    /// At least the number of different weights.
    pub fn most_classes(&self, domain: &Domain) -> u128 {
        if self.slope == 0 { domain.size().min(self.deltas.len() as u128 + 1) } else { domain.size() }
    }

    /// The different weights in rising order, each with the values that have it.
    pub fn classes(&self, domain: &Domain) -> Vec<(i128, Domain)> {
        let listed = if self.slope == 0 {
            domain.intersection(&self.deltas.iter().map(|delta| delta.0).collect())
        } else {
            domain.clone()
        };
        let mut weighed: Vec<(i128, i64)> = listed.values().map(|value| (self.weight(value), value)).collect();
        weighed.sort_unstable();
        let mut classes: Vec<(i128, Domain)> = weighed
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| (same[0].0, same.iter().map(|pair| pair.1).collect()))
            .collect();
        let rest = domain.without(&listed);
        if !rest.is_empty() {
            classes.insert(classes.partition_point(|class| class.0 < 0), (0, rest));
        }
        classes
    }

    pub fn scaled(&self, factor: i128) -> Option<Term> {
        if factor == 1 {
            return Some(self.clone());
        }
        let deltas = self.deltas.iter().map(|&(value, delta)| Some((value, times(delta, factor)?)));
        Some(Term { var: self.var, slope: times(self.slope, factor)?, deltas: deltas.collect::<Option<_>>()? })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Linear {
    /// Sorted by variable, one for each.
    pub terms: Vec<Term>,
    pub constant: i128,
}

impl From<Var> for Linear {
    fn from(var: Var) -> Linear {
        Linear { terms: vec![Term { var, slope: 1, deltas: Vec::new() }], constant: 0 }
    }
}

impl From<i64> for Linear {
    fn from(value: i64) -> Linear {
        Linear { terms: Vec::new(), constant: value.into() }
    }
}

impl Linear {
    /// The function of one variable that has these weights, given for each of its values in rising order.
    pub fn table(var: Var, weights: &[(i64, i128)]) -> Linear {
        let rise = |a: (i64, i128), b: (i64, i128)| (b.1 - a.1, i128::from(b.0) - i128::from(a.0));
        let slope = weights.get(1).map_or(0, |&second| rise(weights[0], second).0 / rise(weights[0], second).1);
        let straight = weights
            .windows(2)
            .map(|pair| rise(pair[0], pair[1]))
            .all(|(up, along)| Some(up) == slope.checked_mul(along));
        // A steep line far from the origin is better kept as a table than as two huge numbers that cancel.
        let slope = if straight && slope.abs() < 1 << 32 { slope } else { 0 };
        let mut offsets: Vec<i128> =
            weights.iter().map(|&(value, weight)| weight - slope * i128::from(value)).collect();
        let deltas: Vec<(i64, i128)> =
            weights.iter().zip(&offsets).map(|(&(value, _), &offset)| (value, offset)).collect();
        offsets.sort_unstable();
        let commonest = offsets.chunk_by(|a, b| a == b).max_by_key(|same| (same.len(), -same[0].abs()));
        let constant = commonest.map_or(0, |same| same[0]);
        let deltas: Vec<_> = deltas
            .into_iter()
            .filter(|delta| delta.1 != constant)
            .map(|(value, offset)| (value, offset - constant))
            .collect();
        Linear {
            terms: if slope == 0 && deltas.is_empty() { Vec::new() } else { vec![Term { var, slope, deltas }] },
            constant,
        }
    }

    /// The sum of some parts, each times its factor. `None` on overflow.
    pub fn sum<'a>(parts: impl IntoIterator<Item = (i128, &'a Linear)>) -> Option<Linear> {
        let mut total = Linear::default();
        for (factor, part) in parts.into_iter().filter(|part| part.0 != 0) {
            total.constant = total.constant.checked_add(times(part.constant, factor)?)?;
            for term in &part.terms {
                total.terms.push(term.scaled(factor)?);
            }
        }
        if total.terms.windows(2).all(|pair| pair[0].var < pair[1].var) {
            return Some(total);
        }
        total.terms.sort_by_key(|term| term.var);
        let mut merged = Vec::new();
        for same in total.terms.chunk_by(|a, b| a.var == b.var) {
            let slope = same.iter().try_fold(0i128, |sum, term| sum.checked_add(term.slope))?;
            let mut all: Vec<(i64, i128)> = same.iter().flat_map(|term| &term.deltas).copied().collect();
            all.sort_unstable();
            let mut deltas = Vec::new();
            for at_value in all.chunk_by(|a, b| a.0 == b.0) {
                let delta = at_value.iter().try_fold(0i128, |sum, delta| sum.checked_add(delta.1))?;
                deltas.extend((delta != 0).then_some((at_value[0].0, delta)));
            }
            merged.extend((slope != 0 || !deltas.is_empty()).then_some(Term { var: same[0].var, slope, deltas }));
        }
        Some(Linear { terms: merged, constant: total.constant })
    }

    /// Rewrites the sum for the domains as they are now: fixed variables join the constant, and deltas that are
    /// in fact a line or a constant become one.
    pub fn tidy(&mut self, flat: &Flat) {
        self.terms.retain_mut(|term| {
            let domain = flat.domain(term.var);
            if let Some(value) = domain.fixed() {
                self.constant += term.weight(value);
                return false;
            }
            term.deltas.retain(|delta| domain.contains(delta.0));
            if term.deltas.is_empty() || domain.size() > term.deltas.len() as u128 + 1 {
                return term.slope != 0 || !term.deltas.is_empty();
            }
            let mut table =
                Linear::table(term.var, &domain.values().map(|value| (value, term.weight(value))).collect::<Vec<_>>());
            self.constant += table.constant;
            let Some(simpler) = table.terms.pop() else { return false };
            *term = simpler;
            true
        });
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn as_var(&self) -> Option<Var> {
        match &self.terms[..] {
            [Term { var, slope: 1, deltas }] if deltas.is_empty() && self.constant == 0 => Some(*var),
            _ => None,
        }
    }

    pub fn value(&self, values: &[i64]) -> i128 {
        self.terms.iter().fold(self.constant, |sum, term| sum + term.weight(values[term.var.index()]))
    }

    pub fn bounds(&self, flat: &Flat) -> (i128, i128) {
        let (lo, hi) = flat.bounds(&self.terms);
        (lo + self.constant, hi + self.constant)
    }

    /// For a view, which has at most one term: the literal that its value is one of `values`.
    pub fn among(&self, flat: &Flat, values: impl IntoIterator<Item = (i128, i128)>) -> Lit {
        let mut values = values.into_iter().map(|(lo, hi)| (lo - self.constant, hi - self.constant));
        let Some(term) = self.terms.first() else { return Lit::constant(values.any(|(lo, hi)| lo <= 0 && 0 <= hi)) };
        let mut pieces = values.map(|(lo, hi)| term.preimage(flat.domain(term.var), lo, hi));
        let mut values = pieces.next().unwrap_or_default();
        let others: Vec<Domain> = pieces.collect();
        if !others.is_empty() {
            values = Domain::from_intervals(others.iter().chain([&values]).flat_map(Domain::intervals).copied());
        }
        Lit { var: term.var, values }
    }

    /// That this view has the value.
    pub fn equal_to(&self, flat: &Flat, value: impl Into<i128>) -> Lit {
        let value = value.into();
        self.among(flat, [(value, value)])
    }

    /// For a view: its values in rising order, each with the literal that it takes that one.
    pub fn cases(&self, flat: &Flat) -> Vec<(i128, Lit)> {
        let Some(term) = self.terms.first() else { return vec![(self.constant, Lit::constant(true))] };
        let classes = term.classes(flat.domain(term.var)).into_iter();
        classes.map(|(weight, values)| (weight + self.constant, Lit { var: term.var, values })).collect()
    }
}

/// For each value that some view can take, in rising order: the literals that say so, one for each such view.
pub fn supports(flat: &Flat, views: &[Linear]) -> Vec<(i128, Vec<Lit>)> {
    let mut cases: Vec<(i128, Lit)> = views.iter().flat_map(|view| view.cases(flat)).collect();
    cases.sort_by_key(|case| case.0);
    cases
        .chunk_by(|a, b| a.0 == b.0)
        .map(|same| (same[0].0, same.iter().map(|case| case.1.clone()).collect()))
        .collect()
}
