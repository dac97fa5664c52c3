//! Reading a file.

use super::error::{Diagnostic, Error};
use super::options::Options;
use super::puzzle::{Inputs, Puzzle, Source};
use super::thread::supervised;
use crate::ambiguities;
use cmodel_flatzinc::is_flatzinc;
use cmodel_model::{Data, Input, Near, ReadError};
use cmodel_work::Stop;
use std::sync::Arc;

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
        Puzzle::from_inputs(
            Arc::new(Inputs { file: file.clone(), data: data.to_vec(), params, earlier: None }),
            Input::default(),
            options,
        )
    }

    pub(super) fn with_measure(&self, expression: &str, options: &Options) -> Result<Puzzle, Error> {
        Puzzle::from_inputs(self.inputs(), Input { measure: Some(expression), ..Input::default() }, options)
    }

    pub(super) fn with_setter(&self, options: &Options) -> Result<Puzzle, Error> {
        Puzzle::from_inputs(self.inputs(), Input { with_setter: true, ..Input::default() }, options)
    }

    /// `extras` says what is read beside the file's own model.
    pub(super) fn from_inputs(inputs: Arc<Inputs>, extras: Input, options: &Options) -> Result<Puzzle, Error> {
        let data: Vec<Data> = inputs.data.iter().map(Source::as_data).collect();
        let params: Vec<(&str, &str)> = inputs.params.iter().map(|(name, value)| (&**name, &**value)).collect();
        let near =
            inputs.earlier.as_ref().map(|earlier| Near { before: &earlier.values, change_cost: earlier.change_cost });
        let input =
            Input { name: &inputs.file.name, bytes: &inputs.file.bytes, data: &data, params: &params, near, ..extras };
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
            Ok((Ok(None), file)) => Ok(Puzzle::new(file, inputs, wording)),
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
}
