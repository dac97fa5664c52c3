//! Builds typed models. Every kind of input goes through here, so all get the same folding of constants, the same
//! limits, and the same guarantee that no value leaves 64 bits.
//!
//! ```
//! use cmodel_model::build::Builder;
//! use cmodel_model::check::ModelChecker;
//! use cmodel_model::domain::Domain;
//! use cmodel_model::op::{Comparison};
//! use cmodel_model::source::Span;
//! use cmodel_model::typed::{Axis, Rule, Type};
//!
//! let mut builder = Builder::default();
//! let span = Span::START;
//! let x = builder.array("x", &Domain::range(1, 3), Type::Int, &[(Axis::FROM_ONE, 2)], span).unwrap();
//! let rises = builder.compare(Comparison::Less, x[0], x[1], span).unwrap();
//! builder.require(rises, &Rule::implied("rising", "x[1] < x[2]", span), "");
//! let model = builder.finish();
//! assert!(ModelChecker::new(&model).check(&[1, 3]).is_ok());
//! assert!(ModelChecker::new(&model).check(&[2, 2]).is_err());
//! ```

mod nullable;
mod scalar;
mod wishes;

pub use scalar::{Operand, Scalar};

use crate::diagnostic::{Diagnostic, Result, error, past_limit};
use crate::domain::Domain;
use crate::expr::{Expr, Exprs};
use crate::op::{Comparison, Op};
use crate::source::Span;
use crate::typed::{
    Axis, Bounding, Constraint, Item, Layout, Measure, Model, Objective, Ranking, Rule, Site, Type, Variables,
};
use crate::{bounds, eval, limits};
use smallvec::SmallVec;
use std::sync::Arc;

pub(crate) const OVERFLOW: &str = "this could overflow the limit of 64 bits";

#[derive(Default)]
pub struct Builder {
    pub exprs: Exprs,
    pub variables: Variables,
    pub constraints: Vec<Constraint>,
    /// The number of the first cell of `variables`. A plan takes its state out, and numbers choices after it.
    pub first_cell: usize,
    pub bounding: Bounding,
    extra_room: usize,
    pub ranking: Ranking,
    /// `None` shows every variable.
    shown: Option<(Vec<Item>, Vec<Expr>)>,
}

impl Builder {
    pub fn with_extra_room(extra_room: usize) -> Builder {
        Builder { extra_room, ..Builder::default() }
    }

    /// Bounds on a value, where it is defined.
    pub fn range(&self, scalar: Scalar) -> bounds::Range {
        match scalar.operand {
            Operand::Expr(expr) => (self.exprs[expr].lo, self.exprs[expr].hi),
            _ => scalar.constant().map(|value| (value, value)).unwrap_or_default(),
        }
    }

    /// Declares a variable, or an array of them, and returns its cells row by row.
    pub fn array(
        &mut self,
        name: &str,
        domain: &Domain,
        ty: Type,
        dimensions: &[(Axis, usize)],
        span: Span,
    ) -> Result<Vec<Scalar>> {
        let first = self.first_cell + self.variables.domains.len();
        // An empty dimension must not hide a huge one.
        let room = dimensions.iter().fold(1usize, |room, &(_, size)| room.saturating_mul(size.max(1)));
        if room.saturating_add(first) > limits::CELLS + self.extra_room {
            return Err(past_limit(span, limits::CELLS + self.extra_room, "variables"));
        }
        if dimensions.len() > limits::YAML_DEPTH {
            return Err(past_limit(span, limits::YAML_DEPTH, "levels of nesting"));
        }
        let layout = Layout::array(ty, dimensions);
        let cells = first..first + layout.size();
        self.variables.domains.extend(cells.clone().map(|_| domain.clone()));
        self.variables.items.push(Item { name: name.to_owned(), layout });
        Ok(cells.map(|cell| Scalar { ty, operand: Operand::Expr(self.exprs.cell(cell, domain)) }).collect())
    }

    pub fn expr(&mut self, scalar: Scalar) -> Expr {
        match scalar.operand {
            Operand::Expr(expr) => expr,
            _ => self.exprs.constant(scalar.constant().unwrap_or_default()),
        }
    }

    /// Applies an operation, folding it if every argument is constant.
    pub fn apply(&mut self, op: Op, args: &[Scalar], ty: Type, span: Span) -> Result<Scalar> {
        let overflow = || error(span, OVERFLOW).help("use smaller domains or a larger unit");
        if let Some(mut values) = args.iter().map(|arg| arg.constant()).collect::<Option<SmallVec<[i64; 4]>>>() {
            let ranges: SmallVec<[_; 4]> = values.iter().map(|&value| (value, value)).collect();
            bounds::of(&op, &ranges).ok_or_else(overflow)?;
            if let Some(value) = eval::apply(&op, &mut values) {
                let origin = args.iter().find_map(|arg| arg.origin());
                return Ok(Scalar {
                    ty,
                    operand: origin.map_or(Operand::Const(value), |origin| Operand::Tabled(value, origin)),
                });
            }
        }
        if self.exprs.size() >= limits::OPERATIONS + self.extra_room {
            return Err(past_limit(span, limits::OPERATIONS + self.extra_room, "operations in a model"));
        }
        let args = args.iter().map(|&arg| self.expr(arg)).collect();
        let expr = self.exprs.apply(op, args, ty == Type::Bool).map_err(|_| overflow())?;
        if usize::from(self.exprs[expr].depth) > 2 * limits::EXPRESSION_DEPTH {
            return Err(too_deep(span));
        }
        Ok(Scalar { ty, operand: Operand::Expr(expr) })
    }

    pub fn weighted_sum(&mut self, terms: &[(i64, Scalar)], span: Span) -> Result<Scalar> {
        let scalars: SmallVec<[Scalar; 4]> = terms.iter().map(|term| term.1).collect();
        self.apply(Op::Sum(terms.iter().map(|term| term.0).collect()), &scalars, Type::Int, span)
    }

    /// Whether a value can be undefined.
    pub fn is_partial(&self, value: Scalar) -> bool {
        matches!(value.operand, Operand::Expr(expr) if self.exprs[expr].partial)
    }

    /// `value`, but undefined wherever one of `others` is.
    pub fn undefined_with(&mut self, value: Scalar, others: &[Scalar], span: Span) -> Result<Scalar> {
        let mut terms: Vec<(i64, Scalar)> =
            others.iter().filter(|&&other| self.is_partial(other)).map(|&other| (0, other)).collect();
        if terms.is_empty() {
            return Ok(value);
        }
        terms.push((1, value));
        self.weighted_sum(&terms, span)
    }

    pub fn compare(&mut self, comparison: Comparison, a: Scalar, b: Scalar, span: Span) -> Result<Scalar> {
        self.apply(Op::Compare(comparison), &[a, b], Type::Bool, span)
    }

    pub fn negate(&mut self, condition: Scalar, span: Span) -> Result<Scalar> {
        self.apply(Op::Not, &[condition], Type::Bool, span)
    }

    pub fn within(&mut self, x: Scalar, domain: Domain, span: Span) -> Result<Scalar> {
        self.apply(Op::Within(Box::new(domain)), &[x], Type::Bool, span)
    }

    /// Adds a constraint, as one instance of a rule.
    pub fn require(&mut self, condition: Scalar, rule: &Arc<Rule>, instance: impl Into<String>) {
        if condition.constant() != Some(1) {
            let expr = self.expr(condition);
            self.constraints.push(Constraint { instance: instance.into(), ..Constraint::new(expr, rule) });
        }
    }

    /// Adds a constraint, as the instance of a rule at one site.
    pub fn require_at(&mut self, condition: Scalar, rule: &Arc<Rule>, site: Site) {
        let first = self.constraints.len();
        self.require(condition, rule, site.to_string());
        self.place_from(first, site);
    }

    /// Says that the constraints from `first` on apply at this site.
    pub fn place_from(&mut self, first: usize, site: Site) {
        for constraint in &mut self.constraints[first..] {
            constraint.site = Some(site);
        }
    }

    pub fn require_defined(&mut self, value: Scalar, rule: &Arc<Rule>) -> Result<()> {
        if self.is_partial(value) {
            let defined = self.compare(Comparison::Equal, value, value, rule.span)?;
            self.require(defined, rule, "");
        }
        Ok(())
    }

    /// Adds an objective, which ranks after those that there are.
    pub fn optimise(&mut self, value: Scalar, maximize: bool, span: Span) -> Result<()> {
        self.require_defined(value, &Rule::implied("objective", "the objective must be defined", span))?;
        let expr = self.expr(value);
        self.ranking.objectives.push(Objective { expr, maximize, ty: value.ty.of_arithmetic() });
        Ok(())
    }

    /// Solutions for which the value is undefined are counted under `null`.
    pub fn measure(&mut self, value: Scalar, span: Span) -> Result<Measure> {
        let value = self.or_null(value, span)?;
        Ok(Measure { expr: self.expr(value), ty: value.ty })
    }

    /// From now on a solution is only what [`Builder::show`] adds, rather than every variable.
    pub fn hide_variables(&mut self) {
        self.shown.get_or_insert_default();
    }

    /// Makes some values, laid out as the item says, part of a solution.
    pub fn show(&mut self, item: Item, values: &[Scalar], span: Span) -> Result<()> {
        let rule = Rule::implied(format!("show {}", item.name), "a shown value must be defined", span);
        let mut exprs = Vec::new();
        for &value in values {
            self.require_defined(value, &rule)?;
            exprs.push(self.expr(value));
        }
        let (items, all) = self.shown.get_or_insert_default();
        items.push(item);
        all.extend(exprs);
        Ok(())
    }

    /// What [`Builder::show`] has added: the items, and all their scalars.
    pub(crate) fn shown(&self) -> (Vec<Item>, Vec<Expr>) {
        self.shown.clone().unwrap_or_default()
    }

    /// The items of a solution so far, and all their scalars.
    pub(crate) fn solution(&self) -> (Vec<Item>, Vec<Expr>) {
        self.shown.clone().unwrap_or_else(|| (self.variables.items.clone(), self.exprs.cells()))
    }

    pub fn is_shown(&self, name: &str) -> bool {
        self.shown.iter().flat_map(|(items, _)| items).any(|item| item.name == name)
    }

    pub fn finish(self) -> Model {
        let Builder { exprs, variables, constraints, ranking, shown, bounding, extra_room, .. } = self;
        let (shown, shown_values) = shown.unwrap_or_else(|| (variables.items.clone(), exprs.cells()));
        Model { exprs, variables, constraints, ranking, shown, shown_values, measure: None, bounding, extra_room }
    }
}

pub(crate) fn too_deep(span: Span) -> Box<Diagnostic> {
    past_limit(span, limits::EXPRESSION_DEPTH, "levels of nesting in an expression")
}
