//! Lazy cuts: a solver gets the model without the connectivity and acyclicity of large graphs. Each solution that
//! lacks them adds clauses that rule it out, until one has them or none is left.

use crate::solver::{Solver, Verdict};
use cmodel_encode::flat::globals::{Global, Subgraph};
use cmodel_encode::flat::{Constraint, Flat, Lit, Relation};
use cmodel_work::Interrupt;
use cmodel_work::{Result, Stop, Ticks};
use std::mem::take;

/// What a round costs for each variable, if the solver meets no conflict.
const TICKS_PER_VARIABLE: Ticks = 100;

const FOR_A_GUESS: Ticks = 5_000_000;

pub struct WithCuts {
    solver: Box<dyn Solver>,
    /// The other constraints and the cuts, from when the first lazy constraint is met.
    relaxed: Option<Flat>,
    /// The positions of the lazy constraints, among so many that have been seen.
    lazy: Vec<usize>,
    seen: usize,
    /// Ever more seldom, a round starts from a guess.
    rounds_cut: u64,
    interrupt: Interrupt,
}

impl WithCuts {
    pub fn new(solver: Box<dyn Solver>, interrupt: &Interrupt) -> WithCuts {
        WithCuts { solver, relaxed: None, lazy: Vec::new(), seen: 0, rounds_cut: 0, interrupt: interrupt.clone() }
    }

    /// Takes in what the model has gained since the last call.
    fn catch_up(&mut self, flat: &Flat) {
        let seen = std::mem::replace(&mut self.seen, flat.constraints.len());
        self.lazy.extend((seen..self.seen).filter(|&at| flat.constraints[at].is_about_a_graph()));
        if self.lazy.is_empty() {
            return;
        }
        let new = &flat.constraints[if self.relaxed.is_some() { seen } else { 0 }..];
        let relaxed = self.relaxed.get_or_insert(Flat {
            vars: Vec::new(),
            constraints: Vec::new(),
            origins: Vec::new(),
            ..*flat
        });
        relaxed.vars.extend_from_slice(&flat.vars[relaxed.vars.len()..]);
        relaxed.origins.extend_from_slice(&flat.origins[relaxed.origins.len()..]);
        relaxed.constraints.extend(new.iter().filter(|constraint| !constraint.is_about_a_graph()).cloned());
    }
}

/// The property that a lazy constraint asks of these values, where no literal of its `unless` holds.
fn demanded<'a>(constraint: &'a Constraint, values: &[i64]) -> Option<&'a Subgraph> {
    let Relation::Global(reified) = &constraint.relation else { return None };
    let Global::Subgraph(subgraph) = &reified.global else { return None };
    (!constraint.unless.iter().any(|lit| lit.holds(values))).then_some(subgraph)
}

impl Solver for WithCuts {
    fn solve(&mut self, flat: &Flat, assumptions: &[Lit], effort: Ticks) -> Result<Verdict> {
        self.catch_up(flat);
        let Some(relaxed) = &mut self.relaxed else { return self.solver.solve(flat, assumptions, effort) };
        let rounds = 2 + effort / (TICKS_PER_VARIABLE * flat.vars.len() as Ticks);
        let mut guess = Vec::new();
        for _ in 0..rounds {
            if self.interrupt.is_raised() {
                return Err(Stop::Interrupted);
            }
            // A guess that fails says nothing of the question.
            let guessed = if guess.is_empty() { None } else { Some([assumptions, &take(&mut guess)].concat()) };
            let verdict =
                match guessed.map(|lits| self.solver.solve(relaxed, &lits, effort.min(FOR_A_GUESS))).transpose()? {
                    Some(found @ Verdict::Model(_)) => found,
                    _ => self.solver.solve(relaxed, assumptions, effort)?,
                };
            let Verdict::Model(values) = &verdict else { return Ok(verdict) };
            let mut is_cut = false;
            for constraint in self.lazy.iter().map(|&at| &flat.constraints[at]) {
                let Some(subgraph) = demanded(constraint, values) else { continue };
                for cut in subgraph.cuts(flat, values) {
                    relaxed.add_clause([cut, constraint.unless.clone()].concat());
                    is_cut = true;
                }
                if self.rounds_cut.is_power_of_two() {
                    guess.extend(subgraph.gathered(flat, values));
                }
            }
            if !is_cut {
                return Ok(verdict);
            }
            self.rounds_cut += 1;
        }
        Ok(Verdict::OutOfEffort)
    }

    fn core(&mut self, flat: &Flat, assumptions: &[Lit]) -> Result<Vec<usize>> {
        self.solver.core(self.relaxed.as_ref().unwrap_or(flat), assumptions)
    }
}
