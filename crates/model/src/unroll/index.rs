//! Indexing and slicing, with constant or variable indices.

use super::{List, Scalar, Unroller, Value};
use crate::diagnostic::{Result, error};
use crate::op::Op;
use crate::source::Span;
use crate::syntax::{Ast, Form};
use crate::typed::Type;
use smallvec::SmallVec;

/// One index: a scalar, a list of them for a slice, or nothing for `..`.
pub(super) type Subscript = (Option<Value>, Span);

impl Unroller<'_> {
    pub(super) fn indexed(&mut self, ast: &Ast) -> Result<Value> {
        let (base, subscripts) = self.subscripts(ast)?;
        let value = self.select(base, &subscripts)?;
        self.cells_read.extend(value.origin());
        Ok(value)
    }

    /// `x[i][j]` is read as `x[i, j]`, so that a variable `i` picks cells rather than whole rows.
    fn subscripts(&mut self, ast: &Ast) -> Result<(Value, SmallVec<[Subscript; 3]>)> {
        let Form::Index(base, indices) = &ast.form else { return Ok((self.value(ast)?, SmallVec::new())) };
        let (mut base, mut subscripts) = self.subscripts(base)?;
        if subscripts.iter().any(|(index, _)| !matches!(index, Some(Value::Scalar(_)))) {
            base = self.select(base, &std::mem::take(&mut subscripts))?;
        }
        subscripts.extend(self.indices_of(indices, ast.span)?);
        Ok((base, subscripts))
    }

    /// What stands in one pair of square brackets.
    pub(super) fn indices_of(&mut self, indices: &[Option<Ast>], whole: Span) -> Result<SmallVec<[Subscript; 3]>> {
        let subscript = |index: &Option<Ast>| match index {
            Some(index) => Ok((Some(self.value(index)?), index.span)),
            None => Ok((None, whole)),
        };
        indices.iter().map(subscript).collect()
    }

    pub(super) fn select(&mut self, base: Value, subscripts: &[Subscript]) -> Result<Value> {
        let Some(((index, span), rest)) = subscripts.split_first() else { return Ok(base) };
        let Value::List(list) = base else {
            if let Value::Optional(_) | Value::Blank(_) = base {
                return Err(self.misplaced(&base, *span));
            }
            return Err(error(*span, format!("there is one index too many: this indexes {}", self.describe(&base)))
                .help("remove this index"));
        };
        if let List::Table(table) = &list
            && !table.key.is_empty()
        {
            return self.select_by_key(table, subscripts, &|row| Value::List(List::Row(table.clone(), row)));
        }
        let mut items = Vec::new();
        match index {
            Some(Value::Scalar(index)) if index.constant().is_some() => {
                let item = list.get(self.position(&list, *index, *span)?);
                return self.select(item, rest);
            }
            Some(Value::List(slice)) if !slice.is_of_decimals() => {
                for index in slice.iter() {
                    let item = list.get(self.position(&list, self.as_scalar(&index, *span)?, *span)?);
                    let item = self.select(item, rest)?;
                    self.push(&mut items, item, *span)?;
                }
            }
            Some(other) if !matches!(other, Value::Scalar(_)) => return Err(self.misplaced(other, *span)),
            _ => {
                for item in list.iter() {
                    let item = self.select(item, rest)?;
                    self.push(&mut items, item, *span)?;
                }
            }
        }
        let Some(Value::Scalar(index)) = *index else { return Ok(Value::list(items)) };
        let index = self.converted(index, list.axis().by, *span)?;
        self.check_index_type(&list, index, *span)?;
        // Rows may differ in length: a later variable index need only fit the row that is picked.
        let lazy =
            rest.iter().any(|(index, _)| matches!(index, Some(Value::Scalar(index)) if index.constant().is_none()));
        self.pick(index, &Op::Pick { first: list.axis().first, lazy }, &items, *span)
    }

    pub fn check_index_type(&self, list: &List, index: Scalar, span: Span) -> Result<()> {
        let by = list.axis().by;
        if let (Type::Enum(id), true) = (by, index.ty != by && self.is_literal(index)) {
            return Err(self.unspelt(index, id, span));
        }
        self.common_type(by, index.ty, span).map(drop).map_err(|_| {
            error(
                span,
                format!(
                    "this index is {}, but the list is indexed by {}",
                    self.describe_type(index.ty),
                    self.describe_type(by)
                ),
            )
            .help(match list {
                List::Table(_) => "to find a table's row by a column, give the table a key: `key: name`",
                _ if index.ty.is_decimal() => "an index is a whole number: round it, as in `round(x)`",
                _ => "give the enum or the range of dates in the `shape`, or write the param as a mapping from its members",
            })
        })
    }

    /// Where a constant index points, from 0.
    pub fn position(&self, list: &List, index: Scalar, span: Span) -> Result<i64> {
        let scalar = self.settled_as(index, list.axis().by);
        self.check_index_type(list, scalar, span)?;
        let index = self.as_constant(scalar, span)?;
        let first = list.axis().first;
        index.checked_sub(first).filter(|position| (0..list.size()).contains(position)).ok_or_else(|| {
            let by = list.axis().by;
            let show = |code: i64| if by.moment().is_some() { by.show(code, &self.enums) } else { code.to_string() };
            let last = first.saturating_add(list.size()).saturating_sub(1);
            let problem = format!("the index {} is out of range {}..{}", show(index), show(first), show(last));
            let fault = error(span, problem).help(match (index, first) {
                (0, 1) => "lists start at 1; narrow the loop, or guard this place: `i > 1 and x[i - 1]`",
                _ => "narrow the loop, or guard this place with a constant condition: `i < n and x[i + 1]`",
            });
            self.blame(scalar, fault)
        })
    }

    /// The option that a variable picks. Lists are picked item by item.
    pub fn pick(&mut self, index: Scalar, op: &Op, options: &[Value], span: Span) -> Result<Value> {
        self.spend(options.len(), span)?;
        let Some(model @ Value::List(first)) = options.first() else {
            let mut args = vec![index];
            for option in options {
                if let Value::List(_) = option {
                    return Err(self.shapes_differ(&options[0], option, span));
                }
                args.push(self.as_scalar(option, span)?);
            }
            self.settle(&mut args[1..], span)?;
            let ty = if options.is_empty() { Type::Int } else { self.type_of_all(&args[1..], span)? };
            return Ok(self.builder.apply(op.clone(), &args, ty, span)?.into());
        };
        let mut lists = Vec::new();
        for option in options {
            match option {
                Value::List(list) if list.size() == first.size() => lists.push(list),
                _ => return Err(self.shapes_differ(model, option, span)),
            }
        }
        let mut items = Vec::new();
        for position in 0..first.size() {
            let column: Vec<Value> = lists.iter().map(|list| list.get(position)).collect();
            let item = self.pick(index, op, &column, span)?;
            self.push(&mut items, item, span)?;
        }
        let shared_axis = lists.iter().all(|list| list.axis() == first.axis());
        Ok(if shared_axis { Value::array(first.axis(), items) } else { Value::list(items) })
    }
}
