//! Which of the values that were gone a filter needed to be gone. They are put back for as long as it still works.

use super::filter::Filter;
use super::unknowns::{Ranks, ranks_in};

/// For each slot, the ranks that must be gone for the filter to fail, or to leave no more than `allowed`.
///
/// `all` are the whole domains. A slot that `is_settled` is put back whole or not at all, since one fact says it all.
pub fn premises(
    filter: &Filter,
    sets: &[Ranks],
    all: &[Ranks],
    allowed: Option<&[Ranks]>,
    is_settled: impl Fn(usize) -> bool,
) -> Vec<Ranks> {
    let mut trial = Vec::new();
    let mut works = |sets: &[Ranks]| {
        sets.clone_into(&mut trial);
        let keeps_within =
            |trial: &[Ranks], allowed: &[Ranks]| trial.iter().zip(allowed).all(|(set, own)| set & !own == 0);
        filter.apply(&mut trial).is_err() || allowed.is_some_and(|allowed| keeps_within(&trial, allowed))
    };
    let mut relaxed = sets.to_vec();
    let narrowed = Vec::from_iter((0..sets.len()).filter(|&slot| sets[slot] != all[slot]));
    // A graph has very many slots of which few matter, so they go back in runs, which are halved where that fails.
    let mut runs = vec![&narrowed[..]];
    while let Some(run) = runs.pop() {
        for &slot in run {
            relaxed[slot] = all[slot];
        }
        if works(&relaxed) {
            continue;
        }
        for &slot in run {
            relaxed[slot] = sets[slot];
        }
        if run.len() > 1 {
            runs.extend([&run[run.len() / 2..], &run[..run.len() / 2]]);
        }
    }
    for slot in narrowed {
        let gone = all[slot] & !relaxed[slot];
        for rank in ranks_in(gone).filter(|_| !gone.is_power_of_two() && !is_settled(slot)) {
            relaxed[slot] |= 1 << rank;
            relaxed[slot] &= !(Ranks::from(!works(&relaxed)) << rank);
        }
    }
    all.iter().zip(relaxed).map(|(all, left)| all & !left).collect()
}
