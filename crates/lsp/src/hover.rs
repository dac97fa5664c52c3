//! What is shown under the pointer: a name's type, shape and declaration, or the help of a function or a key.

use crate::cursor::Cursor;
use crate::document::Document;
use crate::keys::Place;
use crate::outline::{Declaration, Kind, Mention, Referent};
use cmodel_model::builtins::Builtin;
use cmodel_model::source::Span;
use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind};

/// How many lines of a declaration are quoted.
const MOST_LINES: usize = 8;

pub fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

pub fn hover(document: &Document, offset: u32) -> Option<Hover> {
    let (span, words) = match document.outline().mention_at(offset) {
        Some(mention) => (mention.span, about_name(document, mention)?),
        None => {
            let word = document.text.word_at(offset);
            (word, about_key(document, word)?)
        }
    };
    Some(Hover { contents: HoverContents::Markup(markdown(words)), range: Some(document.text.range(span)) })
}

fn about_key(document: &Document, word: Span) -> Option<String> {
    let cursor = Cursor::after(&document.text.tidied()[..word.start as usize]);
    let name = document.text.sources.text(word).to_lowercase();
    let keys = Place::at(&cursor.path, &document.outline().sections).keys();
    let key = keys.into_iter().find(|key| cursor.is_at_key && key.name == name)?;
    key.help.map(str::to_owned)
}

fn about_name(document: &Document, mention: &Mention) -> Option<String> {
    let name = &mention.name;
    if mention.referent == Referent::Builtin {
        return Builtin::named(name).map(Builtin::manual_entry);
    }
    match document.outline().declaration_of(mention) {
        Some(declaration) if declaration.kind != Kind::Member => Some(about_declaration(document, declaration)),
        None if name == "cell" && document.outline().sections.iter().any(|section| section == "board") => {
            Some("variable `cell`: the board, as a matrix of lifts with 0 for no balloon".to_owned())
        }
        declaration => {
            let enums = document.symbols().into_iter().filter(|symbol| {
                symbol.kind == cmodel_model::SymbolKind::Enum
                    && symbol.summary.as_ref().is_some_and(|summary| summary.members.contains(name))
            });
            match Vec::from_iter(enums.map(|symbol| symbol.name.as_str())).join("`, `") {
                enums if enums.is_empty() => declaration.map(|_| format!("member `{name}`")),
                enums => Some(format!("member `{name}` of `{enums}`")),
            }
        }
    }
}

fn about_declaration(document: &Document, declaration: &Declaration) -> String {
    let mut words = format!("{} `{}`", declaration.kind.noun(), declaration.name);
    if !matches!(declaration.kind, Kind::Argument | Kind::LoopVariable)
        && let Some(summary) = document.summary(declaration)
    {
        words += &format!(": {}", summary.words);
    }
    // Indented lines are code in Markdown, which no text in them can end.
    let source = document.text.sources.text(declaration.source).trim_end();
    let quoted = source.lines().take(MOST_LINES).chain(source.lines().nth(MOST_LINES).map(|_| "..."));
    quoted.fold(words + "\n", |words, line| words + "\n    " + line)
}
