//! Splits a constraint on the values of one variable, the pivot, where each value leaves no more than a clause.
//!
//! That is so for any constraint on two variables, which gets its support encoding; for a choice among such
//! constraints that share the pivot, as in "a neighbour has the next number"; and where the pivot is the index that
//! picks the other variable. Unit propagation on these clauses removes every value that has no support.

use super::trial::Trial;
use crate::flat::{Flat, Formula, LISTABLE, Lit, Var};
use cmodel_model::domain::Domain;
use cmodel_model::eval::pick;
use cmodel_model::expr::{Expr, Exprs};
use cmodel_model::op::Op;
use rustc_hash::{FxHashMap, FxHashSet};

/// Of a variable other than the pivot.
const MOST_VALUES: u128 = 512;

/// One of the choices in a disjunction, and whether it is to hold or to fail.
type Disjunct = (Expr, bool);

/// The clause that is left for each value of the pivot. A value for which the constraint surely holds has none.
type Cases = Vec<(i64, Vec<Lit>)>;

/// `None` if the constraint has no pivot, or takes more than the operations that are left.
pub fn split(
    trial: &mut Trial,
    expr: Expr,
    flat: &Flat,
    may_pivot: &dyn Fn(Var) -> bool,
    operations_left: &mut u128,
) -> Option<Formula> {
    let schedule = trial.scheduler.schedule([expr]);
    *operations_left = operations_left.checked_sub(10 * schedule.len() as u128)?;
    let (fixed, open): (Vec<Var>, Vec<Var>) =
        trial.vars(&schedule).into_iter().partition(|&var| flat.domain(var).fixed().is_some());
    let disjuncts = if open.len() <= 2 { vec![(expr, true)] } else { disjuncts(trial.exprs, expr)? };
    let candidates = if open.len() <= 2 { open.clone() } else { pivots(trial, &disjuncts, &schedule, flat) };
    let size = |var: Var| flat.domain(var).size();
    let pivot = candidates.into_iter().filter(|&var| may_pivot(var)).max_by_key(|&var| size(var))?;
    if size(pivot) > LISTABLE || open.iter().any(|&var| var != pivot && size(var) > MOST_VALUES) {
        return None;
    }
    for &var in &fixed {
        trial.assign(var, flat.domain(var).lo());
    }
    let cases = Splitter::new(trial, &schedule, pivot, flat).cases(&disjuncts, operations_left)?;
    let mut clauses = merged(pivot, &cases);
    if let (2, Some(&other)) = (open.len(), open.iter().find(|&&var| var != pivot)) {
        clauses.extend(merged(other, &reversed(&cases, pivot, flat.domain(other), flat)));
    }
    Some(Formula::All(clauses))
}

fn disjuncts(exprs: &Exprs, expr: Expr) -> Option<Vec<Disjunct>> {
    const MOST_DISJUNCTS: usize = 200;
    let mut found = Vec::new();
    let mut pending = vec![(expr, true)];
    while let Some((expr, holds)) = pending.pop() {
        let node = &exprs[expr];
        match (&node.op, holds) {
            (Op::Not, _) if !node.partial_args => pending.push((node.args[0], !holds)),
            (Op::Any, true) | (Op::All, false) if !node.partial_args => {
                pending.extend(node.args.iter().map(|&arg| (arg, holds)));
            }
            _ => found.push((expr, holds)),
        }
        (found.len() + pending.len() <= MOST_DISJUNCTS).then_some(())?;
    }
    Some(found)
}

/// The variable of the outermost index, or else those that are in every disjunct that has several.
fn pivots(trial: &mut Trial, disjuncts: &[Disjunct], schedule: &[Expr], flat: &Flat) -> Vec<Var> {
    let exprs = trial.exprs;
    let mut open_vars = |expr: Expr| {
        let schedule = trial.scheduler.schedule([expr]);
        Vec::from_iter(trial.vars(&schedule).into_iter().filter(|&var| flat.domain(var).fixed().is_none()))
    };
    if let Some(&pick) = schedule.iter().rfind(|&&expr| matches!(exprs[expr].op, Op::Pick { .. })) {
        return Some(open_vars(exprs[pick].args[0])).filter(|vars| vars.len() == 1).unwrap_or_default();
    }
    let scopes = disjuncts.iter().map(|disjunct| open_vars(disjunct.0)).filter(|scope| scope.len() > 1);
    let shared = |shared: Vec<Var>, scope: Vec<Var>| shared.into_iter().filter(|var| scope.contains(var)).collect();
    scopes.reduce(shared).unwrap_or_default()
}

struct Splitter<'a, 'b> {
    trial: &'a mut Trial<'b>,
    flat: &'a Flat,
    pivot: Var,
    /// The expressions that the pivot's value settles, in order.
    settled: Vec<Expr>,
    /// The others.
    unsettled: FxHashSet<Expr>,
}

impl<'a, 'b> Splitter<'a, 'b> {
    fn new(trial: &'a mut Trial<'b>, schedule: &[Expr], pivot: Var, flat: &'a Flat) -> Self {
        let mut settled = Vec::new();
        let mut unsettled = FxHashSet::default();
        for &expr in schedule {
            let is_open = trial.var(expr).is_some_and(|var| var != pivot && flat.domain(var).fixed().is_none());
            if is_open || trial.exprs[expr].args.iter().any(|arg| unsettled.contains(arg)) {
                unsettled.insert(expr);
            } else {
                settled.push(expr);
            }
        }
        Splitter { trial, flat, pivot, settled, unsettled }
    }

    fn cases(&mut self, disjuncts: &[Disjunct], operations_left: &mut u128) -> Option<Cases> {
        let mut cases = Vec::new();
        for value in self.flat.domain(self.pivot).values() {
            *operations_left = operations_left.checked_sub(self.settled.len() as u128)?;
            self.trial.assign(self.pivot, value);
            self.trial.run(&self.settled);
            let lits = disjuncts.iter().map(|&disjunct| self.literal(disjunct, operations_left));
            let lits = lits.collect::<Option<Vec<Lit>>>()?;
            cases.extend(self.flat.disjunction(lits).map(|clause| (value, clause)));
        }
        Some(cases)
    }

    /// What a disjunct says under the pivot's value, if that is about one variable at most.
    fn literal(&mut self, (expr, holds): Disjunct, operations_left: &mut u128) -> Option<Lit> {
        let rest = self.rest_of(expr);
        let lit = match self.trial.vars(&rest)[..] {
            [] => {
                self.trial.run(&rest);
                Lit::constant(self.trial.evaluator.holds(expr))
            }
            [var] => {
                let domain = self.flat.domain(var);
                *operations_left = operations_left.checked_sub((10 + domain.size()) * rest.len() as u128)?;
                Lit { var, values: self.trial.values_where(expr, &rest, var, domain) }
            }
            _ => return None,
        };
        Some(if holds { lit } else { lit.negated() })
    }

    /// The schedule of what is still to be evaluated. A settled index leaves only the item that it picks.
    fn rest_of(&self, expr: Expr) -> Vec<Expr> {
        let mut rest = FxHashSet::default();
        let mut pending = vec![expr];
        while let Some(expr) = pending.pop() {
            if !self.unsettled.contains(&expr) || !rest.insert(expr) {
                continue;
            }
            let node = &self.trial.exprs[expr];
            match node.op {
                Op::Pick { first, lazy } if (lazy || !node.partial_args) && !self.unsettled.contains(&node.args[0]) => {
                    let index = self.trial.evaluator.value(node.args[0]);
                    pending.extend(index.and_then(|index| pick(index, first, &node.args[1..])));
                }
                _ => pending.extend(&node.args),
            }
        }
        let mut rest = Vec::from_iter(rest);
        rest.sort_unstable();
        rest
    }
}

/// The cases of a constraint on two variables, with the other one as the pivot.
fn reversed(cases: &Cases, pivot: Var, others: &Domain, flat: &Flat) -> Cases {
    let case = |other: i64| {
        let clashes = cases.iter().filter(|(_, clause)| !clause.iter().any(|lit| lit.values.contains(other)));
        let clashing = Lit { var: pivot, values: clashes.map(|case| case.0).collect() };
        Some((other, flat.disjunction(vec![clashing.negated()])?))
    };
    others.values().filter_map(case).collect()
}

/// One clause for all the values of the pivot that leave the same.
fn merged(pivot: Var, cases: &Cases) -> Vec<Formula> {
    let mut places = FxHashMap::<&[Lit], usize>::default();
    let mut groups = Vec::<(Vec<i64>, &[Lit])>::new();
    for (value, clause) in cases {
        let place = *places.entry(clause).or_insert(groups.len());
        if place == groups.len() {
            groups.push((Vec::new(), clause));
        }
        groups[place].0.push(*value);
    }
    let clause = |(values, rest): (Vec<i64>, &[Lit])| {
        let elsewhere = Lit { var: pivot, values: values.into_iter().collect() }.negated();
        Formula::Any([elsewhere].iter().chain(rest).cloned().map(Formula::Is).collect())
    };
    groups.into_iter().map(clause).collect()
}
