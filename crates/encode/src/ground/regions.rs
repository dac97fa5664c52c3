//! Regions of a matrix: their sizes and their shapes.

use crate::Result;
use crate::flat::{Builder, Formula, Linear, Lit};
use cmodel_model::graph::grid_neighbours;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The size of the region around `root`. If that is more than `exact_up_to`, it is only some number that is more too.
///
/// The region grows by one layer of neighbours at a time, and each layer that adds anything adds at least one cell.
pub fn size(builder: &mut Builder, cells: &[Linear], columns: usize, root: usize, exact_up_to: i64) -> Result<Linear> {
    let mut is_alike: FxHashMap<usize, Lit> = FxHashMap::default();
    let mut reached = BTreeMap::from([(root, Lit::constant(true))]);
    for _ in 0..exact_up_to.min(cells.len() as i64 - 1) {
        let mut ways_in: BTreeMap<usize, Vec<Formula>> = BTreeMap::new();
        for (&cell, lit) in &reached {
            for next in grid_neighbours(cell, columns, cells.len()).filter(|&next| next != root) {
                ways_in.entry(next).or_default().push(lit.clone().into());
            }
        }
        builder.spend(ways_in.len())?;
        let before = reached.clone();
        for (cell, ways) in ways_in {
            let alike = match is_alike.get(&cell) {
                Some(known) => known.clone(),
                None => builder.reify(builder.equal(&cells[cell], &cells[root])?)?,
            };
            is_alike.insert(cell, alike.clone());
            if builder.flat.truth(&alike) != Some(false) {
                reached.insert(cell, builder.reify(Formula::All(vec![alike.into(), Formula::Any(ways)]))?);
            }
        }
        if reached == before {
            break;
        }
    }
    builder.count(reached.into_values().map(Formula::from))
}

/// That the true flags are those of one placement.
pub fn shaped(builder: &mut Builder, flags: Vec<Formula>, placements: &[Vec<usize>]) -> Result<Formula> {
    let flags: Vec<Lit> = flags.into_iter().map(|flag| builder.reify(flag)).collect::<Result<_>>()?;
    let total = builder.count(flags.iter().cloned().map(Formula::from))?;
    // Each flag is false, or lies in a placement that is taken. That follows from the rest, but shows dead ends early.
    let mut covers: Vec<Vec<Formula>> = flags.iter().map(|flag| vec![flag.negated().into()]).collect();
    let mut by_size: BTreeMap<usize, Vec<Formula>> = BTreeMap::new();
    for placement in placements {
        let is_covered = builder.reify(Formula::All(placement.iter().map(|&at| flags[at].clone().into()).collect()))?;
        for &at in placement.iter() {
            covers[at].push(is_covered.clone().into());
        }
        by_size.entry(placement.len()).or_default().push(is_covered.into());
    }
    let of_size = |(size, covered): (usize, Vec<Formula>)| {
        Formula::All(vec![builder.range(total.clone(), size as i128, size as i128), Formula::Any(covered)])
    };
    let is_one = Formula::Any(by_size.into_iter().map(of_size).collect());
    Ok(Formula::All(covers.into_iter().map(Formula::Any).chain([is_one]).collect()))
}
