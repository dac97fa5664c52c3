//! Splits a condition into the instances of its outermost `all(... for ...)`, each with its loop indices.

use super::quotes::Quotes;
use super::{Binding, Define, Scalar, Unroller};
use crate::build::Builder;
use crate::diagnostic::Result;
use crate::limits;
use crate::source::Span;
use crate::syntax::{Ast, Form, Name};
use crate::typed::{Constraint, Rule};
use std::rc::Rc;
use std::sync::Arc;

/// An instance cites no more rows than this. The first that it reads are those that it is about.
const MOST_ROWS_CITED: usize = 3;

/// One instance of a rule.
pub struct Instance {
    pub condition: Scalar,
    /// Its loop indices.
    pub indices: String,
    /// The rule's name, if that quotes them.
    pub sentence: Option<String>,
    /// For each row of a table that it reads, the offset of a cell.
    pub rows: Box<[u32]>,
}

impl Instance {
    pub fn of(self, rule: &Arc<Rule>, builder: &mut Builder) -> Constraint {
        let Instance { condition, indices, sentence, rows } = self;
        Constraint { instance: indices, sentence, rows, ..Constraint::new(builder.expr(condition), rule) }
    }
}

type Instances = Vec<Instance>;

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
    /// The condition under which the filters so far let the instance pass.
    is_present: Scalar,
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
    pub fn instances(&mut self, ast: &Ast, name: Option<&str>) -> Result<Instances> {
        self.forget_cells_read();
        self.split_rule(ast, name, false, Scalar::bool(true))
    }

    /// Of a wish, under the filters of its `for`. Each instance adds to the penalty, so a define is split as its text
    /// would be.
    pub fn wish_instances(&mut self, ast: &Ast, name: Option<&str>, is_present: Scalar) -> Result<Instances> {
        self.split_rule(ast, name, true, is_present)
    }

    /// To be called where a rule starts.
    pub fn forget_cells_read(&mut self) {
        self.cells_read.clear();
    }

    /// A condition as the instance for the loop variables as they stand.
    pub fn instance(&mut self, condition: Scalar, name: Option<&str>, span: Span) -> Instance {
        let sentence = Quotes::of(name, span).and_then(|quotes| self.sentence(&quotes));
        Instance { condition, indices: self.bindings(self.frame), sentence, rows: self.rows_read() }
    }

    fn rows_read(&self) -> Box<[u32]> {
        let mut rows: Vec<u32> = Vec::new();
        for &cell in &self.cells_read {
            if rows.len() < MOST_ROWS_CITED && !rows.iter().any(|&known| self.sources.share_a_line(known, cell)) {
                rows.push(cell);
            }
        }
        rows.into()
    }

    fn split_rule(
        &mut self,
        ast: &Ast,
        name: Option<&str>,
        enters_defines: bool,
        is_present: Scalar,
    ) -> Result<Instances> {
        let quotes = Quotes::of(name, ast.span);
        let scope = Scope {
            quotes: quotes.as_ref(),
            is_present,
            enters_defines,
            outer_indices: "",
            first_index: self.frame,
            call: None,
        };
        let mut found = Vec::new();
        self.split(ast, Role::Condition, scope, &mut found)?;
        Ok(found)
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
            return self.split_argument(
                argument,
                call,
                role,
                Scope { outer_indices: &self.indices(scope), ..scope },
                found,
            );
        }
        match &ast.form {
            Form::Comprehension(body, clauses) if role == Role::Argument => {
                self.each_optional(clauses, &mut |this, passes| {
                    let is_present = this.both([scope.is_present, passes], ast.span)?;
                    this.split(body, Role::Body, Scope { is_present, ..scope }, found)
                })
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
                let instance = Instance {
                    condition: self.where_present(scope.is_present, condition, ast.span)?,
                    indices: self.indices(scope),
                    rows: self.rows_read(),
                    sentence: scope.quotes.and_then(|quotes| self.sentence(quotes)),
                };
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
        inner: Scope,
        found: &mut Instances,
    ) -> Result<()> {
        let own_locals = self.locals.split_off(self.frame);
        let own_frame = std::mem::replace(&mut self.frame, call.frame);
        let own_name = self.expanding.pop();
        let scope = Scope {
            outer_indices: inner.outer_indices,
            is_present: inner.is_present,
            first_index: self.locals.len(),
            ..call.scope
        };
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
