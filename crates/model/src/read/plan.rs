//! The `plan` kind. Assignments become one next value for each cell, and the conditions that make it meaningful.

use super::costs::ZeroCost;
use super::keys::{ActionKeys, PlanKeys, Section, StateVariable};
use super::{Reader, SymbolKind, named, required};
use crate::Shorthand;
use crate::build::{Operand, Scalar};
use crate::diagnostic::{Result, error};
use crate::expr::Expr;
use crate::op::{Comparison, Op};
use crate::source::Span;
use crate::syntax::{Ast, Form, Name};
use crate::typed::{Action, Body, Plan, Rule, Type, Variables};
use crate::unroll::Value;
use crate::yaml::Node;
use std::collections::BTreeMap;
use std::mem::take;

/// For each cell that an action may write: the cell as an expression, then each write's condition, value and place.
type Writes = BTreeMap<usize, (Expr, Vec<(Scalar, Scalar, Span)>)>;

impl Reader<'_> {
    pub(super) fn plan(&mut self, keys: &PlanKeys, top: Span) -> Result<(Body, Shorthand)> {
        required(&keys.state, top, "state: {x: {domain: 0..9, start: 0}}")?;
        let written_actions = required(&keys.actions, top, "actions: {step: {set: {x: x + 1}}}")?;
        let written_goal = required(&keys.goal, top, "goal: x == 9")?;
        if written_goal.is_null() {
            return Err(written_goal.mismatch("what must hold at the end, such as `x == 9`"));
        }
        let zero_cost = ZeroCost::read(keys.zero_cost.as_deref())?;
        let mut start = Vec::new();
        for (key, node) in named(&keys.state, "`name: {domain: 0..9, start: 0}`")? {
            self.declare(key, SymbolKind::Variable, |this| this.state_variable(key, node, &mut start))?;
        }
        let state = take(&mut self.unroller.builder.variables);
        self.unroller.builder.first_cell = state.domains.len();
        let mut sections = Vec::new();
        for (name, node) in written_actions.entries("`name: {set: ...}` for each action")? {
            sections.extend(self.attempt(|_| ActionKeys::read(node))?.map(|keys| (name, keys)));
        }
        let choices = sections.iter().flat_map(|(_, keys)| named(&keys.choose, "").unwrap_or_default());
        self.check_defines(&choices.map(|(key, _)| key.as_str().into()).collect::<Vec<Name>>())?;
        self.conditions(keys.always.as_deref(), "")?;
        let always = take(&mut self.unroller.builder.constraints);
        self.conditions(Some(written_goal), "")?;
        let goal = take(&mut self.unroller.builder.constraints);
        if let Some(node) = keys.picture.as_deref() {
            self.picture = self.attempt(|this| this.picture(node))?;
        }
        let mut actions = Vec::new();
        for (name, keys) in &sections {
            let choose = named(&keys.choose, "`name: domain` for each choice")?;
            let own: Vec<&str> = choose
                .iter()
                .map(|(key, _)| key.as_str())
                .filter(|name| self.unroller.binding(name).is_none())
                .collect();
            self.declare_variables(choose)?;
            let choices = take(&mut self.unroller.builder.variables);
            actions.push(self.action(name, keys, choices, &state, zero_cost)?);
            for name in own {
                self.unroller.unbind(name);
            }
        }
        let has_costs = sections.iter().any(|(_, keys)| keys.cost.is_some());
        let least_cost = zero_cost.least_cost();
        let exprs = take(&mut self.unroller.builder.exprs);
        Ok((Body::Plan(Plan { exprs, state, start, actions, always, goal, has_costs, least_cost }), Shorthand::None))
    }

    fn state_variable(&mut self, key: &Node, node: &Node, start: &mut Vec<i64>) -> Result<Value> {
        let keys = StateVariable::read(node)?;
        let variable = self.variable(
            key,
            required(&keys.domain, key.span, "domain: 0..9")?,
            keys.step.as_deref(),
            keys.shape.as_deref(),
        )?;
        let written = required(&keys.start, key.span, "start: 0")?;
        for (cell, value) in self.assigned(&variable, written)? {
            let number = self.unroller.as_constant(value, written.span)?;
            if !self.unroller.builder.variables.domains.last().is_some_and(|domain| domain.contains(number)) {
                let shown = value.ty.show(number, &self.unroller.enums);
                let help = if cell.ty == Type::Bool {
                    "write true or false"
                } else {
                    "write a value in the domain, or widen the domain"
                };
                return Err(error(
                    written.span,
                    format!("the start `{shown}` is outside the domain of `{}`", key.as_str()),
                )
                .help(help));
            }
            start.push(number);
        }
        Ok(variable)
    }

    /// Each cell of `target` with its value. A single value goes to every cell.
    fn assigned(&mut self, target: &Value, node: &Node) -> Result<Vec<(Scalar, Scalar)>> {
        let value = self.value(node)?;
        let cells = self.unroller.flatten(target, node.span)?;
        let values = match value {
            Value::Scalar(value) => vec![value; cells.len()],
            list => {
                let values = self.unroller.flatten(&list, node.span)?;
                self.unroller.same_shape(target, &list, node.span)?;
                values
            }
        };
        let mut pairs = Vec::new();
        for (cell, value) in cells.into_iter().zip(values) {
            let value = self.unroller.converted(value, cell.ty, node.span)?;
            self.unroller.common_type(cell.ty, value.ty, node.span)?;
            pairs.push((cell, value));
        }
        Ok(pairs)
    }

    fn action(
        &mut self,
        name: &Node,
        keys: &ActionKeys,
        choices: Variables,
        state: &Variables,
        zero_cost: ZeroCost,
    ) -> Result<Action> {
        self.conditions(keys.when.as_deref(), "")?;
        let written_cost = match keys.cost.as_deref() {
            Some(node) => self.attempt(|this| this.cost(name.as_str(), node, zero_cost))?,
            None => None,
        };
        let (cost, cost_floor) = written_cost.unwrap_or((Scalar::int(1), None));
        let written_conditions = self.unroller.builder.constraints.len();
        let span = keys.cost.as_ref().map_or(name.span, |node| node.span);
        self.unroller.builder.require_defined(cost, &Rule::implied("cost", "the cost must be defined", span))?;
        let cost = self.unroller.builder.expr(cost);
        let mut writes = Writes::new();
        for (target, value) in named(&keys.set, "`variable: new value`")? {
            self.attempt(|this| this.assignment(target, value, state, &mut writes))?;
        }
        let effect = |(cell, (old, writes)): (usize, (Expr, Vec<_>))| Ok((cell, self.next_value(old, &writes)?));
        let effects = writes.into_iter().map(effect).collect::<Result<_>>()?;
        let says = keys.says.as_deref().map(|node| self.saying(node)).transpose()?;
        self.sayings.push(says);
        let when = take(&mut self.unroller.builder.constraints);
        Ok(Action { name: name.as_str().to_owned(), choices, when, written_conditions, cost, cost_floor, effects })
    }

    fn assignment(&mut self, key: &Node, node: &Node, state: &Variables, writes: &mut Writes) -> Result<()> {
        let ast = self.expression(key)?;
        let span = key.span;
        let target = self.unroller.value(&ast)?;
        let mut base: &Ast = &ast;
        while let Form::Index(inner, _) = &base.form {
            base = inner;
        }
        if !matches!(&base.form, Form::Name(name) if state.items.iter().any(|item| item.name == **name)) {
            return Err(error(span, "only the state can be set")
                .help("write a state variable, or a cell of one: `peg[disc]: to`"));
        }
        let rule = Rule::implied(
            format!("set {}", key.as_str()),
            "the cell must exist, and its new value must be defined and in its domain",
            span,
        );
        for (place, value) in self.assigned(&target, node)? {
            let mut cells = Vec::new();
            let place = self.unroller.builder.expr(place);
            self.cells_of(place, Scalar::bool(true), span, &mut cells)?;
            let hits: Vec<Scalar> = cells.iter().map(|&(_, _, hit)| hit).collect();
            let exists = self.unroller.builder.apply(Op::Any, &hits, Type::Bool, span)?;
            self.unroller.builder.require(exists, &rule, "");
            if let Some(&(cell, ..)) = cells.first() {
                let fits = self.unroller.builder.within(value, state.domains[cell].clone(), span)?;
                self.unroller.builder.require(fits, &rule, "");
            }
            for (cell, old, hit) in cells {
                writes.entry(cell).or_insert((old, Vec::new())).1.push((hit, value, span));
            }
        }
        Ok(())
    }

    /// The cells that an indexed variable can stand for, each with the condition under which it does.
    fn cells_of(
        &mut self,
        place: Expr,
        reached: Scalar,
        span: Span,
        found: &mut Vec<(usize, Expr, Scalar)>,
    ) -> Result<()> {
        let node = self.unroller.builder.exprs[place].clone();
        match node.op {
            Op::Cell(cell) => self.unroller.push(found, (cell as usize, place, reached), span)?,
            Op::Pick { first, .. } => {
                let index = Scalar { ty: Type::Int, operand: Operand::Expr(node.args[0]) };
                for (position, &item) in node.args[1..].iter().enumerate() {
                    let mut hit = self.unroller.builder.compare(
                        Comparison::Equal,
                        index,
                        Scalar::int(first + position as i64),
                        span,
                    )?;
                    if reached.constant().is_none() {
                        hit = self.unroller.builder.apply(Op::All, &[reached, hit], Type::Bool, span)?;
                    }
                    self.cells_of(item, hit, span, found)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn next_value(&mut self, old: Expr, writes: &[(Scalar, Scalar, Span)]) -> Result<Expr> {
        let mut next = Scalar { ty: Type::Int, operand: Operand::Expr(old) };
        for &(hit, value, span) in writes.iter().rev() {
            let pick = Op::Pick { first: 0, lazy: true };
            next = if hit.constant().is_some() {
                value
            } else {
                self.unroller.builder.apply(pick, &[hit, next, value], Type::Int, span)?
            };
        }
        for &(hit, value, span) in &writes[1..] {
            let agrees = [
                self.unroller.builder.negate(hit, span)?,
                self.unroller.builder.compare(Comparison::Equal, value, next, span)?,
            ];
            let agrees = self.unroller.builder.apply(Op::Any, &agrees, Type::Bool, span)?;
            self.unroller.builder.require(agrees, &Rule::implied("set", "two writes to one cell must agree", span), "");
        }
        Ok(self.unroller.builder.expr(next))
    }
}
