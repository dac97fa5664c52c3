//! Runs a job on its own thread, while this one keeps the deadline, passes on Ctrl-C and shows progress.

use crate::commands::Job;
use crate::output::{self, Exit, tell};
use cmodel::run::STACK_BYTES;
use cmodel_model::limits::grouped;
use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(50);
const QUIET_START: Duration = Duration::from_millis(700);
/// How long a job has to wind up once it is interrupted, and then how long the output has to drain.
const GRACE: [Duration; 2] = [Duration::from_millis(600), Duration::from_millis(200)];

pub fn supervise(job: Job) -> Exit {
    let (job, started): (&'static Job, _) = (Box::leak(Box::new(job)), Instant::now());
    let (sender, receiver) = mpsc::channel();
    // Where there can be no handler, Ctrl-C still ends the process, only less politely.
    let _ = ctrlc::set_handler(|| job.run.interrupt.raise());
    std::panic::set_hook(Box::new(|panic| {
        tell(&format!("internal error: {panic}\nThis is a fault in cmodel. Please report it, with the file.\n"));
        Exit::Internal.now()
    }));
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let exit = job.work();
        job.output.flush();
        sender.send(exit)
    });
    if worker.is_err() {
        crate::memory::run_out();
    }
    let (mut interrupted, mut flusher) = (None, None);
    let exit = loop {
        match receiver.recv_timeout(TICK) {
            Ok(exit) => break exit,
            Err(RecvTimeoutError::Disconnected) => break Exit::Internal,
            Err(RecvTimeoutError::Timeout) => {}
        }
        // Slow solutions must appear as they are found, and a full pipe must not hold up this thread.
        flusher.get_or_insert_with(|| thread::Builder::new().spawn(|| flush_often(job)));
        if job.common.timeout.is_some_and(|timeout| started.elapsed() >= timeout) {
            job.run.interrupt.raise();
        }
        if job.run.interrupt.is_raised() && interrupted.get_or_insert_with(Instant::now).elapsed() > GRACE[0] {
            let (done, waiting) = mpsc::channel();
            let _ = thread::Builder::new().spawn(move || (job.output.cut_off(), done.send(())));
            let _ = waiting.recv_timeout(GRACE[1]);
            break Exit::Unknown;
        }
        if started.elapsed() > QUIET_START && std::io::stderr().is_terminal() {
            output::progress(&progress(job, started.elapsed()));
        }
    };
    output::progress("");
    if exit == Exit::Unknown {
        tell(&what_is_known(job, started.elapsed()));
    }
    if job.common.stats {
        job.run.journal.note("time in all", format!("{:.3} s", started.elapsed().as_secs_f64()));
        job.run.journal.pages().statistics.iter().for_each(|(name, value)| tell(&format!("{name}: {value}\n")));
    }
    exit
}

fn flush_often(job: &Job) {
    loop {
        job.output.flush();
        thread::sleep(TICK);
    }
}

fn progress(job: &Job, elapsed: Duration) -> String {
    let (pages, found) = (job.run.journal.pages(), job.run.journal.at_least());
    let found = (found > 0).then(|| format!("{} found", grouped(found)));
    let parts = [
        Some(format!("{:.0} s", elapsed.as_secs_f64())),
        pages.known.clone().filter(|_| found.is_none()),
        pages.activity.clone(),
        found,
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ").chars().take(72).collect()
}

fn what_is_known(job: &Job, elapsed: Duration) -> String {
    let mut text = match job.common.timeout {
        _ if !job.run.interrupt.is_raised() => String::new(),
        Some(timeout) if elapsed >= timeout => format!("unknown: the time ran out after {} s\n", timeout.as_secs_f64()),
        _ => "unknown: interrupted\n".to_owned(),
    };
    let found = job.run.journal.at_least();
    if let Some(known) = job.run.journal.pages().known.as_ref().filter(|_| found == 0) {
        text += &format!("proved so far: {known}\n");
    }
    if job.counts() {
        text += &format!("at least {found}\n");
    }
    text
}
