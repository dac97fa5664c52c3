//! An action's `says`: a sentence with expressions between braces.

use super::Reader;
use super::report::{declare_texts, entry};
use crate::diagnostic::{Result, error};
use crate::report::Phrase;
use crate::source::Span;
use crate::syntax::parse;
use crate::yaml::Node;

impl Reader<'_> {
    pub(super) fn saying(&mut self, node: &Node) -> Result<Vec<Phrase>> {
        let text = node.text("a sentence, such as `move disc {disc}`")?;
        let offsets = node.offsets(self.unroller.sources);
        let mut phrases = Vec::new();
        let mut done = 0;
        while let Some(open) = text[done..].find('{').map(|at| done + at) {
            let unclosed = || {
                error(Span { start: offsets[open], end: offsets[open + 1] }, "this brace is never closed")
                    .help("write an expression between braces, as in `move disc {disc}`")
            };
            let close = open + text[open..].find('}').ok_or_else(unclosed)?;
            let ast = parse(&text[open + 1..close], &offsets[open + 1..=close])?;
            declare_texts(&mut self.unroller, &ast);
            let value = self.unroller.value(&ast)?;
            phrases.push(Phrase::Text(text[done..open].to_owned()));
            phrases.push(Phrase::Quoted(entry(&mut self.unroller, &value, ast.span)?));
            done = close + 1;
        }
        phrases.push(Phrase::Text(text[done..].to_owned()));
        Ok(phrases)
    }
}
