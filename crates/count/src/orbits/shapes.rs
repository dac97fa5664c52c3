//! Numbers expressions so that two with one number have one meaning, although their parts may come in another order.
//!
//! Most constraints are taken by a symmetry to one of their fellows. This sees that at once, where a solver may need a
//! long proof, as for a sum or a graph.

use cmodel_model::expr::{Expr, Exprs};
use cmodel_model::graph::{Graph, Property};
use cmodel_model::op::{Comparison, Op};
use rustc_hash::FxHashMap;

type Parts = Vec<Vec<i64>>;

/// For each expression, its number.
pub fn shapes(exprs: &Exprs) -> Vec<i64> {
    let mut numbers: FxHashMap<(Op, bool, Parts), i64> = FxHashMap::default();
    let mut shapes: Vec<i64> = Vec::new();
    for node in (0..exprs.size()).map(|at| &exprs[Expr(at as u32)]) {
        let args = Vec::from_iter(node.args.iter().map(|arg| shapes[arg.0 as usize]));
        let singly = |args: &[i64]| sorted(args.iter().map(|&arg| vec![arg]).collect());
        let (op, parts) = match &node.op {
            Op::Sum(coefficients) => {
                (Op::Sum([].into()), sorted(coefficients.iter().zip(args).map(|(&own, arg)| vec![own, arg]).collect()))
            }
            Op::Times | Op::Min | Op::Max | Op::All | Op::Any | Op::AllDifferent | Op::AllEqual => {
                (node.op.clone(), singly(&args))
            }
            Op::Compare(Comparison::Equal | Comparison::Unequal) => (node.op.clone(), singly(&args)),
            Op::Count | Op::OneOf | Op::AllDifferentExcept => {
                (node.op.clone(), [vec![vec![args[0]]], singly(&args[1..])].concat())
            }
            Op::Subgraph(graph, property) if singly(&args).windows(2).all(|pair| pair[0] != pair[1]) => {
                unnumbered(graph, *property, &args)
            }
            op => (op.clone(), vec![args]),
        };
        let next = numbers.len() as i64;
        shapes.push(*numbers.entry((op, node.boolean, parts)).or_insert(next));
    }
    shapes
}

fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items
}

/// A graph in terms of its arguments alone, which must all differ: the nodes that each edge joins, or the edges that
/// meet at each node.
fn unnumbered(graph: &Graph, property: Property, args: &[i64]) -> (Op, Parts) {
    let mut parts = Parts::new();
    if property == Property::ConnectedNodes {
        parts.extend(args.iter().map(|&node| vec![node]));
        parts.extend(graph.edges.iter().map(|ends| sorted(ends.map(|node| args[node]).to_vec())));
    } else {
        for (node, edges) in graph.incidence().into_iter().enumerate() {
            let ends =
                if let Property::Path(ends) = property { ends.iter().filter(|&&end| end == node).count() } else { 0 };
            parts.push(sorted(edges.into_iter().map(|edge| args[edge]).chain([-1].repeat(ends)).collect()));
        }
    }
    let property = if let Property::Path(_) = property { Property::Path([0, 0]) } else { property };
    (Op::Subgraph(Graph { nodes: 0, edges: Vec::new() }.into(), property), sorted(parts))
}
