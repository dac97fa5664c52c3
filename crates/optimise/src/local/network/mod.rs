//! Incremental evaluation. Nearly every node is a simple function of a sum, which its inputs keep up to date, so a change
//! to a cell costs what it touches. Nodes are settled by levels, and a trail takes a move back.
//!
//! Invariant: after [`Network::settle`], every node has the value that a full evaluation of the cells gives it.

mod compile;
mod least;

pub use compile::Compiler;

use cmodel_model::eval;
use cmodel_model::op::Op;
use cmodel_work::Ticks;

/// Some of what a node reads: cells, and then nodes.
type Inputs = (Box<[u32]>, Box<[NodeId]>);

pub type NodeId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Kind {
    /// The sum, held within the range.
    Clamp,
    /// Whether the sum is in the range.
    Inside,
    /// How far the sum is from the range.
    Distance,
    /// The same for a constraint, whose weight it has in the penalty.
    Violation,
    Square,
    /// The operation whose number is `lo`, worked out afresh.
    Operation,
}

#[derive(Clone)]
struct Node {
    sum: i64,
    value: i64,
    lo: i64,
    hi: i64,
    /// The range of its edges.
    edges: [u32; 2],
    level: u32,
    kind: Kind,
    is_queued: bool,
}

/// What a change is multiplied by on its way into a node's sum.
#[derive(Clone, Copy)]
struct Edge {
    target: NodeId,
    factor: i64,
}

#[derive(Clone)]
struct Operation {
    op: Op,
    args: Vec<NodeId>,
    /// Its value where it is undefined.
    fallback: i64,
}

#[derive(Clone, Copy)]
struct Cell {
    /// The range of the edges that take its value.
    edges: [u32; 2],
    /// The value for the first of its lists. Each value has a list of what it adds to sums.
    least: i64,
    /// The range of those lists, which is empty if it has none.
    lists: [u32; 2],
}

#[derive(Clone)]
pub struct Network {
    pub values: Vec<i64>,
    cells: Vec<Cell>,
    /// Where each list starts among the edges, and where the last ends.
    list_starts: Vec<u32>,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    operations: Vec<Operation>,
    queues: Vec<Vec<NodeId>>,
    /// No higher level has a node in its queue.
    top_level: u32,
    /// Each node's sum and value before it was queued.
    trail: Vec<(NodeId, i64, i64)>,
    cell_trail: Vec<(usize, i64)>,
    cost: NodeId,
    /// The constraints are the nodes from this one on.
    first_constraint: NodeId,
    /// For each constraint, the penalty for one unit of its violation.
    pub weights: Vec<f64>,
    /// For each constraint, the least step by which its violation changes.
    pub grains: Vec<f64>,
    /// The constraints that were violated at the last commit.
    pub violated: Vec<u32>,
    /// For each of those, its place in that list.
    places: Vec<u32>,
    /// By how much the penalty has risen since the last commit.
    pub penalty_change: f64,
    /// For each node.
    inputs: Vec<Inputs>,
    arguments: Vec<i64>,
    pub effort: Ticks,
}

impl Network {
    pub fn value(&self, node: NodeId) -> i64 {
        self.nodes[node as usize].value
    }

    pub fn cost(&self) -> i64 {
        self.value(self.cost)
    }

    #[inline(always)]
    fn push(&mut self, [first, last]: [u32; 2], change: i64) {
        for edge in &self.edges[first as usize..last as usize] {
            let node = &mut self.nodes[edge.target as usize];
            if !node.is_queued {
                node.is_queued = true;
                self.trail.push((edge.target, node.sum, node.value));
                self.queues[node.level as usize].push(edge.target);
                self.top_level = self.top_level.max(node.level);
            }
            node.sum = node.sum.wrapping_add(edge.factor.wrapping_mul(change));
        }
        self.effort += Ticks::from(last - first);
    }

    /// The value must be in the cell's domain. Nodes are out of date until they are settled.
    #[inline]
    pub fn set(&mut self, cell: usize, value: i64) {
        let old = std::mem::replace(&mut self.values[cell], value);
        if old == value {
            return;
        }
        self.cell_trail.push((cell, old));
        let Cell { edges, least, lists } = self.cells[cell];
        self.push(edges, value - old);
        if lists[0] < lists[1] {
            for (own, sign) in [(old, -1), (value, 1)] {
                let list = lists[0] as usize + (own - least) as usize;
                self.push([self.list_starts[list], self.list_starts[list + 1]], sign);
            }
        }
    }

    fn operate(&mut self, number: usize) -> i64 {
        let Operation { op, args, fallback } = &self.operations[number];
        let value = |arg: &NodeId| self.nodes[*arg as usize].value;
        if let Op::Pick { first, .. } = op {
            return eval::pick(value(&args[0]), *first, &args[1..]).map_or(*fallback, value);
        }
        self.arguments.clear();
        self.arguments.extend(args.iter().map(value));
        let is_simple = matches!(op, Op::Min | Op::Max | Op::Times | Op::Count | Op::OneOf);
        let rows = if let Op::Table(rows) = op { rows.len() } else { 0 };
        self.effort += (4 + rows + args.len() * if is_simple { 1 } else { 6 }) as Ticks;
        eval::apply(op, &mut self.arguments).unwrap_or(*fallback)
    }

    #[inline(always)]
    fn evaluate(&mut self, id: NodeId) -> i64 {
        let Node { sum, lo, hi, kind, .. } = self.nodes[id as usize];
        match kind {
            Kind::Clamp => sum.max(lo).min(hi),
            Kind::Inside => i64::from(lo <= sum && sum <= hi),
            Kind::Distance | Kind::Violation => (lo - sum).max(sum - hi).max(0),
            Kind::Square => sum.wrapping_mul(sum),
            Kind::Operation => self.operate(lo as usize),
        }
    }

    pub fn settle(&mut self) {
        let mut level = 0;
        while level <= self.top_level {
            let mut queue = std::mem::take(&mut self.queues[level as usize]);
            self.effort += 1 + 2 * queue.len() as Ticks;
            for &id in &queue {
                let value = self.evaluate(id);
                let node = &mut self.nodes[id as usize];
                node.is_queued = false;
                let change = value.wrapping_sub(std::mem::replace(&mut node.value, value));
                if change == 0 {
                } else if node.kind == Kind::Violation {
                    self.penalty_change += self.weights[(id - self.first_constraint) as usize] * change as f64;
                } else {
                    let edges = node.edges;
                    self.push(edges, change);
                }
            }
            queue.clear();
            self.queues[level as usize] = queue;
            level += 1;
        }
        self.top_level = 0;
    }

    /// Keeps what has been set and settled.
    pub fn commit(&mut self) {
        for at in 0..self.trail.len() {
            self.note_violation(self.trail[at].0);
        }
        self.trail.clear();
        self.cell_trail.clear();
        self.penalty_change = 0.0;
    }

    fn note_violation(&mut self, id: NodeId) {
        let Some(constraint) = id.checked_sub(self.first_constraint) else { return };
        let place = self.places[constraint as usize] as usize;
        match (self.violated.get(place) == Some(&constraint), self.value(id) > 0) {
            (false, true) => {
                self.places[constraint as usize] = self.violated.len() as u32;
                self.violated.push(constraint);
            }
            (true, false) => {
                self.violated.swap_remove(place);
                if let Some(&moved) = self.violated.get(place) {
                    self.places[moved as usize] = place as u32;
                }
            }
            _ => {}
        }
    }

    /// Takes back what has been set and settled since the last commit.
    pub fn undo(&mut self) {
        for (id, sum, value) in self.trail.drain(..).rev() {
            let node = &mut self.nodes[id as usize];
            node.sum = sum;
            node.value = value;
        }
        for (cell, value) in self.cell_trail.drain(..).rev() {
            self.values[cell] = value;
        }
        self.penalty_change = 0.0;
    }

    /// Sets every cell, and commits.
    pub fn load(&mut self, values: &[i64]) {
        (0..values.len()).for_each(|cell| self.set(cell, values[cell]));
        self.settle();
        self.commit();
    }

    /// One of the cells that a constraint depends on.
    pub fn random_cell(&self, constraint: u32, random: &mut fastrand::Rng) -> Option<usize> {
        let mut node = self.first_constraint + constraint;
        loop {
            let (cells, nodes) = &self.inputs[node as usize];
            match random.usize(..(cells.len() + nodes.len()).max(1)) {
                at if at < cells.len() => return Some(cells[at] as usize),
                at => node = *nodes.get(at - cells.len())?,
            }
        }
    }
}
