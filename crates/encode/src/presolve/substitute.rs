//! Replaces variables by views of others.

use crate::Result;
use crate::flat::{Flat, Linear, Lit, Relation, Role, Term, Var};
use crate::ground::Problem;
use cmodel_model::domain::Domain;
use cmodel_work::Refusal;
use rustc_hash::{FxHashMap, FxHashSet};

/// What takes the place of each replaced variable. No view mentions a replaced variable.
pub type Views = FxHashMap<Var, Linear>;

/// A view that is not a plain shift is only made of a variable with this many values at most.
pub const MOST_TABULATED: u128 = 1024;

/// Products need real variables.
pub fn factors(flat: &Flat) -> FxHashSet<Var> {
    flat.constraints.iter().filter(|c| matches!(c.relation, Relation::Product(_))).flat_map(|c| c.vars()).collect()
}

/// The variables that an equation of two terms gives as a function of the other one.
pub fn determined(flat: &mut Flat) -> Views {
    let mut views = Views::default();
    let mut kept = factors(flat);
    for at in 0..flat.constraints.len() {
        let constraint = &flat.constraints[at];
        let Relation::Sum { terms, lo, hi } = &constraint.relation else { continue };
        let ([first, second], true) = (&terms[..], lo == hi && constraint.unless.is_empty()) else { continue };
        if views.contains_key(&first.var) || views.contains_key(&second.var) {
            continue;
        }
        let solved = [(second, first), (first, second)]
            .into_iter()
            .filter(|(gone, _)| !kept.contains(&gone.var))
            .find_map(|(gone, source)| Some((gone.var, solve_for(flat, gone, source, *lo)?, source.var)));
        let Some((gone, view, source)) = solved else { continue };
        let fitting = view.among(flat, flat.domain(gone).intervals().iter().map(|&(lo, hi)| (lo.into(), hi.into())));
        flat.constraints[at].unless = vec![fitting];
        flat.constraints[at].relation = Relation::False;
        flat.vars[source.index()].role = flat.vars[source.index()].role.max(flat.vars[gone.index()].role);
        kept.insert(source);
        views.insert(gone, view);
    }
    views
}

/// `gone` as a view, from `gone + source == total`.
fn solve_for(flat: &Flat, gone: &Term, source: &Term, total: i128) -> Option<Linear> {
    let is_shift = |term: &Term| term.deltas.is_empty() && term.slope.abs() == 1;
    let role = |term: &Term| flat.vars[term.var.index()].role;
    let modest = |term: &Term| flat.domain(term.var).lo() > -1 << 31 && flat.domain(term.var).hi() < 1 << 31;
    // A function that may merge values can't pass its role on: its source would tell more solutions apart.
    let tabulated = flat.domain(source.var).size() <= MOST_TABULATED && role(gone) <= role(source);
    if !is_shift(gone) || !(is_shift(source) || tabulated) || !modest(gone) || !modest(source) {
        return None;
    }
    let view = Linear { terms: vec![source.scaled(-gone.slope)?], constant: total * gone.slope };
    let (lo, hi) = view.bounds(flat);
    (lo > -1 << 32 && hi < 1 << 32).then_some(view)
}

pub fn apply(problem: &mut Problem, views: &Views) -> Result<()> {
    let mut constraints = std::mem::take(&mut problem.flat.constraints);
    let flat = &problem.flat;
    for constraint in constraints.iter_mut().filter(|constraint| constraint.vars().any(|var| views.contains_key(&var)))
    {
        let rewrite_lit = |lit: &mut Lit| {
            if let Some(view) = views.get(&lit.var) {
                *lit = view.among(flat, lit.values.intervals().iter().map(|&(lo, hi)| (lo.into(), hi.into())));
            }
        };
        constraint.unless.iter_mut().for_each(rewrite_lit);
        let rewrite_terms = |terms: &mut Vec<Term>| {
            let linear = rewrite(flat, views, &Linear { terms: std::mem::take(terms), constant: 0 })?;
            *terms = linear.terms;
            Ok(linear.constant)
        };
        match &mut constraint.relation {
            Relation::Sum { terms, lo, hi } => {
                let shed = rewrite_terms(terms)?;
                for bound in [lo, hi].into_iter().filter(|bound| bound.abs() != crate::flat::UNBOUNDED) {
                    *bound -= shed;
                }
            }
            Relation::NotEqual { terms, value } => *value -= rewrite_terms(terms)?,
            Relation::Global(reified) => {
                rewrite_lit(&mut reified.truth);
                for argument in reified.global.get_mut().arguments_mut() {
                    *argument = rewrite(flat, views, argument)?;
                }
            }
            Relation::False | Relation::Product(_) => {}
        }
    }
    for linear in
        problem.cells.iter_mut().chain(&mut problem.shown).chain(&mut problem.costs).chain([&mut problem.measure])
    {
        *linear = rewrite(flat, views, linear)?;
    }
    problem.flat.constraints = constraints;
    for gone in views.keys() {
        problem.flat.vars[gone.index()] = crate::flat::Variable { domain: Domain::single(0), role: Role::Helper };
    }
    Ok(())
}

fn rewrite(flat: &Flat, views: &Views, linear: &Linear) -> Result<Linear> {
    let mut parts = vec![Linear { terms: Vec::new(), constant: linear.constant }];
    for term in &linear.terms {
        let Some(view) = views.get(&term.var) else {
            parts.push(Linear { terms: vec![term.clone()], constant: 0 });
            continue;
        };
        parts.push(Linear::sum([(term.slope, view)]).ok_or(Refusal::Overflow(None))?);
        for &(value, delta) in &term.deltas {
            let hit = view.equal_to(flat, value);
            let deltas = hit.values.values().map(|value| (value, delta)).collect();
            parts.push(Linear { terms: vec![Term { var: hit.var, slope: 0, deltas }], constant: 0 });
        }
    }
    let mut total = Linear::sum(parts.iter().map(|part| (1, part))).ok_or(Refusal::Overflow(None))?;
    total.tidy(flat);
    Ok(total)
}
