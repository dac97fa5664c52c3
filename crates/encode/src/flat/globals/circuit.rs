//! `circuit`: following the successors from place 1 visits every place and returns.

use super::Decomposable;
use crate::Result;
use crate::flat::{Builder, Formula, Linear};

#[derive(Clone, Debug, PartialEq)]
pub struct Circuit {
    /// For each place, counted from 1.
    pub next: Vec<Linear>,
}

impl Decomposable for Circuit {
    fn arguments(&self) -> Vec<&Linear> {
        self.next.iter().collect()
    }

    fn arguments_mut(&mut self) -> Vec<&mut Linear> {
        self.next.iter_mut().collect()
    }

    fn holds(&self, values: &[i64]) -> bool {
        let successor = |&place: &i128| Some(self.next.get(usize::try_from(place - 1).ok()?)?.value(values));
        let mut walk = std::iter::successors(Some(1), successor).skip(1).take(self.next.len());
        self.next.is_empty() || walk.position(|place| place == 1) == Some(self.next.len() - 1)
    }

    /// The walk from 1 is a function of the successors. It must meet every place before it returns.
    fn decompose(&self, builder: &mut Builder) -> Result<Formula> {
        let next = &self.next;
        let places = next.len() as i128;
        builder.afford(next.len().saturating_mul(4 * next.len()))?;
        let (mut parts, mut walk) = (vec![builder.all_different(next, None)?], vec![Linear::from(1)]);
        for (place, successor) in (1..).zip(next) {
            parts.push(builder.range(successor.clone(), 1, places));
            parts.extend((places > 1).then(|| !builder.range(successor.clone(), place, place)));
            walk.push(builder.pick(&walk[walk.len() - 1], 1, next)?);
        }
        parts.extend(walk.pop().map(|end| builder.range(end, 1, 1)));
        parts.push(builder.all_different(&walk, None)?);
        Ok(Formula::All(parts))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flat::globals::testing::check_decomposition;

    #[test]
    fn the_decomposition_means_the_same() {
        check_decomposition(&[(1, 4), (0, 4), (1, 5), (1, 4)], |next| Circuit { next: next.to_vec() }.into());
    }
}
