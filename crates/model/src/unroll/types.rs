//! Demands on a value's type, and what to say when it does not meet them.

use super::{List, Scalar, Unroller, Value};
use crate::diagnostic::{Diagnostic, Result, error, past_limit};
use crate::domain::Domain;
use crate::limits;
use crate::op::Op;
use crate::source::Span;
use crate::syntax::Ast;
use crate::typed::{Layout, Type};

impl Unroller<'_> {
    /// The error for a value that is neither a scalar nor a plain list, where one of those is needed.
    pub(super) fn misplaced(&self, value: &Value, span: Span) -> Box<Diagnostic> {
        match value {
            Value::Graph(_) => error(span, "a graph has no value of its own").help(
                "pass it to `loop`, `path`, `acyclic`, `connected` or `degree`, or use the Booleans that it is made of",
            ),
            Value::Wildcard => error(span, "`\"*\"` has no value of its own")
                .help("it stands for any value only in the rows of `table(xs, rows)`"),
            Value::Blank(origin) => self.blame_cell(*origin, error(span, "this cell is empty")).help(
                "fill it in; or in the model, test it with `is_blank` first, or give the table a `blank` to put there",
            ),
            Value::Unrounded(_) => error(span, "`/` and `sqrt` have a value only within `round`")
                .help("write `round(a / b, 2)`, or `a // b`, which rounds down, or multiply both sides instead"),
            Value::Optional(_) => error(span, "this list has a filter that depends on a variable, so its length is not fixed")
                .help("give it to a function such as `sum`, `count`, `all` or `max`, or move the filter into the items: `e if c else 0`"),
            Value::List(List::Range(ty, ..)) if ty.is_decimal() => error(span, "a range of decimals has no step")
                .help("give a variable one, as in `{domain: 0..7.5, step: 0.5}`, or loop over integers and multiply"),
            Value::List(_) => {
                let list = self.quote(span);
                error(span, format!("expected a single value, found {}", self.describe(value)))
                    .help(format!("operators don't apply to each item: write a comprehension, such as `all(v > 0 for v in {list})` or `[v + 1 for v in {list}]`"))
            }
            Value::Scalar(_) => error(span, format!("expected a list, found {}", self.describe(value)))
                .help("write a list `[a, b]`, a range `1..n` or an array's name"),
        }
    }

    pub fn describe_type(&self, ty: Type) -> String {
        match ty {
            Type::Int => "an integer".to_owned(),
            Type::Bool => "a Boolean".to_owned(),
            Type::Quantity(quantity) => quantity.noun().to_owned(),
            Type::Nullable(nullable) => self.describe_type(nullable.defined_type()),
            Type::Enum(_) if self.is_text(ty) => "text".to_owned(),
            Type::Enum(id) => format!("a member of `{}`", self.enums[id as usize].name),
        }
    }

    pub fn describe(&self, value: &Value) -> String {
        match value {
            Value::Scalar(scalar) => self.describe_type(scalar.ty),
            Value::List(list) => format!("a list of {}", list.size()),
            Value::Graph(_) => "a graph".to_owned(),
            Value::Wildcard => "a wildcard".to_owned(),
            Value::Blank(_) => "an empty cell".to_owned(),
            Value::Unrounded(_) => "a number that is not rounded".to_owned(),
            Value::Optional(_) => "a list whose filter depends on a variable".to_owned(),
        }
    }

    /// A constant scalar, or a short list of them, as it would be written.
    pub(super) fn show_constant(&self, value: &Value) -> Option<String> {
        match value {
            Value::Scalar(scalar) => Some(scalar.ty.show(scalar.constant()?, &self.enums)),
            Value::List(list) if list.size() <= 6 && value.rank() <= 2 || matches!(list, List::Row(..)) => {
                let items: Option<Vec<String>> = list.iter().map(|item| self.show_constant(&item)).collect();
                Some(format!("[{}]", items?.join(", ")))
            }
            Value::Blank(_) => Some("blank".to_owned()),
            Value::List(_) | Value::Graph(_) | Value::Wildcard | Value::Unrounded(_) | Value::Optional(_) => None,
        }
    }

    /// The source of a short expression, for quoting in advice.
    pub(super) fn quote(&self, span: Span) -> &str {
        Some(self.sources.text(span)).filter(|text| text.len() <= 40 && !text.contains('\n')).unwrap_or("xs")
    }

    pub fn as_scalar(&self, value: &Value, span: Span) -> Result<Scalar> {
        match value {
            Value::Scalar(scalar) => Ok(*scalar),
            _ => Err(self.misplaced(value, span)),
        }
    }

    pub fn scalar(&mut self, ast: &Ast) -> Result<Scalar> {
        let value = self.value(ast)?;
        self.as_scalar(&value, ast.span)
    }

    pub fn number(&mut self, ast: &Ast) -> Result<Scalar> {
        let scalar = self.scalar(ast)?;
        let scalar = self.spelt_number(scalar, ast.span)?;
        self.as_number(scalar, ast.span)
    }

    /// A number, a date or a time.
    pub fn magnitude(&mut self, ast: &Ast) -> Result<Scalar> {
        let scalar = self.scalar(ast)?;
        let scalar = self.spelt_number(scalar, ast.span)?;
        if scalar.ty.moment().is_some() { Ok(scalar) } else { self.as_number(scalar, ast.span) }
    }

    pub fn whole(&mut self, ast: &Ast) -> Result<Scalar> {
        let scalar = self.scalar(ast)?;
        self.as_whole(scalar, ast.span)
    }

    pub fn as_boolean(&self, scalar: Scalar, span: Span) -> Result<Scalar> {
        if scalar.ty != Type::Bool {
            let help = if self.sources.text(span).starts_with("distinct(") {
                "`distinct` counts values: to make them all differ, write `all_different`"
            } else {
                "only true and false are truth values: write a comparison, such as `x != 0`"
            };
            return Err(error(span, format!("expected a Boolean, found {}", self.describe_type(scalar.ty))).help(help));
        }
        Ok(scalar)
    }

    pub fn boolean(&mut self, ast: &Ast) -> Result<Scalar> {
        let scalar = self.scalar(ast)?;
        self.as_boolean(scalar, ast.span)
    }

    pub fn as_constant(&self, scalar: Scalar, span: Span) -> Result<i64> {
        scalar.constant().ok_or_else(|| {
            error(span, "this must be constant, but it depends on a variable")
                .help("use numbers and params here; to make a loop depend on a variable, loop over all values and write `c -> e`")
        })
    }

    pub fn as_list(&self, value: Value, span: Span) -> Result<List> {
        match value {
            Value::List(list) if !list.is_of_decimals() => Ok(list),
            _ => Err(self.misplaced(&value, span)),
        }
    }

    pub fn list(&mut self, ast: &Ast) -> Result<List> {
        let value = self.value(ast)?;
        self.as_list(value, ast.span)
    }

    /// The type that holds values of both types.
    pub fn common_type(&self, a: Type, b: Type, span: Span) -> Result<Type> {
        match (a, b) {
            _ if a == b => Ok(a),
            (Type::Int | Type::Bool, Type::Int | Type::Bool) => Ok(Type::Int),
            _ => {
                let help = match (a, b) {
                    (Type::Enum(_), _) | (_, Type::Enum(_)) => {
                        "an enum's members go only with members of the same enum"
                    }
                    _ if a.unit().is_some() && b.unit().is_some() => {
                        "round the one with the finer steps: `round(x, 1)`"
                    }
                    _ => {
                        "dates go with dates, and times with times; a date plus a time has both, and `t - 00:00` is a number"
                    }
                };
                Err(error(span, format!("these types clash: {} and {}", self.describe_type(a), self.describe_type(b)))
                    .help(help))
            }
        }
    }

    /// Demands that a value which has been settled as this type goes with it.
    pub(super) fn check_type(&self, scalar: Scalar, ty: Type, span: Span) -> Result<()> {
        match (scalar.ty, ty) {
            (_, Type::Enum(id)) if scalar.ty != ty && self.is_literal(scalar) => Err(self.unspelt(scalar, id, span)),
            _ => self.common_type(scalar.ty, ty, span).map(drop),
        }
    }

    pub fn type_of_all(&self, scalars: &[Scalar], span: Span) -> Result<Type> {
        let first = scalars.first().map_or(Type::Int, |first| first.ty);
        scalars.iter().try_fold(first, |ty, scalar| self.common_type(ty, scalar.ty, span))
    }

    pub fn flatten_into(&mut self, value: &Value, span: Span, out: &mut Vec<Scalar>) -> Result<()> {
        self.walk(value, span, 0, &mut |this, scalar| this.push(out, scalar, span))
    }

    fn walk(
        &mut self,
        value: &Value,
        span: Span,
        depth: usize,
        visit: &mut dyn FnMut(&mut Self, Scalar) -> Result<()>,
    ) -> Result<()> {
        match value {
            Value::Scalar(scalar) => visit(self, *scalar),
            Value::List(_) if depth > limits::YAML_DEPTH => {
                Err(past_limit(span, limits::YAML_DEPTH, "levels of nesting"))
            }
            Value::List(list) if !list.is_of_decimals() => {
                self.spend(1, span)?;
                list.iter().try_for_each(|item| self.walk(&item, span, depth + 1, visit))
            }
            _ => Err(self.misplaced(value, span)),
        }
    }

    pub fn flatten(&mut self, value: &Value, span: Span) -> Result<Vec<Scalar>> {
        let mut scalars = Vec::new();
        self.flatten_into(value, span, &mut scalars)?;
        Ok(scalars)
    }

    /// That every scalar in the value is true.
    pub(super) fn all_of(&mut self, value: &Value, span: Span) -> Result<Scalar> {
        if value.has_optional_items() {
            return self.of_optional(crate::builtins::Function::All, std::slice::from_ref(value), span);
        }
        let conditions = self.flatten(value, span)?;
        conditions.iter().try_for_each(|&condition| self.as_boolean(condition, span).map(drop))?;
        if let [only] = conditions[..] { Ok(only) } else { self.builder.apply(Op::All, &conditions, Type::Bool, span) }
    }

    /// A constant range, or a list of constants and ranges, as a set. The type is `None` for an empty list.
    pub fn as_domain(&mut self, list: &List, span: Span) -> Result<Option<(Domain, Option<Type>)>> {
        let mut pieces: Vec<Value> =
            if let List::Range(..) = list { vec![Value::List(list.clone())] } else { list.iter().collect() };
        if let Some(mut members) =
            pieces.iter().map(|piece| self.as_scalar(piece, span).ok()).collect::<Option<Vec<_>>>()
        {
            self.settle(&mut members, span)?;
            pieces = members.into_iter().map(Value::from).collect();
        }
        self.spend(pieces.len(), span)?;
        if let Some(blank) = pieces.iter().find(|piece| matches!(piece, Value::Blank(_))) {
            return Err(self.misplaced(blank, span));
        }
        let mut intervals = Vec::new();
        let mut common = None;
        for piece in pieces {
            let (ty, lo, hi) = match piece {
                Value::List(List::Range(ty, ..)) if ty.is_decimal() => return Err(self.misplaced(&piece, span)),
                Value::List(List::Range(ty, lo, hi)) => (ty, lo, hi),
                Value::Scalar(scalar) => match scalar.constant() {
                    Some(value) => (scalar.ty, value, value),
                    None => return Ok(None),
                },
                _ => return Ok(None),
            };
            common = Some(self.common_type(common.unwrap_or(ty), ty, span)?);
            intervals.push((lo, hi));
        }
        Ok(Some((Domain::from_intervals(intervals), common)))
    }

    /// The shape of a value that has been flattened, and so is within the limits.
    pub fn layout(value: &Value) -> Layout {
        match value {
            Value::Scalar(scalar) => Layout::Scalar(scalar.ty),
            Value::List(list) => Layout::List(list.axis(), list.iter().map(|item| Self::layout(&item)).collect()),
            _ => unreachable!("this can't be flattened"),
        }
    }

    /// The scalars of two values of one shape, in pairs.
    pub fn paired(&mut self, a: &Value, b: &Value, span: Span) -> Result<Vec<(Scalar, Scalar)>> {
        let left = self.flatten(a, span)?;
        let right = self.flatten(b, span)?;
        self.same_shape(a, b, span)?;
        left.into_iter().zip(right).map(|(a, b)| self.settled([a, b], span).map(<(_, _)>::from)).collect()
    }

    pub fn same_shape(&self, a: &Value, b: &Value, span: Span) -> Result<()> {
        match (a, b) {
            (Value::Scalar(_), Value::Scalar(_)) => Ok(()),
            (Value::List(a), Value::List(b)) if a.size() == b.size() => {
                a.iter().zip(b.iter()).try_for_each(|(a, b)| self.same_shape(&a, &b, span))
            }
            _ => Err(self.shapes_differ(a, b, span)),
        }
    }

    pub(super) fn shapes_differ(&self, a: &Value, b: &Value, span: Span) -> Box<Diagnostic> {
        error(span, format!("these shapes differ: {} and {}", self.describe(a), self.describe(b)))
            .help("give both the same shape, or go item by item with a comprehension: `[v == 0 for v in xs]`")
    }
}
