//! Reads FlatZinc into typed models, and holds the MiniZinc library that compiles for it.
//!
//! Internal to `cmodel`: nothing here is a stable interface. The stages, in order: `items` splits the text, `parse`
//! and `predicates` make an `instance` of it, `output_model` gives its outputs the MiniZinc model's names,
//! `definitions` finds the variables that are functions of others, `bounds` gives the rest a domain, and `lower`
//! builds the typed model.

mod arguments;
mod arithmetic;
mod bounds;
mod definitions;
mod instance;
mod items;
pub mod library;
mod lower;
pub mod output;
mod output_model;
mod parse;
mod paths;
mod predicates;
mod wording;

use cmodel_model::diagnostic::{Diagnostic, Result, past_limit};
use cmodel_model::limits::FLATZINC_BYTES;
use cmodel_model::source::{Sources, Span};
use cmodel_model::typed::{Body, Model};
use cmodel_model::{Data, Input, Puzzle, ReadError, Shorthand};
use cmodel_work::Interrupt;
use paths::ModelFiles;

/// Whether a file of this name holds FlatZinc.
pub fn is_flatzinc(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("fzn"))
}

/// Whether a file holds FlatZinc in its JSON form, which we don't read.
pub fn is_flatzinc_json(file: impl std::io::Read) -> bool {
    let json = serde_json::from_reader::<_, serde_json::Value>(std::io::BufReader::new(file));
    json.is_ok_and(|json| json["solve"]["method"].is_string())
}

/// The input's `data` are the MiniZinc files that it was compiled from. Rules and errors then have their places there.
/// If the `.ozn` file is among them, the outputs have the names and shapes that the model gives them.
pub fn read(input: Input, interrupt: &Interrupt) -> std::result::Result<Puzzle, ReadError> {
    let mut sources = Sources::default();
    let mut warnings = Vec::new();
    match model(input, &mut sources, &mut warnings, interrupt) {
        Ok(model) => Ok(Puzzle {
            name: None,
            description: None,
            enums: Vec::new(),
            reports: Vec::new(),
            sayings: Vec::new(),
            body: Body::Model(model),
            shorthand: Shorthand::None,
            clues: None,
            has_setter: false,
            setter: None,
            symmetries: Vec::new(),
            picture: None,
            called: Vec::new(),
            sources,
            warnings,
        }),
        Err(_) if interrupt.is_raised() => Err(ReadError::Interrupted),
        Err(fault) => Err(ReadError::Invalid(vec![*fault], Box::new(sources))),
    }
}

fn model(input: Input, sources: &mut Sources, warnings: &mut Vec<Diagnostic>, interrupt: &Interrupt) -> Result<Model> {
    if input.bytes.len() > FLATZINC_BYTES {
        return Err(past_limit(sources.add(input.name, ""), FLATZINC_BYTES, "bytes in a FlatZinc file"));
    }
    let file = sources.add(input.name, String::from_utf8_lossy(input.bytes).trim_start_matches('\u{feff}'));
    let (output_models, models): (Vec<Data>, Vec<Data>) =
        input.data.iter().partition(|data| data.name.ends_with(".ozn"));
    let files = ModelFiles::add(sources, &models);
    let mut instance = parse::parse(sources, file, &files, interrupt)?;
    if let Some(output_model) = output_models.first() {
        let text = String::from_utf8_lossy(output_model.bytes);
        let model: String = models.iter().map(|model| String::from_utf8_lossy(model.bytes)).collect();
        let start = Span { end: file.start, ..file };
        instance.outputs = output_model::restore(std::mem::take(&mut instance.outputs), &text, &model, start);
    }
    instance.name_output_variables();
    let definitions = definitions::find(&instance);
    let bounds = bounds::settle(&mut instance, &definitions);
    let mut builder = lower::lower(&instance, &definitions, &bounds, input.bytes.len(), interrupt)?;
    builder.bounding.assumption = bounds.assumption;
    warnings.extend(wording::warnings(&instance, &builder.bounding));
    match input.measure {
        Some(expression) => cmodel_model::finish_with_measure(builder, sources, expression, interrupt),
        None => Ok(builder.finish()),
    }
}
