//! The flat model as an integer linear program, which LP and OPB both print.
//!
//! A variable that is tested for single values gets a 0-1 column for each value but one, so a model of choices
//! becomes the textbook 0-1 model. Guards become big-M terms.

use super::Export;
use crate::flat::{Constraint, Flat, Linear, Lit, Relation, Term, UNBOUNDED, Var, supports};
use crate::{Result, limits};
use cmodel_work::Refusal;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

const MOST_ONE_HOT: u128 = 1024;

pub struct Column {
    /// What it stands for, if it is one of the user's variables or values.
    pub meaning: Option<String>,
    /// It ranges from 0 to this.
    pub most: i128,
}

/// A constant plus columns, each times its weight.
#[derive(Clone, Default)]
pub struct Affine {
    pub constant: i128,
    pub weights: BTreeMap<usize, i128>,
}

/// `lo <= sum <= hi`, with `None` for a bound that does not bind.
pub struct Row {
    pub weights: Vec<(usize, i128)>,
    pub lo: Option<i128>,
    pub hi: Option<i128>,
    pub origin: Option<u32>,
}

enum Spelling {
    /// The column of each value above the least.
    OneHot(Vec<(i64, usize)>),
    /// A column for the distance above the least value.
    Offset(usize),
}

pub struct Program<'a> {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    pub cost: Affine,
    /// The largest coefficient that switches a row off, and that row's origin.
    pub big_m: (i128, Option<u32>),
    flat: &'a Flat,
    spellings: Vec<Spelling>,
    thresholds: FxHashMap<(Var, i64), usize>,
    origin: Option<u32>,
    size: usize,
    overflowed: bool,
}

impl Affine {
    fn of(constant: i128, weights: impl IntoIterator<Item = (usize, i128)>) -> Affine {
        Affine { constant, weights: weights.into_iter().collect() }
    }
}

impl<'a> Program<'a> {
    pub fn new(export: &Export<'a>) -> Result<Program<'a>> {
        let flat = export.flat;
        let name = export.names();
        let (columns, rows, cost, spellings, thresholds) = Default::default();
        let mut program = Program {
            columns,
            rows,
            cost,
            big_m: (0, None),
            flat,
            spellings,
            thresholds,
            origin: None,
            size: 0,
            overflowed: false,
        };
        let tested = tested_for_values(flat, export.cost.map(|cost| cost.0));
        for var in flat.all_vars() {
            program.declare(var, &name(var), tested[var.index()]);
            program.check(export)?;
        }
        for constraint in &flat.constraints {
            program.origin = Some(constraint.origin);
            program.constraint(constraint);
            program.check(export)?;
        }
        if let Some((cost, _)) = export.cost {
            program.cost = program.sum(&cost.terms, cost.constant);
        }
        program.check(export).map(|()| program)
    }

    fn check(&self, export: &Export) -> Result<()> {
        let place = self.origin.and_then(|origin| self.flat.span_of(origin));
        if export.interrupt.is_raised() {
            Err(Refusal::Interrupted)
        } else if self.overflowed {
            Err(Refusal::Overflow(place))
        } else if self.size > limits::FLAT_SIZE {
            Err(Refusal::PastLimit(limits::FLAT_SIZE, "terms after grounding", place))
        } else {
            Ok(())
        }
    }

    fn column(&mut self, meaning: Option<String>, most: i128) -> usize {
        self.size += 1;
        self.columns.push(Column { meaning, most });
        self.columns.len() - 1
    }

    fn declare(&mut self, var: Var, name: &str, tested: bool) {
        let domain = self.flat.domain(var);
        let meaning = |suffix: String| (!name.starts_with('$')).then(|| format!("{name}{suffix}"));
        if domain.size() <= 2 || domain.size() <= MOST_ONE_HOT && (tested || domain.intervals().len() > 1) {
            let columns: Vec<_> =
                domain.values().skip(1).map(|value| (value, self.column(meaning(format!("={value}")), 1))).collect();
            self.row(Affine::of(0, columns.iter().map(|&(_, column)| (column, 1))), 0, 1, &Affine::default());
            return self.spellings.push(Spelling::OneHot(columns));
        }
        let column = self.column(meaning(String::new()), i128::from(domain.hi()) - i128::from(domain.lo()));
        self.spellings.push(Spelling::Offset(column));
        for gap in domain.intervals().windows(2) {
            let mut inside = self.above(var, gap[0].1);
            let beyond = self.above(var, gap[1].0 - 1);
            self.add(&mut inside, -1, &beyond);
            self.row(inside, 0, 0, &Affine::default());
        }
    }

    fn add(&mut self, total: &mut Affine, factor: i128, part: &Affine) {
        let mut scaled = |weight: i128| {
            let product = weight.checked_mul(factor).filter(|product| product.abs() < 1 << 100);
            self.overflowed |= product.is_none();
            product.unwrap_or(0)
        };
        total.constant += scaled(part.constant);
        for (&column, &weight) in part.weights.iter() {
            *total.weights.entry(column).or_default() += scaled(weight);
        }
    }

    /// Requires `lo <= sum <= hi` where `guard_count` is 0. Elsewhere `guard_count` is at least 1.
    fn row(&mut self, sum: Affine, lo: i128, hi: i128, guard_count: &Affine) {
        let extreme = |pick: fn(i128, i128) -> i128| {
            sum.weights.iter().try_fold(sum.constant, |total, (&column, &weight)| {
                total.checked_add(pick(0, weight.checked_mul(self.columns[column].most)?))
            })
        };
        let (Some(least), Some(most)) = (extreme(i128::min), extreme(i128::max)) else {
            self.overflowed = true;
            return;
        };
        let lo = (lo > least).then_some(lo);
        let hi = (hi < most).then_some(hi);
        let sides = if guard_count.weights.is_empty() && guard_count.constant == 0 {
            vec![(0, lo, hi)]
        } else {
            vec![(lo.map_or(0, |lo| lo - least), lo, None), (hi.map_or(0, |hi| hi - most), None, hi)]
        };
        for (big_m, lo, hi) in sides.into_iter().filter(|side| side.1.or(side.2).is_some()) {
            self.big_m = self.big_m.max((big_m.abs(), self.origin));
            let mut total = sum.clone();
            self.add(&mut total, big_m, guard_count);
            self.size += 1 + total.weights.len();
            let [lo, hi] = [lo, hi].map(|bound| bound.map(|bound| bound - total.constant));
            self.rows.push(Row {
                weights: total.weights.into_iter().filter(|weight| weight.1 != 0).collect(),
                lo,
                hi,
                origin: self.origin,
            });
        }
    }

    pub fn value(&self, var: Var) -> Affine {
        let least = i128::from(self.flat.domain(var).lo());
        match &self.spellings[var.index()] {
            Spelling::OneHot(columns) => {
                Affine::of(least, columns.iter().map(|&(value, column)| (column, i128::from(value) - least)))
            }
            Spelling::Offset(column) => Affine::of(least, [(*column, 1)]),
        }
    }

    /// Gives a variable that is spelt in many columns one more, for its distance above its least value.
    pub fn single_column(&mut self, var: Var, name: &str) -> Affine {
        let mut value = self.value(var);
        let domain = self.flat.domain(var);
        let least = i128::from(domain.lo());
        let column = self.column(Some(name.to_owned()), i128::from(domain.hi()) - least);
        self.add(&mut value, -1, &Affine::of(0, [(column, 1)]));
        self.origin = None;
        self.row(value, least, least, &Affine::default());
        Affine::of(least, [(column, 1)])
    }

    /// 1 where an offset variable is above the bound, otherwise 0.
    fn above(&mut self, var: Var, bound: i64) -> Affine {
        if bound >= self.flat.domain(var).hi() {
            return Affine::default();
        }
        if !self.thresholds.contains_key(&(var, bound)) {
            let flag = self.column(None, 1);
            self.row(self.value(var), -UNBOUNDED, bound.into(), &Affine::of(0, [(flag, 1)]));
            self.row(self.value(var), i128::from(bound) + 1, UNBOUNDED, &Affine::of(1, [(flag, -1)]));
            self.thresholds.insert((var, bound), flag);
        }
        Affine::of(0, [(self.thresholds[&(var, bound)], 1)])
    }

    /// Adds `factor` where the literal holds.
    fn add_literal(&mut self, total: &mut Affine, factor: i128, lit: &Lit) {
        let domain = self.flat.domain(lit.var);
        let base = i128::from(lit.values.contains(domain.lo()));
        self.add(total, factor, &Affine::of(base, []));
        if let Spelling::OneHot(columns) = &self.spellings[lit.var.index()] {
            let changes =
                columns.iter().map(|&(value, column)| (column, i128::from(lit.values.contains(value)) - base));
            return self.add(total, factor, &Affine::of(0, changes.filter(|change| change.1 != 0)));
        }
        for &(lo, hi) in domain.intersection(&lit.values).intervals() {
            for (sign, bound) in (lo > domain.lo()).then(|| (1, lo - 1)).into_iter().chain([(-1, hi)]) {
                let above = self.above(lit.var, bound);
                self.add(total, sign * factor, &above);
            }
        }
    }

    fn count(&mut self, lits: &[Lit]) -> Affine {
        let mut total = Affine::default();
        for lit in lits.iter() {
            self.add_literal(&mut total, 1, lit);
        }
        total
    }

    fn sum(&mut self, terms: &[Term], constant: i128) -> Affine {
        let mut total = Affine::of(constant, []);
        for term in terms {
            self.add(&mut total, term.slope, &self.value(term.var));
            for &(value, delta) in term.deltas.iter() {
                self.add_literal(&mut total, delta, &Lit::equal(term.var, value));
            }
        }
        total
    }

    fn constraint(&mut self, constraint: &Constraint) {
        let guard_count = self.count(&constraint.guard);
        let none = Affine::default();
        match &constraint.relation {
            Relation::False => self.row(guard_count, 1, UNBOUNDED, &none),
            Relation::Sum { terms, lo, hi } => {
                let sum = self.sum(terms, 0);
                self.row(sum, *lo, *hi, &guard_count);
            }
            Relation::NotEqual { terms, value } => {
                let sum = self.sum(terms, 0);
                let above = self.column(None, 1);
                for (mut side, lo, hi) in [
                    (Affine::of(0, [(above, 1)]), -UNBOUNDED, value - 1),
                    (Affine::of(1, [(above, -1)]), value + 1, UNBOUNDED),
                ] {
                    self.add(&mut side, 1, &guard_count);
                    self.row(sum.clone(), lo, hi, &side);
                }
            }
            Relation::Global(_) => {
                for (_, lits) in supports(self.flat, constraint.basic_global()) {
                    let taken = self.count(&lits);
                    self.row(taken, -UNBOUNDED, 1, &none);
                }
            }
            Relation::Product([a, b, c]) => self.product(*a, *b, *c),
        }
    }

    /// Long multiplication: a 0-1 column for each binary digit of `a`, and a column for that digit times `b`.
    fn product(&mut self, a: Var, b: Var, c: Var) {
        let range = |var: Var| (i128::from(self.flat.domain(var).lo()), i128::from(self.flat.domain(var).hi()));
        let (a_lo, a_hi) = range(a);
        let (b_lo, b_hi) = range(b);
        let none = Affine::default();
        let mut a_rest = self.value(a);
        let mut c_rest = self.value(c);
        self.add(&mut c_rest, -a_lo, &self.value(b));
        for place in 0..i128::BITS - (a_hi - a_lo).leading_zeros() {
            let digit = self.column(None, 1);
            let part = self.column(None, b_hi - b_lo);
            let mut shortfall = self.value(b);
            self.add(&mut shortfall, -1, &Affine::of(b_lo, [(part, 1)]));
            self.row(shortfall, 0, 0, &Affine::of(1, [(digit, -1)]));
            self.row(Affine::of(0, [(part, 1)]), 0, 0, &Affine::of(0, [(digit, 1)]));
            self.add(&mut a_rest, -1 << place, &Affine::of(0, [(digit, 1)]));
            self.add(&mut c_rest, -1 << place, &Affine::of(0, [(part, 1), (digit, b_lo)]));
        }
        self.row(a_rest, a_lo, a_lo, &none);
        self.row(c_rest, 0, 0, &none);
    }
}

/// For each variable, whether something singles out its values rather than only adding and bounding it.
fn tested_for_values(flat: &Flat, cost: Option<&Linear>) -> Vec<bool> {
    let mut tested = vec![false; flat.vars.len()];
    let with_delta =
        |terms: &[Term]| terms.iter().filter(|term| !term.deltas.is_empty()).map(|term| term.var).collect::<Vec<_>>();
    for constraint in &flat.constraints {
        let in_rule = match &constraint.relation {
            Relation::Sum { terms, .. } | Relation::NotEqual { terms, .. } => with_delta(terms),
            Relation::Global(_) => constraint.vars().collect(),
            Relation::False | Relation::Product(_) => Vec::new(),
        };
        for var in constraint.guard.iter().map(|lit| lit.var).chain(in_rule) {
            tested[var.index()] = true;
        }
    }
    for var in cost.iter().flat_map(|cost| with_delta(&cost.terms)) {
        tested[var.index()] = true;
    }
    tested
}
