//! Shows without a search that an expression is defined in every solution, where the constraints plainly see to that.

use super::terms::{Condition, Terms};
use cmodel_model::bounds::can_be_undefined;
use cmodel_model::expr::{Expr, Scheduler};
use cmodel_model::op::Op;
use cmodel_model::typed::Model;

/// False says nothing. The model must have an objective.
pub fn is_plainly_defined(model: &Model, expr: Expr) -> bool {
    let Some(mut terms) = Terms::new(model, 0, &[]) else { return false };
    let exprs = &model.exprs;
    let required: Vec<Expr> = terms
        .conditions
        .iter()
        .filter_map(|condition| if let Condition::Holds(own) = condition { Some(*own) } else { None })
        .collect();
    let routes: Vec<_> =
        required.iter().map(|&own| &exprs[own]).filter(|node| matches!(node.op, Op::Routes { .. })).collect();
    let mut is_defined = vec![true; exprs.size()];
    for own in Scheduler::new(exprs).schedule([expr]).into_iter().filter(|&own| exprs[own].partial) {
        let node = &exprs[own];
        let ranges: Vec<_> = node.args.iter().map(|&arg| (exprs[arg].lo, exprs[arg].hi)).collect();
        let applies = match &node.op {
            Op::Along(along, _) => {
                routes.iter().any(|routes| routes.op == Op::Routes { depot: along.depot } && routes.args == node.args)
            }
            op => !can_be_undefined(op, &ranges),
        };
        is_defined[own.0 as usize] = applies && node.args.iter().all(|arg| is_defined[arg.0 as usize])
            || terms
                .narrow_cell(own)
                .is_some_and(|cell| terms.table(own, cell).iter().all(|(_, value)| value.is_some()));
    }
    is_defined[expr.0 as usize]
}
