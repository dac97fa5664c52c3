//! What the command, the page and Python need beside the stable interface. Nothing here is stable.

pub use super::settings::Settings;
pub use cmodel_flatzinc::{is_flatzinc, is_flatzinc_json, library as minizinc_library};
#[cfg(not(target_family = "wasm"))]
pub use cmodel_lsp::serve as serve_editor;
pub use cmodel_model::clues::CLUES_LEFT_OUT;
pub use cmodel_model::diagnostic::{plural, printable};
pub use cmodel_model::json::line as json_line;
pub use cmodel_model::limits::grouped;
pub use cmodel_model::parts::{Part, parts, with_part};
pub use cmodel_model::resize::resized;
pub use cmodel_model::setter::FOR_THE_SETTER;
pub use cmodel_model::table::file_and_sheet;
pub use cmodel_model::typed::{RuleKind, Site};
pub use cmodel_model::{Vocabulary, put, vocabulary};
pub use cmodel_render::documents;
pub use cmodel_render::draw::json::exact_value;
pub use cmodel_work::DEFAULT_MEMORY;
#[cfg(target_family = "wasm")]
pub use cmodel_work::HEARTBEAT;

use super::error::Error;
use cmodel_model::ReadError;
use cmodel_work::Stop;

/// A model's text with the rows of a table's file written into it, and the name of the param that has them.
pub fn with_table(text: &str, name: &str, bytes: &[u8]) -> Result<(String, String), Error> {
    cmodel_model::with_table(text, name, bytes).map_err(|fault| match fault {
        ReadError::Invalid(faults, sources) => Error::located(&faults[..1], &sources, ToString::to_string),
        ReadError::Interrupted => Error::unplaced(&Stop::Interrupted, ToString::to_string),
    })
}
