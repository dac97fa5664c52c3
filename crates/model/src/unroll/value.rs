//! What an expression stands for while loops are unrolled.

use super::enclosure::Enclosure;
use crate::build::{Operand, Scalar};
use crate::graph::Graph;
use crate::typed::{Axis, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub enum Value {
    Scalar(Scalar),
    List(List),
    Graph(Rc<GraphValue>),
    /// `"*"`, which in a row of `table` stands for any value.
    Wildcard,
    /// The empty cell of a table that starts at this offset.
    Blank(u32),
    /// A number that has no value until it is rounded.
    Unrounded(Rc<Unrounded>),
    /// A list whose filter depends on variables. Each item follows the condition that it is present.
    Optional(Rc<[(Scalar, Value)]>),
}

#[derive(Debug)]
pub enum Unrounded {
    Quotient(Scalar, Scalar),
    Constant(Enclosure),
}

/// The codes that a row has in some columns.
pub type Codes = SmallVec<[i64; 2]>;

/// For each combination of codes in some columns, the positions of the rows that have it.
pub type RowIndex = FxHashMap<Codes, SmallVec<[u32; 2]>>;

/// Constant rows under a header.
#[derive(Debug, Default)]
pub struct Table {
    /// At least one.
    pub heads: Vec<String>,
    /// Row by row. Each is a scalar or a blank.
    pub cells: Vec<Value>,
    /// The columns by which a row is found, each with the type of its cells. Without any, rows go by position.
    pub key: Vec<(usize, Type)>,
    /// Made as they are needed, for some columns each.
    pub indices: RefCell<FxHashMap<Vec<usize>, Rc<RowIndex>>>,
    /// Found as they are needed. `None` for a column whose cells have no one type.
    pub column_types: RefCell<FxHashMap<usize, Option<Type>>>,
}

impl Table {
    pub fn rows(&self) -> usize {
        self.cells.len() / self.heads.len()
    }

    pub fn cell(&self, row: usize, column: usize) -> &Value {
        &self.cells[row * self.heads.len() + column]
    }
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
    /// `lo..hi`, of any type but Booleans. It is never written out, so it may be huge. One of decimals has no items.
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

    /// A plain list if every item is present for certain.
    pub fn of_optional(items: Vec<(Scalar, Value)>) -> Value {
        if items.iter().all(|(is_present, _)| is_present.constant() == Some(1)) {
            return Value::list(items.into_iter().map(|(_, item)| item).collect());
        }
        Value::Optional(items.into())
    }

    /// An array with these dimensions, from its cells row by row.
    pub fn nested(dimensions: &[(Axis, usize)], cells: &[Scalar]) -> Value {
        let Some((&(axis, size), rest)) = dimensions.split_first() else { return cells[0].into() };
        let stride = cells.len().checked_div(size).unwrap_or(0);
        Value::array(axis, (0..size).map(|at| Value::nested(rest, &cells[at * stride..][..stride])).collect())
    }

    /// The offset of the table's cell that it is, or comes from. For a row, that of its first cell.
    pub fn origin(&self) -> Option<u32> {
        match self {
            Value::Scalar(scalar) => scalar.origin(),
            Value::Blank(origin) => Some(*origin),
            Value::List(List::Row(table, row)) => table.cell(*row, 0).origin(),
            _ => None,
        }
    }

    /// How deeply lists nest, judged by first items.
    pub fn rank(&self) -> usize {
        match self {
            Value::Scalar(_) | Value::Graph(_) | Value::Wildcard | Value::Blank(_) | Value::Unrounded(_) => 0,
            Value::Optional(items) => 1 + items.first().map_or(0, |(_, first)| first.rank()),
            Value::List(list) => 1 + list.iter().next().map_or(0, |first| first.rank()),
        }
    }
}

impl List {
    pub fn axis(&self) -> Axis {
        if let List::Items(list) = self { list.0 } else { Axis::FROM_ONE }
    }

    /// Whether it is a range of decimals.
    pub fn is_of_decimals(&self) -> bool {
        matches!(self, List::Range(ty, ..) if ty.is_decimal())
    }

    /// The number of items, or the greatest 64-bit integer if there are more.
    pub fn size(&self) -> i64 {
        match self {
            List::Items(list) => list.1.len() as i64,
            List::Table(table) => table.rows() as i64,
            List::Row(table, _) => table.heads.len() as i64,
            List::Range(_, lo, hi) if hi < lo || self.is_of_decimals() => 0,
            List::Range(_, lo, hi) => hi.saturating_sub(*lo).saturating_add(1),
        }
    }

    pub fn get(&self, position: i64) -> Value {
        match self {
            List::Items(list) => list.1[position as usize].clone(),
            List::Table(table) => Value::List(List::Row(table.clone(), position as usize)),
            List::Row(table, row) => table.cell(*row, position as usize).clone(),
            List::Range(ty, lo, _) => Scalar { ty: *ty, operand: Operand::Const(lo + position) }.into(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Value> {
        (0..self.size()).map(|position| self.get(position))
    }
}
