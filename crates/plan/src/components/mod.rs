//! Counts and draws loop-free plans without listing them.
//!
//! A plan never returns to a strongly connected part of the graph that it has left. So it is a series of crossings,
//! each a simple path within one part, and the crossings are independent. Those of a small part are walked, and those
//! of a large one are counted [`within`] it by the diagram.

mod within;

use super::graph::{FAR, Graph};
use super::loop_free::distances;
use super::space::Edge;
use cmodel_count::{Compiler, Counting, Distribution, Preference};
use cmodel_work::random::Random;
use cmodel_work::{Context, Result, Stop, Ticks, UNLIMITED};
use num_bigint::BigUint;
use petgraph::graph::DiGraph;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};
use within::{Arc, Crossings};

/// The diagram is not tried on a part with more states than this.
const MOST_STATES: usize = 5000;
/// All goals count as this one exit.
const GOAL: u32 = u32::MAX;

pub const TOO_WIDE: Stop = Stop::Exhausted("the plans are too tangled to count without listing them");

/// The crossings from one state, by the exit that they lead to.
type ByExit<T> = BTreeMap<u32, T>;

pub struct Components<'a> {
    graph: &'a Graph<'a>,
    context: Context,
    /// What each label adds to the value that plans are counted by.
    weights: Vec<i64>,
    /// For each diagram.
    effort: Ticks,
    most_walked: usize,
    /// For each state. A part's number is above those of all that it leads to. `None` if no goal can be reached.
    parts: Vec<Option<u32>>,
    /// The plans from each state at which a part has been entered.
    onward: FxHashMap<u32, Distribution>,
    crossings: FxHashMap<u32, ByExit<Distribution>>,
    bytes: usize,
}

impl<'a> Components<'a> {
    /// Over the edges that are known.
    pub fn new(graph: &'a Graph<'a>, weights: Vec<i64>, effort: Ticks) -> Result<Self> {
        let distances = distances(graph);
        let states = 0..graph.size() as u32;
        let mut links = DiGraph::<(), ()>::with_capacity(graph.size(), 0);
        for _ in states.clone() {
            links.add_node(());
        }
        graph.fit(40 * graph.size() + 16 * states.clone().map(|state| graph.edges(state).len()).sum::<usize>())?;
        links.extend_with_edges(
            states.flat_map(|state| graph.edges(state).iter().map(move |edge| (state, edge.target))),
        );
        let mut parts = vec![None; graph.size()];
        for (number, members) in (0..).zip(petgraph::algo::kosaraju_scc(&links)) {
            for member in members.iter().filter(|member| distances[member.index()] != FAR) {
                parts[member.index()] = Some(number);
            }
        }
        let onward = FxHashMap::from_iter([(GOAL, Distribution::single(0, 1u8.into()))]);
        let crossings = FxHashMap::default();
        let most_walked = graph.setup.most_walked;
        Ok(Components {
            graph,
            context: graph.setup.context.aside(),
            weights,
            effort,
            most_walked,
            parts,
            onward,
            crossings,
            bytes: 0,
        })
    }

    /// The steps out of a state from which a goal can still be reached.
    pub fn edges(&self, state: u32) -> impl Iterator<Item = Edge> {
        self.graph.edges(state).iter().copied().filter(|edge| self.parts[edge.target as usize].is_some())
    }

    fn exit(&self, state: u32) -> u32 {
        if self.graph.is_goal(state) { GOAL } else { state }
    }

    fn is_inner(&self, from: u32, edge: Edge) -> bool {
        self.parts[from as usize] == self.parts[edge.target as usize]
    }

    /// The crossings that avoid some states, each as its labels. `None` if they are too many to walk.
    fn walked(&self, entry: u32, avoided: &[u32]) -> Option<ByExit<Vec<Vec<u32>>>> {
        let mut found = ByExit::<Vec<Vec<u32>>>::new();
        let mut path = vec![(entry, self.edges(entry))];
        let mut labels = Vec::new();
        for _ in 0..self.most_walked + self.graph.edges(entry).len() {
            let Some((state, edges)) = path.last_mut() else { return Some(found) };
            match (*state, edges.next()) {
                (_, None) => {
                    path.pop();
                    labels.pop();
                }
                (state, Some(edge)) if !self.is_inner(state, edge) => {
                    found.entry(self.exit(edge.target)).or_default().push([&labels[..], &[edge.label]].concat());
                }
                (_, Some(edge)) if avoided.contains(&edge.target) || path.iter().any(|step| step.0 == edge.target) => {}
                (_, Some(edge)) => {
                    labels.push(edge.label);
                    path.push((edge.target, self.edges(edge.target)));
                }
            }
        }
        None
    }

    /// For each exit: the number of nodes, and the arcs that a crossing to it can take.
    fn networks(&self, entry: u32, avoided: &[u32]) -> Result<ByExit<(usize, Vec<Arc>)>> {
        let mut states = vec![entry];
        let mut numbers = FxHashMap::from_iter([(entry, 0)]);
        let mut inner = Vec::new();
        let mut leaving = ByExit::<Vec<Arc>>::new();
        let mut done = 0;
        while let Some(&state) = states.get(done) {
            for edge in self
                .edges(state)
                .filter(|edge| ![entry, state].contains(&edge.target) && !avoided.contains(&edge.target))
            {
                let arc =
                    |to: usize| Arc { ends: [done, to], label: edge.label, weight: self.weights[edge.label as usize] };
                if !self.is_inner(state, edge) {
                    leaving.entry(self.exit(edge.target)).or_default().push(arc(0));
                    continue;
                }
                inner.push(arc(*numbers.entry(edge.target).or_insert_with(|| {
                    states.push(edge.target);
                    states.len() - 1
                })));
            }
            done += 1;
            if states.len() > MOST_STATES {
                return Err(TOO_WIDE);
            }
        }
        let network = |last_arcs: Vec<Arc>| {
            let last_arcs = last_arcs.into_iter().map(|arc| Arc { ends: [arc.ends[0], states.len()], ..arc });
            (states.len() + 1, inner.iter().copied().chain(last_arcs).collect())
        };
        Ok(leaving.into_iter().map(|(exit, arcs)| (exit, network(arcs))).collect())
    }

    fn count_crossings(&self, entry: u32, avoided: &[u32]) -> Result<ByExit<Distribution>> {
        let mut counts = ByExit::<Distribution>::new();
        if let Some(walked) = self.walked(entry, avoided) {
            for (exit, paths) in walked {
                for labels in paths.iter() {
                    counts.entry(exit).or_default().add(self.weight(labels), 1u8.into());
                }
            }
            return Ok(counts);
        }
        for (exit, (nodes, arcs)) in self.networks(entry, avoided)? {
            let Crossings { problem, .. } = Crossings::new(nodes, &arcs, &self.context)?;
            let compiler = Compiler { flat: &problem.flat, context: &self.context, preference: Preference::Fastest };
            counts.insert(exit, Counting::new(compiler, &problem.measure).resume(self.effort, 1)?.ok_or(TOO_WIDE)?);
        }
        Ok(counts)
    }

    pub fn weight(&self, labels: &[u32]) -> i128 {
        labels.iter().map(|&label| i128::from(self.weights[label as usize])).sum()
    }

    fn with_what_follows(&self, crossings: &ByExit<Distribution>) -> Result<Distribution> {
        let mut total = Distribution::default();
        for (exit, counts) in crossings {
            let product = counts.with_independent(&self.onward[exit], &self.context)?;
            for (value, count) in product.0 {
                total.add(value, count);
            }
        }
        Ok(total)
    }

    /// Whether a state is a part of its own. Its crossings are single steps, which are not worth keeping.
    fn is_alone(&self, state: u32) -> bool {
        self.ways_out(state).all(|edge| !self.is_inner(state, edge))
    }

    fn ways_out(&self, state: u32) -> impl Iterator<Item = Edge> {
        self.edges(state).filter(move |edge| edge.target != state)
    }

    fn plans_from_alone(&self, state: u32) -> Distribution {
        let mut total = Distribution::default();
        for edge in self.ways_out(state) {
            for (weight, count) in &self.onward[&self.exit(edge.target)].0 {
                *total.0.entry(weight + self.weight(&[edge.label])).or_default() += count;
            }
        }
        total
    }

    /// Works out the plans from these exits, and from all that follow them.
    fn settle(&mut self, mut pending: Vec<u32>) -> Result<()> {
        let mut entries = Vec::new();
        let mut is_met = FxHashSet::default();
        while let Some(entry) = pending.pop() {
            if !self.onward.contains_key(&entry) && is_met.insert(entry) {
                entries.push(entry);
                if self.is_alone(entry) {
                    pending.extend(self.ways_out(entry).map(|edge| self.exit(edge.target)));
                    continue;
                }
                let crossings = self.count_crossings(entry, &[])?;
                self.bytes += 400 + crossings.values().map(Distribution::bytes).sum::<usize>();
                self.graph.fit(self.bytes)?;
                pending.extend(crossings.keys());
                self.crossings.insert(entry, crossings);
            }
        }
        entries.sort_unstable_by_key(|&entry| self.parts[entry as usize]);
        for entry in entries {
            self.context.check_interrupt()?;
            let plans = match self.crossings.get(&entry) {
                Some(crossings) => self.with_what_follows(crossings)?,
                None => self.plans_from_alone(entry),
            };
            self.bytes += 400 + plans.bytes();
            self.graph.fit(self.bytes)?;
            self.onward.insert(entry, plans);
        }
        Ok(())
    }

    /// The ways to finish a plan that has come through these states, by the weight that they add.
    pub fn count_after(&mut self, states: &[u32]) -> Result<Distribution> {
        let Some((&last, earlier)) = states.split_last() else { return Ok(Distribution::default()) };
        let exit = self.exit(last);
        if earlier.last().is_none_or(|&before| self.parts[before as usize] != self.parts[last as usize]) {
            self.settle(vec![exit])?;
            return Ok(self.onward[&exit].clone());
        }
        let crossings = self.count_crossings(last, earlier)?;
        self.settle(crossings.keys().copied().collect())?;
        self.with_what_follows(&crossings)
    }

    /// So many plans, each as its labels, uniformly. There must be some, and they must have been counted.
    pub fn draw(&self, draws: usize, random: &mut Random) -> Result<Vec<Vec<u32>>> {
        let mut plans = vec![Vec::new(); draws];
        let mut at = vec![self.exit(0); draws];
        // All plans cross a part together, so that its diagram is built once.
        while let Some(entry) =
            at.iter().copied().filter(|&entry| entry != GOAL).max_by_key(|&entry| self.parts[entry as usize])
        {
            let here: Vec<usize> = (0..draws).filter(|&plan| at[plan] == entry).collect();
            for &plan in here.iter() {
                at[plan] = self.draw_exit(entry, random)?;
            }
            for exit in BTreeSet::from_iter(here.iter().map(|&plan| at[plan])) {
                let bound_there: Vec<usize> = here.iter().copied().filter(|&plan| at[plan] == exit).collect();
                for (plan, labels) in
                    bound_there.iter().zip(self.draw_crossings([entry, exit], bound_there.len(), random)?)
                {
                    plans[*plan].extend(labels);
                }
            }
        }
        Ok(plans)
    }

    fn draw_exit(&self, entry: u32, random: &mut Random) -> Result<u32> {
        let steps = if self.is_alone(entry) { self.count_crossings(entry, &[])? } else { ByExit::new() };
        let number = random.below(&self.onward[&entry].total());
        let mut passed = BigUint::ZERO;
        let is_here = |(exit, counts): &(&u32, &Distribution)| {
            passed += counts.total() * self.onward[*exit].total();
            number < passed
        };
        Ok(self.crossings.get(&entry).unwrap_or(&steps).iter().find(is_here).map_or(GOAL, |(&exit, _)| exit))
    }

    fn draw_crossings(&self, [entry, exit]: [u32; 2], draws: usize, random: &mut Random) -> Result<Vec<Vec<u32>>> {
        if let Some(walked) = self.walked(entry, &[]) {
            let paths = &walked[&exit];
            return Ok((0..draws)
                .map(|_| paths[usize::try_from(random.below(&paths.len().into())).unwrap_or(0)].clone())
                .collect());
        }
        let (nodes, arcs) = &self.networks(entry, &[])?[&exit];
        let crossings = Crossings::new(*nodes, arcs, &self.context)?;
        let compiler =
            Compiler { flat: &crossings.problem.flat, context: &self.context, preference: Preference::Fastest };
        let sampler = compiler.sampler(UNLIMITED)?.ok_or(TOO_WIDE)?;
        let draw = |_| sampler.draw(random).map(|values| crossings.labels(&values));
        (0..draws).map(draw).collect::<Option<_>>().ok_or_else(|| Stop::Internal("a plan was lost".into()))
    }
}
