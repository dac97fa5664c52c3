//! What is known of the least cost, and what one worker adds to that in a turn.

use cmodel_encode::flat::{Builder, Flat, Linear, Lit, UNBOUNDED, Var};
use cmodel_encode::presolve::tighten;
use cmodel_solve::Guide;
use cmodel_work::bisection::Gap;
use cmodel_work::{Interrupt, Reasoner, Result, Ticks, UNLIMITED};
use std::sync::Arc;

/// What is to be made small.
#[derive(Clone, Copy)]
pub struct Objective<'a> {
    pub cost: &'a Linear,
    /// The variables that decide the others.
    pub decisions: &'a [Var],
    pub seed: u64,
    /// Once there is a solution, the search ends after so much effort, with no claim that it is optimal.
    pub effort: Ticks,
    /// No solution is known to cost less.
    pub least: i128,
}

impl<'a> Objective<'a> {
    /// With no limit on the effort, and nothing known of the cost.
    pub fn new(cost: &'a Linear, seed: u64) -> Self {
        Objective { cost, decisions: &[], seed, effort: UNLIMITED, least: -UNBOUNDED }
    }
}

/// What every worker reads at the start of its turn.
#[derive(Clone)]
pub struct SharedState {
    /// The model, with every solution that is as good as the incumbent.
    pub flat: Arc<Flat>,
    /// The best solution so far.
    pub incumbent: Option<Arc<[i64]>>,
    /// The cutoff lies just below the incumbent's cost.
    pub gap: Gap,
    /// How many rounds have passed since there was a better solution.
    pub idle_rounds: u32,
    pub guide: Option<Arc<Guide>>,
}

/// A worker's report.
pub struct Findings {
    /// The worker's best solution, if that is within the cutoff.
    pub solution: Option<Vec<i64>>,
    /// No solution within the cutoff costs less.
    pub dual_bound: i128,
    /// The methods that the dual bound rests on.
    pub provers: Vec<Reasoner>,
    /// Literals that hold in every solution that is as good as the incumbent.
    pub implied: Vec<Lit>,
    pub guide: Option<Arc<Guide>>,
}

impl Findings {
    pub fn nothing() -> Findings {
        Findings { solution: None, dual_bound: -UNBOUNDED, provers: Vec::new(), implied: Vec::new(), guide: None }
    }

    /// The findings of a method that has searched everything.
    pub fn optimum(solution: Option<Vec<i64>>, prover: Reasoner) -> Findings {
        Findings { solution, dual_bound: UNBOUNDED, provers: vec![prover], ..Findings::nothing() }
    }
}

/// How much choice a model leaves: the sum of its domains' sizes, beyond one value each.
pub fn domain_size(flat: &Flat) -> u128 {
    flat.vars.iter().map(|var| var.domain.size().min(1 << 20) - 1).sum()
}

/// Roughly what it takes to copy and tighten a model.
pub fn effort_to_tighten(flat: &Flat) -> Ticks {
    let terms: usize = flat.constraints.iter().map(|constraint| 2 + constraint.vars().count()).sum();
    (80 * terms + 10 * flat.vars.len()) as Ticks
}

/// The model with its cost in the gap, tightened.
pub fn within(gap: Gap, flat: &Flat, cost: &Linear, interrupt: &Interrupt) -> Result<Flat> {
    let mut builder = Builder::new(flat.clone(), interrupt);
    builder.post(builder.range(cost.clone(), gap.dual_bound, gap.cutoff), &[])?;
    tighten(&mut builder.flat, interrupt)?;
    Ok(builder.flat)
}

impl SharedState {
    /// Takes out the values that no solution as good as the incumbent has. No constraint is added.
    pub(crate) fn narrow(&mut self, cost: &Linear, implied: &[Lit], interrupt: &Interrupt) -> Result<()> {
        let mut builder = Builder::new(Flat::clone(&self.flat), interrupt);
        builder.post(builder.range(cost.clone(), -UNBOUNDED, self.gap.cutoff + 1), &[])?;
        for lit in implied {
            builder.flat.add_clause(vec![lit.clone()]);
        }
        tighten(&mut builder.flat, interrupt)?;
        if 10 * domain_size(&builder.flat) < 9 * domain_size(&self.flat) {
            builder.flat.constraints = self.flat.constraints.clone();
            tighten(&mut builder.flat, interrupt)?;
            self.flat = Arc::new(builder.flat);
        }
        Ok(())
    }
}
