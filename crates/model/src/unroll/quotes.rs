//! A rule's name as the sentence for one instance: `row {r} has each digit once`.
//!
//! Braces that hold no constant expression with a name in it are text like any other.

use super::Unroller;
use crate::source::Span;
use crate::syntax::{self, Ast};
use crate::typed::with_plurals;

/// The pieces of a name: text, and then what is quoted, with the text that it stands for.
pub struct Quotes(Vec<(String, Option<(Ast, String)>)>);

impl Quotes {
    /// `None` if the name quotes nothing.
    pub fn of(name: Option<&str>, span: Span) -> Option<Quotes> {
        let mut pieces = Vec::new();
        let mut rest = name?;
        while let Some((before, (inside, after))) =
            rest.split_once('{').and_then(|(before, opened)| Some((before, opened.split_once('}')?)))
        {
            let written = format!("{{{inside}}}");
            let ast = syntax::parse(inside, &vec![span.start; inside.len() + 1]).ok();
            pieces.push(match ast.filter(|_| inside.contains(char::is_alphabetic)) {
                Some(ast) => (before.to_owned(), Some((ast, written))),
                None => (before.to_owned() + &written, None),
            });
            rest = after;
        }
        pieces.push((rest.to_owned(), None));
        pieces.iter().any(|piece| piece.1.is_some()).then_some(Quotes(pieces))
    }
}

impl Unroller<'_> {
    /// With the loop variables as they stand. `None` if no quote has a value.
    pub(super) fn sentence(&mut self, quotes: &Quotes) -> Option<String> {
        let mut sentence = String::new();
        let mut has_value = false;
        for (text, quoted) in &quotes.0 {
            sentence += text;
            if let Some((ast, written)) = quoted {
                let shown = self.value(ast).ok().and_then(|value| self.show_constant(&value));
                has_value |= shown.is_some();
                sentence += shown.as_ref().unwrap_or(written);
            }
        }
        has_value.then(|| with_plurals(&sentence))
    }
}
