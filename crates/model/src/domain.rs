//! Finite sets of integers.

use smallvec::SmallVec;
use std::fmt;

/// A set of integers, as sorted inclusive intervals that neither overlap nor touch.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Domain(SmallVec<[(i64, i64); 1]>);

/// The derived one would copy the intervals one by one.
impl Clone for Domain {
    #[inline]
    fn clone(&self) -> Domain {
        Domain(if let [only] = self.0[..] { SmallVec::from_buf([only]) } else { SmallVec::from_slice(&self.0) })
    }
}

impl Domain {
    pub fn range(lo: i64, hi: i64) -> Domain {
        if lo <= hi { Domain(SmallVec::from_buf([(lo, hi)])) } else { Domain::default() }
    }

    /// The part of `lo..=hi` that fits 64 bits.
    pub fn clamped(lo: i128, hi: i128) -> Domain {
        let lo = lo.max(i64::MIN.into());
        let hi = hi.min(i64::MAX.into());
        if lo <= hi { Domain::range(lo as i64, hi as i64) } else { Domain::default() }
    }

    pub fn single(value: i64) -> Domain {
        Domain::range(value, value)
    }

    pub fn from_intervals(intervals: impl IntoIterator<Item = (i64, i64)>) -> Domain {
        let mut intervals = intervals.into_iter().filter(|(lo, hi)| lo <= hi);
        let Some(first) = intervals.next() else { return Domain::default() };
        let Some(second) = intervals.next() else { return Domain::range(first.0, first.1) };
        let mut sorted: SmallVec<[(i64, i64); 8]> = smallvec::smallvec![first, second];
        for interval in intervals {
            sorted.push(interval);
        }
        sorted.sort_unstable();
        let mut merged = Domain::default();
        for (lo, hi) in sorted {
            match merged.0.last_mut() {
                Some(last) if lo <= last.1.saturating_add(1) => last.1 = last.1.max(hi),
                _ => merged.0.push((lo, hi)),
            }
        }
        merged
    }

    pub fn intervals(&self) -> &[(i64, i64)] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The least value; 0 for the empty set.
    pub fn lo(&self) -> i64 {
        self.0.first().map_or(0, |first| first.0)
    }

    /// The greatest value; 0 for the empty set.
    pub fn hi(&self) -> i64 {
        self.0.last().map_or(0, |last| last.1)
    }

    pub fn size(&self) -> u128 {
        self.0.iter().map(|&(lo, hi)| u128::from(hi.abs_diff(lo)) + 1).sum()
    }

    /// The only value, if there is just one.
    pub fn fixed(&self) -> Option<i64> {
        if let [(lo, hi)] = self.0[..] { (lo == hi).then_some(lo) } else { None }
    }

    pub fn contains(&self, value: i64) -> bool {
        if let [(lo, hi)] = self.0[..] { lo <= value && value <= hi } else { self.at_least(value) == Some(value) }
    }

    /// The least value that is not below `bound`.
    pub fn at_least(&self, bound: i64) -> Option<i64> {
        self.0.get(self.0.partition_point(|&(_, hi)| hi < bound)).map(|&(lo, _)| lo.max(bound))
    }

    /// The greatest value that is not above `bound`.
    pub fn at_most(&self, bound: i64) -> Option<i64> {
        let after = self.0.partition_point(|&(lo, _)| lo <= bound);
        after.checked_sub(1).map(|index| self.0[index].1.min(bound))
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = i64> + Clone + '_ {
        self.0.iter().flat_map(|&(lo, hi)| lo..=hi)
    }

    /// The value that so many values lie below.
    pub fn nth(&self, mut rank: u128) -> Option<i64> {
        for &(lo, hi) in self.intervals() {
            match rank.checked_sub(u128::from(hi.abs_diff(lo)) + 1) {
                Some(beyond) => rank = beyond,
                None => return Some(lo.wrapping_add_unsigned(rank as u64)),
            }
        }
        None
    }

    /// How many values lie below `value`.
    pub fn rank(&self, value: i64) -> usize {
        let below = self.0.iter().take_while(|&&(lo, _)| lo < value);
        below.map(|&(lo, hi)| hi.min(value - 1).abs_diff(lo) as usize + 1).sum()
    }

    pub fn intersection(&self, other: &Domain) -> Domain {
        let own = self.intervals();
        let other = other.intervals();
        if let ([a], [b]) = (own, other) {
            return Domain::range(a.0.max(b.0), a.1.min(b.1));
        }
        let mut i = 0;
        let mut j = 0;
        let mut shared = Domain::default();
        while let (Some(a), Some(b)) = (own.get(i), other.get(j)) {
            if a.0.max(b.0) <= a.1.min(b.1) {
                shared.0.push((a.0.max(b.0), a.1.min(b.1)));
            }
            if a.1 < b.1 { i += 1 } else { j += 1 }
        }
        shared
    }

    pub fn union(&self, other: &Domain) -> Domain {
        Domain::from_intervals(self.0.iter().chain(&other.0).copied())
    }

    pub fn without(&self, other: &Domain) -> Domain {
        let mut left = Domain::default();
        let mut holes = other.intervals();
        for &(lo, hi) in self.intervals() {
            holes = &holes[holes.partition_point(|hole| hole.1 < lo)..];
            let mut next = Some(lo);
            for hole in holes.iter().take_while(|hole| hole.0 <= hi) {
                if let Some(start) = next.filter(|&start| start < hole.0) {
                    left.0.push((start, hole.0 - 1));
                }
                next = hole.1.checked_add(1);
            }
            if let Some(start) = next.filter(|&start| start <= hi) {
                left.0.push((start, hi));
            }
        }
        left
    }
}

impl FromIterator<i64> for Domain {
    fn from_iter<I: IntoIterator<Item = i64>>(values: I) -> Domain {
        Domain::from_intervals(values.into_iter().map(|value| (value, value)))
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let piece = |&(lo, hi): &(i64, i64)| if lo == hi { lo.to_string() } else { format!("{lo}..{hi}") };
        match self.intervals() {
            [only] => f.write_str(&piece(only)),
            pieces => write!(f, "[{}]", pieces.iter().map(piece).collect::<Vec<_>>().join(", ")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn set_operations_agree_with_bit_masks() {
        let set = |mask: u32| (0..6).filter(|bit| mask >> bit & 1 == 1).map(|bit| bit - 2).collect::<Domain>();
        for a in 0..64 {
            assert_eq!(set(a).size(), a.count_ones().into());
            for (rank, value) in set(a).values().enumerate() {
                assert_eq!(set(a).rank(value), rank);
                assert_eq!(set(a).nth(rank as u128), Some(value));
            }
            for b in 0..64 {
                assert_eq!(set(a).intersection(&set(b)), set(a & b));
                assert_eq!(set(a).union(&set(b)), set(a | b));
                assert_eq!(set(a).without(&set(b)), set(a & !b));
            }
        }
    }

    #[test]
    fn the_ends_of_64_bits_do_not_wrap() {
        let all = Domain::range(i64::MIN, i64::MAX);
        assert_eq!(all.size(), 1 << 64);
        assert!(all.without(&all).is_empty());
        assert_eq!(all.without(&Domain::single(i64::MIN)).lo(), i64::MIN + 1);
    }
}
