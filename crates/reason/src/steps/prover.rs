//! The solver's two jobs in a walk: to verify each step, and to find one where no person's method does.

use super::board::{Board, Move};
use super::grade::{ONE_RULE, SEARCH};
use super::unknowns::ranks_in;
use crate::deletion;
use crate::engines::{Engines, Purpose};
use crate::oracle::Oracle;
use cmodel_encode::flat::globals::decompose;
use cmodel_encode::flat::{Formula, Linear, Lit};
use cmodel_encode::ground::ground_with_selectors;
use cmodel_model::typed::Model;
use cmodel_results::{Argument, Deduction, Fact, Unknown};
use cmodel_solve::Verdict;
use cmodel_work::{Result, Stop};

/// So many values are looked at, for the one that follows from the least.
const MOST_CANDIDATES: usize = 5;

/// What an argument may rest on: a constraint, or what is known of the unknown at a place.
#[derive(Clone, Copy, PartialEq)]
enum Support {
    Rule(usize),
    Place(usize),
}

pub struct Prover<'a> {
    oracle: Oracle<'a>,
    selectors: Vec<Lit>,
    cells: Vec<Linear>,
    shown: Vec<Linear>,
}

impl<'a> Prover<'a> {
    pub fn new(model: &Model, engines: &'a dyn Engines) -> Result<Self> {
        let interrupt = engines.context().interrupt();
        let (mut problem, selectors) = ground_with_selectors(model, interrupt)?;
        decompose(&mut problem.flat, engines.solvers_take(), interrupt)?;
        let oracle = Oracle::new(&problem.flat, Purpose::Cores, engines)?;
        Ok(Prover { oracle, selectors, cells: problem.cells, shown: problem.shown })
    }

    fn among(&self, unknown: Unknown, values: impl IntoIterator<Item = i64>) -> Lit {
        let view = match unknown {
            Unknown::Cell(cell) => &self.cells[cell],
            Unknown::Shown(at) => &self.shown[at],
        };
        view.among(self.oracle.flat(), values.into_iter().map(|value| (value.into(), value.into())))
    }

    fn lit(&self, fact: &Fact) -> Lit {
        let has_value = self.among(fact.unknown, [fact.value]);
        if fact.holds { has_value } else { has_value.negated() }
    }

    pub fn verify(&mut self, step: &Deduction) -> Result<()> {
        let mut assumptions: Vec<Lit> = step.rules.iter().map(|&rule| self.selectors[rule].clone()).collect();
        assumptions.extend(step.using.iter().map(|fact| self.lit(fact)));
        assumptions.push(match &step.finds[..] {
            [only] => self.lit(only).negated(),
            finds => self.oracle.selector(!Formula::All(finds.iter().map(|fact| self.lit(fact).into()).collect()))?,
        });
        match self.oracle.solve(&assumptions)? {
            None => Ok(()),
            Some(_) => Err(Stop::Internal("a step does not follow from what it cites".into())),
        }
    }

    /// Finds one of the `forced` places, which all solutions of the `rules` and the board agree on.
    pub fn search(&mut self, board: &Board, rules: &[usize], forced: &[usize]) -> Result<Option<Move>> {
        let mut candidates = forced.to_vec();
        candidates.sort_by_key(|&place| board.sets[place].count_ones());
        let narrowed = (0..board.sets.len()).filter(|&place| board.sets[place] != board.unknowns.entries[place].all());
        let all: Vec<Support> = rules.iter().copied().map(Support::Rule).chain(narrowed.map(Support::Place)).collect();
        let mut cores = Vec::new();
        for &place in candidates.iter().take(MOST_CANDIDATES) {
            cores.push((place, self.core(board, place, &all)?.unwrap_or_else(|| all.clone())));
        }
        let Some((place, mut supports)) = cores.into_iter().min_by_key(|(_, core)| core.len()) else { return Ok(None) };
        // A question that runs out of effort keeps its member, and a later core may yet lack it. So a part is taken
        // only as far as it leaves the earlier members alone.
        let mut proved = supports.clone();
        deletion::minimise(&mut supports, |subset| {
            let core = self.core(board, place, subset)?;
            proved = core.clone().unwrap_or_else(|| proved.clone());
            Ok(core.map(|_| subset.to_vec()))
        })?;
        Ok(Some(settling(board, place, &proved)))
    }

    /// Some of the supports that force the place's value, if a brief search shows that they all do.
    fn core(&mut self, board: &Board, place: usize, supports: &[Support]) -> Result<Option<Vec<Support>>> {
        let entries = &board.unknowns.entries;
        let lit = |support: &Support| match *support {
            Support::Rule(rule) => self.selectors[rule].clone(),
            Support::Place(place) => {
                self.among(entries[place].unknown, ranks_in(board.sets[place]).map(|rank| entries[place].values[rank]))
            }
        };
        let differs = self.lit(&entries[place].fact(entries[place].solved, false));
        let assumptions: Vec<Lit> = supports.iter().map(lit).chain([differs]).collect();
        if self.oracle.solve_briefly(&assumptions)? != Verdict::Unsatisfiable {
            return Ok(None);
        }
        let mut core = self.oracle.core(&assumptions)?;
        core.sort_unstable();
        Ok(Some(core.into_iter().filter_map(|at| supports.get(at).copied()).collect()))
    }
}

fn settling(board: &Board, place: usize, supports: &[Support]) -> Move {
    let mut rules = Vec::new();
    let mut premises = Vec::new();
    for support in supports {
        match *support {
            Support::Rule(rule) => rules.push(rule),
            Support::Place(own) => premises.push((own, board.unknowns.entries[own].all() & !board.sets[own])),
        }
    }
    // Without a rule, it is a value that is worked out from others.
    let effort = if rules.is_empty() { ONE_RULE } else { SEARCH + ONE_RULE * rules.len() as u32 };
    let removes = vec![(place, board.sets[place] & !(1 << board.unknowns.entries[place].solved))];
    Move { removes, settles: vec![place], premises, rules, argument: Argument::Search, effort }
}
