//! A minimal subset with a monotone property, found by deletion: a conflict, the clues of a puzzle, the rules to lift.

use cmodel_work::Result;

/// Drops members from the front, until each that is left is needed. Whenever this stops, the members have the property.
///
/// `test` gives `None` for a subset that lacks the property. Otherwise it gives a part of that subset that has it, in
/// the same order, such as an unsatisfiable core. While those parts are the whole, ever larger chunks are dropped.
pub fn minimise<T: Clone + PartialEq>(
    members: &mut Vec<T>,
    mut test: impl FnMut(&[T]) -> Result<Option<Vec<T>>>,
) -> Result<()> {
    let mut needed = 0;
    let mut chunk = 1;
    while needed < members.len() {
        chunk = chunk.min(members.len() - needed);
        let others = [&members[..needed], &members[needed + chunk..]].concat();
        match test(&others)? {
            Some(part) => {
                debug_assert!(part.starts_with(&members[..needed]), "a member that is needed is in every part");
                chunk = if part.len() == others.len() { 2 * chunk } else { 1 };
                *members = part;
            }
            None if chunk == 1 => needed += 1,
            None => chunk /= 2,
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use fastrand::Rng;

    #[test]
    fn the_result_is_that_of_dropping_one_member_at_a_time() {
        for seed in 0..200 {
            let mut random = Rng::with_seed(seed);
            let all: Vec<u32> = (0..random.usize(..30)).map(|_| random.u32(..20)).collect();
            let target = random.u32(..=all.iter().sum::<u32>());
            let suffices = |members: &[u32]| members.iter().sum::<u32>() >= target;
            let mut expected = all.clone();
            let mut at = 0;
            while at < expected.len() {
                let dropped = expected.remove(at);
                if !suffices(&expected) {
                    expected.insert(at, dropped);
                    at += 1;
                }
            }
            let mut members = all;
            minimise(&mut members, |subset| Ok(suffices(subset).then(|| subset.to_vec()))).unwrap();
            assert_eq!(members, expected, "seed {seed}");
        }
    }
}
