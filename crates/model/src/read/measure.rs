//! `count --by EXPR`: an expression from outside the file, by whose value the solutions are counted.

use super::Reader;
use crate::diagnostic::{Result, error};
use crate::op::Op;
use crate::source::Sources;
use crate::typed::{Measure, Model};
use crate::yaml::{self, Content, Node, Style};

/// Reads the expression as a file of its own, so that an error in it has a place.
pub fn parse(sources: &mut Sources, expression: &str) -> Result<Node> {
    let text = yaml::text::add_file(sources, "--by", expression.as_bytes())?;
    if expression.trim().is_empty() {
        return Err(error(text, "there is nothing to count by").help("write an expression, such as `--by \"sum(x)\"`"));
    }
    Ok(Node { span: text, content: Content::Text(sources.text(text).into(), Style::Plain) })
}

impl Reader<'_> {
    pub(super) fn measure(&mut self, node: &Node, has_objective: bool) -> Result<Measure> {
        let value = self.value(node)?;
        let value = self.unroller.as_scalar(&value, node.span)?;
        self.unroller.builder.measure(value, has_objective, node.span)
    }

    /// Two assignments that make the same solution must have the same measure.
    pub(super) fn check_shown(&self, model: &Model, measure: Measure, node: &Node) -> Result<()> {
        let mut is_shown = vec![false; model.exprs.size()];
        model.shown_values.iter().for_each(|expr| is_shown[expr.0 as usize] = true);
        let needed = model.exprs.schedule([measure.expr], &mut is_shown);
        let hidden = needed.into_iter().find_map(|expr| match model.exprs[expr].op {
            Op::Cell(cell) => Some(cell as usize),
            _ => None,
        });
        let Some(cell) = hidden else { return Ok(()) };
        let name = &crate::typed::labels(&model.variables.items, &self.unroller.enums)[cell].0;
        Err(error(
            node.span,
            format!("this depends on `{name}`, which is hidden, so one solution could have several values"),
        )
        .help("add that variable to `show`, or count by shown values alone"))
    }
}
