//! The tree of plans: the states in rows by their distance from the start, laid out for drawing.

use crate::graph::{Frontier, Graph};
use crate::setup::Setup;
use cmodel_model::check::Trace;
use cmodel_model::typed::Plan;
use cmodel_results::Selection;
use cmodel_results::tree::{Node, Tree};
use cmodel_work::{Result, Usage, declined};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

const MOST_STATES: usize = 600;

/// The steps that some plans take, as pairs of states.
#[derive(Default)]
pub struct Taken {
    steps: BTreeSet<(Vec<i64>, Vec<i64>)>,
    longest: usize,
}

impl Taken {
    pub fn add(&mut self, trace: &Trace) -> Result<()> {
        self.steps.extend(trace.states.windows(2).map(|pair| (pair[0].clone(), pair[1].clone())));
        self.longest = self.longest.max(trace.steps.len());
        if self.steps.len() > 20 * MOST_STATES { too_large() } else { Ok(()) }
    }
}

fn too_large<T>() -> Result<T> {
    declined(Usage::TreeTooLarge(MOST_STATES))
}

pub fn tree(plan: &Plan, selection: Selection, taken: &Taken, setup: Setup) -> Result<Tree> {
    let mut graph = Graph::new(plan, setup);
    let mut frontier = Frontier::new(&graph);
    let rows = if taken.steps.is_empty() { selection.most_steps.unwrap_or(MOST_STATES) } else { taken.longest };
    while frontier.depth < rows && !frontier.is_done() {
        frontier.advance_to(&mut graph, frontier.depth + 1)?;
        if graph.size() > MOST_STATES {
            return too_large();
        }
    }
    let numbers: FxHashMap<Vec<i64>, usize> = (0..graph.size()).map(|at| (graph.state(at as u32), at)).collect();
    let link = |(from, to): &(Vec<i64>, Vec<i64>)| Some((*numbers.get(from)?, *numbers.get(to)?));
    let used: BTreeSet<(usize, usize)> = taken.steps.iter().filter_map(link).collect();
    let row = |state: usize| frontier.depths[state] as usize;
    let all = (0..graph.size())
        .flat_map(|from| graph.edges(from as u32).iter().map(move |edge| (from, edge.target as usize)));
    let shown: BTreeSet<(usize, usize)> = all.filter(|link| row(link.0) < row(link.1) || used.contains(link)).collect();
    let has_every_plan = selection == Selection::default() && setup.shard.is_none();
    let node = |at: usize| {
        let out = used.iter().filter(|link| link.0 == at).count();
        let into = used.iter().filter(|link| link.1 == at).count();
        let is_goal = graph.is_goal(at as u32);
        let is_on_plan = out + into > 0 || at == 0 && is_goal;
        Node {
            state: graph.state(at as u32),
            row: row(at),
            offset: 0.0,
            is_goal,
            is_on_plan,
            is_dead_end: has_every_plan && !is_on_plan && !is_goal,
            parts: out > 1,
            meets: into > 1,
        }
    };
    let mut nodes: Vec<Node> = (0..graph.size()).map(node).collect();
    // Breadth-first numbering keeps each row together, and children in the order of their parents.
    for row in nodes.chunk_by_mut(|a, b| a.row == b.row) {
        let middle = (row.len() - 1) as f64 / 2.0;
        for (node, at) in row.iter_mut().zip(0..) {
            node.offset = f64::from(at) - middle;
        }
    }
    Ok(Tree { nodes, links: shown.iter().map(|link| (link.0, link.1, used.contains(link))).collect() })
}
