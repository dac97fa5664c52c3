//! Local search as a task of the search for the optimum. It works on the typed model, so it can start before that is
//! grounded, and go on where grounding fails.

use super::incumbent::{Incumbent, with_cells_pinned};
use crate::auto::{LOCAL_SEARCH, Strategy};
use cmodel_encode::flat::Linear;
use cmodel_model::expr::Expr;
use cmodel_model::op::Op;
use cmodel_model::typed::Model;
use cmodel_optimise::local::LocalSearch;
use cmodel_optimise::{Findings, SharedState, effort_to_tighten};
use cmodel_work::bisection::Gap;
use cmodel_work::scheduler::{Task, Turn, Weight};
use cmodel_work::{Result, Stop, Ticks};
use std::cell::RefCell;

/// The weight while its solutions are the best and still improve. The other workers have about 50 together.
const LEADING_WEIGHT: f64 = 500.0;
const USUAL_WEIGHT: f64 = 12.0;
const LEAST_WEIGHT: f64 = 2.0;
/// It keeps the usual weight for so much effort as a worker, in which time the provers can show what they are worth.
const PROVERS_TRIAL: Ticks = 25_000_000;
/// In a gap that is narrower than this share of the cost, it has less and less to gain, and a proof is likelier.
const WIDE_GAP: f64 = 0.1;
/// The same holds, whatever its share, as the number of values in the gap falls through this range.
const FEW_VALUES: [f64; 2] = [3.0, 8.0];
/// Before grounding, it has so much effort for each unit of the model's size, or less on a small model.
const HEAD_START_PER_SIZE: Ticks = 1500;
/// Its solutions are looked at, and published, after at most so much effort.
const LONGEST_STRETCH: Ticks = 20_000_000;
/// A shorter stretch is not worth more threads.
const SHORTEST_SHARED: Ticks = 2_000_000;
/// With more stops, the solvers' form of `routes` takes over 400 MB and gives no useful bound, so it can wait.
const MANY_STOPS: usize = 160;
/// Handing a solution to the other workers takes a solver. That may have one part in so many of the effort.
const SEARCH_PER_HANDOVER: Ticks = 40;

pub struct Local<'a> {
    search: LocalSearch<'a>,
    /// Searches for the threads that would be idle. The course of the run does not depend on them, so their solutions
    /// count only if it is stopped.
    forks: Vec<LocalSearch<'a>>,
    strategy: &'a Strategy,
    seed: u64,
    /// Its share of the recent improvements, from 0 to 1.
    lead: f64,
    /// Its effort when it last handed a solution over.
    handed_over_at: Ticks,
    /// Its effort among the other workers.
    spent_as_worker: Ticks,
}

fn has_many_stops(model: &Model) -> bool {
    let mut nodes = (0..model.exprs.size() as u32).map(|at| &model.exprs[Expr(at)]);
    nodes.any(|node| matches!(node.op, Op::Routes { .. }) && node.args.len() > MANY_STOPS)
}

impl<'a> Local<'a> {
    /// `None` if the strategy has no local search, or the model does not suit it.
    pub fn new(incumbent: &Incumbent<'a, '_>, strategy: &'a Strategy, seed: u64) -> Option<Self> {
        let neighbourhoods = strategy.local_neighbourhoods()?;
        let search =
            LocalSearch::new(incumbent.model, incumbent.rank, incumbent.best.solution.as_ref(), seed, neighbourhoods)?;
        Some(Local { search, forks: Vec::new(), strategy, seed, lead: 1.0, handed_over_at: 0, spent_as_worker: 0 })
    }

    fn stretch(&mut self, effort: Ticks, incumbent: &mut Incumbent) -> Result<()> {
        let context = &self.strategy.context;
        let is_shared = effort >= SHORTEST_SHARED && self.lead > 0.5 && self.search.gained_at.is_some();
        while is_shared && self.forks.len() + 1 < context.resources.jobs {
            self.forks.push(self.search.fork(self.seed.wrapping_add(1 + self.forks.len() as u64)));
        }
        let until_done = &context.interrupt().child();
        let spent = self.search.spent;
        let (better, of_forks) = std::thread::scope(|scope| {
            let start = |fork| {
                std::thread::Builder::new()
                    .spawn_scoped(scope, || LocalSearch::run(fork, 2 * effort, until_done).cloned())
                    .ok()
            };
            let threads: Vec<_> = self.forks.iter_mut().filter(|_| is_shared).filter_map(start).collect();
            let better = self.search.run(effort, context.interrupt()).cloned();
            until_done.raise();
            (better, Vec::from_iter(threads.into_iter().filter_map(|thread| thread.join().ok()?)))
        });
        of_forks.into_iter().for_each(|solution| incumbent.keep_in_reserve(solution));
        context.progress.note("moves of local search", self.search.moves);
        context.resources.allowance.spend(self.search.spent - spent)?;
        better.map_or(Ok(()), |better| incumbent.offer(better))
    }

    fn search_for(&mut self, effort: Ticks, incumbent: &mut Incumbent) -> Result<()> {
        let end = self.search.spent + effort;
        while self.search.spent < end && !incumbent.meets_bound() && !self.strategy.interrupt().is_raised() {
            let longest =
                (self.search.spent / 2 + 8 * self.search.size).min(LONGEST_STRETCH.max(20 * self.search.size));
            self.stretch((end - self.search.spent).min(longest), incumbent)?;
        }
        Ok(())
    }

    /// Searches with no scheduler to keep its account.
    fn search_alone(&mut self, effort: Ticks, incumbent: &mut Incumbent) -> Result<()> {
        let spent = self.search.spent;
        let searched = self.search_for(effort, incumbent);
        self.strategy.context.ledger.charge(LOCAL_SEARCH, self.search.spent - spent);
        searched.and_then(|()| self.strategy.context.check_interrupt())
    }

    /// A search before the model is grounded, about as long as that and the start of the solvers take.
    pub fn head_start(&mut self, incumbent: &mut Incumbent) -> Result<()> {
        let effort = self.search.size * self.search.size.min(HEAD_START_PER_SIZE);
        self.search_alone(effort / 4, incumbent)?;
        if self.search.gained_at.is_none() {
            return Ok(());
        }
        self.search_alone(effort - effort / 4, incumbent)?;
        if has_many_stops(incumbent.model) { self.search_while_it_improves(incumbent) } else { Ok(()) }
    }

    fn search_while_it_improves(&mut self, incumbent: &mut Incumbent) -> Result<()> {
        while self.search.gained_at.is_some() && self.freshness() > 0.5 && !incumbent.meets_bound() {
            self.search_alone(LONGEST_STRETCH, incumbent)?;
        }
        Ok(())
    }

    /// Goes on after the solvers have failed, for as long as it improves. Then nothing is proved.
    pub fn carry_on(&mut self, failure: Stop, incumbent: &mut Incumbent) -> Stop {
        if failure.is_of_one_method()
            && let Err(stop) = self.search_while_it_improves(incumbent)
        {
            return stop;
        }
        let is_refusal = failure.is_of_one_method() && !failure.is_unknown() && self.search.gained_at.is_some();
        if is_refusal {
            Stop::Exhausted("the model is too large for the solvers, so only local search has run")
        } else {
            failure
        }
    }

    /// 1 while it is reasonable to expect a better solution, and falling from then on. Annealing on a large model may
    /// go long without one.
    fn freshness(&self) -> f64 {
        let LocalSearch { size, spent, gained_at, .. } = self.search;
        let expected =
            gained_at.map_or(0, |at| 3 * at + size * size.min(40_000) * 2) + size * size.min(HEAD_START_PER_SIZE) / 2;
        (expected as f64 / spent.max(1) as f64).min(1.0)
    }

    /// `even_split` is the bound on a sum of squares. No prover raises it, but a solution that meets it is the proof.
    fn weight(&self, gap: Gap, even_split: i128) -> Weight {
        let values = (gap.cutoff + 1 - gap.dual_bound) as f64;
        let by_share = values / (WIDE_GAP * (gap.cutoff as f64).abs().max(1.0));
        let by_number = (values - FEW_VALUES[0]) / (FEW_VALUES[1] - FEW_VALUES[0]);
        let width = if gap.dual_bound == even_split { 1.0 } else { by_share.min(by_number).clamp(0.0, 1.0) };
        let may_lead = self.search.gained_at.is_some() && self.spent_as_worker > PROVERS_TRIAL;
        let most = if may_lead { LEADING_WEIGHT * (self.lead * width).powi(2) } else { 0.0 };
        (most.max(USUAL_WEIGHT) * self.freshness().powi(3)).max(LEAST_WEIGHT) as Weight
    }
}

/// Local search among the workers on a flat model.
pub struct LocalWorker<'w, 'r, 'a, 'i> {
    pub local: &'w mut Local<'a>,
    pub incumbent: &'w RefCell<&'r mut Incumbent<'a, 'i>>,
    /// The typed model's cells in the flat one.
    pub cells: &'w [Linear],
    pub even_split: i128,
}

impl Task<SharedState, Findings> for LocalWorker<'_, '_, '_, '_> {
    fn resume(&mut self, shared: &SharedState, credit: Ticks) -> Result<Turn<Findings>> {
        let incumbent = &mut **self.incumbent.borrow_mut();
        let local = &mut *self.local;
        let before = local.search.best_cost();
        incumbent.best.solution.iter().for_each(|best| local.search.adopt(best));
        let adopted = local.search.best_cost();
        let spent = local.search.spent;
        local.search_for(credit, incumbent)?;
        local.spent_as_worker += local.search.spent - spent;
        let own = local.search.best_cost();
        // Polishing another's solution a little does not put it in the lead.
        let [others_gain, own_gain] = [(before, adopted), (adopted, own)]
            .map(|(old, new)| old.zip(new).map_or(f64::from(old != new), |(old, new)| (old - new) as f64));
        if others_gain + own_gain > 0.0 {
            local.lead += 0.3 * (own_gain / (others_gain + own_gain) - local.lead);
        }
        let handover = effort_to_tighten(&shared.flat);
        let is_due = shared.incumbent.is_none()
            || incumbent.meets_bound()
            || local.search.spent - local.handed_over_at >= SEARCH_PER_HANDOVER * handover
            || own == adopted;
        let is_news =
            own.is_some_and(|cost| i128::from(cost) <= shared.gap.cutoff) && !local.strategy.interrupt().is_raised();
        let mut turn = Turn::new(None, local.search.spent - spent).weighing(local.weight(shared.gap, self.even_split));
        if let Some(best) = incumbent.best.solution.as_ref().filter(|_| is_news && is_due) {
            local.handed_over_at = local.search.spent;
            let values = with_cells_pinned(&shared.flat, self.cells, &best.cells, local.strategy)?;
            turn.report = Some(Findings { solution: Some(values), ..Findings::nothing() });
        }
        Ok(turn)
    }
}
