//! Clauses, sums and products: as clauses where those are few, and otherwise as propagators.

use super::sum::{Operand, Sum};
use super::variables::{Translation, scaled};
use super::{Atom, Int};
use cmodel_encode::flat::{Constraint, Flat, Linear, Lit, Relation, Term, UNBOUNDED};
use cmodel_model::domain::Domain;
use huub::actions::IntDecisionActions;
use huub::constraints::int_mul::IntMulBounds;
use huub::helpers::overflow::OverflowPossible;
use huub::solver::IntLitMeaning;

/// A relation between two terms becomes a clause for each weight of one of them, up to so many.
const MOST_CLASSES: u128 = 32;
/// The same for an inequality, which a propagator does as well.
const MOST_THRESHOLDS: u128 = 12;
const MOST_PAIRWISE: usize = 12;

impl Translation {
    pub fn post(&mut self, flat: &Flat, constraint: &Constraint) {
        let unless: Vec<Atom> = constraint.unless.iter().map(|lit| self.atom(flat, lit)).collect();
        match &constraint.relation {
            Relation::False => self.clause(unless),
            Relation::Sum { terms, lo, hi } => self.range(flat, &unless, terms, (*lo, *hi)),
            Relation::NotEqual { terms, value } => self.not_equal(flat, &unless, terms, *value),
            Relation::Product(vars) => {
                let [a, b, product] = vars.map(|var| self.ints[var.index()]);
                IntMulBounds::<OverflowPossible, _, _, _>::post(&mut self.engine, a, b, product);
            }
            Relation::Global(reified) => self.global(flat, &unless, &reified.global),
        }
    }

    /// An atom that holds just where no literal of `unless` does.
    pub fn unless(&mut self, unless: &[Atom]) -> Atom {
        match *unless {
            [] => true.into(),
            [only] => !only,
            _ => {
                let active = self.new_atom();
                for &atom in unless.iter() {
                    self.clause([!active, !atom]);
                }
                self.clause(unless.iter().copied().chain([active]));
                active
            }
        }
    }

    pub fn range(&mut self, flat: &Flat, unless: &[Atom], terms: &[Term], (lo, hi): (i128, i128)) {
        let classes = |term: &Term| term.most_classes(flat.domain(term.var));
        if let [a, b] = terms {
            let (few, many) = if classes(a) <= classes(b) { (a, b) } else { (b, a) };
            if lo == hi && classes(many) <= MOST_CLASSES {
                self.by_classes(flat, unless, few, many, lo, true);
                return self.by_classes(flat, unless, many, few, lo, true);
            }
            if classes(few) <= MOST_THRESHOLDS {
                return self.by_thresholds(flat, unless, few, many, (lo, hi));
            }
        }
        let (least, most) = flat.bounds(terms);
        let active = self.unless(unless);
        for (sign, bound, binds) in [(1, hi, hi < most), (-1, -lo, lo > least)] {
            if binds {
                let mut operands = Vec::new();
                let shed: i128 = terms.iter().map(|term| self.operands(flat, term, sign, &mut operands)).sum();
                self.at_most(active, operands, bound - shed);
            }
        }
    }

    pub fn not_equal(&mut self, flat: &Flat, unless: &[Atom], terms: &[Term], value: i128) {
        if let [a, b] = terms {
            let classes = |term: &Term| term.most_classes(flat.domain(term.var));
            let (few, many) = if classes(a) <= classes(b) { (a, b) } else { (b, a) };
            if classes(few) <= 4 * MOST_CLASSES {
                return self.by_classes(flat, unless, few, many, value, false);
            }
        }
        let is_above = self.new_atom();
        self.range(flat, &[unless, &[is_above]].concat(), terms, (-UNBOUNDED, value - 1));
        self.range(flat, &[unless, &[!is_above]].concat(), terms, (value + 1, UNBOUNDED));
    }

    fn weighs(&mut self, flat: &Flat, term: &Term, lo: i128, hi: i128) -> Atom {
        self.atom(flat, &Lit { var: term.var, values: term.preimage(flat.domain(term.var), lo, hi) })
    }

    /// For each weight of one term: that the other makes up the total, or that it does not.
    fn by_classes(&mut self, flat: &Flat, unless: &[Atom], one: &Term, other: &Term, total: i128, is_equal: bool) {
        for (weight, values) in one.classes(flat.domain(one.var)) {
            let here = self.atom(flat, &Lit { var: one.var, values });
            let makes_up = self.weighs(flat, other, total - weight, total - weight);
            self.clause(unless.iter().copied().chain([!here, if is_equal { makes_up } else { !makes_up }]));
        }
    }

    fn by_thresholds(&mut self, flat: &Flat, unless: &[Atom], one: &Term, other: &Term, (lo, hi): (i128, i128)) {
        let (least, most) = other.bounds(flat.domain(other.var));
        for (weight, _) in one.classes(flat.domain(one.var)) {
            if hi - weight < most {
                let pair = [!self.weighs(flat, one, weight, UNBOUNDED), self.weighs(flat, other, least, hi - weight)];
                self.clause(unless.iter().copied().chain(pair));
            }
            if lo - weight > least {
                let pair = [!self.weighs(flat, one, -UNBOUNDED, weight), self.weighs(flat, other, lo - weight, most)];
                self.clause(unless.iter().copied().chain(pair));
            }
        }
    }

    pub fn at_most(&mut self, active: Atom, operands: Vec<Operand>, most: i128) {
        let heaviest = || operands.iter().map(|operand| i128::from(operand.heaviest()));
        let total = heaviest().sum::<i128>();
        let lightest = heaviest().min().unwrap_or(0);
        if most < 0 {
            return self.clause([!active]);
        } else if total <= most {
            return;
        }
        let is_clause = total - lightest <= most;
        let is_at_most_one = heaviest().all(|weight| weight <= most) && 2 * lightest > most;
        if operands.iter().any(|operand| operand.top > 1) || !is_clause && !is_at_most_one {
            return Sum::post(&mut self.engine, active, operands, most as i64, &self.controls);
        }
        let is_set = |operand: &Operand| operand.int.lit(&mut self.engine, IntLitMeaning::GreaterEq(1));
        let atoms: Vec<Atom> = operands.iter().map(is_set).collect();
        if is_clause {
            self.clause(atoms.into_iter().chain([active]).map(|atom| !atom));
        } else {
            self.at_most_one(active, &atoms);
        }
    }

    /// Pair by pair within small groups, each of which has an atom that stands for it among the others.
    pub fn at_most_one(&mut self, active: Atom, atoms: &[Atom]) {
        if atoms.len() <= MOST_PAIRWISE {
            for (at, &a) in atoms.iter().enumerate() {
                for &b in atoms[..at].iter() {
                    self.clause([!active, !a, !b]);
                }
            }
            return;
        }
        let mut commanders = Vec::new();
        for group in atoms.chunks(MOST_PAIRWISE / 2) {
            self.at_most_one(active, group);
            commanders.push(!self.unless(group));
        }
        self.at_most_one(active, &commanders);
    }

    /// An integer that is equal to the sum, and rises with its variable.
    pub fn int(&mut self, flat: &Flat, linear: &Linear) -> Int {
        let (lo, hi) = linear.bounds(flat);
        match &linear.terms[..] {
            _ if lo == hi => return (lo as i64).into(),
            [Term { var, slope: 1, deltas }] if deltas.is_empty() => {
                return self.ints[var.index()] + linear.constant as i64;
            }
            [term] if term.most_classes(flat.domain(term.var)) <= super::variables::MOST_EAGER_VALUES => {
                let cases = linear.cases(flat);
                let int = self.new_int(&cases.iter().map(|case| case.0 as i64).collect(), true);
                for (value, lit) in cases {
                    let here = int.lit(&mut self.engine, IntLitMeaning::Eq(value as i64));
                    let atom = self.atom(flat, &lit);
                    self.clause([!here, atom]);
                    self.clause([here, !atom]);
                }
                return int;
            }
            _ => {}
        }
        let bounds = (lo as i64, hi as i64);
        let int = self.new_int(&Domain::range(bounds.0, bounds.1), false);
        for sign in [1, -1] {
            let mut operands = Vec::new();
            let shed: i128 = linear.terms.iter().map(|term| self.operands(flat, term, sign, &mut operands)).sum();
            let shed = shed + scaled(int, bounds, -sign, &mut operands);
            self.at_most(true.into(), operands, -sign * linear.constant - shed);
        }
        int
    }
}
