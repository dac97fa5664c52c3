//! Setting new puzzles.

use super::error::Error;
use super::options::Options;
use super::puzzle::{Puzzle, Source};
use super::report::{Report, confirmed_line, display_as_text};
use crate::backend::Backend;
use crate::models::Symmetries;
use crate::run::Run;
use cmodel_model::clues::{Clues, Notation};
use cmodel_model::diagnostic::printable_lines;
use cmodel_model::setter::Drawing;
use cmodel_model::typed::{Body, Model};
use cmodel_model::{Input, ReadError, Shorthand};
use cmodel_reason::generate::{self, Generated as Findings};
use cmodel_reason::setting::{self, Set};
use cmodel_render::documents::{self, NoPuzzle};
use cmodel_render::draw::html;
use cmodel_render::kinds::kind;
use cmodel_work::{Interrupt, declined};
use std::sync::OnceLock;

const NOT_MINIMAL: &str = "# This puzzle has one solution, but it is not minimal: some of its clues may be needless.\n";

/// What messages call a new file.
const NEW_FILE: &str = "<generated>";

/// Why there is no puzzle.
enum Obstacle {
    Unsatisfiable,
    /// With the names of the setter's rules that can't all hold.
    SetterClashes(Vec<String>),
    NeverUnique,
    /// The same for balloons, whose clues are blocked cells.
    BoardNeverUnique,
}

/// What `cmodel generate` prints.
pub struct Generated {
    /// The new puzzle and its text, or why there is none.
    result: Result<(Puzzle, String), Obstacle>,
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
        let none = |status| documents::Generated::None { file: (), status, complete: true };
        match &self.result {
            Ok((_, text)) => documents::Generated::File { file: text.clone(), minimal: is_whole, complete: is_whole },
            Err(Obstacle::Unsatisfiable | Obstacle::SetterClashes(_)) => none(NoPuzzle::Unsatisfiable),
            Err(Obstacle::NeverUnique | Obstacle::BoardNeverUnique) => none(NoPuzzle::NeverUnique),
        }
    }
}

impl Report for Generated {
    fn to_text(&self, _colour: bool) -> String {
        match &self.result {
            Ok((_, text)) => text.clone(),
            Err(Obstacle::SetterClashes(rules)) => {
                let lines = String::from_iter(rules.iter().map(|rule| format!("  {rule}\n")));
                format!(
                    "No puzzle: at this size, these rules of the setter can't all hold.\n{}",
                    printable_lines(&lines)
                )
            }
            Err(Obstacle::Unsatisfiable) => "No solution, even without clues.\n".to_owned(),
            Err(Obstacle::NeverUnique) => "No puzzle: even all the clues leave two solutions.\n".to_owned(),
            Err(Obstacle::BoardNeverUnique) => {
                "No puzzle: whichever cells are blocked, these balloons never have just one solution.\n".to_owned()
            }
        }
    }

    fn to_json(&self) -> String {
        confirmed_line(self.document(), self.confirmed_by)
    }
}

display_as_text!(Generated);

impl Puzzle {
    /// The file with new `clues` that leave exactly one solution, and of which none can be dropped. For balloons it
    /// blocks cells, and a file with a `setter` gets new params. The options' seed picks the puzzle. If `symmetric`,
    /// the clues' pattern is the same after a half turn, and no such pair can be dropped.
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
        if options.run.question.up_to_symmetry && (self.file().has_setter || options.difficulty.is_some()) {
            return Err(Error::invalid(
                "error: a puzzle with a setter or a grade can't be set up to symmetry".to_owned(),
            ));
        }
        match (&self.file().body, &self.file().clues) {
            (Body::Model(model), Some(clues)) => self.with_new_clues(model, clues, symmetric, options),
            _ => self.with_setter(options)?.with_new_params(symmetric, options),
        }
    }

    fn with_new_clues(
        &self,
        model: &Model,
        clues: &Clues,
        symmetric: bool,
        options: &Options,
    ) -> Result<Generated, Error> {
        let file = self.file();
        clues.template.replaced_params.as_ref().map_err(|name| unwritable_data(name))?;
        let (findings, confirmed_by) = self.reviewed_work(options, |run| {
            run.check_fit(file)?;
            let symmetries = Symmetries::of(file, run)?;
            if run.question.up_to_symmetry {
                let mut open = model.clone();
                open.constraints.drain(clues.constraints.clone());
                symmetries.check(&open, &run.strategy)?;
            }
            let class_of = |shown: &[i64]| symmetries.group.orbit(shown, |_| true).unwrap_or_default();
            generate::generate(model, clues, &file.enums, request(run, symmetric, options), &class_of, &run.strategy)
        })?;
        let none = |reason| Ok(Generated { result: Err(reason), confirmed_by, error: None });
        let (given, stop) = match findings {
            Findings::Clues { given, stop } => (given, stop),
            Findings::NoSolution => return none(Obstacle::Unsatisfiable),
            Findings::NeverUnique if matches!(file.shorthand, Shorthand::Balloon(_)) => {
                return none(Obstacle::BoardNeverUnique);
            }
            Findings::NeverUnique => return none(Obstacle::NeverUnique),
        };
        let written = |notation| {
            let text = marked(&clues.file_with(&given, notation, &file.sources, &file.enums)?, stop.is_none());
            let new = read_new(&text).ok()?;
            clues.are_in(&given, new.file().clues.as_ref()?, &file.enums).then_some((new, text))
        };
        Ok(Generated {
            result: Ok(written(Notation::Drawing).or_else(|| written(Notation::Lists)).ok_or_else(unwritable)?),
            confirmed_by,
            error: stop.map(|stop| self.error(&stop)),
        })
    }

    fn with_new_params(&self, symmetric: bool, options: &Options) -> Result<Generated, Error> {
        let file = self.file();
        let Some(setter) = &file.setter else {
            return Err(Error::invalid(
                "error: `generate` needs a balloon file, or a model with the key `clues` or `setter`".to_owned(),
            ));
        };
        setter.template.replaced_params.as_ref().map_err(|name| unwritable_data(name))?;
        let text_with =
            |drawing: &Drawing| setter.file_with(drawing, &file.sources, &file.enums).ok_or_else(unwritable);
        let invalid = OnceLock::new();
        let outcome = self.reviewed_work(options, |run| {
            run.check_fit(file)?;
            let read = |drawing: &Drawing| {
                let model = text_with(drawing).and_then(|text| model_of(&text, run.strategy.interrupt()));
                run.strategy.context.check_interrupt()?;
                model.or_else(|error| declined(invalid.get_or_init(|| error).to_string()))
            };
            setting::set(setter, request(run, symmetric, options), &read, &run.strategy)
        });
        let (set, confirmed_by) = outcome.map_err(|error| invalid.into_inner().unwrap_or(error))?;
        let none = |reason| Ok(Generated { result: Err(reason), confirmed_by, error: None });
        match set {
            Set::Drawing { drawing, stop } => {
                let text = marked(&text_with(&drawing)?, stop.is_none());
                let error = stop.map(|stop| self.error(&stop));
                Ok(Generated { result: Ok((read_new(&text)?, text)), confirmed_by, error })
            }
            Set::Impossible(rules) => none(Obstacle::SetterClashes(rules)),
            Set::NeverUnique => none(Obstacle::NeverUnique),
        }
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

fn request(run: &Run, is_symmetric: bool, options: &Options) -> generate::Request {
    generate::Request { seed: run.seed.unwrap_or(0), is_symmetric, difficulty: options.difficulty }
}

/// The text of a new file, with a first line that says so if it is not minimal.
fn marked(text: &str, is_minimal: bool) -> String {
    let text = printable_lines(text).replace(NOT_MINIMAL, "");
    if is_minimal { text } else { NOT_MINIMAL.to_owned() + &text }
}

fn read_new(text: &str) -> Result<Puzzle, Error> {
    Puzzle::read(&Source::new(NEW_FILE, text), &[], &[], &Options::new())
}

/// The model of a file that the search is trying.
fn model_of(text: &str, interrupt: &Interrupt) -> Result<Model, Error> {
    let input = Input { name: NEW_FILE, bytes: text.as_bytes(), ..Input::default() };
    match cmodel_model::read(input, interrupt).map(|file| file.body) {
        Ok(Body::Model(model)) => Ok(model),
        Err(ReadError::Invalid(faults, sources)) => Err(Error::located(&faults, &sources, ToString::to_string)),
        Ok(Body::Plan(_)) | Err(ReadError::Interrupted) => Err(unwritable()),
    }
}

fn unwritable() -> Error {
    let message = "error: the new clues can't be written into this file; write the old ones out, without aliases";
    Error::invalid(message.to_owned())
}

fn unwritable_data(name: &str) -> Error {
    Error::invalid(format!("error: the data for `{name}` can't be written into the new file; give it as YAML"))
}
