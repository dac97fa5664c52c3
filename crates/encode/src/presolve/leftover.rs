//! Adds the count that other counts imply: if some variables take the value 1 twice and 2 three times, the others of
//! them take neither. Clause learning needs exponentially many steps to find that out, as it does for pigeonholes.

use crate::flat::{Constraint, Flat, Rule, Term, Var};
use cmodel_model::domain::Domain;
use rustc_hash::FxHashMap;

/// How many of some variables take one of their listed values.
struct Count {
    values: FxHashMap<Var, Domain>,
    lo: i128,
    hi: i128,
}

fn count_of(flat: &Flat, constraint: &Constraint) -> Option<Count> {
    let Rule::Sum { terms, lo, hi } = &constraint.rule else { return None };
    let counted = |term: &Term| {
        let domain = Some(flat.domain(term.var)).filter(|domain| domain.size() > 2 && term.slope == 0)?;
        term.bumps.iter().all(|bump| bump.1 == 1).then(|| (term.var, term.preimage(domain, 1, 1)))
    };
    let values = terms.iter().map(counted).collect::<Option<_>>().filter(|_| constraint.unless.is_empty())?;
    Some(Count { values, lo: (*lo).max(0), hi: (*hi).min(terms.len() as i128) })
}

pub fn add_leftover_counts(flat: &mut Flat) {
    // Counts over the same variables, with no value in common: their total, how many they are, and an origin.
    let mut groups: Vec<(Vec<Var>, Count, usize, u32)> = Vec::new();
    let mut by_scope: FxHashMap<Vec<Var>, usize> = FxHashMap::default();
    for (constraint, count) in flat.constraints.iter().filter_map(|c| Some((c, count_of(flat, c)?))) {
        let scope: Vec<Var> = constraint.vars().collect();
        let Some((_, total, members, _)) = by_scope.get(&scope).map(|&at| &mut groups[at]) else {
            by_scope.insert(scope.clone(), groups.len());
            groups.push((scope, count, 1, constraint.origin));
            continue;
        };
        if scope.iter().all(|var| total.values[var].intersection(&count.values[var]).is_empty()) {
            total.values.iter_mut().for_each(|(var, values)| *values = values.union(&count.values[var]));
            (total.lo, total.hi, *members) = (total.lo + count.lo, total.hi + count.hi, *members + 1);
        }
    }
    for (scope, total, _, origin) in groups.into_iter().filter(|group| group.2 > 1) {
        let term =
            |&var: &Var| Term { var, slope: 0, bumps: total.values[&var].values().map(|value| (value, 1)).collect() };
        let rule = Rule::Sum { terms: scope.iter().map(term).collect(), lo: total.lo, hi: total.hi };
        flat.constraints.push(Constraint { unless: Vec::new(), rule, origin });
    }
}
