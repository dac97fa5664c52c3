//! The loops and filters of a comprehension.

use super::{Scalar, Unroller, Value};
use crate::diagnostic::{Result, error};
use crate::op::Op;
use crate::source::Span;
use crate::syntax::{Clause, Name};
use crate::typed::Type;

/// What is called for each binding of the loop variables, with the condition under which the filters let it pass.
type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Unroller<'a>, Scalar) -> Result<()>;

impl<'a> Unroller<'a> {
    /// Calls `visit` for each binding that the filters do not rule out for certain.
    pub fn each_optional(&mut self, clauses: &[Clause], visit: Visit<'_, 'a>) -> Result<()> {
        self.each_where(Scalar::bool(true), clauses, visit)
    }

    fn each_where(&mut self, is_present: Scalar, clauses: &[Clause], visit: Visit<'_, 'a>) -> Result<()> {
        match clauses.split_first() {
            None => visit(self, is_present),
            Some((Clause::If(filter), rest)) => {
                let passes = self.boolean(filter)?;
                self.each_also_where([is_present, passes], filter.span, rest, visit)
            }
            Some((Clause::For(names, over), rest)) => {
                let list = self.value(over)?;
                let list = self.matching_rows(&list, names, rest).unwrap_or(list);
                let base = self.locals.len();
                let cells_read = self.cells_read.len();
                let mut turn = |this: &mut Self, passes: Scalar, item: Value| {
                    this.locals.truncate(base);
                    this.cells_read.truncate(cells_read);
                    this.cells_read.extend(item.origin());
                    this.spend(1, over.span)?;
                    this.unpack(names, item, over.span)?;
                    this.each_also_where([is_present, passes], over.span, rest, visit)
                        .map_err(|fault| this.at_bindings(fault))
                };
                self.depth += 1;
                let done = match list {
                    Value::Optional(items) => {
                        items.iter().try_for_each(|(passes, item)| turn(self, *passes, item.clone()))
                    }
                    list => self
                        .as_list(list, over.span)
                        .and_then(|list| list.iter().try_for_each(|item| turn(self, Scalar::bool(true), item))),
                };
                self.depth -= 1;
                self.locals.truncate(base);
                self.cells_read.truncate(cells_read);
                done
            }
        }
    }

    fn each_also_where(
        &mut self,
        conditions: [Scalar; 2],
        span: Span,
        rest: &[Clause],
        visit: Visit<'_, 'a>,
    ) -> Result<()> {
        let both = self.both(conditions, span)?;
        if both.constant() == Some(0) { Ok(()) } else { self.each_where(both, rest, visit) }
    }

    pub fn both(&mut self, [a, b]: [Scalar; 2], span: Span) -> Result<Scalar> {
        match (a.constant(), b.constant()) {
            (Some(0), _) | (_, Some(1)) => Ok(a),
            (Some(_), _) | (_, Some(_)) => Ok(b),
            (None, None) => self.builder.apply(Op::All, &[a, b], Type::Bool, span),
        }
    }

    /// `is_present -> condition`.
    pub fn where_present(&mut self, is_present: Scalar, condition: Scalar, span: Span) -> Result<Scalar> {
        if is_present.constant() == Some(1) || condition.constant() == Some(1) {
            return Ok(condition);
        }
        let is_absent = self.builder.negate(is_present, span)?;
        self.builder.apply(Op::Any, &[is_absent, condition], Type::Bool, span)
    }

    /// `value if is_present else otherwise`, for two codes of one type.
    pub fn present_or(&mut self, is_present: Scalar, value: Scalar, otherwise: i64, span: Span) -> Result<Scalar> {
        let ty = value.ty.of_arithmetic();
        match (is_present.constant(), value.constant()) {
            (Some(1), _) => Ok(value),
            (_, Some(code)) if otherwise == 0 => {
                Ok(Scalar { ty, ..self.builder.weighted_sum(&[(code, is_present)], span)? })
            }
            _ => self.builder.apply(
                Op::Pick { first: 0, lazy: true },
                &[is_present, Scalar::int(otherwise), value],
                ty,
                span,
            ),
        }
    }

    fn unpack(&mut self, names: &[(Name, Span)], item: Value, span: Span) -> Result<()> {
        match item {
            _ if names.len() == 1 => self.locals.push((names[0].0.clone(), Ok(item))),
            Value::List(parts) if parts.size() == names.len() as i64 => {
                self.locals.extend(names.iter().map(|(name, _)| name.clone()).zip(parts.iter().map(Ok)));
            }
            _ => {
                return Err(error(
                    span,
                    format!(
                        "each item must be a list of {}, to unpack, but one is {}",
                        names.len(),
                        self.describe(&item)
                    ),
                )
                .help("to loop over all pairs, write two loops: `for i in A for j in A`"));
            }
        }
        Ok(())
    }
}
