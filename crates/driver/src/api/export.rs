//! A file in another solver's format.

use super::error::{Diagnostic, Error};
use super::options::Options;
use super::puzzle::Puzzle;
use crate::export::{Writer, encode};
use cmodel_encode::export;

/// Another solver's format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportFormat {
    /// CNF with a projection.
    Dimacs,
    /// Pseudo-Boolean constraints.
    Opb,
    /// SMT-LIB 2.
    Smtlib,
    /// CPLEX LP.
    Lp,
}

impl ExportFormat {
    /// All of them.
    pub const ALL: &[ExportFormat] = &[ExportFormat::Dimacs, ExportFormat::Opb, ExportFormat::Smtlib, ExportFormat::Lp];

    /// As `--to` takes it.
    pub fn name(self) -> &'static str {
        match self {
            ExportFormat::Dimacs => "dimacs",
            ExportFormat::Opb => "opb",
            ExportFormat::Smtlib => "smtlib",
            ExportFormat::Lp => "lp",
        }
    }

    fn writer(self) -> Writer {
        match self {
            ExportFormat::Dimacs => export::dimacs,
            ExportFormat::Opb => export::opb,
            ExportFormat::Smtlib => |flat| export::smtlib(flat, false),
            ExportFormat::Lp => export::lp,
        }
    }
}

/// What `cmodel encode` prints.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The encoding, with a map of its variables in comments.
    pub text: String,
    /// Always empty: an encoding that solvers could get wrong is refused.
    pub warnings: Vec<Diagnostic>,
}

impl Puzzle {
    /// The encoding, for other solvers. A plan needs [`Options::steps`].
    ///
    /// ```
    /// let puzzle = cmodel::Puzzle::parse("variables: {p: bool, q: bool}\nconstraints: p or q")?;
    /// let export = puzzle.export(cmodel::ExportFormat::Dimacs, &cmodel::Options::new())?;
    /// assert!(export.text.contains("p cnf 2 1"));
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn export(&self, format: ExportFormat, options: &Options) -> Result<Export, Error> {
        Ok(Export { text: self.work(options, |run| encode(self.file(), format.writer(), run))?, warnings: Vec::new() })
    }
}
