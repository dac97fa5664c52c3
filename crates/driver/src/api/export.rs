//! A file in another solver's format.

use super::error::{Diagnostic, Error};
use super::options::Options;
use super::puzzle::Puzzle;
use crate::export::{Target, encode};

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
        let target = match format {
            ExportFormat::Dimacs => Target::Dimacs,
            ExportFormat::Opb => Target::Opb,
            ExportFormat::Smtlib => Target::Smtlib,
            ExportFormat::Lp => Target::Lp,
        };
        Ok(Export { text: self.work(options, |run| encode(self.file(), target, run))?, warnings: Vec::new() })
    }
}
