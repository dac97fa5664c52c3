//! The least cost. A named back end descends on its own, and `auto` runs the workers of the table's `minimise`.

use super::Strategy;
use super::diagrams::DiagramTries;
use super::features::has_all;
use super::knobs::Knobs;
use super::portfolio::{LEARNING, Portfolio, starting_cost};
use super::table::{Minimiser, Row};
use crate::backend::Backend;
use cmodel_encode::cnf::Forced;
use cmodel_encode::flat::globals::{TAKES_CUTS, TAKES_GRAPHS, TAKES_PROPAGATED, Takes};
use cmodel_encode::flat::{Flat, Lit};
use cmodel_optimise::local::Neighbourhood;
use cmodel_optimise::workers::{self, Solvers, Worker};
use cmodel_optimise::{Findings, Listener, Objective, Optimisation};
use cmodel_solve::{Engine, Solver};
use cmodel_work::pool::Pool;
use cmodel_work::scheduler::{Scheduler, Terms};
use cmodel_work::{Context, Reasoner, Result, Ticks};
use std::cell::RefCell;

/// The workers' solvers: Huub, or else the portfolio.
#[derive(Clone, Copy)]
struct WorkerSolvers {
    are_lazy: bool,
    encodings: Forced,
    knobs: &'static Knobs,
}

impl Solvers for WorkerSolvers {
    fn start(&self, context: &Context) -> Result<Box<dyn Solver>> {
        if self.are_lazy {
            Engine::Huub.start(self.encodings, context)
        } else {
            Ok(Box::new(Portfolio::new(self.encodings, self.knobs, context).without_assistants()))
        }
    }

    fn reasoner(&self) -> Reasoner {
        if self.are_lazy { Reasoner::Huub } else { LEARNING.reasoner() }
    }

    fn are_lazy(&self) -> bool {
        self.are_lazy
    }

    fn starting_cost(&self, flat: &Flat) -> Ticks {
        if self.are_lazy { 0 } else { starting_cost(flat) }
    }
}

/// Its name in `--stats`.
pub const LOCAL_SEARCH: &str = "local search";

impl Strategy {
    /// The ways that local search may try. `None` if it takes no part.
    pub fn local_neighbourhoods(&self) -> Option<&'static [Neighbourhood]> {
        let of_row = |row: &Row<Minimiser>| {
            if let Minimiser::Local(neighbourhoods) = row.method { Some(neighbourhoods) } else { None }
        };
        self.knobs.table.minimise.rows.iter().find_map(of_row).filter(|_| self.backend == Backend::Auto)
    }

    /// The globals that some method of [`Strategy::minimise`] takes whole.
    pub fn takes_to_minimise(&self) -> Takes {
        if self.backend == Backend::Auto && Engine::Huub.is_built() {
            |flat, constraint| TAKES_PROPAGATED(flat, constraint) || TAKES_GRAPHS(flat, constraint)
        } else {
            self.takes()
        }
    }

    /// Reports better and better solutions than the start. On success the last one is optimal; if there was none,
    /// none is better than the start. `local` is the caller's local search, which needs the typed model.
    pub fn minimise(
        &self,
        flat: &Flat,
        objective: Objective,
        start: Option<&[i64]>,
        mut local: Option<Box<Worker>>,
        listener: Listener,
    ) -> Result<()> {
        let mut rows = self.knobs.table.minimise.rows.to_vec();
        rows.retain(|row| has_all(row.needs, flat, objective.cost));
        let mut optimisation = Optimisation::new(flat, objective, start, listener, &self.context)?;
        let mut diagram = DiagramTries::new(self, |effort| {
            let flat = self.decomposed(flat, TAKES_GRAPHS)?;
            let optimum = self.compiler(&flat).minimum(objective.cost, effort)?;
            Ok(optimum.map(|solution| Findings::optimum(solution, Reasoner::Diagram)))
        });
        if (self.backend == Backend::Diagram || rows.iter().any(|row| row.method == Minimiser::Diagram))
            && let Some(findings) = diagram.try_with(self.knobs.first_diagram_for_optimum)?
        {
            let _ = optimisation.absorb(findings)?;
        }
        if !optimisation.is_open() {
            return Ok(());
        }
        let is_lazy = self.backend == Backend::Huub || self.backend == Backend::Auto && Engine::Huub.is_built();
        let searched = self.decomposed(flat, if is_lazy { TAKES_PROPAGATED } else { TAKES_CUTS })?.into_owned();
        let start = start.map(|values| self.extended(&searched, values)).transpose()?.flatten();
        optimisation.set_model(searched, start);
        if !is_lazy && self.backend != Backend::Z3 {
            optimisation.descend_roughly(&|| self.solver())?;
        }
        if self.backend != Backend::Auto {
            return optimisation.descend(self.solver()?);
        }
        let diagram = RefCell::new(diagram);
        std::thread::scope(|scope| {
            let pool = Pool::new(scope, &self.context);
            let mut workers = Scheduler::new(&self.context);
            for row in &rows {
                if let Some((terms, worker)) = self.worker(row, objective, &diagram, &pool) {
                    workers.add(terms, worker);
                } else if let Some(worker) = local.take() {
                    workers.add(row.named(LOCAL_SEARCH), worker);
                }
            }
            optimisation.run(&mut workers, self.knobs.table.minimise.rounds)
        })
    }

    /// `None` for local search.
    fn worker<'a>(
        &self,
        row: &Row<Minimiser>,
        objective: Objective<'a>,
        diagram: &'a RefCell<DiagramTries<Findings>>,
        pool: &Pool<'a, '_>,
    ) -> Option<(Terms, Box<Worker<'a>>)> {
        let cost = objective.cost;
        let has_huub = Engine::Huub.is_built();
        let best = WorkerSolvers { are_lazy: has_huub, encodings: self.encodings, knobs: self.knobs };
        let eager = WorkerSolvers { are_lazy: false, ..best };
        Some(match row.method {
            Minimiser::Local(_) => return None,
            Minimiser::LazyDescent => (
                row.named("huub"),
                pool.spawn(move |context| Box::new(workers::Descending::new(cost, Box::new(best), true, context))),
            ),
            Minimiser::EagerDescent => (
                row.named("eager encoding"),
                pool.spawn(move |context| {
                    Box::new(workers::Descending::new(cost, Box::new(eager), !has_huub, context))
                }),
            ),
            #[cfg(not(target_family = "wasm"))]
            Minimiser::BranchAndCut => (
                row.named("linear relaxation"),
                pool.spawn(move |context| Box::new(workers::BranchAndCut::new(cost, context))),
            ),
            Minimiser::Neighbourhoods(number) => (
                row.named("large neighbourhoods"),
                pool.spawn(move |context| {
                    Box::new(workers::LargeNeighbourhoods::new(number, objective, Box::new(best), context))
                }),
            ),
            Minimiser::Cores => (
                row.named("cores"),
                pool.spawn(move |context| Box::new(workers::CoreGuidedWorker::new(cost, Box::new(best), context))),
            ),
            Minimiser::Subsets => {
                (row.named("subsets"), pool.spawn(move |context| Box::new(workers::Subsets::new(cost, context))))
            }
            Minimiser::Diagram => {
                let longest = self.knobs.longest_diagram_for_optimum;
                (row.terms, Box::new(move |credit| diagram.borrow_mut().resume(credit, longest)))
            }
        })
    }

    /// A solution of a model that has gained variables since.
    fn extended(&self, flat: &Flat, values: &[i64]) -> Result<Option<Vec<i64>>> {
        if values.len() == flat.vars.len() {
            return Ok(Some(values.to_vec()));
        }
        let pinned: Vec<_> = flat.all_vars().zip(values).map(|(var, &value)| Lit::equal(var, value)).collect();
        self.completed(flat, &pinned)
    }
}
