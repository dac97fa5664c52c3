//! Intervals whose ends may be open. Where all are closed, the arithmetic is that of [`bounds`].

use crate::op::Op;
use crate::{boolean_op, bounds};
use num_integer::{div_ceil, div_floor};

/// `None` stands for no bound.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Interval {
    pub lo: Option<i128>,
    pub hi: Option<i128>,
}

fn both(a: Option<i128>, b: Option<i128>, combine: impl FnOnce(i128, i128) -> Option<i128>) -> Option<i128> {
    combine(a?, b?)
}

impl Interval {
    pub fn new(lo: impl Into<i128>, hi: impl Into<i128>) -> Interval {
        Interval { lo: Some(lo.into()), hi: Some(hi.into()) }
    }

    pub fn around_zero(magnitude: Option<i128>) -> Interval {
        Interval { lo: magnitude.map(|most| -most), hi: magnitude }
    }

    pub fn is_bounded(self) -> bool {
        self.lo.is_some() && self.hi.is_some()
    }

    pub fn magnitude(self) -> Option<i128> {
        both(self.lo, self.hi, |lo, hi| Some(lo.checked_abs()?.max(hi.checked_abs()?)))
    }

    pub fn plus(self, other: Interval) -> Interval {
        Interval { lo: both(self.lo, other.lo, i128::checked_add), hi: both(self.hi, other.hi, i128::checked_add) }
    }

    pub fn times(self, factor: i128) -> Interval {
        let [lo, hi] = [self.lo, self.hi].map(|end| if factor == 0 { Some(0) } else { end?.checked_mul(factor) });
        if factor < 0 { Interval { lo: hi, hi: lo } } else { Interval { lo, hi } }
    }

    /// The integers whose product with `factor`, which is not 0, lies within this.
    pub fn over(self, factor: i128) -> Interval {
        let Interval { lo, hi } = self.times(factor.signum());
        Interval { lo: lo.map(|lo| div_ceil(lo, factor.abs())), hi: hi.map(|hi| div_floor(hi, factor.abs())) }
    }

    pub fn hull(self, other: Interval) -> Interval {
        Interval { lo: self.lo.min(other.lo), hi: both(self.hi, other.hi, |a, b| Some(a.max(b))) }
    }

    pub fn max(self, other: Interval) -> Interval {
        Interval { lo: self.lo.max(other.lo), ..self.hull(other) }
    }

    /// The interval as a range, if it is closed, not empty, and within 64 bits.
    fn range(self) -> Option<bounds::Range> {
        let range = (self.lo?.try_into().ok()?, self.hi?.try_into().ok()?);
        (range.0 <= range.1).then_some(range)
    }

    /// What an operation can give, where its arguments lie in these intervals.
    pub fn of(op: &Op, args: &[Interval]) -> Interval {
        let ranges: Option<Vec<_>> = args.iter().map(|arg| arg.range()).collect();
        if let Some((lo, hi)) = ranges.and_then(|ranges| bounds::of(op, &ranges)) {
            return Interval::new(lo, hi);
        }
        let each = args.iter().copied();
        match op {
            Op::Sum(factors) => {
                each.zip(factors).fold(Interval::new(0, 0), |sum, (arg, &factor)| sum.plus(arg.times(factor.into())))
            }
            Op::Times => Interval::around_zero(both(args[0].magnitude(), args[1].magnitude(), i128::checked_mul)),
            Op::Abs => Interval { lo: Some(0), hi: args[0].magnitude() },
            Op::Max => each.reduce(Interval::max).unwrap_or_default(),
            Op::Min => each.map(|arg| arg.times(-1)).reduce(Interval::max).unwrap_or_default().times(-1),
            Op::Pick { .. } => each.skip(1).reduce(Interval::hull).unwrap_or(Interval::new(0, 0)),
            Op::Count | Op::RegionSize { .. } => Interval::new(0, args.len() as i128),
            Op::Const(_) | Op::Cell(_) | Op::Quotient | Op::Remainder | Op::Power(_) | Op::Along(..) => {
                Interval::default()
            }
            boolean_op!() => Interval::new(0, 1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_open_end_stays_open_only_where_it_matters() {
        let from_two = Interval { lo: Some(2), hi: None };
        let args = [from_two, Interval::new(-1, 5)];
        assert_eq!(Interval::of(&Op::Sum([-1, 1].into()), &args), Interval { lo: None, hi: Some(3) });
        assert_eq!(Interval::of(&Op::Min, &args), Interval::new(-1, 5));
        assert_eq!(Interval::of(&Op::Times, &args), Interval::default());
        assert_eq!(Interval::of(&Op::Times, &[Interval::new(2, 3), args[1]]), Interval::new(-3, 15));
    }
}
