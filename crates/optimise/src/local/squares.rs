//! A bound on a sum of squares, the usual way to ask for fairness. If the parts have a known total, no solution is
//! better than the most even split of it. Bounds on each square alone can't see that.

use super::network::Compiler;
use super::terms::{Affine, Condition, Terms};
use cmodel_model::expr::Expr;
use cmodel_model::op::Op;
use cmodel_model::typed::Model;
use num_integer::div_floor;

/// Beyond this, products of slopes and values could leave 128 bits.
const STEEPEST: i128 = 1 << 60;

/// What is squared.
fn base(terms: &Terms, expr: Expr) -> Option<Expr> {
    let node = &terms.exprs[expr];
    (node.op == Op::Power(2) || node.op == Op::Times && node.args[0] == node.args[1]).then(|| node.args[0])
}

/// No solution has a lower cost for the objective of this rank. `None` unless that is a sum with several squares.
pub fn least_of_squares(model: &Model, rank: usize) -> Option<i128> {
    let exprs = &model.exprs;
    let objective = model.ranking.objectives[rank];
    let has_squares = || (0..exprs.size() as u32).any(|at| matches!(exprs[Expr(at)].op, Op::Power(2) | Op::Times));
    let mut terms = (!exprs[objective.expr].partial && has_squares()).then(|| Terms::new(model, rank, &[]))??;
    let cost = terms.expanded(&terms.cost);
    let (squares, others): (Vec<(Expr, i64)>, Vec<_>) =
        cost.terms.iter().partition(|&&(expr, weight)| weight > 0 && base(&terms, expr).is_some());
    let squares: Vec<(Expr, i128)> =
        squares.iter().filter_map(|&(expr, weight)| Some((base(&terms, expr)?, weight.into()))).collect();
    squares.get(1)?;
    let least_term = |&(expr, factor): &(Expr, i64)| {
        i128::from(factor) * i128::from(if factor > 0 { exprs[expr].lo } else { exprs[expr].hi })
    };
    let least_of_others = i128::from(cost.constant) + others.iter().map(least_term).sum::<i128>();
    let totals: [Affine; 2] =
        [1, -1].map(|sign| terms.affine(&Vec::from_iter(squares.iter().map(|&(base, _)| (base, sign)))));
    let conditions = terms.conditions.clone();
    let mut compiler = Compiler::new(&mut terms);
    conditions
        .iter()
        .filter(|condition| matches!(condition, Condition::Range { .. }))
        .for_each(|condition| compiler.require(condition));
    let least = compiler.least(&totals[0])?;
    let most = -compiler.least(&totals[1])?;
    // For any slope, each `weight * x * x - slope * x` has a least value, and `slope * x` adds up to a known total.
    let bound = |slope: i128| {
        let own = |&(base, weight): &(Expr, i128)| {
            let nearest = div_floor(slope + weight, 2 * weight).clamp(exprs[base].lo.into(), exprs[base].hi.into());
            weight * nearest * nearest - slope * nearest
        };
        squares.iter().map(own).sum::<i128>() + slope * if slope > 0 { least } else { most }
    };
    if least.abs().max(most.abs()) > STEEPEST {
        return None;
    }
    // The bound is concave in the slope.
    let mut slopes = -STEEPEST..STEEPEST;
    while slopes.start < slopes.end {
        let middle = div_floor(slopes.start + slopes.end, 2);
        if bound(middle) < bound(middle + 1) { slopes.start = middle + 1 } else { slopes.end = middle }
    }
    Some(least_of_others + bound(slopes.start))
}
