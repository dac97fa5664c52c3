//! The one place where methods take turns.
//!
//! Work goes in rounds. Each round's length is shared out among the tasks by their weights, as credit. A task may
//! save its credit for a step that can't be split, or overrun it and sit out the next turns. Effort is counted and
//! never timed, and reports are taken in the order of the tasks, so a run takes the same course on every machine.

use crate::context::Context;
use crate::flow::{ENOUGH, Flow, GO_ON};
use crate::stop::{Result, Stop};
use crate::ticks::Ticks;
use std::cell::RefCell;

/// A task's share of a round, relative to the weights of the others.
pub type Weight = u64;

/// A method that keeps its state from turn to turn. `Shared` is what all tasks of one scheduler can read.
pub trait Task<Shared, Report> {
    /// Announces the next call of `resume`, so that a task on another thread can start early.
    fn prepare(&mut self, _shared: &Shared, _credit: Ticks) {}

    /// Works on for about `credit`. An error that is [of one method](Stop::is_of_one_method) retires the task.
    fn resume(&mut self, shared: &Shared, credit: Ticks) -> Result<Turn<Report>>;
}

impl<Shared, Report, F: FnMut(Ticks) -> Result<Turn<Report>>> Task<Shared, Report> for F {
    fn resume(&mut self, _: &Shared, credit: Ticks) -> Result<Turn<Report>> {
        self(credit)
    }
}

/// What came of one call of [`Task::resume`].
#[derive(Debug, PartialEq)]
pub struct Turn<Report> {
    pub report: Option<Report>,
    pub spent: Ticks,
    /// The task's weight from now on, if it is to change. At 0 the task is still called, with no credit.
    pub weight: Option<Weight>,
}

impl<Report> Turn<Report> {
    /// The task keeps its credit for later.
    pub const SAVED: Self = Turn { report: None, spent: 0, weight: None };

    pub fn new(report: Option<Report>, spent: Ticks) -> Self {
        Turn { report, spent, weight: None }
    }

    pub fn map<Other>(self, convert: impl FnOnce(Report) -> Other) -> Turn<Other> {
        Turn { report: self.report.map(convert), spent: self.spent, weight: self.weight }
    }

    pub fn weighing(self, weight: Weight) -> Self {
        Turn { weight: Some(weight), ..self }
    }
}

/// The terms on which a task takes part.
#[derive(Clone, Copy, Debug)]
pub struct Terms {
    /// The task's name in `--stats`. A task without one keeps its own account in the ledger.
    pub name: Option<&'static str>,
    pub weight: Weight,
    /// The task sits out rounds that are shorter than this.
    pub shortest_round: Ticks,
    /// Whether the task can finish the work alone. The work fails when the last such task retires.
    pub is_complete: bool,
}

impl Terms {
    /// The terms of a complete task that takes part from the start.
    pub const fn new(name: Option<&'static str>, weight: Weight) -> Terms {
        Terms { name, weight, shortest_round: 0, is_complete: true }
    }
}

/// The lengths of successive rounds.
#[derive(Clone, Copy, Debug)]
pub struct Rounds {
    pub next: Ticks,
    /// Each round's length, in percent of the one before.
    pub growth: Ticks,
    pub longest: Ticks,
}

impl Rounds {
    /// Far beyond any run, and far from overflow.
    const LONGEST: Ticks = 1 << 50;

    pub const fn growing(first: Ticks, factor: Ticks) -> Rounds {
        Rounds { next: first, growth: 100 * factor, longest: Rounds::LONGEST }
    }

    pub fn advance(&mut self) {
        self.next = (self.next.saturating_mul(self.growth) / 100).min(self.longest);
    }
}

struct Slot<T: ?Sized> {
    terms: Terms,
    /// Negative after an overrun.
    credit: i128,
    task: Box<T>,
}

/// `T` is some `dyn Task`.
pub struct Scheduler<T: ?Sized> {
    slots: Vec<Slot<T>>,
    /// The most telling reason for which a complete task has retired.
    failure: Option<Stop>,
    context: Context,
}

impl<T: ?Sized> Scheduler<T> {
    pub fn new(context: &Context) -> Self {
        Scheduler { slots: Vec::new(), failure: None, context: context.clone() }
    }

    /// Tasks take their turns in the order in which they are added.
    pub fn add(&mut self, terms: Terms, task: Box<T>) {
        self.slots.push(Slot { terms, credit: 0, task });
    }

    /// Plays rounds until a task reports, or until their lengths add up to `limit`.
    pub fn race<Shared, Report>(&mut self, shared: &Shared, rounds: &mut Rounds, limit: Ticks) -> Result<Option<Report>>
    where
        T: Task<Shared, Report>,
    {
        self.check_failure()?;
        let mut dealt: Ticks = 0;
        while dealt < limit && !self.slots.is_empty() {
            if let Some(report) = self.first_report(shared, rounds.next)? {
                return Ok(Some(report));
            }
            dealt = dealt.saturating_add(rounds.next);
            rounds.advance();
        }
        Ok(None)
    }

    /// Plays one round, up to the first report.
    pub fn first_report<Shared, Report>(&mut self, shared: &Shared, length: Ticks) -> Result<Option<Report>>
    where
        T: Task<Shared, Report>,
    {
        let mut first = None;
        let _ = self.round(shared, length, &mut |report| {
            first = Some(report);
            ENOUGH
        })?;
        Ok(first)
    }

    /// Plays one round. `absorb` takes each report, and ends the round if that report ends the work.
    ///
    /// After an interrupt the other tasks still have their turns, so that each can hand in what it has found.
    pub fn round<Shared, Report>(
        &mut self,
        shared: &Shared,
        length: Ticks,
        absorb: &mut dyn FnMut(Report) -> Result<Flow>,
    ) -> Result<Flow>
    where
        T: Task<Shared, Report>,
    {
        self.check_failure()?;
        let credits = self.deal(length);
        self.prepare(shared, &credits);
        let mut at = 0;
        for credit in credits {
            let slot = &mut self.slots[at];
            at += 1;
            let Some(credit) = credit else { continue };
            slot.credit = credit;
            let Ok(credit) = Ticks::try_from(credit) else { continue };
            let turn = match slot.task.resume(shared, credit) {
                Ok(turn) => turn,
                Err(Stop::Interrupted) if self.context.interrupt().is_raised() => continue,
                Err(stop) => {
                    at -= 1;
                    self.retire(at, stop)?;
                    continue;
                }
            };
            slot.credit -= i128::from(turn.spent);
            slot.terms.weight = turn.weight.unwrap_or(slot.terms.weight);
            if let Some(name) = slot.terms.name {
                self.context.ledger.charge(name, turn.spent);
            }
            if turn.report.map_or(GO_ON, &mut *absorb)?.is_break() {
                // Credit that was not needed for this question is not carried over to the next.
                slot.credit = slot.credit.min(0);
                if let Some(name) = slot.terms.name {
                    self.context.progress.note("back end", name);
                }
                return ENOUGH;
            }
        }
        self.context.check_interrupt()?;
        GO_ON
    }

    /// Each task's credit with its share of this round, or `None` if it sits the round out.
    fn deal(&self, length: Ticks) -> Vec<Option<i128>> {
        let takes_part = |slot: &Slot<T>| slot.terms.shortest_round <= length;
        let total: Weight = self.slots.iter().filter(|slot| takes_part(slot)).map(|slot| slot.terms.weight).sum();
        let credit = |slot: &Slot<T>| match slot.terms.weight {
            0 => slot.credit.min(0),
            weight => slot.credit + i128::from(length) * i128::from(weight) / i128::from(total),
        };
        self.slots.iter().map(|slot| takes_part(slot).then(|| credit(slot).min(Ticks::MAX.into()))).collect()
    }

    /// Announces the longest turns first, so that threads end together.
    fn prepare<Shared, Report>(&mut self, shared: &Shared, credits: &[Option<i128>])
    where
        T: Task<Shared, Report>,
    {
        let mut longest_first: Vec<usize> = (0..credits.len()).collect();
        longest_first.sort_by_key(|&at| std::cmp::Reverse(credits[at]));
        for at in longest_first {
            if let Some(Ok(credit)) = credits[at].map(Ticks::try_from) {
                self.slots[at].task.prepare(shared, credit);
            }
        }
    }

    fn retire(&mut self, at: usize, stop: Stop) -> Result<()> {
        if !stop.is_of_one_method() {
            return Err(stop);
        }
        // The allowance is for all tasks together, so its end is not the failure of one.
        self.context.resources.allowance.spend(0)?;
        let retired = self.slots.remove(at);
        if retired.terms.is_complete && self.failure.as_ref().is_none_or(|kept| rank(kept) < rank(&stop)) {
            self.failure = Some(stop);
        }
        self.check_failure()
    }

    fn check_failure(&self) -> Result<()> {
        match &self.failure {
            Some(stop) if !self.slots.iter().any(|slot| slot.terms.is_complete) => Err(stop.clone()),
            _ => Ok(()),
        }
    }
}

/// A [race](Scheduler::race) among methods whose state the caller keeps. `resume` gives one of them a turn.
pub fn race<Method: Copy, Report>(
    context: &Context,
    methods: impl IntoIterator<Item = (Method, Terms)>,
    rounds: &mut Rounds,
    limit: Ticks,
    resume: impl FnMut(Method, Ticks) -> Result<Turn<Report>>,
) -> Result<Option<Report>> {
    let resume = &RefCell::new(resume);
    let mut tasks = Scheduler::<dyn Task<(), Report>>::new(context);
    for (method, terms) in methods {
        tasks.add(terms, Box::new(move |credit| resume.borrow_mut()(method, credit)));
    }
    tasks.race(&(), rounds, limit)
}

/// How much a failure tells the user. A refusal names a place, and a budget can be raised.
fn rank(failure: &Stop) -> u8 {
    match failure {
        Stop::Refused(_) => 3,
        Stop::OutOfMemory => 2,
        Stop::Exhausted(_) => 1,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stop::{Refusal, declined};
    use crate::ticks::UNLIMITED;

    type Tasks<'a> = Scheduler<dyn Task<(), &'static str> + 'a>;

    fn terms(name: &'static str, weight: Weight) -> Terms {
        Terms::new(Some(name), weight)
    }

    fn busy(credit: Ticks) -> Result<Turn<&'static str>> {
        Ok(Turn::new(None, credit))
    }

    #[test]
    fn effort_follows_the_weights_and_goes_into_the_ledger() {
        let context = Context::default();
        let mut tasks = Tasks::new(&context);
        tasks.add(terms("heavy", 3), Box::new(busy));
        tasks.add(terms("light", 1), Box::new(busy));
        tasks.add(Terms { shortest_round: 400, ..terms("late", 4) }, Box::new(busy));
        assert_eq!(tasks.race(&(), &mut Rounds::growing(100, 2), 700), Ok(None));
        assert_eq!(context.ledger.effort_by_method(), [("heavy", 375), ("light", 125), ("late", 200)]);
    }

    #[test]
    fn savings_and_debts_carry_over() {
        let seen = RefCell::new(Vec::new());
        let mut tasks = Tasks::new(&Context::default());
        let overrun_once_affordable = |credit| {
            seen.borrow_mut().push(credit);
            Ok(if credit < 30 { Turn::SAVED } else { Turn::new(None, 55) })
        };
        tasks.add(terms("only", 1), Box::new(overrun_once_affordable));
        assert_eq!(tasks.race(&(), &mut Rounds::growing(10, 1), 60), Ok(None));
        assert_eq!(*seen.borrow(), [10, 20, 30, 5]);
    }

    #[test]
    fn a_task_earns_nothing_in_rounds_that_end_before_its_turn() {
        let mut answers = vec![None, Some("quick"), Some("quick")];
        let mut tasks = Tasks::new(&Context::default());
        tasks.add(terms("quick", 1), Box::new(|_| Ok(Turn::new(answers.pop().flatten(), 1))));
        tasks.add(terms("slow", 1), Box::new(|credit| Ok(Turn::new((credit == 50).then_some("slow"), 0))));
        let reports = [(); 3].map(|()| tasks.first_report(&(), 100).unwrap());
        assert_eq!(reports, [Some("quick"), Some("quick"), Some("slow")]);
    }

    #[test]
    fn the_work_fails_with_its_last_complete_task() {
        let refusal = Stop::Refused(Refusal::Overflow(None));
        let mut tasks = Tasks::new(&Context::default());
        tasks.add(terms("refuses", 1), Box::new(|_| Err(refusal.clone())));
        tasks.add(terms("declines", 1), Box::new(|credit| if credit > 1000 { declined("no") } else { busy(credit) }));
        tasks.add(Terms { is_complete: false, ..terms("heuristic", 1) }, Box::new(busy));
        assert_eq!(tasks.race(&(), &mut Rounds::growing(10, 2), 100), Ok(None));
        assert_eq!(tasks.race(&(), &mut Rounds::growing(10, 2), UNLIMITED), Err(refusal.clone()));
        assert_eq!(tasks.first_report(&(), 10), Err(refusal.clone()));
    }

    #[test]
    fn after_an_interrupt_the_other_tasks_still_report() {
        let context = Context::default();
        context.interrupt().raise();
        let mut tasks = Tasks::new(&context);
        tasks.add(terms("stopped", 1), Box::new(|_| Err(Stop::Interrupted)));
        tasks.add(terms("lucky", 1), Box::new(|_| Ok(Turn::new(Some("found"), 1))));
        let mut reports = Vec::new();
        let ended = tasks.round(&(), 10, &mut |report| {
            reports.push(report);
            GO_ON
        });
        assert_eq!(ended, Err(Stop::Interrupted));
        assert_eq!(reports, ["found"]);
    }
}
