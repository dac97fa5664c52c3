//! Runs a job on its own thread, while this one keeps the deadline, watches memory, passes on signals and shows progress.

use crate::job::{Job, Task};
use crate::memory::Ceiling;
use crate::output::{self, Exit, tell};
use crate::{commands, memory};
use cmodel::support::{grouped, printable};
use signal_hook::consts::{SIGINT, SIGTERM};
use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(50);
/// Memory is read more often, since a solver can take a gigabyte in a second.
const MEMORY_TICK: Duration = Duration::from_millis(5);
const QUIET_START: Duration = Duration::from_millis(700);
/// How long a job has to wind up once it is interrupted.
const GRACE: Duration = Duration::from_millis(600);

/// The last panic. Some are caught and understood, so it is reported only if the job dies.
static PANIC: Mutex<String> = Mutex::new(String::new());

pub fn supervise(job: Job, ceiling: Ceiling) -> Exit {
    let job: &'static Job = Box::leak(Box::new(job));
    let is_signalled = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        // Where there can be no handler, the signal still ends the process, only less politely.
        let _ = signal_hook::flag::register(signal, is_signalled.clone());
    }
    std::panic::set_hook(Box::new(|panic| PANIC.lock().into_iter().for_each(|mut last| *last = format!("{panic}\n"))));
    let (sender, receiver) = mpsc::channel();
    let worker = thread::Builder::new().spawn(move || sender.send(commands::work(job)));
    let mut is_past_ceiling = false;
    let mut exit = if worker.is_ok() {
        watch(job, &receiver, &is_signalled, ceiling, &mut is_past_ceiling)
    } else {
        tell("unknown: the machine could not start a thread\n");
        Exit::Unknown
    };
    output::progress("");
    if exit == Exit::Internal {
        tell(&PANIC.lock().map(|last| last.clone()).unwrap_or_default());
    }
    if exit == Exit::Unknown {
        let shortage = is_past_ceiling.then_some(ceiling.message);
        let known = what_is_known(job, job.started.elapsed(), is_signalled.load(Ordering::Relaxed), shortage);
        exit = close_output(job);
        tell(&known);
    } else {
        // What `solve` prints where there is no solution must not replace a plan.
        let is_result =
            exit == Exit::Done || exit == Exit::No && !matches!(job.task, Task::Solve { .. } | Task::Generate(_));
        exit = job.output.commit(exit, is_result);
    }
    if job.common.stats {
        let seconds = |time: Duration| format!("{:.3} s", time.as_secs_f64());
        let reading = job.puzzle.get().map(|(_, time)| ("time to read", seconds(*time)));
        for (name, value) in
            reading.into_iter().chain(job.monitor.statistics()).chain([("time in all", seconds(job.started.elapsed()))])
        {
            tell(&format!("{name}: {value}\n"));
        }
    }
    exit
}

fn watch(
    job: &'static Job,
    receiver: &Receiver<Exit>,
    is_signalled: &AtomicBool,
    ceiling: Ceiling,
    is_past_ceiling: &mut bool,
) -> Exit {
    let mut interrupted = None;
    let mut flusher = None;
    let mut next_progress = QUIET_START;
    loop {
        match receiver.recv_timeout(MEMORY_TICK) {
            Ok(exit) => return exit,
            Err(RecvTimeoutError::Disconnected) => {
                tell("internal error\nThis is a fault in cmodel. Please report it, with the file.\n");
                return Exit::Internal;
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
        *is_past_ceiling |= interrupted.is_none() && ceiling.is_passed();
        if memory::has_run_out() || *is_past_ceiling && interrupted.is_some() && ceiling.is_far_passed() {
            return Exit::Unknown;
        }
        // Slow solutions must appear as they are found, and a full pipe must not hold up this thread.
        flusher.get_or_insert_with(|| thread::Builder::new().spawn(|| flush_often(job)));
        if *is_past_ceiling
            || is_signalled.load(Ordering::Relaxed)
            || job.common.timeout.is_some_and(|timeout| job.started.elapsed() >= timeout)
        {
            job.monitor.stop();
            interrupted.get_or_insert_with(Instant::now);
        }
        if interrupted.is_some_and(|since: Instant| since.elapsed() > GRACE) {
            return Exit::Unknown;
        }
        if job.started.elapsed() > next_progress && std::io::stderr().is_terminal() {
            next_progress = job.started.elapsed() + TICK;
            output::progress(&progress(job, job.started.elapsed()));
        }
    }
}

/// Half a line is worse than a late end, so this waits for a reader that is slow, until there is another signal.
fn close_output(job: &Job) -> Exit {
    output::widen_pipe();
    for signal in [SIGINT, SIGTERM] {
        let _ = signal_hook::flag::register_conditional_shutdown(signal, Exit::Unknown as i32, Arc::new(true.into()));
    }
    job.output.close(|written| commands::ending(job, written))
}

fn flush_often(job: &Job) {
    loop {
        job.output.flush();
        thread::sleep(TICK);
    }
}

/// What has been proved so far. Once there is a solution, it is out of date.
fn proved(job: &Job) -> Option<String> {
    job.monitor.proved().filter(|_| job.monitor.at_least().to_u128() == Some(0))
}

fn progress(job: &Job, elapsed: Duration) -> String {
    let found = job.monitor.at_least();
    let found = match found.to_u128() {
        // The monitor has seen the counts for other values too.
        _ if matches!(job.task, Task::CountEach(_)) => None,
        Some(0) => None,
        Some(few @ ..1_000_000_000_000) => Some(format!("{} found", grouped(few))),
        _ => Some(format!("at least 10^{}", found.to_string().len() - 1)),
    };
    let parts = [Some(format!("{:.0} s", elapsed.as_secs_f64())), proved(job), job.monitor.activity(), found];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ").chars().take(72).collect()
}

fn has_nothing_to_show(job: &Job) -> bool {
    let has_solution = job.monitor.at_least().to_u128() != Some(0) || job.monitor.has_best();
    job.task.counts() || matches!(job.task, Task::Solve { .. }) && !has_solution
}

/// `shortage` is the message of a ceiling that was passed.
fn what_is_known(job: &Job, elapsed: Duration, is_signalled: bool, shortage: Option<&str>) -> String {
    let mut text = match job.common.timeout {
        _ if memory::has_run_out() => memory::RAN_OUT.to_owned(),
        _ if shortage.is_some() => shortage.unwrap_or_default().to_owned(),
        // MiniZinc asked for the stop, and says so itself.
        _ if matches!(job.task, Task::FlatZinc(_)) => return String::new(),
        _ if is_signalled => "unknown: interrupted\n".to_owned(),
        Some(timeout) if elapsed >= timeout => format!("unknown: the time ran out after {} s\n", timeout.as_secs_f64()),
        _ => String::new(),
    };
    let was_too_large = !text.is_empty() && !is_signalled;
    if let Some(proved) = proved(job) {
        text += &format!("proved so far: {proved}\n");
    }
    if let Some(obstacle) = job.monitor.obstacle().filter(|_| job.task.counts()) {
        text += &format!("too wide to count quickly: {}\n", printable(&obstacle));
    } else if let Some(advice) = job.monitor.advice().filter(|_| was_too_large && has_nothing_to_show(job)) {
        text.extend(advice.lines().map(|line| format!("{}\n", printable(line))));
    }
    if matches!(job.task, Task::Count | Task::Estimate { .. } | Task::CountBy(_)) {
        text.extend(job.monitor.estimate().map(|estimate| format!("{estimate}\n")));
        text += &format!("at least {}\n", job.monitor.at_least());
    }
    text
}
