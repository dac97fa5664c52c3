//! `all_different`: no two items are equal.

use super::Decomposable;
use crate::Result;
use crate::flat::{Builder, Flat, Formula, LISTABLE, Linear, supports};
use rustc_hash::FxHashSet;

#[derive(Clone, Debug, PartialEq)]
pub struct AllDifferent {
    /// Views.
    pub items: Vec<Linear>,
}

/// How many values the items take between them, if each is a view whose values can be listed.
pub(super) fn listed_size(flat: &Flat, items: &[Linear]) -> Option<usize> {
    let size = |item: &Linear| match &item.terms[..] {
        [] => Some(1),
        [term] => Some(flat.domain(term.var).size()).filter(|&size| size <= LISTABLE).map(|size| size as usize),
        _ => None,
    };
    items.iter().map(size).sum()
}

impl Decomposable for AllDifferent {
    fn arguments(&self) -> Vec<&Linear> {
        self.items.iter().collect()
    }

    fn arguments_mut(&mut self) -> Vec<&mut Linear> {
        self.items.iter_mut().collect()
    }

    fn holds(&self, values: &[i64]) -> bool {
        let mut seen = FxHashSet::default();
        self.items.iter().all(|item| seen.insert(item.value(values)))
    }

    fn decompose(&self, builder: &mut Builder) -> Result<Formula> {
        builder.no_repeats(&self.items, None)
    }
}

impl Builder {
    /// No two items are equal, unless they equal `exempt`.
    pub(crate) fn all_different(&mut self, items: &[Linear], exempt: Option<&Linear>) -> Result<Formula> {
        if items.len() <= 2 {
            return self.no_repeats(items, exempt);
        }
        let items = self.views(items)?;
        if exempt.is_some() {
            return self.no_repeats(&items, exempt);
        }
        self.spend(listed_size(&self.flat, &items).unwrap_or(0) / 8)?;
        Ok(AllDifferent { items }.into())
    }

    /// At most one item for each value, or else a difference for each pair.
    fn no_repeats(&mut self, args: &[Linear], exempt: Option<&Linear>) -> Result<Formula> {
        let pairs = args.len().saturating_mul(args.len());
        let mut parts = Vec::new();
        if listed_size(&self.flat, args).is_some_and(|size| size <= 2 * pairs)
            && exempt.is_none_or(|value| value.terms.is_empty())
        {
            self.afford(listed_size(&self.flat, args).unwrap_or(0))?;
            for (value, lits) in supports(&self.flat, args) {
                if exempt.is_none_or(|exempt| exempt.constant != value) {
                    let taken = self.count(lits.into_iter().map(Formula::Is))?;
                    parts.push(self.range(taken, 0, 1));
                }
            }
            return Ok(Formula::All(parts));
        }
        self.afford(2 * pairs)?;
        for (at, a) in args.iter().enumerate() {
            let is_exempt = exempt.map_or(Ok(false.into()), |exempt| self.equal(a, exempt))?;
            let is_exempt = self.reify(is_exempt)?;
            for b in &args[at + 1..] {
                parts.push(Formula::Any(vec![is_exempt.clone().into(), !self.equal(a, b)?]));
            }
        }
        Ok(Formula::All(parts))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flat::globals::testing::check_decomposition;

    #[test]
    fn the_decomposition_means_the_same() {
        check_decomposition(&[(1, 3), (0, 2), (2, 3)], |items| AllDifferent { items: items.to_vec() }.into());
    }
}
