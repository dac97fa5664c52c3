//! Splits a condition into the instances of its outermost `all(... for ...)`, each with its loop indices.

use super::quotes::Quotes;
use super::{Binding, Define, Scalar, Unroller};
use crate::diagnostic::Result;
use crate::limits;
use crate::syntax::{Ast, Form, Name};
use std::rc::Rc;

/// A condition, its loop indices, and its sentence if its rule's name quotes them.
type Instances = Vec<(Scalar, String, Option<String>)>;

/// What an expression is to the condition that is being split.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// One Boolean.
    Condition,
    /// The only argument of an `all`.
    Argument,
    /// The body of a loop under an `all`, which may be a list of Booleans.
    Body,
}

#[derive(Clone, Copy)]
struct Scope<'a> {
    enters_defines: bool,
    quotes: Option<&'a Quotes>,
    /// The loop indices around the define that is being split.
    outer_indices: &'a str,
    /// Where the loop indices start among the locals: after the define's parameters.
    first_index: usize,
    /// The use of the define that is being split.
    call: Option<&'a Call<'a>>,
}

/// What it takes to split an argument where it was written.
struct Call<'a> {
    define: &'a Define,
    args: &'a [Ast],
    frame: usize,
    scope: Scope<'a>,
}

impl<'a> Call<'a> {
    fn argument(&self, name: &Name) -> Option<&'a Ast> {
        let position = self.define.parameters.as_ref()?.iter().position(|(parameter, _)| parameter == name)?;
        self.args.get(position)
    }
}

impl Unroller<'_> {
    /// Of a constraint, in which a define stays whole so that messages can speak of it as one.
    pub fn instances(&mut self, ast: &Ast, name: Option<&str>, found: &mut Instances) -> Result<()> {
        self.split_rule(ast, name, false, found)
    }

    /// Of a wish. Each instance adds to the penalty, so a define is split as its text would be.
    pub fn wish_instances(&mut self, ast: &Ast, name: Option<&str>, found: &mut Instances) -> Result<()> {
        self.split_rule(ast, name, true, found)
    }

    fn split_rule(&mut self, ast: &Ast, name: Option<&str>, enters_defines: bool, found: &mut Instances) -> Result<()> {
        let quotes = Quotes::of(name, ast.span);
        let scope =
            Scope { quotes: quotes.as_ref(), enters_defines, outer_indices: "", first_index: self.frame, call: None };
        self.split(ast, Role::Condition, scope, found)
    }

    fn split(&mut self, ast: &Ast, role: Role, scope: Scope, found: &mut Instances) -> Result<()> {
        if scope.enters_defines
            && let Some((name, define, args)) = self.use_of_define(ast)
        {
            if self.expanding.len() >= limits::EXPRESSION_DEPTH {
                return Err(crate::build::too_deep(ast.span));
            }
            let outer_indices = self.indices(scope);
            let call = Call { define: &define, args, frame: self.frame, scope };
            return self.within_define(name, &define, args, ast.span, |this| {
                let scope =
                    Scope { outer_indices: &outer_indices, first_index: this.locals.len(), call: Some(&call), ..scope };
                this.split(&define.body, role, scope, found)
            });
        }
        if let (Form::Name(name), Some(call)) = (&ast.form, scope.call)
            && let Some(argument) = call.argument(name)
        {
            return self.split_argument(argument, call, role, &self.indices(scope), found);
        }
        match &ast.form {
            Form::Comprehension(body, clauses) if role == Role::Argument => {
                self.each(clauses, &mut |this| this.split(body, Role::Body, scope, found))
            }
            Form::Call(name, args)
                if role != Role::Argument
                    && &**name == "all"
                    && args.len() == 1
                    && self.user_function(name).is_none() =>
            {
                self.split(&args[0], Role::Argument, scope, found)
            }
            _ => {
                let condition = if role == Role::Condition {
                    self.boolean(ast)?
                } else {
                    let value = self.value(ast)?;
                    self.all_of(&value, ast.span)?
                };
                if condition.constant() == Some(1) {
                    return Ok(());
                }
                let instance = (condition, self.indices(scope), scope.quotes.and_then(|quotes| self.sentence(quotes)));
                self.spend(8, ast.span)?;
                self.push(found, instance, ast.span)
            }
        }
    }

    /// Leaves the define for a while, since an argument has the names of the place where it was written.
    fn split_argument(
        &mut self,
        argument: &Ast,
        call: &Call,
        role: Role,
        indices: &str,
        found: &mut Instances,
    ) -> Result<()> {
        let own_locals = self.locals.split_off(self.frame);
        let own_frame = std::mem::replace(&mut self.frame, call.frame);
        let own_name = self.expanding.pop();
        let scope = Scope { outer_indices: indices, first_index: self.locals.len(), ..call.scope };
        let done = self.split(argument, role, scope, found);
        self.expanding.extend(own_name);
        self.frame = own_frame;
        self.locals.extend(own_locals);
        done
    }

    /// The define that an expression names or calls, with the arguments.
    fn use_of_define<'a>(&self, ast: &'a Ast) -> Option<(&'a Name, Rc<Define>, &'a [Ast])> {
        match &ast.form {
            Form::Call(name, args) => Some((name, self.user_function(name)?, args)),
            Form::Name(name) if self.locals[self.frame..].iter().all(|(local, _)| local != name) => {
                let Binding::Define(define) = self.binding(name)? else { return None };
                Some((name, define.clone(), &[]))
            }
            _ => None,
        }
    }

    fn indices(&self, scope: Scope) -> String {
        let inner = self.bindings(scope.first_index);
        match (scope.outer_indices, inner.is_empty()) {
            ("", _) => inner,
            (outer, true) => outer.to_owned(),
            (outer, false) => format!("{outer}, {inner}"),
        }
    }
}
