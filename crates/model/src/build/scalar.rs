//! A typed value while a model is being built: a constant, or an expression over its variables.

use crate::expr::Expr;
use crate::typed::Type;

#[derive(Clone, Copy, Debug)]
pub struct Scalar {
    pub ty: Type,
    pub operand: Operand,
}

/// A value is constant only where no variable is written in it: `0 * x` is not.
#[derive(Clone, Copy, Debug)]
pub enum Operand {
    Const(i64),
    /// A constant that is a cell of a drawn grid.
    Drawn(i64),
    Expr(Expr),
}

impl Scalar {
    pub fn int(value: i64) -> Scalar {
        Scalar { ty: Type::Int, operand: Operand::Const(value) }
    }

    pub fn bool(value: bool) -> Scalar {
        Scalar { ty: Type::Bool, operand: Operand::Const(value.into()) }
    }

    pub fn constant(self) -> Option<i64> {
        if let Operand::Const(value) | Operand::Drawn(value) = self.operand { Some(value) } else { None }
    }
}
