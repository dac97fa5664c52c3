//! Reads a model as tasks: which cells are times, what must lie between them, and which resources they share.

use crate::local::terms::{Affine, Condition, OPEN, Terms, cell_of};
use cmodel_model::expr::Expr;
use cmodel_model::op::{Op, Tasks, TasksWithDemands};
use std::sync::Arc;

/// A task starts at least `lag` after another does, or after time 0.
pub struct Precedence {
    pub from: Option<usize>,
    pub to: usize,
    pub lag: Affine,
}

pub struct Usage {
    pub task: usize,
    pub length: Affine,
    pub demand: Affine,
}

pub struct Resource {
    pub usages: Vec<Usage>,
    /// `None` for one task at a time.
    pub capacity: Option<Affine>,
    /// By the positions of the usages, row by row.
    pub gaps: Option<Arc<[i64]>>,
}

/// No lag, length, demand or capacity depends on a time.
pub struct Structure {
    /// For each task, the cell of its start.
    pub times: Vec<usize>,
    /// For each cell, its task if it is a time.
    pub tasks: Vec<Option<usize>>,
    pub precedences: Vec<Precedence>,
    pub resources: Vec<Resource>,
    /// The conditions that are no resource, each with whether the precedences say all of it.
    pub others: Vec<(Condition, bool)>,
}

/// A sum's terms that are times, and the rest.
pub struct Split {
    pub times: Vec<(usize, i64)>,
    pub rest: Affine,
}

impl Structure {
    /// `None` if the model has no resource whose starts are cells.
    pub fn of(terms: &mut Terms) -> Option<Structure> {
        let exprs = terms.exprs;
        let mut structure = Structure {
            times: Vec::new(),
            tasks: vec![None; terms.domains.len()],
            precedences: Vec::new(),
            resources: Vec::new(),
            others: Vec::new(),
        };
        let conditions = terms.conditions.clone();
        let starts_of = |condition: &Condition| match *condition {
            Condition::Holds(expr) if exprs[expr].op == Op::NoOverlap => Tasks::of(&exprs[expr].args).starts,
            Condition::Holds(expr) if exprs[expr].op == Op::Cumulative => {
                TasksWithDemands::of(&exprs[expr].args).tasks.starts
            }
            _ => &[],
        };
        for &start in conditions.iter().flat_map(starts_of) {
            structure.add_time(terms, start);
        }
        structure.times.first()?;
        structure.add_linked_times(terms, &conditions);
        for condition in &conditions {
            let is_resource = matches!(condition, &Condition::Holds(expr) if structure.add_resource(terms, expr, &conditions).is_some());
            if !is_resource {
                let is_said = structure.add_precedences(terms, condition).is_some();
                structure.others.push((condition.clone(), is_said));
            }
        }
        (!structure.resources.is_empty()).then_some(structure)
    }

    fn add_time(&mut self, terms: &Terms, expr: Expr) {
        if let Some(cell) =
            cell_of(terms.exprs, expr).filter(|&cell| terms.definitions[cell].is_none() && self.tasks[cell].is_none())
        {
            self.tasks[cell] = Some(self.times.len());
            self.times.push(cell);
        }
    }

    /// A cell that is only ever compared with times, such as the end of a project, is a time too.
    fn add_linked_times(&mut self, terms: &Terms, conditions: &[Condition]) {
        let differences: Vec<[Expr; 2]> = conditions
            .iter()
            .filter_map(|condition| {
                let Condition::Range { sum, .. } = condition else { return None };
                let sum = terms.expanded(sum);
                let is_wide = |term: &&(Expr, i64)| {
                    cell_of(terms.exprs, term.0).is_some_and(|cell| terms.domains[cell].size() > 2)
                };
                let ([&(a, 1), &(b, -1)] | [&(a, -1), &(b, 1)]) =
                    sum.terms.iter().filter(is_wide).collect::<Vec<_>>()[..]
                else {
                    return None;
                };
                Some([a, b])
            })
            .collect();
        let is_time = |structure: &Self, expr: Expr| {
            cell_of(terms.exprs, expr).is_some_and(|cell| structure.tasks[cell].is_some())
        };
        for _ in 0..4 {
            for &[a, b] in &differences {
                if is_time(self, a) != is_time(self, b) {
                    self.add_time(terms, a);
                    self.add_time(terms, b);
                }
            }
        }
    }

    /// `None` if a time occurs in the sum other than as a term.
    pub fn split(&self, terms: &mut Terms, sum: &Affine) -> Option<Split> {
        let sum = terms.expanded(sum);
        let mut split = Split { times: Vec::new(), rest: Affine { constant: sum.constant, terms: Vec::new() } };
        for (expr, factor) in sum.terms {
            match cell_of(terms.exprs, expr).and_then(|cell| self.tasks[cell]) {
                Some(task) => split.times.push((task, factor)),
                None if terms.cells_read([expr]).iter().any(|&cell| self.tasks[cell].is_some()) => return None,
                None => split.rest.terms.push((expr, factor)),
            }
        }
        Some(split)
    }

    fn timeless(&self, terms: &mut Terms, expr: Expr) -> Option<Affine> {
        self.split(terms, &terms.affine(&[(expr, 1)])).filter(|split| split.times.is_empty()).map(|split| split.rest)
    }

    /// `None` if this is no resource that can be read. The gaps of one are part of it.
    fn add_resource(&mut self, terms: &mut Terms, expr: Expr, conditions: &[Condition]) -> Option<()> {
        let exprs = terms.exprs;
        let node = &exprs[expr];
        let (Tasks { starts, lengths }, demands, capacity) = match node.op {
            Op::Gaps(_) => return self.resources.last().filter(|resource| resource.gaps.is_some()).map(drop),
            Op::NoOverlap => (Tasks::of(&node.args), None, None),
            Op::Cumulative => {
                let TasksWithDemands { tasks, demands, capacity } = TasksWithDemands::of(&node.args);
                (tasks, Some(demands), Some(self.timeless(terms, *capacity)?))
            }
            _ => return None,
        };
        let mut usages = Vec::new();
        for (at, (&start, &length)) in starts.iter().zip(lengths).enumerate() {
            let demand = demands
                .map_or(Some(Affine { constant: 1, terms: Vec::new() }), |demands| self.timeless(terms, demands[at]))?;
            usages.push(Usage {
                task: self.tasks[cell_of(exprs, start)?]?,
                length: self.timeless(terms, length)?,
                demand,
            });
        }
        let gaps = conditions.iter().find_map(|other| match other {
            &Condition::Holds(other) if exprs[other].args == node.args => {
                if let Op::Gaps(gaps) = &exprs[other].op {
                    Some(gaps.clone())
                } else {
                    None
                }
            }
            _ => None,
        });
        self.resources.push(Resource { usages, capacity, gaps });
        Some(())
    }

    /// `None` unless the condition asks for nothing but precedences.
    fn add_precedences(&mut self, terms: &mut Terms, condition: &Condition) -> Option<()> {
        let Condition::Range { sum, lo, hi, .. } = condition else { return None };
        let Split { times, rest } = self.split(terms, sum)?;
        if times.is_empty() {
            return (rest.terms.is_empty() && (*lo..=*hi).contains(&rest.constant)).then_some(());
        }
        let mut is_said = true;
        // Each side reads `sign * (times + rest) >= bound`.
        for (sign, bound) in [(1, *lo), (-1, -hi)].into_iter().filter(|&(_, bound)| bound > -OPEN) {
            let with_sign = |wanted: i64| times.iter().filter(move |term| sign * term.1 == wanted).map(|term| term.0);
            let (from, to) = (with_sign(-1).next(), with_sign(1).next());
            let lag = Affine {
                constant: bound - sign * rest.constant,
                terms: rest.terms.iter().map(|&(expr, factor)| (expr, -sign * factor)).collect(),
            };
            match to.filter(|_| times.len() == 1 + usize::from(from.is_some())) {
                Some(to) => self.precedences.push(Precedence { from, to, lag }),
                None => is_said = false,
            }
        }
        is_said.then_some(())
    }
}
