//! For solvers that encode every value: wide domains are often wide only for want of a bound, and a few of their
//! values are enough to find one.

use cmodel_encode::flat::{Flat, LISTABLE, Role, Var};
use cmodel_encode::presolve::tighten;
use cmodel_work::{Interrupt, Result};

/// A model is thinned if its wide variables have more than so many values in all.
const MOST_WIDE_VALUES: u128 = 4000;
/// About how many values each wide variable keeps.
const VALUES_KEPT: u128 = 40;

/// The model with only some evenly spaced values of the user's wide variables, if they make it large.
pub fn thinned(flat: &Flat, interrupt: &Interrupt) -> Result<Option<Flat>> {
    let is_wide = |var: &Var| {
        flat.vars[var.index()].role != Role::Helper && (2 * VALUES_KEPT..=LISTABLE).contains(&flat.domain(*var).size())
    };
    if flat.all_vars().filter(is_wide).map(|var| flat.domain(var).size()).sum::<u128>() <= MOST_WIDE_VALUES {
        return Ok(None);
    }
    let mut thin = flat.clone();
    for var in flat.all_vars().filter(is_wide) {
        thin.vars[var.index()].domain =
            flat.domain(var).values().step_by((flat.domain(var).size() / VALUES_KEPT) as usize).collect();
    }
    tighten(&mut thin, interrupt)?;
    Ok(Some(thin))
}
