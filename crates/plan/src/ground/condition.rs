//! A conjunction, split into the values that it demands of single cells and whatever else it says.

use cmodel_model::expr::{Expr, Exprs};
use cmodel_model::op::{Comparison, Op};

/// A cell of the state, and a value.
pub type Fact = (usize, i64);

#[derive(Clone, Default)]
pub struct Condition {
    /// Sorted, and at most one for a cell. Each value is within its cell's bounds.
    pub facts: Vec<Fact>,
    pub rest: Vec<Expr>,
}

impl Condition {
    /// `None` if it can never hold.
    pub fn new(exprs: &Exprs, parts: impl IntoIterator<Item = Expr>) -> Option<Condition> {
        let mut condition = Condition::default();
        let mut pending = Vec::from_iter(parts);
        while let Some(expr) = pending.pop() {
            match (&exprs[expr].op, equalities(exprs, expr)) {
                (&Op::Const(value), _) => (value != 0).then_some(())?,
                (Op::All, _) => pending.extend(&exprs[expr].args),
                (_, None) => condition.rest.push(expr),
                (_, Some(pairs)) => {
                    for (cell, number, value) in pairs {
                        (exprs[cell].lo..=exprs[cell].hi).contains(&value).then_some(())?;
                        condition.facts.push((number, value));
                    }
                }
            }
        }
        condition.facts.sort_unstable();
        condition.facts.dedup();
        condition.facts.windows(2).all(|pair| pair[0].0 != pair[1].0).then_some(condition)
    }
}

/// The cells, with their numbers and values, if the expression says no more than that they have those.
fn equalities(exprs: &Exprs, expr: Expr) -> Option<Vec<(Expr, usize, i64)>> {
    let fact = |cell: Expr, value: i64| {
        if let Op::Cell(number) = exprs[cell].op { Some((cell, number as usize, value)) } else { None }
    };
    let pair = |(&a, &b): (&Expr, &Expr)| match (&exprs[a].op, &exprs[b].op) {
        (_, &Op::Const(value)) => fact(a, value),
        (&Op::Const(value), _) => fact(b, value),
        _ => None,
    };
    let args = &exprs[expr].args;
    let single = match &exprs[expr].op {
        Op::Compare(Comparison::Equal) | Op::ListsEqual(true) => {
            return args.iter().zip(&args[args.len() / 2..]).map(pair).collect();
        }
        Op::Within(values) => fact(args[0], values.fixed()?),
        Op::Not if exprs[args[0]].op == Op::Any => {
            return exprs[args[0]].args.iter().map(|&arg| fact(arg, 0)).collect();
        }
        Op::Not => fact(args[0], 0),
        _ => fact(expr, 1),
    };
    single.map(|fact| vec![fact])
}
