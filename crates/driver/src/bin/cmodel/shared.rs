//! What the commands have in common: how a second file is read, and how a result becomes an exit status.

use crate::errors::Failure;
use crate::files;
use crate::job::Job;
use crate::output::Exit;
use cmodel::{Error, Source};
use std::path::Path;

pub fn read_answer(job: &Job, path: &Path) -> Result<Source, Failure> {
    if files::is_stdin(path) && files::is_stdin(&job.common.file) {
        return Err(Failure::of_usage("the file and the answer can't both come from standard input"));
    }
    Ok(files::read(path)?)
}

/// For a result that has been printed, though it may have been cut short.
pub fn exit(is_yes: bool, error: Option<&Error>) -> Result<Exit, Failure> {
    match error {
        Some(error) => Err(error.clone().into()),
        None => Ok(if is_yes { Exit::Done } else { Exit::No }),
    }
}
