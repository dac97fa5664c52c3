//! The flat model's variables, literals and terms, in Huub's.

use super::sat::{Controls, new_solver};
use super::sum::{Operand, Weights};
use super::{Atom, Engine, Int};
use cmodel_encode::flat::globals::Global;
use cmodel_encode::flat::{Constraint, Flat, LISTABLE, Lit, Relation, Term, Var};
use cmodel_model::domain::Domain;
use cmodel_work::Interrupt;
use huub::actions::IntDecisionActions;
use huub::solver::{IntLitMeaning, LiteralStrategy};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// A variable with more values gets the literals for its bounds only as they are needed.
pub const MOST_EAGER_BOUNDS: u128 = 64;
/// The same for the literals of its single values, if the model speaks of those.
pub const MOST_EAGER_VALUES: u128 = 512;

pub struct Translation {
    pub engine: Engine,
    pub controls: Rc<Controls>,
    /// One for each variable of the flat model.
    pub ints: Vec<Int>,
    /// For the literals that are neither a bound nor one value.
    atoms: FxHashMap<Lit, Atom>,
    /// For a list of disjoint literals of one variable: the integer that says which of them holds.
    ranks: FxHashMap<Vec<Lit>, Int>,
    /// Whether there has been an empty clause.
    pub is_contradictory: bool,
    pub has_searched: bool,
}

/// The variables of whose single values these constraints speak.
fn spoken_of_by_value(flat: &Flat, constraints: &[Constraint]) -> FxHashSet<Var> {
    let mut vars = FxHashSet::default();
    let is_small = |term: &Term| flat.domain(term.var).size() <= MOST_EAGER_BOUNDS;
    for constraint in constraints {
        let is_no_bound = |lit: &&Lit| as_bound(flat.domain(lit.var), &lit.values).is_none();
        vars.extend(constraint.unless.iter().filter(is_no_bound).map(|lit| lit.var));
        match &constraint.relation {
            Relation::Sum { terms, lo, hi } if lo == hi && terms.len() == 2 && terms.iter().all(is_small) => {
                vars.extend(terms.iter().map(|term| term.var));
            }
            Relation::Sum { terms, .. } => {
                let is_jagged =
                    |term: &&Term| !term.deltas.is_empty() && monotone_weights(term, flat.domain(term.var)).is_none();
                vars.extend(terms.iter().filter(is_jagged).map(|term| term.var));
            }
            Relation::NotEqual { terms, .. } if terms.len() <= 2 => vars.extend(terms.iter().map(|term| term.var)),
            Relation::Global(reified) if matches!(reified.global, Global::AllDifferent(_) | Global::Circuit(_)) => {
                vars.extend(constraint.vars());
            }
            _ => {}
        }
    }
    vars
}

/// The weight of each value, for a table over an interval that only rises or only falls. Its bounds follow from the
/// variable's own.
fn monotone_weights(term: &Term, domain: &Domain) -> Option<Vec<i128>> {
    let is_table = term.deltas.len() > 1 && domain.intervals().len() == 1 && (3..=LISTABLE).contains(&domain.size());
    let weights: Vec<i128> = is_table.then(|| domain.values().map(|value| term.weight(value)).collect())?;
    (weights.is_sorted() || weights.iter().rev().is_sorted()).then_some(weights)
}

/// If these are the lowest or the highest values of the domain.
fn as_bound(domain: &Domain, values: &Domain) -> Option<IntLitMeaning> {
    let inside = domain.intersection(values);
    let outside = domain.without(values);
    if inside.hi() < outside.lo() {
        Some(IntLitMeaning::Less(outside.lo()))
    } else {
        (outside.hi() < inside.lo()).then_some(IntLitMeaning::GreaterEq(inside.lo()))
    }
}

impl Translation {
    pub fn new(interrupt: &Interrupt) -> Translation {
        let (engine, controls) = new_solver(interrupt);
        let atoms = FxHashMap::default();
        let ranks = FxHashMap::default();
        Translation { engine, controls, ints: Vec::new(), atoms, ranks, is_contradictory: false, has_searched: false }
    }

    /// Adds the variables that the model has gained, with the literals that its new constraints call for.
    pub fn add_variables(&mut self, flat: &Flat, constraints: &[Constraint]) {
        let by_value = spoken_of_by_value(flat, constraints);
        for var in flat.all_vars().skip(self.ints.len()) {
            let int = self.new_int(flat.domain(var), by_value.contains(&var));
            self.ints.push(int);
        }
    }

    pub fn new_int(&mut self, domain: &Domain, by_value: bool) -> Int {
        if let Some(value) = domain.fixed() {
            return value.into();
        }
        // Huub loses track of a lazy literal if eager ones are made after it.
        let may_be_eager = !self.has_searched && self.engine.solver_statistics().lazy_literals == 0;
        let has_values = by_value && domain.size() <= MOST_EAGER_VALUES;
        let strategy =
            |is_eager: bool| if is_eager && may_be_eager { LiteralStrategy::Eager } else { LiteralStrategy::Lazy };
        let values: huub::Set<i64> = domain.intervals().iter().map(|&(lo, hi)| lo..=hi).collect();
        self.engine
            .new_int_decision(values)
            .order_literals(strategy(has_values || domain.size() <= MOST_EAGER_BOUNDS))
            .direct_literals(strategy(has_values))
            .view()
    }

    pub fn new_atom(&mut self) -> Atom {
        self.engine.new_bool_decision().into()
    }

    pub fn clause(&mut self, atoms: impl IntoIterator<Item = Atom>) {
        let atoms: Vec<Atom> = atoms.into_iter().filter(|&atom| atom != false.into()).collect();
        if atoms.is_empty() {
            self.is_contradictory = true;
        } else if !atoms.contains(&true.into()) {
            self.is_contradictory |= self.engine.add_clause(atoms).is_err();
        }
    }

    pub fn atom(&mut self, flat: &Flat, lit: &Lit) -> Atom {
        let domain = flat.domain(lit.var);
        let int = self.ints[lit.var.index()];
        let inside = domain.intersection(&lit.values);
        let outside = domain.without(&lit.values);
        if inside.is_empty() || outside.is_empty() {
            return outside.is_empty().into();
        }
        let one_value = || inside.fixed().map(IntLitMeaning::Eq).or(outside.fixed().map(IntLitMeaning::NotEq));
        if let Some(meaning) = as_bound(domain, &inside).or_else(one_value) {
            return int.lit(&mut self.engine, meaning);
        }
        let lit = Lit { var: lit.var, values: inside };
        if let Some(&known) = self.atoms.get(&lit) {
            return known;
        }
        let atom = self.new_atom();
        for (truth, values) in [(atom, &lit.values), (!atom, &outside)] {
            self.imply_by_values(int, values, truth, domain.size() <= MOST_EAGER_BOUNDS);
        }
        self.atoms.insert(Lit { var: lit.var, values: outside }, !atom);
        self.atoms.insert(lit, atom);
        atom
    }

    /// Makes each of the values imply the atom. Value by value, the reverse is stated too, which propagates more.
    fn imply_by_values(&mut self, int: Int, values: &Domain, atom: Atom, is_small: bool) {
        if is_small {
            let each: Vec<Atom> =
                values.values().map(|value| int.lit(&mut self.engine, IntLitMeaning::Eq(value))).collect();
            for &value in each.iter() {
                self.clause([!value, atom]);
            }
            return self.clause(each.into_iter().chain([!atom]));
        }
        for &(lo, hi) in values.intervals() {
            let beside = [IntLitMeaning::Less(lo), IntLitMeaning::GreaterEq(hi + 1)];
            let [below, above] = beside.map(|meaning| int.lit(&mut self.engine, meaning));
            self.clause([below, above, atom]);
        }
    }

    /// The position of the one of these literals that holds.
    fn rank(&mut self, flat: &Flat, classes: Vec<Lit>) -> Int {
        let top = classes.len() as i64 - 1;
        if let [_, second] = &classes[..] {
            return self.atom(flat, second).into();
        }
        let var = classes[0].var;
        let least = classes[0].values.lo();
        if classes.iter().zip(least..).all(|(class, value)| class.values.fixed() == Some(value)) {
            return self.ints[var.index()] + -least;
        }
        if let Some(&known) = self.ranks.get(&classes) {
            return known;
        }
        let rank = self.new_int(&Domain::range(0, top), true);
        for (position, class) in (0..).zip(&classes) {
            let here = rank.lit(&mut self.engine, IntLitMeaning::Eq(position));
            let atom = self.atom(flat, class);
            self.clause([!here, atom]);
            self.clause([here, !atom]);
        }
        self.ranks.insert(classes, rank);
        rank
    }

    /// Appends operands that add up to `sign * term`, less the number that is returned.
    pub fn operands(&mut self, flat: &Flat, term: &Term, sign: i128, operands: &mut Vec<Operand>) -> i128 {
        let domain = flat.domain(term.var);
        let int = self.ints[term.var.index()];
        if let Some(weights) = monotone_weights(term, domain) {
            let first = sign * weights[0];
            let last = sign * weights[weights.len() - 1];
            let mut table: Vec<i64> = weights.iter().map(|weight| (sign * weight - first.min(last)) as i64).collect();
            let int = if first <= last { int + -domain.lo() } else { -int + domain.hi() };
            table.sort_unstable();
            operands.push(Operand {
                int,
                top: table.len() as i64 - 1,
                weights: Weights::Table(table.into()),
                is_reversed: first > last,
            });
            return first.min(last);
        }
        if domain.size() <= 2 || !term.deltas.is_empty() && term.most_classes(domain) <= LISTABLE {
            let mut classes = term.classes(domain);
            if sign < 0 {
                classes.reverse();
            }
            let least = sign * classes[0].0;
            let table: Vec<i64> = classes.iter().map(|class| (sign * class.0 - least) as i64).collect();
            let top = table.len() as i64 - 1;
            if top > 0 {
                // A sum's two bounds meet the same classes in opposite orders, and share one rank.
                let is_reversed = classes[0].1.lo() > classes[top as usize].1.lo();
                if is_reversed {
                    classes.reverse();
                }
                let rank =
                    self.rank(flat, classes.into_iter().map(|(_, values)| Lit { var: term.var, values }).collect());
                let int = if is_reversed { -rank + top } else { rank };
                let weights = if top == 1 { Weights::Times(table[1]) } else { Weights::Table(table.into()) };
                operands.push(Operand { int, top, weights, is_reversed });
            }
            return least;
        }
        let mut least = scaled(int, (domain.lo(), domain.hi()), sign * term.slope, operands);
        for &(value, delta) in term.deltas.iter().filter(|delta| domain.contains(delta.0)) {
            // A literal of its own, so that no two operands share one.
            let here = self.atom(flat, &Lit::equal(term.var, value));
            let flag = self.new_atom();
            self.clause([!here, flag]);
            self.clause([here, !flag]);
            least += scaled(flag.into(), (0, 1), sign * delta, operands);
        }
        least
    }
}

/// Appends the operand for `factor * int`, less the number that is returned.
pub fn scaled(int: Int, (lo, hi): (i64, i64), factor: i128, operands: &mut Vec<Operand>) -> i128 {
    let (int, lightest) = if factor > 0 { (int + -lo, lo) } else { (-int + hi, hi) };
    if factor != 0 && lo < hi {
        operands.push(Operand {
            int,
            top: hi - lo,
            weights: Weights::Times(factor.abs() as i64),
            is_reversed: factor < 0,
        });
    }
    factor * i128::from(lightest)
}
