//! Local search on the typed model. It finds solutions, each of which has passed the checker, and never proves anything.
//!
//! A model's globals decide how it is searched. Where a search that they suggest finds nothing, the next takes over, and
//! the last suits any model.

mod assignments;
mod audit;
mod definedness;
mod method;
mod network;
mod routes;
mod schedules;
mod squares;
mod terms;

pub use definedness::is_plainly_defined;
pub use squares::least_of_squares;

use cmodel_model::check::Checked;
use cmodel_model::typed::Model;
use cmodel_work::{Interrupt, Ticks};
use fastrand::Rng;
use method::{Method, Record};
use terms::Terms;

/// The effort between two looks at the interrupt.
const SLICE: Ticks = 1_000_000;
/// A search that has found nothing gives way after so much effort for each unit of the model's size.
const PATIENCE_PER_SIZE: Ticks = 3000;

/// The ways to search, in the order in which they are tried.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Neighbourhood {
    Routes,
    Shop,
    TaskLists,
    Assignments,
}

impl Neighbourhood {
    pub const ALL: [Neighbourhood; 4] = [Self::Routes, Self::Shop, Self::TaskLists, Self::Assignments];

    /// `None` if the model does not have the structure for it.
    fn start(self, terms: &mut Terms, random: &mut Rng) -> Option<Box<dyn Method>> {
        Some(match self {
            Self::Routes => Box::new(routes::Routes::new(terms, random)?),
            Self::Shop => {
                Box::new(schedules::Structure::of(terms).and_then(|structure| schedules::Shop::new(terms, &structure))?)
            }
            Self::TaskLists => Box::new(
                schedules::Structure::of(terms).and_then(|structure| schedules::TaskLists::new(terms, &structure))?,
            ),
            Self::Assignments => Box::new(assignments::Assignments::new(terms, random)?),
        })
    }
}

pub struct LocalSearch<'a> {
    terms: Terms<'a>,
    rank: usize,
    method: Box<dyn Method>,
    pub neighbourhood: Neighbourhood,
    /// Those that may yet take over.
    untried: Vec<Neighbourhood>,
    random: Rng,
    record: Record,
    /// The best solution that is known here, with its cost.
    best: Option<(Checked, i64)>,
    /// The number of the model's operations and their arguments.
    pub size: Ticks,
    pub spent: Ticks,
    /// The effort at which the method has started.
    started_at: Ticks,
    /// The effort at which it last found a better solution. `None` if it has found none.
    pub gained_at: Option<Ticks>,
    pub moves: u64,
}

impl<'a> LocalSearch<'a> {
    /// For the objective of this rank. Those before it are held at their values in the start, which they then need.
    pub fn new(
        model: &'a Model,
        rank: usize,
        start: Option<&Checked>,
        seed: u64,
        neighbourhoods: &[Neighbourhood],
    ) -> Option<Self> {
        let earlier = if rank == 0 { &[] } else { &start?.scores[..] };
        let mut terms = Terms::new(model, rank, earlier)?;
        let mut random = Rng::with_seed(seed);
        let mut untried: Vec<Neighbourhood> = neighbourhoods.iter().rev().copied().collect();
        let (neighbourhood, method) = Self::next_method(&mut untried, &mut terms, &mut random)?;
        let mut search = LocalSearch {
            size: terms.size(),
            terms,
            rank,
            method,
            neighbourhood,
            untried,
            random,
            record: Record::default(),
            best: None,
            spent: 0,
            started_at: 0,
            gained_at: None,
            moves: 0,
        };
        start.into_iter().for_each(|start| search.adopt(start));
        Some(search)
    }

    fn next_method(
        untried: &mut Vec<Neighbourhood>,
        terms: &mut Terms,
        random: &mut Rng,
    ) -> Option<(Neighbourhood, Box<dyn Method>)> {
        std::iter::from_fn(|| untried.pop()).find_map(|own| Some((own, own.start(terms, random)?)))
    }

    /// A search that goes on from here by itself, on a course of its own.
    pub fn fork(&self, seed: u64) -> LocalSearch<'a> {
        LocalSearch {
            terms: self.terms.clone(),
            method: self.method.duplicate(),
            untried: self.untried.clone(),
            random: Rng::with_seed(seed),
            record: self.record.clone(),
            best: self.best.clone(),
            ..*self
        }
    }

    fn cost_of(&self, solution: &Checked) -> i64 {
        self.terms.model.ranking.objectives[self.rank].sign() as i64 * solution.scores[self.rank]
    }

    /// For tests: makes random changes, and says where incremental evaluation disagrees with a full one.
    pub fn disagreement(&mut self, changes: usize) -> Option<String> {
        audit::disagreement(&mut self.terms, changes, &mut self.random)
    }

    pub fn best_cost(&self) -> Option<i64> {
        self.best.as_ref().map(|best| best.1)
    }

    /// Goes on from a solution that was found elsewhere, if that is better than any here.
    pub fn adopt(&mut self, solution: &Checked) {
        let cost = self.cost_of(solution);
        if self.best_cost().is_none_or(|own| cost < own) {
            self.record.set(cost, &solution.cells);
            self.method.adopt(&solution.cells);
            self.best = Some((solution.clone(), cost));
        }
    }

    /// Returns a solution that is better than any before, if it finds one.
    pub fn run(&mut self, effort: Ticks, interrupt: &Interrupt) -> Option<&Checked> {
        let end = self.spent.saturating_add(effort);
        let before = self.record.clone();
        let mut gained_at = None;
        while self.spent < end && !interrupt.is_raised() {
            let cost = self.record.cost;
            let (spent, moves) = self.method.run(SLICE.min(end - self.spent), &mut self.record, &mut self.random);
            self.spent += spent;
            self.moves += moves;
            if self.record.cost != cost {
                gained_at = Some(self.spent);
            }
        }
        let better = gained_at.and_then(|_| self.checked_record());
        if better.is_none() {
            self.record = before;
            self.give_way_if_fruitless(gained_at.is_some());
        }
        let better = better?;
        self.gained_at = gained_at;
        let cost = self.cost_of(&better);
        Some(&self.best.insert((better, cost)).0)
    }

    /// A search that goes by a structure may overlook a condition, such as a gap between tasks that are not neighbours.
    fn checked_record(&mut self) -> Option<Checked> {
        self.spent += 2 * self.size;
        let mut cells = self.record.cells.clone();
        let solution = self.terms.complete(&mut cells).then(|| Checked::new(self.terms.model, &cells))??;
        let keeps_earlier =
            self.best.as_ref().is_none_or(|(best, _)| best.scores[..self.rank] == solution.scores[..self.rank]);
        debug_assert_eq!(Some(self.cost_of(&solution)), self.record.cost, "{:?} has another cost", self.neighbourhood);
        (keeps_earlier && self.best_cost().is_none_or(|own| self.cost_of(&solution) < own)).then_some(solution)
    }

    fn give_way_if_fruitless(&mut self, was_wrong: bool) {
        let has_found = self.gained_at.is_some_and(|at| at > self.started_at);
        let is_fruitless = self.best.is_none() && self.spent - self.started_at > PATIENCE_PER_SIZE * self.size;
        if (was_wrong || is_fruitless && !has_found)
            && let Some((own, method)) = Self::next_method(&mut self.untried, &mut self.terms, &mut self.random)
        {
            self.neighbourhood = own;
            self.method = method;
            self.started_at = self.spent;
            self.best.iter().for_each(|(best, _)| self.method.adopt(&best.cells));
        }
    }
}
