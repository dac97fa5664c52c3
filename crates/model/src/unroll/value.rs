//! What an expression stands for while loops are unrolled.

use crate::build::{Operand, Scalar};
use crate::graph::Graph;
use crate::typed::{Axis, Type};
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub enum Value {
    Scalar(Scalar),
    List(List),
    Graph(Rc<GraphValue>),
    /// `"*"`, which in a row of `table` stands for any value.
    Wildcard,
}

/// Constant rows under a header.
#[derive(Debug)]
pub struct Table {
    /// At least one.
    pub heads: Vec<String>,
    /// Row by row.
    pub cells: Vec<Scalar>,
}

#[derive(Debug)]
pub struct GraphValue {
    pub graph: Arc<Graph>,
    /// For each node, the edges that meet there.
    pub incidence: Vec<Vec<usize>>,
    /// For each edge.
    pub used: Vec<Scalar>,
    pub names: NodeNames,
    /// Whether each edge goes from its first node to its second, which may then be the same.
    pub is_directed: bool,
}

/// What a file calls a graph's nodes.
#[derive(Debug)]
pub enum NodeNames {
    /// Integers or members, in rising order.
    Listed(Type, Vec<i64>),
    /// `[r, c]`, row by row.
    Points { rows: usize, columns: usize },
}

#[derive(Clone, Debug)]
pub enum List {
    Items(Rc<(Axis, Vec<Value>)>),
    /// `lo..hi`, of integers or enum members. It is never written out, so it may be huge.
    Range(Type, i64, i64),
    Table(Rc<Table>),
    /// The row at this position, from 0.
    Row(Rc<Table>, usize),
}

impl From<Scalar> for Value {
    fn from(scalar: Scalar) -> Value {
        Value::Scalar(scalar)
    }
}

impl Value {
    pub fn list(items: Vec<Value>) -> Value {
        Value::array(Axis::FROM_ONE, items)
    }

    pub fn array(axis: Axis, items: Vec<Value>) -> Value {
        Value::List(List::Items(Rc::new((axis, items))))
    }

    /// An array with these dimensions, from its cells row by row.
    pub fn nested(dimensions: &[(Axis, usize)], cells: &[Scalar]) -> Value {
        let Some((&(axis, size), rest)) = dimensions.split_first() else { return cells[0].into() };
        let stride = cells.len().checked_div(size).unwrap_or(0);
        Value::array(axis, (0..size).map(|at| Value::nested(rest, &cells[at * stride..][..stride])).collect())
    }

    /// How deeply lists nest, judged by first items.
    pub fn rank(&self) -> usize {
        match self {
            Value::Scalar(_) | Value::Graph(_) | Value::Wildcard => 0,
            Value::List(list) => 1 + list.iter().next().map_or(0, |first| first.rank()),
        }
    }
}

impl List {
    pub fn axis(&self) -> Axis {
        if let List::Items(list) = self { list.0 } else { Axis::FROM_ONE }
    }

    /// The number of items, or the greatest 64-bit integer if there are more.
    pub fn size(&self) -> i64 {
        match self {
            List::Items(list) => list.1.len() as i64,
            List::Table(table) => (table.cells.len() / table.heads.len()) as i64,
            List::Row(table, _) => table.heads.len() as i64,
            List::Range(_, lo, hi) if hi < lo => 0,
            List::Range(_, lo, hi) => hi.saturating_sub(*lo).saturating_add(1),
        }
    }

    pub fn get(&self, position: i64) -> Value {
        match self {
            List::Items(list) => list.1[position as usize].clone(),
            List::Table(table) => Value::List(List::Row(table.clone(), position as usize)),
            List::Row(table, row) => table.cells[row * table.heads.len() + position as usize].into(),
            List::Range(ty, lo, _) => Scalar { ty: *ty, operand: Operand::Const(lo + position) }.into(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Value> {
        (0..self.size()).map(|position| self.get(position))
    }
}
