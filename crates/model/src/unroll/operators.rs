//! The operators. A constant condition stops evaluation early, so that what it rules out can't be an error.

use super::{List, Scalar, Unroller, Value};
use crate::diagnostic::{Result, error};
use crate::op::{Comparison, Op};
use crate::source::Span;
use crate::syntax::{Arithmetic, Ast, Form, Relation};
use crate::typed::Type;
use smallvec::SmallVec;

impl Unroller<'_> {
    pub(super) fn signed_sum(&mut self, terms: &[(i64, Ast)], span: Span) -> Result<Scalar> {
        let terms: Result<SmallVec<[_; 4]>> =
            terms.iter().map(|(sign, term)| Ok((*sign, self.number(term)?))).collect();
        self.builder.weighted_sum(&terms?, span)
    }

    pub(super) fn arithmetic(&mut self, operator: Arithmetic, [left, right]: &[Ast; 2], span: Span) -> Result<Scalar> {
        let (a, b) = (self.number(left)?, self.number(right)?);
        let op = match (operator, a.constant(), b.constant()) {
            (Arithmetic::Times, Some(factor), _) => return self.builder.weighted_sum(&[(factor, b)], span),
            (Arithmetic::Times, _, Some(factor)) => return self.builder.weighted_sum(&[(factor, a)], span),
            (Arithmetic::Times, ..) => Op::Times,
            (Arithmetic::Power, ..) => {
                let exponent = self.as_constant(b, right.span)?;
                if exponent < 0 {
                    return Err(
                        error(right.span, format!("the exponent is {exponent}")).help("write an exponent of 0 or more")
                    );
                }
                // Past 64 only -1, 0 and 1 have powers that fit, and only the parity matters.
                let exponent = exponent.min(64 + exponent % 2) as u32;
                return self.builder.apply(Op::Power(exponent), &[a], Type::Int, span);
            }
            (_, _, Some(0)) => {
                return Err(error(right.span, "division by zero")
                    .help("rule this case out first: `d != 0 and ...`, or a filter `if d != 0`"));
            }
            (Arithmetic::Quotient, ..) => Op::Quotient,
            (Arithmetic::Remainder, ..) => Op::Remainder,
        };
        self.builder.apply(op, &[a, b], Type::Int, span)
    }

    pub(super) fn range(&mut self, [lo, hi]: &[Ast; 2]) -> Result<Value> {
        let (first, last) = (self.scalar(lo)?, self.scalar(hi)?);
        let ty = self.common_type(first.ty, last.ty, lo.span.to(hi.span))?;
        let ty = if ty == Type::Bool { Type::Int } else { ty };
        Ok(Value::List(List::Range(ty, self.as_constant(first, lo.span)?, self.as_constant(last, hi.span)?)))
    }

    pub(super) fn conditional(&mut self, [condition, then, otherwise]: &[Ast; 3], span: Span) -> Result<Value> {
        let condition = self.boolean(condition)?;
        match condition.constant() {
            Some(0) => self.value(otherwise),
            Some(_) => self.value(then),
            None => {
                let (then, otherwise) = (self.value(then)?, self.value(otherwise)?);
                self.pick(condition, &Op::Pick { first: 0, lazy: true }, &[otherwise, then], span)
            }
        }
    }

    pub(super) fn logic(&mut self, ast: &Ast) -> Result<Scalar> {
        match &ast.form {
            Form::Not(operand) => {
                let operand = self.boolean(operand)?;
                self.builder.negate(operand, ast.span)
            }
            Form::Equivalent(pair) => {
                let (a, b) = (self.boolean(&pair[0])?, self.boolean(&pair[1])?);
                self.builder.compare(Comparison::Equal, a, b, ast.span)
            }
            Form::Implies(pair) => self.connect(true, 2, ast.span, |this, position| {
                let operand = this.boolean(&pair[position])?;
                if position == 0 { this.builder.negate(operand, ast.span) } else { Ok(operand) }
            }),
            _ => {
                let operands = ast.children();
                self.connect(matches!(ast.form, Form::Or(_)), operands.len(), ast.span, |this, position| {
                    this.boolean(operands[position])
                })
            }
        }
    }

    /// `or` (if `decisive` is true) or `and` of `count` operands, up to the first constant that decides it.
    fn connect(
        &mut self,
        decisive: bool,
        count: usize,
        span: Span,
        mut operand: impl FnMut(&mut Self, usize) -> Result<Scalar>,
    ) -> Result<Scalar> {
        let mut operands: SmallVec<[Scalar; 4]> = SmallVec::new();
        for position in 0..count {
            let next = operand(self, position)?;
            if next.constant() != Some((!decisive).into()) {
                operands.push(next);
            }
            if next.constant() == Some(decisive.into()) {
                break;
            }
        }
        if let [only] = operands[..] {
            Ok(only)
        } else {
            self.builder.apply(if decisive { Op::Any } else { Op::All }, &operands, Type::Bool, span)
        }
    }

    pub(super) fn comparisons(&mut self, first: &Ast, links: &[(Relation, Ast)], span: Span) -> Result<Scalar> {
        let (mut left, mut left_span) = (self.value(first)?, first.span);
        self.connect(false, links.len(), span, |this, position| {
            let (relation, right_ast) = &links[position];
            let span = left_span.to(right_ast.span);
            if let (Relation::In | Relation::NotIn, Form::Range(ends), true) =
                (relation, &right_ast.form, position + 1 == links.len())
            {
                let inside = this.between(this.as_scalar(&left, left_span)?, ends, span)?;
                return if *relation == Relation::In { Ok(inside) } else { this.builder.negate(inside, span) };
            }
            let right = this.value(right_ast)?;
            let result = this.relate(*relation, (&left, left_span), (&right, right_ast.span))?;
            (left, left_span) = (right, right_ast.span);
            Ok(result)
        })
    }

    /// `x in lo..hi`, where the ends may be variables too.
    fn between(&mut self, x: Scalar, ends: &[Ast; 2], span: Span) -> Result<Scalar> {
        let (lo, hi) = (self.scalar(&ends[0])?, self.scalar(&ends[1])?);
        self.type_of_all(&[lo, x, hi], span)?;
        match (lo.constant(), hi.constant()) {
            (Some(lo), Some(hi)) => self.builder.within(x, crate::domain::Domain::range(lo, hi), span),
            _ => self.builder.apply(Op::Increasing, &[lo, x, hi], Type::Bool, span),
        }
    }

    fn relate(&mut self, relation: Relation, left: (&Value, Span), right: (&Value, Span)) -> Result<Scalar> {
        let span = left.1.to(right.1);
        let (comparison, swap) = match relation {
            Relation::In | Relation::NotIn => {
                let list = self.as_list(right.0.clone(), right.1)?;
                let inside = self.member(left.0, &list, span)?;
                return if relation == Relation::In { Ok(inside) } else { self.builder.negate(inside, span) };
            }
            Relation::Equal | Relation::Unequal if matches!((left.0, right.0), (Value::List(_), Value::List(_))) => {
                return self.lists_equal(left.0, right.0, relation == Relation::Equal, span);
            }
            Relation::Equal => (Comparison::Equal, false),
            Relation::Unequal => (Comparison::Unequal, false),
            Relation::Less => (Comparison::Less, false),
            Relation::AtMost => (Comparison::AtMost, false),
            Relation::Greater => (Comparison::Less, true),
            Relation::AtLeast => (Comparison::AtMost, true),
        };
        let (a, b) = (self.as_scalar(left.0, left.1)?, self.as_scalar(right.0, right.1)?);
        if let Err(clash) = self.common_type(a.ty, b.ty, span) {
            // A drawn grid mixes enum members with the 0 of its empty cells, and filters must tell them apart.
            let constants = a.constant().is_some() && b.constant().is_some();
            let mixed_grid = constants && (a.ty == Type::Int || b.ty == Type::Int);
            return if mixed_grid && matches!(relation, Relation::Equal | Relation::Unequal) {
                self.warn_of_mixed_comparison(a, b, span);
                Ok(Scalar::bool(relation == Relation::Unequal))
            } else {
                Err(clash)
            };
        }
        if swap { self.builder.compare(comparison, b, a, span) } else { self.builder.compare(comparison, a, b, span) }
    }

    fn lists_equal(&mut self, a: &Value, b: &Value, wanted: bool, span: Span) -> Result<Scalar> {
        let pairs = self.paired(a, b, span)?;
        pairs.iter().try_for_each(|(a, b)| self.common_type(a.ty, b.ty, span).map(drop))?;
        let args: Vec<Scalar> = pairs.iter().map(|pair| pair.0).chain(pairs.iter().map(|pair| pair.1)).collect();
        self.builder.apply(Op::ListsEqual(wanted), &args, Type::Bool, span)
    }

    fn member(&mut self, item: &Value, list: &List, span: Span) -> Result<Scalar> {
        let Value::Scalar(x) = *item else {
            let mut matches = Vec::new();
            for row in list.iter() {
                let same = self.lists_equal(item, &row, true, span)?;
                self.push(&mut matches, same, span)?;
            }
            // One undefined value anywhere makes the whole test false.
            let all = Value::List(list.clone());
            let (some, defined) =
                (self.builder.apply(Op::Any, &matches, Type::Bool, span)?, self.lists_equal(&all, &all, true, span)?);
            return self.builder.apply(Op::All, &[some, defined], Type::Bool, span);
        };
        if let Some((domain, ty)) = self.as_domain(list, span)? {
            self.common_type(x.ty, ty.unwrap_or(x.ty), span)?;
            return self.builder.within(x, domain, span);
        }
        let mut args = vec![x];
        self.flatten_into(&Value::List(list.clone()), span, &mut args)?;
        self.type_of_all(&args, span)?;
        self.builder.apply(Op::OneOf, &args, Type::Bool, span)
    }
}
