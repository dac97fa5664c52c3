//! Waiting for work on another thread, without the GIL, and with an eye on Ctrl-C.

use cmodel::support::json_line;
use cmodel::{Diagnostic, Error, ErrorKind, Monitor};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

/// The exception that `errors.py` makes of an error.
pub fn exception(py: Python, error: &Error, monitor: &Monitor) -> PyErr {
    let kind = match error.kind() {
        ErrorKind::Invalid => "invalid",
        ErrorKind::Unknown if error.is_interruption() => "timeout",
        ErrorKind::Unknown => "unknown",
        _ => "internal",
    };
    let place = json_line(&error.diagnostics().first().map(Diagnostic::document));
    let facts = (kind, error.to_string(), place, monitor.at_least().to_string());
    let made = py.import("cmodel.errors").and_then(|module| module.call_method1("from_native", facts));
    made.map_or_else(|fault| fault, PyErr::from_value)
}

/// `None` once the sender has gone. After a signal the work is told to stop, and is not waited for.
pub fn receive<T: Send>(py: Python, receiver: &Mutex<Receiver<T>>, monitor: &Monitor) -> PyResult<Option<T>> {
    if let Some(ready) = receiver.try_lock().ok().and_then(|receiver| receiver.try_recv().ok()) {
        return Ok(Some(ready));
    }
    loop {
        let wait = || {
            receiver.lock().map_or(Err(RecvTimeoutError::Disconnected), |receiver| receiver.recv_timeout(BETWEEN_LOOKS))
        };
        match py.detach(wait) {
            Ok(value) => return Ok(Some(value)),
            Err(RecvTimeoutError::Disconnected) => return Ok(None),
            Err(RecvTimeoutError::Timeout) => py.check_signals().inspect_err(|_| monitor.stop())?,
        }
    }
}

pub fn run<T: Send + 'static>(
    py: Python,
    monitor: &Monitor,
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let (sender, receiver) = channel();
    std::thread::Builder::new().spawn(move || sender.send(work()).is_ok())?;
    let result =
        receive(py, &Mutex::new(receiver), monitor)?.ok_or_else(|| PyRuntimeError::new_err("a fault in cmodel"))?;
    result.map_err(|error| exception(py, &error, monitor))
}
