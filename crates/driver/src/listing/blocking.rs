//! Lists solutions with a solver, by ruling out each one that it finds.
//!
//! A part that piles up too many blocking clauses is split, which bounds the memory. Where there are weighted sums,
//! splitting off the heaviest values also shrinks their encodings, so much that it pays to split until a part has
//! only a few solutions.

use cmodel_encode::cnf::Forced;
use cmodel_encode::flat::{Flat, Lit, Relation, Role, Var};
use cmodel_encode::presolve::narrowed;
use cmodel_model::domain::Domain;
use cmodel_solve::Engine;
use cmodel_work::{Context, Flow, GO_ON, Result, proceed};
use std::rc::Rc;

const MOST_BLOCKED: usize = 256;
/// Past this many terms, encoding a part afresh costs more than a smaller encoding saves.
const MOST_TERMS_TO_SHRINK: usize = 400;
/// The solutions that a part should have, on average, where splitting shrinks it.
const AIM: f64 = 6.0;

/// Splits a variable's values: one by one if they are few, otherwise in halves.
pub fn pieces(flat: &Flat, var: Var) -> Vec<Lit> {
    let domain = flat.domain(var);
    if domain.size() <= 32 {
        return domain.values().map(|value| Lit::equal(var, value)).collect();
    }
    let middle = ((i128::from(domain.lo()) + i128::from(domain.hi())) >> 1) as i64;
    [Domain::range(domain.lo(), middle), Domain::range(middle + 1, domain.hi())]
        .map(|values| Lit { var, values })
        .into()
}

/// The logarithm of the number of assignments to the shown variables.
fn volume(flat: &Flat) -> f64 {
    flat.open_vars(Role::Shown).map(|var| (flat.domain(var).size() as f64).log2()).sum()
}

/// The largest value of any variable in a long weighted sum; among equals, the one that moves the sums most.
fn heaviest(flat: &Flat) -> Option<Lit> {
    let mut reach = vec![0; flat.vars.len()];
    let mut terms_seen = 0;
    for constraint in &flat.constraints {
        terms_seen += constraint.vars().count();
        let Relation::Sum { terms, .. } = &constraint.relation else { continue };
        for term in terms.iter().filter(|term| term.slope != 0 && terms.len() > 4) {
            let (least, most) = term.bounds(flat.domain(term.var));
            reach[term.var.index()] += most - least;
        }
    }
    let is_candidate = |var: &Var| reach[var.index()] > 0 && (3..=32).contains(&flat.domain(*var).size());
    let var = flat
        .open_vars(Role::Shown)
        .filter(is_candidate)
        .max_by_key(|&var| (flat.domain(var).hi(), reach[var.index()]))?;
    (terms_seen <= MOST_TERMS_TO_SHRINK).then(|| Lit::equal(var, flat.domain(var).hi()))
}

/// `None` marks a pause: a good time to hand on what has been found.
pub fn list(
    whole: Flat,
    (engine, encodings): (Engine, Forced),
    context: &Context,
    visit: &mut dyn FnMut(Option<&[i64]>) -> Result<Flow>,
) -> Result<Flow> {
    // Each part that is still to do: the part that it came from, what sets it apart, and its solutions so far.
    let mut pending = vec![(Rc::new(whole), Lit::constant(true), Vec::<Vec<i64>>::new())];
    // A part above this volume is split at once. It follows the number of solutions that parts turn out to have.
    let mut largest = f64::INFINITY;
    while let Some((parent, piece, mut found)) = pending.pop() {
        let flat = narrowed(&parent, &[piece], context.interrupt())?;
        if flat.is_contradictory() {
            continue;
        }
        let heaviest = heaviest(&flat);
        let volume = volume(&flat);
        if heaviest.is_none() || volume < largest {
            let mut solver = engine.start(encodings, context)?;
            let mut blocked = flat.clone();
            let most = if heaviest.is_some() { MOST_BLOCKED / 8 } else { MOST_BLOCKED };
            for values in found.iter() {
                blocked.exclude(values);
            }
            while found.len() < most
                && let Some(values) = solver.find(&blocked, &[])?
            {
                proceed!(visit(Some(&values)));
                blocked.exclude(&values);
                found.push(values);
                proceed!(visit(None));
            }
            if found.len() < most {
                largest += 0.05 * (1.0 - found.len() as f64 / AIM);
                continue;
            }
            largest = largest.min(volume + 1.0) - 1.0;
        }
        let varies = |var: &Var| found.iter().any(|values| values[var.index()] != found[0][var.index()]);
        let split = match heaviest {
            Some(lit) => vec![lit.clone(), lit.negated()],
            None => flat.open_vars(Role::Shown).find(varies).map_or(Vec::new(), |var| pieces(&flat, var)),
        };
        let flat = Rc::new(flat);
        for piece in split.into_iter().rev() {
            let inside = found.extract_if(.., |values| piece.holds(values)).collect();
            pending.push((flat.clone(), piece, inside));
        }
    }
    GO_ON
}
