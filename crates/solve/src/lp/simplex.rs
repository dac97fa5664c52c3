//! The linear program in floats, by `microlp`. Nothing that comes from here is trusted.
//!
//! A row may be broken at a high price. So the program always has a solution, and where the rows contradict each
//! other, its duals show that as well.

use super::relaxation::Relaxation;
use super::rows::{Bounds, Row};
use cmodel_work::Interrupt;
use cmodel_work::Ticks;
use microlp::{ComparisonOp, OptimizationDirection, Problem, Solution, SolveOutcome, Variable};
use std::rc::Rc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

/// A program with more rows is solved on a thread that can be left behind, since the solver can't be interrupted.
const MOST_ROWS_IN_PLACE: usize = 500;

#[derive(Clone)]
pub struct Simplex {
    solution: Solution,
    /// The columns, and then how far the inequalities are broken.
    variables: Rc<[Variable]>,
    /// For each of the solver's rows, ours. `None` for a bound on a column.
    rows: Vec<Option<usize>>,
    terms: usize,
    /// The pivots that have been paid for.
    pivots: u64,
}

fn heaviest(row: &Row) -> f64 {
    row.terms.iter().map(|term| term.1.abs()).max().unwrap_or(1) as f64
}

fn terms_of(row: &Row, variables: &[Variable]) -> Vec<(Variable, f64)> {
    row.terms.iter().map(|&(column, factor)| (variables[column], factor as f64)).collect()
}

fn solved(outcome: Result<SolveOutcome, microlp::Error>) -> Option<Solution> {
    outcome.ok()?.into_solution().ok()
}

fn solve_interruptibly(problem: Problem, interrupt: &Interrupt) -> Option<Solution> {
    let (sender, receiver) = channel();
    std::thread::Builder::new().spawn(move || sender.send(solved(problem.solve())).is_ok()).ok()?;
    loop {
        match receiver.recv_timeout(Duration::from_millis(10)) {
            Err(RecvTimeoutError::Timeout) if !interrupt.is_raised() => {}
            result => return result.ok()?,
        }
    }
}

/// Each step gives `None` if the solver fails, and adds its effort to `spent`.
impl Simplex {
    pub fn new(
        relaxation: &Relaxation,
        rows: &[usize],
        bounds: &Bounds,
        interrupt: &Interrupt,
        spent: &mut Ticks,
    ) -> Option<Simplex> {
        let mut problem = Problem::new(OptimizationDirection::Minimize);
        let mut costs = vec![0.0; bounds.len()];
        for &(column, factor) in relaxation.cost.terms.iter() {
            costs[column] = factor as f64;
        }
        let range = |column: usize| (bounds[column].0 as f64, bounds[column].1 as f64);
        let span: f64 = (0..bounds.len()).map(|column| costs[column].abs() * (range(column).1 - range(column).0)).sum();
        let price = 100.0 * span.min(100.0 * heaviest(&relaxation.cost)).max(1.0);
        let mut variables: Vec<Variable> =
            (0..bounds.len()).map(|column| problem.add_var(costs[column], range(column))).collect();
        let breach = problem.add_var(10.0 * price, (0.0, f64::INFINITY));
        variables.push(breach);
        for &at in rows {
            let row = &relaxation.rows.all[at];
            let mut terms = terms_of(row, &variables);
            if !row.is_equation {
                terms.push((breach, -heaviest(row)));
            } else if at >= relaxation.choices {
                terms.extend(
                    [1.0, -1.0].map(|sign| (problem.add_var(price, (0.0, f64::INFINITY)), sign * heaviest(row))),
                );
            }
            problem.add_constraint(
                terms,
                if row.is_equation { ComparisonOp::Eq } else { ComparisonOp::Le },
                row.most as f64,
            );
        }
        let solution = if rows.len() <= MOST_ROWS_IN_PLACE {
            solved(problem.solve())
        } else {
            solve_interruptibly(problem, interrupt)
        };
        let terms = rows.iter().map(|&at| relaxation.rows.all[at].terms.len()).sum();
        let rows = rows.iter().copied().map(Some).collect();
        let mut simplex = Simplex { solution: solution?, variables: variables.into(), rows, terms, pivots: 0 };
        *spent += 10 * simplex.size() as Ticks;
        simplex.pay(spent);
        Some(simplex)
    }

    /// In numbers that are stored.
    pub fn size(&self) -> usize {
        self.terms + 4 * (self.rows.len() + self.variables.len())
    }

    /// The positions of our rows that it has.
    pub fn own_rows(&self) -> Vec<usize> {
        self.rows.iter().flatten().copied().collect()
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    fn pay(&mut self, spent: &mut Ticks) {
        let pivots = self.solution.stats().lp_iterations;
        let per_pivot = 1000 + self.size() + 10 * self.rows.len();
        *spent += 3000 + 12 * self.size() as Ticks + pivots.saturating_sub(self.pivots) * per_pivot as Ticks;
        self.pivots = pivots;
    }

    /// An inequality, which is the relaxation's row at this position.
    pub fn with_row(mut self, at: usize, row: &Row, spent: &mut Ticks) -> Option<Simplex> {
        let mut terms = terms_of(row, &self.variables);
        terms.push((self.variables[self.variables.len() - 1], -heaviest(row)));
        self.solution =
            solved(self.solution.add_constraint(terms, ComparisonOp::Le, row.most as f64).map(|added| added.0))?;
        self.rows.push(Some(at));
        self.terms += row.terms.len();
        *spent += 12 * self.size() as Ticks;
        self.pay(spent);
        Some(self)
    }

    /// With the one of a column's bounds that its value is past.
    pub fn with_bounds(mut self, column: usize, (lo, hi): (i64, i64), spent: &mut Ticks) -> Option<Simplex> {
        let variable = self.variables[column];
        self.solution = if lo == hi {
            solved(self.solution.fix_var(variable, lo as f64))?
        } else {
            let (side, bound) =
                if self.solution[variable] < lo as f64 { (ComparisonOp::Ge, lo) } else { (ComparisonOp::Le, hi) };
            self.rows.push(None);
            *spent += 12 * self.size() as Ticks;
            solved(self.solution.add_constraint([(variable, 1.0)], side, bound as f64).map(|added| added.0))?
        };
        self.pay(spent);
        Some(self)
    }

    pub fn point(&self) -> Vec<f64> {
        self.variables[..self.variables.len() - 1].iter().map(|&variable| self.solution[variable]).collect()
    }

    /// Without the cost's constant, and with the price of what is broken.
    pub fn objective(&self) -> f64 {
        self.solution.objective()
    }

    pub fn breaks_inequalities(&self) -> bool {
        self.solution[self.variables[self.variables.len() - 1]] > 1e-6
    }

    /// Our rows that bind, each with the factor by which it is added to the cost in the proof of the bound.
    pub fn multipliers(&self) -> Vec<(usize, f64)> {
        let pairs = self.rows.iter().zip(self.solution.duals().unwrap_or_default());
        pairs.filter_map(|(&row, &dual)| Some((row?, -dual))).filter(|pair| pair.1 != 0.0).collect()
    }
}
