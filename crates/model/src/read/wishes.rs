//! `prefer`: conditions that may be broken, and amounts that are to be small.

use super::Reader;
use super::keys::{self, Section, WishKeys};
use crate::build::{Operand, Scalar};
use crate::diagnostic::{Result, error};
use crate::op::{Comparison, Op};
use crate::source::Span;
use crate::syntax::{self, Ast, Clause, Name};
use crate::typed::{Rule, Type, Wish};
use crate::unroll::Unroller;
use crate::yaml::{Content, Node};
use std::sync::Arc;

/// The wishes so far, each with its cost in a unit of its own. Their weights follow once all units are known.
#[derive(Default)]
pub struct Wishes {
    costs: Vec<(Wish, Scalar)>,
    names: Vec<String>,
}

impl Wishes {
    fn name(&mut self, rule: &Rule) {
        if !self.names.iter().any(|known| known == rule.label()) {
            self.names.push(rule.label().to_owned());
        }
    }

    /// Adds the wish that an amount is 0, for the loop variables as they stand.
    pub fn add_amount(&mut self, unroller: &mut Unroller, rule: &Arc<Rule>, amount: Scalar) -> Result<()> {
        self.name(rule);
        if unroller.builder.range(amount) == (0, 0) && !unroller.builder.is_partial(amount) {
            return Ok(());
        }
        let is_free = unroller.builder.compare(Comparison::AtMost, amount, Scalar::int(0), rule.span)?;
        let constraint = unroller.instance(is_free, rule.name.as_deref(), rule.span).of(rule, &mut unroller.builder);
        unroller.push(
            &mut self.costs,
            (Wish { constraint, weight: 0, is_amount: true, amount: None }, amount),
            rule.span,
        )
    }
}

/// Whether a mapping has a key of a wish's long form. `cost` does not count, since it is as likely the name of a wish.
pub fn has_key_of_long_wish(entries: &[(Node, Node)]) -> bool {
    entries.iter().any(|(key, _)| matches!(keys::canonical(key).as_str(), "for" | "rule" | "weight"))
}

/// A weight or a cost, which must not be negative if it is constant.
fn cost_of(unroller: &mut Unroller, ast: &Ast, what: &str) -> Result<Scalar> {
    let cost = unroller.number(ast)?;
    let Some(code @ ..0) = cost.constant() else { return Ok(cost) };
    let fault = error(ast.span, format!("the {what} is {}, which is negative", cost.ty.show(code, &unroller.enums)));
    Err(unroller.blame(cost, fault.help(format!("write a {what} of 0 or more, and wish for the opposite instead"))))
}

impl Reader<'_> {
    pub(super) fn wishes(&mut self, node: &Node) -> Result<Wishes> {
        let mut wishes = Wishes::default();
        if !node.is_null() {
            self.wish_entry(None, node, &mut wishes)?;
        }
        Ok(wishes)
    }

    /// Makes the penalty the first objective.
    pub(super) fn prefer(&mut self, wishes: Wishes, span: Span) -> Result<()> {
        let costs: Vec<Scalar> = wishes.costs.iter().map(|&(_, cost)| cost).collect();
        let (ty, weights) = self.unroller.factors(&costs, span)?;
        let wish = |((wish, cost), weight): ((Wish, Scalar), i64)| {
            let amount = if let Operand::Expr(amount) = cost.operand { Some(amount) } else { None };
            Wish { weight, amount, ..wish }
        };
        self.unroller.builder.ranking.cost_names = wishes.names;
        self.unroller.builder.prefer(wishes.costs.into_iter().zip(weights).map(wish).collect(), ty, span)
    }

    /// As a list of conditions, but an entry may also have the long form.
    fn wish_entry(&mut self, name: Option<&Node>, node: &Node, wishes: &mut Wishes) -> Result<()> {
        match &node.content {
            Content::List(items) if items.len() == 1 && self.attempt(|this| this.check_minus(&items[0]))?.is_none() => {
                Ok(())
            }
            Content::List(items) => items.iter().try_for_each(|item| self.wish_entry(name, item, wishes)),
            Content::Map(entries) if name.is_none() && (entries.len() == 1 || !has_key_of_long_wish(entries)) => {
                entries.iter().try_for_each(|(key, value)| self.wish_entry(Some(key), value, wishes))
            }
            Content::Map(_) => self.attempt(|this| this.long_wish(name, node, wishes)).map(drop),
            Content::Text(..) => self.attempt(|this| this.wish(name, node, (&[], Vec::new()), None, wishes)).map(drop),
        }
    }

    /// The loops of a `for`, and their variables.
    pub(super) fn loops(&self, node: Option<&Node>, locals: &mut Vec<Name>) -> Result<Vec<Clause>> {
        let Some(node) = node else { return Ok(Vec::new()) };
        let text = node.text("a loop, such as `r in requests`")?;
        let loops = syntax::parse_loops(text, &node.offsets(self.unroller.sources))?;
        self.unroller.check_loops(&loops, locals, &[])?;
        Ok(loops)
    }

    fn long_wish(&mut self, name: Option<&Node>, node: &Node, wishes: &mut Wishes) -> Result<()> {
        let keys = WishKeys::read(node)?;
        let mut locals = Vec::new();
        let loops = self.loops(keys.r#for.as_deref(), &mut locals)?;
        match (&keys.cost, &keys.weight) {
            (Some(_), Some(weight)) => Err(error(weight.key.span, "this wish has both a `cost` and a `weight`")
                .help("multiply the cost by the weight, and remove this")),
            (Some(cost), None) => self.amount_wish(name, keys.rule.as_deref(), cost, (&loops, locals), wishes),
            (None, weight) => {
                let rule = super::required(&keys.rule, node.span, "rule: x > 0")?;
                self.wish(name, rule, (&loops, locals), weight.as_deref(), wishes)
            }
        }
    }

    fn wish(
        &mut self,
        name: Option<&Node>,
        rule: &Node,
        (loops, mut locals): (&[Clause], Vec<Name>),
        weight: Option<&Node>,
        wishes: &mut Wishes,
    ) -> Result<()> {
        let (rule, ast) = self.parse_rule(name, rule, &mut locals)?;
        let weight = weight.map(|node| self.parse(node)).transpose()?;
        weight.iter().try_for_each(|weight| self.unroller.check_names(weight, &mut locals, &[]))?;
        wishes.name(&rule);
        self.unroller.forget_cells_read();
        self.unroller.each_optional(loops, &mut |unroller, is_present| {
            let cost = weight.as_ref().map_or(Ok(Scalar::int(1)), |ast| cost_of(unroller, ast, "weight"))?;
            if let Some(weight) = weight.as_ref().filter(|_| cost.constant().is_none()) {
                return Err(error(weight.span, "a weight must be constant, but this depends on a variable")
                    .help("write `cost` in place of `weight`"));
            }
            for instance in unroller.wish_instances(&ast, rule.name.as_deref(), is_present)? {
                let constraint = instance.of(&rule, &mut unroller.builder);
                unroller.push(
                    &mut wishes.costs,
                    (Wish { constraint, weight: 0, is_amount: false, amount: None }, cost),
                    ast.span,
                )?;
            }
            Ok(())
        })
    }

    /// A wish with a `cost`. If it has a `rule` too, the cost is paid where that is broken.
    fn amount_wish(
        &mut self,
        name: Option<&Node>,
        condition: Option<&Node>,
        cost: &Node,
        (loops, mut locals): (&[Clause], Vec<Name>),
        wishes: &mut Wishes,
    ) -> Result<()> {
        let (rule, cost) = self.parse_rule(name, cost, &mut locals)?;
        let condition = condition.map(|node| self.parse_rule(name, node, &mut locals)).transpose()?;
        wishes.name(&rule);
        let mut claims = Vec::new();
        self.unroller.forget_cells_read();
        self.unroller.each_optional(loops, &mut |unroller, mut is_paid| {
            if let Some((_, ast)) = &condition {
                let holds = unroller.boolean(ast)?;
                let is_broken = unroller.builder.negate(holds, ast.span)?;
                is_paid = unroller.both([is_paid, is_broken], ast.span)?;
            }
            if is_paid.constant() == Some(0) {
                return Ok(());
            }
            let amount = cost_of(unroller, &cost, "cost")?;
            let amount = unroller.present_or(is_paid, amount, 0, cost.span)?;
            if unroller.builder.range(amount).0 < 0 || unroller.builder.is_partial(amount) {
                claims.push(unroller.builder.compare(Comparison::AtMost, Scalar::int(0), amount, cost.span)?);
            }
            wishes.add_amount(unroller, &rule, amount)
        })?;
        // Only a search can tell whether some solution has a cost below 0.
        let builder = &mut self.unroller.builder;
        let claim = builder.apply(Op::All, &claims, Type::Bool, cost.span)?;
        let before = builder.constraints.len();
        builder.require(claim, &rule, "");
        builder.ranking.definedness.extend(before..builder.constraints.len());
        Ok(())
    }
}
