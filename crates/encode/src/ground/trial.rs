//! Evaluates typed expressions under trial values of the flat variables.

use super::bindings::Bindings;
use crate::flat::Var;
use cmodel_model::domain::Domain;
use cmodel_model::eval::Evaluator;
use cmodel_model::expr::{Expr, Exprs, Scheduler};
use cmodel_model::op::Op;
use cmodel_model::typed::Model;

pub struct Trial<'a> {
    pub exprs: &'a Exprs,
    pub bindings: &'a Bindings,
    pub evaluator: Evaluator<'a>,
    pub scheduler: Scheduler<'a>,
    cells: Vec<i64>,
}

impl<'a> Trial<'a> {
    pub fn new(model: &'a Model, bindings: &'a Bindings) -> Self {
        let exprs = &model.exprs;
        let cells = vec![0; model.variables.domains.len()];
        Trial { exprs, bindings, evaluator: Evaluator::new(exprs), scheduler: Scheduler::new(exprs), cells }
    }

    /// The variable that holds an expression, if that is a cell.
    pub fn var(&self, expr: Expr) -> Option<Var> {
        if let Op::Cell(cell) = self.exprs[expr].op { Some(self.bindings.var(cell as usize)) } else { None }
    }

    /// The variables in a schedule, each once.
    pub fn vars(&self, schedule: &[Expr]) -> Vec<Var> {
        let mut vars: Vec<Var> = schedule.iter().filter_map(|&expr| self.var(expr)).collect();
        vars.sort_unstable();
        vars.dedup();
        vars
    }

    pub fn assign(&mut self, var: Var, value: i64) {
        self.bindings.assign(var, value, &mut self.cells);
    }

    pub fn run(&mut self, schedule: &[Expr]) {
        self.evaluator.run(schedule, &self.cells);
    }

    /// The values of a variable for which an expression holds, as the others stand.
    pub fn values_where(&mut self, expr: Expr, schedule: &[Expr], var: Var, domain: &Domain) -> Domain {
        let holds = |&value: &i64| {
            self.assign(var, value);
            self.run(schedule);
            self.evaluator.holds(expr)
        };
        domain.values().filter(holds).collect()
    }
}
