//! Typed scalar expressions, with loops unrolled and defines substituted.
//!
//! They live in one arena, arguments before the operations that use them. Booleans are 0 and 1, and enum
//! members count from 1. Every node's bounds fit 64 bits, which is why no later stage can wrap.

use crate::bounds;
use crate::domain::Domain;
use crate::op::Op;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Expr(pub u32);

#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    pub args: SmallVec<[Expr; 2]>,
    /// Bounds on the value, where it is defined.
    pub lo: i64,
    pub hi: i64,
    pub boolean: bool,
    /// Whether the value can be undefined. A Boolean never is.
    pub partial: bool,
    /// Whether some argument can be undefined.
    pub partial_args: bool,
    pub depth: u16,
}

/// The value of an expression could leave 64 bits.
#[derive(Debug)]
pub struct Overflow;

#[derive(Clone, Debug, Default)]
pub struct Exprs {
    nodes: Vec<Node>,
    constants: FxHashMap<i64, Expr>,
}

impl std::ops::Index<Expr> for Exprs {
    type Output = Node;

    fn index(&self, expr: Expr) -> &Node {
        &self.nodes[expr.0 as usize]
    }
}

impl Exprs {
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    fn leaf(&mut self, op: Op, lo: i64, hi: i64) -> Expr {
        let args = SmallVec::new();
        self.nodes.push(Node { op, args, lo, hi, boolean: false, partial: false, partial_args: false, depth: 0 });
        Expr(self.nodes.len() as u32 - 1)
    }

    pub fn constant(&mut self, value: i64) -> Expr {
        if let Some(&known) = self.constants.get(&value) {
            return known;
        }
        let expr = self.leaf(Op::Const(value), value, value);
        self.constants.insert(value, expr);
        expr
    }

    pub fn cell(&mut self, cell: usize, domain: &Domain) -> Expr {
        self.leaf(Op::Cell(cell as u32), domain.lo(), domain.hi())
    }

    /// The cells, in the order in which they were declared.
    pub fn cells(&self) -> Vec<Expr> {
        (0..self.size() as u32).map(Expr).filter(|&expr| matches!(self[expr].op, Op::Cell(_))).collect()
    }

    pub fn apply(&mut self, op: Op, args: SmallVec<[Expr; 2]>, boolean: bool) -> Result<Expr, Overflow> {
        let ranges: SmallVec<[(i64, i64); 4]> = args.iter().map(|&arg| (self[arg].lo, self[arg].hi)).collect();
        let partial_args = args.iter().any(|&arg| self[arg].partial);
        let partial = partial_args || bounds::can_be_undefined(&op, &ranges);
        let (lo, hi) = bounds::of(&op, &ranges).ok_or(Overflow)?;
        let lo = if boolean && partial { 0 } else { lo };
        let depth = 1 + args.iter().map(|&arg| self[arg].depth).max().unwrap_or(0);
        self.nodes.push(Node { op, args, lo, hi, boolean, partial: partial && !boolean, partial_args, depth });
        Ok(Expr(self.nodes.len() as u32 - 1))
    }

    /// Notes that an expression is defined everywhere, although some argument is not.
    pub fn declare_total(&mut self, expr: Expr) {
        self.nodes[expr.0 as usize].partial = false;
    }

    /// What `roots` depend on and `done` does not yet hold, in an order fit for evaluation. Adds it to `done`.
    pub fn schedule(&self, roots: impl IntoIterator<Item = Expr>, done: &mut [bool]) -> Vec<Expr> {
        let mut pending: Vec<Expr> = roots.into_iter().collect();
        let mut order = Vec::new();
        while let Some(expr) = pending.pop() {
            if !std::mem::replace(&mut done[expr.0 as usize], true) && !matches!(self[expr].op, Op::Const(_)) {
                order.push(expr);
                pending.extend(&self[expr].args);
            }
        }
        order.sort_unstable();
        order
    }
}

/// Orders expressions for evaluation, many times over, at a cost that follows their own size.
#[derive(Clone)]
pub struct Scheduler<'a> {
    exprs: &'a Exprs,
    /// All false between two calls.
    is_seen: Vec<bool>,
}

impl<'a> Scheduler<'a> {
    pub fn new(exprs: &'a Exprs) -> Self {
        Scheduler { exprs, is_seen: vec![false; exprs.size()] }
    }

    pub fn schedule(&mut self, roots: impl IntoIterator<Item = Expr>) -> Vec<Expr> {
        let schedule = self.exprs.schedule(roots, &mut self.is_seen);
        for expr in schedule.iter() {
            self.is_seen[expr.0 as usize] = false;
        }
        schedule
    }

    /// The cells that these expressions read.
    pub fn cells(&mut self, roots: impl IntoIterator<Item = Expr>) -> Vec<usize> {
        let exprs = self.exprs;
        let cell = |expr: Expr| if let Op::Cell(cell) = exprs[expr].op { Some(cell as usize) } else { None };
        self.schedule(roots).into_iter().filter_map(cell).collect()
    }
}
