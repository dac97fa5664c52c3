//! `mzn_path` annotations, which `minizinc --keep-paths` writes: how an item came to be, from the model downwards.
//!
//! A path is a list of steps such as `model.mzn|4|12|4|59|ca|forall;`: a file, the first and last line and column, and
//! what stands there.

use crate::instance::Citation;
use cmodel_model::source::{Sources, Span};
use cmodel_model::typed::Rule;
use std::path::Path;
use std::sync::Arc;

/// Steps that only take a constraint apart into its instances: `forall`, a comprehension, `and`, `let`, an array, `if`.
const STRUCTURAL: [&str; 6] = ["ca|forall", "ac", "bin|'/\\'", "l", "al", "ite"];

/// Each MiniZinc file's name, and the place of each of its lines.
pub struct ModelFiles(Vec<(String, Vec<Span>)>);

impl ModelFiles {
    pub fn add(sources: &mut Sources, files: &[cmodel_model::Data]) -> ModelFiles {
        let add = |&cmodel_model::Data { name, bytes, .. }: &cmodel_model::Data| {
            let text = String::from_utf8_lossy(bytes);
            let mut end = sources.add(name, &text).start as usize;
            let place = |line: &str| {
                end += line.len();
                Span::new(end - line.len(), end)
            };
            (name.to_owned(), text.split_inclusive('\n').map(place).collect())
        };
        ModelFiles(files.iter().map(add).collect())
    }

    /// A step's place and what stands there, if it is in one of these files.
    fn step<'a>(&self, sources: &Sources, step: &'a str) -> Option<(Span, &'a str)> {
        let [file, first_line, first_column, last_line, last_column, what] =
            step.splitn(6, '|').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let (_, lines) = self.0.iter().find(|(name, _)| Path::new(name).file_name() == Path::new(file).file_name())?;
        let offset = |line: &str, characters: usize| {
            let line = *lines.get(line.parse::<usize>().ok()?.checked_sub(1)?)?;
            Some(line.start as usize + sources.text(line).chars().take(characters).map(char::len_utf8).sum::<usize>())
        };
        let start = offset(first_line, first_column.parse::<usize>().ok()?.checked_sub(1)?)?;
        Some((Span::new(start, offset(last_line, last_column.parse().ok()?)?.max(start)), what))
    }

    /// The outermost expression on the path that is one instance of a rule, and the loop variables around it.
    fn instance(&self, sources: &Sources, path: &str) -> Option<(Span, String)> {
        let mut bindings = Vec::new();
        let mut found = None;
        for (span, what) in path.split(';').map_while(|step| self.step(sources, step)) {
            match what.split_once('=').filter(|_| !what.contains('|')) {
                Some((name, value)) => bindings.push(format!("{name} = {value}")),
                None if STRUCTURAL.contains(&what) => found = Some(span),
                None => return Some((span, bindings.join(", "))),
            }
        }
        Some((found?, bindings.join(", ")))
    }

    pub fn place(&self, sources: &Sources, path: &str) -> Option<Span> {
        Some(self.instance(sources, path)?.0)
    }

    pub fn citation(&self, sources: &Sources, path: &str, name: Option<&str>) -> Option<Citation> {
        const MOST_WORDS: usize = 80;
        let (span, instance) = self.instance(sources, path)?;
        let text = sources.text(span).split_whitespace().take(MOST_WORDS).collect::<Vec<_>>().join(" ");
        Some(Citation { rule: Arc::new(Rule { name: name.map(str::to_owned), span, text, kind: None }), instance })
    }
}
