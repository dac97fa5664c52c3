//! Lists of constraints.

use super::Reader;
use crate::diagnostic::{Result, error};
use crate::syntax::{Ast, Form, Name};
use crate::typed::Rule;
use crate::yaml::{self, Content, Node};
use std::sync::Arc;

fn starts_with_comparison(ast: &Ast) -> bool {
    match &ast.form {
        Form::Compare(..) => true,
        Form::And(operands) | Form::Or(operands) => starts_with_comparison(&operands[0]),
        Form::Implies(pair) | Form::Equivalent(pair) => starts_with_comparison(&pair[0]),
        Form::If(parts) => starts_with_comparison(&parts[1]),
        _ => false,
    }
}

impl Reader<'_> {
    /// One expression, a list of entries or a mapping of names to expressions. `place` prefixes each instance.
    pub(super) fn conditions(&mut self, node: Option<&Node>, place: &str) -> Result<()> {
        node.filter(|node| !node.is_null()).map_or(Ok(()), |node| self.entry(None, node, place))
    }

    fn entry(&mut self, name: Option<&Node>, node: &Node, place: &str) -> Result<()> {
        match &node.content {
            Content::List(items) if items.len() == 1 && self.attempt(|this| this.check_minus(&items[0]))?.is_none() => {
                Ok(())
            }
            Content::List(items) => items.iter().try_for_each(|item| self.entry(name, item, place)),
            Content::Map(entries) if name.is_none() => {
                entries.iter().try_for_each(|(key, value)| self.entry(Some(key), value, place))
            }
            _ => self.attempt(|this| this.rule(name, node, place)).map(drop),
        }
    }

    /// Refuses `- - x + y == 3`, whose minus would be lost. Before a Boolean, a second dash can't have been a minus.
    pub(super) fn check_minus(&self, entry: &Node) -> Result<()> {
        let Some(dash) = yaml::second_dash(self.unroller.sources, entry) else { return Ok(()) };
        if !starts_with_comparison(&self.parse(entry)?) {
            return Ok(());
        }
        Err(error(dash, "YAML takes this `-` for the start of a list, so the minus would be lost")
            .help("write a minus without a space, `- -x + y == 3`; if you meant none, remove this `-`"))
    }

    fn rule(&mut self, name: Option<&Node>, node: &Node, place: &str) -> Result<()> {
        let (rule, ast) = self.parse_rule(name, node, &mut Vec::new())?;
        for mut instance in self.unroller.instances(&ast, rule.name.as_deref())? {
            if !place.is_empty() {
                instance.indices += if instance.indices.is_empty() { "" } else { ", " };
                instance.indices += place;
                instance.sentence = instance.sentence.map(|sentence| format!("{sentence}, {place}"));
            }
            let constraint = instance.of(&rule, &mut self.unroller.builder);
            self.unroller.builder.constraints.push(constraint);
        }
        Ok(())
    }

    /// `locals` are the loop variables around it.
    pub(super) fn parse_rule(
        &self,
        name: Option<&Node>,
        node: &Node,
        locals: &mut Vec<Name>,
    ) -> Result<(Arc<Rule>, Ast)> {
        if node.is_null() {
            return Err(error(name.unwrap_or(node).span, "this constraint is empty")
                .help("write an expression, or remove the entry"));
        }
        yaml::check_list_as_text(self.unroller.sources, node)?;
        let ast = self.parse(node)?;
        self.unroller.check_names(&ast, locals, &[])?;
        let text = node.as_str().split_whitespace().collect::<Vec<_>>().join(" ");
        Ok((Arc::new(Rule { name: name.map(|name| name.as_str().to_owned()), span: ast.span, text, kind: None }), ast))
    }
}
