//! The columns that stand for the flat model's variables.

use super::rows::{Bounds, LARGEST};
use crate::solver::Guide;
use cmodel_encode::flat::globals::Global;
use cmodel_encode::flat::{Flat, Linear, Lit, Relation, Term, Var};
use cmodel_encode::linearise::{Affine, Layout, VarColumns};
use cmodel_model::domain::Domain;
use std::ops::Range;

/// A variable has a column for each value if a sum weighs its values, up to so many.
const MOST_WEIGHED: u128 = 256;
/// The same if only clauses tell them apart.
const MOST_IN_CLAUSES: u128 = 32;
const MOST_COLUMNS: usize = 40_000;

pub struct Columns {
    pub bounds: Bounds,
    /// Only a variable with one or two values has [`Layout::AllButLeast`], and an integer column's origin is 0.
    vars: Vec<VarColumns>,
}

fn wants_indicators(flat: &Flat, cost: &Linear) -> Vec<bool> {
    let mut wants = vec![false; flat.vars.len()];
    let mut want = |var: Var, most: u128| wants[var.index()] |= flat.domain(var).size() <= most;
    let mut weighed: Vec<&Term> = cost.terms.iter().collect();
    for constraint in &flat.constraints {
        for lit in constraint.unless.iter() {
            want(lit.var, MOST_IN_CLAUSES);
        }
        match (&constraint.relation, constraint.required_global()) {
            (Relation::Sum { terms, .. }, _) => weighed.extend(terms),
            (_, Some(Global::Circuit(_))) => constraint.vars().for_each(|var| want(var, MOST_WEIGHED)),
            (_, Some(Global::AllDifferent(global))) => {
                for var in constraint.vars() {
                    want(var, MOST_WEIGHED.min(global.items.len() as u128 * 3 / 2));
                }
            }
            (_, Some(Global::Element(element))) => {
                element.index.terms.iter().for_each(|term| want(term.var, MOST_WEIGHED))
            }
            _ => {}
        }
    }
    for term in weighed.into_iter().filter(|term| !term.deltas.is_empty()) {
        want(term.var, MOST_WEIGHED);
    }
    wants
}

impl Columns {
    /// `None` if there would be too many, or their values too large.
    pub fn new(flat: &Flat, cost: &Linear) -> Option<Columns> {
        let mut columns = Columns { bounds: Vec::new(), vars: Vec::new() };
        for (var, has_indicators) in flat.vars.iter().zip(wants_indicators(flat, cost)) {
            let domain = &var.domain;
            let (layout, (lo, hi)) = match domain.size() {
                ..=2 => (Layout::AllButLeast, (0, 1)),
                _ if has_indicators => (Layout::OneHot, (0, 1)),
                _ => (Layout::Integer { origin: 0 }, (domain.lo(), domain.hi())),
            };
            let own = VarColumns::new(layout, domain, columns.bounds.len());
            if own.columns.end > MOST_COLUMNS || i128::from(lo) < -LARGEST || i128::from(hi) > LARGEST {
                return None;
            }
            columns.bounds.resize(own.columns.end, (lo, hi));
            columns.vars.push(own);
        }
        Some(columns)
    }

    pub fn of(&self, var: Var) -> Range<usize> {
        self.vars[var.index()].columns.clone()
    }

    /// The sets of columns of which just one is 1.
    pub fn choices(&self) -> impl Iterator<Item = Range<usize>> {
        self.vars.iter().filter(|own| own.layout == Layout::OneHot).map(|own| own.columns.clone())
    }

    /// `None` if the sum is not linear in the columns.
    pub fn sum(&self, terms: &[Term], constant: i128) -> Option<Affine> {
        let mut sum = Affine::new(constant, []);
        for term in terms {
            if !self.vars[term.var.index()].add_term(term, &mut sum) {
                return None;
            }
        }
        sum.terms.retain(|term| term.1 != 0);
        Some(sum)
    }

    /// 1 where the literal holds, and otherwise 0. `None` if that is not linear in the columns.
    pub fn truth(&self, lit: &Lit) -> Option<Affine> {
        let own = &self.vars[lit.var.index()];
        let inside = own.domain.intersection(&lit.values);
        if inside.is_empty() || inside == own.domain {
            return Some(Affine::new((!inside.is_empty()).into(), []));
        }
        own.literal(lit)
    }

    /// The variables' values at a whole point. A value may lie in a gap of its domain.
    pub fn values(&self, point: &[i64]) -> Vec<i64> {
        let value = |own: &VarColumns| match own.layout {
            Layout::Integer { .. } => point[own.columns.start],
            Layout::OneHot | Layout::AllButLeast => {
                let taken = own.indicators().find(|&(column, _)| point[column] == 1);
                taken.map_or(own.domain.lo(), |(_, value)| value)
            }
        };
        self.vars.iter().map(value).collect()
    }

    /// The point at which the variables have these values.
    #[cfg(feature = "conformance")]
    pub fn point(&self, values: &[i64]) -> Vec<f64> {
        let mut point = Vec::new();
        for (VarColumns { layout, domain, .. }, &value) in self.vars.iter().zip(values) {
            let indicators = domain.values().map(|own| f64::from(own == value));
            match layout {
                Layout::Integer { .. } => point.push(value as f64),
                Layout::OneHot => point.extend(indicators),
                Layout::AllButLeast => point.extend(indicators.skip(1)),
            }
        }
        point
    }

    /// `reduced` has the price of moving each column from its value at the point.
    pub fn guide(&self, point: &[f64], reduced: &[i128]) -> Guide {
        let whole: Vec<i64> = point.iter().map(|value| value.round() as i64).collect();
        let is_whole = |column: usize| (point[column] - whole[column] as f64).abs() < 1e-6;
        let mut values = Vec::new();
        let mut likely = Vec::new();
        for (index, value) in self.values(&whole).into_iter().enumerate() {
            let var = Var(index as u32);
            let VarColumns { layout, columns, domain } = &self.vars[index];
            values.push(columns.clone().all(is_whole).then_some(value));
            for (column, own) in columns.clone().zip(domain.values()).filter(|&(column, _)| is_whole(column)) {
                let lit = match layout {
                    Layout::OneHot if whole[column] == 0 => Lit::equal(var, own).negated(),
                    Layout::OneHot => continue,
                    Layout::Integer { .. } | Layout::AllButLeast => Lit::equal(var, value),
                };
                likely.push((reduced[column].abs(), lit));
            }
        }
        likely.sort_by_key(|pair| -pair.0);
        Guide { values, likely: likely.into_iter().map(|pair| pair.1).collect() }
    }

    /// What narrower bounds say of the variables.
    pub fn literals(&self, bounds: &Bounds) -> Vec<Lit> {
        let mut lits = Vec::new();
        for (var, VarColumns { layout, columns, domain }) in (0..).map(Var).zip(&self.vars) {
            if bounds[columns.clone()] == self.bounds[columns.clone()] {
                continue;
            }
            let (lo, hi) = bounds[columns.start];
            let values = match layout {
                Layout::OneHot => {
                    let open = columns.clone().zip(domain.values()).filter(|&(column, _)| bounds[column].1 == 1);
                    open.map(|(_, value)| value).collect()
                }
                Layout::AllButLeast => Domain::single(if lo == 1 { domain.hi() } else { domain.lo() }),
                Layout::Integer { .. } => Domain::range(lo, hi),
            };
            lits.push(Lit { var, values });
        }
        lits
    }
}
