//! From the parser's items to an [`Instance`].

use crate::arguments::{Arguments, Value};
use crate::instance::{Claim, Constraint, Instance, Objective, Output, Term, Variable};
use crate::items::{Items, unescaped};
use crate::paths::ModelFiles;
use crate::predicates;
use cmodel_model::diagnostic::{Diagnostic, Result, error, past_limit};
use cmodel_model::domain::Domain;
use cmodel_model::limits::{LIST_ITEMS, YAML_DEPTH};
use cmodel_model::op::Op;
use cmodel_model::source::{Sources, Span};
use cmodel_model::typed::{Axis, Type};
use cmodel_work::Interrupt;
use flatzinc::{
    AnnExpr, Annotation, ConstraintItem, Expr, Goal, OptimizationType, ParDeclItem, SetExpr, SetLiteral,
    SetLiteralExpr, SolveItem, VarDeclItem,
};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use winnow::error::ContextError;

pub fn parse(sources: &Sources, file: Span, files: &ModelFiles, interrupt: &Interrupt) -> Result<Instance> {
    let mut reader = Reader { sources, files, names: FxHashMap::default(), instance: Instance::default(), span: file };
    let mut items = Items::new(sources.text(file), file);
    let mut item = String::new();
    let mut has_goal = false;
    while let Some(span) = items.next(&mut item)? {
        reader.span = span;
        if interrupt.is_raised() {
            return Err(error(span, "interrupted"));
        }
        if has_goal {
            return Err(error(span, "nothing may follow the `solve` item").help("move this above it"));
        }
        let rest = &mut item.as_str();
        let parsed = match item.split([' ', ':']).next() {
            Some("predicate") => continue,
            Some("constraint") => {
                flatzinc::constraints::constraint_item::<ContextError>(rest).map(|item| reader.constraint(item))
            }
            Some("solve") => {
                has_goal = true;
                flatzinc::solve_items::solve_item::<ContextError>(rest).map(|item| reader.goal(item))
            }
            _ if item.starts_with("var set") => return Err(set_variable(span)),
            _ if item.split(':').next().is_some_and(|ty| ty.contains("var ")) => {
                flatzinc::variables::declarations::var_decl_item::<ContextError>(rest).map(|item| reader.variable(item))
            }
            _ => flatzinc::parameters::declarations::par_decl_item::<ContextError>(rest)
                .map(|item| reader.parameter(item)),
        };
        parsed.map_err(|_| {
            error(items.locate(span, item.len() - rest.len()), "this is not valid FlatZinc")
                .help("a MiniZinc model belongs in a `.mzn` file; `minizinc -c --solver cmodel` makes FlatZinc of it")
        })??;
    }
    if !has_goal {
        return Err(error(Span { start: file.end, ..file }, "the file has no `solve` item")
            .help("it may have been cut short; FlatZinc ends with a line such as `solve satisfy;`"));
    }
    Ok(reader.instance)
}

fn set_variable(span: Span) -> Box<Diagnostic> {
    error(span, "cmodel has no set variables")
        .help("compile the model with `minizinc -c --solver cmodel`, which turns sets into Booleans")
}

/// The first argument of the annotation with this name.
fn annotation<'a>(annotations: &'a [Annotation], name: &str) -> Option<&'a AnnExpr> {
    annotations.iter().find(|annotation| annotation.id == name)?.expressions.first()
}

fn text<'a>(annotations: &'a [Annotation], name: &str) -> Option<&'a str> {
    if let AnnExpr::String(text) = annotation(annotations, name)? { Some(text) } else { None }
}

/// What all declarations of variables come down to.
struct Declaration {
    name: String,
    ty: Type,
    domain: Option<Domain>,
    value: Option<Expr>,
    annotations: Vec<Annotation>,
    /// For an array.
    length: Option<i128>,
}

struct Reader<'a> {
    sources: &'a Sources,
    files: &'a ModelFiles,
    names: FxHashMap<String, Value>,
    instance: Instance,
    /// The place of the item that is being read.
    span: Span,
}

impl Reader<'_> {
    fn integer(&self, value: i128) -> Result<i64> {
        let past = || error(self.span, format!("{value} is past the limit of 64 bits")).help("use a larger unit");
        value.try_into().map_err(|_| past())
    }

    fn range(&self, lo: i128, hi: i128) -> Result<Domain> {
        Ok(Domain::range(self.integer(lo)?, self.integer(hi)?))
    }

    fn set(&self, values: Vec<i128>) -> Result<Domain> {
        values.into_iter().map(|value| self.integer(value)).collect()
    }

    fn scalar(&self, expr: impl Into<Expr>) -> Result<Term> {
        match self.value(expr.into())? {
            Value::Scalar(term) => Ok(term),
            _ => Err(error(self.span, "an integer or a Boolean is needed here")
                .help("cmodel has no floats or set variables")),
        }
    }

    fn constant(&self, expr: impl Into<Expr>) -> Result<i64> {
        match self.scalar(expr)? {
            Term::Const(value) => Ok(value),
            _ => {
                Err(error(self.span, "a set must be made of constants").help("write numbers in place of the variables"))
            }
        }
    }

    fn array<T>(&self, items: Vec<T>, expr: impl Fn(T) -> Expr) -> Result<Value> {
        Ok(Value::Array(items.into_iter().map(|item| self.scalar(expr(item))).collect::<Result<_>>()?))
    }

    fn value(&self, expr: Expr) -> Result<Value> {
        Ok(match expr {
            Expr::VarParIdentifier(name) => self.names.get(unescaped(&name)).cloned().ok_or_else(|| {
                error(self.span, format!("unknown name `{}`", unescaped(&name))).help("declare it before it is used")
            })?,
            Expr::Bool(value) => Value::Scalar(Term::Const(value.into())),
            Expr::Int(value) => Value::Scalar(Term::Const(self.integer(value)?)),
            Expr::ArrayOfBool(items) => self.array(items, Expr::from)?,
            Expr::ArrayOfInt(items) => self.array(items, Expr::from)?,
            Expr::Set(SetLiteralExpr::IntInRange(lo, hi)) => {
                Value::Set(Domain::range(self.constant(lo)?, self.constant(hi)?))
            }
            Expr::Set(SetLiteralExpr::SetInts(items)) => {
                Value::Set(items.into_iter().map(|item| self.constant(item)).collect::<Result<_>>()?)
            }
            _ => Value::Other,
        })
    }

    fn declare(&mut self, name: String, value: Value) -> Result<()> {
        if self.names.contains_key(&name) {
            return Err(error(self.span, format!("`{name}` is declared twice")).help("rename one of the two"));
        }
        self.names.insert(name, value);
        Ok(())
    }

    fn parameter(&mut self, item: ParDeclItem) -> Result<()> {
        let (name, value) = match item {
            ParDeclItem::Bool { id, bool } => (id, self.value(Expr::Bool(bool))?),
            ParDeclItem::Int { id, int } => (id, self.value(Expr::Int(int))?),
            ParDeclItem::ArrayOfBool { id, v, .. } => (id, self.array(v, Expr::Bool)?),
            ParDeclItem::ArrayOfInt { id, v, .. } => (id, self.array(v, Expr::Int)?),
            ParDeclItem::SetOfInt { id, set_literal: SetLiteral::IntRange(lo, hi) } => {
                (id, Value::Set(self.range(lo, hi)?))
            }
            ParDeclItem::SetOfInt { id, set_literal: SetLiteral::SetInts(values) } => {
                (id, Value::Set(self.set(values)?))
            }
            ParDeclItem::SetOfInt { id, .. }
            | ParDeclItem::Float { id, .. }
            | ParDeclItem::ArrayOfFloat { id, .. }
            | ParDeclItem::ArrayOfSet { id, .. } => (id, Value::Other),
        };
        self.declare(unescaped(&name).to_owned(), value)
    }

    /// Points at the MiniZinc model from here on, if the item says where it comes from.
    fn follow_path(&mut self, annotations: &[Annotation]) {
        self.span =
            text(annotations, "mzn_path").and_then(|path| self.files.place(self.sources, path)).unwrap_or(self.span);
    }

    fn declaration(&mut self, item: VarDeclItem) -> Result<Declaration> {
        use VarDeclItem::*;
        let (ty, domain) = match &item {
            Bool { .. } | ArrayOfBool { .. } => (Type::Bool, Some(Domain::range(0, 1))),
            IntInRange { lb, ub, .. } | ArrayOfIntInRange { lb, ub, .. } => (Type::Int, Some(self.range(*lb, *ub)?)),
            IntInSet { set, .. } | ArrayOfIntInSet { set, .. } => (Type::Int, Some(self.set(set.clone())?)),
            _ => (Type::Int, None),
        };
        let (name, annotations, value, length) = match item {
            Bool { id, annos, expr } => (id, annos, expr.map(Expr::from), None),
            Int { id, annos, expr } | IntInRange { id, annos, expr, .. } | IntInSet { id, annos, expr, .. } => {
                (id, annos, expr.map(Expr::from), None)
            }
            ArrayOfBool { id, annos, array_expr, ix } => (id, annos, array_expr.map(Expr::from), Some(ix.0)),
            ArrayOfInt { id, annos, array_expr, ix }
            | ArrayOfIntInRange { id, annos, array_expr, ix, .. }
            | ArrayOfIntInSet { id, annos, array_expr, ix, .. } => (id, annos, array_expr.map(Expr::from), Some(ix.0)),
            Float { annos, .. }
            | BoundedFloat { annos, .. }
            | ArrayOfFloat { annos, .. }
            | ArrayOfBoundedFloat { annos, .. } => {
                self.follow_path(&annos);
                return Err(error(self.span, "cmodel has no float variables")
                    .help("count in a smaller unit, such as cents, and use integers"));
            }
            _ => return Err(set_variable(self.span)),
        };
        self.follow_path(&annotations);
        Ok(Declaration { name, ty, domain, value, annotations, length })
    }

    fn new_variable(&mut self, name: String, declaration: &Declaration) -> Term {
        let ty = declaration.ty;
        let domain = declaration.domain.clone();
        self.instance.variables.push(Variable { name, ty, domain, span: self.span, is_output: false });
        Term::Var(self.instance.variables.len() - 1)
    }

    /// A declaration with a value only gives that another name, but its domain still holds.
    fn restrict(&mut self, term: &Term, domain: &Domain) {
        match term {
            Term::Var(var) => {
                let own = &mut self.instance.variables[*var].domain;
                *own = Some(own.as_ref().map_or_else(|| domain.clone(), |own| own.intersection(domain)));
            }
            Term::Const(value) if domain.contains(*value) => {}
            outside => {
                let claim = Claim::Holds(Term::op(Op::Within(Box::new(domain.clone())), [outside.clone()]));
                self.instance.constraints.push(Constraint {
                    claim,
                    span: self.span,
                    name: None,
                    citation: None,
                    defines: None,
                });
            }
        }
    }

    fn variable(&mut self, item: VarDeclItem) -> Result<()> {
        let mut declaration = self.declaration(item)?;
        let name = unescaped(&declaration.name).to_owned();
        let value = match (declaration.value.take(), declaration.length) {
            (Some(value), _) => self.value(value)?,
            (None, None) => Value::Scalar(self.new_variable(name.clone(), &declaration)),
            (None, Some(_)) => {
                return Err(error(self.span, format!("the array `{name}` has no value"))
                    .help("declare a variable for each cell, and list them after `=`"));
            }
        };
        let cells: Rc<[Term]> = match (&value, declaration.length) {
            (Value::Scalar(term), None) => [term.clone()].into(),
            (Value::Array(cells), Some(length)) if cells.len() as i128 == length.max(0) => cells.clone(),
            _ => {
                return Err(error(self.span, format!("the value of `{name}` does not fit its type"))
                    .help("give a scalar one value, and an array one for each index"));
            }
        };
        if let Some(domain) = &declaration.domain {
            for cell in cells.iter() {
                self.restrict(cell, domain);
            }
        }
        if let Some(dimensions) = self.output_dimensions(&declaration.annotations, cells.len())? {
            self.instance.outputs.push(Output {
                name: name.clone(),
                ty: declaration.ty,
                dimensions,
                cells: cells.to_vec(),
                span: self.span,
            });
        }
        self.declare(name, value)
    }

    /// `None` unless the annotations ask for output.
    fn output_dimensions(&self, annotations: &[Annotation], cells: usize) -> Result<Option<Vec<(Axis, usize)>>> {
        let misfit = || {
            error(self.span, "the index sets of the output don't fit the number of cells")
                .help("write a range for each dimension, such as `output_array([1..2, 0..4])` for ten cells")
        };
        let index_sets = match annotation(annotations, "output_array") {
            Some(AnnExpr::Expr(Expr::ArrayOfSet(sets))) => &sets[..],
            Some(_) => return Err(misfit()),
            None if annotations.iter().any(|annotation| annotation.id == "output_var") => &[],
            None => return Ok(None),
        };
        let axis = |set: &SetExpr| match self.value(set.clone().into())? {
            Value::Set(set) if set.is_empty() => Ok((Axis::FROM_ONE, 0)),
            Value::Set(set) if set.intervals().len() == 1 => {
                Ok((Axis { first: set.lo(), by: Type::Int }, set.size().try_into().map_err(|_| misfit())?))
            }
            _ => Err(misfit()),
        };
        let dimensions: Vec<(Axis, usize)> = index_sets.iter().map(axis).collect::<Result<_>>()?;
        let product =
            |least: usize| dimensions.iter().fold(1usize, |room, axis| room.saturating_mul(axis.1.max(least)));
        if product(0) != cells || dimensions.len() > YAML_DEPTH {
            return Err(misfit());
        }
        // An empty dimension must not hide a huge one.
        if product(1) > cells.max(LIST_ITEMS) {
            return Err(past_limit(self.span, LIST_ITEMS, "items in a list"));
        }
        Ok(Some(dimensions))
    }

    fn constraint(&mut self, ConstraintItem { id, exprs, annos }: ConstraintItem) -> Result<()> {
        self.follow_path(&annos);
        let values: Vec<Value> = exprs.into_iter().map(|expr| self.value(expr)).collect::<Result<_>>()?;
        let span = self.span;
        let variables = &self.instance.variables;
        let claim =
            predicates::claim(&Arguments { predicate: &id, values: &values, variables, span, taken: 0.into() })?;
        let defined = match annotation(&annos, "defines_var") {
            Some(AnnExpr::Expr(Expr::VarParIdentifier(name))) => self.names.get(unescaped(name)),
            _ => None,
        };
        let defines = if let Some(&Value::Scalar(Term::Var(var))) = defined { Some(var) } else { None };
        let name = text(&annos, "mzn_constraint_name");
        let citation = text(&annos, "mzn_path").and_then(|path| self.files.citation(self.sources, path, name));
        let name = name.map(Box::from);
        let citation = citation.map(Box::new);
        self.instance.constraints.push(Constraint { claim, span, name, citation, defines });
        Ok(())
    }

    fn goal(&mut self, item: SolveItem) -> Result<()> {
        let (direction, value) = match item.goal {
            Goal::Satisfy => return Ok(()),
            Goal::OptimizeBool(direction, value) => (direction, Expr::from(value)),
            Goal::OptimizeInt(direction, value) => (direction, value.into()),
            Goal::OptimizeFloat(direction, value) => (direction, value.into()),
            Goal::OptimizeSet(direction, value) => (direction, value.into()),
        };
        let maximize = matches!(direction, OptimizationType::Maximize);
        self.instance.objective = Some(Objective { value: self.scalar(value)?, maximize, span: self.span });
        Ok(())
    }
}
