//! A plan's model as a graph whose automorphisms are its symmetries.
//!
//! Equal subgraphs are one node, and the arguments of a commutative operation have no order. Colour refinement
//! suggests a permutation of the cells. It works by hashes, so each suggestion is then checked exactly.

use crate::ground::{Condition, Grounded};
use cmodel_model::expr::{Expr, Exprs};
use cmodel_model::op::{Comparison, Op};
use cmodel_model::typed::{Constraint, Plan};
use rustc_hash::{FxHashMap, FxHashSet};

/// A larger model is not looked at.
const MOST_EXPRESSIONS: usize = 200_000;
/// The edges that all refinements together may visit.
const MOST_VISITS: usize = 20_000_000;

/// What a child is to its parent, and the child.
type Edge = (i64, usize);

#[derive(Clone, PartialEq, Eq, Hash)]
struct Node {
    label: usize,
    /// Sorted.
    edges: Vec<Edge>,
}

#[derive(Default)]
pub struct Structure {
    /// The state's cells, the actions' choices, and then the rest, each after its children. The last is the root.
    nodes: Vec<Node>,
    numbers: FxHashMap<Node, usize>,
    labels: FxHashMap<String, usize>,
    cells: usize,
    /// The cells and the choices.
    leaves: usize,
    visits: usize,
}

/// The nodes of the expressions that have been added, where the choices start at this leaf.
struct Scope<'a> {
    exprs: &'a Exprs,
    first_choice: usize,
    known: FxHashMap<Expr, usize>,
}

fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b.rotate_left(23) ^ 0xbf58_476d_1ce4_e5b9);
    (product >> 64) as u64 ^ product as u64
}

/// Arguments with the same role can change places. Telling more apart than need be only hides symmetries.
fn role(op: &Op, position: usize) -> i64 {
    match op {
        Op::Sum(coefficients) => coefficients[position],
        Op::Times | Op::Min | Op::Max | Op::All | Op::Any | Op::AllDifferent | Op::AllEqual => 0,
        Op::Compare(Comparison::Equal | Comparison::Unequal) => 0,
        Op::Count | Op::OneOf | Op::AllDifferentExcept => position.min(1) as i64,
        _ => position as i64,
    }
}

impl Structure {
    /// It is made of the operators if there are any, in which a choice that is an index has become a cell.
    pub fn new(plan: &Plan, grounded: Option<&Grounded>) -> Option<Structure> {
        let exprs = grounded.map_or(&plan.exprs, |grounded| &grounded.exprs);
        if exprs.size() > MOST_EXPRESSIONS {
            return None;
        }
        let mut structure = Structure { cells: plan.start.len(), ..Structure::default() };
        plan.state.domains.iter().for_each(|domain| structure.add_leaf(format!("cell {domain:?}")));
        let mut scopes = Vec::new();
        for (number, action) in plan.actions.iter().enumerate().filter(|_| grounded.is_none()) {
            scopes.push(Scope { exprs, first_choice: structure.leaves, known: FxHashMap::default() });
            action.choices.domains.iter().for_each(|domain| structure.add_leaf(format!("choice {number} {domain:?}")));
        }
        let conjunction = |parts: &[Constraint]| Condition::new(exprs, parts.iter().map(|part| part.expr));
        let mut parts = Vec::new();
        for (action, scope) in plan.actions.iter().zip(&mut scopes) {
            if let Some(condition) = conjunction(&action.when) {
                parts.push((0, structure.add_step(scope, &condition, &action.effects, action.cost)));
            }
        }
        let scope = &mut Scope { exprs, first_choice: structure.leaves, known: FxHashMap::default() };
        for operator in grounded.iter().flat_map(|grounded| &grounded.operators) {
            parts.push((0, structure.add_step(scope, &operator.condition, &operator.effects, operator.cost)));
        }
        parts.push((1, structure.add_condition(scope, &conjunction(&plan.always)?)));
        parts.push((2, structure.add_condition(scope, &conjunction(&plan.goal)?)));
        structure.add("plan".into(), parts);
        Some(structure)
    }

    fn label(&mut self, text: String) -> usize {
        let next = self.labels.len();
        *self.labels.entry(text).or_insert(next)
    }

    fn add_leaf(&mut self, label: String) {
        let label = self.label(label);
        self.nodes.push(Node { label, edges: Vec::new() });
        self.leaves += 1;
    }

    fn add(&mut self, label: String, mut edges: Vec<Edge>) -> usize {
        edges.sort_unstable();
        let node = Node { label: self.label(label), edges };
        *self.numbers.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.nodes.len() - 1
        })
    }

    /// The node of a cell of the state, or of a choice.
    fn leaf(&self, scope: &Scope, cell: usize) -> usize {
        if cell < self.cells { cell } else { scope.first_choice + cell - self.cells }
    }

    fn add_expr(&mut self, scope: &mut Scope, expr: Expr) -> usize {
        if let Some(&known) = scope.known.get(&expr) {
            return known;
        }
        let node = &scope.exprs[expr];
        let label = match &node.op {
            &Op::Cell(cell) => return self.leaf(scope, cell as usize),
            Op::Sum(_) => "sum".into(),
            op => format!("{op:?} {}", node.boolean),
        };
        let edges = node.args.iter().enumerate().map(|(at, &arg)| (role(&node.op, at), self.add_expr(scope, arg)));
        let edges = edges.collect();
        let number = self.add(label, edges);
        scope.known.insert(expr, number);
        number
    }

    fn add_condition(&mut self, scope: &mut Scope, condition: &Condition) -> usize {
        let facts = condition.facts.iter().map(|&(cell, value)| (value, self.leaf(scope, cell))).collect();
        let mut edges = vec![(0, self.add("facts".into(), facts))];
        edges.extend(condition.rest.iter().map(|&expr| (1, self.add_expr(scope, expr))));
        self.add("condition".into(), edges)
    }

    fn add_step(&mut self, scope: &mut Scope, condition: &Condition, effects: &[(usize, Expr)], cost: Expr) -> usize {
        let mut edges = vec![(0, self.add_condition(scope, condition)), (1, self.add_expr(scope, cost))];
        for &(cell, value) in effects {
            let value = self.add_expr(scope, value);
            edges.push((2, self.add("effect".into(), vec![(0, cell), (1, value)])));
        }
        self.add("step".into(), edges)
    }

    /// A colour for each leaf, by its place in the graph, once each of `marked` has a colour of its own. `None` if the
    /// effort is used up.
    pub fn colours(&mut self, marked: &[usize]) -> Option<Vec<u64>> {
        let mut colours: Vec<u64> = self.nodes.iter().map(|node| mix(node.label as u64, 0)).collect();
        for (mark, &leaf) in (1..).zip(marked) {
            colours[leaf] = mix(colours[leaf], mark);
        }
        let mut classes = 0;
        loop {
            let refined = FxHashSet::from_iter(&colours[..self.leaves]).len();
            if std::mem::replace(&mut classes, refined) == refined {
                colours.truncate(self.leaves);
                return Some(colours);
            } else if self.visits > MOST_VISITS {
                return None;
            }
            self.refine(&mut colours);
        }
    }

    /// Colours each node by what lies under it, and then each leaf by what lies over it.
    fn refine(&mut self, colours: &mut [u64]) {
        for (number, node) in self.nodes.iter().enumerate().skip(self.leaves) {
            let children = node.edges.iter().map(|&(role, child)| mix(colours[child], role as u64));
            colours[number] = mix(children.fold(0, u64::wrapping_add), node.label as u64);
            self.visits += 1 + 2 * node.edges.len();
        }
        let mut above = vec![0u64; self.nodes.len()];
        for (number, node) in self.nodes.iter().enumerate().rev() {
            colours[number] = mix(colours[number], above[number]);
            for &(role, child) in &node.edges {
                above[child] = above[child].wrapping_add(mix(colours[number], role as u64));
            }
        }
    }

    /// A symmetry that swaps these two cells, and as few other pairs as it can. It gives each cell's image.
    pub fn swap(&mut self, a: usize, b: usize) -> Option<Vec<usize>> {
        // `colours` would give up too, but only after a pass over all nodes, and there may be many pairs left.
        if self.visits > MOST_VISITS {
            return None;
        }
        let before = self.colours(&[a, b])?;
        let after = self.colours(&[b, a])?;
        let mut images: Vec<usize> = (0..self.leaves).collect();
        let mut unpaired: Vec<usize> = (0..self.leaves).rev().filter(|&leaf| before[leaf] != after[leaf]).collect();
        while let Some(leaf) = unpaired.pop() {
            let partner = unpaired.remove(unpaired.iter().rposition(|&other| after[other] == before[leaf])?);
            images.swap(leaf, partner);
        }
        let is_symmetry = images[a] == b && self.is_automorphism(images.clone());
        images.truncate(self.cells);
        is_symmetry.then_some(images)
    }

    fn is_automorphism(&self, mut images: Vec<usize>) -> bool {
        if (0..self.leaves).any(|leaf| self.nodes[leaf] != self.nodes[images[leaf]]) {
            return false;
        }
        for node in &self.nodes[self.leaves..] {
            let mut edges: Vec<Edge> = node.edges.iter().map(|&(role, child)| (role, images[child])).collect();
            edges.sort_unstable();
            match self.numbers.get(&Node { label: node.label, edges }) {
                Some(&image) => images.push(image),
                None => return false,
            }
        }
        // No other node has the root's label, so the root is its own image.
        true
    }
}
