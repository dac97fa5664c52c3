//! Removes values that no solution has, and the constraints that can no longer fail.

use crate::Result;
use crate::flat::globals::{Global, Reified};
use crate::flat::{Constraint, Flat, Linear, Lit, Relation, Term, UNBOUNDED, Var};
use cmodel_model::domain::Domain;
use cmodel_work::Interrupt;
use cmodel_work::Refusal;
use std::mem::take;

/// `x < y < x` over wide domains would creep on for ever; a solver refutes that at once.
const PASSES: u32 = 40;

enum Simplified {
    Keep,
    Drop,
    Fail,
}

struct Tightener<'a> {
    flat: &'a mut Flat,
    /// For each variable, when its domain last shrank.
    changed: Vec<u64>,
    clock: u64,
}

/// Only domains and constraints change, so a solution of the result is a solution of the input as it stands.
pub fn tighten(flat: &mut Flat, interrupt: &Interrupt) -> Result<()> {
    let mut pending: Vec<(Constraint, u64)> =
        take(&mut flat.constraints).into_iter().map(|constraint| (constraint, 0)).collect();
    let mut tightener = Tightener { changed: vec![0; flat.vars.len()], flat, clock: 1 };
    let mut failed = None;
    let mut passes = 0;
    while passes < PASSES && failed.is_none() {
        let before = tightener.clock;
        pending.retain_mut(|(constraint, visited)| {
            if failed.is_some()
                || interrupt.is_raised()
                || *visited > 0 && constraint.vars().all(|var| tightener.changed[var.index()] <= *visited)
            {
                return true;
            }
            *visited = tightener.clock;
            let verdict = tightener.simplify(constraint);
            failed = matches!(verdict, Simplified::Fail).then_some(constraint.origin);
            matches!(verdict, Simplified::Keep)
        });
        if interrupt.is_raised() {
            return Err(Refusal::Interrupted);
        }
        // Passes alternate in direction, so a chain is followed to its end whichever way it runs.
        pending.reverse();
        passes += 1;
        if tightener.clock == before {
            break;
        }
    }
    if passes % 2 == 1 {
        pending.reverse();
    }
    flat.constraints = match failed {
        Some(origin) => vec![Constraint { unless: Vec::new(), relation: Relation::False, origin }],
        None => pending.into_iter().map(|(constraint, _)| constraint).collect(),
    };
    Ok(())
}

impl Tightener<'_> {
    /// Keeps the part of a domain that is in `values`. False if there is none.
    fn restrict(&mut self, var: Var, values: &Domain) -> bool {
        let left = self.flat.domain(var).intersection(values);
        if !left.is_empty() && left != *self.flat.domain(var) {
            self.clock += 1;
            self.changed[var.index()] = self.clock;
            self.flat.vars[var.index()].domain = left;
            return true;
        }
        !left.is_empty()
    }

    fn simplify(&mut self, constraint: &mut Constraint) -> Simplified {
        let Some(unless) = self.flat.disjunction(take(&mut constraint.unless)) else { return Simplified::Drop };
        constraint.unless = unless;
        let is_unconditional = constraint.unless.is_empty();
        // What the rule comes down to, if that is a single literal.
        let residue = match &mut constraint.relation {
            Relation::False => Some(Lit::constant(false)),
            Relation::Sum { terms, lo, hi } => self.sum(terms, lo, hi, is_unconditional),
            Relation::NotEqual { terms, value } => {
                *value -= self.tidy(terms);
                let (least, most) = self.flat.bounds(terms);
                let equal = (terms.len() <= 1)
                    .then(|| Linear { terms: terms.clone(), constant: 0 }.among(self.flat, [(*value, *value)]));
                equal.map(|lit| lit.negated()).or((*value < least || most < *value).then(|| Lit::constant(true)))
            }
            Relation::Global(reified) => self.global(reified, is_unconditional),
            Relation::Product([a, b, c]) => {
                let range = |var: Var| (self.flat.domain(var).lo(), self.flat.domain(var).hi());
                let (lo, hi) = cmodel_model::bounds::product(range(*a), range(*b));
                let settled = lo == hi;
                let is_possible = self.restrict(*c, &Domain::clamped(lo, hi));
                (settled || !is_possible).then(|| Lit::constant(is_possible))
            }
        };
        let Some(residue) = residue else { return Simplified::Keep };
        constraint.unless.push(residue);
        let Some(clause) = self.flat.disjunction(take(&mut constraint.unless)) else { return Simplified::Drop };
        match &clause[..] {
            [] => Simplified::Fail,
            [only] => {
                self.restrict(only.var, &only.values);
                Simplified::Drop
            }
            _ => {
                constraint.unless = clause;
                constraint.relation = Relation::False;
                Simplified::Keep
            }
        }
    }

    /// Tidies the terms, and returns the constant that they shed.
    fn tidy(&self, terms: &mut Vec<Term>) -> i128 {
        let mut linear = Linear { terms: take(terms), constant: 0 };
        linear.tidy(self.flat);
        *terms = linear.terms;
        linear.constant
    }

    fn sum(&mut self, terms: &mut Vec<Term>, lo: &mut i128, hi: &mut i128, is_unconditional: bool) -> Option<Lit> {
        let shed = self.tidy(terms);
        for bound in [&mut *lo, &mut *hi].into_iter().filter(|bound| bound.abs() != UNBOUNDED) {
            *bound -= shed;
        }
        if terms.len() <= 1 {
            return Some(Linear { terms: take(terms), constant: 0 }.among(self.flat, [(*lo, *hi)]));
        }
        let (least, most) = self.flat.bounds(terms);
        if most < *lo || *hi < least || *lo <= least && most <= *hi {
            return Some(Lit::constant(*lo <= least && most <= *hi));
        }
        if !is_unconditional {
            return None;
        }
        for term in terms.iter() {
            let domain = self.flat.domain(term.var);
            let (low, high) = term.bounds(domain);
            let needed = *lo - (most - high);
            let allowed = *hi - (least - low);
            if (low < needed || allowed < high) && !self.restrict(term.var, &term.preimage(domain, needed, allowed)) {
                return Some(Lit::constant(false));
            }
        }
        None
    }

    fn global(&mut self, Reified { global, truth }: &mut Reified, is_unconditional: bool) -> Option<Lit> {
        if let Some(known) = self.flat.truth(truth) {
            *truth = Lit::constant(known);
        }
        if let (Global::AllDifferent(global), true) = (&mut *global, is_unconditional && *truth == Lit::constant(true))
        {
            return self.all_different(&mut global.items);
        }
        for argument in global.get_mut().arguments_mut() {
            argument.tidy(self.flat);
        }
        let is_settled = global.get().arguments().iter().all(|argument| argument.terms.is_empty());
        is_settled.then(|| if global.get().holds(&[]) { truth.clone() } else { truth.negated() })
    }

    fn all_different(&mut self, views: &mut Vec<Linear>) -> Option<Lit> {
        for view in views.iter_mut() {
            view.tidy(self.flat);
        }
        let mut taken: Vec<i128> =
            views.extract_if(.., |view| view.terms.is_empty()).map(|view| view.constant).collect();
        taken.sort_unstable();
        let mut possible = taken.windows(2).all(|pair| pair[0] != pair[1]);
        let to_narrow = if taken.is_empty() { &[] } else { &views[..] };
        for view in to_narrow {
            let free = view.among(self.flat, taken.iter().map(|&value| (value, value))).negated();
            possible &= self.restrict(free.var, &free.values);
        }
        let (lo, hi) =
            cmodel_model::bounds::hull(views.iter().flat_map(|view| <[i128; 2]>::from(view.bounds(self.flat))));
        let taken_within = taken.iter().filter(|value| (lo..=hi).contains(value)).count() as i128;
        let has_room = views.is_empty() || hi - lo + 1 - taken_within >= views.len() as i128;
        possible &= has_room;
        (!possible || views.len() <= 1).then(|| Lit::constant(possible))
    }
}
