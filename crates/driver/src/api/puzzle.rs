//! A file that has been read, and the bytes that it came from.

use cmodel_flatzinc::is_flatzinc;
use cmodel_model::Data;
use cmodel_model::json::line;
use cmodel_model::limits::{FILE_BYTES, FLATZINC_BYTES};
use cmodel_render::documents;
use cmodel_render::draw::json::Shapes;
use cmodel_render::kinds::{self, kind};
use cmodel_work::Wording;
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

    pub(super) fn as_data(&self) -> Data<'_> {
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
    tagged_shapes: OnceLock<Shapes>,
    /// Kept so that the file can be read again along with an expression to count by.
    inputs: Arc<Inputs>,
    wording: Wording,
}

#[derive(Clone)]
pub(super) struct Inputs {
    pub file: Source,
    pub data: Vec<Source>,
    pub params: Vec<(String, String)>,
    pub earlier: Option<Earlier>,
}

/// What [`Puzzle::near`] was given.
#[derive(Clone)]
pub(super) struct Earlier {
    pub values: Vec<Option<i64>>,
    pub change_cost: Option<cmodel_model::quantity::Amount>,
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Puzzle").field(&kind(self.file()).summary(self.file())).finish()
    }
}

impl Puzzle {
    pub(super) fn new(file: cmodel_model::Puzzle, inputs: Arc<Inputs>, wording: Wording) -> Puzzle {
        Puzzle(Arc::new(Contents { file, shapes: OnceLock::new(), tagged_shapes: OnceLock::new(), inputs, wording }))
    }

    pub(super) fn inputs(&self) -> Arc<Inputs> {
        self.0.inputs.clone()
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

    pub(super) fn tagged_shapes(&self) -> &Shapes {
        self.0.tagged_shapes.get_or_init(|| Shapes::new(self.file()).tagging_moments())
    }

    pub(super) fn shapes(&self) -> &Shapes {
        self.0.shapes.get_or_init(|| Shapes::new(self.file()))
    }
}
