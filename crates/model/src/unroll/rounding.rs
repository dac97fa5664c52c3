//! `round`, and the quotients and square roots that have a value only within it.

use super::enclosure::Enclosure;
use super::value::Unrounded;
use super::{Scalar, Unroller, Value};
use crate::diagnostic::{Diagnostic, Result, error};
use crate::op::{Comparison, Op};
use crate::quantity::Unit;
use crate::source::Span;
use crate::syntax::Ast;
use crate::typed::Type;
use std::rc::Rc;

fn enclosed(number: Scalar) -> Option<Enclosure> {
    let unit = number.ty.unit()?;
    Some(Enclosure::exactly(unit.digits(number.constant()?, unit.places)?, unit.places))
}

fn not_constant(span: Span) -> Box<Diagnostic> {
    error(span, "with variables, `round` takes one quotient of products, and no `sqrt`")
        .help("round the constant part on its own, or write it as one quotient: `round((x + 3) / 3, 2)`")
}

impl Unrounded {
    fn constant(&self) -> Option<Enclosure> {
        match self {
            Unrounded::Constant(enclosure) => Some(enclosure.clone()),
            Unrounded::Quotient(dividend, divisor) if divisor.constant() == Some(1) && divisor.ty == Type::Int => {
                enclosed(*dividend)
            }
            Unrounded::Quotient(dividend, divisor) => {
                Some(enclosed(*dividend)?.times(&enclosed(*divisor)?.reciprocal()?))
            }
        }
    }
}

impl Unroller<'_> {
    fn unrounded(&mut self, value: &Value, span: Span) -> Result<Rc<Unrounded>> {
        if let Value::Unrounded(unrounded) = value {
            return Ok(unrounded.clone());
        }
        let number = self.as_scalar(value, span)?;
        let number = self.spelt_number(number, span)?;
        Ok(Unrounded::Quotient(self.as_number(number, span)?, Scalar::int(1)).into())
    }

    fn enclosure(&mut self, value: &Value, span: Span) -> Result<Enclosure> {
        self.unrounded(value, span)?.constant().ok_or_else(|| not_constant(span))
    }

    /// Long numbers are dear, and count as more steps.
    fn enclosing(&mut self, enclosure: Enclosure, span: Span) -> Result<Value> {
        self.spend((enclosure.bits() / 256).pow(2), span)?;
        Ok(Value::Unrounded(Unrounded::Constant(enclosure).into()))
    }

    pub(super) fn add_unrounded(&mut self, terms: &[(i64, Value)], span: Span) -> Result<Value> {
        let mut sum = Enclosure::exactly(0, 0);
        for (sign, term) in terms {
            sum = sum.plus(&self.enclosure(term, span)?.times(&Enclosure::exactly((*sign).into(), 0)));
            self.spend(sum.bits() / 64, span)?;
        }
        self.enclosing(sum, span)
    }

    /// `a * b`, or `a / b`.
    pub(super) fn unrounded_product(&mut self, [a, b]: [&Value; 2], is_quotient: bool, span: Span) -> Result<Value> {
        let a = self.unrounded(a, span)?;
        let b = self.unrounded(b, span)?;
        let by_zero = || error(span, "division by zero").help("rule this case out first: `a / d if d != 0 else 0`");
        if let Unrounded::Quotient(zero, _) = *b
            && is_quotient
            && zero.constant() == Some(0)
        {
            return Err(self.blame(zero, by_zero()));
        }
        let constants = a.constant().zip(b.constant());
        if let (&Unrounded::Quotient(p, q), &Unrounded::Quotient(r, s)) = (&*a, &*b) {
            let (r, s) = if is_quotient { (s, r) } else { (r, s) };
            // A quotient of scalars can still meet a variable, so it is kept while it fits 64 bits.
            match self.times(p, r, span).and_then(|dividend| Ok((dividend, self.times(q, s, span)?))) {
                Ok((dividend, divisor)) => {
                    let dividend = if is_quotient { self.unless_zero(dividend, r, span)? } else { dividend };
                    return Ok(Value::Unrounded(Unrounded::Quotient(dividend, divisor).into()));
                }
                Err(fault) if constants.is_none() => return Err(fault),
                Err(_) => {}
            }
        }
        let (a, b) = constants.ok_or_else(|| not_constant(span))?;
        let b = if is_quotient { b.reciprocal().ok_or_else(by_zero)? } else { b };
        self.enclosing(a.times(&b), span)
    }

    /// `value`, but undefined where a divisor that has become a factor is 0.
    fn unless_zero(&mut self, value: Scalar, divisor: Scalar, span: Span) -> Result<Scalar> {
        if divisor.constant().is_some() {
            return Ok(value);
        }
        let quotient = self.builder.apply(Op::Quotient, &[Scalar::int(0), divisor], Type::Int, span)?;
        Ok(Scalar { ty: value.ty, ..self.builder.undefined_with(value, &[quotient], span)? })
    }

    pub(super) fn square_root(&mut self, ast: &Ast) -> Result<Value> {
        let square = self.value(ast)?;
        let root = self.enclosure(&square, ast.span)?.root();
        let negative = || error(ast.span, "this is negative, so it has no square root").help("take its `abs` first");
        self.enclosing(root.ok_or_else(negative)?, ast.span)
    }

    pub(super) fn round(&mut self, ast: &Ast, places: Option<&Ast>, span: Span) -> Result<Scalar> {
        let places = places.map_or(Ok(0), |ast| self.places(ast))?;
        let value = self.value(ast)?;
        let value = self.unrounded(&value, ast.span)?;
        let unit = if places >= 0 {
            Unit::of_places(places.unsigned_abs())
        } else {
            Unit { multiple: 10u32.pow(places.unsigned_abs().into()), ..Unit::ONE }
        };
        let code = match (value.constant(), &*value) {
            (None, &Unrounded::Quotient(dividend, divisor)) => self.rounded_quotient(dividend, divisor, unit, span)?,
            (constant, _) => {
                let digits = constant.and_then(|constant| constant.rounded(places)).ok_or_else(|| {
                    error(span, "these square roots come too near a half to tell which way it rounds")
                        .help("simplify them, so that no root is multiplied by itself or taken from itself")
                })?;
                Scalar::int(digits.try_into().map_err(|_| self.scaling_overflow(unit, span))?)
            }
        };
        Ok(Scalar { ty: if places == 0 { Type::Int } else { Type::decimal(unit) }, ..code })
    }

    fn places(&mut self, ast: &Ast) -> Result<i8> {
        let places = self.whole(ast)?;
        let places = self.as_constant(places, ast.span)?;
        i8::try_from(places).ok().filter(|places| (-9..=Unit::MOST_PLACES as i8).contains(places)).ok_or_else(|| {
            error(ast.span, format!("a number can't be rounded to {places} places"))
                .help(format!("write from -9 to {} places", Unit::MOST_PLACES))
        })
    }

    /// The code of `dividend / divisor` in a unit. For sizes a and b in one unit, that is `(2a + b) // 2b`.
    fn rounded_quotient(&mut self, dividend: Scalar, divisor: Scalar, unit: Unit, span: Span) -> Result<Scalar> {
        let step = self.times(Scalar { ty: Type::decimal(unit), ..Scalar::int(1) }, divisor, span)?;
        let mut sides = [dividend, step];
        self.unify_units(&mut sides, span)?;
        let mut is_negative = Scalar::bool(false);
        for side in &mut sides {
            if self.builder.range(*side).0 < 0 {
                let is_below = self.builder.compare(Comparison::Less, *side, Scalar::int(0), span)?;
                is_negative = self.builder.compare(Comparison::Unequal, is_negative, is_below, span)?;
                *side = self.builder.apply(Op::Abs, &[*side], Type::Int, span)?;
            }
        }
        let [a, b] = sides;
        let operands =
            [self.builder.weighted_sum(&[(2, a), (1, b)], span)?, self.builder.weighted_sum(&[(2, b)], span)?];
        let size = self.builder.apply(Op::Quotient, &operands, Type::Int, span)?;
        if is_negative.constant() == Some(0) {
            return Ok(size);
        }
        let negated = self.builder.weighted_sum(&[(-1, size)], span)?;
        self.builder.apply(Op::Pick { first: 0, lazy: false }, &[is_negative, size, negated], Type::Int, span)
    }
}
