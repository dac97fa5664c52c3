//! What grounding gives.

use crate::Result;
use crate::flat::{Builder, Flat, Formula, Linear};
use cmodel_work::Interrupt;

/// A flat model, and the user's values in its terms.
#[derive(Clone, Debug)]
pub struct Problem {
    pub flat: Flat,
    /// Each cell of the typed model. These and `shown` are views: they have one term at most.
    pub cells: Vec<Linear>,
    pub shown: Vec<Linear>,
    /// To be minimised, in rank: the user's objectives, negated if they maximise them.
    pub costs: Vec<Linear>,
    /// What the solutions are counted by; zero if nothing.
    pub measure: Linear,
}

impl Problem {
    /// The same problem with one more constraint.
    pub fn with(
        &self,
        interrupt: &Interrupt,
        formula: impl FnOnce(&mut Builder) -> Result<Formula>,
    ) -> Result<Problem> {
        let mut narrowed = self.clone();
        let mut builder = Builder::new(narrowed.flat, interrupt);
        let formula = formula(&mut builder)?;
        builder.post(formula, &[])?;
        narrowed.flat = builder.flat;
        Ok(narrowed)
    }

    /// The problem, with the shown values that are given fixed.
    pub fn pinned(self, shown: &[Option<i64>], interrupt: &Interrupt) -> Result<Problem> {
        if shown.is_empty() {
            return Ok(self);
        }
        self.with(interrupt, |builder| {
            let same = |(view, &value): (&Linear, &Option<i64>)| {
                Some(builder.range(view.clone(), value?.into(), value?.into()))
            };
            Ok(Formula::All(self.shown.iter().zip(shown).filter_map(same).collect()))
        })
    }
}
