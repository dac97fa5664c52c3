//! Work on several threads whose results do not depend on how many there are.

use crate::context::Context;
use crate::flow::{ENOUGH, Flow, GO_ON};
use crate::proceed;
use crate::stop::Result;
use std::sync::Mutex;
use std::sync::mpsc::sync_channel;

/// How many pieces a task may be ahead of its turn.
const BACKLOG: usize = 32;

/// Runs `work` on so many threads, this one among them. Where threads can't be had, fewer do it.
pub fn on_each(threads: usize, work: impl Fn() + Sync) {
    if threads <= 1 {
        return work();
    }
    std::thread::scope(|scope| {
        for _ in 1..threads {
            let _ = std::thread::Builder::new().spawn_scoped(scope, &work);
        }
        work();
    });
}

/// Works on several tasks at once, and hands on the pieces that they yield in the order of the tasks.
pub fn in_order<Task: Sync, Piece: Send>(
    context: &Context,
    tasks: &[Task],
    work: impl Fn(&Task, &Context, &mut dyn FnMut(Piece) -> Result<Flow>) -> Result<Flow> + Sync,
    take: &mut dyn FnMut(Piece) -> Result<Flow>,
) -> Result<Flow> {
    let helper = context.child().aside();
    let jobs = context.resources.jobs;
    let alone = |take: &mut dyn FnMut(Piece) -> Result<Flow>| {
        for task in tasks {
            proceed!(work(task, &helper, take));
        }
        GO_ON
    };
    if jobs <= 1 || tasks.len() <= 1 {
        return alone(take);
    }
    // A task is begun only when its channel has been queued, which bounds what waits in memory.
    let (announce, announced) = sync_channel(2 * jobs);
    let queue = Mutex::new((tasks.iter(), announce));
    let next = || {
        let mut queue = queue.lock().ok()?;
        let task = queue.0.next()?;
        let (sender, receiver) = sync_channel::<Result<Piece>>(BACKLOG);
        queue.1.send(receiver).ok().map(|()| (task, sender))
    };
    let serve = || {
        while let Some((task, sender)) = next() {
            if let Err(stop) =
                work(task, &helper, &mut |piece| if sender.send(Ok(piece)).is_ok() { GO_ON } else { ENOUGH })
            {
                let _ = sender.send(Err(stop));
            }
        }
    };
    std::thread::scope(|scope| {
        let started =
            (0..jobs.min(tasks.len())).filter(|_| std::thread::Builder::new().spawn_scoped(scope, serve).is_ok());
        if started.count() == 0 {
            return alone(take);
        }
        let mut results = announced.into_iter().take(tasks.len()).flatten().map(|piece| take(piece?));
        let result = results.find(|result| *result != GO_ON).unwrap_or(GO_ON);
        helper.interrupt().raise();
        result
    })
}
