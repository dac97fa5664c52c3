//! Replaces a tangled constraint over a few small variables by clauses that list where it holds.
//!
//! Products and quotients of variables need helpers with many more values than those variables have, and every engine
//! does better without them.

use crate::flat::{Flat, Formula, Lit, Var};
use cmodel_model::domain::Domain;
use cmodel_model::eval::Evaluator;
use cmodel_model::expr::{Expr, Exprs, Scheduler};
use cmodel_model::op::Op;

/// With fewer assignments than this, the helpers are small too.
const LEAST_ASSIGNMENTS: u128 = 2000;
const MOST_ASSIGNMENTS: u128 = 100_000;
const MOST_CLAUSES: u128 = 2500;
/// How many operations may be evaluated for all constraints together.
const MOST_OPERATIONS: u128 = 10_000_000;

pub struct Tabulator<'a> {
    exprs: &'a Exprs,
    /// For each expression: whether it divides by a variable, or divides a product of variables.
    is_tangled: Vec<bool>,
    evaluator: Evaluator<'a>,
    scheduler: Scheduler<'a>,
    operations_left: u128,
}

impl<'a> Tabulator<'a> {
    /// `None` if nothing is tangled.
    pub fn new(exprs: &'a Exprs) -> Option<Self> {
        let nodes = || (0..exprs.size() as u32).map(|index| &exprs[Expr(index)]);
        nodes().find(|node| matches!(node.op, Op::Quotient | Op::Remainder))?;
        let mut has_product = Vec::new();
        let mut is_tangled = Vec::new();
        for node in nodes() {
            let is_variable = |&arg: &Expr| !matches!(exprs[arg].op, Op::Const(_));
            let below = |flags: &[bool]| node.args.iter().any(|arg| flags[arg.0 as usize]);
            let divides = matches!(node.op, Op::Quotient | Op::Remainder);
            is_tangled.push(below(&is_tangled) || divides && (is_variable(&node.args[1]) || below(&has_product)));
            has_product.push(below(&has_product) || node.op == Op::Times && node.args.iter().all(is_variable));
        }
        let evaluator = Evaluator::new(exprs);
        let scheduler = Scheduler::new(exprs);
        Some(Tabulator { exprs, is_tangled, evaluator, scheduler, operations_left: MOST_OPERATIONS })
    }

    /// One clause for each assignment to all but the widest variable. `vars` has the variable of each cell.
    pub fn clauses(&mut self, expr: Expr, flat: &Flat, vars: &[Var]) -> Option<Formula> {
        self.is_tangled[expr.0 as usize].then_some(())?;
        let schedule = self.scheduler.schedule([expr]);
        self.operations_left = self.operations_left.checked_sub(schedule.len() as u128)?;
        let cell = |&expr: &Expr| if let Op::Cell(cell) = self.exprs[expr].op { Some(cell as usize) } else { None };
        let mut cells = Vec::from_iter(schedule.iter().filter_map(cell));
        let domain = |cell: usize| flat.domain(vars[cell]);
        cells.sort_by_key(|&cell| domain(cell).size());
        let (&widest, others) = cells.split_last()?;
        let clauses = others.iter().try_fold(1u128, |product, &cell| product.checked_mul(domain(cell).size()))?;
        let assignments = clauses.checked_mul(domain(widest).size())?;
        if clauses > MOST_CLAUSES || !(LEAST_ASSIGNMENTS..=MOST_ASSIGNMENTS).contains(&assignments) {
            return None;
        }
        self.operations_left = self.operations_left.checked_sub(assignments * schedule.len() as u128)?;
        let mut values = vec![0; vars.len()];
        let mut all = Vec::new();
        for mut number in 0..clauses {
            let mut lits = Vec::new();
            for &cell in others {
                values[cell] = domain(cell).nth(number % domain(cell).size())?;
                number /= domain(cell).size();
                lits.push(Lit::equal(vars[cell], values[cell]).negated().into());
            }
            let holds = |&value: &i64| {
                values[widest] = value;
                self.evaluator.run(&schedule, &values);
                self.evaluator.holds(expr)
            };
            let allowed: Domain = domain(widest).values().filter(holds).collect();
            lits.push(Lit { var: vars[widest], values: allowed }.into());
            all.push(Formula::Any(lits));
        }
        Some(Formula::All(all))
    }
}
