//! The constraints behind a Farkas certificate: multiples of some rows that add up to a contradiction.

use super::certificate::Certificate;
use super::relaxation::Relaxation;
use super::simplex::Simplex;
use cmodel_encode::flat::{Flat, Linear};
use cmodel_work::{Context, Ticks};

/// The positions of some constraints that can't all hold within the domains, rising. `None` if the rows that the
/// relaxation starts with do not show that, or are too many for this effort.
pub fn infeasible_subset(flat: &Flat, effort: Ticks, context: &Context) -> Option<Vec<usize>> {
    let relaxation = Relaxation::new(flat, &Linear::default())?;
    if relaxation.root_effort() > effort {
        return None;
    }
    let rows = Vec::from_iter(0..relaxation.eager);
    let bounds = &relaxation.columns.bounds;
    let multipliers = Simplex::new(&relaxation, &rows, bounds, context.interrupt(), &mut 0)?.multipliers();
    // Rounding leaves dust on rows that play no part.
    let multipliers: Vec<(usize, f64)> = multipliers.into_iter().filter(|pair| pair.1.abs() > 1e-7).collect();
    // Every solution costs 0, so a floor above that leaves none.
    if Certificate::new(&relaxation, &multipliers).floor(bounds) <= 0 {
        return None;
    }
    let mut subset: Vec<usize> = multipliers.iter().filter_map(|&(row, _)| relaxation.sources[row]).collect();
    subset.sort_unstable();
    subset.dedup();
    Some(subset)
}

#[cfg(test)]
mod tests {
    use super::*;
    use cmodel_encode::flat::{Constraint, Relation, Role, UNBOUNDED, Var};
    use cmodel_model::domain::Domain;
    use cmodel_work::UNLIMITED;

    #[test]
    fn the_subset_is_the_shortage_alone() {
        let mut flat = Flat::default();
        let [a, b, c, d] = [(); 4].map(|()| flat.add_var(Domain::range(-9, 9), Role::Shown));
        let sum = |[x, y]: [Var; 2], lo: i128, hi: i128| {
            let terms = Linear::sum([(1, &x.into()), (1, &y.into())]).unwrap().terms;
            Constraint { unless: Vec::new(), relation: Relation::Sum { terms, lo, hi }, origin: 0 }
        };
        flat.constraints = vec![
            sum([a, b], 3, UNBOUNDED),
            sum([a, d], -UNBOUNDED, 17),
            sum([c, d], 3, UNBOUNDED),
            sum([a, c], -UNBOUNDED, 2),
        ];
        assert_eq!(infeasible_subset(&flat, UNLIMITED, &Context::default()), None);
        flat.constraints.push(sum([b, d], -UNBOUNDED, 3));
        assert_eq!(infeasible_subset(&flat, UNLIMITED, &Context::default()), Some(vec![0, 2, 3, 4]));
    }
}
