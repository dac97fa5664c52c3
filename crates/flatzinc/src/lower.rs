//! From an [`Instance`] to the typed model.
//!
//! A defined variable is replaced by its definition. Where that would lose something, such as a narrower domain, it
//! stays a variable, which is marked as determined by the others.

use crate::arithmetic::Arithmetic;
use crate::bounds::Bounds;
use crate::definitions::{Definitions, solved_for};
use crate::instance::{Citation, Claim, Function, Instance, Term};
use crate::predicates::equation;
use crate::wording::Wording;
use cmodel_model::build::{Builder, Operand, Scalar};
use cmodel_model::diagnostic::{Result, error};
use cmodel_model::domain::Domain;
use cmodel_model::op::{Comparison, Op};
use cmodel_model::source::Span;
use cmodel_model::typed::{Item, Layout, Type};
use cmodel_work::Interrupt;
use rustc_hash::FxHashMap;

/// A chain of definitions is broken by a variable at this depth, since later stages recurse over expressions.
const DEEPEST_INLINED: u16 = 40;

struct Lowering<'a> {
    instance: &'a Instance,
    builder: Builder,
    /// For each variable, once it has been lowered.
    values: Vec<Scalar>,
    /// For each variable: how often the constraints mention it.
    uses: Vec<usize>,
    /// Each condition, with the constraint that it comes from.
    conditions: Vec<(usize, Scalar)>,
}

pub fn lower(
    instance: &Instance,
    definitions: &Definitions,
    bounds: &Bounds,
    file_bytes: usize,
    interrupt: &Interrupt,
) -> Result<Builder> {
    let mut uses = vec![0; instance.variables.len()];
    for var in instance.constraints.iter().flat_map(|constraint| constraint.claim.vars()) {
        uses[var] += 1;
    }
    let builder = Builder::with_extra_room(file_bytes);
    let values = vec![Scalar::int(0); uses.len()];
    let mut lowering = Lowering { instance, builder, values, uses, conditions: Vec::new() };
    let go_on = || if interrupt.is_raised() { Err(error(Span::START, "interrupted")) } else { Ok(()) };
    let mut is_definition = vec![false; instance.constraints.len()];
    for &var in &definitions.order {
        go_on()?;
        lowering.values[var] = match definitions.by[var] {
            Some(at) => {
                is_definition[at] = true;
                lowering.defined(var, at)?
            }
            None => lowering.cell(var, &bounds.domains[var])?,
        };
    }
    for at in (0..instance.constraints.len()).filter(|&at| !is_definition[at]) {
        go_on()?;
        let condition = lowering.condition(at)?;
        lowering.conditions.push((at, condition));
    }
    lowering.require_all(&Wording { instance, definitions }, &bounds.is_premise)?;
    lowering.finish()
}

fn is_boolean(op: &Op) -> bool {
    matches!(op, cmodel_model::boolean_op!())
}

impl Lowering<'_> {
    fn cell(&mut self, var: usize, domain: &Domain) -> Result<Scalar> {
        let variable = &self.instance.variables[var];
        Ok(self.builder.array(&variable.name, domain, variable.ty, &[], variable.span)?[0])
    }

    /// `result` is what the term must equal, if anything.
    fn term(&mut self, term: &Term, result: Option<&Term>, span: Span) -> Result<Scalar> {
        let (function, args) = match term {
            Term::Const(value) => return Ok(Scalar::int(*value)),
            Term::Var(var) => return Ok(self.values[*var]),
            Term::Call(call) => &**call,
        };
        let args: Vec<Scalar> = args.iter().map(|arg| self.term(arg, None, span)).collect::<Result<_>>()?;
        let mut arithmetic = Arithmetic { builder: &mut self.builder, span };
        match function {
            Function::Div => arithmetic.truncated(Op::Quotient, args[0], args[1]),
            Function::Mod => arithmetic.truncated(Op::Remainder, args[0], args[1]),
            Function::Pow => {
                let results = result.and_then(|result| match result {
                    Term::Var(var) => self.instance.variables[*var].domain.clone(),
                    Term::Const(value) => Some(Domain::single(*value)),
                    Term::Call(_) => None,
                });
                let most = results.and_then(|all| Some(all.lo().checked_abs()?.max(all.hi().checked_abs()?)));
                arithmetic.power(args[0], args[1], most.filter(|&most| most < i64::MAX))
            }
            Function::Op(op) => {
                self.builder.apply(op.clone(), &args, if is_boolean(op) { Type::Bool } else { Type::Int }, span)
            }
        }
    }

    fn condition(&mut self, at: usize) -> Result<Scalar> {
        let span = self.instance.constraints[at].span;
        match &self.instance.constraints[at].claim {
            Claim::Holds(condition) => self.term(condition, None, span),
            Claim::Equation(terms) => self.term(&equation(terms), None, span),
            Claim::Function { value, result } => {
                let value = self.term(value, Some(result), span)?;
                let result = self.term(result, None, span)?;
                self.builder.compare(Comparison::Equal, value, result, span)
            }
        }
    }

    fn defined(&mut self, var: usize, at: usize) -> Result<Scalar> {
        let variable = &self.instance.variables[var];
        let constraint = &self.instance.constraints[at];
        let value = self.term(&solved_for(var, &constraint.claim), Some(&Term::Var(var)), constraint.span)?;
        let (lo, hi) = self.builder.range(value);
        let reachable = Domain::range(lo, hi);
        let domain = variable.domain.as_ref().map_or(reachable.clone(), |declared| declared.intersection(&reachable));
        if self.is_worth_inlining(var, at, value, (domain.lo(), domain.hi()) == (lo, hi) && !domain.is_empty()) {
            if domain != reachable {
                let within = self.builder.within(value, domain, constraint.span)?;
                self.conditions.push((at, within));
            }
            return Ok(Scalar { ty: variable.ty, ..value });
        }
        self.builder.variables.determined.push(self.builder.variables.domains.len());
        // With no value left, the definition is what fails, and so can be cited.
        let declared = variable.domain.as_ref().filter(|_| domain.is_empty());
        let cell = self.cell(var, declared.unwrap_or(&domain))?;
        let definition = self.builder.compare(Comparison::Equal, value, cell, constraint.span)?;
        self.conditions.push((at, definition));
        Ok(cell)
    }

    /// `keeps_bounds` says that the variable's own bounds are no narrower than those of its value.
    fn is_worth_inlining(&self, var: usize, at: usize, value: Scalar, keeps_bounds: bool) -> bool {
        let Operand::Expr(expr) = value.operand else { return keeps_bounds };
        let node = &self.builder.exprs[expr];
        if node.partial
            || node.depth > DEEPEST_INLINED
            || self.instance.variables[var].ty == Type::Bool && !keeps_bounds
        {
            return false;
        }
        // An optimiser wants the terms of the objective, and an explanation wants no variable between two rules.
        if self.instance.objective_var() == Some(var)
            || self.instance.constraints[at].citation.is_some() && keeps_bounds
        {
            return true;
        }
        let is_open = |&&arg: &&_| !matches!(self.builder.exprs[arg].op, Op::Const(_));
        let is_long_sum = matches!(node.op, Op::Sum(_)) && node.args.iter().filter(is_open).count() > 1;
        keeps_bounds && !(is_long_sum && self.uses[var] > 2)
    }

    /// The conditions that come from one instance of a MiniZinc rule become one constraint.
    fn require_all(&mut self, wording: &Wording, is_premise: &[bool]) -> Result<()> {
        let mut conditions = std::mem::take(&mut self.conditions);
        conditions.sort_by_key(|&(at, _)| at);
        let mut groups: Vec<Vec<(usize, Scalar)>> = Vec::new();
        let mut group_of = FxHashMap::default();
        for (at, condition) in conditions {
            let group = match &self.instance.constraints[at].citation {
                Some(cited) => *group_of.entry((cited.rule.span, &cited.instance)).or_insert(groups.len()),
                None => groups.len(),
            };
            groups.resize_with(groups.len().max(group + 1), Vec::new);
            groups[group].push((at, condition));
        }
        for group in groups {
            let Citation { rule, instance } = wording.citation(group[0].0);
            let condition = match group[..] {
                [(_, only)] => only,
                _ => self.builder.apply(
                    Op::All,
                    &Vec::from_iter(group.iter().map(|one| one.1)),
                    Type::Bool,
                    rule.span,
                )?,
            };
            let position = self.builder.constraints.len();
            self.builder.require(condition, &rule, instance);
            if self.builder.constraints.len() > position && group.iter().any(|&(at, _)| is_premise[at]) {
                self.builder.bounding.premises.push(position);
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Builder> {
        if let Some(objective) = &self.instance.objective {
            let value = self.term(&objective.value, None, objective.span)?;
            self.builder.optimise(value, objective.maximize, objective.span)?;
        }
        self.builder.hide_variables();
        for output in &self.instance.outputs {
            let cells: Vec<Scalar> =
                output.cells.iter().map(|cell| self.term(cell, None, output.span)).collect::<Result<_>>()?;
            let item = Item { name: output.name.clone(), layout: Layout::array(output.ty, &output.dimensions) };
            self.builder.show(item, &cells, output.span)?;
        }
        Ok(self.builder)
    }
}
