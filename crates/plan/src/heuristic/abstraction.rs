//! An abstraction of a plan: each cell keeps some of its values, and all its others look alike.
//!
//! Operators are evaluated on abstract states, and where the outcome is in doubt, every outcome is taken. So each real
//! step has an abstract one, and each state that can be reached has an abstract state that can.

use crate::ground::{Fact, Grounded, Operator};
use cmodel_model::domain::Domain;
use cmodel_model::eval;
use cmodel_model::expr::{Expr, Node};
use cmodel_model::op::{Comparison, Op};
use cmodel_model::typed::Plan;

/// For each cell, a value that it keeps, or `None` for any of the others.
pub type AbstractState = Vec<Option<i64>>;

#[derive(Clone, Copy, PartialEq)]
pub enum Abstract {
    Known(i64),
    /// Whatever this cell holds, which is none of the values that it keeps.
    Other(usize),
    /// Any value, or none.
    Unknown,
}

pub struct Abstraction<'a> {
    plan: &'a Plan,
    grounded: &'a Grounded,
    /// For each cell.
    pub kept: Vec<Domain>,
    values: Vec<Abstract>,
    gathered: Vec<i64>,
}

impl<'a> Abstraction<'a> {
    pub fn new(plan: &'a Plan, grounded: &'a Grounded, kept: Vec<Domain>) -> Self {
        let initial = |at: u32| {
            if let Op::Const(value) = grounded.exprs[Expr(at)].op { Abstract::Known(value) } else { Abstract::Unknown }
        };
        let values = (0..grounded.exprs.size() as u32).map(initial).collect();
        Abstraction { plan, grounded, kept, values, gathered: Vec::new() }
    }

    pub fn image(&self, (cell, value): Fact) -> Option<i64> {
        self.kept[cell].contains(value).then_some(value)
    }

    pub fn may_hold(&self, facts: &[Fact], state: &AbstractState) -> bool {
        facts.iter().all(|&fact| state[fact.0] == self.image(fact))
    }

    pub fn value(&self, expr: Expr) -> Abstract {
        self.values[expr.0 as usize]
    }

    pub fn run(&mut self, schedule: &[Expr], state: &AbstractState) {
        for &expr in schedule {
            self.values[expr.0 as usize] = self.apply(&self.grounded.exprs[expr], state);
        }
    }

    /// Once the operator's schedule has been run.
    pub fn may_apply(&self, operator: &Operator) -> bool {
        operator.condition.rest.iter().all(|&expr| self.value(expr) != Abstract::Known(0))
    }

    /// What a cell may be after it is given this value.
    pub fn outcomes(&self, cell: usize, value: Abstract) -> Vec<Option<i64>> {
        let kept = &self.kept[cell];
        let domain = &self.plan.state.domains[cell];
        let possible = match value {
            Abstract::Known(value) => return vec![self.image((cell, value))],
            Abstract::Other(source) => kept.without(&self.kept[source]),
            Abstract::Unknown => kept.clone(),
        };
        possible
            .intersection(domain)
            .values()
            .map(Some)
            .chain((!domain.without(kept).is_empty()).then_some(None))
            .collect()
    }

    fn apply(&mut self, node: &Node, state: &AbstractState) -> Abstract {
        use Abstract::*;
        let args = || node.args.iter().map(|arg| self.values[arg.0 as usize]);
        match (&node.op, args().next()) {
            (&Op::Cell(cell), _) => return state[cell as usize].map_or(Other(cell as usize), Known),
            (Op::All, _) if args().any(|arg| arg == Known(0)) => return Known(0),
            (Op::Any, _) if args().any(|arg| arg == Known(1)) => return Known(1),
            (&Op::Pick { first, lazy }, Some(Known(index)))
                if lazy || !node.partial_args || args().all(|arg| arg != Unknown) =>
            {
                let picked = index.checked_sub(first).and_then(|at| args().skip(1).nth(usize::try_from(at).ok()?));
                return picked.unwrap_or(if node.boolean { Known(0) } else { Unknown });
            }
            (&Op::Compare(comparison @ (Comparison::Equal | Comparison::Unequal)), Some(first)) => {
                if let (Known(value), Other(cell)) | (Other(cell), Known(value)) = (first, self.value(node.args[1]))
                    && self.kept[cell].contains(value)
                {
                    return Known((comparison == Comparison::Unequal).into());
                }
            }
            _ => {}
        }
        self.gathered.clear();
        for arg in &node.args {
            let Known(value) = self.values[arg.0 as usize] else { return Unknown };
            self.gathered.push(value);
        }
        eval::apply(&node.op, &mut self.gathered).map_or(if node.boolean { Known(0) } else { Unknown }, Known)
    }
}
