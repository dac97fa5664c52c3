//! A bound for a goal that is a sum: its distance, divided by the most that one step can move it.

use crate::ground::{Grounded, Operator};
use cmodel_model::expr::{Expr, Exprs, Scheduler};
use cmodel_model::memo::Memo;
use cmodel_model::op::{Comparison, Op};
use cmodel_model::typed::Plan;
use rustc_hash::FxHashMap;

/// No more parts of a goal are looked at.
const MOST_SUMS: usize = 8;

/// Both ends are included.
type Range = (i128, i128);

struct GoalSum {
    sum: Expr,
    /// The values that it has in a goal.
    target: Range,
    /// The most that one step can take from it, and add to it.
    most_change: [i128; 2],
}

pub struct GoalSums {
    sums: Vec<GoalSum>,
    memo: Memo,
}

/// The sum, or count, that a condition compares with a constant, and the values that it allows.
fn bounded_sum(exprs: &Exprs, condition: Expr) -> Option<(Expr, Range)> {
    let node = &exprs[condition];
    let constant =
        |at: usize| if let Op::Const(value) = exprs[node.args[at]].op { Some(i128::from(value)) } else { None };
    let (sum, target) = match &node.op {
        Op::Within(values) if !values.is_empty() => (node.args[0], (values.lo().into(), values.hi().into())),
        Op::Compare(comparison) => match (comparison, constant(0), constant(1)) {
            (Comparison::Equal, _, Some(value)) => (node.args[0], (value, value)),
            (Comparison::Equal, Some(value), _) => (node.args[1], (value, value)),
            (Comparison::AtMost, _, Some(most)) => (node.args[0], (i64::MIN.into(), most)),
            (Comparison::AtMost, Some(least), _) => (node.args[1], (least, i64::MAX.into())),
            (Comparison::Less, _, Some(above)) => (node.args[0], (i64::MIN.into(), above - 1)),
            (Comparison::Less, Some(below), _) => (node.args[1], (below + 1, i64::MAX.into())),
            _ => return None,
        },
        _ => return None,
    };
    (matches!(exprs[sum].op, Op::Sum(_) | Op::Count) && !exprs[sum].partial_args).then_some((sum, target))
}

/// A term of a goal's sum: its coefficient times its expression, or times whether that has the counted value.
struct Term {
    coefficient: i128,
    expr: Expr,
    counted: Option<i64>,
}

impl Term {
    /// How an operator that changes one of its cells can change it.
    fn change(&self, exprs: &Exprs, operator: &Operator) -> Range {
        let range = |expr: Expr| (exprs[expr].lo, exprs[expr].hi);
        let mut before = range(self.expr);
        let mut after = before;
        if let Op::Cell(own) = exprs[self.expr].op {
            let fact = operator.condition.facts.iter().find(|fact| fact.0 == own as usize);
            before = fact.map_or(before, |fact| (fact.1, fact.1));
            let effect = operator.effects.iter().find(|effect| effect.0 == own as usize && !exprs[effect.1].partial);
            after = effect.map_or(after, |effect| range(effect.1));
        }
        let weighed = |(lo, hi): (i64, i64)| match self.counted {
            Some(value) => (i128::from(lo == value && hi == value), i128::from(lo <= value && value <= hi)),
            None => (lo.into(), hi.into()),
        };
        let ends = [weighed(after).0 - weighed(before).1, weighed(after).1 - weighed(before).0];
        cmodel_model::bounds::hull(ends.map(|end| end.saturating_mul(self.coefficient)))
    }
}

fn terms(exprs: &Exprs, sum: Expr) -> Option<Vec<Term>> {
    let args = &exprs[sum].args;
    Some(match (&exprs[sum].op, args.first().map(|&first| &exprs[first].op)) {
        (Op::Sum(coefficients), _) => {
            let term =
                |(&coefficient, &expr): (&i64, &Expr)| Term { coefficient: coefficient.into(), expr, counted: None };
            coefficients.iter().zip(args).map(term).collect()
        }
        (_, Some(&Op::Const(value))) => {
            args[1..].iter().map(|&expr| Term { coefficient: 1, expr, counted: Some(value) }).collect()
        }
        _ => return None,
    })
}

fn most_change(grounded: &Grounded, terms: &[Term]) -> [i128; 2] {
    let exprs = &grounded.exprs;
    let mut scheduler = Scheduler::new(exprs);
    let mut terms_of_cell = FxHashMap::<usize, Vec<usize>>::default();
    for (at, term) in terms.iter().enumerate() {
        for cell in scheduler.cells([term.expr]) {
            terms_of_cell.entry(cell).or_default().push(at);
        }
    }
    let mut most = [0, 0];
    for operator in &grounded.operators {
        let mut touched: Vec<usize> =
            operator.effects.iter().filter_map(|effect| terms_of_cell.get(&effect.0)).flatten().copied().collect();
        touched.sort_unstable();
        touched.dedup();
        let changes = touched.iter().map(|&at| terms[at].change(exprs, operator));
        let total = changes.fold((0i128, 0i128), |all, one| (all.0.saturating_add(one.0), all.1.saturating_add(one.1)));
        most = [most[0].max(total.0.saturating_neg()), most[1].max(total.1)];
    }
    most
}

impl GoalSums {
    /// `parts` are those of the goal. `None` if no part is about a sum.
    pub fn new(plan: &Plan, grounded: &Grounded, parts: &[Expr]) -> Option<GoalSums> {
        let goal_sum = |(sum, target): (Expr, Range)| {
            Some(GoalSum { sum, target, most_change: most_change(grounded, &terms(&plan.exprs, sum)?) })
        };
        let bounded = parts.iter().filter_map(|&part| bounded_sum(&plan.exprs, part));
        let sums: Vec<GoalSum> = bounded.take(MOST_SUMS).filter_map(goal_sum).collect();
        (!sums.is_empty()).then(|| GoalSums { sums, memo: Memo::new(&plan.exprs) })
    }

    /// The fewest steps to a goal. `None` if no step moves some sum the way that it must go.
    pub fn steps(&mut self, plan: &Plan, state: &[i64]) -> Option<u64> {
        self.memo.forget();
        let mut steps = 0;
        for GoalSum { sum, target, most_change } in &self.sums {
            let value = i128::from(self.memo.value(&plan.exprs, *sum, state)?);
            for (distance, most) in [value - target.1, target.0 - value].into_iter().zip(most_change) {
                if distance > 0 {
                    steps = steps.max((distance - 1).checked_div(*most)? + 1);
                }
            }
        }
        Some(u64::try_from(steps).unwrap_or(u64::MAX))
    }
}
