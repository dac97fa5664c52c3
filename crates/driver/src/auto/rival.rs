//! The rival of a flat model's count: searches of the typed model's residuals, and the estimator.
//!
//! The flat count can't pause, so it calls its rival at each of its own pauses, and says what share of the effort is
//! due. A rival that has the answer interrupts it.

use super::Strategy;
use super::table::ResidualTask;
use crate::backend::Backend;
use cmodel_count::Distribution;
use cmodel_count::residual::{Estimator, Order, Search, Space, Tactic};
use cmodel_model::typed::Model;
use cmodel_work::Reasoner;
use cmodel_work::estimate::Estimate;
use cmodel_work::scheduler::{Scheduler, Task, Terms, Turn, Weight};
use cmodel_work::{Context, Result, Stop, Ticks, UNLIMITED, attempt};
use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The weight of the search that promises most, where each of the others has 1.
const LEADER: Weight = 16;

/// What a count is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    Exact,
    /// An estimate from this seed will do, once it is close enough or so much effort has gone into it.
    Estimate {
        seed: u64,
        effort: Ticks,
    },
}

pub enum Counted {
    Exact(Distribution),
    About(Estimate),
}

impl Counted {
    /// Where the aim was an exact count.
    pub fn exact(self) -> Result<Distribution> {
        match self {
            Counted::Exact(counts) => Ok(counts),
            Counted::About(_) => Err(Stop::Internal("an estimate stands in the place of a count".into())),
        }
    }
}

/// What the tasks have found so far.
#[derive(Default)]
struct Standing {
    /// The most that any search has reported of its [`Search::progress`].
    progress: Cell<u64>,
    /// The [`Search::promise`] of each search that is still at work, by its row in the table.
    promises: RefCell<BTreeMap<usize, i64>>,
    estimate: Cell<Option<Estimate>>,
}

type Tasks<'a> = Scheduler<dyn Task<Standing, Distribution> + 'a>;

pub struct Rival<'a> {
    strategy: &'a Strategy,
    /// That of the flat count.
    rivalled: &'a Context,
    aim: Cell<Aim>,
    /// Until the tasks are made from it.
    model: Cell<Option<&'a Model>>,
    /// `None` before their first turn, and once they have all retired.
    tasks: RefCell<Option<Tasks<'a>>>,
    standing: Standing,
    spent: Cell<Ticks>,
    /// The effort in the ledger when the count began.
    effort_before: Ticks,
    answer: Cell<Option<Counted>>,
}

impl Strategy {
    /// Runs a flat count against its rival. Without a typed model, or with a named back end, the rival does nothing.
    pub fn rivalled(
        &self,
        model: Option<&Model>,
        aim: Aim,
        count: impl FnOnce(&Strategy, &Rival) -> Result<Distribution>,
    ) -> Result<Counted> {
        let mut flat = self.clone();
        flat.context.resources.interrupt = self.interrupt().child();
        let is_wanted = self.backend == Backend::Auto || aim != Aim::Exact;
        let rival = Rival {
            strategy: self,
            rivalled: &flat.context,
            aim: Cell::new(aim),
            model: Cell::new(model.filter(|_| is_wanted)),
            tasks: RefCell::default(),
            standing: Standing::default(),
            spent: Cell::new(0),
            effort_before: self.context.ledger.total_effort(),
            answer: Cell::new(None),
        };
        let counted = rival.catch_up(self.knobs.rival_at_once).and_then(|()| count(&flat, &rival));
        if counted.as_ref().is_err_and(Stop::is_of_one_method) {
            // Its error would say less than that of the flat count.
            let _ = rival.catch_up(UNLIMITED);
        }
        match (rival.answer.take(), counted) {
            (_, Ok(counts)) => Ok(Counted::Exact(counts)),
            (Some(answer), _) => Ok(answer),
            (None, Err(stop)) => match rival.standing.estimate.get() {
                Some(estimate) if aim != Aim::Exact && stop.is_unknown() => Ok(Counted::About(estimate)),
                _ => Err(stop),
            },
        }
    }
}

impl<'a> Rival<'a> {
    pub fn spent(&self) -> Ticks {
        self.spent.get()
    }

    /// Whether a search has counted far more solutions than so many.
    pub fn is_ahead_of(&self, listed: u64) -> bool {
        self.standing.progress.get() > u64::from(listed.max(1).ilog2()) + 2
    }

    /// Takes its share of the effort that the others have had, and of that which they foresee.
    pub fn keep_pace(&self, foreseen: Ticks) -> Result<()> {
        let knobs = self.strategy.knobs;
        let others = self.strategy.context.ledger.total_effort().saturating_sub(self.effort_before + self.spent());
        let others = others.saturating_add(foreseen);
        match self.aim.get() {
            Aim::Estimate { effort, .. } if others >= knobs.before_estimate => {
                self.catch_up(effort)?;
                self.aim.set(Aim::Exact);
                // Where no run has met a solution, there may be few enough for the flat count.
                self.standing.estimate.get().map_or(Ok(()), |estimate| self.conclude(Counted::About(estimate)))
            }
            _ if others < knobs.before_rival => Ok(()),
            _ if others < knobs.long_count => self.catch_up(others / knobs.rival_share),
            _ => self.catch_up(
                knobs.long_count / knobs.rival_share + (others - knobs.long_count) / knobs.rival_share_of_long,
            ),
        }
    }

    /// Works until it has had so much effort in all.
    pub fn catch_up(&self, due: Ticks) -> Result<()> {
        // The flat count's other tasks still have their turns after the answer has interrupted it, and call again.
        self.rivalled.check_interrupt()?;
        let mut tasks = self.tasks.borrow_mut();
        while self.spent() < due {
            if let Some(model) = self.model.take() {
                *tasks = attempt(Space::new(model))?.map(|space| self.tasks_for(space));
            }
            let Some(scheduler) = tasks.as_mut() else { break };
            let round = self.strategy.knobs.rival_round;
            self.spent.set(self.spent() + round);
            match attempt(scheduler.first_report(&self.standing, round))? {
                Some(Some(counts)) => {
                    self.strategy.context.ledger.record_proof(Reasoner::Residuals);
                    self.strategy.progress().note("back end", Reasoner::Residuals.name());
                    return self.conclude(Counted::Exact(counts));
                }
                Some(None) => {}
                None => *tasks = None,
            }
            let is_close = |estimate: &Estimate| estimate.is_close() && self.aim.get() != Aim::Exact;
            if let Some(estimate) = self.standing.estimate.get().filter(is_close) {
                return self.conclude(Counted::About(estimate));
            }
        }
        Ok(())
    }

    fn conclude(&self, answer: Counted) -> Result<()> {
        self.answer.set(Some(answer));
        self.rivalled.interrupt().raise();
        Err(Stop::Interrupted)
    }

    fn tasks_for(&self, mut space: Space) -> Tasks<'a> {
        let context = &self.strategy.context;
        let knobs = self.strategy.knobs;
        let most_bytes = context.resources.memory / knobs.rival_memory_share;
        let has_choice = knobs.table.count_residuals.len() > 1;
        let mut tasks = Tasks::new(context);
        for (row, &task) in knobs.table.count_residuals.iter().enumerate() {
            match (task, self.aim.get()) {
                (ResidualTask::Search(Tactic { order: Order::ByValue, .. }), _)
                    if has_choice && !space.has_permutation() => {}
                (ResidualTask::Search(Tactic { relabels: true, .. }), _) if has_choice && !space.is_regular() => {}
                (ResidualTask::Search(tactic), _) => {
                    let search = Search::new(space.clone(), tactic, most_bytes);
                    tasks.add(
                        Terms::new(Some(Reasoner::Residuals.name()), 1),
                        Box::new(Searching { row, search, context }),
                    );
                }
                (ResidualTask::Estimate, aim) => {
                    let (seed, weight) = match aim {
                        Aim::Exact => (0, LEADER / 6),
                        Aim::Estimate { seed, .. } => (seed, 8 * LEADER),
                    };
                    let estimator = Estimator::new(space.clone(), seed, most_bytes);
                    let terms = Terms { is_complete: aim != Aim::Exact, ..Terms::new(Some("estimate"), weight) };
                    tasks.add(terms, Box::new(Estimating { estimator, context }));
                }
            }
        }
        tasks
    }
}

struct Searching<'a> {
    row: usize,
    search: Search,
    context: &'a Context,
}

impl Task<Standing, Distribution> for Searching<'_> {
    fn resume(&mut self, standing: &Standing, credit: Ticks) -> Result<Turn<Distribution>> {
        let mut promises = standing.promises.borrow_mut();
        promises.remove(&self.row);
        let counts = self.search.resume(credit, self.context)?;
        promises.insert(self.row, self.search.promise());
        let is_leader =
            promises.iter().all(|(&row, &own)| (own, Reverse(row)) <= (promises[&self.row], Reverse(self.row)));
        standing.progress.set(self.search.progress().max(standing.progress.get()));
        Ok(Turn::new(counts, credit).weighing(if is_leader { LEADER } else { 1 }))
    }
}

struct Estimating<'a> {
    estimator: Estimator,
    context: &'a Context,
}

impl Task<Standing, Distribution> for Estimating<'_> {
    fn resume(&mut self, standing: &Standing, credit: Ticks) -> Result<Turn<Distribution>> {
        self.estimator.resume(credit, self.context)?;
        standing.estimate.set(self.estimator.estimate());
        self.context.progress.estimated(standing.estimate.get());
        Ok(Turn::new(None, credit))
    }
}
