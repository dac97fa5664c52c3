//! A value's type and shape in words, for an editor to show.

use super::{List, Unroller, Value};
use crate::build::Scalar;
use crate::diagnostic::plural;
use crate::typed::{Axis, Type};

/// How many members, columns or intervals a summary names before it breaks off.
const MOST_NAMED: usize = 12;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    /// In Markdown, such as "an array of shape `[9, 9]`, each an integer in `1..9`".
    pub words: String,
    /// The members of an enum.
    pub members: Vec<String>,
    /// The heads of a table's columns.
    pub columns: Vec<String>,
}

fn listed(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<String> = items.take(MOST_NAMED + 1).collect();
    if let Some(last) = items.get_mut(MOST_NAMED) {
        *last = "...".to_owned();
    }
    items.join(", ")
}

/// A value, its first item, the first item of that, and so on.
fn first_items(value: &Value) -> impl Iterator<Item = Value> {
    let first_item = |outer: &Value| if let Value::List(list) = outer { list.iter().next() } else { None };
    std::iter::successors(Some(value.clone()), first_item)
}

impl Unroller<'_> {
    pub fn summary(&self, value: &Value) -> Summary {
        let mut summary = Summary::default();
        summary.words = match value {
            Value::Scalar(scalar) => self.scalar_summary(*scalar),
            Value::List(List::Table(table)) => {
                summary.columns = table.heads.clone();
                let heads = listed(table.heads.iter().cloned());
                format!("a table of {}, with the columns `{heads}`", plural(table.rows(), "row"))
            }
            Value::List(range @ List::Range(Type::Enum(id), first, last)) if range.size() > 0 => {
                summary.members = self.enums[*id as usize].members[*first as usize - 1..*last as usize].to_vec();
                format!("{}: `{}`", plural(range.size(), "member"), listed(summary.members.iter().cloned()))
            }
            Value::List(List::Range(ty @ (Type::Int | Type::Quantity(_)), first, last)) => {
                format!("the range `{}`", self.interval(*ty, *first, *last))
            }
            Value::List(list) => self.array_summary(list),
            _ => self.describe(value),
        };
        summary
    }

    /// The shape and the type are those of the first items, so a list whose rows differ in length says so.
    fn array_summary(&self, list: &List) -> String {
        let mut dimensions = Vec::new();
        let mut first = None;
        for level in first_items(&Value::List(list.clone())) {
            match level {
                Value::List(level) => dimensions.push(self.dimension_summary(&level)),
                item => first = Some(item),
            }
        }
        let size_of = |item: Value| if let Value::List(row) = item { Some(row.size()) } else { None };
        let first_size = list.iter().next().and_then(size_of);
        if first_size.is_some() && list.iter().any(|item| size_of(item) != first_size) {
            return format!("a list of {} that differ in length", plural(list.size(), "list"));
        }
        let shape = format!("an array of shape `[{}]`", dimensions.join(", "));
        match first {
            Some(Value::Scalar(scalar)) => format!("{shape}, each {}", self.describe_type(scalar.ty)),
            Some(other) => format!("{shape}, whose first item is {}", self.describe(&other)),
            None => shape,
        }
    }

    fn dimension_summary(&self, list: &List) -> String {
        match list.axis() {
            Axis { by: Type::Enum(id), .. } if self.enums[id as usize].members.len() as i64 == list.size() => {
                self.enums[id as usize].name.clone()
            }
            axis if axis == Axis::FROM_ONE || list.size() == 0 => list.size().to_string(),
            Axis { first, by } => self.interval(by, first, first + list.size() - 1),
        }
    }

    fn scalar_summary(&self, scalar: Scalar) -> String {
        let ty = self.describe_type(scalar.ty);
        match self.show_constant(&scalar.into()) {
            Some(value) => format!("{ty}, `{value}`"),
            None => ty,
        }
    }

    /// The same as [`Self::summary`], with the domain. `value` is a variable that has just been declared.
    pub fn variable_summary(&self, value: &Value) -> Summary {
        let mut summary = self.summary(value);
        let first = first_items(value).last();
        if let Some(Value::Scalar(Scalar { ty: ty @ (Type::Int | Type::Quantity(_)), .. })) = first
            && let Some(domain) = self.builder.variables.domains.last()
        {
            let intervals = domain.intervals().iter().map(|&(first, last)| self.interval(ty, first, last));
            summary.words += &format!(" in `{}`", listed(intervals));
        }
        summary
    }

    fn interval(&self, ty: Type, first: i64, last: i64) -> String {
        let show = |code| ty.show(code, &self.enums);
        if first == last { show(first) } else { format!("{}..{}", show(first), show(last)) }
    }
}
