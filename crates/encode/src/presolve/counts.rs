//! What follows from several counts over the same variables, such as "two of them are 1, and three are 2".

use crate::flat::{Constraint, Flat, Linear, Relation, Term, UNBOUNDED, Var};
use rustc_hash::FxHashMap;

/// How many of some variables take one of their listed values: each term has a delta of 1 for those.
struct Count {
    terms: Vec<Term>,
    lo: i128,
    hi: i128,
    origin: u32,
}

fn count_of(flat: &Flat, constraint: &Constraint) -> Option<Count> {
    let Relation::Sum { terms, lo, hi } = &constraint.relation else { return None };
    let counts = |term: &Term| {
        flat.domain(term.var).size() > 2 && term.slope == 0 && term.deltas.iter().all(|delta| delta.1 == 1)
    };
    let lo = (*lo).max(0);
    let hi = (*hi).min(terms.len() as i128);
    (constraint.unless.is_empty() && terms.iter().all(counts)).then(|| Count {
        terms: terms.clone(),
        lo,
        hi,
        origin: constraint.origin,
    })
}

/// Counts over the same variables with no value in common, each group with the count of all their values.
fn groups(flat: &Flat) -> Vec<(Count, Vec<Count>)> {
    let mut groups = Vec::<(Count, Vec<Count>)>::new();
    let mut by_scope = FxHashMap::<Vec<Var>, usize>::default();
    for count in flat.constraints.iter().filter_map(|constraint| count_of(flat, constraint)) {
        let at = *by_scope.entry(count.terms.iter().map(|term| term.var).collect()).or_insert(groups.len());
        if at == groups.len() {
            groups.push((Count { terms: Vec::new(), lo: 0, hi: 0, origin: count.origin }, Vec::new()));
        }
        let (total, members) = &mut groups[at];
        let both = Linear::sum(
            [&total.terms, &count.terms]
                .map(|terms| Linear { terms: terms.clone(), constant: 0 })
                .iter()
                .map(|part| (1, part)),
        );
        if let Some(both) =
            both.filter(|both| both.terms.iter().flat_map(|term| &term.deltas).all(|delta| delta.1 == 1))
        {
            total.terms = both.terms;
            total.lo += count.lo;
            total.hi += count.hi;
            members.push(count);
        }
    }
    groups
}

/// Adds each group's total. Clause learning needs exponentially many steps to find it, as it does for pigeonholes.
pub fn add_totals(flat: &mut Flat) {
    for (Count { terms, lo, hi, origin }, _) in groups(flat).into_iter().filter(|group| group.1.len() > 1) {
        flat.constraints.push(Constraint { unless: Vec::new(), relation: Relation::Sum { terms, lo, hi }, origin });
    }
}

/// Subtracts multiples of the exact counts from each bound of a weighted sum, so that it propagates better. This is
/// the reduction of a cost matrix by its row minima, as in the Hungarian method.
///
/// Whichever variables take the counted values, each adds at least the least weight that any variable gives to them.
/// Once that is taken out of the sum, no weight is negative, and the bound is on what is really still open. The
/// solutions stay the same. A diagram does better with the sums as they were.
pub fn reduce_weights(flat: &mut Flat) {
    let Some((_, mut counts)) = groups(flat).into_iter().max_by_key(|group| group.1.len() * group.0.terms.len()) else {
        return;
    };
    counts.retain(|count| count.lo == count.hi);
    let Some(scope) = counts.first().map(|count| count.terms.len()) else { return };
    let mut restated = Vec::new();
    for constraint in std::mem::take(&mut flat.constraints) {
        let halves: Option<Vec<Relation>> = match &constraint.relation {
            Relation::Sum { terms, lo, hi } if 2 * terms.len() > scope && terms.iter().any(|term| term.slope != 0) => {
                let sum = Linear { terms: terms.clone(), constant: 0 };
                let bounds = [(1, *hi), (-1, -*lo)].into_iter().filter(|bound| bound.1 != UNBOUNDED);
                bounds.map(|(sign, most)| upper_bound(flat, &Linear::sum([(sign, &sum)])?, most, &counts)).collect()
            }
            _ => None,
        };
        let with =
            |relation: Relation| Constraint { unless: constraint.unless.clone(), relation, origin: constraint.origin };
        match halves {
            Some(halves) => restated.extend(halves.into_iter().map(with)),
            None => restated.push(constraint),
        }
    }
    flat.constraints = restated;
}

/// `sum <= most`, with a multiple of each count taken from both sides.
fn upper_bound(flat: &Flat, sum: &Linear, most: i128, counts: &[Count]) -> Option<Relation> {
    let gain = |counted: &Term| {
        let Ok(at) = sum.terms.binary_search_by_key(&counted.var, |term| term.var) else { return Some(0) };
        let term = &sum.terms[at];
        let usual = flat.domain(counted.var).lo();
        counted.deltas.iter().map(|delta| term.weight(delta.0) - term.weight(usual)).min()
    };
    let mut reduced = sum.clone();
    for count in counts {
        let least = count.terms.iter().filter_map(gain).min().filter(|least| least.abs() < 1 << 40)?;
        reduced = Linear::sum([(1, &reduced), (-least, &Linear { terms: count.terms.clone(), constant: -count.lo })])?;
    }
    reduced.tidy(flat);
    Some(Relation::Sum { terms: reduced.terms, lo: -UNBOUNDED, hi: most - reduced.constant })
}
