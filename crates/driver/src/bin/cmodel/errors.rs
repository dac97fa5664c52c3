//! Bad input: a message on standard error, and where the output is JSON or YAML, a document beside it.

use crate::args::Format;
use crate::output::document;
use cmodel::{Diagnostic, Error, ErrorKind};
use cmodel_model::diagnostic::printable;
use cmodel_model::json::line;
use serde_json::{Value, json};

pub struct BadInput {
    pub message: String,
    errors: Vec<Value>,
}

/// An item of `errors` or `warnings`.
pub fn entry(Diagnostic { place, message, help, .. }: &Diagnostic) -> Value {
    json!({"file": place.file, "line": place.line, "column": place.column, "message": message, "help": help})
}

impl BadInput {
    pub fn new(error: &Error) -> BadInput {
        match error.diagnostics() {
            [] => BadInput::of_usage(format!("{error}\n")),
            faults => BadInput { message: format!("{error}\n"), errors: faults.iter().map(entry).collect() },
        }
    }

    pub fn of_file(name: &str, problem: &str, help: &str) -> BadInput {
        BadInput {
            message: format!("{}: error: {problem}\n  = help: {help}\n", printable(name)),
            errors: vec![json!({"file": name, "line": null, "column": null, "message": problem, "help": help})],
        }
    }

    /// What MiniZinc printed before it failed.
    pub fn of_compiler(name: &str, messages: String, status: std::process::ExitStatus) -> BadInput {
        let message =
            if messages.trim().is_empty() { format!("error: minizinc ended with {status}\n") } else { messages };
        let errors = vec![json!({"file": name, "line": null, "column": null, "message": message.trim(), "help": null})];
        BadInput { message, errors }
    }

    /// From a message whose first paragraph starts with `error: `.
    pub fn of_usage(message: String) -> BadInput {
        let (problem, help) =
            message.split_once("\n\n").map_or((&*message, None), |(first, rest)| (first, Some(rest.trim())));
        let problem = problem.trim_start_matches("error: ").trim();
        let errors = vec![json!({"file": null, "line": null, "column": null, "message": problem, "help": help})];
        BadInput { message, errors }
    }

    pub fn json(&self) -> String {
        line(&json!({"status": "error", "errors": self.errors}))
    }

    pub fn document(&self, format: Format) -> String {
        document(&self.json(), format)
    }
}

/// Why a command has no result.
pub enum Failure {
    BadInput(BadInput),
    Library(Error),
    /// By the timeout or a signal, outside the library.
    Stopped,
}

impl From<BadInput> for Failure {
    fn from(fault: BadInput) -> Failure {
        Failure::BadInput(fault)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        if error.kind() == ErrorKind::Invalid { BadInput::new(&error).into() } else { Failure::Library(error) }
    }
}

impl Failure {
    pub fn of_usage(problem: &str) -> Failure {
        BadInput::of_usage(format!("error: {problem}\n")).into()
    }
}
