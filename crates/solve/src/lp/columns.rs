//! The columns that stand for the flat model's variables.

use super::rows::{Bounds, Expression, LARGEST};
use crate::solver::Guide;
use cmodel_encode::flat::globals::Global;
use cmodel_encode::flat::{Flat, Linear, Lit, Relation, Term, Var};
use cmodel_model::domain::Domain;
use std::ops::Range;

/// A variable has a column for each value if a sum weighs its values, up to so many.
const MOST_WEIGHED: u128 = 256;
/// The same if only clauses tell them apart.
const MOST_IN_CLAUSES: u128 = 32;
const MOST_COLUMNS: usize = 40_000;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Fixed,
    /// One column, which is 1 for the greater of two values.
    Flag,
    /// One column with the variable's value.
    Integer,
    /// A column for each value, of which one is 1.
    Indicators,
}

pub struct Columns {
    pub bounds: Bounds,
    /// For each variable.
    forms: Vec<(Form, Range<usize>, Domain)>,
}

fn wants_indicators(flat: &Flat, cost: &Linear) -> Vec<bool> {
    let mut wants = vec![false; flat.vars.len()];
    let mut want = |var: Var, most: u128| wants[var.index()] |= flat.domain(var).size() <= most;
    let mut weighed: Vec<&Term> = cost.terms.iter().collect();
    for constraint in &flat.constraints {
        for lit in constraint.guard.iter() {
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
        let mut columns = Columns { bounds: Vec::new(), forms: Vec::new() };
        for (var, has_indicators) in flat.vars.iter().zip(wants_indicators(flat, cost)) {
            let domain = &var.domain;
            let first = columns.bounds.len();
            let (form, count, bounds) = match domain.size() {
                1 => (Form::Fixed, 0, (0, 0)),
                2 => (Form::Flag, 1, (0, 1)),
                size if has_indicators => (Form::Indicators, size as usize, (0, 1)),
                _ => (Form::Integer, 1, (domain.lo(), domain.hi())),
            };
            if first + count > MOST_COLUMNS || i128::from(bounds.0) < -LARGEST || i128::from(bounds.1) > LARGEST {
                return None;
            }
            columns.bounds.resize(first + count, bounds);
            columns.forms.push((form, first..first + count, domain.clone()));
        }
        Some(columns)
    }

    pub fn of(&self, var: Var) -> Range<usize> {
        self.forms[var.index()].1.clone()
    }

    /// The sets of columns of which just one is 1.
    pub fn choices(&self) -> impl Iterator<Item = Range<usize>> {
        self.forms.iter().filter(|form| form.0 == Form::Indicators).map(|form| form.1.clone())
    }

    /// `None` if it is not linear in the columns.
    pub fn sum(&self, terms: &[Term], constant: i128) -> Option<Expression> {
        let mut sum = Expression::constant(constant);
        for term in terms {
            let (form, columns, domain) = &self.forms[term.var.index()];
            match form {
                Form::Fixed | Form::Flag => {
                    sum.constant += term.weight(domain.lo());
                    sum.terms.extend(columns.clone().zip([term.weight(domain.hi()) - term.weight(domain.lo())]));
                }
                Form::Integer if term.deltas.is_empty() => sum.terms.push((columns.start, term.slope)),
                Form::Integer => return None,
                Form::Indicators => {
                    let weights = domain.values().map(|value| term.weight(value));
                    sum.terms.extend(columns.clone().zip(weights).filter(|term| term.1 != 0));
                }
            }
        }
        Some(sum)
    }

    /// 1 where the literal holds, and otherwise 0. `None` if that is not linear in the columns.
    pub fn truth(&self, lit: &Lit) -> Option<Expression> {
        let (form, columns, domain) = &self.forms[lit.var.index()];
        let inside = domain.intersection(&lit.values);
        if inside.is_empty() || inside == *domain {
            return Some(Expression::constant((!inside.is_empty()).into()));
        }
        // The fewer of the values are named; of a flag's two, the greater.
        let names_inside = match form {
            Form::Flag => inside.contains(domain.hi()),
            Form::Indicators => 2 * inside.size() <= domain.size(),
            Form::Fixed | Form::Integer => return None,
        };
        let named =
            columns.clone().rev().zip(domain.values().rev()).filter(|pair| inside.contains(pair.1) == names_inside);
        let terms = named.map(|(column, _)| (column, if names_inside { 1 } else { -1 })).collect();
        Some(Expression { terms, constant: (!names_inside).into() })
    }

    /// The variables' values at a point whose coordinates are nearly whole. One may lie in a gap of its domain.
    pub fn values(&self, point: &[i64]) -> Vec<i64> {
        let value = |(form, columns, domain): &(Form, Range<usize>, Domain)| match form {
            Form::Integer => point[columns.start],
            _ => columns
                .clone()
                .rev()
                .zip(domain.values().rev())
                .find(|pair| point[pair.0] == 1)
                .map_or(domain.lo(), |pair| pair.1),
        };
        self.forms.iter().map(value).collect()
    }

    /// The point at which the variables have these values.
    #[cfg(feature = "conformance")]
    pub fn point(&self, values: &[i64]) -> Vec<f64> {
        let mut point = Vec::new();
        for ((form, _, domain), &value) in self.forms.iter().zip(values) {
            match form {
                Form::Fixed => {}
                Form::Flag => point.push(f64::from(value == domain.hi())),
                Form::Integer => point.push(value as f64),
                Form::Indicators => point.extend(domain.values().map(|own| f64::from(own == value))),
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
        for ((var, (form, columns, domain)), value) in (0..).map(Var).zip(&self.forms).zip(self.values(&whole)) {
            values.push(columns.clone().all(is_whole).then_some(value));
            for (column, own) in columns.clone().zip(domain.values()).filter(|pair| is_whole(pair.0)) {
                let lit = match form {
                    Form::Indicators if whole[column] == 0 => Lit::equal(var, own).negated(),
                    Form::Indicators => continue,
                    _ => Lit::equal(var, value),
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
        for (var, (form, columns, domain)) in (0..).map(Var).zip(&self.forms) {
            if bounds[columns.clone()] == self.bounds[columns.clone()] {
                continue;
            }
            let (lo, hi) = bounds[columns.start];
            let values = match form {
                Form::Indicators => columns
                    .clone()
                    .zip(domain.values())
                    .filter(|pair| bounds[pair.0].1 == 1)
                    .map(|pair| pair.1)
                    .collect(),
                Form::Flag => Domain::single(if lo == 1 { domain.hi() } else { domain.lo() }),
                Form::Fixed | Form::Integer => Domain::range(lo, hi),
            };
            lits.push(Lit { var, values });
        }
        lits
    }
}
