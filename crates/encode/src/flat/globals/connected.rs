//! `connected`: the nodes that are on hang together.

use super::Decomposable;
use crate::Result;
use crate::flat::{Builder, Formula, Linear, Lit};
use cmodel_model::eval::adjacent;

#[derive(Clone, Debug, PartialEq)]
pub struct Connected {
    /// Views that are 0 or 1: the cells of a matrix, row by row.
    pub on: Vec<Linear>,
    pub width: usize,
}

impl Decomposable for Connected {
    fn arguments(&self) -> Vec<&Linear> {
        self.on.iter().collect()
    }

    fn arguments_mut(&mut self) -> Vec<&mut Linear> {
        self.on.iter_mut().collect()
    }

    fn holds(&self, values: &[i64]) -> bool {
        let mut left: Vec<bool> = self.on.iter().map(|cell| cell.value(values) == 1).collect();
        let mut pending = Vec::from_iter(left.iter().position(|&is_on| is_on));
        while let Some(cell) = pending.pop() {
            if std::mem::take(&mut left[cell]) {
                pending.extend(adjacent(cell, self.width, left.len()));
            }
        }
        !left.contains(&true)
    }

    /// Breadth-first layers from the first true cell must reach every true cell.
    fn decompose(&self, builder: &mut Builder) -> Result<Formula> {
        let cells: Vec<Lit> = self.on.iter().map(|cell| cell.among(&builder.flat, [(1, 1)])).collect();
        let width = self.width;
        let Some(height) = cells.len().checked_div(width) else { return Ok(true.into()) };
        let (mut reached, mut earlier) = (Vec::new(), Lit::constant(false));
        for cell in &cells {
            reached.push(builder.reify(Formula::All(vec![cell.clone().into(), earlier.negated().into()]))?);
            earlier = builder.reify(Formula::Any(vec![cell.clone().into(), earlier.into()]))?;
        }
        // A shortest path never takes all four cells of a 2x2 block.
        let longest = cells.len() - (height / 2) * (width / 2);
        for _ in 1..longest.min(cells.iter().filter(|cell| builder.flat.truth(cell) != Some(false)).count()) {
            let spread = |at: usize| {
                let near = adjacent(at, width, cells.len()).chain([at]).map(|other| reached[other].clone().into());
                builder.reify(Formula::All(vec![cells[at].clone().into(), Formula::Any(near.collect())]))
            };
            reached = (0..cells.len()).map(spread).collect::<Result<_>>()?;
        }
        Ok(Formula::All(
            cells
                .iter()
                .zip(reached)
                .map(|(cell, reached)| Formula::Any(vec![cell.negated().into(), reached.into()]))
                .collect(),
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flat::globals::testing::check_decomposition;

    #[test]
    fn the_decomposition_means_the_same() {
        check_decomposition(&[(0, 1); 6], |on| Connected { on: on.to_vec(), width: 3 }.into());
    }
}
