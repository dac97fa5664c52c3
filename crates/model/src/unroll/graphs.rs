//! Graphs as values, and the functions that make them and speak of them.

use super::call::Call;
use super::value::{GraphValue, NodeNames};
use super::{Scalar, Unroller, Value};
use crate::diagnostic::{Result, error, plural};
use crate::graph::{Graph, Property};
use crate::op::Op;
use crate::source::Span;
use crate::syntax::Ast;
use crate::typed::Type;
use std::rc::Rc;
use std::sync::Arc;

fn graph_value(graph: Graph, used: Vec<Scalar>, names: NodeNames) -> Value {
    Value::Graph(Rc::new(GraphValue {
        incidence: graph.incidence(),
        graph: Arc::new(graph),
        used,
        names,
        is_directed: false,
    }))
}

impl Unroller<'_> {
    pub(super) fn graph(&mut self, [edges, used]: &[Ast; 2]) -> Result<Value> {
        let pairs = self.pairs_of_nodes(edges)?;
        let flags = self.gather(std::slice::from_ref(used), Self::as_boolean)?;
        if flags.len() != pairs.len() {
            let edges = plural(pairs.len(), "edge");
            let flags = plural(flags.len(), "Boolean");
            return Err(error(used.span, format!("the graph has {edges}, but this has {flags}"))
                .help("give one Boolean for each edge: `shape: [len(edges)]`"));
        }
        let ty = self.type_of_all(pairs.as_flattened(), edges.span)?;
        let mut names: Vec<i64> = match ty {
            Type::Enum(id) => (1..=self.enums[id as usize].members.len() as i64).collect(),
            _ => pairs.as_flattened().iter().filter_map(|node| node.constant()).collect(),
        };
        names.sort_unstable();
        names.dedup();
        let number = |node: Scalar| names.partition_point(|&name| Some(name) < node.constant());
        let graph = Graph { nodes: names.len(), edges: pairs.iter().map(|pair| pair.map(number)).collect() };
        Ok(graph_value(graph, flags, NodeNames::Listed(ty, names)))
    }

    pub(super) fn lattice(&mut self, args: &[Ast; 2], span: Span) -> Result<Value> {
        let (across, gaps) = self.matrix(&args[0])?;
        let (down, width) = self.matrix(&args[1])?;
        let rows = across.size() as usize;
        let columns = gaps + 1;
        let height = down.size() as usize;
        if height + 1 != rows || height > 0 && width != columns {
            return Err(error(span, format!("these shapes make no lattice: [{rows}, {gaps}] and [{height}, {width}]"))
                .help("R x C points need the shape `[R, C - 1]` across and `[R - 1, C]` down"));
        }
        let used = self.gather(args, Self::as_boolean)?;
        Ok(graph_value(Graph::grid(rows, columns), used, NodeNames::Points { rows, columns }))
    }

    /// The edges that meet at a node.
    pub(super) fn incident(&mut self, [graph, node]: &[Ast; 2]) -> Result<Vec<Scalar>> {
        let graph = self.as_graph(graph)?;
        let node = self.node(&graph, node)?;
        Ok(graph.incidence[node].iter().map(|&edge| graph.used[edge]).collect())
    }

    pub(super) fn digraph(&mut self, ast: &Ast) -> Result<Value> {
        let value = self.value(ast)?;
        let (cells, [nodes, columns]) = self.cells(value, ast.span)?;
        if nodes != columns {
            return Err(error(
                ast.span,
                format!("this matrix has {} of {columns}, so it is not square", plural(nodes, "row")),
            )
            .help("give it a row and a column for each node"));
        }
        let used = cells.into_iter().map(|cell| self.as_boolean(cell, ast.span)).collect::<Result<_>>()?;
        let graph = Graph { nodes, edges: (0..nodes * nodes).map(|at| [at / nodes, at % nodes]).collect() };
        let names = NodeNames::Listed(Type::Int, (1..=nodes as i64).collect());
        Ok(Value::Graph(Rc::new(GraphValue {
            graph: Arc::new(graph),
            incidence: Vec::new(),
            used,
            names,
            is_directed: true,
        })))
    }

    pub(super) fn acyclic(&mut self, ast: &Ast, span: Span) -> Result<Scalar> {
        match self.value(ast)? {
            Value::Graph(arcs) if arcs.is_directed => {
                self.has_no_cycle(arcs.graph.nodes, &arcs.graph.edges, &arcs.used, span)
            }
            value => {
                let graph = self.undirected(value, ast.span)?;
                self.builder.apply(Op::Subgraph(graph.graph.clone(), Property::Acyclic), &graph.used, Type::Bool, span)
            }
        }
    }

    pub(super) fn of_edges(&mut self, property: Property, graph: &Ast) -> Result<(Op, Vec<Scalar>)> {
        let graph = self.as_graph(graph)?;
        Ok((Op::Subgraph(graph.graph.clone(), property), graph.used.clone()))
    }

    pub(super) fn path(&mut self, [graph, from, to]: &[Ast; 3]) -> Result<(Op, Vec<Scalar>)> {
        let graph = self.as_graph(graph)?;
        let ends = [self.node(&graph, from)?, self.node(&graph, to)?];
        Ok((Op::Subgraph(graph.graph.clone(), Property::Path(ends)), graph.used.clone()))
    }

    /// Of a matrix, of a graph, or of a list of nodes and the edges between them.
    pub(super) fn connected(&mut self, call: Call) -> Result<(Op, Vec<Scalar>)> {
        if let [on, edges] = call.args {
            return self.connected_nodes(on, edges);
        }
        let only = call.only()?;
        let value = self.value(only)?;
        if let Value::Graph(graph) = value {
            return Ok((Op::Subgraph(graph.graph.clone(), Property::ConnectedEdges), graph.used.clone()));
        }
        let (rows, width) = self.as_matrix(value, only.span)?;
        let height = rows.size() as usize;
        let cells = self.flatten(&Value::List(rows), call.span)?;
        cells.iter().try_for_each(|&cell| self.as_boolean(cell, only.span).map(drop))?;
        Ok((Op::Subgraph(Graph::grid(height, width).into(), Property::ConnectedNodes), cells))
    }

    fn connected_nodes(&mut self, on: &Ast, edges: &Ast) -> Result<(Op, Vec<Scalar>)> {
        let nodes = self.list(on)?;
        let flag = |item: Value| self.as_boolean(self.as_scalar(&item, on.span)?, on.span);
        let flags: Vec<Scalar> = nodes.iter().map(flag).collect::<Result<_>>()?;
        let mut graph = Graph { nodes: flags.len(), edges: Vec::new() };
        for [a, b] in self.pairs_of_nodes(edges)? {
            let ends = [self.position(&nodes, a, edges.span)?, self.position(&nodes, b, edges.span)?];
            graph.edges.push(ends.map(|position| position as usize));
        }
        Ok((Op::Subgraph(graph.into(), Property::ConnectedNodes), flags))
    }

    /// The ends of each edge, which are constant and differ.
    fn pairs_of_nodes(&mut self, edges: &Ast) -> Result<Vec<[Scalar; 2]>> {
        let mut pairs = Vec::new();
        for (number, edge) in (1..).zip(self.list(edges)?.iter()) {
            let mut ends = self.flatten(&edge, edges.span)?;
            self.settle(&mut ends, edges.span)?;
            let [a, b] = ends[..] else {
                return Err(error(
                    edges.span,
                    format!("edge {number} is {}, not a pair of nodes", self.describe(&edge)),
                )
                .help("write the edges as `[[1, 2], [2, 3]]`"));
            };
            self.common_type(a.ty, b.ty, edges.span)?;
            let from = self.as_constant(a, edges.span)?;
            if from == self.as_constant(b, edges.span)? {
                let node = a.ty.show(from, &self.enums);
                return Err(error(edges.span, format!("edge {number} joins the node {node} to itself"))
                    .help("remove this edge, or give it two different nodes"));
            }
            pairs.push([a, b]);
        }
        Ok(pairs)
    }

    fn as_graph(&mut self, ast: &Ast) -> Result<Rc<GraphValue>> {
        let value = self.value(ast)?;
        self.undirected(value, ast.span)
    }

    fn undirected(&self, value: Value, span: Span) -> Result<Rc<GraphValue>> {
        match value {
            Value::Graph(graph) if graph.is_directed => Err(error(span, "only `acyclic` takes a directed graph")
                .help("make one without directions with `graph(edges, used)`")),
            Value::Graph(graph) => Ok(graph),
            other => Err(error(span, format!("expected a graph, found {}", self.describe(&other)))
                .help("make one with `graph(edges, used)` or `lattice(across, down)`")),
        }
    }

    /// The number of the node that a constant names.
    fn node(&mut self, graph: &GraphValue, ast: &Ast) -> Result<usize> {
        let value = self.value(ast)?;
        let mut parts = self.flatten(&value, ast.span)?;
        if let NodeNames::Listed(ty, _) = graph.names {
            for part in parts.iter_mut() {
                *part = self.settled_as(*part, ty);
            }
        }
        let name: Vec<i64> = parts.iter().map(|&part| self.as_constant(part, ast.span)).collect::<Result<_>>()?;
        let (ty, number) = match (&graph.names, &name[..]) {
            (NodeNames::Listed(ty, names), [name]) => (*ty, names.binary_search(name).ok()),
            (&NodeNames::Points { rows, columns }, &[row, column]) => {
                let is_inside = (1..=rows as i64).contains(&row) && (1..=columns as i64).contains(&column);
                (Type::Int, is_inside.then(|| (row as usize - 1) * columns + column as usize - 1))
            }
            _ => (parts.first().map_or(Type::Int, |part| part.ty), None),
        };
        parts.iter().try_for_each(|part| self.common_type(ty, part.ty, ast.span).map(drop))?;
        number.ok_or_else(|| {
            let shown = self.show_constant(&value).unwrap_or_else(|| self.describe(&value));
            error(ast.span, format!("unknown node: the graph has no {shown}")).help(match graph.names {
                NodeNames::Listed(..) => "write a node that one of its edges names".to_owned(),
                NodeNames::Points { rows, columns } => format!("write a point from `[1, 1]` to `[{rows}, {columns}]`"),
            })
        })
    }
}
