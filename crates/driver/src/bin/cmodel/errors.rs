//! Bad input: a message on standard error, and where the output is JSON or YAML, a document beside it.

use crate::args::Format;
use crate::output::document;
use cmodel::support::documents::{Complaint, Refused};
use cmodel::support::{json_line, printable};
use cmodel::{Diagnostic, Error, ErrorKind};

pub struct BadInput {
    pub message: String,
    errors: Vec<Complaint>,
}

impl BadInput {
    pub fn new(error: &Error) -> BadInput {
        match error.diagnostics() {
            [] => BadInput::of_usage(format!("{error}\n")),
            faults => {
                BadInput { message: format!("{error}\n"), errors: faults.iter().map(Diagnostic::document).collect() }
            }
        }
    }

    pub fn of_file(name: &str, problem: &str, help: &str) -> BadInput {
        BadInput {
            message: format!("{}: error: {problem}\n  = help: {help}\n", printable(name)),
            errors: vec![Complaint {
                file: Some(name.into()),
                message: problem.into(),
                help: Some(help.into()),
                ..Complaint::default()
            }],
        }
    }

    /// What MiniZinc printed before it failed.
    pub fn of_compiler(name: &str, messages: String, status: std::process::ExitStatus) -> BadInput {
        let message =
            if messages.trim().is_empty() { format!("error: minizinc ended with {status}\n") } else { messages };
        let errors =
            vec![Complaint { file: Some(name.into()), message: message.trim().into(), ..Complaint::default() }];
        BadInput { message, errors }
    }

    /// From a message whose first paragraph starts with `error: `.
    pub fn of_usage(message: String) -> BadInput {
        let (problem, help) =
            message.split_once("\n\n").map_or((&*message, None), |(first, rest)| (first, Some(rest.trim())));
        let problem = problem.trim_start_matches("error: ").trim();
        let errors = vec![Complaint { message: problem.into(), help: help.map(str::to_owned), ..Complaint::default() }];
        BadInput { message, errors }
    }

    pub fn json(&self) -> String {
        json_line(&Refused { errors: self.errors.clone() })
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
