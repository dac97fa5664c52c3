//! A typed value while a model is being built: a constant, or an expression over its variables.

use crate::expr::Expr;
use crate::quantity::Amount;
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
    /// A constant that is, or was worked out from, the cell of a table that starts at this offset.
    Tabled(i64, u32),
    /// A member whose text several enums have. Until its use shows which is meant, it is that of the first.
    Shared {
        position: i64,
        is_drawn: bool,
    },
    Expr(Expr),
}

impl Scalar {
    pub fn int(value: i64) -> Scalar {
        Scalar { ty: Type::Int, operand: Operand::Const(value) }
    }

    pub fn bool(value: bool) -> Scalar {
        Scalar { ty: Type::Bool, operand: Operand::Const(value.into()) }
    }

    pub fn amount(amount: Amount) -> Scalar {
        Scalar { ty: Type::Quantity(amount.quantity), operand: Operand::Const(amount.code) }
    }

    /// A constant as another, which comes from the same cell of a table if this one does.
    pub fn recoded(self, ty: Type, code: i64) -> Scalar {
        Scalar { ty, operand: self.origin().map_or(Operand::Const(code), |origin| Operand::Tabled(code, origin)) }
    }

    pub fn constant(self) -> Option<i64> {
        match self.operand {
            Operand::Const(value) | Operand::Drawn(value) | Operand::Tabled(value, _) => Some(value),
            Operand::Shared { position, .. } => Some(position),
            Operand::Expr(_) => None,
        }
    }

    /// The same value, as a cell of a drawn grid.
    pub fn drawn(self) -> Scalar {
        let operand = match self.operand {
            Operand::Const(value) => Operand::Drawn(value),
            Operand::Shared { position, .. } => Operand::Shared { position, is_drawn: true },
            other => other,
        };
        Scalar { operand, ..self }
    }

    pub fn is_drawn(self) -> bool {
        matches!(self.operand, Operand::Drawn(_) | Operand::Shared { is_drawn: true, .. })
    }

    /// The offset of the table's cell that it comes from.
    pub fn origin(self) -> Option<u32> {
        if let Operand::Tabled(_, origin) = self.operand { Some(origin) } else { None }
    }
}
