//! Turns written expressions into typed ones: unrolls loops, substitutes defines, folds constants, checks types.

mod call;
mod digraphs;
mod functions;
mod graphs;
mod grids;
mod index;
mod instances;
mod lists;
mod lookalikes;
mod members;
mod names;
mod numerals;
mod operators;
mod quotes;
mod tables;
mod types;
mod value;

pub use lookalikes::ItemPlace;
pub use value::{List, Table, Value};

use crate::build::{Builder, Operand, Scalar, too_deep};
use crate::diagnostic::{Diagnostic, Result, Severity, error, past_limit, plural};
use crate::limits;
use crate::source::{Sources, Span};
use crate::syntax::{Ast, Clause, Form, Name};
use crate::typed::Enum;
use cmodel_work::Interrupt;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Clone)]
pub enum Binding {
    Value(Value),
    /// Of one enum or more.
    Member,
    Define(Rc<Define>),
    /// Its declaration had an error.
    Broken,
}

pub struct Define {
    pub parameters: Option<Vec<(Name, Span)>>,
    pub body: Ast,
}

pub struct Unroller<'a> {
    pub sources: &'a Sources,
    pub builder: Builder,
    pub enums: Vec<Enum>,
    pub warnings: RefCell<Vec<Diagnostic>>,
    globals: FxHashMap<Name, Binding>,
    /// For each text, the enums that have it, with its number there.
    members: FxHashMap<String, Vec<(u32, i64)>>,
    /// For each enum and text in lower case, the member's number, unless there are several.
    folded_members: FxHashMap<(u32, String), Option<i64>>,
    has_unnamed_members: bool,
    /// For each enum.
    numerals: Vec<numerals::Numerals>,
    /// Loop variables and arguments. An argument's error waits until the argument is used, as substitution implies.
    locals: Vec<(Name, Result<Value>)>,
    /// Where the locals of the define being substituted start.
    frame: usize,
    expanding: Vec<Name>,
    /// The values of defines without arguments.
    expanded: FxHashMap<Name, Value>,
    depth: usize,
    steps: usize,
    interrupt: Interrupt,
}

impl<'a> Unroller<'a> {
    pub fn new(sources: &'a Sources, interrupt: Interrupt) -> Self {
        Unroller {
            sources,
            builder: Builder::default(),
            enums: Vec::new(),
            warnings: RefCell::default(),
            globals: FxHashMap::default(),
            members: FxHashMap::default(),
            folded_members: FxHashMap::default(),
            has_unnamed_members: false,
            numerals: Vec::new(),
            locals: Vec::new(),
            frame: 0,
            expanding: Vec::new(),
            expanded: FxHashMap::default(),
            depth: 0,
            steps: 0,
            interrupt,
        }
    }

    pub fn warn(&self, warning: Diagnostic) {
        self.warnings.borrow_mut().push(warning);
    }

    pub fn binding(&self, name: &str) -> Option<&Binding> {
        self.globals.get(name)
    }

    /// Gives a name a meaning, or a new one: a river's groups stand for other head counts in each place.
    pub fn bind(&mut self, name: &str, binding: Binding) {
        if self.globals.insert(name.into(), binding).is_some() {
            self.expanded.clear();
        }
    }

    pub fn unbind(&mut self, name: &str) {
        self.globals.remove(name);
        self.expanded.clear();
    }

    /// Counts work against the limit, and notices an interrupt.
    pub fn spend(&mut self, steps: usize, span: Span) -> Result<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > limits::UNROLL_STEPS || self.interrupt.is_raised() {
            return Err(past_limit(span, limits::UNROLL_STEPS, "steps to unroll the model's loops"));
        }
        Ok(())
    }

    /// Adds an item to a list that is being built.
    pub fn push<T>(&mut self, list: &mut Vec<T>, item: T, span: Span) -> Result<()> {
        if list.len() == limits::LIST_ITEMS {
            return Err(past_limit(span, limits::LIST_ITEMS, "items in a list"));
        }
        list.push(item);
        self.spend(2, span)
    }

    pub fn value(&mut self, ast: &Ast) -> Result<Value> {
        self.spend(1, ast.span)?;
        if self.depth >= limits::EXPRESSION_DEPTH {
            return Err(too_deep(ast.span));
        }
        self.depth += 1;
        let value = match &ast.form {
            Form::Int(value) => Ok(Scalar::int(*value).into()),
            Form::Bool(value) => Ok(Scalar::bool(*value).into()),
            Form::Name(name) => self.named(name, ast.span),
            Form::Text(text) => self.quoted(text, ast.span),
            Form::Field(base, head, place) => self.field(base, head, *place),
            Form::List(_) | Form::Comprehension(..) => self.written_list(ast),
            Form::Call(name, args) => self.call(name, args, ast.span),
            Form::Index(..) => self.indexed(ast),
            Form::Range(ends) => self.range(ends),
            Form::If(parts) => self.conditional(parts, ast.span),
            Form::Sum(terms) => self.signed_sum(terms, ast.span),
            Form::Arithmetic(operator, operands) => self.arithmetic(*operator, operands, ast.span).map(Value::from),
            Form::Compare(first, links) => self.comparisons(first, links, ast.span).map(Value::from),
            _ => self.logic(ast).map(Value::from),
        };
        self.depth -= 1;
        value
    }

    fn written_list(&mut self, ast: &Ast) -> Result<Value> {
        let place =
            if let Form::List(items) = &ast.form { ItemPlace::in_list_of(items.len()) } else { ItemPlace::AmongOthers };
        let mut items = Vec::new();
        let mut add = |this: &mut Self, item: &Ast| {
            let value = this.list_item(item, place)?;
            if value.rank() >= limits::YAML_DEPTH {
                return Err(past_limit(item.span, limits::YAML_DEPTH, "levels of nesting"));
            }
            this.push(&mut items, value, ast.span)
        };
        match &ast.form {
            Form::Comprehension(body, clauses) => self.each(clauses, &mut |this| add(this, body))?,
            _ => ast.children().into_iter().try_for_each(|item| add(self, item))?,
        }
        Ok(Value::list(items))
    }

    fn named(&mut self, name: &Name, span: Span) -> Result<Value> {
        if let Some((_, value)) = self.locals[self.frame..].iter().rev().find(|(local, _)| local == name) {
            return value.clone();
        }
        match self.globals.get(name) {
            Some(Binding::Value(value)) => Ok(value.clone()),
            Some(Binding::Broken) => Err(error(span, "").severity(Severity::Echo)),
            Some(Binding::Define(define)) => {
                if let Some(value) = self.expanded.get(name) {
                    return Ok(value.clone());
                }
                let value = self.substitute(name, &define.clone(), &[], span)?;
                self.expanded.insert(name.clone(), value.clone());
                Ok(value)
            }
            // A member that comes from data has no binding, so that it can't clash with the model's names.
            Some(Binding::Member) | None => self
                .member(name)
                .map(Value::from)
                .ok_or_else(|| self.unknown_name(name, span, self.locals[self.frame..].iter().map(|(local, _)| local))),
        }
    }

    fn substitute(&mut self, name: &Name, define: &Define, args: &[Ast], span: Span) -> Result<Value> {
        self.within_define(name, define, args, span, |this| this.value(&define.body))
    }

    /// Runs `visit` where the define's parameters, and no other locals, are in scope.
    fn within_define<T>(
        &mut self,
        name: &Name,
        define: &Define,
        args: &[Ast],
        span: Span,
        visit: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let parameters = define.parameters.as_deref().unwrap_or_default();
        if parameters.len() != args.len() {
            let names: Vec<&str> = parameters.iter().map(|(name, _)| &**name).collect();
            return Err(error(span, format!("`{name}` takes {}, not {}", plural(names.len(), "argument"), args.len()))
                .help(format!("write `{name}({})`", names.join(", "))));
        }
        if self.expanding.contains(name) {
            return Err(error(span, format!("`{name}` is defined in terms of itself"))
                .help("a define can't be recursive: write a comprehension"));
        }
        let values: Vec<_> = args.iter().map(|arg| self.value(arg)).collect();
        let base = self.locals.len();
        let frame = self.frame;
        self.frame = base;
        self.locals.extend(parameters.iter().map(|(name, _)| name.clone()).zip(values));
        self.expanding.push(name.clone());
        let value = visit(self).map_err(|fault| self.at_bindings(fault));
        self.expanding.pop();
        self.locals.truncate(base);
        self.frame = frame;
        value
    }

    /// Calls `visit` for each binding of a comprehension's loop variables.
    pub fn each(&mut self, clauses: &[Clause], visit: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<()> {
        match clauses.first() {
            None => visit(self),
            Some(Clause::If(filter)) => match self.boolean(filter)?.constant() {
                Some(0) => Ok(()),
                Some(_) => self.each(&clauses[1..], visit),
                None => Err(error(filter.span, "a loop's filter must be constant, but this depends on a variable")
                    .help("move it into the body: `all(c -> e for ...)`, `any(c and e for ...)`, `sum(e if c else 0 for ...)`")),
            },
            Some(Clause::For(names, over)) => {
                let list = self.list(over)?;
                let base = self.locals.len();
                self.depth += 1;
                let done = list.iter().try_for_each(|item| {
                    self.locals.truncate(base);
                    self.spend(1, over.span)?;
                    self.unpack(names, item, over.span)?;
                    self.each(&clauses[1..], visit).map_err(|fault| self.at_bindings(fault))
                });
                self.depth -= 1;
                self.locals.truncate(base);
                done
            }
        }
    }

    fn unpack(&mut self, names: &[(Name, Span)], item: Value, span: Span) -> Result<()> {
        match item {
            _ if names.len() == 1 => self.locals.push((names[0].0.clone(), Ok(item))),
            Value::List(parts) if parts.size() == names.len() as i64 => {
                self.locals.extend(names.iter().map(|(name, _)| name.clone()).zip(parts.iter().map(Ok)));
            }
            _ => {
                return Err(error(
                    span,
                    format!(
                        "each item must be a list of {}, to unpack, but one is {}",
                        names.len(),
                        self.describe(&item)
                    ),
                )
                .help("to loop over all pairs, write two loops: `for i in A for j in A`"));
            }
        }
        Ok(())
    }

    /// The constant locals from this position on, as `r = 3, c = 1`.
    fn bindings(&self, first: usize) -> String {
        let shown = self.locals[first..]
            .iter()
            .filter_map(|(name, value)| Some(format!("{name} = {}", self.show_constant(value.as_ref().ok()?)?)));
        shown.collect::<Vec<_>>().join(", ")
    }

    fn at_bindings(&self, mut fault: Box<Diagnostic>) -> Box<Diagnostic> {
        let bindings = self.bindings(self.frame);
        if fault.note.is_none() && !bindings.is_empty() && fault.severity == Severity::Error {
            fault.note = Some(format!("where {bindings}"));
        }
        fault
    }
}
