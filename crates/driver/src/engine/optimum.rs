//! The search for the least cost, in one solver.
//!
//! Halving the gap takes few steps but can ask questions that are as hard as the final proof. So a bold bound gets
//! little effort, and only "anything better than the best so far" gets all that it needs.

use super::FIRST_SWEEP;
use super::scout::Sweeps;
use crate::diagram;
use crate::run::{Backend, Run};
use crate::solver::{Solver, Ticks, UNLIMITED, Verdict};
use crate::stop::Result;
use cmodel_encode::flat::Builder;
use cmodel_encode::flat::{Flat, Linear, Lit, Role, UNBOUNDED, Var};
use cmodel_encode::presolve::tighten;
use cmodel_model::domain::Domain;

/// A cost with up to this many values gets a variable, so that a new bound needs no new constraint.
const MOST_COSTS: i128 = 500;
const BOLD_EFFORT: Ticks = 2_000_000;
/// Past this many values in all, wide variables are first tried with about `THIN` values each.
const MOST_WIDE_VALUES: u128 = 4000;
const THIN: u128 = 40;

struct Descent {
    builder: Builder,
    cost: Linear,
    solver: Box<dyn Solver>,
    /// The last bound, and the literal that asks for it.
    asked: Option<(i128, Lit)>,
}

impl Descent {
    fn ask(&mut self, bound: i128, effort: Ticks) -> Result<Verdict> {
        let lit = match self.asked.take() {
            Some((same, lit)) if same == bound => lit,
            _ if self.cost.terms.len() <= 1 => self.cost.among(&self.builder.flat, [(-UNBOUNDED, bound)]),
            earlier => {
                self.builder.flat.add_clause(vec![earlier.map_or(Lit::constant(true), |(_, switch)| switch.negated())]);
                let switch = Lit::equal(self.builder.variable(Domain::range(0, 1), Role::Hidden)?, 1);
                self.builder.post(self.builder.range(self.cost.clone(), -UNBOUNDED, bound), &[switch.negated()])?;
                switch
            }
        };
        self.builder.seal();
        self.asked = Some((bound, lit.clone()));
        self.solver.solve(&self.builder.flat, &[lit], effort)
    }
}

/// No solution costs less than `floor`, and none that costs more than `ceiling` is wanted.
struct Gap {
    floor: i128,
    ceiling: i128,
}

impl Gap {
    fn applied(&self, flat: &Flat, cost: &Linear, run: &Run) -> Result<Flat> {
        let mut builder = Builder::new(flat.clone(), &run.interrupt);
        builder.post(builder.range(cost.clone(), self.floor, self.ceiling), &[])?;
        tighten(&mut builder.flat, &run.interrupt)?;
        Ok(builder.flat)
    }
}

/// The model with only some evenly spaced values of the user's wide variables, if they make it large.
fn thinned(flat: &Flat, run: &Run) -> Result<Option<Flat>> {
    let is_wide = |var: &Var| {
        flat.vars[var.index()].role != Role::Helper && (2 * THIN..=4096).contains(&flat.domain(*var).size())
    };
    if flat.all_vars().filter(is_wide).map(|var| flat.domain(var).size()).sum::<u128>() <= MOST_WIDE_VALUES {
        return Ok(None);
    }
    let mut thin = flat.clone();
    for var in flat.all_vars().filter(is_wide) {
        thin.vars[var.index()].domain =
            flat.domain(var).values().step_by((flat.domain(var).size() / THIN) as usize).collect();
    }
    tighten(&mut thin, &run.interrupt)?;
    Ok(Some(thin))
}

type Improved<'a> = &'a mut dyn FnMut(&[i64]) -> Result<()>;

/// Closes the gap, unless `go_on` says no when the last question has had the effort that it is given.
fn descend(
    (flat, cost, run): (Flat, &Linear, &Run),
    gap: &mut Gap,
    mut effort: Ticks,
    improved: Improved,
    go_on: &mut dyn FnMut(Ticks) -> Result<bool>,
) -> Result<()> {
    let mut builder = Builder::new(flat, &run.interrupt);
    let (least, most) = cost.bounds(&builder.flat);
    (gap.floor, gap.ceiling) = (gap.floor.max(least), gap.ceiling.min(most));
    let view = if most - least <= MOST_COSTS { builder.view(cost)? } else { builder.sum([(1, cost)])? };
    let mut descent = Descent { builder, cost: view, solver: super::solver_for(run)?, asked: None };
    // A bound below `timid` has been too hard to settle quickly.
    let (mut timid, mut improvements) = (gap.floor, 0);
    while gap.floor <= gap.ceiling {
        // A solver's first steps down are often long ones, and then there is no need to be bold.
        let bound =
            if improvements < 3 { gap.ceiling } else { (timid.clamp(gap.floor, gap.ceiling) + gap.ceiling) >> 1 };
        match descent.ask(bound, if bound < gap.ceiling { BOLD_EFFORT } else { effort })? {
            Verdict::Model(values) => {
                improved(&values)?;
                (gap.ceiling, improvements) = (cost.value(&values) - 1, improvements + 1);
                if improvements % 16 == 0 {
                    timid = timid.min(gap.ceiling - improvements);
                }
            }
            Verdict::Unsatisfiable => gap.floor = bound + 1,
            Verdict::GaveUp if bound < gap.ceiling => timid = bound + 1,
            Verdict::GaveUp if go_on(effort)? => effort = effort.saturating_mul(2),
            Verdict::GaveUp => break,
        }
    }
    Ok(())
}

/// Reports better and better solutions. On success the last one is optimal; if there was none, there is none.
pub fn minimise(flat: &Flat, cost: &Linear, run: &Run, improved: Improved) -> Result<()> {
    let mut sweeps = Sweeps::new(run, |effort| diagram::minimum(flat, cost, run, effort));
    let mut swept = sweeps.try_with(FIRST_SWEEP / 2)?;
    let (floor, ceiling) = cost.bounds(flat);
    let mut gap = Gap { floor, ceiling };
    // Wide domains are often wide only for want of a bound. A few of their values are enough to find one.
    while swept.is_none()
        && gap.floor <= gap.ceiling
        && run.backend != Backend::Z3
        && let Some(thin) = thinned(&gap.applied(flat, cost, run)?, run)?
    {
        let (mut rough, before) = (Gap { ..gap }, gap.ceiling);
        descend(
            (thin, cost, run),
            &mut rough,
            4 * BOLD_EFFORT,
            &mut |values| {
                gap.ceiling = cost.value(values) - 1;
                improved(values)
            },
            &mut |_| Ok(false),
        )?;
        if 4 * (before - gap.ceiling) <= before - gap.floor {
            break;
        }
    }
    if swept.is_none() {
        let effort = if run.backend == Backend::Auto { FIRST_SWEEP } else { UNLIMITED };
        descend((gap.applied(flat, cost, run)?, cost, run), &mut gap, effort, improved, &mut |effort| {
            swept = sweeps.try_if_due(effort / 4)?;
            Ok(swept.is_none())
        })?;
    }
    swept.flatten().map_or(Ok(()), |values| improved(&values))
}
