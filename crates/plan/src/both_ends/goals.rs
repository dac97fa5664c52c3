//! Lists the states that meet the goal, where they are few.
//!
//! Cells that only ever swap values keep the same values among them, so "in rising order" has one such state, though
//! it has very many among all assignments.

use super::turns::Turn;
use crate::ground::Condition;
use crate::moves::Lookahead;
use cmodel_model::eval::Evaluator;
use cmodel_model::expr::{Expr, Scheduler};
use cmodel_model::graph::DisjointSets;
use cmodel_model::typed::Plan;
use std::collections::{BTreeMap, BTreeSet};

const MOST_GOALS: usize = 10_000;
/// How many expressions may be looked at in all.
const MOST_OPERATIONS: usize = 20_000_000;
/// The search is as deep as the state is long.
const MOST_CELLS: usize = 500;

/// All goal states that can be reached, and perhaps others. `None` if they are too many, or too hard to find.
pub fn goals(plan: &Plan, turns: &[Turn]) -> Option<Vec<Vec<i64>>> {
    let cells = plan.start.len();
    (cells <= MOST_CELLS).then_some(())?;
    let Some(condition) = Condition::new(&plan.exprs, plan.goal.iter().map(|goal| goal.expr)) else {
        return Some(Vec::new());
    };
    let schedule = Scheduler::new(&plan.exprs).schedule(condition.rest.iter().copied());
    let mut lookahead = Lookahead::new(&plan.exprs, 0);
    lookahead.add_action(cells, &schedule, &condition.rest);
    let (pools, stocks) = stocks(plan, turns);
    let evaluator = Evaluator::new(&plan.exprs);
    let mut search = Search {
        plan,
        condition,
        schedule,
        lookahead,
        evaluator,
        pools,
        stocks,
        state: plan.start.clone(),
        found: Vec::new(),
        operations_left: MOST_OPERATIONS,
    };
    search.extend(0)?;
    if keeps_parity(plan, turns) {
        search.found.retain(|goal| is_odd(goal) == is_odd(&plan.start));
    }
    Some(search.found)
}

/// Whether all turns are even permutations of values that are all different. Then no odd one is ever reached.
fn keeps_parity(plan: &Plan, turns: &[Turn]) -> bool {
    let is_even = |turn: &Turn| {
        let mut sources = Vec::from_iter(0..plan.start.len() as i64);
        for transfer in &turn.0 {
            sources[transfer.to] = transfer.from as i64;
        }
        turn.0.iter().all(|transfer| transfer.change.is_none()) && !is_odd(&sources)
    };
    BTreeSet::from_iter(&plan.start).len() == plan.start.len() && turns.iter().all(is_even)
}

/// Whether an odd number of pairs are out of order.
fn is_odd(values: &[i64]) -> bool {
    let inversions = (0..values.len()).map(|at| values[..at].iter().filter(|&&earlier| earlier > values[at]).count());
    inversions.sum::<usize>() % 2 == 1
}

/// How often each value occurs among some cells.
type Stock = BTreeMap<i64, usize>;

/// For each cell: the first of those with which it trades values. And for each such first cell: the values that they
/// hold among them, unless some turn changes one.
fn stocks(plan: &Plan, turns: &[Turn]) -> (Vec<usize>, Vec<Option<Stock>>) {
    let transfers = || turns.iter().flat_map(|turn| &turn.0);
    let mut sets = DisjointSets::new(plan.start.len());
    for transfer in transfers() {
        sets.join(transfer.from, transfer.to);
    }
    let pools: Vec<usize> = (0..plan.start.len()).map(|cell| sets.find(cell)).collect();
    let mut stocks = vec![Some(Stock::new()); pools.len()];
    for transfer in transfers().filter(|transfer| transfer.change.is_some()) {
        stocks[pools[transfer.to]] = None;
    }
    for (&pool, &value) in pools.iter().zip(&plan.start) {
        if let Some(stock) = &mut stocks[pool] {
            *stock.entry(value).or_default() += 1;
        }
    }
    (pools, stocks)
}

struct Search<'a> {
    plan: &'a Plan,
    condition: Condition,
    schedule: Vec<Expr>,
    lookahead: Lookahead<'a>,
    evaluator: Evaluator<'a>,
    pools: Vec<usize>,
    /// What is left for the cells that have no value yet.
    stocks: Vec<Option<Stock>>,
    state: Vec<i64>,
    found: Vec<Vec<i64>>,
    operations_left: usize,
}

impl Search<'_> {
    /// Completes the first so many cells in every way.
    fn extend(&mut self, cell: usize) -> Option<()> {
        self.operations_left = self.operations_left.checked_sub(10 + self.schedule.len())?;
        if !self.is_possible(cell) {
            return Some(());
        }
        if cell == self.state.len() {
            self.found.push(self.state.clone());
            return (self.found.len() <= MOST_GOALS).then_some(());
        }
        for value in self.candidates(cell)? {
            self.state[cell] = value;
            self.restock(cell, |left| left - 1);
            self.extend(cell + 1)?;
            self.restock(cell, |left| left + 1);
        }
        Some(())
    }

    fn is_possible(&mut self, settled: usize) -> bool {
        let is_due = |expr: &&Expr| self.lookahead.needs(**expr) == settled;
        self.evaluator.run(&Vec::from_iter(self.schedule.iter().filter(is_due).copied()), &self.state);
        self.condition.rest.iter().filter(is_due).all(|&expr| self.evaluator.holds(expr))
            && self.lookahead.is_possible(0, settled, &self.evaluator)
    }

    fn candidates(&self, cell: usize) -> Option<Vec<i64>> {
        let domain = &self.plan.state.domains[cell];
        let demanded = self.condition.facts.iter().find(|fact| fact.0 == cell).map(|fact| fact.1);
        let mut values: Vec<i64> = match (&self.stocks[self.pools[cell]], demanded) {
            (Some(stock), _) => stock.iter().filter(|(_, left)| **left > 0).map(|(&value, _)| value).collect(),
            (None, Some(value)) => vec![value],
            (None, None) => (domain.size() <= MOST_GOALS as u128).then(|| domain.values().collect())?,
        };
        values.retain(|&value| domain.contains(value) && demanded.is_none_or(|demanded| demanded == value));
        Some(values)
    }

    fn restock(&mut self, cell: usize, change: fn(usize) -> usize) {
        if let Some(left) = self.stocks[self.pools[cell]].as_mut().and_then(|stock| stock.get_mut(&self.state[cell])) {
            *left = change(*left);
        }
    }
}
