//! Work on several threads whose results do not depend on how many there are.

use crate::run::Run;
use crate::stop::{Result, Stop};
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
    run: &Run,
    tasks: &[Task],
    work: impl Fn(&Task, &Run, &mut dyn FnMut(Piece) -> Result<()>) -> Result<()> + Sync,
    take: &mut dyn FnMut(Piece) -> Result<()>,
) -> Result<()> {
    let helper = Run { interrupt: run.interrupt.child(), journal: Default::default(), jobs: 1, ..run.clone() };
    if run.jobs <= 1 || tasks.len() <= 1 {
        return tasks.iter().try_for_each(|task| work(task, &helper, take));
    }
    // A task is begun only when its channel has been queued, which bounds what waits in memory.
    let (announce, announced) = sync_channel(2 * run.jobs);
    let queue = Mutex::new((tasks.iter(), announce));
    let next = || {
        let mut queue = queue.lock().ok()?;
        let (task, (sender, receiver)) = (queue.0.next()?, sync_channel::<Result<Piece>>(BACKLOG));
        queue.1.send(receiver).ok().map(|()| (task, sender))
    };
    let serve = || {
        while let Some((task, sender)) = next() {
            if let Err(stop) = work(task, &helper, &mut |piece| sender.send(Ok(piece)).map_err(|_| Stop::Enough)) {
                let _ = sender.send(Err(stop));
            }
        }
    };
    std::thread::scope(|scope| {
        let started =
            (0..run.jobs.min(tasks.len())).filter(|_| std::thread::Builder::new().spawn_scoped(scope, serve).is_ok());
        if started.count() == 0 {
            return tasks.iter().try_for_each(|task| work(task, &helper, take));
        }
        let result = announced.into_iter().take(tasks.len()).flatten().try_for_each(|piece| take(piece?));
        helper.interrupt.raise();
        result
    })
}
