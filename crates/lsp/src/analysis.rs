//! Reading a document as the command does. That unrolls the model, so it has a thread of its own.

use crate::text::Text;
use cmodel_model::diagnostic::{Diagnostic, Severity};
use cmodel_model::expr::Expr;
use cmodel_model::source::Span;
use cmodel_model::typed::Body;
use cmodel_model::{Input, Puzzle, ReadError, Symbol};
use cmodel_work::{Interrupt, Wording};
use lsp_types::DiagnosticSeverity;
use std::hash::{DefaultHasher, Hash, Hasher};

#[derive(Default)]
pub struct Findings {
    pub symbols: Vec<Symbol>,
    /// Errors, or else warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// A hash of the typed model that no name enters. A file with errors has none.
    pub meaning: Option<u64>,
}

/// `None` if it was interrupted.
pub fn analyse(text: &str, interrupt: &Interrupt) -> Option<Findings> {
    let input = Input { bytes: text.as_bytes(), with_setter: true, ..Input::default() };
    let analysis = cmodel_model::analyse(input, interrupt);
    let (meaning, diagnostics) = match analysis.puzzle {
        Ok(puzzle) => (Some(meaning(&puzzle)), puzzle.warnings),
        Err(ReadError::Invalid(errors, _)) => (None, errors),
        Err(ReadError::Interrupted) => return None,
    };
    Some(Findings { symbols: analysis.symbols, diagnostics, meaning })
}

fn meaning(puzzle: &Puzzle) -> u64 {
    let (exprs, conditions) = match &puzzle.body {
        Body::Model(model) => (&model.exprs, Vec::from_iter(&model.constraints)),
        Body::Plan(plan) => (&plan.exprs, plan.always.iter().chain(&plan.goal).collect()),
    };
    let mut hasher = DefaultHasher::new();
    conditions.iter().for_each(|condition| condition.expr.hash(&mut hasher));
    for exprs in [exprs].into_iter().chain(puzzle.setter.iter().map(|setter| &setter.model.exprs)) {
        for node in (0..exprs.size() as u32).map(|expr| &exprs[Expr(expr)]) {
            (&node.op, &node.args, node.lo, node.hi).hash(&mut hasher);
        }
    }
    hasher.finish()
}

pub fn published(diagnostic: &Diagnostic, text: &Text, wording: Wording) -> lsp_types::Diagnostic {
    let mut span = diagnostic.span;
    // An editor can't underline an empty range.
    if span.end <= span.start {
        span = Span { start: span.start, end: text.word_at(span.start).end.max(span.start + 1) };
    }
    let note = diagnostic.note.as_ref().map(|note| format!("\nnote: {note}"));
    let help = diagnostic.help.as_ref().map(|help| format!("\nhelp: {}", help.words(wording)));
    let is_warning = diagnostic.severity == Severity::Warning;
    lsp_types::Diagnostic {
        range: text.range(span),
        severity: Some(if is_warning { DiagnosticSeverity::WARNING } else { DiagnosticSeverity::ERROR }),
        source: Some("cmodel".to_owned()),
        message: diagnostic.message.clone() + &note.unwrap_or_default() + &help.unwrap_or_default(),
        ..lsp_types::Diagnostic::default()
    }
}
