//! Enums' members by their text. Several enums may have the same one, and then its use shows which is meant.

use super::numerals::Numerals;
use super::{List, Operand, Scalar, Unroller, Value};
use crate::diagnostic::{Diagnostic, Result, error};
use crate::quantity::Amount;
use crate::source::Span;
use crate::syntax::date_length;
use crate::table::{folded, tidy};
use crate::typed::{Enum, TEXT_ENUM, Type};

impl Unroller<'_> {
    /// The members are distinct.
    pub fn add_enum(&mut self, name: &str, members: Vec<String>) -> Type {
        let id = self.enums.len() as u32;
        for (number, member) in (1..).zip(&members) {
            self.members.entry(tidy(member)).or_default().push((id, number));
            self.folded_members.entry((id, folded(member))).and_modify(|only| *only = None).or_insert(Some(number));
        }
        self.has_unnamed_members |= !members.iter().all(|member| crate::syntax::is_name(member));
        self.numerals.push(Numerals::of(&members));
        self.enums.push(Enum { name: name.to_owned(), members });
        Type::Enum(id)
    }

    /// Text that no enum was declared for, as in a table's column of remarks. It is all in one enum, which grows.
    pub fn text(&mut self, text: &str) -> Scalar {
        let id = self.text_enum.unwrap_or(self.enums.len() as u32);
        if self.text_enum.replace(id).is_none() {
            self.add_enum(TEXT_ENUM, Vec::new());
        }
        let meanings = self.members.entry(tidy(text)).or_default();
        let number = meanings.iter().find(|meaning| meaning.0 == id).map(|meaning| meaning.1).unwrap_or_else(|| {
            let members = &mut self.enums[id as usize].members;
            members.push(text.to_owned());
            meanings.push((id, members.len() as i64));
            members.len() as i64
        });
        Scalar { ty: Type::Enum(id), ..Scalar::int(number) }
    }

    pub(super) fn is_text(&self, ty: Type) -> bool {
        self.text_enum.is_some_and(|id| ty == Type::Enum(id))
    }

    pub fn declared_enums(&self) -> impl Iterator<Item = u32> {
        (0..self.enums.len() as u32).filter(|&id| Some(id) != self.text_enum)
    }

    /// Each enum that has this member, with its number there.
    pub fn enums_with(&self, text: &str) -> &[(u32, i64)] {
        self.members.get(text).or_else(|| self.members.get(&tidy(text))).map_or(&[], |found| found)
    }

    pub fn member(&self, text: &str) -> Option<Scalar> {
        let (&(id, number), others) = self.enums_with(text).split_first()?;
        Some(Scalar {
            ty: Type::Enum(id),
            operand: if others.is_empty() {
                Operand::Const(number)
            } else {
                Operand::Shared { position: number, is_drawn: false }
            },
        })
    }

    /// If just one member of the enum fits.
    pub fn member_in_any_case(&self, id: u32, text: &str) -> Option<i64> {
        *self.folded_members.get(&(id, folded(text)))?
    }

    pub fn has_unnamed_members(&self) -> bool {
        self.has_unnamed_members
    }

    pub fn all_members(&self) -> impl Iterator<Item = &str> {
        self.enums.iter().flat_map(|known| &known.members).map(String::as_str)
    }

    /// Text in quotes. JSON has no other way to write a date or a time.
    pub(super) fn quoted(&self, text: &str, span: Span) -> Result<Value> {
        if let Some(member) = self.member(text) {
            return Ok(member.into());
        } else if text == "*" {
            return Ok(Value::Wildcard);
        } else if date_length(text) == Some(text.len()) && !self.sources.text(span).starts_with(['"', '\'']) {
            return Err(error(span, format!("`{text}` looks like a date, but is not written as one")).help(format!(
                "write the year, month and day: `2027-02-01`; to subtract, write `{}`",
                text.replace('-', " - ")
            )));
        }
        match Amount::of_plain(text) {
            Some(Ok(amount)) if !amount.quantity.is_decimal() => Ok(Scalar::amount(amount).into()),
            Some(Err(fault)) => Err(fault.at(text, span)),
            _ => Err(error(span, format!("no enum has a member `{text}`"))
                .help("only members go in quotes; write names and numbers without them")
                .suggest_if_near(text, self.all_members())),
        }
    }

    fn meanings(&self, scalar: Scalar) -> &[(u32, i64)] {
        match (scalar.ty, scalar.operand) {
            (Type::Enum(id), Operand::Shared { position, .. }) => {
                self.enums_with(&self.enums[id as usize].members[position as usize - 1])
            }
            _ => &[],
        }
    }

    /// A constant as the equal one of this type, if there is one. Anything else stays as it is.
    pub fn settled_as(&self, scalar: Scalar, ty: Type) -> Scalar {
        let scalar = self.shared_as(scalar, ty);
        if scalar.ty == ty { scalar } else { self.respelt(scalar, ty).unwrap_or(scalar) }
    }

    /// A shared member as one of this type, if it can be.
    fn shared_as(&self, scalar: Scalar, ty: Type) -> Scalar {
        let meant = self.meanings(scalar).iter().find(|meaning| Type::Enum(meaning.0) == ty);
        meant.map_or(scalar, |&(_, number)| Scalar { ty, operand: Operand::Const(number) })
    }

    /// Of values that must have one type: gives them that type, as far as equal values of it exist.
    pub fn settle(&mut self, scalars: &mut [Scalar], span: Span) -> Result<()> {
        self.settle_shared(scalars, span)?;
        self.unify_numerals(scalars, span)?;
        self.unify_units(scalars, span)
    }

    /// The same for values whose order matters. Beside an integer, a member is ordered as the number that it spells.
    pub(super) fn settle_for_order(&mut self, scalars: &mut [Scalar], span: Span) -> Result<()> {
        self.settle_shared(scalars, span)?;
        self.unify_as_numbers(scalars, span)?;
        self.unify_units(scalars, span)
    }

    /// Decides what the shared members among some values mean.
    fn settle_shared(&self, scalars: &mut [Scalar], span: Span) -> Result<()> {
        let is_shared = |scalar: &&Scalar| matches!(scalar.operand, Operand::Shared { .. });
        let Some(&first) = scalars.iter().find(is_shared) else { return Ok(()) };
        let fits_all = |ty: &Type| {
            scalars.iter().all(|&scalar| {
                !matches!(scalar.ty, Type::Enum(_) | Type::Bool) || self.shared_as(scalar, *ty).ty == *ty
            })
        };
        let fitting: Vec<Type> =
            self.meanings(first).iter().map(|meaning| Type::Enum(meaning.0)).filter(fits_all).collect();
        match fitting[..] {
            // The types clash, as the caller will say.
            [] => {}
            [ty] => scalars.iter_mut().for_each(|scalar| *scalar = self.shared_as(*scalar, ty)),
            [declared, text] if self.is_text(text) => {
                scalars.iter_mut().for_each(|scalar| *scalar = self.shared_as(*scalar, declared));
            }
            // Beside an integer only the spelling counts, and that is the same in each enum.
            _ if scalars.iter().any(|scalar| !matches!(scalar.ty, Type::Enum(_))) => {}
            _ => return Err(self.ambiguous(first, span)),
        }
        Ok(())
    }

    pub fn settled<const N: usize>(&mut self, mut scalars: [Scalar; N], span: Span) -> Result<[Scalar; N]> {
        self.settle(&mut scalars, span).map(|()| scalars)
    }

    pub(super) fn settled_for_order<const N: usize>(
        &mut self,
        mut scalars: [Scalar; N],
        span: Span,
    ) -> Result<[Scalar; N]> {
        self.settle_for_order(&mut scalars, span).map(|()| scalars)
    }

    /// For `x in list`.
    pub(super) fn settled_with_items(&mut self, x: Scalar, list: &List, span: Span) -> Result<(Scalar, List)> {
        let needs_settling =
            |item: Value| matches!(item, Value::Scalar(Scalar { ty: Type::Enum(_) | Type::Quantity(_), .. }));
        let scalar = |item: Value| self.as_scalar(&item, span).ok();
        let items = match list {
            List::Range(ty, ..) => return Ok((self.converted(x, *ty, span)?, list.clone())),
            _ if needs_settling(x.into()) || list.iter().any(needs_settling) => {
                list.iter().map(scalar).collect::<Option<Vec<Scalar>>>()
            }
            _ => None,
        };
        let Some(mut scalars) = items else { return Ok((x, list.clone())) };
        scalars.insert(0, x);
        self.settle(&mut scalars, span)?;
        Ok((scalars[0], self.as_list(Value::list(scalars[1..].iter().map(|&item| item.into()).collect()), span)?))
    }

    fn ambiguous(&self, member: Scalar, span: Span) -> Box<Diagnostic> {
        let text = member.ty.show(member.constant().unwrap_or(1), &self.enums);
        let homes: Vec<_> =
            self.meanings(member).iter().map(|&(id, number)| (&self.enums[id as usize].name, number)).collect();
        let names: Vec<String> = homes.iter().map(|home| format!("`{}`", home.0)).collect();
        error(span, format!("`{text}` is a member of {}, and nothing here says which is meant", names.join(" and ")))
            .help(format!(
                "use it beside a value of its enum, or write it by its place: `{}[{}]`",
                homes[0].0, homes[0].1
            ))
    }
}
