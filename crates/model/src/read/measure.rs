//! `count --by EXPR`: an expression from outside the file, by whose value the solutions are counted.

use super::Reader;
use super::overrides::Overrides;
use crate::build::{Builder, Operand, Scalar};
use crate::diagnostic::{Result, error};
use crate::expr::Expr;
use crate::op::Op;
use crate::source::Sources;
use crate::typed::{Layout, Measure, Model};
use crate::unroll::{Binding, Value};
use crate::yaml::{Content, Node, Style};
use cmodel_work::Interrupt;
use cmodel_work::Usage;

/// Reads the expression as a file of its own, so that an error in it has a place.
pub fn parse(sources: &mut Sources, expression: &str) -> Result<Node> {
    let text = crate::text::add_file(sources, "--by", expression.as_bytes())?;
    if expression.trim().is_empty() {
        return Err(error(text, "there is nothing to count by").help(Usage::ExampleMeasure));
    }
    Ok(Node { span: text, content: Content::Text(sources.text(text).into(), Style::Plain) })
}

/// Finishes a model that was not read from YAML, with a measure over its shown values.
pub fn finish_with_measure(
    builder: Builder,
    sources: &mut Sources,
    expression: &str,
    interrupt: &Interrupt,
) -> Result<Model> {
    fn value(layout: &Layout, exprs: &mut impl Iterator<Item = Expr>) -> Value {
        match layout {
            Layout::Scalar(ty) => {
                Scalar { ty: *ty, operand: exprs.next().map_or(Operand::Const(0), Operand::Expr) }.into()
            }
            Layout::List(axis, items) => Value::array(*axis, items.iter().map(|item| value(item, exprs)).collect()),
        }
    }
    let node = parse(sources, expression)?;
    let (items, exprs) = builder.shown();
    let mut reader = Reader::new(sources, Overrides::default(), interrupt);
    let mut exprs = exprs.into_iter();
    reader.unroller.builder = builder;
    for item in items.iter() {
        reader.unroller.bind(&item.name, Binding::Value(value(&item.layout, &mut exprs)));
    }
    let measure = Some(reader.measure(&node)?);
    Ok(Model { measure, ..reader.unroller.builder.finish() })
}

impl Reader<'_> {
    pub(super) fn measure(&mut self, node: &Node) -> Result<Measure> {
        let value = self.value(node)?;
        let value = self.unroller.as_scalar(&value, node.span)?;
        self.unroller.builder.measure(value, node.span)
    }

    /// The name of a cell that these expressions need, beyond the shown values and those that are `known`.
    pub(super) fn hidden_cell(&self, model: &Model, exprs: Vec<Expr>, known: &[Expr]) -> Option<String> {
        let mut is_known = vec![false; model.exprs.size()];
        let shown = model.shown_as_written();
        for expr in shown.iter().map(|(expr, _)| expr).chain(known) {
            is_known[expr.0 as usize] = true;
        }
        let cell =
            model.exprs.schedule(exprs, &mut is_known).into_iter().find_map(|expr| match model.exprs[expr].op {
                Op::Cell(cell) => Some(cell as usize),
                _ => None,
            })?;
        Some(crate::typed::labels(&model.variables.items, &self.unroller.enums).swap_remove(cell).0)
    }

    /// Two assignments that make the same solution must have the same measure.
    pub(super) fn check_shown(&self, model: &Model, measure: Measure, node: &Node) -> Result<()> {
        let Some(name) = self.hidden_cell(model, vec![measure.expr], &[]) else { return Ok(()) };
        Err(error(
            node.span,
            format!("this depends on `{name}`, which is hidden, so one solution could have several values"),
        )
        .help("add that variable to `show`, or count by shown values alone"))
    }
}
