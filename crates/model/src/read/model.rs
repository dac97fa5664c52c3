//! The `model` kind.

use super::conditions::implied;
use super::keys::ModelKeys;
use super::{Reader, named, one_or_many};
use crate::diagnostic::{Result, error};
use crate::typed::{Body, Constraint, Item, Model, Objective, Shorthand, Variables};
use crate::unroll::{Binding, Unroller, Value};
use crate::yaml::Node;

/// What a `model` and a `balloon` file have in common.
pub struct Demands<'a> {
    pub constraints: Option<&'a Node>,
    pub minimize: Option<&'a Node>,
    pub maximize: Option<&'a Node>,
    pub show: Option<&'a Node>,
}

impl Reader<'_> {
    pub(super) fn model(&mut self, keys: &ModelKeys) -> Result<(Body, Shorthand)> {
        let variables = self.declare_variables(named(&keys.variables, "`name: domain`, such as `x: 1..9`")?, 0)?;
        let (constraints, show) = (keys.constraints.as_deref(), keys.show.as_deref());
        let demands =
            Demands { constraints, minimize: keys.minimize.as_deref(), maximize: keys.maximize.as_deref(), show };
        Ok((self.finish_model(variables, Vec::new(), demands)?, Shorthand::None))
    }

    pub(super) fn finish_model(
        &mut self,
        variables: Variables,
        mut constraints: Vec<Constraint>,
        demands: Demands,
    ) -> Result<Body> {
        self.check_defines(&[])?;
        self.conditions(demands.constraints, "", &mut constraints)?;
        let objective = self.attempt(|this| this.objective(&demands, &mut constraints))?.flatten();
        let (mut shown, mut shown_values) = (Vec::<Item>::new(), Vec::new());
        for name in demands.show.map_or(&[][..], one_or_many) {
            self.attempt(|this| {
                let value = this.shown(name, &shown)?;
                let rule = implied(format!("show {}", name.as_str()), "a shown value must be defined", name.span);
                for scalar in this.unroller.flatten(&value, name.span)? {
                    this.require_defined(scalar, &rule, &mut constraints)?;
                    shown_values.push(this.unroller.expr(scalar));
                }
                shown.push(Item { name: name.as_str().to_owned(), layout: Unroller::layout(&value) });
                Ok(())
            })?;
        }
        let exprs = std::mem::take(&mut self.unroller.exprs);
        if demands.show.is_none() {
            shown = variables.items.clone();
            shown_values = exprs.cells();
        }
        Ok(Body::Model(Model { exprs, variables, constraints, objective, shown, shown_values }))
    }

    fn objective(&mut self, demands: &Demands, constraints: &mut Vec<Constraint>) -> Result<Option<Objective>> {
        if let (Some(_), Some(second)) = (demands.minimize, demands.maximize) {
            return Err(error(second.span, "there is both `minimize` and `maximize`")
                .help("keep one; a weighted sum can combine two aims"));
        }
        let Some(node) = demands.minimize.or(demands.maximize) else { return Ok(None) };
        let value = self.number(node)?;
        self.require_defined(value, &implied("objective", "the objective must be defined", node.span), constraints)?;
        Ok(Some(Objective { expr: self.unroller.expr(value), maximize: demands.maximize.is_some() }))
    }

    fn shown(&mut self, node: &Node, earlier: &[Item]) -> Result<Value> {
        let name = node.text("a list of names")?;
        if !crate::syntax::is_name(name) || node.is_null() {
            return Err(error(node.span, "`show` takes names")
                .help("write a list, `show: [x, y]`; give an expression a name under `define` first"));
        }
        if earlier.iter().any(|item| item.name == name) {
            return Err(error(node.span, format!("`{name}` is shown twice")).help("remove one of the two"));
        }
        if matches!(self.unroller.binding(name), Some(Binding::Define(define)) if define.parameters.is_some()) {
            return Err(error(node.span, format!("`{name}` takes arguments, so it has no value to show"))
                .help("define a list of its values, and show that"));
        }
        self.value(node)
    }
}
