//! `element`: the item that an index picks. It defines a helper, so it is only ever required.

use super::Decomposable;
use crate::Result;
use crate::flat::{Builder, Flat, Formula, Linear, Lit};

#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    /// A view, which counts the items from `first`.
    pub index: Linear,
    pub first: i128,
    pub items: Vec<Linear>,
    /// The result where the index is out of range.
    pub otherwise: i128,
    pub result: Linear,
}

impl Element {
    /// Whether the index always picks an item, and the result has too many values to reason about one by one.
    pub(super) fn suits_bounds(&self, flat: &Flat) -> bool {
        const FEW_VALUES: i128 = 32;
        let (first, last) = self.index.bounds(flat);
        let (least, most) = self.result.bounds(flat);
        self.first <= first && last < self.first + self.items.len() as i128 && most - least > FEW_VALUES
    }

    /// Each value of the result, with the literal that picks it.
    pub fn cases(&self, flat: &Flat) -> Vec<(Lit, Linear)> {
        let picks = |lo: i128, hi: i128| self.index.among(flat, [(lo, hi)]);
        let mut cases: Vec<_> =
            (self.first..).zip(&self.items).map(|(at, item)| (picks(at, at), item.clone())).collect();
        let outside = picks(self.first, self.first + self.items.len() as i128 - 1).negated();
        cases.push((outside, Linear { terms: Vec::new(), constant: self.otherwise }));
        cases.retain(|(lit, _)| flat.truth(lit) != Some(false));
        cases
    }
}

impl Decomposable for Element {
    fn arguments(&self) -> Vec<&Linear> {
        self.items.iter().chain([&self.index]).chain([&self.result]).collect()
    }

    fn arguments_mut(&mut self) -> Vec<&mut Linear> {
        self.items.iter_mut().chain([&mut self.index]).chain([&mut self.result]).collect()
    }

    fn holds(&self, values: &[i64]) -> bool {
        let item = usize::try_from(self.index.value(values) - self.first).ok().and_then(|at| self.items.get(at));
        self.result.value(values) == item.map_or(self.otherwise, |item| item.value(values))
    }

    fn decompose(&self, builder: &mut Builder) -> Result<Formula> {
        let implication = |(lit, item): &(Lit, Linear)| {
            Ok(Formula::Any(vec![lit.negated().into(), builder.equal(item, &self.result)?]))
        };
        Ok(Formula::All(self.cases(&builder.flat).iter().map(implication).collect::<Result<_>>()?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flat::globals::testing::check_decomposition;

    #[test]
    fn the_decomposition_means_the_same() {
        check_decomposition(&[(0, 3), (1, 2), (0, 2), (0, 2)], |x| {
            Element { index: x[0].clone(), first: 1, items: x[1..3].to_vec(), otherwise: 1, result: x[3].clone() }
                .into()
        });
    }
}
