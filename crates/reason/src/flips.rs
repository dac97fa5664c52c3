//! Local search around a solution: changing one cell at a time shows many values not to be forced, with no solver.
//!
//! A move is judged by the checker's evaluator, on just the expressions that depend on its cell. It stands only if
//! every constraint still holds and every objective keeps its value, so each assignment on the way is a solution.

use cmodel_model::domain::Domain;
use cmodel_model::eval::Evaluator;
use cmodel_model::expr::Expr;
use cmodel_model::op::Op;
use cmodel_model::typed::Model;

/// The budget around one solution, in evaluations of the whole model.
const EVALUATIONS: usize = 200;
/// The search ends for good after so many solutions in a row around which it has found nothing.
const PATIENCE: u32 = 3;
/// All values of a domain are tried up to this size. In a larger one, only the ends and the nearest values are.
const MOST_LISTED: u128 = 16;

pub struct Flipper<'a> {
    model: &'a Model,
    evaluator: Evaluator<'a>,
    schedule: Vec<Expr>,
    /// For each cell, the expressions that read it.
    leaves: Vec<Vec<Expr>>,
    /// For each expression, those that have it as an argument.
    parents: Vec<Vec<Expr>>,
    /// For each expression: whether it is a constraint or an objective, whose value no move may change.
    is_fixed: Vec<bool>,
    /// For each expression, its value in the first solution.
    first: Vec<Option<i64>>,
    /// For each expression: whether some solution has given it another value.
    has_varied: Vec<bool>,
    /// All false between two calls of `cone`.
    is_seen: Vec<bool>,
    /// In arguments that may still be read.
    budget: usize,
    patience: u32,
}

fn other_values(domain: &Domain, value: i64) -> Vec<i64> {
    let above = value.checked_add(1).and_then(|next| domain.at_least(next));
    let below = value.checked_sub(1).and_then(|next| domain.at_most(next));
    let mut values: Vec<i64> = match domain.size() {
        ..=MOST_LISTED => domain.values().collect(),
        _ => [above, below, Some(domain.hi()), Some(domain.lo())].into_iter().flatten().collect(),
    };
    values.retain(|&other| other != value);
    values
}

impl<'a> Flipper<'a> {
    /// `first` has the cells of the solution with which all others are compared.
    pub fn new(model: &'a Model, first: &[i64]) -> Self {
        let size = model.exprs.size();
        let constraints = model.constraints.iter().map(|constraint| constraint.expr);
        let fixed = constraints.chain(model.ranking.objectives.iter().map(|objective| objective.expr));
        let mut is_fixed = vec![false; size];
        for expr in fixed.clone() {
            is_fixed[expr.0 as usize] = true;
        }
        let schedule = model.exprs.schedule(fixed.chain(model.shown_values.iter().copied()), &mut vec![false; size]);
        let mut leaves = vec![Vec::new(); first.len()];
        let mut parents = vec![Vec::new(); size];
        for &expr in &schedule {
            if let Op::Cell(cell) = model.exprs[expr].op {
                leaves[cell as usize].push(expr);
            }
            for arg in model.exprs[expr].args.iter() {
                parents[arg.0 as usize].push(expr);
            }
        }
        let mut evaluator = Evaluator::new(&model.exprs);
        evaluator.run(&schedule, first);
        Flipper {
            model,
            first: (0..size as u32).map(|expr| evaluator.value(Expr(expr))).collect(),
            evaluator,
            schedule,
            leaves,
            parents,
            is_fixed,
            has_varied: vec![false; size],
            is_seen: vec![false; size],
            budget: 0,
            patience: PATIENCE,
        }
    }

    /// Looks around the solution with these cells. It takes out of `open` the positions of the shown values that it
    /// finds to differ from the first solution's.
    pub fn explore(&mut self, mut cells: Vec<i64>, open: &mut Vec<usize>) {
        if self.patience == 0 || open.is_empty() {
            return;
        }
        self.evaluator.run(&self.schedule, &cells);
        self.budget = EVALUATIONS * self.cost(&self.schedule);
        let before = open.len();
        // Moves that are kept make room for others, as at the end of a chain of precedences. They can also take room
        // away, so each such sweep is followed by one whose moves are taken back.
        for (keeps, is_backwards) in [(false, false), (true, true), (false, false), (true, false), (false, false)] {
            for step in 0..cells.len() {
                if self.budget == 0 || open.is_empty() {
                    break;
                }
                let cell = if is_backwards { cells.len() - 1 - step } else { step };
                self.flip(&mut cells, cell, keeps);
            }
            open.retain(|&at| !self.has_varied[self.model.shown_values[at].0 as usize]);
        }
        self.patience = if open.len() < before { PATIENCE } else { self.patience - 1 };
    }

    fn cost(&self, exprs: &[Expr]) -> usize {
        exprs.iter().map(|&expr| 1 + self.model.exprs[expr].args.len()).sum()
    }

    /// The expressions that depend on a cell, in an order fit for evaluation.
    fn cone(&mut self, cell: usize) -> Vec<Expr> {
        let mut pending = self.leaves[cell].clone();
        let mut cone = Vec::new();
        while let Some(expr) = pending.pop() {
            if !std::mem::replace(&mut self.is_seen[expr.0 as usize], true) {
                cone.push(expr);
                pending.extend(&self.parents[expr.0 as usize]);
            }
        }
        for expr in cone.iter() {
            self.is_seen[expr.0 as usize] = false;
        }
        cone.sort_unstable();
        cone
    }

    /// Tries other values for a cell until one gives a solution.
    fn flip(&mut self, cells: &mut [i64], cell: usize, keeps: bool) {
        let original = cells[cell];
        let cone = self.cone(cell);
        let cost = self.cost(&cone);
        for value in other_values(&self.model.variables.domains[cell], original) {
            self.budget = self.budget.saturating_sub(cost);
            cells[cell] = value;
            self.evaluator.run(&cone, cells);
            let changed = cone.iter().filter(|&&expr| self.evaluator.value(expr) != self.first[expr.0 as usize]);
            if changed.clone().any(|expr| self.is_fixed[expr.0 as usize]) {
                continue;
            }
            for expr in changed {
                self.has_varied[expr.0 as usize] = true;
            }
            if keeps {
                return;
            }
            break;
        }
        self.budget = self.budget.saturating_sub(cost);
        cells[cell] = original;
        self.evaluator.run(&cone, cells);
    }
}
