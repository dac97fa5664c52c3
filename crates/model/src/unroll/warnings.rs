//! Expressions that have a meaning, but probably not the intended one. Files rely on that meaning, so it stays.

use super::{Operand, Scalar, Unroller, Value};
use crate::diagnostic::{Diagnostic, Result, warning};
use crate::source::Span;
use crate::syntax::{Ast, Form};

const MOST_WARNINGS: usize = 20;

fn is_literal(ast: &Ast) -> bool {
    match &ast.form {
        Form::Int(_) => true,
        Form::Sum(terms) => terms.len() == 1 && is_literal(&terms[0].1),
        _ => false,
    }
}

impl Unroller<'_> {
    pub fn warn(&self, warning: Diagnostic) {
        let mut warnings = self.warnings.borrow_mut();
        if warnings.len() < MOST_WARNINGS && warnings.iter().all(|known| known.span != warning.span) {
            warnings.push(warning);
        }
    }

    /// The value of an item in a written list, with a warning for `[1-9]` or `[1-n]`: a range in other notations.
    pub fn list_item(&mut self, item: &Ast, is_alone: bool) -> Result<Value> {
        let value = self.value(item)?;
        if let (Form::Sum(terms), Value::Scalar(scalar)) = (&item.form, &value)
            && let [(1, first), (-1, last), ..] = &terms[..]
            && let Some(difference @ ..0) = scalar.constant()
        {
            let text = self.sources.text(item.span);
            let is_of_numbers = terms.len() == 2 && is_literal(first) && is_literal(last);
            if is_of_numbers || is_alone && !text.contains(' ') {
                let upper = self.sources.text(last.span.to(item.span));
                let range = format!("{}..{upper}", self.sources.text(first.span));
                let message = format!("`{text}` is a subtraction, so it is the one value {difference}");
                self.warn(*warning(item.span, message).help(format!("for a range, write `{range}`")));
            }
        }
        Ok(value)
    }

    /// A member never equals an integer. Only a drawn grid, whose empty cells are 0, gives reason to compare the two.
    pub(super) fn warn_of_mixed_comparison(&self, a: Scalar, b: Scalar, span: Span) {
        if ![a, b].iter().any(|side| matches!(side.operand, Operand::Drawn(_))) {
            let message = format!("{} never equals {}", self.describe_type(a.ty), self.describe_type(b.ty));
            self.warn(*warning(span, message).help("write a member's name in place of the number"));
        }
    }
}
