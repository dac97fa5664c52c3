//! Reading the files that a command names.

use crate::args::Common;
use crate::output::{Exit, tell};
use cmodel_model::diagnostic::{Diagnostic, printable};
use cmodel_model::limits::{FILE_BYTES, Interrupt};
use cmodel_model::source::Sources;
use cmodel_model::{Input, Puzzle, ReadError};
use std::io::{ErrorKind, Read};
use std::path::Path;

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// Its name and its bytes, or one more than the limit allows.
pub fn read(path: &Path) -> Result<(String, Vec<u8>), Exit> {
    let (name, mut bytes) =
        (if is_stdin(path) { "<stdin>".to_owned() } else { path.display().to_string() }, Vec::new());
    let source: std::io::Result<Box<dyn Read>> = if is_stdin(path) {
        Ok(Box::new(std::io::stdin()))
    } else {
        std::fs::File::open(path).map(|file| Box::new(file) as _)
    };
    let Err(fault) = source.and_then(|source| source.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes)) else {
        return Ok((name, bytes));
    };
    let (problem, help) = match fault.kind() {
        ErrorKind::NotFound => {
            ("there is no such file".to_owned(), "check the path; `cmodel new` prints a file to start from")
        }
        ErrorKind::IsADirectory => ("this is a folder".to_owned(), "name a file in it"),
        _ => (format!("the file can't be read: {fault}"), "check the path and its permissions"),
    };
    tell(&format!("{}: error: {problem}\n  = help: {help}\n", printable(&name)));
    Err(Exit::BadInput)
}

pub fn report(faults: &[Diagnostic], sources: &Sources) -> Exit {
    tell(&faults.iter().map(|fault| fault.render(sources)).collect::<Vec<_>>().join("\n"));
    Exit::BadInput
}

pub fn puzzle(common: &Common, interrupt: &Interrupt) -> Result<Puzzle, Exit> {
    let (name, bytes) = read(&common.file)?;
    let data: Vec<_> = common.data.iter().map(|path| read(path)).collect::<Result<_, _>>()?;
    cmodel_model::read(Input { name: &name, bytes: &bytes, data: &data, params: &common.params }, interrupt).map_err(
        |fault| match fault {
            ReadError::Invalid(faults, sources) => report(&faults, &sources),
            ReadError::Interrupted => Exit::Unknown,
        },
    )
}
