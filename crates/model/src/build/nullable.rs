//! Values that are reported although they can be undefined.

use super::{Builder, Operand, Scalar};
use crate::diagnostic::{Result, error};
use crate::op::{Comparison, Op};
use crate::source::Span;
use crate::typed::{Nullable, Type};

impl Builder {
    /// A value that is never undefined: this one, or if it can be undefined, its code as a [`Nullable`].
    pub fn or_null(&mut self, value: Scalar, span: Span) -> Result<Scalar> {
        if !self.is_partial(value) {
            return Ok(value);
        }
        let null = self.range(value).1.checked_add(1).filter(|&null| null < i64::MAX).ok_or_else(|| {
            error(span, "this can be undefined, and its values reach the limit of 64 bits")
                .help("use smaller domains, or give it a value everywhere: `a // d if d != 0 else 0`")
        })?;
        let is_defined = self.compare(Comparison::Equal, value, value, span)?;
        let args = [is_defined, Scalar::int(null), value];
        let code =
            self.apply(Op::Pick { first: 0, lazy: true }, &args, Type::Nullable(Nullable::new(value.ty, null)), span)?;
        if let Operand::Expr(expr) = code.operand {
            self.exprs.declare_total(expr);
        }
        Ok(code)
    }
}
