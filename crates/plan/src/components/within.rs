//! The simple paths through one strongly connected part of the graph of states, as a model for the diagram.
//!
//! The model has the `path` constraint, which knows no directions. Where every step has a like one back, a pair is one
//! edge. Otherwise each step is an edge of its own, and as many of those used must enter a state as leave it.

use cmodel_encode::flat::globals::{TAKES_GRAPHS, decompose};
use cmodel_encode::ground::{Problem, ground};
use cmodel_encode::presolve::presolve;
use cmodel_model::build::{Builder, Scalar};
use cmodel_model::diagnostic;
use cmodel_model::domain::Domain;
use cmodel_model::graph::{Graph, Property};
use cmodel_model::op::Op;
use cmodel_model::source::Span;
use cmodel_model::typed::{Axis, Model, Rule, Type};
use cmodel_work::{Context, Result, Stop};
use std::collections::BTreeMap;

/// A step between two nodes. Node 0 is where the paths start, and the last is where they end.
#[derive(Clone, Copy)]
pub struct Arc {
    pub ends: [usize; 2],
    pub label: u32,
    pub weight: i64,
}

pub struct Crossings {
    pub problem: Problem,
    nodes: usize,
    /// For each edge of the model: its step, and the one back if it stands for that too.
    edges: Vec<(Arc, Option<Arc>)>,
}

/// `None` unless each step between inner nodes has a partner. A path can take the others in one direction only.
fn paired(arcs: &[Arc], last: usize) -> Option<Vec<(Arc, Option<Arc>)>> {
    let mut edges = Vec::<(Arc, Option<Arc>)>::new();
    let mut unpaired = BTreeMap::<_, Vec<usize>>::new();
    for &arc in arcs {
        let [from, to] = arc.ends;
        match unpaired.get_mut(&([to, from], arc.weight)).and_then(Vec::pop) {
            Some(partner) => edges[partner].1 = Some(arc),
            None => {
                unpaired
                    .entry((arc.ends, arc.weight))
                    .or_default()
                    .extend((from != 0 && to != last).then_some(edges.len()));
                edges.push((arc, None));
            }
        }
    }
    unpaired.values().all(Vec::is_empty).then_some(edges)
}

fn model(nodes: usize, edges: &[(Arc, Option<Arc>)], is_directed: bool) -> diagnostic::Result<Model> {
    let mut builder = Builder::default();
    let span = Span::START;
    let rule = Rule::implied("loop-free plans", "a plan visits no state twice", span);
    let used = builder.array("step", &Domain::range(0, 1), Type::Bool, &[(Axis::FROM_ONE, edges.len())], span)?;
    let graph = Graph { nodes, edges: edges.iter().map(|edge| edge.0.ends).collect() };
    for (node, incident) in graph.incidence().iter().enumerate().take(nodes - 1).skip(1).filter(|_| is_directed) {
        let terms: Vec<(i64, Scalar)> =
            incident.iter().map(|&edge| (if graph.edges[edge][0] == node { 1 } else { -1 }, used[edge])).collect();
        let surplus = builder.weighted_sum(&terms, span)?;
        let is_balanced = builder.within(surplus, Domain::single(0), span)?;
        builder.require(is_balanced, &rule, "");
    }
    let is_path = builder.apply(Op::Subgraph(graph.into(), Property::Path([0, nodes - 1])), &used, Type::Bool, span)?;
    builder.require(is_path, &rule, "");
    let terms: Vec<_> =
        edges.iter().zip(used).map(|(edge, used)| (edge.0.weight, used)).filter(|term| term.0 != 0).collect();
    let weight = builder.weighted_sum(&terms, span)?;
    let measure = Some(builder.measure(weight, span)?);
    Ok(Model { measure, ..builder.finish() })
}

impl Crossings {
    /// No arc enters the first node, leaves the last, or joins a node to itself.
    pub fn new(nodes: usize, arcs: &[Arc], context: &Context) -> Result<Crossings> {
        let undirected = paired(arcs, nodes - 1);
        let is_directed = undirected.is_none();
        let edges = undirected.unwrap_or_else(|| arcs.iter().map(|&arc| (arc, None)).collect());
        let model = model(nodes, &edges, is_directed).map_err(|fault| Stop::Declined(fault.message.into()))?;
        let mut problem = ground(&model, context.interrupt())?;
        decompose(&mut problem.flat, TAKES_GRAPHS, context.interrupt())?;
        presolve(&mut problem, context.interrupt())?;
        Ok(Crossings { problem, nodes, edges })
    }

    /// The labels of the path that a solution stands for.
    pub fn labels(&self, values: &[i64]) -> Vec<u32> {
        let mut leaving = vec![Vec::new(); self.nodes];
        for (edge, _) in self.edges.iter().zip(&self.problem.cells).filter(|(_, used)| used.value(values) == 1) {
            for arc in [edge.0].into_iter().chain(edge.1) {
                leaving[arc.ends[0]].push(arc);
            }
        }
        let onward = |last: &Arc| leaving[last.ends[1]].iter().copied().find(|arc| arc.ends[1] != last.ends[0]);
        std::iter::successors(leaving[0].first().copied(), onward).map(|arc| arc.label).collect()
    }
}
