//! Partial evaluation: what is left of an expression once some cells have their values.
//!
//! Results that are alike are one expression, so that what several operators need is worked out once for a state.

use cmodel_model::domain::Domain;
use cmodel_model::eval;
use cmodel_model::expr::{Expr, Exprs, Node};
use cmodel_model::op::Op;
use rustc_hash::FxHashMap;
use std::mem::{Discriminant, discriminant};

/// Grounding gives up after looking at so many operations, or after making so many.
const MOST_VISITS: usize = 4_000_000;
const MOST_NEW: usize = 400_000;

pub struct Specialiser {
    /// The plan's own expressions, and after them the new ones.
    pub exprs: Exprs,
    /// For each of the plan's own: whether it reads a cell that may be bound.
    is_affected: Vec<bool>,
    /// For each of the plan's own: the one expression that stands for all like it.
    shared: Vec<Expr>,
    /// The shared expressions, by their kind of operation and their arguments.
    alike: FxHashMap<(Discriminant<Op>, Vec<Expr>), Vec<Expr>>,
    most_exprs: usize,
    bound: FxHashMap<usize, i64>,
    done: FxHashMap<Expr, Expr>,
    visits: usize,
}

impl Specialiser {
    pub fn new(exprs: &Exprs) -> Option<Specialiser> {
        let mut specialiser = Specialiser {
            exprs: exprs.clone(),
            is_affected: vec![false; exprs.size()],
            shared: Vec::new(),
            alike: Default::default(),
            most_exprs: 0,
            bound: Default::default(),
            done: Default::default(),
            visits: 0,
        };
        for expr in (0..exprs.size() as u32).map(Expr) {
            let args: Vec<Expr> = exprs[expr].args.iter().map(|arg| specialiser.shared[arg.0 as usize]).collect();
            let shared = if args.is_empty() { expr } else { specialiser.rebuilt(expr, args)? };
            specialiser.shared.push(shared);
        }
        specialiser.most_exprs = specialiser.exprs.size() + MOST_NEW;
        Some(specialiser)
    }

    /// `None` once the work is past its limit, as with all that follows.
    pub fn spend(&mut self, visits: usize) -> Option<()> {
        self.visits += visits;
        (self.visits <= MOST_VISITS && self.exprs.size() <= self.most_exprs).then_some(())
    }

    /// Says which cells will be bound, for the expressions of this schedule.
    pub fn prepare(&mut self, schedule: &[Expr], may_be_bound: impl Fn(usize) -> bool) -> Option<()> {
        for &expr in schedule {
            let node = &self.exprs[expr];
            self.is_affected[expr.0 as usize] = match node.op {
                Op::Cell(cell) => may_be_bound(cell as usize),
                _ => node.args.iter().any(|arg| self.is_affected[arg.0 as usize]),
            };
        }
        self.spend(schedule.len())
    }

    pub fn bind(&mut self, values: impl IntoIterator<Item = (usize, i64)>) -> Option<()> {
        self.bound.clear();
        self.bound.extend(values);
        self.done.clear();
        self.spend(1 + self.bound.len())
    }

    pub fn constant(&self, expr: Expr) -> Option<i64> {
        if let Op::Const(value) = self.exprs[expr].op { Some(value) } else { None }
    }

    /// The result for an operation that has no value.
    fn undefined(&mut self, is_boolean: bool) -> Option<Expr> {
        let zero = self.exprs.constant(0);
        if is_boolean { Some(zero) } else { self.exprs.apply(Op::Quotient, [zero, zero].into(), false).ok() }
    }

    pub fn residual(&mut self, expr: Expr) -> Option<Expr> {
        if !self.is_affected[expr.0 as usize] {
            return Some(self.shared[expr.0 as usize]);
        }
        if let Some(&known) = self.done.get(&expr) {
            return Some(known);
        }
        let residual = self.fold(expr)?;
        self.done.insert(expr, residual);
        Some(residual)
    }

    fn fold(&mut self, expr: Expr) -> Option<Expr> {
        let arity = self.exprs[expr].args.len();
        let is_boolean = self.exprs[expr].boolean;
        self.spend(1)?;
        match self.exprs[expr].op {
            Op::Cell(cell) => {
                return Some(self.bound.get(&(cell as usize)).map_or(expr, |&value| self.exprs.constant(value)));
            }
            Op::All => return self.junction(expr, 0),
            Op::Any => return self.junction(expr, 1),
            Op::Pick { first, lazy } => {
                let index = self.residual(self.exprs[expr].args[0])?;
                let needs_others = !lazy && self.exprs[expr].args[1..].iter().any(|&item| self.exprs[item].partial);
                if let Some(index) = self.constant(index).filter(|_| !needs_others) {
                    let position = index.checked_sub(first).and_then(|at| usize::try_from(at).ok());
                    return match position.filter(|&at| at < arity - 1) {
                        Some(at) => self.residual(self.exprs[expr].args[at + 1]),
                        None => self.undefined(is_boolean),
                    };
                }
            }
            _ => {}
        }
        self.spend(arity)?;
        let args: Vec<Expr> = (0..arity).map(|at| self.residual(self.exprs[expr].args[at])).collect::<Option<_>>()?;
        if let Some(mut values) = args.iter().map(|&arg| self.constant(arg)).collect::<Option<Vec<i64>>>() {
            return match eval::apply(&self.exprs[expr].op, &mut values) {
                Some(value) => Some(self.exprs.constant(value)),
                None => self.undefined(is_boolean),
            };
        }
        self.rebuilt(expr, args)
    }

    /// `all` or `any`, which one argument of the value `decisive` settles.
    fn junction(&mut self, expr: Expr, decisive: i64) -> Option<Expr> {
        let mut open = Vec::new();
        for at in 0..self.exprs[expr].args.len() {
            self.spend(1)?;
            let arg = self.residual(self.exprs[expr].args[at])?;
            match self.constant(arg) {
                Some(value) if value == decisive => return Some(arg),
                Some(_) => {}
                None => open.push(arg),
            }
        }
        match open[..] {
            [] => Some(self.exprs.constant(1 - decisive)),
            [only] => Some(only),
            _ => self.rebuilt(expr, open),
        }
    }

    /// The operation of `expr` on other arguments.
    fn rebuilt(&mut self, expr: Expr, args: Vec<Expr>) -> Option<Expr> {
        let node = &self.exprs[expr];
        // Most effects can't leave their cell's domain, and the condition that says so would count as reading the cell.
        if let Op::Within(values) = &node.op
            && let Node { lo, hi, partial: false, .. } = self.exprs[args[0]]
            && Domain::range(lo, hi).without(values).is_empty()
        {
            return Some(self.exprs.constant(1));
        }
        let alike = self.alike.entry((discriminant(&node.op), args.clone())).or_default();
        let is_same = |other: &&Expr| self.exprs[**other].op == node.op && self.exprs[**other].boolean == node.boolean;
        let new = match alike.iter().find(is_same) {
            Some(&known) => known,
            None => {
                let is_unchanged = node.args[..] == args[..];
                let new = if is_unchanged {
                    expr
                } else {
                    self.exprs.apply(node.op.clone(), args.into(), node.boolean).ok()?
                };
                alike.push(new);
                new
            }
        };
        let node = &self.exprs[new];
        Some(if node.lo == node.hi && !node.partial { self.exprs.constant(node.lo) } else { new })
    }
}
