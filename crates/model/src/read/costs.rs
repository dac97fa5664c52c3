//! An action's cost. One of 0 or less rules the action out, which people who mean "free" don't expect.

use super::Reader;
use crate::build::Scalar;
use crate::diagnostic::{Result, warning};
use crate::domain::Domain;
use crate::eval::Evaluator;
use crate::expr::{Expr, Exprs};
use crate::op::Op;
use crate::typed::{Constraint, Rule, Type, Variables, labels};
use crate::yaml::Node;
use std::collections::BTreeSet;

/// Operations to spend on looking for a case in which the cost is not positive.
const EFFORT: usize = 2_000_000;

impl Reader<'_> {
    /// Requires that the cost is positive. `scope` is the state and the action's choices.
    pub(super) fn cost(&mut self, action: &str, node: &Node, scope: [&Variables; 2]) -> Result<Scalar> {
        let cost = self.number(node)?;
        if cost.constant().is_some() {
            self.as_integer(&Scalar { ty: Type::Int, ..cost }.into(), node.span, 1, "the cost")?;
        }
        let expr = self.unroller.builder.expr(cost);
        let domains: Vec<&Domain> = scope.iter().flat_map(|variables| &variables.domains).collect();
        if let Some((value, cells)) =
            free_case(&self.unroller.builder.exprs, expr, &self.unroller.builder.constraints, &domains)
        {
            let enums = &self.unroller.enums;
            let names: Vec<_> = scope.iter().flat_map(|variables| labels(&variables.items, enums)).collect();
            let show =
                |&(cell, value): &(usize, i64)| format!("{} = {}", names[cell].0, names[cell].1.show(value, enums));
            let mut remark =
                warning(node.span, format!("this cost can be {value}, and there `{action}` does not apply")).help(
                    "a cost must be positive: add the same amount to every cost, or rule this case out under `when`",
                );
            remark.note = Some(format!("such as where {}", cells.iter().map(show).collect::<Vec<_>>().join(", ")));
            self.unroller.warn(*remark);
        }
        let positive = self.unroller.builder.within(cost, Domain::range(1, i64::MAX), node.span)?;
        let rule = Rule::implied("cost", format!("a cost of 0 or less rules out the action `{action}`"), node.span);
        self.unroller.builder.require(positive, &rule, "");
        Ok(cost)
    }
}

fn cells_of(exprs: &Exprs, schedule: &[Expr]) -> BTreeSet<usize> {
    let cell = |&expr: &Expr| if let Op::Cell(cell) = exprs[expr].op { Some(cell as usize) } else { None };
    schedule.iter().filter_map(cell).collect()
}

/// A cost of 0 or less, with the values of the cells that give it. The conditions on those cells alone must hold, so
/// that the usual zeros on a table's diagonal go unmentioned. Where there are too many cases, some are tried.
fn free_case(exprs: &Exprs, cost: Expr, when: &[Constraint], domains: &[&Domain]) -> Option<(i64, Vec<(usize, i64)>)> {
    if exprs[cost].lo > 0 {
        return None;
    }
    let schedule_of = |roots: &[Expr]| exprs.schedule(roots.iter().copied(), &mut vec![false; exprs.size()]);
    let cells = cells_of(exprs, &schedule_of(&[cost]));
    let mut depends_on_others = vec![false; exprs.size()];
    for expr in schedule_of(&when.iter().map(|condition| condition.expr).collect::<Vec<_>>()) {
        depends_on_others[expr.0 as usize] = match exprs[expr].op {
            Op::Cell(cell) => !cells.contains(&(cell as usize)),
            _ => exprs[expr].args.iter().any(|arg| depends_on_others[arg.0 as usize]),
        };
    }
    let conditions: Vec<Expr> =
        when.iter().map(|condition| condition.expr).filter(|expr| !depends_on_others[expr.0 as usize]).collect();
    let schedule = schedule_of(&[&conditions[..], &[cost]].concat());
    let cases = cells.iter().fold(1u128, |cases, &cell| cases.saturating_mul(domains[cell].size()));
    let stride = (cases / (1 + EFFORT / schedule.len().max(1)) as u128) | 1;
    let (mut evaluator, mut values) = (Evaluator::new(exprs), vec![0; domains.len()]);
    let mut numbers = (0..).map_while(|turn: u128| turn.checked_mul(stride).filter(|&number| number < cases));
    numbers.find_map(|mut number| {
        for &cell in &cells {
            values[cell] = domains[cell].nth(number % domains[cell].size())?;
            number /= domains[cell].size();
        }
        evaluator.run(&schedule, &values);
        let value = evaluator.value(cost).filter(|&value| value <= 0)?;
        let applies = conditions.iter().all(|&condition| evaluator.holds(condition));
        applies.then(|| (value, cells.iter().map(|&cell| (cell, values[cell])).collect()))
    })
}
