//! The least cost: from a diagram where one fits, and otherwise by a bound that descends.

use super::Strategy;
use super::diagrams::DiagramTries;
use super::knobs::KNOBS;
use crate::backend::Backend;
use crate::search::bisection::Gap;
use crate::search::descent::{Descent, Efforts, Improved};
use cmodel_encode::flat::{Builder, Flat, LISTABLE, Linear, Role, Var};
use cmodel_encode::presolve::tighten;
use cmodel_model::limits::Interrupt;
use cmodel_work::Result;

fn within(gap: Gap, flat: &Flat, cost: &Linear, interrupt: &Interrupt) -> Result<Flat> {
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
    /// Reports better and better solutions. On success the last one is optimal; if there was none, there is none.
    pub fn minimise(&self, flat: &Flat, cost: &Linear, improved: Improved) -> Result<()> {
        let mut diagram = DiagramTries::new(self, |effort| self.compiler(flat).minimum(cost, effort));
        let mut optimum = diagram.try_with(KNOBS.first_diagram_for_optimum)?;
        if optimum.is_none() {
            let flat = &*self.for_solvers(flat)?;
            let (floor, ceiling) = cost.bounds(flat);
            let mut gap = Gap { floor, ceiling };
            self.lower_ceiling_roughly(flat, cost, &mut gap, improved)?;
            let mut descent =
                Descent::new(within(gap, flat, cost, self.interrupt())?, cost, self.solver()?, self.interrupt())?;
            let efforts = Efforts { bold: KNOBS.bold_bound, cautious: self.limited(KNOBS.first_cautious_bound) };
            descent.run(&mut gap, efforts, improved, &mut |effort| {
                optimum = diagram.try_if_due(effort / KNOBS.diagram_share)?;
                Ok(optimum.is_none())
            })?;
        }
        optimum.flatten().map_or(Ok(()), |values| improved(&values))
    }

    /// Wide domains are often wide only for want of a bound. A few of their values are enough to find one.
    fn lower_ceiling_roughly(&self, flat: &Flat, cost: &Linear, gap: &mut Gap, improved: Improved) -> Result<()> {
        while gap.is_open() && self.backend != Backend::Z3 {
            let Some(thin) = thinned(&within(*gap, flat, cost, self.interrupt())?, self.interrupt())? else { break };
            // What the thinned model refutes says nothing of the whole one, so it has a gap of its own.
            let (mut rough, before) = (*gap, gap.ceiling);
            let efforts = Efforts { bold: KNOBS.bold_bound, cautious: KNOBS.thinned_bound };
            let mut lower = |values: &[i64]| {
                gap.ceiling = cost.value(values) - 1;
                improved(values)
            };
            Descent::new(thin, cost, self.solver()?, self.interrupt())?.run(
                &mut rough,
                efforts,
                &mut lower,
                &mut |_| Ok(false),
            )?;
            let has_shrunk_by_a_quarter = 4 * (before - gap.ceiling) > before - gap.floor;
            if !has_shrunk_by_a_quarter {
                break;
            }
        }
        Ok(())
    }
}
