//! Cuts against subtours (Dantzig, Fulkerson and Johnson, 1954).
//!
//! The sets of places that are tried are those that Stoer and Wagner's search for a minimum cut passes through.

use super::rows::{Bounds, Row};
use cmodel_encode::linearise::Affine;

/// For each pair of places, 1 if the circuit goes from the first to the second. A loop leaves its place out.
pub struct Arcs(pub Vec<Vec<Affine>>);

impl Arcs {
    pub fn cuts(&self, point: &[f64], bounds: &Bounds) -> Vec<Row> {
        let places = self.0.len();
        let flow = |a: usize, b: usize| value_at(&self.0[a][b], point);
        let skipped: Vec<f64> = (0..places).map(|place| flow(place, place)).collect();
        let weights = (0..places).map(|a| (0..places).map(|b| flow(a, b) + flow(b, a)).collect()).collect();
        let surest = |side: &[usize]| side.iter().copied().min_by(|&a, &b| skipped[a].total_cmp(&skipped[b]));
        let mut cuts = Vec::new();
        for (side, crossing) in phase_cuts(weights).into_iter().filter(|cut| cut.1 < 1.99) {
            let other: Vec<usize> = (0..places).filter(|place| !side.contains(place)).collect();
            let (Some(a), Some(b)) = (surest(&side), surest(&other)) else { continue };
            if crossing / 2.0 + skipped[a] + skipped[b] < 0.995 {
                cuts.extend(self.cut(if side.len() <= other.len() { &side } else { &other }, [a, b], bounds));
            }
        }
        cuts
    }

    /// Some arc leaves these places, unless one of the two witnesses, which lie on either side, is left out.
    fn cut(&self, side: &[usize], witnesses: [usize; 2], bounds: &Bounds) -> Option<Row> {
        let mut inside = Affine::default();
        for &a in side.iter() {
            side.iter().for_each(|&b| inside.add(1, &self.0[a][b]));
        }
        for place in witnesses {
            inside.add(-1, &self.0[place][place]);
        }
        Row::at_most(inside, side.len() as i128 - 1, bounds)
    }
}

fn value_at(form: &Affine, point: &[f64]) -> f64 {
    form.constant as f64 + form.terms.iter().map(|&(column, factor)| factor as f64 * point[column]).sum::<f64>()
}

/// The cut of each phase, with its weight. One of them is a minimum cut.
fn phase_cuts(mut weights: Vec<Vec<f64>>) -> Vec<(Vec<usize>, f64)> {
    let mut members: Vec<Vec<usize>> = (0..weights.len()).map(|node| vec![node]).collect();
    let mut alive: Vec<usize> = (0..weights.len()).collect();
    let mut cuts = Vec::new();
    while alive.len() > 1 {
        let mut waiting: Vec<(usize, f64)> = alive.iter().map(|&node| (node, 0.0)).collect();
        let mut previous = 0;
        let mut last = (0, 0.0);
        while let Some(closest) = (0..waiting.len()).max_by(|&a, &b| waiting[a].1.total_cmp(&waiting[b].1)) {
            previous = last.0;
            last = waiting.swap_remove(closest);
            for (node, bond) in waiting.iter_mut() {
                *bond += weights[last.0][*node];
            }
        }
        let merged = std::mem::take(&mut members[last.0]);
        members[previous].extend(&merged);
        cuts.push((merged, last.1));
        alive.retain(|&node| node != last.0);
        for &node in &alive {
            weights[previous][node] += weights[last.0][node];
            weights[node][previous] = weights[previous][node];
        }
    }
    cuts
}
