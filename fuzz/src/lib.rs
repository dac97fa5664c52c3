//! What the fuzz targets share.

use cmodel_model::{Input, Puzzle, ReadError};

/// Reads and grounds a file, and renders whatever is wrong with it.
pub fn read(bytes: &[u8]) -> Option<Puzzle> {
    match cmodel_model::read(Input { name: "fuzz", bytes, ..Input::default() }, &Default::default()) {
        Ok(puzzle) => {
            if let Err(stop) = cmodel::solving::ground_only(&puzzle, &Default::default()) {
                cmodel::render::stop(&puzzle, &stop);
            }
            Some(puzzle)
        }
        Err(ReadError::Invalid(faults, sources)) => {
            assert!(!faults.is_empty(), "a refusal needs a message");
            faults.iter().for_each(|fault| drop(fault.render(&sources)));
            None
        }
        Err(ReadError::Interrupted) => panic!("nothing interrupts this"),
    }
}
