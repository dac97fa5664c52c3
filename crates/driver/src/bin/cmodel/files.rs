//! Reading the files that a command names.

use crate::args::Common;
use crate::errors::{BadInput, Failure};
use crate::job::{Job, Task};
use crate::minizinc::{self, Compilation};
use cmodel::support::{file_and_sheet, is_flatzinc, is_flatzinc_json};
use cmodel::{Error, Puzzle, Source};
use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// A path without the `#Sheet` that it may end in.
pub fn file_of(path: &Path) -> &Path {
    path.to_str().filter(|_| !path.exists()).map_or(path, |name| Path::new(file_and_sheet(name).0))
}

/// The model's file, and its data files.
pub fn paths(common: &Common) -> Vec<PathBuf> {
    let data = common.data.iter().map(|argument| file_of(param_and_path(argument).1));
    data.chain([common.file.as_path()]).map(Path::to_owned).collect()
}

/// The path may name a workbook's sheet, as `BOOK.xlsx#Sheet`.
pub fn read(path: &Path) -> Result<Source, BadInput> {
    let name = if is_stdin(path) { "<stdin>".to_owned() } else { path.display().to_string() };
    let read = if is_stdin(path) {
        Source::read(&name, std::io::stdin())
    } else {
        File::open(file_of(path)).and_then(|file| Source::read(&name, file))
    };
    let fault = match read {
        Ok(source) => return Ok(source),
        Err(fault) => fault,
    };
    let (problem, help) = match fault.kind() {
        ErrorKind::NotFound => {
            ("there is no such file".to_owned(), "check the path; `cmodel new` prints a file to start from")
        }
        ErrorKind::IsADirectory => ("this is a folder".to_owned(), "name a file in it"),
        _ => (format!("the file can't be read: {fault}"), "check the path and its permissions"),
    };
    Err(BadInput::of_file(&name, &problem, help))
}

/// `FILE`, or `NAME=FILE`. A file that exists wins, whatever its name.
fn param_and_path(argument: &Path) -> (Option<&str>, &Path) {
    match argument.to_str().and_then(|text| text.split_once('=')).filter(|_| !argument.exists()) {
        Some((param, file)) if !param.contains(['/', '\\', '.']) => (Some(param.trim()), Path::new(file)),
        _ => (None, argument),
    }
}

fn read_data(argument: &Path) -> Result<Source, BadInput> {
    let (param, path) = param_and_path(argument);
    Ok(param.into_iter().fold(read(path)?, Source::replacing))
}

/// What to say of a file that could not be read, if that is because it is FlatZinc as JSON.
fn refusal_of_json(path: &Path) -> Option<BadInput> {
    let name = path.display().to_string();
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    let help = "give cmodel the `.mzn` model, or compile it with `minizinc -c --solver cmodel` to a `.fzn` file";
    is_flatzinc_json(file)
        .then(|| BadInput::of_file(&name, "this is FlatZinc as JSON, which cmodel does not read", help))
}

/// A command's file with its data and params. Standard input can be read only once, so they are kept.
pub struct Inputs<'a> {
    job: &'a Job,
    file: Source,
    data: Vec<Source>,
}

impl<'a> Inputs<'a> {
    pub fn read(job: &'a Job) -> Result<Self, BadInput> {
        let common = &job.common;
        let name = job.common.file.display().to_string();
        if is_flatzinc(&name) && !common.data.is_empty() {
            return Err(BadInput::of_file(
                &name,
                "FlatZinc holds its data already",
                "give `--data` to the `.mzn` model",
            ));
        }
        if matches!(job.task, Task::FlatZinc(_)) && !is_flatzinc(&name) && !minizinc::is_model(&common.file) {
            return Err(BadInput::of_file(&name, "this is no `.fzn` file", "for a YAML model, write `cmodel solve`"));
        }
        let file = read(&common.file)?;
        let data = common.data.iter().map(|argument| read_data(argument)).collect::<Result<_, _>>()?;
        Ok(Inputs { job, file, data })
    }

    /// The params in `more` win over those of the command line.
    pub fn puzzle(&self, more: &[(&str, &str)]) -> Result<Puzzle, Failure> {
        let given = self.job.common.params.iter().map(|(name, value)| (&**name, &**value));
        let params: Vec<(&str, &str)> = given.chain(more.iter().copied()).collect();
        if !minizinc::is_model(&self.job.common.file) {
            let read = Puzzle::read(&self.file, &self.data, &params, &self.job.options);
            return read.map_err(|fault| refusal_of_json(&self.job.common.file).map_or(fault.into(), Failure::from));
        }
        let cites_rules = matches!(self.job.task, Task::Explain | Task::Repair | Task::Check(Some(_)));
        match self.compiled(&params, cites_rules)? {
            // With paths, the error has its place in the user's own file.
            Err(fault) if !cites_rules && !fault.diagnostics().is_empty() => {
                Err(self.compiled(&params, true)?.err().unwrap_or(fault).into())
            }
            read => Ok(read?),
        }
    }

    fn compiled(&self, params: &[(&str, &str)], keeps_paths: bool) -> Result<Result<Puzzle, Error>, Failure> {
        let Job { common, monitor, options, .. } = self.job;
        let compiled = Compilation { model: &common.file, data: &common.data, params, keeps_paths }.run(monitor)?;
        Ok(Puzzle::read(&compiled.flatzinc, &[self.file.clone(), compiled.output_model], &[], options))
    }
}
