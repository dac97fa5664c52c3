//! YAML values as values of the language: expressions, lists, mappings from an enum, and grids.

use super::keys::{self, GridKeys, Section};
use super::{Reader, drawing};
use crate::build::{Operand, Scalar};
use crate::diagnostic::{Result, error};
use crate::source::Span;
use crate::syntax::{self, Ast, Form};
use crate::typed::{Axis, Type};
use crate::unroll::{Binding, Value};
use crate::yaml::{self, Content, Node, text::narrow};

impl Reader<'_> {
    /// The expression that a node holds. A YAML list is a list of expressions, or one comprehension.
    pub(super) fn parse(&self, node: &Node) -> Result<Ast> {
        let sources = self.unroller.sources;
        match &node.content {
            Content::Text(text, _) if !node.is_null() => {
                yaml::check_continuation(sources, node)?;
                if let Some(warning) = yaml::list_in_block(sources, node) {
                    self.unroller.warn(*warning);
                }
                syntax::parse(text, &node.offsets(sources))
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

    /// Whether YAML has taken the brackets of a comprehension for its own.
    fn is_comprehension(&self, node: &Node) -> bool {
        let bare_for = |item: &Node| {
            let text = item.as_str();
            text.match_indices(" for ")
                .any(|(at, _)| text[..at].matches(['(', '[']).count() == text[..at].matches([')', ']']).count())
        };
        self.unroller.sources.text(node.span).starts_with('[') && super::one_or_many(node).iter().any(bare_for)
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
                Ok(Value::list(items.iter().map(|item| self.item(item, items.len() == 1)).collect::<Result<_>>()?))
            }
            Content::Map(entries) => {
                let is_grid =
                    |(key, _): &(Node, Node)| keys::canonical(key) == "grid" && self.member(key.as_str()).is_none();
                if entries.iter().any(is_grid) { self.grid(node) } else { self.by_member(node, entries) }
            }
            _ => {
                let ast = self.expression(node)?;
                self.unroller.value(&ast)
            }
        }
    }

    fn item(&mut self, node: &Node, is_alone: bool) -> Result<Value> {
        let Content::Text(..) = node.content else { return self.value(node) };
        let ast = self.expression(node)?;
        self.unroller.list_item(&ast, is_alone)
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
        match value {
            Value::Scalar(scalar) if scalar.ty == Type::Int => match self.unroller.as_constant(*scalar, span)? {
                number if number >= least => Ok(number),
                number => {
                    let negative = if number < 0 { ", which is negative" } else { "" };
                    Err(error(span, format!("{what} is {number}{negative}"))
                        .help(format!("write a whole number of {least} or more")))
                }
            },
            _ => Err(error(span, format!("{what} is {}", self.unroller.describe(value))).help("write a whole number")),
        }
    }

    /// The enum member of this name, and its enum.
    fn member(&self, name: &str) -> Option<(Scalar, u32)> {
        match self.unroller.binding(name) {
            Some(Binding::Value(Value::Scalar(scalar @ Scalar { ty: Type::Enum(id), .. }))) => Some((*scalar, *id)),
            _ => None,
        }
    }

    fn by_member(&mut self, node: &Node, entries: &[(Node, Node)]) -> Result<Value> {
        let Some((_, id)) = entries.iter().find_map(|(key, _)| self.member(key.as_str())) else {
            return Err(error(node.span, "the keys of this mapping are not the members of an enum")
                .help("declare them under `enums`, or write a list; a drawing is `{grid: TEXT}`"));
        };
        let declared = self.unroller.enums[id as usize].clone();
        let mut items = vec![None; declared.members.len()];
        for (key, value) in entries {
            let position =
                self.member(key.as_str()).filter(|&(_, of)| of == id).and_then(|(member, _)| member.constant());
            let Some(position) = position else {
                return Err(error(key.span, format!("`{}` is not a member of `{}`", key.as_str(), declared.name))
                    .suggest(key.as_str(), declared.members.iter().map(String::as_str)));
            };
            if items[position as usize - 1].replace(self.value(value)?).is_some() {
                return Err(yaml::duplicate_key(key));
            }
        }
        let given = |(item, member): (Option<Value>, &String)| {
            item.ok_or_else(|| {
                error(node.span, format!("no value is given for `{member}`"))
                    .help(format!("give one for each member of `{}`", declared.name))
            })
        };
        let items: Result<_> = items.into_iter().zip(&declared.members).map(given).collect();
        Ok(Value::array(Axis { first: 1, by: Type::Enum(id) }, items?))
    }

    fn grid(&mut self, node: &Node) -> Result<Value> {
        let keys = GridKeys::read(node)?;
        let text = super::required(&keys.grid, node.span, "grid: |")?;
        let mut legend = rustc_hash::FxHashMap::default();
        for (sign, value) in super::named(&keys.legend, "`sign: value`")? {
            legend.insert(sign.as_str().chars().map(narrow).collect::<String>(), self.value(value)?);
        }
        let is_sign = |sign: &str| legend.contains_key(sign) || self.member(sign).is_some();
        let rows = drawing::fields(self.unroller.sources, &text.key, text, &is_sign)?;
        let unexplained =
            |sign: &str| rows.iter().flatten().find(|field| field.text == sign && !legend.contains_key(sign));
        if let (Some(_), Some(zero)) = (unexplained("."), unexplained("0")) {
            return Err(error(zero.span, "this grid has both `.` and `0`, and both would be 0")
                .help("say what `.` stands for with a legend: `legend: {\".\": -1}`"));
        }
        let cell = |field: &drawing::Field| {
            let number = match field.text.as_str() {
                "." => Some(0),
                "#" => Some(-1),
                text => text.parse().ok(),
            };
            let plain = number.map(Scalar::int).or(self.member(&field.text).map(|(member, _)| member));
            legend.get(&field.text).cloned().or(plain.map(Value::from)).map(drawn).ok_or_else(|| {
                error(field.span, format!("`{}` has no meaning in this grid", field.text)).help(format!(
                    "write a whole number, an enum's member, `.` or `#`, or add `legend: {{\"{}\": 1}}`",
                    field.text
                ))
            })
        };
        let row = |fields: &Vec<drawing::Field>| Ok(Value::list(fields.iter().map(cell).collect::<Result<_>>()?));
        Ok(Value::list(rows.iter().map(row).collect::<Result<_>>()?))
    }
}

fn drawn(cell: Value) -> Value {
    match cell {
        Value::Scalar(Scalar { ty, operand: Operand::Const(value) }) => {
            Scalar { ty, operand: Operand::Drawn(value) }.into()
        }
        other => other,
    }
}
