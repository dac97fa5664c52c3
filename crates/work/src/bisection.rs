//! Closing in on the least cost, by asking whether there is a solution within a bound.

use crate::stop::Result;

/// No solution costs less than `dual_bound`, and none that costs more than `cutoff` is wanted.
#[derive(Clone, Copy)]
pub struct Gap {
    pub dual_bound: i128,
    pub cutoff: i128,
}

impl Gap {
    pub fn is_open(self) -> bool {
        self.dual_bound <= self.cutoff
    }

    /// Rounded down.
    pub fn middle(self) -> i128 {
        (self.dual_bound + self.cutoff) >> 1
    }
}

pub enum Reply {
    /// There is a solution of this cost.
    Found(i128),
    /// There is none within this bound.
    Refuted(i128),
    /// Nothing was learnt, but another question may do better.
    Undecided,
    Abandoned,
}

/// `ask` picks a bound within the gap, and tries it. The gap is still open only if `ask` abandoned it.
pub fn bisect(gap: &mut Gap, mut ask: impl FnMut(Gap) -> Result<Reply>) -> Result<()> {
    while gap.is_open() {
        match ask(*gap)? {
            Reply::Found(cost) => gap.cutoff = cost - 1,
            Reply::Refuted(bound) => gap.dual_bound = bound + 1,
            Reply::Undecided => {}
            Reply::Abandoned => break,
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bisection_ends_just_below_the_least_cost() {
        for least in -9..=9 {
            let mut gap = Gap { dual_bound: -9, cutoff: 9 };
            let ask = |gap: Gap| {
                Ok(if least <= gap.middle() { Reply::Found(gap.middle()) } else { Reply::Refuted(gap.middle()) })
            };
            bisect(&mut gap, ask).unwrap();
            assert_eq!([gap.dual_bound, gap.cutoff], [least, least - 1]);
        }
    }
}
