//! What can be typed at the cursor: keys, the file's own names and members, functions and the words of the language.

use crate::cursor::Cursor;
use crate::document::Document;
use crate::keys::Place;
use crate::outline::Kind;
use cmodel_model::builtins::BUILTINS;
use cmodel_model::source::Span;
use cmodel_model::syntax::{self, KEYWORDS};
use lsp_types::{CompletionItem, CompletionItemKind, CompletionTextEdit, Documentation, TextEdit};
use rustc_hash::FxHashSet;

/// The sections in which a key is a new name, which nothing can complete.
const DECLARING: [&str; 8] = ["enums", "params", "variables", "define", "state", "choose", "actions", "travellers"];

/// The keys whose values are free text, drawings or the heads of columns.
const FREE_TEXT: [&str; 9] = ["name", "description", "board", "grid", "table", "words", "says", "key", "sort"];

struct Offer {
    label: String,
    kind: CompletionItemKind,
    /// What it inserts.
    text: String,
    detail: Option<String>,
    /// In Markdown.
    help: Option<String>,
}

impl Offer {
    fn new(label: &str, kind: CompletionItemKind) -> Offer {
        Offer { label: label.to_owned(), kind, text: label.to_owned(), detail: None, help: None }
    }
}

pub fn completions(document: &Document, offset: u32) -> Vec<CompletionItem> {
    let word = Span { end: offset, ..document.text.word_at(offset) };
    let range = document.text.range(word);
    let mut offers = offers(document, word);
    let mut seen = FxHashSet::default();
    offers.retain(|offer| seen.insert((offer.label.clone(), offer.kind == CompletionItemKind::FUNCTION)));
    let item = |(rank, offer): (usize, Offer)| CompletionItem {
        label: offer.label,
        kind: Some(offer.kind),
        detail: offer.detail,
        documentation: offer.help.map(|help| Documentation::MarkupContent(crate::hover::markdown(help))),
        sort_text: Some(format!("{rank:06}")),
        text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(range, offer.text))),
        ..CompletionItem::default()
    };
    offers.into_iter().enumerate().map(item).collect()
}

/// The likeliest first.
fn offers(document: &Document, word: Span) -> Vec<Offer> {
    let cursor = Cursor::after(&document.text.tidied()[..word.start as usize]);
    let sections = &document.outline().sections;
    let place = Place::at(&cursor.path, sections);
    let parent = cursor.path.last().map_or(String::new(), |key| key.to_lowercase());
    let is_own_name = cursor.path.iter().rev().nth(1).is_some_and(|outer| DECLARING.contains(&outer.as_str()));
    let is_text = FREE_TEXT.contains(&parent.as_str()) && !is_own_name && !cursor.is_in_braces;
    if cursor.is_in_comment || is_text || cursor.is_at_key && DECLARING.contains(&parent.as_str()) && !is_own_name {
        return Vec::new();
    }
    if cursor.is_at_column {
        return columns(document, word);
    }
    let mut offers: Vec<Offer> = place.choices().map(|word| Offer::new(word, CompletionItemKind::VALUE)).collect();
    if cursor.is_at_key {
        let is_new = |name: &str| !cursor.path.is_empty() || !sections.iter().any(|section| section == name);
        offers.extend(place.keys().into_iter().filter(|key| is_new(key.name)).map(|key| Offer {
            text: format!("{}: ", key.name),
            help: key.help.map(str::to_owned),
            ..Offer::new(key.name, CompletionItemKind::PROPERTY)
        }));
    }
    if offers.is_empty() || cursor.is_at_key && !place.takes_only_keys() {
        offers.extend(names(document, word));
        offers.extend(language());
    }
    offers
}

/// Those of the table before the dot, or of the one that a loop variable there runs through; failing that, of all tables.
fn columns(document: &Document, word: Span) -> Vec<Offer> {
    let row = document.text.tidied()[..word.start as usize].trim_end_matches('.');
    let row = row.strip_suffix(']').and_then(|indexed| indexed.rsplit_once('[')).map_or(row, |(table, _)| table);
    let name = document.text.sources.text(document.text.word_at(row.len() as u32));
    let mut loops = document.outline().in_scope_at(word.start).filter(|own| own.kind == Kind::LoopVariable);
    let table = loops.find(|own| own.name == name).map_or(name, |own| {
        let head = document.text.sources.text(Span { start: own.span.end, end: own.source.end });
        head.split(|c| !syntax::continues_name(c)).filter(|word| !word.is_empty()).nth(1).unwrap_or_default()
    });
    let summaries = document.symbols().into_iter().filter_map(|symbol| Some((&symbol.name, symbol.summary.as_ref()?)));
    let mut tables = Vec::from_iter(summaries.filter(|(_, summary)| !summary.columns.is_empty()));
    if tables.iter().any(|(own, _)| *own == table) {
        tables.retain(|(own, _)| *own == table);
    }
    let heads = tables.into_iter().flat_map(|(_, summary)| &summary.columns);
    let names = heads.map(|head| head.to_lowercase().replace([' ', '-'], "_"));
    names.filter(|name| syntax::is_name(name)).map(|name| Offer::new(&name, CompletionItemKind::FIELD)).collect()
}

fn names(document: &Document, word: Span) -> Vec<Offer> {
    // A half-typed expression ends before the spaces that lead to the cursor.
    let last_typed = document.text.tidied()[..word.start as usize].trim_end().len() as u32;
    let mut declarations = Vec::from_iter(document.outline().in_scope_at(last_typed));
    declarations.retain(|declaration| declaration.span.start != word.start);
    declarations.sort_by_key(|declaration| declaration.scope.end - declaration.scope.start);
    let declared = declarations.into_iter().map(|declaration| {
        let kind = match declaration.kind {
            Kind::Param => CompletionItemKind::CONSTANT,
            Kind::Enum => CompletionItemKind::ENUM,
            Kind::Member => CompletionItemKind::ENUM_MEMBER,
            Kind::Function => CompletionItemKind::FUNCTION,
            _ => CompletionItemKind::VARIABLE,
        };
        Offer { detail: Some(declaration.kind.noun().to_owned()), ..Offer::new(&declaration.name, kind) }
    });
    let mut offers = Vec::from_iter(declared);
    if document.outline().sections.iter().any(|section| section == "board") {
        offers.push(Offer::new("cell", CompletionItemKind::VARIABLE));
    }
    // Only the analysis knows the members that come from a table.
    let members =
        document.symbols().into_iter().flat_map(|symbol| &symbol.summary).flat_map(|summary| &summary.members);
    offers.extend(members.map(|member| Offer {
        detail: Some(Kind::Member.noun().to_owned()),
        ..Offer::new(member, CompletionItemKind::ENUM_MEMBER)
    }));
    // A member that is no name needs quotes, unless the first has been typed.
    let quote = if document.text.tidied()[..word.start as usize].ends_with('\'') { "" } else { "'" };
    for offer in offers.iter_mut().filter(|offer| !syntax::is_name(&offer.label)) {
        offer.text = format!("{quote}{}{quote}", offer.label.replace('\'', "''"));
    }
    offers
}

fn language() -> impl Iterator<Item = Offer> {
    let functions = BUILTINS.iter().map(|builtin| Offer {
        detail: Some(builtin.forms.join(" or ")),
        help: Some(builtin.manual_entry()),
        ..Offer::new(builtin.name(), CompletionItemKind::FUNCTION)
    });
    let keywords = KEYWORDS.into_iter().filter(|word| word.starts_with(char::is_lowercase)).chain(["bool"]);
    functions.chain(keywords.map(|word| Offer::new(word, CompletionItemKind::KEYWORD)))
}
