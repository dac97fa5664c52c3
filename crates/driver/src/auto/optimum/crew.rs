//! Gives the lanes their turns, on as many threads as there are jobs.
//!
//! All turns of a round start from the same standing and are handed on in the order of the lanes, so the result does
//! not depend on the threads. A solver can't move between threads, so each lane has one of its own.

use super::super::Strategy;
use super::Aim;
use super::lanes::{Lane, Method};
use super::standing::{Standing, Turn};
use cmodel_work::{Flow, GO_ON, Result, Stop, Ticks, proceed};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::Scope;

const STACK: usize = 16 << 20;

enum Worker<'a> {
    Here(Box<dyn Lane + 'a>),
    Away(Sender<(Standing, Ticks)>),
}

pub struct Crew<'a> {
    workers: Vec<Worker<'a>>,
    results: Receiver<(usize, Result<Turn>)>,
    jobs: usize,
    /// Its interrupt calls off the turns that are still going on when the crew is dropped.
    strategy: Strategy,
}

impl<'a> Crew<'a> {
    pub fn new(scope: &'a Scope<'a, '_>, methods: &[Method], aim: Aim<'a>, strategy: &Strategy) -> Crew<'a> {
        let jobs = strategy.context.resources.jobs;
        let (report, results) = channel();
        let strategy = Strategy { context: strategy.context.child().aside(), ..strategy.aside() };
        let hire = |(number, &method): (usize, &Method)| {
            let own = strategy.clone();
            let report = report.clone();
            let (sender, orders) = channel::<(Standing, Ticks)>();
            let serve = move || {
                let mut lane = method.start(aim, &own);
                for (standing, credit) in orders {
                    let turn = catch_unwind(AssertUnwindSafe(|| lane.turn(&standing, credit)));
                    let _ = report.send((
                        number,
                        turn.unwrap_or_else(|_| Err(Stop::Internal(format!("{} failed", method.name())))),
                    ));
                }
            };
            let is_away = jobs > 1 && std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, serve).is_ok();
            if is_away { Worker::Away(sender) } else { Worker::Here(method.start(aim, &strategy)) }
        };
        Crew { workers: methods.iter().enumerate().map(hire).collect(), results, jobs, strategy }
    }

    /// `credits` has the lanes that get a turn, in their order.
    pub fn round(
        &mut self,
        standing: &Standing,
        credits: &[(usize, Ticks)],
        take: &mut dyn FnMut(usize, Result<Turn>) -> Result<Flow>,
    ) -> Result<Flow> {
        let mut done: Vec<Option<Result<Turn>>> = self.workers.iter().map(|_| None).collect();
        // The longest turns go first, so that the threads end together.
        let mut waiting: Vec<(usize, Ticks)> = credits.to_vec();
        waiting.sort_by_key(|&(_, credit)| credit);
        let mut busy = 0;
        for &(lane, credit) in credits {
            if let Worker::Here(here) = &mut self.workers[lane] {
                done[lane] = Some(here.turn(standing, credit));
            }
            while done[lane].is_none() {
                while let Some((next, credit)) = waiting.pop_if(|_| busy < self.jobs) {
                    if let Worker::Away(orders) = &self.workers[next] {
                        busy += usize::from(orders.send((standing.clone(), credit)).is_ok());
                    }
                }
                let (number, turn) = self.results.recv().map_err(|_| Stop::NO_THREAD)?;
                done[number] = Some(turn);
                busy -= 1;
            }
            proceed!(done[lane].take().map_or(GO_ON, |turn| take(lane, turn)));
        }
        GO_ON
    }
}

impl Drop for Crew<'_> {
    fn drop(&mut self) {
        self.strategy.interrupt().raise();
    }
}
