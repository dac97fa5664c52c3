//! The `propagate` back end: depth-first search over domains held as bits, or as intervals where they are wide.
//!
//! It learns nothing, so a node costs very little and listing needs no blocking clauses. It removes values by the
//! bounds of sums and products, by the members of an `all_different` that are fixed, and by the values that only one can take.

mod bits;
mod domains;
mod intervals;
mod network;
mod probe;
mod search;
mod tightest;

use crate::solver::{Solver, Verdict};
use cmodel_encode::flat::{Constraint, Flat, LISTABLE, Lit, Relation, Term, Var};
use cmodel_work::Interrupt;
use cmodel_work::{Flow, GO_ON, Result, Stop, proceed};
use cmodel_work::{Ticks, UNLIMITED};
use search::{AnySearch, Search};

/// Between two looks at the interrupt.
const SLICE: Ticks = 500_000;
/// The effort of tabulating one value of one variable of a constraint.
const TICKS_PER_TABLE_ENTRY: Ticks = 3;

/// A variable with no more values is always listed.
const ALWAYS_LISTED: u128 = 512;

/// The most values that a set of bits must hold. A longer list is worth its cost only for a member of an
/// `all_different`, or for a variable that indexes a table.
fn most_listed(flat: &Flat) -> u128 {
    let size = |var: Var| flat.domain(var).size();
    let is_table = |term: &&Term| term.deltas.len() as u128 > ALWAYS_LISTED;
    let mut most = flat.all_vars().map(size).filter(|&size| size <= ALWAYS_LISTED).max().unwrap_or(0);
    for constraint in &flat.constraints {
        let vars: Vec<Var> = match &constraint.relation {
            Relation::Global(_) => constraint.vars().collect(),
            Relation::Sum { terms, .. } | Relation::NotEqual { terms, .. } => {
                terms.iter().filter(is_table).map(|term| term.var).collect()
            }
            Relation::False | Relation::Product(_) => continue,
        };
        most = vars.into_iter().map(size).filter(|&size| size <= LISTABLE).fold(most, u128::max);
    }
    most
}

fn start(flat: &Flat, shown_first: bool) -> Result<Box<dyn AnySearch>> {
    Ok(match most_listed(flat) {
        ..=64 => Box::new(Search::<1>::new(flat, shown_first)?),
        65..=128 => Box::new(Search::<2>::new(flat, shown_first)?),
        129..=512 => Box::new(Search::<8>::new(flat, shown_first)?),
        _ => Box::new(Search::<64>::new(flat, shown_first)?),
    })
}

pub struct Propagation {
    search: Option<Box<dyn AnySearch>>,
    /// How many variables and constraints the walk knows.
    known: (usize, usize),
    spent: Ticks,
    interrupt: Interrupt,
}

impl Propagation {
    pub fn new(interrupt: &Interrupt) -> Propagation {
        Propagation { search: None, known: (0, 0), spent: 0, interrupt: interrupt.clone() }
    }

    /// Whether the search has yet to go back on a choice.
    pub fn is_diving(&self) -> bool {
        self.search.as_ref().is_some_and(|search| search.is_diving())
    }

    /// Just after [`Verdict::OutOfEffort`]: a solution to the same question, if a few short dives find one.
    pub fn probe(&self, effort: Ticks) -> Option<Vec<i64>> {
        self.search.as_ref()?.probe(effort)
    }

    /// An estimate of the work in the whole tree, from the share of it that is done.
    pub fn tree_size(&self) -> Ticks {
        self.search.as_ref().map_or(UNLIMITED, |search| search.tree_size())
    }
}

impl Solver for Propagation {
    fn solve(&mut self, flat: &Flat, assumptions: &[Lit], effort: Ticks) -> Result<Verdict> {
        let (vars, constraints) = std::mem::replace(&mut self.known, (flat.vars.len(), flat.constraints.len()));
        let new = &flat.constraints[constraints..];
        let goes_on = vars == flat.vars.len() && !new.iter().any(|new| matches!(new.relation, Relation::Global(_)));
        let search = match self.search.take().filter(|_| goes_on) {
            Some(mut search) => new.iter().try_for_each(|new| search.add(flat, new)).map(|()| search)?,
            None => start(flat, false)?,
        };
        let search = self.search.insert(search);
        search.assume(assumptions);
        let deadline = search.ticks().saturating_add(effort);
        while !self.interrupt.is_raised() {
            let before = search.ticks();
            let verdict = search.advance(SLICE.min(deadline.saturating_sub(before)));
            self.spent += search.ticks() - before;
            match verdict {
                Verdict::OutOfEffort if search.ticks() < deadline => {}
                verdict => return Ok(verdict),
            }
        }
        Err(Stop::Interrupted)
    }

    fn spent(&self) -> Option<Ticks> {
        Some(self.spent)
    }

    fn setup_effort(&self, flat: &Flat) -> Ticks {
        let uses = flat.constraints[self.known.1..].iter().flat_map(Constraint::vars);
        let entries = |var: Var| Some(flat.domain(var).size()).filter(|&size| size <= LISTABLE).unwrap_or(1);
        uses.map(|var| TICKS_PER_TABLE_ENTRY * entries(var) as Ticks).sum()
    }

    /// Its ticks take longer than the other solvers' do, and much longer on the largest sets of bits.
    fn price_of_a_tick(&self, flat: &Flat) -> Ticks {
        if most_listed(flat) <= ALWAYS_LISTED { 4 } else { 40 }
    }
}

/// Lists a model's solutions, once for each assignment to its shown variables. `None` marks a pause: a good time
/// to hand on what has been found.
pub fn list(flat: &Flat, interrupt: &Interrupt, visit: &mut dyn FnMut(Option<&[i64]>) -> Result<Flow>) -> Result<Flow> {
    let mut search = start(flat, true)?;
    let mut paused = 0;
    while !interrupt.is_raised() {
        match search.advance(SLICE) {
            Verdict::Unsatisfiable => return GO_ON,
            Verdict::OutOfEffort => {}
            Verdict::Model(values) => {
                proceed!(visit(Some(&values)));
                search.skip();
            }
        }
        if search.ticks() - paused >= SLICE {
            paused = search.ticks();
            proceed!(visit(None));
        }
    }
    Err(Stop::Interrupted)
}
