//! Expressions to nodes. What is written alike is shared, a function of one cell is a table, and sums are merged.
//!
//! An undefined expression gets some value within its bounds. Where it is defined is a Boolean of its own.

use super::{Cell, Edge, Kind, Network, Node, NodeId, Operation};
use crate::local::terms::{Affine, Condition, OPEN, Terms};
use cmodel_model::expr::Expr;
use cmodel_model::op::{Comparison, Op};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A sum that is part of several others is a node of its own once it has more terms than this.
const MOST_MERGED: usize = 6;
/// Functions of a cell with more values than this are nodes, since their tables would be long.
const MOST_TABULATED: u128 = 300;
/// An `all_different` counts each value's uses unless that takes more literals than this.
const MOST_LITERALS: u128 = 2_000_000;
/// A network with more edges than this would take too much memory.
const MOST_EDGES: usize = 12_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Atom {
    /// Whether a cell has a value.
    Is(u32, i64),
    Value(u32),
    Node(NodeId),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Sum {
    pub constant: i64,
    /// Sorted, with each atom once.
    pub terms: Vec<(Atom, i64)>,
}

impl Sum {
    fn constant(constant: i64) -> Sum {
        Sum { constant, terms: Vec::new() }
    }

    fn of(atom: Atom) -> Sum {
        Sum { constant: 0, terms: vec![(atom, 1)] }
    }

    fn total<'s>(constant: i64, parts: impl IntoIterator<Item = (&'s Sum, i64)>) -> Sum {
        let mut total = Sum::constant(constant);
        for (part, factor) in parts {
            total.constant = total.constant.wrapping_add(part.constant.wrapping_mul(factor));
            total.terms.extend(part.terms.iter().map(|&(atom, own)| (atom, own.wrapping_mul(factor))));
        }
        total.terms.sort_unstable_by_key(|term| term.0);
        total.terms.dedup_by(|later, first| {
            let is_same = later.0 == first.0;
            first.1 = first.1.wrapping_add(if is_same { later.1 } else { 0 });
            is_same
        });
        total.terms.retain(|term| term.1 != 0);
        total
    }

    fn negation(&self) -> Sum {
        Sum::total(1, [(self, -1)])
    }
}

type Shape = (Kind, i64, i64, Sum);

pub struct Compiler<'t, 'a> {
    pub(super) terms: &'t mut Terms<'a>,
    shapes: Vec<Rc<Shape>>,
    known: FxHashMap<Rc<Shape>, NodeId>,
    operations: Vec<Operation>,
    known_operations: FxHashMap<(Op, Vec<NodeId>), NodeId>,
    sums: FxHashMap<Expr, Rc<Sum>>,
    definedness: FxHashMap<Expr, Rc<Sum>>,
    /// For each defined cell, its value held within its domain.
    defined_cells: FxHashMap<usize, Rc<Sum>>,
    pub(super) constraints: Vec<(Sum, i64, i64)>,
    edges: usize,
}

impl<'t, 'a> Compiler<'t, 'a> {
    pub fn new(terms: &'t mut Terms<'a>) -> Self {
        let mut compiler = Compiler {
            terms,
            shapes: Vec::new(),
            known: FxHashMap::default(),
            operations: Vec::new(),
            known_operations: FxHashMap::default(),
            sums: FxHashMap::default(),
            definedness: FxHashMap::default(),
            defined_cells: FxHashMap::default(),
            constraints: Vec::new(),
            edges: 0,
        };
        for cell in compiler.terms.defined.clone() {
            let sum = compiler.affine(&compiler.terms.definitions[cell].clone().unwrap_or_default());
            let domain = &compiler.terms.domains[cell];
            let value = compiler.node(Kind::Clamp, domain.lo(), domain.hi(), sum);
            compiler.defined_cells.insert(cell, value.into());
        }
        compiler
    }

    fn node_id(&mut self, kind: Kind, lo: i64, hi: i64, sum: Sum) -> NodeId {
        let shape = Rc::new((kind, lo, hi, sum));
        *self.known.entry(shape.clone()).or_insert_with(|| {
            self.edges += shape.3.terms.len();
            self.shapes.push(shape);
            self.shapes.len() as NodeId - 1
        })
    }

    fn node(&mut self, kind: Kind, lo: i64, hi: i64, sum: Sum) -> Sum {
        match (kind, &sum.terms[..]) {
            (Kind::Inside, []) => Sum::constant((lo..=hi).contains(&sum.constant).into()),
            _ => Sum::of(Atom::Node(self.node_id(kind, lo, hi, sum))),
        }
    }

    fn materialised(&mut self, sum: &Sum) -> NodeId {
        match sum.terms[..] {
            [(Atom::Node(node), 1)] if sum.constant == 0 => node,
            _ => self.node_id(Kind::Clamp, -OPEN, OPEN, sum.clone()),
        }
    }

    /// A node that has the value of a sum.
    pub fn probe(&mut self, sum: &Affine) -> NodeId {
        let sum = self.affine(sum);
        self.materialised(&sum)
    }

    pub(super) fn affine(&mut self, affine: &Affine) -> Sum {
        let parts: Vec<(Rc<Sum>, i64)> = affine.terms.iter().map(|&(expr, factor)| (self.sum(expr), factor)).collect();
        Sum::total(affine.constant, parts.iter().map(|(sum, factor)| (&**sum, *factor)))
    }

    fn sum(&mut self, expr: Expr) -> Rc<Sum> {
        if let Some(known) = self.sums.get(&expr).cloned() {
            let is_long = known.terms.len() > MOST_MERGED && self.terms.narrow_cell(expr).is_none();
            return if is_long { Sum::of(Atom::Node(self.materialised(&known))).into() } else { known };
        }
        let sum = Rc::new(if self.edges > MOST_EDGES { Sum::default() } else { self.new_sum(expr) });
        self.sums.insert(expr, sum.clone());
        sum
    }

    /// A function of a cell. Its commonest value needs no terms.
    fn tabulated(&self, cell: usize, table: Vec<(i64, i64)>) -> Sum {
        let mut sorted: Vec<i64> = table.iter().map(|entry| entry.1).collect();
        sorted.sort_unstable();
        // For a Boolean, all terms are about true, so that they merge.
        let commonest = sorted.chunk_by(i64::eq).rev().max_by_key(|run| run.len()).map_or(0, |run| run[0]);
        let constant = if table.len() == 2 { table[0].1 } else { commonest };
        let term = |(at, value): (i64, i64)| (value != constant).then(|| (Atom::Is(cell as u32, at), value - constant));
        Sum { constant, terms: table.into_iter().filter_map(term).collect() }
    }

    fn literal(&self, cell: usize, value: i64) -> Sum {
        let domain = &self.terms.domains[cell];
        match domain.size() {
            _ if !domain.contains(value) => Sum::constant(0),
            ..=2 => self.tabulated(cell, domain.values().map(|at| (at, (at == value).into())).collect()),
            _ => Sum::of(Atom::Is(cell as u32, value)),
        }
    }

    /// Whether an expression equals a constant, as if it were defined.
    fn equals(&mut self, expr: Expr, value: i64) -> Sum {
        match (self.terms.narrow_cell(expr), &self.terms.exprs[expr].op) {
            (Some(cell), Op::Cell(_)) => self.literal(cell, value),
            (Some(cell), _) if self.terms.domains[cell].size() <= 16 => {
                let table = self.terms.table(expr, cell).into_iter().map(|(at, own)| (at, (own == Some(value)).into()));
                self.tabulated(cell, table.collect())
            }
            _ => {
                let sum = Sum::clone(&self.sum(expr));
                self.node(Kind::Inside, value, value, sum)
            }
        }
    }

    fn new_sum(&mut self, expr: Expr) -> Sum {
        let node = &self.terms.exprs[expr];
        let cell = self.terms.narrow_cell(expr);
        match (&node.op, cell, self.terms.as_literal(expr)) {
            (&Op::Const(value), ..) => return Sum::constant(value),
            (&Op::Cell(cell), narrow, _) => {
                return match self.defined_cells.get(&(cell as usize)) {
                    Some(value) => Sum::clone(value),
                    None if narrow.is_some() && self.terms.domains[cell as usize].size() <= 2 => self.tabulated(
                        cell as usize,
                        self.terms.domains[cell as usize].values().map(|at| (at, at)).collect(),
                    ),
                    None => Sum::of(Atom::Value(cell)),
                };
            }
            (_, Some(_), Some((cell, value, is_equal))) => {
                let literal = self.literal(cell, value);
                return if is_equal { literal } else { literal.negation() };
            }
            (_, Some(cell), None) if self.terms.domains[cell].size() <= MOST_TABULATED => {
                let table = self.terms.table(expr, cell).into_iter().map(|(at, value)| (at, value.unwrap_or(node.lo)));
                return self.tabulated(cell, table.collect());
            }
            _ => {}
        }
        let value = self.as_if_defined(expr);
        if !node.boolean || !node.partial_args && !matches!(node.op, Op::Pick { .. }) {
            return value;
        }
        let is_applicable = self.applicable(expr);
        self.all(vec![value.into(), is_applicable.into()])
    }

    fn all(&mut self, parts: Vec<Rc<Sum>>) -> Sum {
        let negations: Vec<Rc<Sum>> = parts.iter().map(|part| part.negation().into()).collect();
        self.any(negations).negation()
    }

    fn any(&mut self, mut parts: Vec<Rc<Sum>>) -> Sum {
        parts.retain(|part| **part != Sum::constant(0));
        match &parts[..] {
            _ if parts.iter().any(|part| **part == Sum::constant(1)) => Sum::constant(1),
            [only] => Sum::clone(only),
            _ => self.node(Kind::Inside, 1, OPEN, Sum::total(0, parts.iter().map(|part| (&**part, 1)))),
        }
    }

    fn sums_of(&mut self, exprs: &[Expr]) -> Vec<Rc<Sum>> {
        exprs.iter().map(|&expr| self.sum(expr)).collect()
    }

    /// The Booleans of which one is true if this is, as if its arguments were defined.
    fn disjuncts(&mut self, expr: Expr, is_negated: bool, found: &mut Vec<Rc<Sum>>) {
        let node = &self.terms.exprs[expr];
        let is_whole = self.terms.narrow_cell(expr).is_some() || node.partial_args || self.sums.contains_key(&expr);
        match (&node.op, is_negated, self.terms.exprs[*node.args.first().unwrap_or(&expr)].op.clone()) {
            (Op::Not, ..) if !is_whole => self.disjuncts(node.args[0], !is_negated, found),
            (Op::Any, false, _) | (Op::All, true, _) if !is_whole => {
                node.args.iter().for_each(|&arg| self.disjuncts(arg, is_negated, found));
            }
            (Op::OneOf, false, Op::Const(value)) if !is_whole => {
                found.extend(node.args[1..].iter().map(|&item| Rc::new(self.equals(item, value))).collect::<Vec<_>>());
            }
            _ => {
                let sum = self.sum(expr);
                found.push(if is_negated { sum.negation().into() } else { sum });
            }
        }
    }

    fn as_if_defined(&mut self, expr: Expr) -> Sum {
        let exprs = self.terms.exprs;
        let node = &exprs[expr];
        let constant =
            |at: usize| if let Op::Const(value) = exprs[*node.args.get(at)?].op { Some(value) } else { None };
        if let Some((sum, lo, hi)) = self.terms.as_range(expr) {
            let sum = self.affine(&sum);
            return self.node(Kind::Inside, lo, hi, sum);
        }
        match (&node.op, constant(0), constant(1)) {
            (Op::Sum(_) | Op::Not, ..) => self.affine(&self.terms.affine(&[(expr, 1)])),
            (Op::All, ..) => {
                let parts = self.sums_of(&node.args);
                self.all(parts)
            }
            (Op::Any, ..) => {
                let parts = self.sums_of(&node.args);
                self.any(parts)
            }
            (Op::Compare(Comparison::Unequal), ..) => {
                let difference = self.affine(&self.terms.affine(&[(node.args[0], 1), (node.args[1], -1)]));
                self.node(Kind::Inside, 0, 0, difference).negation()
            }
            (Op::Count | Op::OneOf, Some(value), _) => {
                let matches: Vec<Sum> = node.args[1..].iter().map(|&item| self.equals(item, value)).collect();
                let count = Sum::total(0, matches.iter().map(|own| (own, 1)));
                if node.op == Op::Count { count } else { self.node(Kind::Inside, 1, OPEN, count) }
            }
            (Op::Min | Op::Max, a, b) if node.args.len() == 2 && a.or(b).is_some() => {
                let other = Sum::clone(&self.sum(node.args[usize::from(a.is_some())]));
                let bound = a.or(b).unwrap_or(0);
                if node.op == Op::Max {
                    self.node(Kind::Clamp, bound, OPEN, other)
                } else {
                    self.node(Kind::Clamp, -OPEN, bound, other)
                }
            }
            (Op::Abs | Op::Power(2), ..) => {
                let sum = Sum::clone(&self.sum(node.args[0]));
                self.node(if node.op == Op::Abs { Kind::Distance } else { Kind::Square }, 0, 0, sum)
            }
            (op, ..) => {
                let args = self.sums_of(&node.args);
                self.operation(op.clone(), &args, node.lo)
            }
        }
    }

    fn operation(&mut self, op: Op, args: &[Rc<Sum>], fallback: i64) -> Sum {
        let args: Vec<NodeId> = args.iter().map(|arg| self.materialised(arg)).collect();
        let key = (op, args);
        if let Some(&known) = self.known_operations.get(&key) {
            return Sum::of(Atom::Node(known));
        }
        // The terms only tell the node that an argument has changed.
        let inputs = Sum { constant: 0, terms: key.1.iter().map(|&arg| (Atom::Node(arg), 0)).collect() };
        let node = self.node_id(Kind::Operation, self.operations.len() as i64, 0, inputs);
        self.operations.push(Operation { op: key.0.clone(), args: key.1.clone(), fallback });
        self.known_operations.insert(key, node);
        Sum::of(Atom::Node(node))
    }

    fn is_defined(&mut self, expr: Expr) -> Rc<Sum> {
        if !self.terms.exprs[expr].partial {
            return Sum::constant(1).into();
        } else if let Some(known) = self.definedness.get(&expr) {
            return known.clone();
        }
        let sum = Rc::new(match self.terms.narrow_cell(expr) {
            Some(cell) => {
                let table = self.terms.table(expr, cell).into_iter().map(|(at, value)| (at, value.is_some().into()));
                self.tabulated(cell, table.collect())
            }
            None => self.applicable(expr),
        });
        self.definedness.insert(expr, sum.clone());
        sum
    }

    /// That the arguments are defined, and that the operation is defined on them.
    fn applicable(&mut self, expr: Expr) -> Sum {
        let node = &self.terms.exprs[expr];
        let mut parts: Vec<Rc<Sum>> = node.args.iter().map(|&arg| self.is_defined(arg)).collect();
        match &node.op {
            &Op::Pick { first, lazy } => {
                let index = self.sum(node.args[0]);
                if lazy && parts[1..].iter().any(|part| **part != Sum::constant(1)) {
                    let args = [&[index], &parts.split_off(1)[..]].concat();
                    parts.push(self.operation(node.op.clone(), &args, 0).into());
                } else {
                    parts.push(
                        self.node(Kind::Inside, first, first + node.args.len() as i64 - 2, Sum::clone(&index)).into(),
                    );
                }
            }
            Op::Quotient | Op::Remainder => parts.push(self.equals(node.args[1], 0).negation().into()),
            Op::Along(along, _) => {
                let args = self.sums_of(&node.args);
                parts.push(self.operation(Op::Routes { depot: along.depot }, &args, 0).into());
            }
            _ => {}
        }
        self.all(parts)
    }

    pub fn require(&mut self, condition: &Condition) {
        match condition {
            Condition::Range { sum, lo, hi, partial } => {
                let sum = self.affine(sum);
                self.constraints.push((sum, *lo, *hi));
                for &expr in partial {
                    let is_defined = Sum::clone(&self.is_defined(expr));
                    self.constraints.push((is_defined, 1, OPEN));
                }
            }
            &Condition::Holds(expr) if self.require_distinct(expr) => {}
            &Condition::Holds(expr) => {
                let mut cases = Vec::new();
                self.disjuncts(expr, false, &mut cases);
                self.constraints.push((Sum::total(0, cases.iter().map(|case| (&**case, 1))), 1, OPEN));
            }
        }
    }

    /// An `all_different` as a constraint for each value, which tells how far it is from holding. False if it is none, or
    /// too large for that.
    fn require_distinct(&mut self, expr: Expr) -> bool {
        let exprs = self.terms.exprs;
        let node = &exprs[expr];
        let (items, exempt) = match (&node.op, node.args.first().map(|&first| &exprs[first].op)) {
            _ if node.partial_args => return false,
            (Op::AllDifferent, _) => (&node.args[..], None),
            (Op::AllDifferentExcept, Some(&Op::Const(exempt))) => (&node.args[1..], Some(exempt)),
            _ => return false,
        };
        let lo = items.iter().map(|&item| exprs[item].lo).min().unwrap_or(0);
        let hi = items.iter().map(|&item| exprs[item].hi).max().unwrap_or(0);
        let width = u128::from(hi.abs_diff(lo));
        let are_cells =
            items.iter().all(|&item| self.terms.narrow_cell(item).is_some() && matches!(exprs[item].op, Op::Cell(_)));
        if are_cells && width * items.len() as u128 <= MOST_LITERALS {
            for value in (lo..=hi).filter(|&value| Some(value) != exempt) {
                let uses: Vec<Sum> = items.iter().map(|&item| self.equals(item, value)).collect();
                self.constraints.push((Sum::total(0, uses.iter().map(|own| (own, 1))), -OPEN, 1));
            }
            return true;
        } else if exempt.is_some() || (items.len() as u128).pow(2) > MOST_LITERALS / 8 {
            return false;
        }
        let nodes: Vec<Sum> =
            self.sums_of(items).iter().map(|item| Sum::of(Atom::Node(self.materialised(item)))).collect();
        for (a, b) in (0..nodes.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let are_equal = self.node(Kind::Inside, 0, 0, Sum::total(0, [(&nodes[a], 1), (&nodes[b], -1)]));
            self.constraints.push((are_equal, 0, 0));
        }
        true
    }

    /// With each cell at its least value. `None` if the network is too large.
    pub fn finish(mut self, cost: &Affine) -> Option<Network> {
        let cost = self.probe(cost);
        let first_constraint = self.shapes.len() as NodeId;
        for (sum, lo, hi) in std::mem::take(&mut self.constraints) {
            if !sum.terms.is_empty() || !(lo..=hi).contains(&sum.constant) {
                self.node_id(Kind::Violation, lo, hi, sum);
            }
        }
        (self.edges <= MOST_EDGES).then(|| self.wire(cost, first_constraint))
    }

    fn wire(self, cost: NodeId, first_constraint: NodeId) -> Network {
        let domains = &self.terms.domains;
        let mut sourced: Vec<(Atom, Edge)> = Vec::with_capacity(self.edges);
        let mut nodes: Vec<Node> = Vec::with_capacity(self.shapes.len());
        let mut inputs = Vec::with_capacity(self.shapes.len());
        for (target, shape) in (0..).zip(&self.shapes) {
            let &(kind, lo, hi, ref sum) = &**shape;
            sourced.extend(sum.terms.iter().map(|&(atom, factor)| (atom, Edge { target, factor })));
            let mut cells: Vec<u32> = sum
                .terms
                .iter()
                .filter_map(|term| if let Atom::Is(cell, _) | Atom::Value(cell) = term.0 { Some(cell) } else { None })
                .collect();
            cells.dedup();
            let below: Box<[NodeId]> = sum
                .terms
                .iter()
                .filter_map(|term| if let Atom::Node(node) = term.0 { Some(node) } else { None })
                .collect();
            let level = below.iter().map(|&node| nodes[node as usize].level + 1).max().unwrap_or(0);
            nodes.push(Node { sum: sum.constant, value: 0, lo, hi, edges: [0; 2], level, kind, is_queued: false });
            inputs.push((cells.into(), below));
        }
        sourced.sort_by_key(|&(atom, _)| atom);
        let range = |atom: Atom| {
            [sourced.partition_point(|own| own.0 < atom) as u32, sourced.partition_point(|own| own.0 <= atom) as u32]
        };
        let mut list_starts = Vec::new();
        let mut cells = Vec::with_capacity(domains.len());
        for (cell, domain) in (0..).zip(domains) {
            let first = list_starts.len() as u32;
            if range(Atom::Is(cell, i64::MIN))[0] < range(Atom::Is(cell, i64::MAX))[1] {
                list_starts.extend((domain.lo()..=domain.hi() + 1).map(|value| range(Atom::Is(cell, value))[0]));
            }
            cells.push(Cell {
                edges: range(Atom::Value(cell)),
                least: domain.lo(),
                lists: [first, list_starts.len() as u32],
            });
        }
        for (id, node) in (0..).zip(&mut nodes) {
            node.edges = range(Atom::Node(id));
        }
        let grain =
            |shape: &Rc<Shape>| shape.3.terms.iter().map(|term| term.1.unsigned_abs()).min().unwrap_or(1) as f64;
        let grains: Vec<f64> = self.shapes[first_constraint as usize..].iter().map(grain).collect();
        let mut network = Network {
            values: domains.iter().map(|domain| domain.lo()).collect(),
            cells,
            list_starts,
            queues: vec![Vec::new(); nodes.iter().map(|node| node.level as usize + 1).max().unwrap_or(1)],
            nodes,
            edges: sourced.iter().map(|&(_, edge)| edge).collect(),
            operations: self.operations,
            top_level: 0,
            trail: Vec::new(),
            cell_trail: Vec::new(),
            cost,
            first_constraint,
            weights: grains.iter().map(|grain| 1.0 / grain).collect(),
            places: vec![0; grains.len()],
            grains,
            violated: Vec::new(),
            penalty_change: 0.0,
            inputs,
            arguments: Vec::new(),
            effort: 0,
        };
        for (id, shape) in (0..).zip(&self.shapes) {
            let term = |&(atom, factor): &(Atom, i64)| match atom {
                Atom::Is(cell, value) => factor * i64::from(network.values[cell as usize] == value),
                Atom::Value(cell) => factor.wrapping_mul(network.values[cell as usize]),
                Atom::Node(node) => factor.wrapping_mul(network.value(node)),
            };
            network.nodes[id as usize].sum = shape.3.terms.iter().map(term).fold(shape.3.constant, i64::wrapping_add);
            network.nodes[id as usize].value = network.evaluate(id);
            network.note_violation(id);
        }
        network
    }
}
