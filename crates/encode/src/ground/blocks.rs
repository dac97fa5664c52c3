//! Finds the cells that only make sense together, such as a row and a column, or a piece's turn and offset.
//!
//! Cells are joined where they make up one member of an `all_different`, or one index into variables. Such a block
//! becomes one flat variable, whose values number its assignments, so an engine can rule out a square or a placement
//! as a whole. Each assignment to the cells is one value at most, so the flat model keeps the user's count.

use crate::flat::LISTABLE;
use cmodel_model::eval::Evaluator;
use cmodel_model::expr::{Expr, Exprs, Scheduler};
use cmodel_model::graph::DisjointSets;
use cmodel_model::op::Op;
use cmodel_model::typed::Model;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// In one block, before its own constraints have ruled any out.
const MOST_ASSIGNMENTS: u128 = 50_000;
/// In all blocks together.
const MOST_ASSIGNMENTS_IN_ALL: u128 = 400_000;
/// An index or a member that has more operations than this is left alone.
const MOST_OPERATIONS: usize = 200;

pub struct Block {
    pub cells: Vec<usize>,
    /// The constraints that read these cells and no others.
    pub rules: Vec<Expr>,
    /// The values of the cells, for each assignment that those allow.
    pub rows: Vec<Vec<i64>>,
}

pub fn blocks(model: &Model) -> Vec<Block> {
    let ties = ties(&model.exprs);
    if ties.is_empty() {
        return Vec::new();
    }
    let domains = &model.variables.domains;
    let mut groups = joined(&ties, domains.len());
    let assignments = |cells: &[usize]| cells.iter().map(|&cell| domains[cell].size()).fold(1, u128::saturating_mul);
    let is_open = |cell: &&usize| domains[**cell].size() > 1;
    groups.retain(|cells| cells.iter().filter(is_open).count() > 1 && assignments(cells) <= MOST_ASSIGNMENTS);
    groups.retain(|cells| !cells.iter().any(|cell| model.variables.determined.contains(cell)));
    if groups.is_empty() || groups.iter().map(|cells| assignments(cells)).sum::<u128>() > MOST_ASSIGNMENTS_IN_ALL {
        return Vec::new();
    }
    let rules = rules_within(model, &groups);
    let mut evaluator = Evaluator::new(&model.exprs);
    let mut scheduler = Scheduler::new(&model.exprs);
    let mut values = vec![0; domains.len()];
    let mut blocks = Vec::new();
    for (cells, rules) in groups.into_iter().zip(rules) {
        let schedules: Vec<Vec<Expr>> = rules.iter().map(|&rule| scheduler.schedule([rule])).collect();
        let mut rows = Vec::new();
        for mut number in 0..assignments(&cells) {
            for &cell in cells.iter().rev() {
                values[cell] = domains[cell].nth(number % domains[cell].size()).unwrap_or_default();
                number /= domains[cell].size();
            }
            let holds = |(&rule, schedule): (&Expr, &Vec<Expr>)| {
                evaluator.run(schedule, &values);
                evaluator.holds(rule)
            };
            if rules.iter().zip(&schedules).all(holds) {
                rows.push(cells.iter().map(|&cell| values[cell]).collect());
            }
        }
        if (1..=LISTABLE).contains(&(rows.len() as u128)) {
            blocks.push(Block { cells, rules, rows });
        }
    }
    blocks
}

/// The sets that are left when all that overlap are joined, each in rising order.
fn joined(ties: &[Vec<usize>], cells: usize) -> Vec<Vec<usize>> {
    let mut sets = DisjointSets::new(cells);
    for pair in ties.iter().flat_map(|tie| tie.windows(2)) {
        sets.join(pair[0], pair[1]);
    }
    let mut groups = BTreeMap::<usize, Vec<usize>>::new();
    for cell in BTreeSet::from_iter(ties.iter().flatten().copied()) {
        groups.entry(sets.find(cell)).or_default().push(cell);
    }
    groups.into_values().collect()
}

/// The cells that some expressions read, unless those are large.
fn few_cells(exprs: &Exprs, roots: impl IntoIterator<Item = Expr>) -> Option<Vec<usize>> {
    let mut pending = Vec::from_iter(roots);
    let mut cells = Vec::new();
    for _ in 0..MOST_OPERATIONS {
        let Some(expr) = pending.pop() else {
            cells.sort_unstable();
            cells.dedup();
            return Some(cells);
        };
        match exprs[expr].op {
            Op::Cell(cell) => cells.push(cell as usize),
            _ if exprs[expr].args.len() > MOST_OPERATIONS => return None,
            _ => pending.extend(&exprs[expr].args),
        }
    }
    None
}

/// Sets of cells that belong together.
fn ties(exprs: &Exprs) -> Vec<Vec<usize>> {
    let mut ties = Vec::new();
    for expr in (0..exprs.size() as u32).map(Expr) {
        match exprs[expr].op {
            Op::AllDifferent => {
                let compound = exprs[expr].args.iter().filter(|&&member| exprs[member].args.len() > 1);
                ties.extend(compound.filter_map(|&member| few_cells(exprs, [member])));
            }
            Op::Pick { .. } => ties.extend(indices(exprs, expr).and_then(|indices| few_cells(exprs, indices))),
            _ => {}
        }
    }
    ties.retain(|cells| cells.len() > 1);
    ties
}

/// The index of each dimension, if the expression picks a cell of an array of variables.
fn indices(exprs: &Exprs, mut pick: Expr) -> Option<Vec<Expr>> {
    let mut indices = Vec::new();
    while let (Op::Pick { .. }, [index, item, _, ..]) = (&exprs[pick].op, &exprs[pick].args[..]) {
        // A Boolean index makes an `if`, which is no array.
        (!exprs[*index].boolean).then_some(())?;
        indices.push(*index);
        pick = *item;
    }
    matches!(exprs[pick].op, Op::Cell(_)).then_some(indices)
}

/// For each group, the constraints that read its cells and no others.
fn rules_within(model: &Model, groups: &[Vec<usize>]) -> Vec<Vec<Expr>> {
    let numbered = groups.iter().enumerate();
    let group_of: FxHashMap<usize, usize> =
        numbered.flat_map(|(group, cells)| cells.iter().map(move |&cell| (cell, group))).collect();
    let mut rules = vec![Vec::new(); groups.len()];
    for rule in model.constraints.iter().map(|constraint| constraint.expr) {
        let cells = few_cells(&model.exprs, [rule]).unwrap_or_default();
        if let Some(group) = cells.first().and_then(|cell| group_of.get(cell))
            && cells.iter().all(|cell| group_of.get(cell) == Some(group))
        {
            rules[*group].push(rule);
        }
    }
    rules
}
