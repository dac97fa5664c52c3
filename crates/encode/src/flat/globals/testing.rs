//! Checks a global's decomposition against its meaning, on every assignment.

use super::{TAKES_ALL, decompose};
use crate::flat::{Builder, Flat, Formula, Linear, Lit, Role, Var};
use crate::presolve::tighten;
use cmodel_model::domain::Domain;

/// The values of the first so many variables in each solution, by splitting domains.
fn solutions(mut flat: Flat, shown: usize, found: &mut Vec<Vec<i64>>) {
    tighten(&mut flat, &Default::default()).unwrap();
    if flat.is_contradictory() {
        return;
    }
    let values: Vec<i64> = flat.vars.iter().map(|var| var.domain.lo()).collect();
    let Some(var) = flat.all_vars().find(|&var| flat.domain(var).fixed().is_none()) else {
        if flat.constraints.iter().all(|constraint| constraint.holds(&values)) {
            found.push(values[..shown].to_vec());
        }
        return;
    };
    for value in flat.domain(var).values() {
        let mut narrowed = flat.clone();
        let before = found.len();
        narrowed.vars[var.index()].domain = Domain::single(value);
        solutions(narrowed, shown, found);
        // A witness needs only one value that works, but a helper must have no second.
        if flat.vars[var.index()].role == Role::Hidden && found.len() > before {
            break;
        }
    }
}

/// As required, forbidden and reified.
pub fn check_decomposition(ranges: &[(i64, i64)], global: impl Fn(&[Linear]) -> Formula) {
    for truth in [Some(true), Some(false), None] {
        let mut builder = Builder::new(Flat::default(), &Default::default()).keeping(TAKES_ALL);
        let mut declare = |&(lo, hi): &(i64, i64)| builder.variable(Domain::range(lo, hi), Role::Shown).unwrap();
        let vars: Vec<Var> = ranges.iter().map(&mut declare).collect();
        let formula = global(&vars.iter().map(|&var| var.into()).collect::<Vec<_>>());
        match truth {
            Some(holds) => builder.post(if holds { formula } else { !formula }, &[]).unwrap(),
            None => drop::<Lit>(builder.reify(formula).unwrap()),
        }
        let whole = builder.flat.clone();
        let mut parts = builder.flat;
        decompose(&mut parts, |_, _| false, &Default::default()).unwrap();
        let mut expected = Vec::new();
        let mut found = Vec::new();
        let shown = whole.vars.len();
        solutions(whole, shown, &mut expected);
        solutions(parts, shown, &mut found);
        assert!(!expected.is_empty() && expected == found, "{truth:?}: {expected:?} against {found:?}");
    }
}
