//! The arguments of a call.

use crate::builtins::Builtin;
use crate::diagnostic::{Result, error, plural};
use crate::source::Span;
use crate::syntax::Ast;

/// A call of a built-in function, before its arguments are unrolled.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub builtin: &'static Builtin,
    pub args: &'a [Ast],
    pub span: Span,
}

impl<'a> Call<'a> {
    /// The arguments, which must be so many.
    pub fn exactly<const N: usize>(self) -> Result<&'a [Ast; N]> {
        self.args.try_into().map_err(|_| {
            error(self.span, format!("this function does not take {}", plural(self.args.len(), "argument")))
                .help(format!("write {}", self.builtin.usage()))
        })
    }

    pub fn only(self) -> Result<&'a Ast> {
        self.exactly().map(|[only]| only)
    }
}
