//! A file that has been read: its typed model, and what is needed to speak of it in the file's own terms.

use crate::balloon::Board;
use crate::clues::Clues;
use crate::diagnostic::Diagnostic;
use crate::picture::Picture;
use crate::report::{Phrase, Report};
use crate::river::River;
use crate::setter::Setter;
use crate::source::Sources;
use crate::symmetry::Symmetry;
use crate::typed::{Body, Enum};

#[derive(Debug)]
pub struct Puzzle {
    pub name: Option<String>,
    pub description: Option<String>,
    pub enums: Vec<Enum>,
    pub body: Body,
    pub shorthand: Shorthand,
    pub clues: Option<Clues>,
    pub has_setter: bool,
    /// Only where the input asks for it.
    pub setter: Option<Setter>,
    pub symmetries: Vec<Symmetry>,
    pub picture: Option<Picture>,
    pub reports: Vec<Report>,
    /// For each action that the file writes out: how a picture words its step, if it says.
    pub sayings: Vec<Option<Vec<Phrase>>>,
    /// For some variables and defines: what a cell has, for each value from 0 on. The last phrase serves for the rest.
    pub called: Vec<(String, Vec<String>)>,
    pub sources: Sources,
    /// In the order of the file.
    pub warnings: Vec<Diagnostic>,
}

/// What a `balloon` or `river` file said before it was lowered, for showing results in its terms.
#[derive(Debug)]
pub enum Shorthand {
    None,
    Balloon(Board),
    River(River),
}
