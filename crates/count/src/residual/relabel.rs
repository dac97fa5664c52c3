//! Renames a state's variables by what the conditions say of them, so that states that are alike become equal.
//!
//! Colour refinement tells the variables apart, and a tie is broken by picking one. That need not give every isomorphic
//! state the same form, but any renaming keeps the count.

use super::formula::Formula;
use super::space::{Space, State};
use super::terms::{Kind, Term, Var};
use cmodel_model::op::Op;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// Renaming pays where the variables of the whole model fall into classes of more than this, on average.
const LEAST_CLASS: usize = 8;

/// Breaking the ties among more variables than this takes too long for one state.
const MOST_VARIABLES: usize = 300;

fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xbf58_476d_1ce4_e5b9);
    product as u64 ^ (product >> 64) as u64
}

/// A term and its parts as a graph.
struct Dag {
    /// For each node, arguments first.
    colours: Vec<u64>,
    /// A node, an argument, and a label for the argument's role. They are sorted by node.
    edges: Vec<(u32, u32, u64)>,
    /// The node of each of the formula's variables.
    vars: Vec<usize>,
}

impl Dag {
    /// Mixes each colour with those below it and above it.
    fn refine(&mut self) {
        for same in self.edges.chunk_by(|a, b| a.0 == b.0) {
            let args =
                same.iter().fold(0u64, |sum, &(_, arg, role)| sum.wrapping_add(mix(self.colours[arg as usize], role)));
            self.colours[same[0].0 as usize] = mix(self.colours[same[0].0 as usize], args);
        }
        for &(node, arg, role) in self.edges.iter().rev() {
            self.colours[arg as usize] =
                self.colours[arg as usize].wrapping_add(mix(role, self.colours[node as usize]));
        }
    }

    /// The positions of the variables, each with its colour, in the order of those.
    fn by_colour(&self) -> Vec<(u64, usize)> {
        let mut sorted = Vec::from_iter(self.vars.iter().enumerate().map(|(at, &node)| (self.colours[node], at)));
        sorted.sort_unstable();
        sorted
    }

    /// Refines until no class splits. Returns the classes that there are then, and the rounds that it took.
    fn stabilise(&mut self, mut classes: usize) -> (usize, usize) {
        let mut rounds = 0;
        loop {
            rounds += 1;
            self.refine();
            let now = self.by_colour().chunk_by(|a, b| a.0 == b.0).count();
            if now <= classes || now == self.vars.len() {
                return (now, rounds);
            }
            classes = now;
        }
    }
}

impl Space {
    /// Whether the model's variables are so much alike that renaming is worth its cost.
    pub fn is_regular(&mut self) -> bool {
        let states = self.start(None, true).map(|outcome| outcome.states).unwrap_or_default();
        self.variables.len() <= MOST_VARIABLES
            && states.iter().any(|state| {
                let formula = self.formula(state.term);
                self.dag(state, &formula).stabilise(0).0 * LEAST_CLASS < formula.vars.len()
            })
    }

    fn dag(&mut self, state: &State, formula: &Formula) -> Dag {
        self.load(state, formula);
        let mut nodes = self.subterms(state.term);
        nodes.sort_unstable();
        let mut dag = Dag { colours: Vec::new(), edges: Vec::new(), vars: vec![0; formula.vars.len()] };
        for (at, &term) in nodes.iter().enumerate() {
            self.seen.set(term, at as u32);
            let node = &self.terms[term];
            dag.colours.push(match &node.kind {
                Kind::Var(var) => {
                    dag.vars[formula.vars.partition_point(|other| other < var)] = at;
                    FxBuildHasher.hash_one((self.domain(*var), self.sort(*var)))
                }
                Kind::Sum(_, constant) => *constant as u64,
                kind => FxBuildHasher.hash_one(kind),
            });
            for (place, &arg) in node.args.iter().enumerate() {
                let role = match &node.kind {
                    Kind::Sum(coefficients, _) => coefficients[place] as u64,
                    Kind::Other { op, .. } if !matches!(*self.terms.op(*op), Op::Min | Op::Max) => place as u64,
                    _ => 0,
                };
                dag.edges.push((at as u32, self.seen.get(arg).unwrap_or_default(), role));
            }
        }
        dag
    }

    /// Only variables of one sort can take each other's names.
    fn sort(&self, var: Var) -> (&[u64], bool) {
        (self.full(var), self.variables[var as usize].is_shown)
    }

    /// A state with the same count. Its variables are the first of their sorts.
    pub(super) fn relabelled(&mut self, state: &State, formula: &Formula) -> State {
        let mut dag = self.dag(state, formula);
        let mut classes = 0;
        let sorted = loop {
            let rounds;
            (classes, rounds) = dag.stabilise(classes);
            self.terms.spent += (rounds * (3 * dag.edges.len() + 8 * dag.vars.len())) as u64;
            let sorted = dag.by_colour();
            let Some(tie) = sorted.windows(2).find(|pair| pair[0].0 == pair[1].0) else { break sorted };
            dag.colours[dag.vars[tie[0].1]] = mix(tie[0].0, 1);
        };
        let is_open = |var: &Var| self.terms.var(self.variables[*var as usize].term).is_some();
        let mut unused = Vec::from_iter((0..self.variables.len() as Var).filter(is_open).rev());
        let mut renamed = Vec::new();
        for old in sorted.into_iter().map(|(_, at)| formula.vars[at]) {
            let first = unused.iter().rposition(|&new| self.sort(new) == self.sort(old));
            renamed.extend(first.map(|first| (unused.remove(first), old)));
        }
        renamed.sort_unstable();
        let term = |var: Var| -> Term { self.variables[var as usize].term };
        let replacements = Vec::from_iter(renamed.iter().map(|&(new, old)| (old, term(old), term(new))));
        let mut narrowed = Vec::new();
        for &(new, old) in renamed.iter().filter(|&&(_, old)| self.domain(old) != self.full(old)) {
            narrowed.push(new.into());
            narrowed.extend_from_slice(self.domain(old));
        }
        State { term: self.substitution.apply(&mut self.terms, state.term, &replacements), narrowed: narrowed.into() }
    }
}
