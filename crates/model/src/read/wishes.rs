//! `prefer`: conditions that may be broken.

use super::Reader;
use super::keys::{self, Section, WishKeys};
use crate::build::Scalar;
use crate::diagnostic::{Result, error};
use crate::syntax::{self, Ast};
use crate::typed::{Constraint, Wish};
use crate::unroll::Unroller;
use crate::yaml::{Content, Node};

fn weight_of(unroller: &mut Unroller, ast: &Ast) -> Result<i64> {
    let scalar: Scalar = unroller.number(ast)?;
    match unroller.as_constant(scalar, ast.span)? {
        weight @ ..0 => {
            let fault = error(ast.span, format!("the weight is {weight}, which is negative"));
            Err(unroller.blame(scalar, fault.help("write a weight of 0 or more, and wish for the opposite instead")))
        }
        weight => Ok(weight),
    }
}

impl Reader<'_> {
    pub(super) fn wishes(&mut self, node: &Node) -> Result<()> {
        let mut wishes = Vec::new();
        if !node.is_null() {
            self.wish_entry(None, node, &mut wishes)?;
        }
        self.unroller.builder.prefer(wishes, node.span)
    }

    /// As a list of conditions, but an entry may also have the long form.
    fn wish_entry(&mut self, name: Option<&Node>, node: &Node, wishes: &mut Vec<Wish>) -> Result<()> {
        let is_long_key = |(key, _): &(Node, Node)| WishKeys::keys().contains(&keys::canonical(key).as_str());
        match &node.content {
            Content::List(items) if items.len() == 1 && self.attempt(|this| this.check_minus(&items[0]))?.is_none() => {
                Ok(())
            }
            Content::List(items) => items.iter().try_for_each(|item| self.wish_entry(name, item, wishes)),
            Content::Map(entries) if name.is_none() && (entries.len() == 1 || !entries.iter().any(is_long_key)) => {
                entries.iter().try_for_each(|(key, value)| self.wish_entry(Some(key), value, wishes))
            }
            Content::Map(_) => self
                .attempt(|this| {
                    let keys = WishKeys::read(node)?;
                    let rule = super::required(&keys.rule, node.span, "rule: x > 0")?;
                    this.wish(name, rule, [keys.r#for.as_deref(), keys.weight.as_deref()], wishes)
                })
                .map(drop),
            Content::Text(..) => self.attempt(|this| this.wish(name, node, [None, None], wishes)).map(drop),
        }
    }

    fn wish(
        &mut self,
        name: Option<&Node>,
        rule: &Node,
        [loops, weight]: [Option<&Node>; 2],
        wishes: &mut Vec<Wish>,
    ) -> Result<()> {
        let parse_loops = |node: &Node| {
            syntax::parse_loops(node.text("a loop, such as `r in requests`")?, &node.offsets(self.unroller.sources))
        };
        let loops = loops.map(parse_loops).transpose()?.unwrap_or_default();
        let mut locals = Vec::new();
        self.unroller.check_loops(&loops, &mut locals, &[])?;
        let (rule, ast) = self.parse_rule(name, rule, &mut locals)?;
        let weight = weight.map(|node| self.parse(node)).transpose()?;
        weight.iter().try_for_each(|weight| self.unroller.check_names(weight, &mut locals, &[]))?;
        self.unroller.each(&loops, &mut |unroller| {
            let weight = weight.as_ref().map_or(Ok(1), |ast| weight_of(unroller, ast))?;
            let mut instances = Vec::new();
            unroller.wish_instances(&ast, rule.name.as_deref(), &mut instances)?;
            for (condition, instance, sentence) in instances {
                let constraint = Constraint {
                    expr: unroller.builder.expr(condition),
                    rule: rule.clone(),
                    instance,
                    sentence,
                    site: None,
                };
                unroller.push(wishes, Wish { constraint, weight }, ast.span)?;
            }
            Ok(())
        })
    }
}
