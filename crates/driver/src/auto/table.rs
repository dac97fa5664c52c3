//! What `auto` does: for each question, these tasks at these weights, if the model has these features.
//!
//! The scheduler gives the tasks their turns in the order of the rows. A weight is a task's first share of a round,
//! and a task that can tell how well it is doing changes its own.

use super::features::Feature::{self, *};
use cmodel_count::residual::{Order, Tactic};
use cmodel_optimise::local::Neighbourhood;
use cmodel_work::Reasoner::{self, Cadical, Diagram, Huub, PlainSearch, Propagate, Search, Varisat, Z3};
use cmodel_work::scheduler::{self, Rounds, Terms, Turn, Weight};
use cmodel_work::{Context, Result, Stop, Ticks, UNLIMITED};

pub const TABLE: Table = Table {
    decide: Rows {
        rounds: Rounds::growing(600_000, 2),
        rows: &[
            // Cuts home in on a solution only with a solver that starts each search from its last one.
            row(Decider::Propagation, EVEN).when(&[HasNoGraphs]),
            row(Decider::Learning, EVEN),
            #[cfg(not(target_family = "wasm"))]
            row(Decider::Relaxation, 3).joining_at(8_000_000).assisting(),
            row(Decider::Huub, 3).when(&[DefeatsPropagation, SuitsHuub]).joining_at(8_000_000).assisting(),
        ],
    },
    find: Rows { rounds: Rounds::growing(800_000, 2), rows: &[row(Finder::Solver, 2), row(Finder::Diagram, 1)] },
    minimise: Rows {
        rounds: Rounds { next: 2_000_000, growth: 125, longest: 60_000_000 },
        rows: &[
            row(Minimiser::Local(&Neighbourhood::ALL), 12).assisting(),
            row(Minimiser::Subsets, 24).when(&[ScoresPairs]).assisting(),
            row(Minimiser::LazyDescent, 6).when(&[HasHuub]),
            #[cfg(not(target_family = "wasm"))]
            row(Minimiser::BranchAndCut, 6).assisting(),
            row(Minimiser::EagerDescent, 6),
            row(Minimiser::Neighbourhoods(0), 6).when(&[HasCost]).assisting(),
            row(Minimiser::Neighbourhoods(1), 6).when(&[HasCost]).assisting(),
            row(Minimiser::Neighbourhoods(2), 6).when(&[HasCost]).assisting(),
            row(Minimiser::Neighbourhoods(3), 6).when(&[HasCost]).assisting(),
            row(Minimiser::Cores, 6).when(&[HasHuub, CostIsSum]).assisting(),
            row(Minimiser::Diagram, 4).when(&[HasNoTasks]).assisting(),
        ],
    },
    cover: Rows {
        rounds: Rounds::growing(100_000_000, 4),
        rows: &[row(Coverer::AlgorithmX, 7), row(Coverer::Learning, 1).joining_at(400_000_000).assisting()],
    },
    best_plan: Rows {
        rounds: Rounds::growing(3_125_000, 2),
        rows: &[
            row(PlanFinder::Unrolling, 1).joining_at(400_000_000).assisting(),
            row(PlanFinder::BothEnds, 7).assisting(),
            row(PlanFinder::Search, 7),
        ],
    },
    count_loop_free_plans: Rows {
        rounds: Rounds::growing(205_000_000, 20),
        rows: &[row(PlanCounter::Listing, 1), row(PlanCounter::Diagram, 40).assisting()],
    },
    count_residuals: &[
        ResidualTask::Search(Tactic { order: Order::Declared, relabels: false }),
        ResidualTask::Search(Tactic { order: Order::Busiest, relabels: false }),
        ResidualTask::Search(Tactic { order: Order::ByValue, relabels: false }),
        ResidualTask::Search(Tactic { order: Order::Declared, relabels: true }),
        ResidualTask::Estimate,
    ],
    challenge_model: &[Huub, Propagate, Varisat, Diagram, Cadical, Z3],
    challenge_count: &[Diagram, Propagate, Cadical, Varisat, Z3, Huub],
    challenge_plan: &[Varisat, PlainSearch, Cadical, Search, Z3],
};

/// The weight of clause learning in the portfolio, against which propagation sets its own.
pub const EVEN: Weight = 8;

#[derive(Clone, Copy, Debug)]
pub struct Table {
    /// Is there a solution under these assumptions? This is the portfolio, which is `auto`'s solver.
    pub decide: Rows<Decider>,
    /// What is the next solution? A diagram that is finished first gives all of them, and their number.
    pub find: Rows<Finder>,
    /// What is the least cost?
    pub minimise: Rows<Minimiser>,
    /// Has this exact cover problem a solution?
    pub cover: Rows<Coverer>,
    /// What is the best plan, where the graph of states is not small?
    pub best_plan: Rows<PlanFinder>,
    /// How many plans visit no state twice?
    pub count_loop_free_plans: Rows<PlanCounter>,
    /// Who counts from the typed model, beside the count of the flat one. The search that promises most gets most.
    pub count_residuals: &'static [ResidualTask],
    /// Who gives the second opinion on a claim about a model, a count or a plan. All have the same weight.
    pub challenge_model: &'static [Reasoner],
    pub challenge_count: &'static [Reasoner],
    pub challenge_plan: &'static [Reasoner],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decider {
    /// Depth-first search with propagation.
    Propagation,
    /// The best SAT solver of this build, on an eager encoding.
    Learning,
    /// Branch and cut, which sees that a total does not fit.
    #[cfg(not(target_family = "wasm"))]
    Relaxation,
    /// Lazy clause generation.
    Huub,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finder {
    /// The portfolio.
    Solver,
    Diagram,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Minimiser {
    /// Local search on the typed model, in the first of these ways that suits it.
    Local(&'static [Neighbourhood]),
    /// A descent by lazy clause generation.
    LazyDescent,
    #[cfg(not(target_family = "wasm"))]
    BranchAndCut,
    /// A descent by the portfolio.
    EagerDescent,
    /// Large neighbourhood search. There are several such workers, for the sake of threads.
    Neighbourhoods(u32),
    Cores,
    /// Dynamic programming over the subsets of a few members that are put into groups.
    Subsets,
    Diagram,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coverer {
    AlgorithmX,
    /// Clause learning on the model as it is written.
    Learning,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlanFinder {
    /// A* or a breadth-first search, on the graph of states.
    Search,
    /// Breadth-first searches from the start and from the goals.
    BothEnds,
    /// The portfolio, on one more step at a time.
    Unrolling,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlanCounter {
    Listing,
    /// A diagram for each strongly connected component of the graph of states.
    Diagram,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ResidualTask {
    /// One that goes by value takes a permutation, and one that relabels takes a model whose variables are much alike.
    Search(Tactic),
    Estimate,
}

/// The tasks for one question.
#[derive(Clone, Copy, Debug)]
pub struct Rows<Method: 'static> {
    pub rounds: Rounds,
    pub rows: &'static [Row<Method>],
}

impl<Method: Copy> Rows<Method> {
    /// Races the rows to the first report, for a question whose rows ask for no features.
    pub fn race<Report>(
        &mut self,
        context: &Context,
        resume: impl FnMut(Method, Ticks) -> Result<Turn<Report>>,
    ) -> Result<Report> {
        debug_assert!(self.rows.iter().all(|row| row.needs.is_empty()));
        let methods = self.rows.iter().map(|row| (row.method, row.terms));
        scheduler::race(context, methods, &mut self.rounds, UNLIMITED, resume)?.ok_or(Stop::GAVE_UP)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Row<Method> {
    pub method: Method,
    /// The features that the model must have.
    pub needs: &'static [Feature],
    pub terms: Terms,
}

pub const fn row<Method>(method: Method, weight: Weight) -> Row<Method> {
    Row { method, needs: &[], terms: Terms::new(None, weight) }
}

impl<Method> Row<Method> {
    const fn when(mut self, needs: &'static [Feature]) -> Self {
        self.needs = needs;
        self
    }

    /// The task joins once the rounds are this long.
    const fn joining_at(mut self, length: Ticks) -> Self {
        self.terms.shortest_round = length;
        self
    }

    /// The task may answer, but the work does not go on for its sake when the others have failed.
    const fn assisting(mut self) -> Self {
        self.terms.is_complete = false;
        self
    }

    /// The row's terms, for a task whose effort the scheduler enters under this name.
    pub fn named(&self, name: &'static str) -> Terms {
        Terms { name: Some(name), ..self.terms }
    }
}
