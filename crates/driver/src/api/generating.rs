//! Setting new puzzles.

use super::error::Error;
use super::options::Options;
use super::puzzle::{Puzzle, Source};
use super::report::{Report, confirmed_line, display_as_text};
use crate::backend::Backend;
use cmodel_model::clues::Notation;
use cmodel_model::diagnostic::printable_lines;
use cmodel_model::typed::Body;
use cmodel_reason::generate::{self, Generated as Findings};
use cmodel_render::documents::{self, NoPuzzle};
use cmodel_render::draw::html;
use cmodel_render::kinds::kind;

const NOT_MINIMAL: &str = "# This puzzle has one solution, but it is not minimal: some of its clues may be needless.\n";

/// What `cmodel generate` prints.
pub struct Generated {
    /// The new puzzle and its text, or why there is none.
    result: Result<(Puzzle, String), NoPuzzle>,
    confirmed_by: Option<Backend>,
    error: Option<Error>,
}

impl Generated {
    /// The new puzzle, which has exactly one solution. `None` if no clues can make one.
    pub fn puzzle(&self) -> Option<&Puzzle> {
        self.result.as_ref().ok().map(|(puzzle, _)| puzzle)
    }

    /// Why it was cut short. The puzzle has one solution even then, but may have needless clues.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    #[doc(hidden)]
    pub fn document(&self) -> documents::Generated {
        let is_whole = self.error.is_none();
        match &self.result {
            Ok((_, text)) => documents::Generated::File { file: text.clone(), minimal: is_whole, complete: is_whole },
            Err(reason) => documents::Generated::None { file: (), status: *reason, complete: true },
        }
    }
}

impl Report for Generated {
    fn to_text(&self, _colour: bool) -> String {
        match &self.result {
            Ok((_, text)) => text.clone(),
            Err(NoPuzzle::Unsatisfiable) => "No solution, even without clues.\n".to_owned(),
            Err(NoPuzzle::NeverUnique) => "No puzzle: even all the clues leave two solutions.\n".to_owned(),
        }
    }

    fn to_json(&self) -> String {
        confirmed_line(self.document(), self.confirmed_by)
    }
}

display_as_text!(Generated);

impl Puzzle {
    /// The file with new `clues` that leave exactly one solution, and of which none can be dropped. For balloons it
    /// blocks cells. The options' seed picks the puzzle. If `symmetric`, the clues' pattern is the same after a half
    /// turn, and no such pair can be dropped.
    ///
    /// ```
    /// use cmodel::{Options, Puzzle};
    ///
    /// let rules = Puzzle::parse("variables: {x: {shape: [4], domain: 1..4}}\nconstraints: all_different(x)\nclues: {x: ....}")?;
    /// let generated = rules.generate(false, &Options::new().seed(1))?;
    /// assert_eq!(generated.puzzle().expect("three clues do it").count(&Options::new())?.to_u128(), Some(1));
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn generate(&self, symmetric: bool, options: &Options) -> Result<Generated, Error> {
        let file = self.file();
        let (Body::Model(model), Some(clues)) = (&file.body, &file.clues) else {
            return Err(Error::invalid(
                "error: `generate` needs a balloon file, or a model with the key `clues`".to_owned(),
            ));
        };
        if let Err(name) = &clues.replaced_params {
            return Err(Error::invalid(format!(
                "error: the data for `{name}` can't be written into the new file; give it as YAML"
            )));
        }
        let (findings, confirmed_by) = self.reviewed_work(options, |run| {
            run.check_fit(file)?;
            let request = generate::Request {
                seed: run.seed.unwrap_or(0),
                is_symmetric: symmetric,
                difficulty: options.difficulty,
            };
            generate::generate(model, clues, &file.enums, request, &run.strategy)
        })?;
        let none = |reason| Ok(Generated { result: Err(reason), confirmed_by, error: None });
        let (given, stop) = match findings {
            Findings::Clues { given, stop } => (given, stop),
            Findings::NoSolution => return none(NoPuzzle::Unsatisfiable),
            Findings::NeverUnique => return none(NoPuzzle::NeverUnique),
        };
        let written = |notation| {
            let text = printable_lines(&clues.file_with(&given, notation, &file.sources, &file.enums)?);
            let text = if stop.is_some() { NOT_MINIMAL.to_owned() + &text } else { text.replace(NOT_MINIMAL, "") };
            let new = Puzzle::read(&Source::new("<generated>", &*text), &[], &[], &Options::new()).ok()?;
            clues.are_in(&given, new.file().clues.as_ref()?, &file.enums).then_some((new, text))
        };
        let unwritable = || {
            Error::invalid(
                "error: the new clues can't be written into this file; write the old ones out, without aliases"
                    .to_owned(),
            )
        };
        Ok(Generated {
            result: Ok(written(Notation::Drawing).or_else(|| written(Notation::Lists)).ok_or_else(unwritable)?),
            confirmed_by,
            error: stop.map(|stop| self.error(&stop)),
        })
    }

    /// A web page to print: the puzzles in rising difficulty, with their answers at the back.
    pub fn booklet(puzzles: &[&Puzzle], options: &Options) -> Result<String, Error> {
        let none = || Error::invalid("error: a booklet needs puzzles that have solutions".to_owned());
        let mut sheets = Vec::new();
        for puzzle in puzzles {
            let grade = puzzle.grade(options)?;
            let solved = puzzle.solve(options)?.ok_or_else(none)?.to_svg();
            let name = grade.difficulty().ok_or_else(none)?.name();
            sheets.push((grade.score(), html::Sheet { grade: name, unsolved: puzzle.to_svg()?, solved }));
        }
        sheets.sort_by_key(|(score, _)| *score);
        let sheets = Vec::from_iter(sheets.into_iter().map(|(_, sheet)| sheet));
        Ok(html::booklet(puzzles.first().ok_or_else(none)?.file(), &sheets))
    }

    /// The puzzle as it is set, as an SVG document: a board of balloons, or the file's `picture`.
    pub fn to_svg(&self) -> Result<String, Error> {
        let figure = kind(self.file()).unsolved(self.file());
        let none = || Error::invalid("error: this file does not say how it is drawn; give it a `picture`".to_owned());
        Ok(figure.ok_or_else(none)?.document(self.file()))
    }
}
