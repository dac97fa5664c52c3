//! Reading a file.

use super::error::{Diagnostic, Error};
use super::options::Options;
use super::results::Solution;
use super::thread::supervised;
use crate::ambiguities;
use crate::backend::Backend;
use crate::run::Run;
use crate::solving::witnessed;
use cmodel_flatzinc::is_flatzinc;
use cmodel_model::json::line;
use cmodel_model::limits::{FILE_BYTES, FLATZINC_BYTES};
use cmodel_model::{Data, Input, ReadError};
use cmodel_render::documents;
use cmodel_render::draw::json::Shapes;
use cmodel_render::kinds::{self, kind};
use cmodel_render::report::progress;
use cmodel_work::{Stop, Wording};
use std::fmt;
use std::io::{self, Read};
use std::sync::{Arc, OnceLock};

/// The JSON Schema of model files, for an editor.
pub fn schema() -> String {
    format!("{:#}", cmodel_model::schema())
}

/// The bytes of a model file, a data file or an answer, and the name by which messages call it.
#[derive(Clone, Debug)]
pub struct Source {
    pub(super) name: String,
    pub(super) bytes: Arc<Vec<u8>>,
    param: Option<String>,
    is_of_values: bool,
}

impl Source {
    /// From bytes or text in memory.
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Source {
        Source { name: name.into(), bytes: Arc::new(bytes.into()), param: None, is_of_values: false }
    }

    /// As data, it then replaces this one param, as by `--data NAME=FILE`. Its name's ending says what it is: `.csv`,
    /// `.tsv`, `.xlsx`, `.yaml` or `.json`, or else text.
    ///
    /// ```
    /// use cmodel::{Options, Puzzle, Source};
    ///
    /// let model = Source::new("model.yaml", "params: {stock: {table: 'size'}}\nvariables: {x: stock.size}");
    /// let stock = Source::new("stock.csv", "Item;Size\nbolt;4\nnut;6").replacing("stock");
    /// assert_eq!(Puzzle::read(&model, &[stock], &[], &Options::new())?.count(&Options::new())?.to_u128(), Some(2));
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn replacing(self, param: impl Into<String>) -> Source {
        Source { param: Some(param.into()), ..self }
    }

    /// As data in JSON, its strings are then members or drawings, and never expressions.
    pub fn of_values(self) -> Source {
        Source { is_of_values: true, ..self }
    }

    fn as_data(&self) -> Data<'_> {
        Data { name: &self.name, bytes: &self.bytes, param: self.param.as_deref(), is_of_values: self.is_of_values }
    }

    /// Reads no more than is needed to tell that a file is past the limit on its size.
    pub fn read(name: impl Into<String>, reader: impl Read) -> io::Result<Source> {
        let name = name.into();
        let mut bytes = Vec::new();
        let limit = if is_flatzinc(&name) { FLATZINC_BYTES } else { FILE_BYTES };
        reader.take(limit as u64 + 1).read_to_end(&mut bytes)?;
        Ok(Source::new(name, bytes))
    }
}

/// A model file of any kind, read and checked.
#[derive(Clone)]
pub struct Puzzle(Arc<Contents>);

struct Contents {
    file: cmodel_model::Puzzle,
    shapes: OnceLock<Shapes>,
    /// Kept so that the file can be read again along with an expression to count by.
    inputs: Arc<Inputs>,
    wording: Wording,
}

struct Inputs {
    file: Source,
    data: Vec<Source>,
    params: Vec<(String, String)>,
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Puzzle").field(&kind(self.file()).summary(self.file())).finish()
    }
}

impl Puzzle {
    /// Reads a file.
    ///
    /// ```
    /// let path = std::env::temp_dir().join("cmodel-example.yaml");
    /// std::fs::write(&path, "board: [..., ..., ...]\nballoons: {1: 2}")?;
    /// let puzzle = cmodel::Puzzle::load(&path)?;
    /// assert_eq!(puzzle.count(&cmodel::Options::new())?.to_u128(), Some(4));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Puzzle, Error> {
        let name = path.as_ref().display().to_string();
        let source = std::fs::File::open(path).and_then(|file| Source::read(&name, file));
        Puzzle::read(&source.map_err(|fault| Error::invalid(format!("{name}: {fault}")))?, &[], &[], &Options::new())
    }

    /// Reads the text of a file.
    pub fn parse(text: &str) -> Result<Puzzle, Error> {
        Puzzle::parse_with(text, &[])
    }

    /// Reads the text of a file with some of its `params` replaced, as by `-D name=value`.
    ///
    /// ```
    /// let text = "params: {n: 2}\nvariables: {x: 1..n}";
    /// let puzzle = cmodel::Puzzle::parse_with(text, &[("n", "7")])?;
    /// assert_eq!(puzzle.count(&cmodel::Options::new())?.to_u128(), Some(7));
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn parse_with(text: &str, params: &[(&str, &str)]) -> Result<Puzzle, Error> {
        Puzzle::read(&Source::new("<text>", text), &[], params, &Options::new())
    }

    /// Reads a file with data files and params, as by `--data` and `-D`. Of the options, the timeout and the monitor
    /// apply, and those for engines where it takes a search to show that an objective is defined or a cost positive.
    ///
    /// A file whose name ends in `.fzn` is FlatZinc. Its `data` are the MiniZinc files that it was compiled from with
    /// `--keep-paths`, and messages then point into those.
    ///
    /// ```
    /// use cmodel::{Options, Puzzle, Source};
    ///
    /// let model = Source::new("model.yaml", "params: {n: 2}\nvariables: {x: 1..n}");
    /// let puzzle = Puzzle::read(&model, &[Source::new("data.json", r#"{"n": 9}"#)], &[], &Options::new())?;
    /// assert_eq!(puzzle.count(&Options::new())?.to_u128(), Some(9));
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn read(file: &Source, data: &[Source], params: &[(&str, &str)], options: &Options) -> Result<Puzzle, Error> {
        let params = params.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
        Puzzle::from_inputs(Arc::new(Inputs { file: file.clone(), data: data.to_vec(), params }), None, options)
    }

    pub(super) fn with_measure(&self, expression: &str, options: &Options) -> Result<Puzzle, Error> {
        Puzzle::from_inputs(self.0.inputs.clone(), Some(expression), options)
    }

    fn from_inputs(inputs: Arc<Inputs>, measure: Option<&str>, options: &Options) -> Result<Puzzle, Error> {
        let data: Vec<Data> = inputs.data.iter().map(Source::as_data).collect();
        let params: Vec<(&str, &str)> = inputs.params.iter().map(|(name, value)| (&**name, &**value)).collect();
        let input = Input { name: &inputs.file.name, bytes: &inputs.file.bytes, data: &data, params: &params, measure };
        let run = options.start();
        let wording = options.wording.unwrap_or(ToString::to_string);
        let interrupt = run.strategy.interrupt();
        // The page has no use for FlatZinc, and is smaller without it.
        let reads_flatzinc = !cfg!(target_family = "wasm") && is_flatzinc(input.name);
        if reads_flatzinc && !params.is_empty() {
            return Err(Error::invalid("error: FlatZinc has no params; give them to the `.mzn` model".to_owned()));
        }
        let read = if reads_flatzinc { cmodel_flatzinc::read } else { cmodel_model::read };
        let resolved = |mut file| (ambiguities::resolve(&mut file, &run.strategy), file);
        match supervised(interrupt, options.timeout, || read(input, interrupt).map(resolved))? {
            Ok((Ok(None), file)) => Ok(Puzzle(Arc::new(Contents { file, shapes: OnceLock::new(), inputs, wording }))),
            Ok((Ok(Some(fault)), file)) => Err(Error::located(&[*fault], &file.sources, wording)),
            Ok((Err(stop), file)) => Err(Error::new(&stop, &file.sources, wording)),
            Err(ReadError::Invalid(faults, sources)) => Err(Error::located(&faults, &sources, wording)),
            Err(ReadError::Interrupted) => Err(Error::unplaced(&Stop::Interrupted, wording)),
        }
    }

    /// What has a meaning, but probably not the intended one.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.file()
            .warnings
            .iter()
            .map(|warning| Diagnostic::new(warning, &self.file().sources, self.wording()))
            .collect()
    }

    /// A JSON object with the file's `kind`, and whether it has an `objective`. A river also has its groups, seats
    /// and rules under `river`, and a board with the game's own rules its cells and stock under `board`. `clues` is
    /// true where [`Puzzle::generate`] applies. With an objective, `maximize` has the direction of each rank.
    ///
    /// ```
    /// let puzzle = cmodel::Puzzle::parse("variables: {x: 1..9}")?;
    /// assert_eq!(puzzle.outline(), r#"{"kind": "model", "objective": false}"#);
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn outline(&self) -> String {
        line(&self.outline_document())
    }

    #[doc(hidden)]
    pub fn outline_document(&self) -> documents::Outline {
        kinds::outline(self.file())
    }

    pub(super) fn file(&self) -> &cmodel_model::Puzzle {
        &self.0.file
    }

    pub(super) fn wording(&self) -> Wording {
        self.0.wording
    }

    pub(super) fn shapes(&self) -> &Shapes {
        self.0.shapes.get_or_init(|| Shapes::new(self.file()))
    }

    pub(super) fn error(&self, stop: &Stop) -> Error {
        let error = Error::new(stop, &self.file().sources, self.wording());
        match stop {
            Stop::Disputed(dispute) => {
                error.with_solution(witnessed(self.file(), dispute).map(|found| Solution::new(self, found.found())))
            }
            _ => error,
        }
    }

    /// Does some work under the options.
    pub(super) fn work<T: Send>(
        &self,
        options: &Options,
        work: impl FnOnce(&Run) -> cmodel_work::Result<T> + Send,
    ) -> Result<T, Error> {
        self.reviewed_work(options, work).map(|(result, _)| result)
    }

    /// The same, with the back end that has confirmed the work's claims, if one has.
    pub(super) fn reviewed_work<T: Send>(
        &self,
        options: &Options,
        work: impl FnOnce(&Run) -> cmodel_work::Result<T> + Send,
    ) -> Result<(T, Option<Backend>), Error> {
        let run = options.start();
        let result = supervised(run.strategy.interrupt(), options.timeout, || work(&run))?;
        if let Some(effort) = progress::effort(&run.strategy.context.ledger.effort_by_method()) {
            run.strategy.progress().note("effort", effort);
        }
        run.strategy.publisher.confirmed_by(run.strategy.context.ledger.confirmed_by());
        Ok((result.map_err(|stop| self.error(&stop))?, run.confirmed_by()))
    }
}
