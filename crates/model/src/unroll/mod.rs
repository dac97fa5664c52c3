//! Turns written expressions into typed ones: unrolls loops, substitutes defines, folds constants, checks types.

mod call;
mod decimals;
mod digraphs;
mod enclosure;
mod functions;
mod graphs;
mod grids;
mod index;
mod instances;
mod joins;
mod keys;
mod lists;
mod lookalikes;
mod loops;
mod members;
mod moments;
mod names;
mod numerals;
mod operators;
mod optional;
mod quotes;
mod rounding;
mod routes;
mod summary;
mod tables;
mod tasks;
mod types;
mod value;

pub use lookalikes::ItemPlace;
pub use summary::Summary;
pub use tables::column_at;
pub use value::{List, Table, Value};

use crate::build::{Builder, Operand, Scalar, too_deep};
use crate::diagnostic::{Diagnostic, Result, Severity, error, past_limit, plural};
use crate::limits;
use crate::source::{Sources, Span};
use crate::syntax::{Ast, Form, Name};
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
    text_enum: Option<u32>,
    /// For each enum.
    numerals: Vec<numerals::Numerals>,
    /// Loop variables and arguments. An argument's error waits until the argument is used, as substitution implies.
    locals: Vec<(Name, Result<Value>)>,
    /// Where the locals of the define being substituted start.
    frame: usize,
    expanding: Vec<Name>,
    /// The values of defines without arguments.
    expanded: FxHashMap<Name, Value>,
    /// The offsets of the cells of tables that the instance being unrolled has read, outside any inner loop.
    cells_read: Vec<u32>,
    depth: usize,
    steps: usize,
    step_limit: usize,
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
            text_enum: None,
            numerals: Vec::new(),
            locals: Vec::new(),
            frame: 0,
            expanding: Vec::new(),
            expanded: FxHashMap::default(),
            cells_read: Vec::new(),
            depth: 0,
            steps: 0,
            step_limit: limits::UNROLL_STEPS,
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
        if self.steps > self.step_limit || self.interrupt.is_raised() {
            return Err(past_limit(span, self.step_limit, "steps to unroll the model's loops"));
        }
        Ok(())
    }

    /// Raises the limit on steps for data with so many cells. The limit is there for loops that multiply.
    pub fn allow_for_data(&mut self, cells: usize) {
        self.step_limit = self.step_limit.max(limits::UNROLL_STEPS + limits::STEPS_PER_DATUM * cells);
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
            Form::Amount(amount) => Ok(Scalar::amount(*amount).into()),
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
            Form::Arithmetic(operator, operands) => self.arithmetic(*operator, operands, ast.span),
            Form::Compare(first, links) => self.comparisons(first, links, ast.span).map(Value::from),
            _ => self.logic(ast).map(Value::from),
        };
        self.depth -= 1;
        value
    }

    /// A value that the model may never use, so that a failure counts neither as an error nor against the steps.
    pub fn trial_value(&mut self, ast: &Ast) -> Option<Value> {
        let steps = self.steps;
        let value = self.value(ast).ok();
        if value.is_none() {
            self.steps = steps;
        }
        value
    }

    fn written_list(&mut self, ast: &Ast) -> Result<Value> {
        let place =
            if let Form::List(items) = &ast.form { ItemPlace::in_list_of(items.len()) } else { ItemPlace::AmongOthers };
        let mut items = Vec::new();
        // Only the conditions that are not constant, with their items' positions, since most lists have none.
        let mut conditions = Vec::new();
        let mut add = |this: &mut Self, is_present: Scalar, item: &Ast| {
            let value = this.list_item(item, place)?;
            if value.rank() >= limits::YAML_DEPTH {
                return Err(past_limit(item.span, limits::YAML_DEPTH, "levels of nesting"));
            }
            conditions.extend(is_present.constant().is_none().then_some((items.len(), is_present)));
            this.push(&mut items, value, ast.span)
        };
        match &ast.form {
            Form::Comprehension(body, clauses) => {
                self.each_optional(clauses, &mut |this, is_present| add(this, is_present, body))?
            }
            _ => ast.children().into_iter().try_for_each(|item| add(self, Scalar::bool(true), item))?,
        }
        if conditions.is_empty() {
            return Ok(Value::list(items));
        }
        let mut optional: Vec<(Scalar, Value)> = items.into_iter().map(|item| (Scalar::bool(true), item)).collect();
        for (position, is_present) in conditions {
            optional[position].0 = is_present;
        }
        Ok(Value::Optional(optional.into()))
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
