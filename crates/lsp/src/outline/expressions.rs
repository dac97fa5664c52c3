//! The names within expressions, loops and sentences.

use super::{Kind, Walker};
use cmodel_model::source::Span;
use cmodel_model::syntax::{self, Ast, Clause, Form, continues_name};
use cmodel_model::yaml::Node;

/// The runs of a name's characters in a text, each with its offset.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = text.split(|c| !continues_name(c)).filter(|word| !word.is_empty());
    words.map(move |word| (word.as_ptr() as usize - text.as_ptr() as usize, word))
}

impl Walker<'_> {
    pub(super) fn expression(&mut self, node: &Node) {
        let text = node.as_str();
        if self.members.contains(text) {
            return self.mention(text, node.span);
        }
        if node.is_null() || text == "*" {
            return;
        }
        match syntax::parse(text, &node.offsets(self.sources)) {
            Ok(ast) => self.ast(&ast),
            Err(_) => self.within(node.span, |this| this.guess(node.span)),
        }
    }

    /// Walks a YAML list as one comprehension, if that is what it is.
    pub(super) fn comprehension(&mut self, list: &Node) -> bool {
        let source = self.sources.text(list.span);
        if !source.starts_with('[') || !source.contains(" for ") {
            return false;
        }
        let parsed = syntax::parse(source, &Vec::from_iter(list.span.start..=list.span.end));
        let comprehension = parsed.ok().filter(|ast| matches!(ast.form, Form::Comprehension(..)));
        comprehension.inspect(|ast| self.ast(ast)).is_some()
    }

    pub(super) fn ast(&mut self, ast: &Ast) {
        match &ast.form {
            Form::Name(name) => self.mention(name, ast.span),
            Form::Text(text) => self.member(text, ast.span),
            Form::Call(name, _) => self.call(name, ast.span),
            Form::Comprehension(body, clauses) => {
                return self.within(ast.span, |this| {
                    this.clauses(clauses);
                    this.ast(body);
                });
            }
            _ => {}
        }
        ast.children().into_iter().for_each(|child| self.ast(child));
    }

    fn clauses(&mut self, clauses: &[Clause]) {
        for clause in clauses {
            let (Clause::For(_, part) | Clause::If(part)) = clause;
            self.ast(part);
            if let Clause::For(names, _) = clause {
                for (name, span) in names {
                    self.declare_local(name, Kind::LoopVariable, *span, names[0].1.to(part.span));
                }
            }
        }
    }

    /// The value of a key `for` or `across`. Its variables stay in force.
    pub(super) fn loops(&mut self, node: &Node) {
        match syntax::parse_loops(node.as_str(), &node.offsets(self.sources)) {
            Ok(clauses) => self.clauses(&clauses),
            Err(_) => self.guess(node.span),
        }
    }

    /// The expressions between braces in a rule's name or an action's `says`.
    pub(super) fn sentence(&mut self, node: &Node) {
        let text = node.as_str();
        let offsets = node.offsets(self.sources);
        for (open, _) in text.match_indices('{') {
            let Some(close) = text[open..].find('}').map(|length| open + length) else { return };
            if let Ok(ast) = syntax::parse(&text[open + 1..close], &offsets[open + 1..=close]) {
                self.ast(&ast);
            }
        }
    }

    /// Text that is a mention only if it is a member's name.
    pub(super) fn member(&mut self, text: &str, within: Span) {
        if self.members.contains(text) {
            self.note(text, within, super::Referent::Global);
        }
    }

    /// The members that stand as whole words in a table or a drawing.
    pub(super) fn members_in(&mut self, span: Span) {
        let text = self.sources.text(span);
        let phrases = self.members.iter().filter(|member| !syntax::is_name(member));
        let phrases = Vec::from_iter(phrases.flat_map(|member| text.match_indices(member.as_str())));
        for (at, word) in phrases.into_iter().chain(words(text)) {
            let start = span.start as usize + at;
            self.member(word, Span::new(start, start + word.len()));
        }
    }

    /// Takes each word of a text that does not parse for a name, and those between `for` and `in` for loop variables.
    fn guess(&mut self, span: Span) {
        self.outline.has_guesses = true;
        let text = self.sources.text(span);
        let place = |at: usize, word: &str| Span::new(span.start as usize + at, span.start as usize + at + word.len());
        let mut is_in_head = false;
        for (at, word) in words(text) {
            match word {
                "for" | "in" => is_in_head = word == "for",
                _ if is_in_head => self.declare_local(word, Kind::LoopVariable, place(at, word), span),
                _ => {}
            }
        }
        for (at, word) in words(text).filter(|&(at, _)| !text[..at].ends_with('.') || text[..at].ends_with("..")) {
            if text[at + word.len()..].starts_with('(') {
                self.call(word, place(at, word));
            } else {
                self.mention(word, place(at, word));
            }
        }
    }
}
