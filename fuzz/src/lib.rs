//! What the fuzz targets share.

use cmodel::{Error, ErrorKind, Options, Puzzle, Source};

/// Any input may be refused, but only with a message, and never by a panic.
pub fn expect_refusal(error: &Error) {
    assert!(error.kind() == ErrorKind::Invalid && !error.to_string().is_empty(), "{error}");
}

/// Reads and grounds a file.
pub fn read(name: &str, bytes: &[u8]) -> Option<Puzzle> {
    let options = Options::new();
    let puzzle = Puzzle::read(&Source::new(name, bytes), &[], &[], &options).inspect_err(expect_refusal).ok()?;
    puzzle.warnings();
    puzzle.validate(&options).inspect_err(expect_refusal).ok().map(|_| puzzle)
}
