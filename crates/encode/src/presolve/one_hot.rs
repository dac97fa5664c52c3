//! Turns a group of Booleans of which at most one is true back into the integer that it spells.

use super::substitute::{MOST_TABULATED, Views, factors};
use crate::flat::{Constraint, Flat, Linear, Relation, Term, Var};
use cmodel_model::domain::Domain;
use rustc_hash::FxHashMap;

/// Two-valued variables, each with its usual value and the one that at most one of them takes.
type Group = Vec<(Var, i64, i64)>;

/// The group that a constraint describes, and whether one of its members must be set.
fn group_of(flat: &Flat, constraint: &Constraint) -> Option<(Group, bool)> {
    let Relation::Sum { terms, lo, hi } = &constraint.relation else { return None };
    let role = |term: &Term| flat.vars[term.var.index()].role;
    let is_member = |term: &Term| flat.domain(term.var).size() == 2 && role(term) == role(&terms[0]);
    if !constraint.unless.is_empty()
        || !(2..MOST_TABULATED as usize).contains(&terms.len())
        || !terms.iter().all(is_member)
    {
        return None;
    }
    let (least, most) = flat.bounds(terms);
    let sign = [(1, hi - least), (-1, most - lo)].into_iter().find(|&(_, slack)| slack == 1)?.0;
    let member = |term: &Term| {
        let a = flat.domain(term.var).lo();
        let b = flat.domain(term.var).hi();
        match sign * (term.weight(b) - term.weight(a)) {
            1 => Some((term.var, a, b)),
            -1 => Some((term.var, b, a)),
            _ => None,
        }
    };
    Some((terms.iter().map(member).collect::<Option<_>>()?, lo == hi))
}

/// Where groups overlap, the size that covers most variables wins: a model's real integers are all alike.
pub fn join_groups(flat: &mut Flat) -> Views {
    let mut groups: Vec<(Group, bool)> =
        flat.constraints.iter().filter_map(|constraint| group_of(flat, constraint)).collect();
    let mut covered: FxHashMap<(usize, bool), usize> = FxHashMap::default();
    for (group, exact) in groups.iter() {
        *covered.entry((group.len(), *exact)).or_default() += group.len();
    }
    groups.sort_by_key(|(group, exact)| {
        std::cmp::Reverse((covered[&(group.len(), *exact)].min(flat.vars.len() - 1), *exact))
    });
    let mut taken = factors(flat);
    let mut chosen = Vec::new();
    for (group, exact) in groups {
        if group.len() + usize::from(!exact) > 2 && group.iter().all(|member| !taken.contains(&member.0)) {
            taken.extend(group.iter().map(|member| member.0));
            chosen.push((group, exact));
        }
    }
    // New variables follow the order of the old ones, which is often a good one to search in.
    chosen.sort_by_key(|(group, _)| group[0].0);
    let mut views = Views::default();
    for (group, exact) in chosen {
        let var = flat.add_var(Domain::range(exact.into(), group.len() as i64), flat.vars[group[0].0.index()].role);
        for (number, (member, usual, set)) in (1..).zip(group) {
            let term = Term { var, slope: 0, deltas: vec![(number, i128::from(set) - i128::from(usual))] };
            views.insert(member, Linear { terms: vec![term], constant: usual.into() });
        }
    }
    views
}
