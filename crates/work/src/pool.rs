//! Tasks on threads of their own. A solver can't move between threads, so each task is made on the one that runs it.
//!
//! All turns of a round start from the same shared state, and the scheduler takes their reports in order. So the
//! result does not depend on the number of threads.

use crate::context::Context;
use crate::scheduler::{Task, Turn};
use crate::stop::{Result, Stop};
use crate::ticks::Ticks;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread::Scope;

const STACK: usize = 16 << 20;

pub struct Pool<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    queue: Arc<Queue>,
    /// The tasks' context. Its interrupt calls off the turns that are still going on when the pool is dropped.
    context: Context,
}

impl<'scope, 'env> Pool<'scope, 'env> {
    pub fn new(scope: &'scope Scope<'scope, 'env>, context: &Context) -> Self {
        let queue = Queue { jobs: context.resources.jobs, counts: Mutex::default(), changed: Condvar::new() };
        Pool { scope, queue: Arc::new(queue), context: context.child() }
    }

    /// Makes a task on a new thread, or on this one if there is only one job or no thread can be had.
    pub fn spawn<Shared, Report>(
        &self,
        make: impl Fn(Context) -> Box<dyn Task<Shared, Report> + 'scope> + Copy + Send + 'scope,
    ) -> Box<dyn Task<Shared, Report> + 'scope>
    where
        Shared: Clone + Send + 'scope,
        Report: Send + 'scope,
    {
        let (orders, inbox) = channel::<Order<Shared>>();
        let (outbox, turns) = channel();
        let context = self.context.aside();
        let queue = self.queue.clone();
        let serve = move || {
            let mut task = make(context);
            for Order { shared, credit, ticket } in inbox {
                let turn = queue.run(ticket, || catch_unwind(AssertUnwindSafe(|| task.resume(&shared, credit))));
                let _ = outbox.send(turn.unwrap_or_else(|_| Err(Stop::Internal("a worker failed".into()))));
            }
        };
        let thread = std::thread::Builder::new().stack_size(STACK);
        if self.queue.jobs > 1 && thread.spawn_scoped(self.scope, serve).is_ok() {
            Box::new(Remote { orders, turns, queue: self.queue.clone() })
        } else {
            make(self.context.aside())
        }
    }
}

impl Drop for Pool<'_, '_> {
    fn drop(&mut self) {
        self.context.interrupt().raise();
    }
}

struct Order<Shared> {
    shared: Shared,
    credit: Ticks,
    ticket: usize,
}

/// The scheduler's handle on a task that runs on another thread.
struct Remote<Shared, Report> {
    orders: Sender<Order<Shared>>,
    turns: Receiver<Result<Turn<Report>>>,
    queue: Arc<Queue>,
}

impl<Shared: Clone, Report> Task<Shared, Report> for Remote<Shared, Report> {
    fn prepare(&mut self, shared: &Shared, credit: Ticks) {
        // A thread that has gone shows in `resume`.
        let _ = self.orders.send(Order { shared: shared.clone(), credit, ticket: self.queue.ticket() });
    }

    fn resume(&mut self, _: &Shared, _: Ticks) -> Result<Turn<Report>> {
        self.turns.recv().map_err(|_| Stop::NO_THREAD)?
    }
}

/// Lets `jobs` turns run at a time, in the order of their tickets.
struct Queue {
    jobs: usize,
    counts: Mutex<Counts>,
    changed: Condvar,
}

#[derive(Default)]
struct Counts {
    issued: usize,
    finished: usize,
}

impl Queue {
    fn counts(&self) -> std::sync::MutexGuard<'_, Counts> {
        self.counts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn ticket(&self) -> usize {
        let mut counts = self.counts();
        counts.issued += 1;
        counts.issued - 1
    }

    fn run<T>(&self, ticket: usize, work: impl FnOnce() -> T) -> T {
        drop(self.changed.wait_while(self.counts(), |counts| ticket >= counts.finished + self.jobs));
        let result = work();
        self.counts().finished += 1;
        self.changed.notify_all();
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flow::GO_ON;
    use crate::scheduler::{Scheduler, Terms};

    fn reports_with(jobs: usize) -> Vec<Ticks> {
        let mut context = Context::default();
        context.resources.jobs = jobs;
        let mut reports = Vec::new();
        std::thread::scope(|scope| {
            let pool = Pool::new(scope, &context);
            let mut tasks = Scheduler::new(&context);
            for weight in 1..=4 {
                let echo = |credit| Ok(Turn::new(Some(credit), credit));
                tasks.add(Terms::new(None, weight), pool.spawn(move |_| Box::new(echo)));
            }
            for length in [10, 100] {
                let mut keep = |report| {
                    reports.push(report);
                    GO_ON
                };
                assert_eq!(tasks.round(&(), length, &mut keep), GO_ON);
            }
        });
        reports
    }

    #[test]
    fn reports_come_in_the_order_of_the_tasks_on_any_number_of_threads() {
        for jobs in [1, 2, 8] {
            assert_eq!(reports_with(jobs), [1, 2, 3, 4, 10, 20, 30, 40]);
        }
    }
}
