//! Members that spell whole numbers, such as a room `101`. Each equals its number, so where types meet, one side is
//! converted to the other's.

use super::{Operand, Scalar, Unroller};
use crate::diagnostic::{Diagnostic, Result, error};
use crate::op::{Comparison, Op};
use crate::source::Span;
use crate::typed::Type;
use std::collections::BTreeMap;

/// The numbers that one enum's members spell. No two members have the same number.
pub(super) struct Numerals {
    /// For each member, in order.
    numbers: Vec<Option<i64>>,
    /// For each number, the position of its member, from 1.
    positions: BTreeMap<i64, i64>,
}

impl Numerals {
    /// `007` spells 7, unless another member does too: then only the plain `7` does.
    pub(super) fn of(members: &[String]) -> Numerals {
        let mut spellings: BTreeMap<i64, Vec<i64>> = BTreeMap::new();
        for (position, member) in (1..).zip(members) {
            if let Ok(number) = member.parse() {
                spellings.entry(number).or_default().push(position);
            }
        }
        let mut numerals = Numerals { numbers: vec![None; members.len()], positions: BTreeMap::new() };
        for (number, positions) in spellings {
            let is_meant = |&&at: &&i64| positions.len() == 1 || members[at as usize - 1] == number.to_string();
            if let Some(&position) = positions.iter().find(is_meant) {
                numerals.numbers[position as usize - 1] = Some(number);
                numerals.positions.insert(number, position);
            }
        }
        numerals
    }

    fn has_only_numbers(&self) -> bool {
        !self.numbers.is_empty() && self.positions.len() == self.numbers.len()
    }
}

impl Unroller<'_> {
    /// A constant as the equal value of another type, if there is one.
    pub(super) fn respelt(&self, scalar: Scalar, ty: Type) -> Option<Scalar> {
        let number = match scalar.ty {
            Type::Int => scalar.constant()?,
            Type::Enum(id) => self.numerals[id as usize].numbers[scalar.constant()? as usize - 1]?,
            _ => return None,
        };
        let value = match ty {
            Type::Int => number,
            Type::Enum(id) => *self.numerals[id as usize].positions.get(&number)?,
            _ => return None,
        };
        let operand = scalar.origin().map_or(Operand::Const(value), |origin| Operand::Tabled(value, origin));
        Some(Scalar { ty, operand })
    }

    /// Whether every value that this can have is, or spells, a number.
    fn is_numeric(&self, scalar: Scalar) -> bool {
        match scalar.ty {
            Type::Enum(id) if scalar.constant().is_none() => self.numerals[id as usize].has_only_numbers(),
            Type::Enum(_) => self.respelt(scalar, Type::Int).is_some(),
            ty => ty == Type::Int,
        }
    }

    /// A member as the number that it spells. Anything else stays as it is.
    pub(super) fn spelt_number(&mut self, scalar: Scalar, span: Span) -> Result<Scalar> {
        let Type::Enum(id) = scalar.ty else { return Ok(scalar) };
        if scalar.constant().is_some() || !self.is_numeric(scalar) {
            return Ok(self.respelt(scalar, Type::Int).unwrap_or(scalar));
        }
        let numbers = self.numerals[id as usize].numbers.iter().flatten().copied().map(Scalar::int);
        let args: Vec<Scalar> = [scalar].into_iter().chain(numbers).collect();
        self.spend(args.len(), span)?;
        self.builder.apply(Op::Pick { first: 1, lazy: false }, &args, Type::Int, span)
    }

    /// An index, or a value to assign, as one of this type if it can be. Where no member spells a variable's value, the
    /// result is 0, which is in no enum's range.
    pub fn converted(&mut self, scalar: Scalar, ty: Type, span: Span) -> Result<Scalar> {
        if scalar.ty == ty || scalar.constant().is_some() || !self.is_numeric(scalar) {
            return Ok(self.settled_as(scalar, ty));
        }
        let positions = match ty {
            Type::Int => return self.spelt_number(scalar, span),
            Type::Enum(id) if !self.numerals[id as usize].positions.is_empty() => {
                self.numerals[id as usize].positions.clone()
            }
            _ => return Ok(scalar),
        };
        self.spend(positions.len(), span)?;
        let number = self.spelt_number(scalar, span)?;
        let mut terms = Vec::new();
        for (spelt, position) in positions {
            terms.push((position, self.builder.compare(Comparison::Equal, number, Scalar::int(spelt), span)?));
        }
        Ok(Scalar { ty, ..self.builder.weighted_sum(&terms, span)? })
    }

    /// Of values that are tested for equality: makes constant integers the members that spell them, or else all values
    /// numbers. Types that still clash are for the caller to report.
    pub(super) fn unify_numerals(&mut self, scalars: &mut [Scalar], span: Span) -> Result<()> {
        let Some(ty @ Type::Enum(id)) = scalars.iter().map(|scalar| scalar.ty).find(|ty| matches!(ty, Type::Enum(_)))
        else {
            return Ok(());
        };
        let is_member_or_literal =
            |scalar: &Scalar| scalar.ty == ty || scalar.ty == Type::Int && scalar.constant().is_some();
        if !scalars.iter().all(is_member_or_literal) {
            return self.unify_as_numbers(scalars, span);
        }
        for scalar in scalars.iter_mut().filter(|scalar| scalar.ty != ty) {
            *scalar = self.respelt(*scalar, ty).ok_or_else(|| self.unspelt(*scalar, id, span))?;
        }
        Ok(())
    }

    /// Of values of several types: makes them all numbers, if each is or spells one.
    pub(super) fn unify_as_numbers(&mut self, scalars: &mut [Scalar], span: Span) -> Result<()> {
        let has_one_type = scalars.iter().all(|scalar| scalar.ty == scalars[0].ty);
        if has_one_type || !scalars.iter().all(|&scalar| self.is_numeric(scalar)) {
            return Ok(());
        }
        for scalar in scalars {
            *scalar = self.spelt_number(*scalar, span)?;
        }
        Ok(())
    }

    /// The error for a constant integer in the place of a member, where no member spells it.
    pub(super) fn unspelt(&self, integer: Scalar, id: u32, span: Span) -> Box<Diagnostic> {
        let number = integer.constant().unwrap_or_default();
        let known = &self.enums[id as usize];
        let fault = error(span, format!("no member of `{}` equals the integer {number}", known.name));
        if self.numerals[id as usize].positions.is_empty() {
            return fault.help("write a member's name in place of the number; `position(m)` is a member's place");
        }
        let fault = fault.help(format!("write one of its members, or add {number} to the enum"));
        self.blame(integer, fault)
    }
}
