//! Reading the files that a command names.

use crate::args::Common;
use crate::errors::{BadInput, Failure};
use cmodel::{Options, Puzzle, Source};
use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn read(path: &Path) -> Result<Source, BadInput> {
    let name = if is_stdin(path) { "<stdin>".to_owned() } else { path.display().to_string() };
    let read = if is_stdin(path) {
        Source::read(&name, std::io::stdin())
    } else {
        File::open(path).and_then(|file| Source::read(&name, file))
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

/// A command's file with its data and params. Standard input can be read only once, so they are kept.
pub struct Inputs<'a> {
    file: Source,
    data: Vec<Source>,
    params: &'a [(String, String)],
}

impl<'a> Inputs<'a> {
    pub fn read(common: &'a Common) -> Result<Self, BadInput> {
        let file = read(&common.file)?;
        let data = common.data.iter().map(|path| read(path)).collect::<Result<_, _>>()?;
        Ok(Inputs { file, data, params: &common.params })
    }

    /// `param` wins over the others.
    pub fn puzzle(&self, param: Option<(&str, &str)>, options: &Options) -> Result<Puzzle, Failure> {
        let params: Vec<(&str, &str)> =
            self.params.iter().map(|(name, value)| (&**name, &**value)).chain(param).collect();
        Ok(Puzzle::read(&self.file, &self.data, &params, options)?)
    }
}
