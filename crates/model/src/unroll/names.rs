//! Checks the names in an expression before it is unrolled, so that a slip shows even in a loop that never runs.

use super::{Binding, Define, Unroller};
use crate::builtins::{BUILTINS, Builtin, stranger};
use crate::diagnostic::{Diagnostic, Result, error};
use crate::source::Span;
use crate::syntax::{Ast, Clause, Form, Name};
use std::rc::Rc;

impl Unroller<'_> {
    /// `free` are names that have a meaning only where the expression is used.
    pub fn check_names(&self, ast: &Ast, locals: &mut Vec<Name>, free: &[Name]) -> Result<()> {
        match &ast.form {
            Form::Name(name) if !locals.contains(name) && !free.contains(name) && !self.is_known(name) => {
                return Err(self.unknown_name(name, ast.span, locals.iter()));
            }
            Form::Text(text) => drop(self.quoted(text, ast.span)?),
            Form::Call(name, _) if self.user_function(name).is_none() && Builtin::named(name).is_none() => {
                return Err(self.unknown_function(name, ast.span));
            }
            Form::List(items) | Form::Call(_, items) if items.len() > 1 => {
                self.check_digit_groups(&items.iter().map(|item| item.span).collect::<Vec<_>>())?;
            }
            Form::Comprehension(body, clauses) => {
                let base = locals.len();
                self.check_loops(clauses, locals, free)?;
                self.check_names(body, locals, free)?;
                locals.truncate(base);
                return Ok(());
            }
            _ => {}
        }
        ast.children().into_iter().try_for_each(|child| self.check_names(child, locals, free))
    }

    fn is_known(&self, name: &str) -> bool {
        self.binding(name).is_some() || self.member(name).is_some()
    }

    /// Leaves the loops' variables in scope.
    pub fn check_loops(&self, clauses: &[Clause], locals: &mut Vec<Name>, free: &[Name]) -> Result<()> {
        for clause in clauses {
            let (Clause::For(_, part) | Clause::If(part)) = clause;
            self.check_names(part, locals, free)?;
            if let Clause::For(names, _) = clause {
                self.introduce(names, locals)?;
            }
        }
        Ok(())
    }

    /// Brings loop variables or arguments into scope. They may not hide another name.
    pub fn introduce(&self, names: &[(Name, Span)], locals: &mut Vec<Name>) -> Result<()> {
        for (name, span) in names {
            if &**name != "_" && (locals.contains(name) || self.binding(name).is_some()) {
                return Err(error(*span, format!("`{name}` is already declared, and this would hide it"))
                    .help("choose another name here"));
            }
            locals.push(name.clone());
        }
        Ok(())
    }

    pub(super) fn user_function(&self, name: &str) -> Option<Rc<Define>> {
        match self.binding(name) {
            Some(Binding::Define(define)) if define.parameters.is_some() => Some(define.clone()),
            _ => None,
        }
    }

    pub fn unknown_name<'n>(
        &'n self,
        name: &str,
        span: Span,
        locals: impl Iterator<Item = &'n Name>,
    ) -> Box<Diagnostic> {
        let mut known: Vec<&str> = self.globals.keys().chain(locals).map(|name| &**name).collect();
        known.sort_unstable();
        error(span, format!("unknown name `{name}`")).help("declare it before it is used").suggest(name, known)
    }

    pub(super) fn unknown_function(&self, name: &str, span: Span) -> Box<Diagnostic> {
        let fault = error(span, format!("unknown function `{name}`"));
        match (self.binding(name), stranger(name)) {
            (Some(Binding::Broken), _) => fault.severity(crate::diagnostic::Severity::Echo),
            (Some(_), _) => {
                fault.help(format!("`{name}` takes no arguments; index a list with square brackets: `{name}[i]`"))
            }
            (None, Some(help)) => fault.help(help),
            (None, None) => {
                let defined = self.globals.keys().filter(|name| self.user_function(name).is_some()).map(|name| &**name);
                fault.suggest(name, defined.chain(BUILTINS.iter().map(|builtin| builtin.name())))
            }
        }
    }
}
