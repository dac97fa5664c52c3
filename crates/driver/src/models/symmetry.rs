//! `--up-to-symmetry`: a group of permutations of the shown values, under which the set of solutions is closed.

use crate::auto::Strategy;
use cmodel_encode::flat::Formula;
use cmodel_encode::ground::Problem;
use cmodel_work::{Result, Stop};
use num_bigint::BigUint;
use num_traits::Zero;

/// All but the identity.
pub struct Symmetries(pub Vec<Vec<usize>>);

impl Symmetries {
    pub fn are_trivial(&self) -> bool {
        self.0.is_empty()
    }

    pub fn order(&self) -> u64 {
        self.0.len() as u64 + 1
    }

    /// Whether a solution is the first of its class, in dictionary order.
    pub fn is_first(&self, shown: &[i64]) -> bool {
        self.0.iter().all(|map| shown.iter().le(map.iter().map(|&from| &shown[from])))
    }

    /// By Burnside's lemma, the classes are as many as the solutions that a symmetry leaves unchanged, on average.
    pub fn count_classes(
        &self,
        problem: &Problem,
        strategy: &Strategy,
        count: impl Fn(Problem, &Strategy) -> Result<BigUint>,
    ) -> Result<BigUint> {
        let mut all = strategy.clone();
        all.context.progress = strategy.progress().in_classes_of(self.order());
        let mut total = count(problem.clone(), &all)?;
        for map in &self.0 {
            let unchanged = problem.with(strategy.interrupt(), |builder| {
                let same =
                    problem.shown.iter().zip(map).map(|(value, &from)| builder.equal(value, &problem.shown[from]));
                Ok(Formula::All(same.collect::<cmodel_encode::Result<_>>()?))
            })?;
            total += count(unchanged, &strategy.aside())?;
        }
        if !(&total % self.order()).is_zero() {
            return Err(Stop::Internal("the counts of symmetric solutions don't add up".into()));
        }
        Ok(total / self.order())
    }
}
