//! What an editor is told of the names that a file declares.

use super::Reader;
use crate::source::Span;
use crate::syntax::{Ast, Form};
use crate::unroll::{Binding, Summary, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
    /// Where it is declared.
    pub span: Span,
    /// Its type and shape. Only `analyse` gives them, and only where the declaration has no error.
    pub summary: Option<Summary>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SymbolKind {
    Param,
    Enum,
    Member,
    Variable,
    Define,
    /// A group of a river's travellers.
    Group,
}

impl Reader<'_> {
    pub(super) fn note_symbol(&mut self, name: &str, kind: SymbolKind, span: Span, value: Option<&Value>) {
        let summary = value.filter(|_| self.is_for_editor).and_then(|value| match kind {
            SymbolKind::Variable => Some(self.unroller.variable_summary(value)),
            // Each place gives a group another head count.
            SymbolKind::Group => None,
            _ => Some(self.unroller.summary(value)),
        });
        self.symbols.push(Symbol { name: name.to_owned(), kind, span, summary });
    }

    /// Evaluates each define that takes no arguments, used or not. One that fails is reported where it is used.
    pub(super) fn summarise_defines(&mut self) {
        let has_groups = self.symbols.iter().any(|symbol| symbol.kind == SymbolKind::Group);
        if !self.is_for_editor || has_groups {
            return;
        }
        for symbol in self.symbols.iter_mut().filter(|symbol| symbol.summary.is_none()) {
            if matches!(self.unroller.binding(&symbol.name), Some(Binding::Define(define)) if define.parameters.is_none())
            {
                let name = Ast { span: symbol.span, form: Form::Name(symbol.name.as_str().into()) };
                symbol.summary = self.unroller.trial_value(&name).map(|value| self.unroller.summary(&value));
            }
        }
    }
}
