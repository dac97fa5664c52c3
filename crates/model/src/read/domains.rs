//! The domains and dimensions of variables.

use super::Reader;
use crate::build::Scalar;
use crate::diagnostic::{Result, error};
use crate::domain::Domain;
use crate::quantity::Unit;
use crate::typed::{Axis, Type};
use crate::unroll::{List, Value};
use crate::yaml::Node;

impl Reader<'_> {
    pub(super) fn domain(&mut self, node: &Node) -> Result<(Domain, Type)> {
        let name = node.as_str();
        let unbound = self.unroller.binding(name).is_none();
        if unbound && matches!(name.to_lowercase().as_str(), "bool" | "boolean") {
            return Ok((Domain::range(0, 1), Type::Bool));
        }
        let advice = "write `bool`, an enum, a range `1..9` or a list of values `[1, 3, 5]`";
        if node.is_null() || unbound && matches!(name, "int" | "integer" | "float" | "real") {
            return Err(error(node.span, "a variable needs a finite domain").help(advice));
        }
        let found = match self.domain_value(node)? {
            Value::List(list) => self.unroller.as_domain(&list, node.span)?,
            _ => None,
        };
        let (domain, ty) = found.ok_or_else(|| error(node.span, "this is not a domain").help(advice))?;
        Ok((domain, ty.unwrap_or(Type::Int)))
    }

    pub(super) fn dimension(&mut self, node: &Node) -> Result<(Axis, usize)> {
        let (axis, size) = match self.value(node)? {
            Value::List(range @ List::Range(by, first, _)) if !by.is_decimal() => (Axis { first, by }, range.size()),
            size @ Value::Scalar(_) => (Axis::FROM_ONE, self.as_integer(&size, node.span, 0, "this size")?),
            _ => {
                return Err(error(node.span, "this is not a dimension")
                    .help("write a size `n`, a range of integers or dates, or an enum"));
            }
        };
        Ok((axis, usize::try_from(size).unwrap_or(usize::MAX)))
    }

    /// The values of a range that lie a whole number of steps from its start.
    pub(super) fn stepped_domain(&mut self, range: &Node, step_node: &Node) -> Result<(Domain, Type)> {
        let (ty, lo, hi) = match self.domain_value(range)? {
            Value::List(List::Range(ty @ (Type::Int | Type::Quantity(_)), lo, hi)) => (ty, lo, hi),
            _ => {
                return Err(error(range.span, "only a range of numbers, dates or times has a `step`")
                    .help("write one such as `0..10`, or remove the `step`"));
            }
        };
        let step = self.number(step_node)?;
        let step = if ty.moment().is_some() { self.unroller.as_whole(step, step_node.span)? } else { step };
        let step_code = self.unroller.as_constant(step, step_node.span)?;
        if step_code <= 0 {
            return Err(error(step_node.span, "a step must be more than 0").help("write one such as `0.25`"));
        }
        let (ty, lo, hi, step) = match ty.unit().zip(step.ty.unit()) {
            None => (ty, lo, hi, step_code),
            Some((of_range, of_step)) => {
                let unit = Unit::common([(of_range, lo), (of_step, step_code)].into_iter());
                let ty = if unit == Unit::ONE { Type::Int } else { Type::decimal(unit) };
                let in_unit = |this: &mut Self, own: Unit, code: i64| {
                    let number = Scalar { ty: Type::decimal(own), ..Scalar::int(code) };
                    this.unroller.multiples_in(number, unit, range.span)
                };
                (ty, in_unit(self, of_range, lo)?, in_unit(self, of_range, hi)?, in_unit(self, of_step, step_code)?)
            }
        };
        if step == 1 {
            return Ok((Domain::range(lo, hi), ty));
        }
        self.unroller.spend((hi.abs_diff(lo) / step as u64).saturating_mul(8) as usize, range.span)?;
        Ok(((lo..=hi).step_by(step as usize).collect(), ty))
    }
}
