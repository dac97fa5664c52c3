//! The flat model as an integer linear program, which LP and OPB both print.
//!
//! A variable that is tested for single values gets a 0-1 column for each value but one, so a model of choices
//! becomes the textbook 0-1 model. Conditions become big-M terms. [`crate::linearise`] has what this shares with
//! the linear relaxation, and says why the rest differs.

use super::Export;
use crate::flat::{Constraint, Flat, Linear, Lit, Relation, Term, UNBOUNDED, Var, supports};
use crate::linearise::{Affine, Layout, VarColumns, sides};
use crate::{Result, limits};
use cmodel_work::Refusal;
use rustc_hash::FxHashMap;

/// A variable with more values than this is one integer column, however it is used.
const MOST_ONE_HOT: u128 = 1024;
/// A factor this large counts as an overflow, so that sums of factors still fit 128 bits.
const FACTOR_LIMIT: u128 = 1 << 100;

pub struct Column {
    /// The user's variable or value that the column stands for, if any.
    pub meaning: Option<String>,
    /// The column ranges from 0 to this.
    pub most: i128,
}

/// `lo <= sum <= hi`, with `None` for a bound that does not bind.
pub struct Row {
    pub terms: Vec<(usize, i128)>,
    pub lo: Option<i128>,
    pub hi: Option<i128>,
    pub origin: Option<u32>,
}

pub struct Program<'a> {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    pub cost: Affine,
    /// The largest coefficient that switches a row off, and that row's origin.
    pub big_m: (i128, Option<u32>),
    flat: &'a Flat,
    vars: Vec<VarColumns>,
    /// For an integer column's variable and a bound: the 0-1 column that says it is above the bound.
    thresholds: FxHashMap<(Var, i64), usize>,
    /// The origin of the rows that are added next.
    origin: Option<u32>,
    /// The number of columns, rows and terms so far.
    size: usize,
    overflowed: bool,
}

impl<'a> Program<'a> {
    pub fn new(export: &Export<'a>) -> Result<Program<'a>> {
        let flat = export.flat;
        let name = export.names();
        let mut program = Program {
            columns: Vec::new(),
            rows: Vec::new(),
            cost: Affine::default(),
            big_m: (0, None),
            flat,
            vars: Vec::new(),
            thresholds: FxHashMap::default(),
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
            program.cost.merge();
        }
        program.check(export)?;
        Ok(program)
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
        let first = self.columns.len();
        if domain.size() <= 2 || domain.size() <= MOST_ONE_HOT && (tested || domain.intervals().len() > 1) {
            self.vars.push(VarColumns::new(Layout::AllButLeast, domain, first));
            let mut taken = Affine::default();
            for value in domain.values().skip(1) {
                taken.terms.push((self.column(meaning(format!("={value}")), 1), 1));
            }
            return self.row(taken, 0, 1, &Affine::default());
        }
        self.vars.push(VarColumns::new(Layout::Integer { origin: domain.lo() }, domain, first));
        self.column(meaning(String::new()), i128::from(domain.hi()) - i128::from(domain.lo()));
        for gap in domain.intervals().windows(2) {
            let mut inside = self.above(var, gap[0].1);
            let beyond = self.above(var, gap[1].0 - 1);
            self.add(&mut inside, -1, &beyond);
            self.row(inside, 0, 0, &Affine::default());
        }
    }

    /// Adds `factor * part` to `total`, or notes an overflow.
    fn add(&mut self, total: &mut Affine, factor: i128, part: &Affine) {
        let fits = |number: i128| number.saturating_mul(factor).unsigned_abs() < FACTOR_LIMIT;
        if fits(part.constant) && part.terms.iter().all(|term| fits(term.1)) {
            total.add(factor, part);
        } else {
            self.overflowed = true;
        }
    }

    /// The least and greatest value of a merged sum, from the bounds of its columns alone. `None` on overflow.
    fn bounds(&self, sum: &Affine) -> Option<(i128, i128)> {
        let mut least = sum.constant;
        let mut most = sum.constant;
        for &(column, factor) in &sum.terms {
            let extreme = factor.checked_mul(self.columns[column].most)?;
            least = least.checked_add(extreme.min(0))?;
            most = most.checked_add(extreme.max(0))?;
        }
        Some((least, most))
    }

    /// Requires `lo <= sum <= hi` where `escapes` is 0. Elsewhere `escapes` is at least 1.
    fn row(&mut self, mut sum: Affine, lo: i128, hi: i128, escapes: &Affine) {
        sum.merge();
        let Some(bounds) = self.bounds(&sum) else {
            self.overflowed = true;
            return;
        };
        let [lower, upper] = sides((lo, hi), bounds);
        let lo = lower.map(|side| side.bound);
        let hi = upper.map(|side| side.bound);
        if *escapes == Affine::default() {
            if lo.is_some() || hi.is_some() {
                self.push_row(sum, lo, hi);
            }
            return;
        }
        for (side, lo, hi) in [(lower, lo, None), (upper, None, hi)] {
            let Some(side) = side else { continue };
            self.big_m = self.big_m.max((side.big_m.abs(), self.origin));
            let mut total = sum.clone();
            self.add(&mut total, side.big_m, escapes);
            total.merge();
            self.push_row(total, lo, hi);
        }
    }

    fn push_row(&mut self, Affine { mut terms, constant }: Affine, lo: Option<i128>, hi: Option<i128>) {
        self.size += 1 + terms.len();
        terms.retain(|term| term.1 != 0);
        let [lo, hi] = [lo, hi].map(|bound| bound.map(|bound| bound - constant));
        self.rows.push(Row { terms, lo, hi, origin: self.origin });
    }

    /// A variable's value, with its columns in rising order.
    pub fn value(&self, var: Var) -> Affine {
        let mut value = Affine::default();
        let is_linear = self.vars[var.index()].add_term(&Term { var, slope: 1, deltas: Vec::new() }, &mut value);
        debug_assert!(is_linear);
        value.merge();
        value
    }

    /// Gives a variable that has many columns one more, for its distance above its least value.
    pub fn single_column(&mut self, var: Var, name: &str) -> Affine {
        let mut value = self.value(var);
        let domain = self.flat.domain(var);
        let least = i128::from(domain.lo());
        let column = self.column(Some(name.to_owned()), i128::from(domain.hi()) - least);
        self.add(&mut value, -1, &Affine::new(0, [(column, 1)]));
        self.origin = None;
        self.row(value, least, least, &Affine::default());
        Affine::new(least, [(column, 1)])
    }

    /// 1 where a variable with an integer column is above the bound, otherwise 0.
    fn above(&mut self, var: Var, bound: i64) -> Affine {
        if bound >= self.flat.domain(var).hi() {
            return Affine::default();
        }
        if !self.thresholds.contains_key(&(var, bound)) {
            let flag = self.column(None, 1);
            self.row(self.value(var), -UNBOUNDED, bound.into(), &Affine::new(0, [(flag, 1)]));
            self.row(self.value(var), i128::from(bound) + 1, UNBOUNDED, &Affine::new(1, [(flag, -1)]));
            self.thresholds.insert((var, bound), flag);
        }
        Affine::new(0, [(self.thresholds[&(var, bound)], 1)])
    }

    /// Adds `factor` where the literal holds.
    fn add_literal(&mut self, total: &mut Affine, factor: i128, lit: &Lit) {
        if let Some(truth) = self.vars[lit.var.index()].literal(lit) {
            return self.add(total, factor, &truth);
        }
        let domain = self.flat.domain(lit.var);
        for &(lo, hi) in domain.intersection(&lit.values).intervals() {
            let reaches_lo = if lo > domain.lo() { self.above(lit.var, lo - 1) } else { Affine::new(1, []) };
            let passes_hi = self.above(lit.var, hi);
            self.add(total, factor, &reaches_lo);
            self.add(total, -factor, &passes_hi);
        }
    }

    /// How many of the literals hold.
    fn count(&mut self, lits: &[Lit]) -> Affine {
        let mut total = Affine::default();
        for lit in lits.iter() {
            self.add_literal(&mut total, 1, lit);
        }
        total
    }

    fn sum(&mut self, terms: &[Term], constant: i128) -> Affine {
        let mut total = Affine::new(constant, []);
        for term in terms {
            let mut weight = Affine::default();
            if !self.vars[term.var.index()].add_term(term, &mut weight) {
                self.add(&mut weight, term.slope, &self.value(term.var));
                for &(value, delta) in &term.deltas {
                    self.add_literal(&mut weight, delta, &Lit::equal(term.var, value));
                }
            }
            self.add(&mut total, 1, &weight);
        }
        total
    }

    fn constraint(&mut self, constraint: &Constraint) {
        let escapes = self.count(&constraint.unless);
        let none = Affine::default();
        match &constraint.relation {
            Relation::False => self.row(escapes, 1, UNBOUNDED, &none),
            Relation::Sum { terms, lo, hi } => {
                let sum = self.sum(terms, 0);
                self.row(sum, *lo, *hi, &escapes);
            }
            Relation::NotEqual { terms, value } => {
                let sum = self.sum(terms, 0);
                let above = self.column(None, 1);
                for (mut side, lo, hi) in [
                    (Affine::new(0, [(above, 1)]), -UNBOUNDED, value - 1),
                    (Affine::new(1, [(above, -1)]), value + 1, UNBOUNDED),
                ] {
                    self.add(&mut side, 1, &escapes);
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
            self.add(&mut shortfall, -1, &Affine::new(b_lo, [(part, 1)]));
            self.row(shortfall, 0, 0, &Affine::new(1, [(digit, -1)]));
            self.row(Affine::new(0, [(part, 1)]), 0, 0, &Affine::new(0, [(digit, 1)]));
            self.add(&mut a_rest, -1 << place, &Affine::new(0, [(digit, 1)]));
            self.add(&mut c_rest, -1 << place, &Affine::new(0, [(part, 1), (digit, b_lo)]));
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
        for var in constraint.unless.iter().map(|lit| lit.var).chain(in_rule) {
            tested[var.index()] = true;
        }
    }
    for var in cost.iter().flat_map(|cost| with_delta(&cost.terms)) {
        tested[var.index()] = true;
    }
    tested
}
