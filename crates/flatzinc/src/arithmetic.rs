//! FlatZinc's `div`, `mod` and `pow`, from the operations of the typed model.

use cmodel_model::build::{Builder, Scalar};
use cmodel_model::diagnostic::Result;
use cmodel_model::op::{Comparison, Op};
use cmodel_model::source::Span;
use cmodel_model::typed::Type;
use num_integer::Roots;

/// From this exponent on, only the powers of -1, 0 and 1 fit 64 bits.
const HUGE_EXPONENT: i64 = 64;

pub struct Arithmetic<'a> {
    pub builder: &'a mut Builder,
    pub span: Span,
}

impl Arithmetic<'_> {
    fn int(&mut self, op: Op, args: &[Scalar]) -> Result<Scalar> {
        self.builder.apply(op, args, Type::Int, self.span)
    }

    fn is_negative(&mut self, value: Scalar) -> Result<Scalar> {
        self.builder.compare(Comparison::Less, value, Scalar::int(0), self.span)
    }

    fn pick(&mut self, index: Scalar, first: i64, items: &[Scalar]) -> Result<Scalar> {
        self.int(Op::Pick { first, lazy: true }, &[&[index], items].concat())
    }

    fn negated_if(&mut self, condition: Scalar, value: Scalar) -> Result<Scalar> {
        let negated = self.builder.weighted_sum(&[(-1, value)], self.span)?;
        self.pick(condition, 0, &[value, negated])
    }

    /// `op` is a quotient or a remainder, which is to round towards zero.
    pub fn truncated(&mut self, op: Op, dividend: Scalar, divisor: Scalar) -> Result<Scalar> {
        if self.builder.range(dividend).0 >= 0 && self.builder.range(divisor).0 >= 0 {
            return self.int(op, &[dividend, divisor]);
        }
        let mut is_negative = self.is_negative(dividend)?;
        if op == Op::Quotient {
            let flips = self.is_negative(divisor)?;
            is_negative = self.builder.compare(Comparison::Unequal, is_negative, flips, self.span)?;
        }
        let sizes = [self.int(Op::Abs, &[dividend])?, self.int(Op::Abs, &[divisor])?];
        let size = self.int(op, &sizes)?;
        self.negated_if(is_negative, size)
    }

    fn clamped(&mut self, value: Scalar, lo: i64, hi: i64) -> Result<Scalar> {
        let (least, most) = self.builder.range(value);
        if lo <= least && most <= hi {
            return Ok(value);
        }
        let raised = self.int(Op::Max, &[value, Scalar::int(lo)])?;
        self.int(Op::Min, &[raised, Scalar::int(hi)])
    }

    /// Undefined where the base is further than `reach` from zero.
    fn power_within(&mut self, base: Scalar, reach: i64, exponent: u32) -> Result<Scalar> {
        let (least, most) = self.builder.range(base);
        let near = self.clamped(base, -reach, reach)?;
        let power = self.int(Op::Power(exponent), &[near])?;
        if -reach <= least && most <= reach {
            return Ok(power);
        }
        let is_near = self.builder.compare(Comparison::Equal, base, near, self.span)?;
        self.pick(is_near, 1, &[power])
    }

    /// With a negative exponent, it is 1 `div` the power. It may be left undefined where it is larger than `most`.
    pub fn power(&mut self, base: Scalar, exponent: Scalar, most: Option<i64>) -> Result<Scalar> {
        let (lo, hi) = self.builder.range(exponent);
        let lo = lo.clamp(-1, HUGE_EXPONENT);
        let hi = hi.clamp(-1, HUGE_EXPONENT);
        let mut cases = Vec::new();
        for case in lo..=hi {
            let reach = most.filter(|_| case > 0).map_or(i64::MAX, |most| most.max(1).nth_root(case as u32));
            cases.push(match case {
                -1 => {
                    let inverse = self.truncated(Op::Quotient, Scalar::int(1), base)?;
                    self.power_of_unit(inverse, exponent)?
                }
                HUGE_EXPONENT if reach == 1 || self.builder.range(base).0 >= -1 && self.builder.range(base).1 <= 1 => {
                    let unit = self.power_within(base, 1, 1)?;
                    self.power_of_unit(unit, exponent)?
                }
                _ => self.power_within(base, reach, case as u32)?,
            });
        }
        if let [only] = cases[..] {
            return Ok(only);
        }
        let case = self.clamped(exponent, lo, hi)?;
        self.pick(case, lo, &cases)
    }

    /// For a base of -1, 0 or 1, and an exponent that is not 0.
    fn power_of_unit(&mut self, unit: Scalar, exponent: Scalar) -> Result<Scalar> {
        let parity = self.int(Op::Remainder, &[exponent, Scalar::int(2)])?;
        let size = self.int(Op::Abs, &[unit])?;
        self.pick(parity, 0, &[size, unit])
    }
}
