//! What is known of the least cost, and what one method adds to that in a turn.

use crate::search::bisection::Gap;
use cmodel_encode::flat::{Builder, Flat, Linear, Lit, UNBOUNDED};
use cmodel_encode::presolve::tighten;
use cmodel_solve::Guide;
use cmodel_work::Interrupt;
use cmodel_work::{Reasoner, Result, Ticks};
use std::sync::Arc;

#[derive(Clone)]
pub struct Standing {
    /// The model, with every solution that is as good as the best.
    pub flat: Arc<Flat>,
    pub best: Option<Arc<[i64]>>,
    /// Its ceiling lies just below the best.
    pub gap: Gap,
    /// How many rounds have passed since there was a better solution.
    pub idle_rounds: u32,
    pub guide: Option<Arc<Guide>>,
}

pub struct Turn {
    /// Its best solution, if that is within the ceiling.
    pub found: Option<Vec<i64>>,
    /// No solution within the ceiling costs less.
    pub floor: i128,
    /// The methods that the floor rests on.
    pub provers: Vec<Reasoner>,
    /// These hold in every solution that is as good as the best.
    pub implied: Vec<Lit>,
    pub guide: Option<Arc<Guide>>,
    pub spent: Ticks,
    /// What share of the next round it deserves, against the others' weights.
    pub weight: Ticks,
}

impl Turn {
    pub fn idle(weight: Ticks) -> Turn {
        Turn { found: None, floor: -UNBOUNDED, provers: Vec::new(), implied: Vec::new(), guide: None, spent: 0, weight }
    }
}

/// How much choice a model leaves. A method starts afresh when that has shrunk by much.
pub fn room(flat: &Flat) -> u128 {
    flat.vars.iter().map(|var| var.domain.size().min(1 << 20) - 1).sum()
}

/// Roughly what it takes to copy and tighten a model.
pub fn effort_to_tighten(flat: &Flat) -> Ticks {
    let terms: usize = flat.constraints.iter().map(|constraint| 2 + constraint.vars().count()).sum();
    (80 * terms + 10 * flat.vars.len()) as Ticks
}

impl Standing {
    /// Takes out the values that no solution as good as the best has. No constraint is added.
    pub fn narrow(&mut self, cost: &Linear, implied: &[Lit], interrupt: &Interrupt) -> Result<()> {
        let mut builder = Builder::new(Flat::clone(&self.flat), interrupt);
        builder.post(builder.range(cost.clone(), -UNBOUNDED, self.gap.ceiling + 1), &[])?;
        for lit in implied.iter() {
            builder.flat.add_clause(vec![lit.clone()]);
        }
        tighten(&mut builder.flat, interrupt)?;
        if 10 * room(&builder.flat) < 9 * room(&self.flat) {
            builder.flat.constraints = self.flat.constraints.clone();
            tighten(&mut builder.flat, interrupt)?;
            self.flat = Arc::new(builder.flat);
        }
        Ok(())
    }
}
