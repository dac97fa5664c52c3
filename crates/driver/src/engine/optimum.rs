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
use cmodel_encode::flat::{Flat, Linear, Lit, Role, UNBOUNDED};
use cmodel_encode::ground::Builder;
use cmodel_model::domain::Domain;

/// A cost with up to this many values gets a variable, so that a new bound needs no new constraint.
const MOST_COSTS: i128 = 500;
const BOLD_EFFORT: Ticks = 1_000_000;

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

/// Reports better and better solutions. On success the last one is optimal; if there was none, there is none.
pub fn minimise(flat: &Flat, cost: &Linear, run: &Run, improved: &mut dyn FnMut(&[i64]) -> Result<()>) -> Result<()> {
    let mut sweeps = Sweeps::new(run, |effort| diagram::minimum(flat, cost, run, effort));
    if let Some(swept) = sweeps.try_with(FIRST_SWEEP / 2)? {
        return swept.map_or(Ok(()), |values| improved(&values));
    }
    // No solution costs less than `floor`; none that costs more than `ceiling` is wanted.
    let ((mut floor, mut ceiling), mut builder) = (cost.bounds(flat), Builder::new(flat.clone(), &run.interrupt));
    let view = if ceiling - floor <= MOST_COSTS { builder.view(cost)? } else { cost.clone() };
    let mut descent = Descent { builder, cost: view, solver: super::solver_for(run)?, asked: None };
    // A bound below `timid` has been too hard to settle quickly.
    let (mut timid, mut improvements) = (floor, 0);
    let mut effort = if run.backend == Backend::Auto { FIRST_SWEEP } else { UNLIMITED };
    while floor <= ceiling {
        // A solver's first steps down are often long ones, and then there is no need to be bold.
        let bound = if improvements < 3 { ceiling } else { (timid.clamp(floor, ceiling) + ceiling) >> 1 };
        match descent.ask(bound, if bound < ceiling { BOLD_EFFORT } else { effort })? {
            Verdict::Model(values) => {
                improved(&values)?;
                (ceiling, improvements) = (cost.value(&values) - 1, improvements + 1);
                if improvements % 16 == 0 {
                    timid = floor.max(timid.min(ceiling - improvements));
                }
            }
            Verdict::Unsatisfiable => floor = bound + 1,
            Verdict::GaveUp if bound < ceiling => timid = bound + 1,
            Verdict::GaveUp => {
                effort = effort.saturating_mul(2);
                if let Some(swept) = sweeps.try_if_due(effort / 8)? {
                    return swept.map_or(Ok(()), |values| improved(&values));
                }
            }
        }
    }
    Ok(())
}
