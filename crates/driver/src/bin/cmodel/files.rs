//! Reading the files that a command names.

use crate::args::Common;
use crate::errors::BadInput;
use cmodel_model::limits::{FILE_BYTES, Interrupt};
use cmodel_model::{Input, Puzzle, ReadError};
use std::io::{ErrorKind, Read};
use std::path::Path;

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// Its name and its bytes, or one more than the limit allows.
pub fn read(path: &Path) -> Result<(String, Vec<u8>), BadInput> {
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
    Err(BadInput::of_file(&name, &problem, help))
}

/// `None` if the reading was interrupted.
pub fn puzzle(common: &Common, interrupt: &Interrupt) -> Result<Option<Puzzle>, BadInput> {
    let (name, bytes) = read(&common.file)?;
    let data: Vec<_> = common.data.iter().map(|path| read(path)).collect::<Result<_, _>>()?;
    match cmodel_model::read(Input { name: &name, bytes: &bytes, data: &data, params: &common.params }, interrupt) {
        Ok(puzzle) => Ok(Some(puzzle)),
        Err(ReadError::Invalid(faults, sources)) => Err(BadInput::located(&faults, &sources)),
        Err(ReadError::Interrupted) => Ok(None),
    }
}
