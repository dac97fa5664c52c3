//! Standard output and standard error, shared by the thread that works and the one that watches it.

use crate::args::Format;
use crate::destination::Destination;
use cmodel::Diagnostic;
use cmodel::support::documents::Complaint;
use cmodel::support::{exact_value, json_line};
use serde::{Serialize, Serializer};
use serde_json::Value;
use serde_saphyr::DoubleQuoted;
use std::io::{ErrorKind, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    Done = 0,
    No = 1,
    BadInput = 2,
    Unknown = 3,
    Internal = 4,
}

impl Exit {
    pub fn now(self) -> ! {
        std::process::exit(self as i32)
    }
}

const BUFFER_BYTES: usize = 1 << 16;

/// Whether the terminal's last line is a line of progress.
static SHOWS_PROGRESS: AtomicBool = AtomicBool::new(false);

/// Replaces the line of progress; an empty one removes it.
pub fn progress(line: &str) {
    if SHOWS_PROGRESS.swap(!line.is_empty(), Ordering::Relaxed) || !line.is_empty() {
        let _ = write!(std::io::stderr(), "\r\x1b[K{line}");
    }
}

/// Writes to standard error, which has nowhere to report a failure to.
pub fn tell(text: &str) {
    progress("");
    let _ = std::io::stderr().write_all(text.as_bytes());
}

#[derive(Default)]
pub struct Pending {
    pub text: String,
    pub written: Written,
    /// `None` for standard output.
    destination: Option<Destination>,
}

/// How much of its document a command has written.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Written {
    #[default]
    Nothing,
    /// Some solutions of a listing, but not its end.
    Listing,
    Whole,
}

pub struct Output {
    pub has_colour: bool,
    pending: Mutex<Pending>,
    /// The warnings that have been told.
    warnings: Mutex<Vec<Complaint>>,
    /// Whether the output is worth a file although the search did not end: it has the best solution found.
    is_kept: AtomicBool,
}

impl Pending {
    pub fn flush(&mut self) {
        let mut text = std::mem::take(&mut self.text);
        self.write(text.as_bytes());
        text.clear();
        self.text = text;
    }

    /// A reader that has gone has had what it wanted; any other failure means that results were lost.
    fn write(&mut self, bytes: &[u8]) {
        if bytes.is_empty() {
            return;
        }
        progress("");
        let written = match &mut self.destination {
            Some(destination) => destination.write_all(bytes),
            None => std::io::stdout().write_all(bytes).and_then(|()| std::io::stdout().flush()),
        };
        match written {
            Ok(()) => {}
            Err(fault) if fault.kind() == ErrorKind::BrokenPipe => Exit::Done.now(),
            Err(fault) => {
                self.destination = None;
                unwritten(&fault).now()
            }
        }
    }
}

fn unwritten(fault: &std::io::Error) -> Exit {
    tell(&format!("error: the output could not be written: {fault}\n"));
    Exit::BadInput
}

impl Output {
    pub fn new() -> Output {
        let is_set =
            |name: &str, test: fn(&std::ffi::OsStr) -> bool| std::env::var_os(name).is_some_and(|value| test(&value));
        let colour = std::io::stdout().is_terminal()
            && !is_set("NO_COLOR", |value| !value.is_empty())
            && !is_set("TERM", |value| value == "dumb");
        Output { has_colour: colour, pending: Mutex::default(), warnings: Mutex::default(), is_kept: false.into() }
    }

    /// From now on the output goes there, and not to standard output.
    pub fn redirect(&mut self, destination: Destination) {
        self.has_colour = false;
        self.lock().destination = Some(destination);
    }

    pub fn keep_if(&self, has_solution: bool) {
        self.is_kept.store(has_solution, Ordering::Relaxed);
    }

    /// Puts the file in its place if the output is a result, and otherwise leaves what was there. Nothing can be written
    /// after this. `is_result` goes by the exit status alone.
    pub fn commit(&self, exit: Exit, is_result: bool) -> Exit {
        self.commit_pending(self.lock(), exit, is_result)
    }

    fn commit_pending(&self, mut pending: MutexGuard<Pending>, exit: Exit, is_result: bool) -> Exit {
        let destination = pending.destination.take();
        std::mem::forget(pending);
        match destination {
            Some(file) if is_result || exit == Exit::Unknown && self.is_kept.load(Ordering::Relaxed) => {
                file.commit().map_or_else(|fault| unwritten(&fault), |()| exit)
            }
            Some(_) if exit != Exit::BadInput => {
                tell("No file was written.\n");
                exit
            }
            _ => exit,
        }
    }

    /// Tells a warning, unless it has been told, and keeps it for the JSON.
    pub fn warn(&self, warning: &Diagnostic) {
        let entry = warning.document();
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        if !warnings.contains(&entry) {
            warnings.push(entry);
            drop(warnings);
            tell(&format!("{warning}\n"));
        }
    }

    /// A JSON object that has some entry, with `warnings` as one more if there are any.
    pub fn with_warnings(&self, object: &str) -> String {
        let warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        match object.strip_suffix('}').filter(|_| !warnings.is_empty()) {
            Some(entries) => format!(r#"{entries}, "warnings": {}}}"#, json_line(&*warnings)),
            None => object.to_owned(),
        }
    }

    /// A command's result, which is a JSON object, as a document with the warnings so far.
    pub fn document(&self, object: &str, format: Format) -> String {
        document(&self.with_warnings(object), format)
    }

    fn lock(&self) -> MutexGuard<'_, Pending> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn append(&self, write: impl FnOnce(&mut Pending)) {
        let mut pending = self.lock();
        write(&mut pending);
        if pending.text.len() >= BUFFER_BYTES {
            pending.flush();
        }
    }

    /// Writes a whole document, or the end of one.
    pub fn finish(&self, text: &str) {
        self.append(|pending| {
            pending.text += text;
            pending.written = Written::Whole;
        });
    }

    pub fn finish_with_bytes(&self, bytes: Vec<u8>) {
        let mut pending = self.lock();
        pending.flush();
        pending.write(&bytes);
        pending.written = Written::Whole;
    }

    pub fn flush(&self) {
        self.lock().flush();
    }

    /// Makes the output of work that was stopped whole, with the `ending` for what is written, and commits it.
    pub fn close(&self, ending: impl FnOnce(Written) -> Vec<u8>) -> Exit {
        let mut pending = self.lock();
        pending.flush();
        if pending.written != Written::Whole {
            let ending = ending(pending.written);
            pending.write(&ending);
        }
        self.commit_pending(pending, Exit::Unknown, false)
    }
}

/// Lets a pipe take what is still to be written, so that the command need not outlast its deadline for a slow reader.
pub fn widen_pipe() {
    #[cfg(target_os = "linux")]
    // SAFETY: the call takes no pointer, and fails harmlessly where the output is no pipe.
    unsafe {
        libc::fcntl(libc::STDOUT_FILENO, libc::F_SETPIPE_SZ, 1 << 20);
    }
}

/// A line of JSON as a document of its own.
pub fn document(json: &str, format: Format) -> String {
    let as_yaml = || {
        let options = serde_saphyr::ser_options! { prefer_block_scalars: false, compact_list_indent: true };
        serde_saphyr::to_string_with_options(&Yaml(&exact_value(json)?), options).ok()
    };
    (format == Format::Yaml).then(as_yaml).flatten().unwrap_or_else(|| format!("{json}\n"))
}

/// Quotes all text that YAML 1.1 could read as something else. The serialiser sees to words such as `on`, but not to
/// dates, `1:30` or `=`.
struct Yaml<'a>(&'a Value);

impl Serialize for Yaml<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::String(text) if !text.starts_with(char::is_alphabetic) => DoubleQuoted(text).serialize(serializer),
            Value::Array(items) => serializer.collect_seq(items.iter().map(Yaml)),
            Value::Object(entries) => serializer.collect_map(entries.iter().map(|(key, value)| (key, Yaml(value)))),
            scalar => scalar.serialize(serializer),
        }
    }
}
