//! The operators. A constant condition stops evaluation early, so that what it rules out can't be an error.

use super::{Binding, List, Scalar, Unroller, Value};
use crate::diagnostic::{Result, error};
use crate::op::{Comparison, Op};
use crate::source::Span;
use crate::syntax::{Arithmetic, Ast, Form, Relation};
use crate::typed::Type;
use smallvec::SmallVec;

impl Unroller<'_> {
    /// A sum of numbers, dates and times, or lists joined into one.
    pub(super) fn signed_sum(&mut self, terms: &[(i64, Ast)], span: Span) -> Result<Value> {
        let mut scalars: SmallVec<[(i64, Scalar); 4]> = SmallVec::new();
        let mut unrounded = Vec::new();
        for (position, (sign, term)) in terms.iter().enumerate() {
            let value = self.value(term)?;
            if matches!(value, Value::List(_) | Value::Optional(_))
                && position == 0
                && terms.iter().all(|term| term.0 == 1)
                && let Some(joined) = self.joined(&value, &terms[1..], span)?
            {
                return Ok(joined);
            }
            match value {
                Value::Unrounded(_) => unrounded.push((*sign, value)),
                _ => scalars.push((*sign, self.as_operand(&value, term, span)?)),
            }
        }
        if let ([(sign, only)], []) = (&unrounded[..], &scalars[..]) {
            return self.unrounded_product([&Scalar::int(*sign).into(), only], false, span);
        } else if !unrounded.is_empty() {
            unrounded.extend(scalars.iter().map(|&(sign, scalar)| (sign, scalar.into())));
            return self.add_unrounded(&unrounded, span);
        }
        self.add_any(&scalars, span).map(Value::from)
    }

    /// The sum of numbers, dates and times with their signs.
    pub fn add_any(&mut self, terms: &[(i64, Scalar)], span: Span) -> Result<Scalar> {
        let has_moments = terms.iter().any(|(_, term)| term.ty.moment().is_some());
        if has_moments { self.add_moments(terms, span) } else { self.add(terms, span) }
    }

    /// A number, a date or a time within an arithmetic expression.
    fn as_operand(&mut self, value: &Value, ast: &Ast, whole: Span) -> Result<Scalar> {
        match self.as_scalar(value, ast.span) {
            Err(fault) if matches!(value, Value::List(_)) => Err(fault.help(self.item_by_item(ast.span, whole))),
            scalar => {
                let scalar = self.spelt_number(scalar?, ast.span)?;
                if scalar.ty.moment().is_some() { Ok(scalar) } else { self.as_number(scalar, ast.span) }
            }
        }
    }

    /// Advice that spells out arithmetic on whole lists as a comprehension.
    fn item_by_item(&self, list: Span, whole: Span) -> String {
        let is_list = |word: &str| matches!(self.binding(word), Some(Binding::Value(Value::List(_))));
        let text = Some(self.sources.text(whole)).filter(|text| text.len() <= 60 && !text.contains(['[', '(', '\n']));
        let words = text.unwrap_or("").split_inclusive(|c: char| !unicode_ident::is_xid_continue(c));
        let indexed = |piece: &str| {
            let (word, rest) =
                piece.split_at(piece.find(|c| !unicode_ident::is_xid_continue(c)).unwrap_or(piece.len()));
            if is_list(word) { format!("{word}[i]{rest}") } else { piece.to_owned() }
        };
        let body = words.map(indexed).collect::<String>();
        let list = self.quote(list);
        let body = if body.contains("[i]") { body } else { format!("{list}[i] + 1") };
        format!(
            "arithmetic doesn't apply to each item: write a comprehension, such as `[{body} for i in 1..len({list})]`"
        )
    }

    /// `base ** exponent` for an exponent that is a variable: it picks one of the powers, or none if it is negative.
    fn variable_power(&mut self, base: Scalar, mut exponent: Scalar, span: Span) -> Result<Scalar> {
        let mut most = self.builder.range(exponent).1.max(0);
        if most > 64 && matches!(self.builder.range(base), (-1.., ..=1)) {
            // Only the sign and the parity matter.
            let parity = self.builder.apply(Op::Remainder, &[exponent, Scalar::int(2)], Type::Int, span)?;
            let cap = self.builder.weighted_sum(&[(1, parity), (1, Scalar::int(2))], span)?;
            exponent = self.builder.apply(Op::Min, &[exponent, cap], Type::Int, span)?;
            most = 3;
        }
        let mut args = vec![exponent];
        for power in 0..=most.min(64) as u32 {
            args.push(self.builder.apply(Op::Power(power), &[base], Type::Int, span)?);
        }
        self.builder.apply(Op::Pick { first: 0, lazy: false }, &args, Type::Int, span)
    }

    fn power(&mut self, base: Scalar, exponent: Scalar, [of_base, of_exponent]: [Span; 2]) -> Result<Scalar> {
        let span = of_base.to(of_exponent);
        let exponent = self.as_whole(exponent, of_exponent)?;
        match exponent.constant() {
            None => {
                let base = self.as_whole(base, of_base)?;
                self.variable_power(base, exponent, span)
            }
            Some(exponent @ ..0) => {
                Err(error(of_exponent, format!("the exponent is {exponent}")).help("write an exponent of 0 or more"))
            }
            Some(exponent) => {
                // Past 64 only -1, 0 and 1 have powers that fit, and only the parity matters.
                let exponent = exponent.min(64 + exponent % 2) as u32;
                if base.ty.is_decimal() && exponent > 0 {
                    return self.product(&vec![base; exponent as usize], span);
                }
                self.builder.apply(Op::Power(exponent), &[base], Type::Int, span)
            }
        }
    }

    pub(super) fn arithmetic(&mut self, operator: Arithmetic, [left, right]: &[Ast; 2], span: Span) -> Result<Value> {
        let a = self.value(left)?;
        let b = self.value(right)?;
        let is_unrounded = matches!((&a, &b), (Value::Unrounded(_), _) | (_, Value::Unrounded(_)));
        if operator == Arithmetic::Ratio || operator == Arithmetic::Times && is_unrounded {
            return self.unrounded_product([&a, &b], operator == Arithmetic::Ratio, span);
        }
        let a = self.as_operand(&a, left, span).and_then(|a| self.as_number(a, left.span))?;
        let b = self.as_operand(&b, right, span).and_then(|b| self.as_number(b, right.span))?;
        let result = match operator {
            Arithmetic::Times => self.times(a, b, span),
            Arithmetic::Power => self.power(a, b, [left.span, right.span]),
            _ if b.constant() == Some(0) => {
                let fault = error(right.span, "division by zero");
                Err(self.blame(b, fault.help("rule this case out first: `d != 0 and ...`, or a filter `if d != 0`")))
            }
            Arithmetic::Quotient | Arithmetic::Ratio => self.divided(Op::Quotient, [a, b], span),
            Arithmetic::Remainder => self.divided(Op::Remainder, [a, b], span),
        };
        result.map(Value::from)
    }

    pub(super) fn range(&mut self, [lo, hi]: &[Ast; 2]) -> Result<Value> {
        let ends = [self.scalar(lo)?, self.scalar(hi)?];
        let [first, last] = self.settled_for_order(ends, lo.span.to(hi.span))?;
        let ty = self.common_type(first.ty, last.ty, lo.span.to(hi.span))?.of_arithmetic();
        // Decimals that are whole make a range of integers.
        let ty = if ty.unit().is_some_and(|unit| unit.is_whole()) { Type::Int } else { ty };
        let [first, last] = [first, last].map(|end| self.settled_as(end, ty));
        Ok(Value::List(List::Range(ty, self.as_constant(first, lo.span)?, self.as_constant(last, hi.span)?)))
    }

    pub(super) fn conditional(&mut self, [condition, then, otherwise]: &[Ast; 3], span: Span) -> Result<Value> {
        let condition = self.boolean(condition)?;
        match condition.constant() {
            Some(0) => self.value(otherwise),
            Some(_) => self.value(then),
            None => {
                let then = self.value(then)?;
                let otherwise = self.value(otherwise)?;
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
                let a = self.boolean(&pair[0])?;
                let b = self.boolean(&pair[1])?;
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
        let mut left = self.value(first)?;
        let mut left_span = first.span;
        self.connect(false, links.len(), span, |this, position| {
            let (relation, right_ast) = &links[position];
            let span = left_span.to(right_ast.span);
            if let (Relation::In | Relation::NotIn, Form::Range(ends), true) =
                (relation, &right_ast.form, position + 1 == links.len())
            {
                let x = this.as_scalar(&left, left_span)?;
                let ends = [this.scalar(&ends[0])?, this.scalar(&ends[1])?];
                let inside = this.between(x, ends, span)?;
                return if *relation == Relation::In { Ok(inside) } else { this.builder.negate(inside, span) };
            }
            let right = this.value(right_ast)?;
            let result = this.relate(*relation, (&left, left_span), (&right, right_ast.span))?;
            left = right;
            left_span = right_ast.span;
            Ok(result)
        })
    }

    /// `x in lo..hi`, where the ends may be variables too.
    fn between(&mut self, x: Scalar, [lo, hi]: [Scalar; 2], span: Span) -> Result<Scalar> {
        let [lo, x, hi] = self.settled_for_order([lo, x, hi], span)?;
        self.type_of_all(&[lo, x, hi], span)?;
        match (lo.constant(), hi.constant()) {
            (Some(lo), Some(hi)) => self.builder.within(x, crate::domain::Domain::range(lo, hi), span),
            _ => self.builder.apply(Op::Increasing, &[lo, x, hi], Type::Bool, span),
        }
    }

    pub(super) fn are_equal(&mut self, left: (&Value, Span), right: (&Value, Span)) -> Result<Scalar> {
        self.relate(Relation::Equal, left, right)
    }

    fn relate(&mut self, relation: Relation, left: (&Value, Span), right: (&Value, Span)) -> Result<Scalar> {
        let span = left.1.to(right.1);
        let (comparison, swap) = match relation {
            Relation::In | Relation::NotIn => {
                let inside = match right.0 {
                    Value::List(List::Table(table)) if !table.key.is_empty() => self.has_key(table, left.0, left.1)?,
                    Value::List(list) => self.is_in(left.0, list, span)?,
                    list @ Value::Optional(_) => {
                        let x = self.as_scalar(left.0, left.1)?;
                        let count = self.count_optional(list, x, span)?;
                        self.builder.compare(Comparison::Less, Scalar::int(0), count, span)?
                    }
                    other => return Err(self.misplaced(other, right.1)),
                };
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
        let sides = [self.as_scalar(left.0, left.1)?, self.as_scalar(right.0, right.1)?];
        let is_equality = matches!(relation, Relation::Equal | Relation::Unequal);
        if is_equality && let Some(are_equal) = self.equal_in_mixed_grid(sides) {
            return Ok(Scalar::bool(are_equal == (relation == Relation::Equal)));
        }
        let [a, b] = if is_equality { self.settled(sides, span)? } else { self.settled_for_order(sides, span)? };
        self.common_type(a.ty, b.ty, span)?;
        if swap { self.builder.compare(comparison, b, a, span) } else { self.builder.compare(comparison, a, b, span) }
    }

    /// A drawn grid mixes members with integers, such as the 0 of its empty cells, and filters must tell them apart.
    /// `None` unless these are a constant member and a constant integer, of which one is such a cell.
    fn equal_in_mixed_grid(&self, [a, b]: [Scalar; 2]) -> Option<bool> {
        let (member, integer) = match (a.ty, b.ty) {
            (Type::Enum(_), Type::Int) => (a, b),
            (Type::Int, Type::Enum(_)) => (b, a),
            _ => return None,
        };
        let number = integer.constant()?;
        let applies = member.constant().is_some() && (a.is_drawn() || b.is_drawn());
        applies.then(|| self.respelt(member, Type::Int).and_then(Scalar::constant) == Some(number))
    }

    fn lists_equal(&mut self, a: &Value, b: &Value, wanted: bool, span: Span) -> Result<Scalar> {
        let pairs = self.paired(a, b, span)?;
        pairs.iter().try_for_each(|(a, b)| self.common_type(a.ty, b.ty, span).map(drop))?;
        let args: Vec<Scalar> = pairs.iter().map(|pair| pair.0).chain(pairs.iter().map(|pair| pair.1)).collect();
        self.builder.apply(Op::ListsEqual(wanted), &args, Type::Bool, span)
    }

    /// `item in list` for an item that is a list. Constant rows make a table.
    fn is_a_row_of(&mut self, item: &Value, list: &List, span: Span) -> Result<Scalar> {
        let scalars = self.flatten(item, span)?;
        let is_word = item.rank() == 1 && scalars.iter().all(|scalar| matches!(scalar.ty, Type::Enum(_)));
        let mut table = Vec::new();
        let mut matches = Vec::new();
        for row in list.iter() {
            self.spend(1, span)?;
            // A list of words has several lengths, whereas in a list of numbers that is a slip.
            if is_word && row.rank() == 1 && self.flatten(&row, span)?.len() != scalars.len() {
                continue;
            }
            let pairs = self.paired(item, &row, span)?;
            let constant = |(pair, own): (&(Scalar, Scalar), &Scalar)| {
                let value = self.settled_as(pair.1, own.ty);
                value
                    .constant()
                    .filter(|_| value.ty == own.ty && own.constant() == self.settled_as(pair.0, own.ty).constant())
            };
            match pairs.iter().zip(&scalars).map(constant).collect::<Option<Vec<i64>>>() {
                Some(values) => table.push(values),
                None => matches.push(self.lists_equal(item, &row, true, span)?),
            }
        }
        let in_table = self.builder.apply(Op::Table(table.into()), &scalars, Type::Bool, span)?;
        let all = Value::List(list.clone());
        let defined = self.lists_equal(&all, &all, true, span)?;
        if matches.is_empty() && defined.constant() == Some(1) {
            return Ok(in_table);
        }
        // One undefined value anywhere makes the whole test false.
        matches.push(in_table);
        let some = self.builder.apply(Op::Any, &matches, Type::Bool, span)?;
        self.builder.apply(Op::All, &[some, defined], Type::Bool, span)
    }

    /// `x in list`, where the list is or holds a range, and there are decimals. `None` otherwise.
    fn is_among_decimals(&mut self, x: Scalar, list: &List, span: Span) -> Result<Option<Scalar>> {
        let pieces: Vec<Value> = match list {
            List::Range(..) => vec![Value::List(list.clone())],
            _ if list.iter().any(|piece| matches!(piece, Value::List(List::Range(..)))) => list.iter().collect(),
            _ => return Ok(None),
        };
        let is_decimal = |piece: &Value| match piece {
            Value::Scalar(Scalar { ty, .. }) | Value::List(List::Range(ty, ..)) => ty.is_decimal(),
            _ => false,
        };
        if !x.ty.is_decimal() && !pieces.iter().any(is_decimal) {
            return Ok(None);
        }
        let mut tests = Vec::new();
        for piece in pieces {
            let ends = match piece {
                Value::List(List::Range(ty, lo, hi)) => [lo, hi].map(|end| Scalar { ty, ..Scalar::int(end) }),
                _ => [self.as_scalar(&piece, span)?; 2],
            };
            tests.push(self.between(x, ends, span)?);
        }
        self.builder.apply(Op::Any, &tests, Type::Bool, span).map(Some)
    }

    fn is_in(&mut self, item: &Value, list: &List, span: Span) -> Result<Scalar> {
        if let Value::List(_) = item {
            return self.is_a_row_of(item, list, span);
        }
        let x = self.as_scalar(item, span)?;
        if let Some(inside) = self.is_among_decimals(x, list, span)? {
            return Ok(inside);
        }
        let (x, list) = self.settled_with_items(x, list, span)?;
        let list = &list;
        if let Some((domain, ty)) = self.as_domain(list, span)? {
            let ty = ty.unwrap_or(x.ty);
            let x = self.converted(x, ty, span)?;
            self.check_type(x, ty, span)?;
            return self.builder.within(x, domain, span);
        }
        let mut args = vec![x];
        self.flatten_into(&Value::List(list.clone()), span, &mut args)?;
        self.type_of_all(&args, span)?;
        self.builder.apply(Op::OneOf, &args, Type::Bool, span)
    }
}
