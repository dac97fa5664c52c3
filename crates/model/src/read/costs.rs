//! An action's cost. Without `zero_cost`, one of 0 rules the action out, which people who mean "free" don't expect.

use super::Reader;
use crate::build::Scalar;
use crate::diagnostic::{Result, error, warning};
use crate::domain::Domain;
use crate::eval::Evaluator;
use crate::expr::{Expr, Exprs};
use crate::op::Op;
use crate::typed::{Constraint, Rule, Type, Variables, labels};
use crate::yaml::Node;
use std::collections::BTreeSet;

/// Operations to spend on looking for a case in which the cost is too low.
const EFFORT: usize = 2_000_000;

/// The least cost of a step, given the value of `zero_cost`.
pub fn least(zero_cost: Option<&Node>) -> Result<i64> {
    match zero_cost {
        None => Ok(1),
        Some(node) if node.as_str().eq_ignore_ascii_case("free") => Ok(0),
        Some(node) => {
            Err(error(node.span, "`zero_cost` has one value").help("write `zero_cost: free`, or remove the key"))
        }
    }
}

impl Reader<'_> {
    /// Requires that the cost is `least` or more. `scope` is the state and the action's choices.
    pub(super) fn cost(&mut self, action: &str, node: &Node, scope: [&Variables; 2], least: i64) -> Result<Scalar> {
        let cost = self.number(node)?;
        if cost.constant().is_some() {
            self.as_integer(&Scalar { ty: Type::Int, ..cost }.into(), node.span, least, "the cost")?;
        }
        let expr = self.unroller.builder.expr(cost);
        let domains: Vec<&Domain> = scope.iter().flat_map(|variables| &variables.domains).collect();
        if let Some((value, cells)) =
            case_below(&self.unroller.builder.exprs, (expr, least), &self.unroller.builder.constraints, &domains)
        {
            let enums = &self.unroller.enums;
            let names: Vec<_> = scope.iter().flat_map(|variables| labels(&variables.items, enums)).collect();
            let show =
                |&(cell, value): &(usize, i64)| format!("{} = {}", names[cell].0, names[cell].1.show(value, enums));
            let help = match value {
                0 => "if 0 is a cost like any other, add `zero_cost: free`; if not, rule this case out under `when`",
                _ => "a cost can't be negative: add the same amount to every cost, or rule this case out under `when`",
            };
            let mut remark =
                warning(node.span, format!("this cost can be {value}, and there `{action}` does not apply")).help(help);
            remark.note = Some(format!("such as where {}", cells.iter().map(show).collect::<Vec<_>>().join(", ")));
            self.unroller.warn(*remark);
        }
        let is_enough = self.unroller.builder.within(cost, Domain::range(least, i64::MAX), node.span)?;
        let too_little = if least == 0 { "a negative cost" } else { "a cost of 0 or less" };
        let rule = Rule::implied("cost", format!("{too_little} rules out the action `{action}`"), node.span);
        self.unroller.builder.require(is_enough, &rule, "");
        Ok(cost)
    }
}

fn cells_of(exprs: &Exprs, schedule: &[Expr]) -> BTreeSet<usize> {
    let cell = |&expr: &Expr| if let Op::Cell(cell) = exprs[expr].op { Some(cell as usize) } else { None };
    schedule.iter().filter_map(cell).collect()
}

/// A cost below `least`, with the values of the cells that give it. The conditions on those cells alone must hold, so
/// that the usual zeros on a table's diagonal go unmentioned. Where there are too many cases, some are tried.
fn case_below(
    exprs: &Exprs,
    (cost, least): (Expr, i64),
    when: &[Constraint],
    domains: &[&Domain],
) -> Option<(i64, Vec<(usize, i64)>)> {
    if exprs[cost].lo >= least {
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
        let value = evaluator.value(cost).filter(|&value| value < least)?;
        let applies = conditions.iter().all(|&condition| evaluator.holds(condition));
        applies.then(|| (value, cells.iter().map(|&cell| (cell, values[cell])).collect()))
    })
}
