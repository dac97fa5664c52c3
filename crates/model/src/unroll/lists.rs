//! The functions that rearrange lists or sum them up. Each is written out in operations that the engines have already.

use super::{List, Scalar, Unroller, Value};
use crate::diagnostic::Result;
use crate::op::{Comparison, Op};
use crate::source::Span;
use crate::syntax::Ast;
use crate::typed::{Axis, Type};

impl Unroller<'_> {
    /// `first + ...`, where the first term is a list and no term is subtracted. `None` if another is no list.
    pub(super) fn joined(&mut self, first: &Value, rest: &[(i64, Ast)], span: Span) -> Result<Option<Value>> {
        let mut items = self.optional_items(first, span)?;
        for (_, term) in rest {
            let list @ (Value::List(_) | Value::Optional(_)) = self.value(term)? else { return Ok(None) };
            items.extend(self.optional_items(&list, span)?);
        }
        Ok(Some(Value::of_optional(items)))
    }

    /// Each item of a list, after the condition that it is present.
    pub fn optional_items(&mut self, list: &Value, span: Span) -> Result<Vec<(Scalar, Value)>> {
        if let Value::Optional(items) = list {
            self.spend(items.len(), span)?;
            return Ok(items.to_vec());
        }
        let list = self.as_list(list.clone(), span)?;
        Ok(self.items(&list, span)?.into_iter().map(|item| (Scalar::bool(true), item)).collect())
    }

    fn items(&mut self, list: &List, span: Span) -> Result<Vec<Value>> {
        self.spend(list.size() as usize, span)?;
        Ok(list.iter().collect())
    }

    pub(super) fn reversed(&mut self, ast: &Ast) -> Result<Value> {
        let list = self.list(ast)?;
        let mut items = self.items(&list, ast.span)?;
        items.reverse();
        Ok(Value::array(list.axis(), items))
    }

    pub(super) fn rotated(&mut self, ast: &Ast) -> Result<Value> {
        let list = self.list(ast)?;
        let mut items = self.items(&list, ast.span)?;
        if !items.is_empty() {
            items.rotate_left(1);
        }
        Ok(Value::array(list.axis(), items))
    }

    /// A matrix's columns as rows. A quarter turn clockwise reads each column from the bottom.
    pub(super) fn columns(&mut self, ast: &Ast, from_the_bottom: bool) -> Result<Value> {
        let (matrix, width) = self.matrix(ast)?;
        self.spend((matrix.size() as usize).saturating_mul(width), ast.span)?;
        let mut rows: Vec<List> = matrix.iter().map(|row| self.as_list(row, ast.span)).collect::<Result<_>>()?;
        if from_the_bottom {
            rows.reverse();
        }
        let column = |at: usize| Value::array(matrix.axis(), rows.iter().map(|row| row.get(at as i64)).collect());
        Ok(Value::array(rows.first().map_or(Axis::FROM_ONE, List::axis), (0..width).map(column).collect()))
    }

    /// The factors are multiplied by halves, which keeps the expression shallow.
    pub(super) fn product(&mut self, factors: &[Scalar], span: Span) -> Result<Scalar> {
        let (left, right) = match factors {
            [] => return Ok(Scalar::int(1)),
            [only] => return Ok(Scalar { ty: only.ty.of_arithmetic(), ..*only }),
            _ => factors.split_at(factors.len() / 2),
        };
        let left = self.product(left, span)?;
        let right = self.product(right, span)?;
        self.times(left, right, span)
    }

    /// How many values occur: by asking of each value whether it does, or of each item whether it is the first with its
    /// value, whichever takes fewer comparisons.
    pub(super) fn distinct(&mut self, items: &[Scalar], span: Span) -> Result<Scalar> {
        let lo = items.iter().map(|&item| self.builder.range(item).0).min().unwrap_or(0);
        let hi = items.iter().map(|&item| self.builder.range(item).1).max().unwrap_or(0);
        let mut terms = Vec::new();
        if hi.abs_diff(lo) < items.len() as u64 {
            for value in lo..=hi {
                terms.push((1, self.is_among(Scalar::int(value), items, span)?));
            }
        } else {
            terms.push((items.len() as i64, Scalar::int(1)));
            for at in 1..items.len() {
                terms.push((-1, self.is_among(items[at], &items[..at], span)?));
            }
        }
        let count = self.builder.weighted_sum(&terms, span)?;
        self.builder.undefined_with(count, items, span)
    }

    fn is_among(&mut self, value: Scalar, items: &[Scalar], span: Span) -> Result<Scalar> {
        self.spend(items.len(), span)?;
        let matches = items.iter().map(|&item| self.builder.compare(Comparison::Equal, item, value, span));
        let matches: Vec<Scalar> = matches.collect::<Result<_>>()?;
        self.builder.apply(Op::Any, &matches, Type::Bool, span)
    }

    /// Through Batcher's odd-even merge sort, a sorting network. Every output depends on every input.
    pub(super) fn sorted(&mut self, mut items: Vec<Scalar>, ty: Type, span: Span) -> Result<Value> {
        let mut merged = 1;
        while merged < items.len() {
            let mut gap = merged;
            while gap > 0 {
                self.spend(items.len(), span)?;
                for low in gap % merged..items.len() - gap {
                    let high = low + gap;
                    let is_first_of_a_pair = (low - gap % merged) % (2 * gap) < gap;
                    if is_first_of_a_pair && low / (2 * merged) == high / (2 * merged) {
                        let pair = [items[low], items[high]];
                        items[low] = self.builder.apply(Op::Min, &pair, ty, span)?;
                        items[high] = self.builder.apply(Op::Max, &pair, ty, span)?;
                    }
                }
                gap /= 2;
            }
            merged *= 2;
        }
        Ok(Value::list(items.into_iter().map(Value::from).collect()))
    }

    /// `index(xs, v)`, where `v` may be a list too.
    pub(super) fn first_place(&mut self, [list_ast, wanted_ast]: &[Ast; 2], span: Span) -> Result<Scalar> {
        let list = self.list(list_ast)?;
        let wanted = self.value(wanted_ast)?;
        let items = self.items(&list, span)?;
        let absent = list.size() + 1;
        let mut places = vec![Scalar::int(absent)];
        for (place, item) in (1..).zip(&items) {
            let is_here = self.are_equal((item, list_ast.span), (&wanted, wanted_ast.span))?;
            places.push(self.builder.weighted_sum(&[(absent, Scalar::int(1)), (place - absent, is_here)], span)?);
        }
        let first = self.builder.apply(Op::Min, &places, Type::Int, span)?;
        let is_found = self.builder.compare(Comparison::Less, first, Scalar::int(absent), span)?;
        // The only option is number 1, so false picks none.
        let place = self.builder.apply(Op::Pick { first: 1, lazy: false }, &[is_found, first], Type::Int, span)?;
        let scalars = self.flatten(&Value::List(list), span)?;
        self.builder.undefined_with(place, &scalars, span)
    }
}
