//! Functions of lists whose filters depend on variables. An absent item is replaced by one that changes nothing.

use super::{Scalar, Unroller, Value};
use crate::builtins::Function;
use crate::diagnostic::{Result, error};
use crate::op::{Comparison, Op};
use crate::source::Span;
use crate::typed::Type;

/// Scalars, and for each the condition that it is present.
#[derive(Default)]
pub struct Items {
    pub scalars: Vec<Scalar>,
    pub presence: Vec<Scalar>,
}

impl Value {
    /// Whether it is, or holds, a list whose filter depends on variables.
    pub fn has_optional_items(&self) -> bool {
        match self {
            Value::Optional(_) => true,
            Value::List(super::List::Items(list)) => list.1.iter().any(Value::has_optional_items),
            _ => false,
        }
    }
}

impl Unroller<'_> {
    pub(super) fn flatten_optional(
        &mut self,
        value: &Value,
        is_present: Scalar,
        span: Span,
        items: &mut Items,
    ) -> Result<()> {
        if !value.has_optional_items() {
            self.flatten_into(value, span, &mut items.scalars)?;
            items.presence.resize(items.scalars.len(), is_present);
            return Ok(());
        }
        for (passes, item) in self.optional_items(value, span)? {
            let is_present = self.both([is_present, passes], span)?;
            self.flatten_optional(&item, is_present, span, items)?;
        }
        Ok(())
    }

    /// The items, with this code for each that is absent.
    fn or_absent(&mut self, items: &Items, code: i64, span: Span) -> Result<Vec<Scalar>> {
        items
            .presence
            .iter()
            .zip(&items.scalars)
            .map(|(&is_present, &item)| self.present_or(is_present, item, code, span))
            .collect()
    }

    /// That no item that is present is undefined.
    fn are_defined(&mut self, items: &Items, span: Span) -> Result<Scalar> {
        let mut tests = Vec::new();
        for (&is_present, &item) in items.presence.iter().zip(&items.scalars) {
            if self.builder.is_partial(item) {
                let is_defined = self.builder.compare(Comparison::Equal, item, item, span)?;
                tests.push(self.where_present(is_present, is_defined, span)?);
            }
        }
        self.builder.apply(Op::All, &tests, Type::Bool, span)
    }

    /// A value, but undefined unless the condition holds.
    fn only_if(&mut self, condition: Scalar, value: Scalar, span: Span) -> Result<Scalar> {
        if condition.constant() == Some(1) {
            return Ok(value);
        }
        // The only option is number 1, so false picks none.
        self.builder.apply(Op::Pick { first: 1, lazy: false }, &[condition, value], value.ty, span)
    }

    /// How many of the items that are present equal a value.
    pub(super) fn count_optional(&mut self, list: &Value, value: Scalar, span: Span) -> Result<Scalar> {
        let mut items = Items { scalars: vec![value], presence: vec![Scalar::bool(true)] };
        self.flatten_optional(list, Scalar::bool(true), span, &mut items)?;
        self.settle(&mut items.scalars, span)?;
        self.type_of_all(&items.scalars, span)?;
        let mut matches = Vec::new();
        for (&is_present, &item) in items.presence.iter().zip(&items.scalars).skip(1) {
            let is_equal = self.builder.compare(Comparison::Equal, item, items.scalars[0], span)?;
            matches.push((1, self.both([is_present, is_equal], span)?));
        }
        let count = self.builder.weighted_sum(&matches, span)?;
        let are_defined = self.are_defined(&items, span)?;
        self.only_if(are_defined, count, span)
    }

    /// A function of all the scalars in its arguments, some of which are optional.
    pub(super) fn of_optional(&mut self, function: Function, args: &[Value], span: Span) -> Result<Scalar> {
        let mut items = Items::default();
        args.iter().try_for_each(|arg| self.flatten_optional(arg, Scalar::bool(true), span, &mut items))?;
        match function {
            Function::All | Function::Any | Function::Count => self.of_conditions(function, &items, span),
            Function::Sum | Function::Product => {
                for (item, &is_present) in items.scalars.iter_mut().zip(&items.presence) {
                    let number = self.spelt_number(*item, span)?;
                    let mut pair = [self.as_number(number, span)?, Scalar::int((function == Function::Product).into())];
                    self.unify_units(&mut pair, span)?;
                    *item = self.present_or(is_present, pair[0], pair[1].constant().unwrap_or(0), span)?;
                }
                if function == Function::Product {
                    return self.product(&items.scalars, span);
                }
                self.add(&Vec::from_iter(items.scalars.iter().map(|&term| (1, term))), span)
            }
            _ => self.of_comparable(function, items, span),
        }
    }

    fn of_conditions(&mut self, function: Function, items: &Items, span: Span) -> Result<Scalar> {
        let mut conditions = Vec::new();
        for (&is_present, &item) in items.presence.iter().zip(&items.scalars) {
            let holds = self.as_boolean(item, span)?;
            conditions.push(match function {
                Function::All => self.where_present(is_present, holds, span)?,
                _ => self.both([is_present, holds], span)?,
            });
        }
        match function {
            Function::All => self.builder.apply(Op::All, &conditions, Type::Bool, span),
            Function::Any => self.builder.apply(Op::Any, &conditions, Type::Bool, span),
            _ => self.builder.apply(Op::Sum(vec![1; conditions.len()].into()), &conditions, Type::Int, span),
        }
    }

    fn of_comparable(&mut self, function: Function, mut items: Items, span: Span) -> Result<Scalar> {
        let is_ordered = function != Function::AllDifferent;
        if is_ordered {
            self.settle_for_order(&mut items.scalars, span)
        } else {
            self.settle(&mut items.scalars, span)
        }?;
        let ty = self.type_of_all(&items.scalars, span)?;
        let lo = items.scalars.iter().map(|&item| self.builder.range(item).0).min().unwrap_or(0);
        let hi = items.scalars.iter().map(|&item| self.builder.range(item).1).max().unwrap_or(0);
        if !is_ordered {
            let overflow = || error(span, crate::build::OVERFLOW).help("use smaller domains");
            let absent = lo.checked_sub(1).ok_or_else(overflow)?;
            let args = [vec![Scalar::int(absent)], self.or_absent(&items, absent, span)?].concat();
            return self.builder.apply(Op::AllDifferentExcept, &args, Type::Bool, span);
        }
        let (op, absent) = if function == Function::Min { (Op::Min, hi) } else { (Op::Max, lo) };
        let args = self.or_absent(&items, absent, span)?;
        if args.is_empty() {
            return self.only_if(Scalar::bool(false), Scalar::int(0), span);
        }
        let extreme = self.builder.apply(op, &args, ty, span)?;
        let is_certain = items.presence.iter().any(|is_present| is_present.constant() == Some(1));
        let has_items = if is_certain {
            Scalar::bool(true)
        } else {
            self.builder.apply(Op::Any, &items.presence, Type::Bool, span)?
        };
        self.only_if(has_items, extreme, span)
    }
}
