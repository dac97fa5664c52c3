//! Evaluation on demand: an expression is worked out when it is first needed, and once for each assignment.
//!
//! `all`, `any` and a pick look at no more arguments than they must. The meaning of each operation is that of
//! [`Values`].

use crate::eval::{Values, pick};
use crate::expr::{Expr, Exprs};
use crate::op::Op;

pub struct Memo {
    values: Values,
    /// The number of the current assignment.
    epoch: u64,
    /// For each expression: the last assignment for which its value holds.
    valid_until: Vec<u64>,
}

impl Memo {
    pub fn new(exprs: &Exprs) -> Memo {
        let is_constant = |index: usize| matches!(exprs[Expr(index as u32)].op, Op::Const(_));
        let valid_until = (0..exprs.size()).map(|index| if is_constant(index) { u64::MAX } else { 0 }).collect();
        Memo { values: Values::new(exprs), epoch: 1, valid_until }
    }

    /// Must be called whenever the cells change.
    pub fn forget(&mut self) {
        self.epoch += 1;
    }

    #[inline]
    pub fn value(&mut self, exprs: &Exprs, expr: Expr, cells: &[i64]) -> Option<i64> {
        self.ensure(exprs, expr, cells);
        self.values.value(expr)
    }

    #[inline]
    pub fn holds(&mut self, exprs: &Exprs, expr: Expr, cells: &[i64]) -> bool {
        self.ensure(exprs, expr, cells);
        self.values.holds(expr)
    }

    #[inline]
    fn ensure(&mut self, exprs: &Exprs, expr: Expr, cells: &[i64]) {
        if self.valid_until[expr.0 as usize] < self.epoch {
            self.compute(exprs, expr, cells);
        }
    }

    fn compute(&mut self, exprs: &Exprs, expr: Expr, cells: &[i64]) {
        self.valid_until[expr.0 as usize] = self.epoch;
        let node = &exprs[expr];
        match node.op {
            Op::Cell(cell) => return self.values.set(expr, cells[cell as usize]),
            Op::All if !node.partial_args => {
                let all = node.args.iter().all(|&arg| self.holds(exprs, arg, cells));
                return self.values.set(expr, all.into());
            }
            Op::Any if !node.partial_args => {
                let any = node.args.iter().any(|&arg| self.holds(exprs, arg, cells));
                return self.values.set(expr, any.into());
            }
            Op::Pick { first, lazy } if lazy || !node.partial_args => {
                let index = self.value(exprs, node.args[0], cells);
                if let Some(&picked) = index.and_then(|index| pick(index, first, &node.args[1..])) {
                    self.ensure(exprs, picked, cells);
                }
            }
            _ => node.args.iter().for_each(|&arg| self.ensure(exprs, arg, cells)),
        }
        self.values.run_one(expr, node, cells);
    }
}
