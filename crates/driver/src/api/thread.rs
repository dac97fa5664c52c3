//! Each call works on a thread whose stack is known to be deep enough, while the caller's keeps the time.

use super::error::Error;
use cmodel_work::Interrupt;
use cmodel_work::Stop;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

/// Enough for the most deeply nested expression that the limits allow.
const STACK_BYTES: usize = 16 << 20;

pub fn supervised<T: Send>(
    interrupt: &Interrupt,
    timeout: Option<Duration>,
    work: impl FnOnce() -> T + Send,
) -> Result<T, Error> {
    // WebAssembly has neither threads nor a clock. Its host sets the stack, and ends the work.
    if cfg!(target_family = "wasm") {
        return Ok(work());
    }
    let (running, watching) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
            let _dropped_at_the_end = running;
            work()
        });
        if timeout.is_some_and(|timeout| watching.recv_timeout(timeout) == Err(RecvTimeoutError::Timeout)) {
            interrupt.raise();
        }
        worker.map_err(|_| Error::unplaced(&Stop::NO_THREAD, ToString::to_string))?.join().map_err(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Error::unplaced(&Stop::Internal(message.unwrap_or("a panic").to_owned()), ToString::to_string)
        })
    })
}
