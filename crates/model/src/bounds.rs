//! Interval arithmetic: what an operation can give where it is defined, from bounds on its arguments.

use crate::op::{Comparison, Op};
use crate::{boolean_op, list_relation};
use num_integer::div_floor;

pub type Range = (i64, i64);

/// Bounds on the result, or `None` if it could leave 64 bits. Exact for arithmetic on constants.
pub fn of(op: &Op, args: &[Range]) -> Option<Range> {
    let wide = |index: usize| (i128::from(args[index].0), i128::from(args[index].1));
    let truth = |always: bool, never: bool| (i128::from(always), i128::from(!never));
    let (lo, hi) = match op {
        Op::Sum(coefficients) => {
            let mut total = (0, 0);
            for (&coefficient, &arg) in coefficients.iter().zip(args) {
                let (lo, hi) = hull([arg.0, arg.1].map(|end| i128::from(coefficient) * i128::from(end)));
                // A term may be 2^63, as in `-1 - x`, but beyond that the total itself could wrap.
                if lo.abs().max(hi.abs()) > 1 << 64 {
                    return None;
                }
                total = (total.0 + lo, total.1 + hi);
            }
            total
        }
        Op::Times => product(args[0], args[1]),
        Op::Quotient => {
            let (a_lo, a_hi) = wide(0);
            let (lo, hi) = wide(1);
            let divisors = [lo, hi, -1, 1].into_iter().filter(|&d| d != 0 && (lo..=hi).contains(&d));
            hull(divisors.flat_map(|d| [div_floor(a_lo, d), div_floor(a_hi, d)]))
        }
        Op::Remainder => ((wide(1).0 + 1).min(0), (wide(1).1 - 1).max(0)),
        Op::Power(exponent) => {
            let (lo, hi) = wide(0);
            let power = |base: i128| base.checked_pow(*exponent);
            hull([power(lo)?, power(hi)?, power(0.clamp(lo, hi))?])
        }
        Op::Abs => hull([wide(0).0.abs(), wide(0).1.abs(), 0.clamp(wide(0).0, wide(0).1).abs()]),
        Op::Min | Op::All => {
            return Some(args.iter().copied().reduce(|a, b| (a.0.min(b.0), a.1.min(b.1))).unwrap_or((1, 1)));
        }
        Op::Max | Op::Any => {
            return Some(args.iter().copied().reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))).unwrap_or((0, 0)));
        }
        Op::Pick { first, .. } => {
            let reachable = |item: &usize| (wide(0).0..=wide(0).1).contains(&(i128::from(*first) + *item as i128 - 1));
            hull((1..args.len()).filter(reachable).flat_map(|item| [wide(item).0, wide(item).1]))
        }
        Op::Count => (0, args.len() as i128 - 1),
        Op::RegionSize { .. } => (1, args.len() as i128),
        Op::Along(along, stop) if *stop == along.depot => return Some((along.least[*stop], along.least[*stop])),
        Op::Along(along, stop) => return Some((along.least[*stop], along.most)),
        Op::Not => (1 - wide(0).1, 1 - wide(0).0),
        Op::Compare(comparison) => {
            let a = args[0];
            let b = args[1];
            let same = a.0 == a.1 && a == b;
            let apart = a.1 < b.0 || b.1 < a.0;
            match comparison {
                Comparison::Equal => truth(same, apart),
                Comparison::Unequal => truth(apart, same),
                Comparison::Less => truth(a.1 < b.0, a.0 >= b.1),
                Comparison::AtMost => truth(a.1 <= b.0, a.0 > b.1),
            }
        }
        Op::Within(domain) => truth(false, domain.at_least(args[0].0).is_none_or(|value| value > args[0].1)),
        Op::Increasing if must_fall(args) => (0, 0),
        Op::Subgraph(..) | Op::Shaped(_) | list_relation!() => (0, 1),
        Op::Const(value) => return Some((*value, *value)),
        Op::Cell(_) => return Some((i64::MIN, i64::MAX)),
    };
    Some((lo.try_into().ok()?, hi.try_into().ok()?))
}

/// Whether some value is surely less than an earlier one.
fn must_fall(ranges: &[Range]) -> bool {
    let mut floor = i64::MIN;
    ranges.iter().any(|&(lo, hi)| {
        floor = floor.max(lo);
        hi < floor
    })
}

/// Whether the operation can be undefined although its arguments are defined.
pub fn can_be_undefined(op: &Op, args: &[Range]) -> bool {
    match op {
        Op::Quotient | Op::Remainder => args[1].0 <= 0 && 0 <= args[1].1,
        Op::Pick { first, .. } => {
            args[0].0 < *first || i128::from(args[0].1) - i128::from(*first) >= args.len() as i128 - 1
        }
        Op::Along(..) => true,
        Op::Const(_) | Op::Cell(_) | Op::Sum(_) | Op::Times | Op::Power(_) | Op::Abs => false,
        Op::Min | Op::Max | Op::Count | Op::RegionSize { .. } | boolean_op!() => false,
    }
}

pub fn product(a: Range, b: Range) -> (i128, i128) {
    let times = |x: i64, y: i64| i128::from(x) * i128::from(y);
    hull([times(a.0, b.0), times(a.0, b.1), times(a.1, b.0), times(a.1, b.1)])
}

/// The least and greatest of some values; zeros if there are none.
pub fn hull(values: impl IntoIterator<Item = i128>) -> (i128, i128) {
    values.into_iter().map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0, 0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::apply;

    #[test]
    fn every_value_of_an_operation_lies_within_its_bounds() {
        let ranges: Vec<Range> = (-3..=3).flat_map(|lo| (lo..=3).map(move |hi| (lo, hi))).collect();
        let less = Op::Compare(Comparison::Less);
        let difference = Op::Sum([2, -3].into());
        for op in [difference, Op::Times, Op::Quotient, Op::Remainder, Op::Power(2), Op::Abs, Op::Min, Op::Max, less] {
            for (&a, &b) in ranges.iter().flat_map(|a| ranges.iter().map(move |b| (a, b))) {
                let (least, most) = of(&op, &[a, b]).unwrap();
                for (x, y) in (a.0..=a.1).flat_map(|x| (b.0..=b.1).map(move |y| (x, y))) {
                    match apply(&op, &mut [x, y]) {
                        Some(value) => assert!((least..=most).contains(&value), "{op:?} {a:?} {b:?}"),
                        None => assert!(can_be_undefined(&op, &[a, b])),
                    }
                }
            }
        }
    }
}
