//! YAML values as values of the language: expressions, lists, and mappings from an enum.

use super::Reader;
use crate::build::Scalar;
use crate::diagnostic::{Result, error};
use crate::source::Span;
use crate::syntax::{self, Ast, Form};
use crate::typed::{Axis, Type};
use crate::unroll::{ItemPlace, Value};
use crate::yaml::{self, Content, Node};

impl Reader<'_> {
    /// The expression that a node holds. A YAML list is a list of expressions, or one comprehension.
    pub(super) fn parse(&self, node: &Node) -> Result<Ast> {
        let sources = self.unroller.sources;
        match &node.content {
            Content::Text(text, _) if self.is_bare_text(node) => {
                Ok(Ast { span: node.span, form: Form::Text((**text).into()) })
            }
            Content::Text(text, _) if !node.is_null() => {
                yaml::check_continuation(sources, node)?;
                let ast = syntax::parse(text, &node.offsets(sources))?;
                yaml::check_list_in_block(sources, node, &ast)?;
                Ok(ast)
            }
            Content::List(_) if self.is_comprehension(node) => {
                syntax::parse(sources.text(node.span), &(node.span.start..=node.span.end).collect::<Vec<_>>())
            }
            Content::List(items) => {
                let items: Result<_> = items.iter().map(|item| self.parse(item)).collect();
                Ok(Ast { span: node.span, form: Form::List(items?) })
            }
            _ => Err(node.mismatch("an expression")),
        }
    }

    /// Whether this is a wildcard, or a member that is no name. YAML has taken any quotes off it.
    fn is_bare_text(&self, node: &Node) -> bool {
        let text = node.as_str();
        let is_value =
            || syntax::is_name(text) || text.parse::<i64>().is_ok() || crate::table::boolean(text, false).is_some();
        matches!(node.content, Content::Text(_, yaml::Style::Verbatim))
            || text == "*"
            || self.unroller.has_unnamed_members() && !is_value() && self.unroller.member(text).is_some()
    }

    /// Whether YAML has taken the brackets of a comprehension for its own.
    fn is_comprehension(&self, node: &Node) -> bool {
        let bare_for = |item: &Node| {
            let text = item.as_str();
            text.match_indices(" for ")
                .any(|(at, _)| text[..at].matches(['(', '[']).count() == text[..at].matches([')', ']']).count())
        };
        let is_value = |item: &Node| matches!(item.content, Content::Text(_, yaml::Style::Verbatim));
        !super::one_or_many(node).iter().any(is_value)
            && self.unroller.sources.text(node.span).starts_with('[')
            && super::one_or_many(node).iter().any(bare_for)
    }

    /// An expression whose names are all known.
    pub(super) fn expression(&self, node: &Node) -> Result<Ast> {
        let ast = self.parse(node)?;
        self.unroller.check_names(&ast, &mut Vec::new(), &[])?;
        Ok(ast)
    }

    pub(super) fn value(&mut self, node: &Node) -> Result<Value> {
        match &node.content {
            Content::List(items) if !self.is_comprehension(node) => {
                self.check_digit_groups(items)?;
                let place = ItemPlace::in_list_of(items.len());
                Ok(Value::list(items.iter().map(|item| self.item(item, place)).collect::<Result<_>>()?))
            }
            Content::Map(_) if self.is_drawing(node) => self.drawing(node, None),
            Content::Map(_) if self.is_table(node) => {
                self.table(&Node { span: node.span, content: Content::List([].into()) }, node)
            }
            Content::Map(entries) => self.by_member(node, entries),
            _ => {
                let ast = self.expression(node)?;
                self.unroller.value(&ast)
            }
        }
    }

    pub(super) fn check_digit_groups(&self, items: &[Node]) -> Result<()> {
        self.unroller.check_digit_groups(&items.iter().map(|item| item.span).collect::<Vec<_>>())
    }

    /// The value of a node that stands for a domain.
    pub(super) fn domain_value(&mut self, node: &Node) -> Result<Value> {
        match &node.content {
            Content::List(items) if items.len() == 1 && !self.is_comprehension(node) => {
                Ok(Value::list(vec![self.item(&items[0], ItemPlace::AloneInDomain)?]))
            }
            _ => self.value(node),
        }
    }

    fn item(&mut self, node: &Node, place: ItemPlace) -> Result<Value> {
        let Content::Text(..) = node.content else { return self.value(node) };
        let ast = self.expression(node)?;
        self.unroller.list_item(&ast, place)
    }

    pub(super) fn number(&mut self, node: &Node) -> Result<Scalar> {
        let ast = self.expression(node)?;
        self.unroller.number(&ast)
    }

    /// A constant integer of `least` or more.
    pub(super) fn integer(&mut self, node: &Node, least: i64, what: &str) -> Result<i64> {
        let value = self.value(node)?;
        self.as_integer(&value, node.span, least, what)
    }

    pub(super) fn as_integer(&self, value: &Value, span: Span, least: i64, what: &str) -> Result<i64> {
        let scalar = match value {
            Value::Blank(_) => Some(self.unroller.as_scalar(value, span)?),
            Value::Scalar(scalar) if scalar.ty.is_decimal() => Some(self.unroller.settled_as(*scalar, Type::Int)),
            Value::Scalar(scalar) => Some(*scalar),
            _ => None,
        };
        let Some(scalar) = scalar.filter(|scalar| scalar.ty == Type::Int) else {
            return Err(
                error(span, format!("{what} is {}", self.unroller.describe(value))).help("write a whole number")
            );
        };
        let number = self.unroller.as_constant(scalar, span)?;
        if number < least {
            let negative = if number < 0 { ", which is negative" } else { "" };
            let fault = error(span, format!("{what} is {number}{negative}"));
            return Err(self.unroller.blame(scalar, fault.help(format!("write a whole number of {least} or more"))));
        }
        Ok(number)
    }

    fn by_member(&mut self, node: &Node, entries: &[(Node, Node)]) -> Result<Value> {
        let number_in = |this: &Self, id: u32, key: &Node| {
            this.unroller.enums_with(key.as_str()).iter().find(|of| of.0 == id).map(|of| of.1)
        };
        let fit = |&id: &u32| {
            let keys = entries.iter().filter(|(key, _)| number_in(self, id, key).is_some()).count();
            (keys, keys == self.unroller.enums[id as usize].members.len())
        };
        let Some(id) = (0..self.unroller.enums.len() as u32).rev().max_by_key(fit).filter(|id| fit(id).0 > 0) else {
            return Err(error(node.span, "the keys of this mapping are not the members of an enum").help(
                "declare them under `enums`, or write a list; a drawing is `{grid: TEXT}`, and a table `{table: TEXT}`",
            ));
        };
        let mut numbered = Vec::new();
        for (key, value) in entries {
            let Some(number) = number_in(self, id, key) else {
                let declared = &self.unroller.enums[id as usize];
                return Err(error(key.span, format!("`{}` is not a member of `{}`", key.as_str(), declared.name))
                    .suggest(key.as_str(), declared.members.iter().map(String::as_str)));
            };
            numbered.push((number, key.span, self.value(value)?));
        }
        Ok(Value::array(Axis { first: 1, by: Type::Enum(id) }, self.one_for_each_member(id, numbered, node.span)?))
    }

    /// Puts values in the order of an enum. Each comes with its member's number and place.
    pub(super) fn one_for_each_member(
        &self,
        id: u32,
        numbered: Vec<(i64, Span, Value)>,
        whole: Span,
    ) -> Result<Vec<Value>> {
        let declared = &self.unroller.enums[id as usize];
        let mut items = vec![None; declared.members.len()];
        for (number, span, value) in numbered {
            if items[number as usize - 1].replace(value).is_some() {
                let member = &declared.members[number as usize - 1];
                return Err(
                    error(span, format!("duplicate key: `{member}` is given twice")).help("remove one of the two")
                );
            }
        }
        let given = |(item, member): (Option<Value>, &String)| {
            item.ok_or_else(|| {
                error(whole, format!("no value is given for `{member}`"))
                    .help(format!("give one for each member of `{}`", declared.name))
            })
        };
        items.into_iter().zip(&declared.members).map(given).collect()
    }
}
