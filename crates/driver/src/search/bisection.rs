//! Closing in on the least cost, by asking whether there is a solution within a bound.

use cmodel_work::Result;

/// No solution costs less than `floor`, and none that costs more than `ceiling` is wanted.
#[derive(Clone, Copy)]
pub struct Gap {
    pub floor: i128,
    pub ceiling: i128,
}

impl Gap {
    pub fn is_open(self) -> bool {
        self.floor <= self.ceiling
    }

    /// Rounded down.
    pub fn middle(self) -> i128 {
        (self.floor + self.ceiling) >> 1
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
            Reply::Found(cost) => gap.ceiling = cost - 1,
            Reply::Refuted(bound) => gap.floor = bound + 1,
            Reply::Undecided => {}
            Reply::Abandoned => break,
        }
    }
    Ok(())
}
