//! Arithmetic on numbers, which may be decimals. Codes are brought to a common unit, and then it is that of integers.

use super::{Operand, Scalar, Unroller};
use crate::diagnostic::{Diagnostic, Result, error};
use crate::op::Op;
use crate::quantity::{Quantity, Unit};
use crate::source::Span;
use crate::typed::Type;
use smallvec::SmallVec;

/// The unit of a number, and a code that all its values are multiples of.
fn grain(number: &Scalar) -> (Unit, i64) {
    (number.ty.unit().unwrap_or(Unit::ONE), number.constant().unwrap_or(1))
}

/// `None` where all these numbers are integers, and so need no unit.
fn common_unit<'a>(numbers: impl Iterator<Item = &'a Scalar> + Clone) -> Option<Unit> {
    numbers.clone().any(|number| number.ty.is_decimal()).then(|| {
        let unit = Unit::common(numbers.clone().map(grain));
        // Constants gain nothing from a coarse unit, and as a domain they would rule out answers that can be written.
        if numbers.into_iter().all(|number| number.constant().is_some()) { Unit { multiple: 1, ..unit } } else { unit }
    })
}

impl Unroller<'_> {
    pub(super) fn scaling_overflow(&self, unit: Unit, span: Span) -> Box<Diagnostic> {
        let text = Some(self.sources.text(span)).filter(|text| text.len() <= 60 && !text.contains('\n'));
        let what = text.map_or("this amount".to_owned(), |text| format!("`{text}`"));
        let step = Unit { written_places: 0, ..unit }.show(1);
        error(span, format!("{what} could overflow the limit of 64 bits, counted in steps of {step}"))
            .help("round what has many places, as in `round(x, 2)`, or use smaller domains")
    }

    /// Applies an operation to codes, where the result is in this unit.
    fn apply_in(&mut self, unit: Unit, op: Op, args: &[Scalar], span: Span) -> Result<Scalar> {
        let result = self.builder.apply(op, args, Type::decimal(unit), span);
        result.map_err(
            |fault| if fault.message == crate::build::OVERFLOW { self.scaling_overflow(unit, span) } else { fault },
        )
    }

    /// A number in a unit that divides it.
    pub(super) fn in_unit(&mut self, number: Scalar, unit: Unit, span: Span) -> Result<Scalar> {
        let (own, code) = grain(&number);
        let code = own.recode(code, unit).ok_or_else(|| self.blame(number, self.scaling_overflow(unit, span)))?;
        match number.operand {
            Operand::Expr(_) if code == 1 => Ok(Scalar { ty: Type::decimal(unit), ..number }),
            Operand::Expr(_) => self.apply_in(unit, Op::Sum([code].into()), &[number], span),
            _ => Ok(number.recoded(Type::decimal(unit), code)),
        }
    }

    /// How often a unit goes into a constant, rounded down.
    pub fn multiples_in(&self, number: Scalar, unit: Unit, span: Span) -> Result<i64> {
        let (own, code) = grain(&number);
        let places = own.places.max(unit.places);
        let quotient =
            own.digits(code, places).zip(unit.digits(1, places)).map(|(digits, step)| digits.div_euclid(step));
        quotient.and_then(|quotient| quotient.try_into().ok()).ok_or_else(|| self.scaling_overflow(unit, span))
    }

    /// The type of the sum of some numbers; and in that, the code of each constant, or the factor for each other's codes.
    pub fn factors(&self, numbers: &[Scalar], span: Span) -> Result<(Type, Vec<i64>)> {
        let unit = common_unit(numbers.iter());
        let factor = |number: &Scalar| {
            let (own, code) = grain(number);
            let unit = unit.unwrap_or(Unit::ONE);
            own.recode(code, unit).ok_or_else(|| self.blame(*number, self.scaling_overflow(unit, span)))
        };
        Ok((unit.map_or(Type::Int, Type::decimal), numbers.iter().map(factor).collect::<Result<_>>()?))
    }

    /// A number as one of this type, if all its values are among that type's. Anything else stays as it is.
    pub(super) fn as_multiple(&mut self, number: Scalar, ty: Type, span: Span) -> Result<Scalar> {
        let (own, code) = grain(&number);
        match ty.unit() {
            Some(unit) if ty != Type::Bool && number.ty.unit().is_some() && own.recode(code, unit).is_some() => {
                Ok(Scalar { ty, ..self.in_unit(number, unit, span)? })
            }
            _ => Ok(number),
        }
    }

    /// Of values that are all numbers, some of them decimals: gives them one unit.
    pub fn unify_units(&mut self, scalars: &mut [Scalar], span: Span) -> Result<()> {
        let has_one_type = scalars.iter().all(|scalar| scalar.ty == scalars[0].ty);
        let Some(unit) = common_unit(scalars.iter()).filter(|_| !has_one_type) else { return Ok(()) };
        if scalars.iter().all(|scalar| scalar.ty.unit().is_some()) {
            for scalar in scalars {
                *scalar = self.in_unit(*scalar, unit, span)?;
            }
        }
        Ok(())
    }

    /// The sum of numbers with their signs.
    pub fn add(&mut self, terms: &[(i64, Scalar)], span: Span) -> Result<Scalar> {
        let Some(unit) = common_unit(terms.iter().map(|(_, number)| number)) else {
            return self.builder.weighted_sum(terms, span);
        };
        let mut coefficients = Vec::with_capacity(terms.len());
        let mut args: SmallVec<[Scalar; 4]> = SmallVec::with_capacity(terms.len());
        for &(sign, number) in terms {
            if number.constant().is_some() {
                coefficients.push(sign);
                args.push(self.in_unit(number, unit, span)?);
            } else {
                let factor = grain(&number).0.recode(sign, unit).ok_or_else(|| self.scaling_overflow(unit, span))?;
                coefficients.push(factor);
                args.push(number);
            }
        }
        self.apply_in(unit, Op::Sum(coefficients.into()), &args, span)
    }

    pub fn times(&mut self, a: Scalar, b: Scalar, span: Span) -> Result<Scalar> {
        let (a, b) = if b.constant().is_some() && a.constant().is_none() { (b, a) } else { (a, b) };
        if !a.ty.is_decimal() && !b.ty.is_decimal() {
            return match a.constant() {
                Some(factor) => self.builder.weighted_sum(&[(factor, b)], span),
                None => self.builder.apply(Op::Times, &[a, b], Type::Int, span),
            };
        }
        // A constant factor goes into the unit if it fits, which leaves the other's codes as they are.
        let own = [a, b].map(|factor| grain(&factor).0);
        let coarse = [Unit::common([grain(&a)].into_iter()), own[1]];
        let fine = own.map(|unit| Unit { multiple: 1, ..unit });
        let choices = [coarse, own, fine].into_iter().skip(b.constant().is_some().into());
        let Some((units, unit)) = choices.into_iter().find_map(|units| Some((units, units[0].times(units[1])?))) else {
            return Err(self.scaling_overflow(Unit::of_places(own[0].places + own[1].places), span));
        };
        let a = self.in_unit(a, units[0], span)?;
        let b = self.in_unit(b, units[1], span)?;
        match a.constant() {
            Some(1) => Ok(Scalar { ty: Type::decimal(unit), ..b }),
            Some(factor) => self.apply_in(unit, Op::Sum([factor].into()), &[b], span),
            None => self.apply_in(unit, Op::Times, &[a, b], span),
        }
    }

    /// `a // b`, which is an integer, or `a % b`.
    pub(super) fn divided(&mut self, op: Op, mut operands: [Scalar; 2], span: Span) -> Result<Scalar> {
        self.unify_units(&mut operands, span)?;
        let ty = if op == Op::Remainder { operands[0].ty.of_arithmetic() } else { Type::Int };
        self.builder.apply(op, &operands, ty, span)
    }

    /// A number, but not a date or a time. Booleans count as 0 and 1.
    pub fn as_number(&self, scalar: Scalar, span: Span) -> Result<Scalar> {
        let help = match scalar.ty {
            Type::Enum(_) => {
                "members have no arithmetic: compare them, take `position(m)`, or look a number up in a param with a value for each member"
            }
            Type::Quantity(Quantity::Date) => "subtract a date from it, which gives the days between: `d - 2027-02-01`",
            Type::Quantity(Quantity::Time) => "subtract a time from it, which gives the minutes between: `t - 00:00`",
            Type::Quantity(Quantity::DateTime) => "subtract another from it, which gives the minutes between",
            Type::Int | Type::Bool | Type::Nullable(_) | Type::Quantity(Quantity::Decimal(_)) => return Ok(scalar),
        };
        Err(error(span, format!("expected a number, found {}", self.describe_type(scalar.ty))).help(help))
    }

    /// A number that is always whole.
    pub fn as_whole(&mut self, scalar: Scalar, span: Span) -> Result<Scalar> {
        let number = self.spelt_number(scalar, span)?;
        let number = self.as_number(number, span)?;
        if !number.ty.is_decimal() {
            return Ok(number);
        }
        let whole = self.as_multiple(number, Type::Int, span)?;
        if whole.ty == Type::Int {
            return Ok(whole);
        }
        let found = number.constant().map_or("a decimal".to_owned(), |code| number.ty.show(code, &self.enums));
        let fault = error(span, format!("expected a whole number, found {found}"));
        Err(self.blame(number, fault.help("round it, as in `round(x)`, or use a smaller unit")))
    }
}
