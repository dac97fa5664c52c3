//! For solvers that encode every value: wide domains are often wide only for want of a bound, and a few of their
//! values are enough to find one.

use super::super::Strategy;
use super::super::knobs::KNOBS;
use crate::search::bisection::Gap;
use crate::search::descent::{Descent, Improved};
use cmodel_encode::flat::{Builder, Flat, LISTABLE, Linear, Role, Var};
use cmodel_encode::presolve::tighten;
use cmodel_work::Interrupt;
use cmodel_work::Result;

/// The model with its cost in the gap, tightened.
pub fn within(gap: Gap, flat: &Flat, cost: &Linear, interrupt: &Interrupt) -> Result<Flat> {
    let mut builder = Builder::new(flat.clone(), interrupt);
    builder.post(builder.range(cost.clone(), gap.floor, gap.ceiling), &[])?;
    tighten(&mut builder.flat, interrupt)?;
    Ok(builder.flat)
}

/// The model with only some evenly spaced values of the user's wide variables, if they make it large.
fn thinned(flat: &Flat, interrupt: &Interrupt) -> Result<Option<Flat>> {
    let is_wide = |var: &Var| {
        flat.vars[var.index()].role != Role::Helper
            && (2 * KNOBS.thinned_values..=LISTABLE).contains(&flat.domain(*var).size())
    };
    if flat.all_vars().filter(is_wide).map(|var| flat.domain(var).size()).sum::<u128>() <= KNOBS.most_wide_values {
        return Ok(None);
    }
    let mut thin = flat.clone();
    for var in flat.all_vars().filter(is_wide) {
        thin.vars[var.index()].domain =
            flat.domain(var).values().step_by((flat.domain(var).size() / KNOBS.thinned_values) as usize).collect();
    }
    tighten(&mut thin, interrupt)?;
    Ok(Some(thin))
}

impl Strategy {
    pub(super) fn lower_ceiling_roughly(
        &self,
        flat: &Flat,
        cost: &Linear,
        mut gap: Gap,
        improved: Improved,
    ) -> Result<()> {
        while gap.is_open() {
            let Some(thin) = thinned(&within(gap, flat, cost, self.interrupt())?, self.interrupt())? else { break };
            // What the thinned model refutes says nothing of the whole one, so it has a gap of its own.
            let mut rough = gap;
            let before = gap.ceiling;
            let mut descent = Descent::new(thin, cost, self.solver()?, KNOBS.bold_bound, self.interrupt())?;
            descent.run(&mut rough, KNOBS.thinned_descent, &mut |values| {
                gap.ceiling = cost.value(values) - 1;
                improved(values)
            })?;
            let has_shrunk_by_a_quarter = 4 * (before - gap.ceiling) > before - gap.floor;
            if !has_shrunk_by_a_quarter {
                break;
            }
        }
        Ok(())
    }
}
