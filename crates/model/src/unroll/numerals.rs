//! Members that spell whole numbers, such as a room `101`, or dates or times. Each equals what it spells, so where types
//! meet, one side is converted to the other's.

use super::{Scalar, Unroller};
use crate::diagnostic::{Diagnostic, Result, error};
use crate::op::{Comparison, Op};
use crate::quantity::{Amount, Quantity};
use crate::source::Span;
use crate::typed::Type;
use std::collections::BTreeMap;

/// The numbers that one enum's members spell. No two members have the same number.
pub(super) struct Numerals {
    /// What they are the codes of: integers, dates or times.
    ty: Type,
    /// For each member, in order.
    numbers: Vec<Option<i64>>,
    /// For each number, the position of its member, from 1.
    positions: BTreeMap<i64, i64>,
}

impl Numerals {
    /// `007` spells 7, unless another member does too: then only the plain `7` does.
    pub(super) fn of(members: &[String]) -> Numerals {
        let mut spellings: BTreeMap<i64, Vec<i64>> = BTreeMap::new();
        let moments = crate::table::plain_moments(members)
            .filter(|_| members.iter().all(|member| member.parse::<i64>().is_err()));
        let (ty, codes) = match moments {
            Some((quantity, codes)) => (Type::Quantity(quantity), codes),
            None => (Type::Int, members.iter().map(|member| member.parse().ok()).collect()),
        };
        for (position, code) in (1..).zip(codes) {
            if let Some(number) = code {
                spellings.entry(number).or_default().push(position);
            }
        }
        let mut numerals = Numerals { ty, numbers: vec![None; members.len()], positions: BTreeMap::new() };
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

fn quantity_of(ty: Type) -> Option<Quantity> {
    match ty {
        Type::Int => Some(Quantity::Decimal(crate::quantity::Unit::ONE)),
        Type::Quantity(quantity) => Some(quantity),
        Type::Bool | Type::Enum(_) | Type::Nullable(_) => None,
    }
}

impl Unroller<'_> {
    /// What an enum's members spell, if any do. Any other type is itself.
    pub fn spelt_type(&self, ty: Type) -> Type {
        if let Type::Enum(id) = ty { self.numerals[id as usize].ty } else { ty }
    }

    /// A constant as the equal value of another type, if there is one.
    pub(super) fn respelt(&self, scalar: Scalar, ty: Type) -> Option<Scalar> {
        let (own, code) = match scalar.ty {
            Type::Int | Type::Quantity(_) => (scalar.ty, scalar.constant()?),
            Type::Enum(_) if self.is_text(scalar.ty) => {
                let Type::Enum(id) = ty else { return None };
                let text = scalar.ty.show(scalar.constant()?, &self.enums);
                return Some(scalar.recoded(ty, self.member_in_any_case(id, &text)?));
            }
            Type::Enum(id) => {
                let numerals = &self.numerals[id as usize];
                (numerals.ty, numerals.numbers[scalar.constant()? as usize - 1]?)
            }
            Type::Bool | Type::Nullable(_) => return None,
        };
        let code_as = |wanted: Type| match (quantity_of(own)?, quantity_of(wanted)?) {
            (Quantity::Date, Quantity::DateTime) => None,
            (quantity, wanted) => Amount { quantity, code }.code_as(wanted),
        };
        let value = match ty {
            Type::Enum(id) => {
                let numerals = &self.numerals[id as usize];
                *numerals.positions.get(&code_as(numerals.ty)?)?
            }
            _ => code_as(ty)?,
        };
        Some(scalar.recoded(ty, value))
    }

    /// Whether it is a constant that may stand for the member that spells it.
    pub(super) fn is_literal(&self, scalar: Scalar) -> bool {
        scalar.constant().is_some() && (quantity_of(scalar.ty).is_some() || self.is_text(scalar.ty))
    }

    /// Whether every value that this can have is, or spells, a number.
    fn is_numeric(&self, scalar: Scalar) -> bool {
        match scalar.ty {
            Type::Enum(id) if scalar.constant().is_none() => self.numerals[id as usize].has_only_numbers(),
            Type::Enum(_) => self.respelt(scalar, self.spelt_type(scalar.ty)).is_some(),
            ty => quantity_of(ty).is_some(),
        }
    }

    /// A member as the number that it spells. Anything else stays as it is.
    pub(super) fn spelt_number(&mut self, scalar: Scalar, span: Span) -> Result<Scalar> {
        let Type::Enum(id) = scalar.ty else { return Ok(scalar) };
        let ty = self.spelt_type(scalar.ty);
        if scalar.constant().is_some() || !self.is_numeric(scalar) {
            return Ok(self.respelt(scalar, ty).unwrap_or(scalar));
        }
        let numbers = self.numerals[id as usize].numbers.iter().flatten().copied().map(Scalar::int);
        let args: Vec<Scalar> = [scalar].into_iter().chain(numbers).collect();
        self.spend(args.len(), span)?;
        self.builder.apply(Op::Pick { first: 1, lazy: false }, &args, ty, span)
    }

    /// An index, or a value to assign, as one of this type if it can be. Where no member spells a variable's value, the
    /// result is 0, which is in no enum's range.
    pub fn converted(&mut self, scalar: Scalar, ty: Type, span: Span) -> Result<Scalar> {
        if scalar.ty == ty || scalar.constant().is_some() || !self.is_numeric(scalar) {
            return Ok(self.settled_as(scalar, ty));
        }
        let positions = match ty {
            Type::Int | Type::Quantity(_) => {
                let number = self.spelt_number(scalar, span)?;
                return self.as_multiple(number, ty, span);
            }
            Type::Enum(id) if !self.numerals[id as usize].positions.is_empty() => {
                self.numerals[id as usize].positions.clone()
            }
            _ => return Ok(scalar),
        };
        self.spend(positions.len(), span)?;
        let number = self.spelt_number(scalar, span)?;
        let number = self.as_multiple(number, self.spelt_type(ty), span)?;
        if number.ty != self.spelt_type(ty) {
            return Ok(scalar);
        }
        let mut terms = Vec::new();
        for (spelt, position) in positions {
            terms.push((position, self.builder.compare(Comparison::Equal, number, Scalar::int(spelt), span)?));
        }
        Ok(Scalar { ty, ..self.builder.weighted_sum(&terms, span)? })
    }

    /// Of values that are tested for equality: makes constant integers the members that spell them, or else all values
    /// numbers. Types that still clash are for the caller to report.
    pub(super) fn unify_numerals(&mut self, scalars: &mut [Scalar], span: Span) -> Result<()> {
        let is_declared = |ty: &Type| matches!(ty, Type::Enum(_)) && !self.is_text(*ty);
        let Some(ty @ Type::Enum(id)) = scalars.iter().map(|scalar| scalar.ty).find(is_declared) else {
            return Ok(());
        };
        let is_member_or_literal = |scalar: &Scalar| scalar.ty == ty || self.is_literal(*scalar);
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
        let number = integer.ty.show(integer.constant().unwrap_or_default(), &self.enums);
        let known = &self.enums[id as usize];
        if self.is_text(integer.ty) {
            let fault = self.blame(integer, error(span, format!("`{number}` is not a member of `{}`", known.name)));
            return fault.suggest_if_near(&number, known.members.iter().map(String::as_str));
        }
        let noun = self.describe_type(integer.ty);
        let noun = noun.split_once(' ').map_or("", |(_, noun)| noun);
        let fault = error(span, format!("no member of `{}` equals the {noun} {number}", known.name));
        if known.members.contains(&number) {
            return fault.help(format!("write the member in quotes: `\"{number}\"`"));
        }
        if self.numerals[id as usize].positions.is_empty() {
            return fault.help("write a member's name in place of the number; `position(m)` is a member's place");
        }
        let fault = fault.help(format!("write one of its members, or add {number} to the enum"));
        self.blame(integer, fault)
    }
}
