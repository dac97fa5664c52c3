//! Lists of constraints: the user's, and those that a kind of file implies.

use super::Reader;
use crate::diagnostic::{Result, error};
use crate::expr::Comparison;
use crate::source::Span;
use crate::typed::{Constraint, Rule};
use crate::unroll::{Operand, Scalar};
use crate::yaml::{Content, Node};
use std::sync::Arc;

/// A rule that the file implies, with a name and a sentence for messages.
pub fn implied(name: impl Into<String>, text: impl Into<String>, span: Span) -> Arc<Rule> {
    Arc::new(Rule { name: Some(name.into()), span, text: text.into() })
}

impl Reader<'_> {
    /// One expression, a list of entries or a mapping of names to expressions. `place` prefixes each instance.
    pub(super) fn conditions(&mut self, node: Option<&Node>, place: &str, into: &mut Vec<Constraint>) -> Result<()> {
        node.filter(|node| !node.is_null()).map_or(Ok(()), |node| self.entry(None, node, place, into))
    }

    fn entry(&mut self, name: Option<&Node>, node: &Node, place: &str, into: &mut Vec<Constraint>) -> Result<()> {
        match &node.content {
            Content::List(items) => items.iter().try_for_each(|item| self.entry(name, item, place, into)),
            Content::Map(entries) if name.is_none() => {
                entries.iter().try_for_each(|(key, value)| self.entry(Some(key), value, place, into))
            }
            _ => self.attempt(|this| this.rule(name, node, place, into)).map(drop),
        }
    }

    fn rule(&mut self, name: Option<&Node>, node: &Node, place: &str, into: &mut Vec<Constraint>) -> Result<()> {
        if node.is_null() {
            return Err(error(name.unwrap_or(node).span, "this constraint is empty")
                .help("write an expression, or remove the entry"));
        }
        let ast = self.expression(node)?;
        let mut instances = Vec::new();
        self.unroller.instances(&ast, &mut instances)?;
        let text = node.as_str().split_whitespace().collect::<Vec<_>>().join(" ");
        let rule = Arc::new(Rule { name: name.map(|name| name.as_str().to_owned()), span: ast.span, text });
        into.extend(instances.into_iter().map(|(expr, indices)| {
            let instance =
                if place.is_empty() || indices.is_empty() { indices + place } else { format!("{indices}, {place}") };
            Constraint { expr, rule: rule.clone(), instance }
        }));
        Ok(())
    }

    pub(super) fn require(
        &mut self,
        condition: Scalar,
        rule: &Arc<Rule>,
        instance: impl Into<String>,
        into: &mut Vec<Constraint>,
    ) {
        if condition.constant() != Some(1) {
            into.push(Constraint {
                expr: self.unroller.expr(condition),
                rule: rule.clone(),
                instance: instance.into(),
            });
        }
    }

    pub(super) fn require_defined(
        &mut self,
        value: Scalar,
        rule: &Arc<Rule>,
        into: &mut Vec<Constraint>,
    ) -> Result<()> {
        if matches!(value.operand, Operand::Expr(expr) if self.unroller.exprs[expr].partial) {
            let defined = self.unroller.compare(Comparison::Equal, value, value, rule.span)?;
            self.require(defined, rule, "", into);
        }
        Ok(())
    }
}
