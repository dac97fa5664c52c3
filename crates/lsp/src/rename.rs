//! Renaming, which is refused unless the file means the same afterwards.

use crate::analysis::{Findings, analyse};
use crate::document::Document;
use crate::outline::{Mention, Outline, Referent};
use crate::text::Text;
use cmodel_model::source::Span;
use cmodel_model::syntax;
use cmodel_work::Interrupt;
use std::time::Duration;

/// The name at an offset, or why it can't be renamed.
pub fn target(outline: &Outline, offset: u32) -> Result<&Mention, String> {
    let mention = outline.mention_at(offset).ok_or("There is no name here.")?;
    match outline.declaration_of(mention) {
        Some(_) => Ok(mention),
        None if mention.referent == Referent::Builtin => Err(format!("`{}` is a built-in function.", mention.name)),
        None => Err(format!("`{}` is not declared in this file, or is a cell of a table.", mention.name)),
    }
}

/// The places at which to write the new name.
pub fn rename(document: &Document, offset: u32, new: &str) -> Result<Vec<Span>, String> {
    let outline = document.outline();
    let mention = target(outline, offset)?;
    if !syntax::is_name(new) {
        return Err(format!("`{new}` can't be a name. Write letters, digits and `_`, and no word of the language."));
    }
    let before = document.findings_within(Duration::MAX).ok_or("The file could not be read.")?;
    if outline.has_guesses && before.meaning.is_none() {
        return Err("Part of the file does not parse, so some uses could be missed. Mend that error first.".to_owned());
    }
    let spans: Vec<Span> = outline.references(mention).map(|reference| reference.span).collect();
    let renamed = Text::new(document.text.replaced(&spans, new));
    let after = analyse(&renamed.typed, &Interrupt::default()).unwrap_or_default();
    let refusal = format!("`{}` can't become `{new}`", mention.name);
    if let Some(error) = new_error(before, &after, &renamed, new) {
        return Err(format!("{refusal}: {error}."));
    }
    if bindings(outline) != bindings(&Outline::of(&renamed)) {
        return Err(format!("{refusal}: that name has another meaning in this file."));
    }
    if before.meaning.is_some() && before.meaning != after.meaning {
        return Err(format!("{refusal}: the model would change, as a drawing or a table may spell the name too."));
    }
    Ok(spans)
}

/// Of several errors, one at the new name is the likeliest to be new.
fn new_error(before: &Findings, after: &Findings, renamed: &Text, new: &str) -> Option<String> {
    let errors = |findings: &Findings| if findings.meaning.is_some() { 0 } else { findings.diagnostics.len() };
    let error = after.diagnostics.iter().min_by_key(|error| renamed.sources.text(error.span) != new)?;
    let line = renamed.range(error.span).start.line + 1;
    (errors(after) > errors(before)).then(|| format!("in line {line}, {}", error.message))
}

/// For each mention, the position of the first mention of the same thing.
fn bindings(outline: &Outline) -> Vec<usize> {
    let mut firsts = rustc_hash::FxHashMap::default();
    let mentions = outline.mentions.iter().enumerate();
    mentions.map(|(at, mention)| *firsts.entry((mention.name.as_str(), mention.referent)).or_insert(at)).collect()
}
