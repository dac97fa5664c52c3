//! A typed model as the local searches read it: which cells are searched, and its constraints as conditions on sums.

use cmodel_model::domain::Domain;
use cmodel_model::eval::Values;
use cmodel_model::expr::{Expr, Exprs, Scheduler};
use cmodel_model::op::{Comparison, Op};
use cmodel_model::typed::Model;
use std::collections::BTreeMap;

/// Beyond this, a sum of two values could leave 64 bits, and a float could not tell neighbours apart.
const LARGEST: i64 = 1 << 52;
/// Stands for no bound on a sum.
pub const OPEN: i64 = 1 << 61;
/// No function of a cell is tabulated over a wider range.
pub const WIDEST_TABLE: u64 = 4096;

/// The searched cells that an expression depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Support {
    None,
    One(usize),
    Many,
}

/// A constant, and expressions that are no sums with their coefficients.
#[derive(Clone, Debug, Default)]
pub struct Affine {
    pub constant: i64,
    pub terms: Vec<(Expr, i64)>,
}

#[derive(Clone, Debug)]
pub enum Condition {
    Holds(Expr),
    /// A sum lies in a range, and these expressions are defined.
    Range {
        sum: Affine,
        lo: i64,
        hi: i64,
        partial: Vec<Expr>,
    },
}

#[derive(Clone)]
pub struct Terms<'a> {
    pub model: &'a Model,
    pub exprs: &'a Exprs,
    /// Without the values that a constraint on one cell rules out.
    pub domains: Vec<Domain>,
    /// For a cell that an equation makes a function of others, that function.
    pub definitions: Vec<Option<Affine>>,
    /// The defined cells, each after those that it depends on.
    pub defined: Vec<usize>,
    pub conditions: Vec<Condition>,
    /// What is to be small.
    pub cost: Affine,
    supports: Vec<Support>,
    scheduler: Scheduler<'a>,
    values: Values,
    /// Scratch values for the cells.
    cells: Vec<i64>,
}

fn conjuncts(exprs: &Exprs, root: Expr, found: &mut Vec<Expr>) {
    match exprs[root].op {
        Op::All => exprs[root].args.iter().for_each(|&part| conjuncts(exprs, part, found)),
        _ => found.push(root),
    }
}

pub fn cell_of(exprs: &Exprs, expr: Expr) -> Option<usize> {
    if let Op::Cell(cell) = exprs[expr].op { Some(cell as usize) } else { None }
}

impl<'a> Terms<'a> {
    /// For the objective of this rank, with those before it held at these scores. `None` if the model's numbers are too
    /// large, or a domain is plainly empty.
    pub fn new(model: &'a Model, rank: usize, earlier_scores: &[i64]) -> Option<Terms<'a>> {
        let exprs = &model.exprs;
        let mut terms = Terms {
            model,
            exprs,
            domains: model.variables.domains.clone(),
            definitions: vec![None; model.variables.domains.len()],
            defined: Vec::new(),
            conditions: Vec::new(),
            cost: Affine::default(),
            supports: Vec::new(),
            scheduler: Scheduler::new(exprs),
            values: Values::new(exprs),
            cells: model.variables.domains.iter().map(Domain::lo).collect(),
        };
        let fits = |expr: Expr| exprs[expr].lo >= -LARGEST && exprs[expr].hi <= LARGEST;
        if !(0..exprs.size() as u32).map(Expr).all(fits) || terms.domains.iter().any(Domain::is_empty) {
            return None;
        }
        let mut roots = Vec::new();
        model.constraints.iter().for_each(|constraint| conjuncts(exprs, constraint.expr, &mut roots));
        terms.find_supports();
        let definers = terms.define(&roots);
        terms.find_supports();
        for (_, &root) in roots.iter().enumerate().filter(|(at, _)| definers.binary_search(at).is_err()) {
            terms.add_condition(root);
        }
        for &cell in &terms.defined.clone() {
            let sum = terms.definitions[cell].clone()?;
            let partial = sum.terms.iter().map(|term| term.0).filter(|&expr| exprs[expr].partial).collect();
            terms.conditions.push(Condition::Range {
                sum,
                lo: terms.domains[cell].lo(),
                hi: terms.domains[cell].hi(),
                partial,
            });
        }
        for (objective, &score) in model.ranking.objectives.iter().zip(earlier_scores).take(rank) {
            let (lo, hi) = if objective.maximize { (score, OPEN) } else { (-OPEN, score) };
            terms.conditions.push(Condition::Range {
                sum: terms.affine(&[(objective.expr, 1)]),
                lo,
                hi,
                partial: Vec::new(),
            });
        }
        let objective = model.ranking.objectives[rank];
        terms.cost = terms.affine(&[(objective.expr, objective.sign() as i64)]);
        (!terms.domains.iter().any(Domain::is_empty)).then_some(terms)
    }

    /// The number of operations and arguments that the constraints and the objectives take.
    pub fn size(&mut self) -> u64 {
        let roots = self.model.constraints.iter().map(|constraint| constraint.expr);
        let schedule =
            self.scheduler.schedule(roots.chain(self.model.ranking.objectives.iter().map(|objective| objective.expr)));
        schedule.into_iter().map(|expr| 1 + self.exprs[expr].args.len() as u64).sum()
    }

    fn find_supports(&mut self) {
        self.supports.clear();
        for expr in (0..self.exprs.size() as u32).map(Expr) {
            let joined = |a: Support, b: Support| match (a, b) {
                (Support::None, other) | (other, Support::None) => other,
                _ if a == b => a,
                _ => Support::Many,
            };
            self.supports.push(match cell_of(self.exprs, expr) {
                Some(cell) if self.definitions[cell].is_some() => Support::Many,
                Some(cell) => Support::One(cell),
                None => self.exprs[expr].args.iter().map(|&arg| self.support(arg)).fold(Support::None, joined),
            });
        }
    }

    pub fn support(&self, expr: Expr) -> Support {
        self.supports[expr.0 as usize]
    }

    /// The one cell that an expression depends on, if its values are few enough for a table.
    pub fn narrow_cell(&self, expr: Expr) -> Option<usize> {
        let Support::One(cell) = self.support(expr) else { return None };
        let domain = &self.model.variables.domains[cell];
        (domain.hi().abs_diff(domain.lo()) < WIDEST_TABLE).then_some(cell)
    }

    /// A weighted sum of expressions, with the sums among them written out.
    pub fn affine(&self, parts: &[(Expr, i64)]) -> Affine {
        // Arguments come before their uses, so taking the latest first visits what is shared only once.
        let mut pending: BTreeMap<Expr, i64> = Default::default();
        let add = |pending: &mut BTreeMap<Expr, i64>, expr: Expr, factor: i64| {
            let own = pending.entry(expr).or_default();
            *own = own.wrapping_add(factor);
        };
        parts.iter().for_each(|&(expr, factor)| add(&mut pending, expr, factor));
        let mut affine = Affine::default();
        while let Some((expr, factor)) = pending.pop_last() {
            let node = &self.exprs[expr];
            match &node.op {
                _ if factor == 0 => {}
                Op::Const(value) => affine.constant = affine.constant.wrapping_add(factor.wrapping_mul(*value)),
                Op::Sum(coefficients) => {
                    coefficients
                        .iter()
                        .zip(&node.args)
                        .for_each(|(c, &arg)| add(&mut pending, arg, c.wrapping_mul(factor)));
                }
                Op::Not => {
                    affine.constant = affine.constant.wrapping_add(factor);
                    add(&mut pending, node.args[0], factor.wrapping_neg());
                }
                _ => affine.terms.push((expr, factor)),
            }
        }
        affine
    }

    /// The same sum, with the definitions in place of their cells.
    pub fn expanded(&self, sum: &Affine) -> Affine {
        let mut sum = sum.clone();
        let definition = |expr: Expr| self.definitions[cell_of(self.exprs, expr)?].as_ref();
        for _ in 0..8 {
            if sum.terms.iter().all(|term| definition(term.0).is_none()) {
                break;
            }
            let mut constant = sum.constant;
            let mut parts = Vec::new();
            for (expr, factor) in sum.terms {
                let Some(own) = definition(expr) else {
                    parts.push((expr, factor));
                    continue;
                };
                constant = constant.wrapping_add(factor.wrapping_mul(own.constant));
                parts.extend(own.terms.iter().map(|&(expr, c)| (expr, c.wrapping_mul(factor))));
            }
            sum = Affine { constant, ..self.affine(&parts) };
        }
        sum
    }

    /// A comparison as a sum and the range that it asks for, whether or not its arguments are defined.
    pub fn as_range(&self, expr: Expr) -> Option<(Affine, i64, i64)> {
        let node = &self.exprs[expr];
        let (lo, hi) = match &node.op {
            Op::Compare(Comparison::Equal) => (0, 0),
            Op::Compare(Comparison::AtMost) => (-OPEN, 0),
            Op::Compare(Comparison::Less) => (-OPEN, -1),
            Op::Within(values) if values.intervals().len() == 1 => {
                return Some((
                    self.affine(&[(node.args[0], 1)]),
                    values.lo().clamp(-OPEN, OPEN),
                    values.hi().clamp(-OPEN, OPEN),
                ));
            }
            _ => return None,
        };
        Some((self.affine(&[(node.args[0], 1), (node.args[1], -1)]), lo, hi))
    }

    /// Finds the equations that define cells, and returns their positions in order.
    fn define(&mut self, roots: &[Expr]) -> Vec<usize> {
        let exprs = self.exprs;
        let mut is_determined = vec![false; self.domains.len()];
        self.model.variables.determined.iter().for_each(|&cell| is_determined[cell] = true);
        let mut definer = vec![None; self.domains.len()];
        let mut readers = vec![Vec::new(); self.domains.len()];
        for (at, &root) in roots.iter().enumerate() {
            let node = &exprs[root];
            if node.op != Op::Compare(Comparison::Equal) || self.support(root) != Support::Many || node.partial_args {
                continue;
            }
            let Some((mut sum, ..)) = self.as_range(root) else { continue };
            let is_fit = |&(expr, factor): &(Expr, i64)| {
                cell_of(exprs, expr).is_some_and(|cell| {
                    let is_meant = is_determined[cell] || node.args.contains(&expr);
                    is_meant
                        && factor.abs() == 1
                        && definer[cell].is_none()
                        && self.domains[cell].intervals().len() == 1
                })
            };
            let Some((expr, sign)) = sum.terms.iter().position(is_fit).map(|at| sum.terms.remove(at)) else { continue };
            let cell = cell_of(exprs, expr).unwrap_or_default();
            sum.constant *= -sign;
            sum.terms.iter_mut().for_each(|term| term.1 *= -sign);
            let inputs = self.scheduler.cells(sum.terms.iter().map(|term| term.0));
            if !inputs.contains(&cell) {
                inputs.iter().for_each(|&input| readers[input].push(cell));
                definer[cell] = Some((at, sum, inputs.len()));
            }
        }
        // Definitions on a cycle never become ready, and stay constraints.
        let mut ready: Vec<usize> = (0..definer.len()).filter(|&cell| definer[cell].is_none()).collect();
        let mut used = Vec::new();
        while let Some(input) = ready.pop() {
            for &cell in &readers[input] {
                let Some((at, sum, waiting)) = &mut definer[cell] else { continue };
                *waiting -= 1;
                if *waiting == 0 {
                    self.definitions[cell] = Some(std::mem::take(sum));
                    self.defined.push(cell);
                    used.push(*at);
                    ready.push(cell);
                }
            }
        }
        used.sort_unstable();
        used
    }

    fn add_condition(&mut self, root: Expr) {
        let node = &self.exprs[root];
        let range = self.as_range(root);
        if let (Some((sum, lo, hi)), Support::One(cell), false) = (&range, self.support(root), node.partial_args)
            && let [(term, sign @ (1 | -1))] = sum.terms[..]
            && cell_of(self.exprs, term).is_some()
        {
            let ends = [*lo, *hi].map(|end| sign * (end - sum.constant));
            let allowed = if sign > 0 { Domain::range(ends[0], ends[1]) } else { Domain::range(ends[1], ends[0]) };
            self.domains[cell] = self.domains[cell].intersection(&allowed);
            return;
        } else if let Some(cell) = self.narrow_cell(root) {
            return self.keep_values(cell, root, |value| value == Some(1));
        }
        let Some((sum, lo, hi)) = range else { return self.conditions.push(Condition::Holds(root)) };
        for &(expr, _) in sum.terms.iter().filter(|term| self.exprs[term.0].partial) {
            if let Some(cell) = self.narrow_cell(expr) {
                self.keep_values(cell, expr, |value| value.is_some());
            }
        }
        let partial = node.args.iter().copied().filter(|&arg| self.exprs[arg].partial).collect();
        self.conditions.push(Condition::Range { sum, lo, hi, partial });
    }

    fn keep_values(&mut self, cell: usize, expr: Expr, is_kept: impl Fn(Option<i64>) -> bool) {
        let table = self.table(expr, cell);
        self.domains[cell] = table.into_iter().filter(|&(_, value)| is_kept(value)).map(|(at, _)| at).collect();
    }

    /// An expression of one cell, for each value in that cell's domain.
    pub fn table(&mut self, expr: Expr, cell: usize) -> Vec<(i64, Option<i64>)> {
        let schedule = self.scheduler.schedule([expr]);
        let at = |value: i64| {
            self.cells[cell] = value;
            self.values.run(self.exprs, &schedule, &self.cells);
            (value, self.values.value(expr))
        };
        self.domains[cell].values().map(at).collect()
    }

    /// The value, if this is `cell == value` or `cell != value`, with which of the two it is.
    pub fn as_literal(&self, expr: Expr) -> Option<(usize, i64, bool)> {
        let node = &self.exprs[expr];
        let is_equal = match node.op {
            Op::Not => return self.as_literal(node.args[0]).map(|(cell, value, is_equal)| (cell, value, !is_equal)),
            Op::Compare(Comparison::Equal) => true,
            Op::Compare(Comparison::Unequal) => false,
            _ => return None,
        };
        match (&self.exprs[node.args[0]].op, &self.exprs[node.args[1]].op, self.support(expr)) {
            (Op::Cell(_), &Op::Const(value), Support::One(cell))
            | (&Op::Const(value), Op::Cell(_), Support::One(cell)) => Some((cell, value, is_equal)),
            _ => None,
        }
    }

    /// The cells that some expressions read, with those that define them.
    pub fn cells_read(&mut self, exprs: impl IntoIterator<Item = Expr>) -> Vec<usize> {
        let mut cells = self.scheduler.cells(exprs);
        let mut at = 0;
        while let Some(&cell) = cells.get(at) {
            if let Some(definition) = &self.definitions[cell] {
                let more = self.scheduler.cells(definition.terms.iter().map(|term| term.0));
                cells.extend(more.into_iter().filter(|input| !cells.contains(input)).collect::<Vec<_>>());
            }
            at += 1;
        }
        cells
    }

    /// Whether a cell is searched: it is not defined, and has a choice.
    pub fn is_free(&self, cell: usize) -> bool {
        self.definitions[cell].is_none() && self.domains[cell].fixed().is_none()
    }

    /// Gives the defined cells their values. False if one is outside its domain.
    pub fn complete(&mut self, cells: &mut [i64]) -> bool {
        for &cell in &self.defined {
            let Some(definition) = &self.definitions[cell] else { continue };
            let schedule = self.scheduler.schedule(definition.terms.iter().map(|term| term.0));
            self.values.run(self.exprs, &schedule, cells);
            let term = |&(expr, factor): &(Expr, i64)| factor.wrapping_mul(self.values.value(expr).unwrap_or(0));
            cells[cell] = definition.terms.iter().map(term).fold(definition.constant, i64::wrapping_add);
            if !self.domains[cell].contains(cells[cell]) {
                return false;
            }
        }
        true
    }
}
