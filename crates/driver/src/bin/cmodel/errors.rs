//! Bad input: a message on standard error, and where the output is JSON or YAML, a document beside it.

use crate::args::Format;
use crate::output::document;
use cmodel_model::diagnostic::{Diagnostic, printable};
use cmodel_model::source::Sources;
use serde_json::{Value, json};

pub struct BadInput {
    pub message: String,
    errors: Vec<Value>,
}

impl BadInput {
    pub fn located(faults: &[Diagnostic], sources: &Sources) -> BadInput {
        let entry = |fault: &Diagnostic| {
            let place = sources.place(fault.span);
            json!({"file": place.file, "line": place.line, "column": place.column, "message": fault.message, "help": fault.help})
        };
        let message = faults.iter().map(|fault| fault.render(sources)).collect::<Vec<_>>().join("\n");
        BadInput { message, errors: faults.iter().map(entry).collect() }
    }

    pub fn of_file(name: &str, problem: &str, help: &str) -> BadInput {
        BadInput {
            message: format!("{}: error: {problem}\n  = help: {help}\n", printable(name)),
            errors: vec![json!({"file": name, "line": null, "column": null, "message": problem, "help": help})],
        }
    }

    /// From a message whose first paragraph starts with `error: `.
    pub fn of_usage(message: String) -> BadInput {
        let (problem, help) =
            message.split_once("\n\n").map_or((&*message, None), |(first, rest)| (first, Some(rest.trim())));
        let problem = problem.trim_start_matches("error: ").trim();
        let errors = vec![json!({"file": null, "line": null, "column": null, "message": problem, "help": help})];
        BadInput { message, errors }
    }

    pub fn document(&self, format: Format) -> String {
        document(&json!({"status": "error", "errors": self.errors}), format)
    }
}
