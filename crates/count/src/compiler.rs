//! A flat model on its way to being compiled, part by part.

use crate::budget::{Budget, Result, declined};
use crate::method::{Method, Preference};
use crate::parts::{Part, split};
use cmodel_encode::flat::{Constraint, Flat, Relation, Var};
use cmodel_work::Context;

const MOST_FACTOR_VALUES: u128 = 1000;

#[derive(Clone, Copy)]
pub struct Compiler<'a> {
    /// Its globals must have been decomposed for `TAKES_GRAPHS`.
    pub flat: &'a Flat,
    pub context: &'a Context,
    pub preference: Preference,
}

impl Compiler<'_> {
    /// The conditional sums that stand for the model's products.
    pub(crate) fn product_cases(&self, budget: &mut Budget) -> Result<Vec<Constraint>> {
        let mut cases = Vec::new();
        budget.spend(self.flat.constraints.iter().map(|constraint| 100 + 60 * constraint.vars().count()).sum())?;
        for constraint in &self.flat.constraints {
            let Relation::Product(vars) = constraint.relation else { continue };
            let Some(more) = self.flat.product_cases(vars, MOST_FACTOR_VALUES) else {
                return declined("the diagram can't multiply two variables that both have over 1,000 values");
            };
            budget.spend(500 * more.len())?;
            budget.hold(400 * more.len())?;
            cases.extend(more.into_iter().map(|case| Constraint { origin: constraint.origin, ..case }));
        }
        Ok(cases)
    }

    /// The parts that have constraints, and the shown variables that have none.
    pub(crate) fn parts<'c>(&'c self, product_cases: &'c [Constraint]) -> (Vec<Part<'c>>, Vec<Var>) {
        let others = self.flat.constraints.iter().filter(|c| !matches!(c.relation, Relation::Product(_)));
        split(self.flat, &others.chain(product_cases).collect::<Vec<_>>())
    }

    /// Does some work on each part that has constraints. Returns the results, and the shown variables that have none.
    pub(crate) fn each_part<T>(
        &self,
        budget: &mut Budget,
        mut work: impl FnMut(Method, &mut Budget) -> Result<T>,
    ) -> Result<(Vec<T>, Vec<Var>)> {
        let cases = self.product_cases(budget)?;
        let (parts, free) = self.parts(&cases);
        let results = parts.iter().map(|part| work(Method::new(self.flat, part, self.preference), budget));
        let results = results.collect::<Result<_>>()?;
        budget.report();
        Ok((results, free))
    }
}
