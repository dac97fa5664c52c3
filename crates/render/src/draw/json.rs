//! Solutions as JSON. The punctuation between the values is prepared once, so a long listing costs little.

use cmodel_model::typed::{Body, Item, Layout, Step, Type};
use cmodel_model::{Puzzle, put};
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

fn quoted(text: &str) -> String {
    cmodel_model::json::line(text)
}

/// A JSON object with a gap for each value.
#[derive(Default)]
struct Shape {
    /// What comes before each gap.
    gaps: Vec<(String, Type)>,
    tail: String,
}

impl Shape {
    fn new(items: &[Item]) -> Shape {
        let mut shape = Shape { gaps: Vec::new(), tail: "{".to_owned() };
        for (at, item) in items.iter().enumerate() {
            put!(shape.tail, "{}{}: ", if at > 0 { ", " } else { "" }, quoted(&item.name));
            shape.add(&item.layout);
        }
        shape.tail.push('}');
        shape
    }

    fn add(&mut self, layout: &Layout) {
        match layout {
            Layout::Scalar(ty) => self.gaps.push((std::mem::take(&mut self.tail), *ty)),
            Layout::List(_, parts) => {
                self.tail.push('[');
                for (at, part) in parts.iter().enumerate() {
                    self.tail += if at > 0 { ", " } else { "" };
                    self.add(part);
                }
                self.tail.push(']');
            }
        }
    }
}

pub struct Shapes {
    /// A model's shown values, or a plan's state.
    main: Shape,
    /// Each with its quoted name.
    actions: Vec<(String, Shape)>,
    /// Quoted, for each enum.
    members: Vec<Vec<String>>,
    /// Whether a date or a time is `{"$moment": TEXT}`, for a reader that must tell it from a member.
    tags_moments: bool,
}

impl Shapes {
    pub fn new(puzzle: &Puzzle) -> Self {
        let (main, actions) = match &puzzle.body {
            Body::Model(model) => (Shape::new(&model.shown), Vec::new()),
            Body::Plan(plan) => {
                let actions =
                    plan.actions.iter().map(|action| (quoted(&action.name), Shape::new(&action.choices.items)));
                (Shape::new(&plan.state.items), actions.collect())
            }
        };
        let members =
            puzzle.enums.iter().map(|known| known.members.iter().map(|member| quoted(member)).collect()).collect();
        Shapes { main, actions, members, tags_moments: false }
    }

    pub fn tagging_moments(self) -> Self {
        Shapes { tags_moments: true, ..self }
    }

    fn fill(&self, shape: &Shape, values: impl IntoIterator<Item = Option<i64>>, text: &mut String) {
        for ((before, ty), value) in shape.gaps.iter().zip(values) {
            text.push_str(before);
            match (ty.when_defined(), value.filter(|&value| !ty.is_null(value))) {
                (_, None) => text.push_str("null"),
                (Type::Int, Some(digit @ 0..10)) => text.push(char::from(b'0' + digit as u8)),
                (Type::Int | Type::Nullable(_), Some(value)) => text.push_str(itoa::Buffer::new().format(value)),
                (Type::Quantity(quantity), Some(value)) => match quantity.show(value) {
                    digits if quantity.is_decimal() => text.push_str(&digits),
                    moment if self.tags_moments => put!(text, r#"{{"$moment": "{moment}"}}"#),
                    moment => put!(text, r#""{moment}""#),
                },
                (Type::Bool, Some(value)) => text.push_str(if value == 0 { "false" } else { "true" }),
                (Type::Enum(id), Some(value)) => text.push_str(&self.members[id as usize][value as usize - 1]),
            }
        }
        text.push_str(&shape.tail);
    }

    /// A model's shown values, or a plan's state, with `null` for those that are not given.
    pub fn write_values(&self, values: impl IntoIterator<Item = Option<i64>>, text: &mut String) {
        self.fill(&self.main, values, text);
    }

    pub fn write_choices(&self, action: usize, choices: &[i64], text: &mut String) {
        self.fill(&self.actions[action].1, choices.iter().copied().map(Some), text);
    }

    pub fn write_step(&self, step: &Step, text: &mut String) {
        put!(text, r#"{{"name": {}, "with": "#, self.actions[step.action].0);
        self.write_choices(step.action, &step.choices, text);
        text.push('}');
    }
}

/// A [`Value`] holds a decimal as a float. One that has too many digits for that stays text.
fn exact_number(digits: &str) -> Value {
    let is_exact = |number: &Value| {
        let trimmed = if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits };
        !number.is_f64() || number.as_f64().is_some_and(|float| float.to_string() == trimmed)
    };
    let float = || digits.parse::<f64>().ok().map(Value::from);
    let number = digits
        .parse::<i64>()
        .ok()
        .map(Value::from)
        .or_else(|| digits.parse::<u64>().ok().map(Value::from))
        .or_else(float);
    number.filter(is_exact).unwrap_or_else(|| digits.into())
}

/// JSON as a value in which no number has lost a digit.
pub fn exact_value(json: &str) -> Option<Value> {
    /// The entries of an object, in their order.
    struct Entries<'a>(Vec<(String, &'a RawValue)>);

    impl<'a> Visitor<'a> for Entries<'a> {
        type Value = Self;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
            while let Some(entry) = map.next_entry()? {
                self.0.push(entry);
            }
            Ok(self)
        }
    }

    match json.bytes().next()? {
        b'[' => serde_json::from_str::<Vec<&RawValue>>(json).ok()?.iter().map(|item| exact_value(item.get())).collect(),
        b'{' => {
            let entries = serde_json::Deserializer::from_str(json).deserialize_map(Entries(Vec::new())).ok()?;
            entries.0.into_iter().map(|(key, value)| Some((key, exact_value(value.get())?))).collect()
        }
        b'-' | b'0'..=b'9' => Some(exact_number(json)),
        _ => serde_json::from_str(json).ok(),
    }
}

pub fn parsed(write: impl FnOnce(&mut String)) -> Value {
    let mut text = String::new();
    write(&mut text);
    exact_value(&text).unwrap_or(Value::String(text))
}

pub fn scalar(ty: Type, value: i64, enums: &[cmodel_model::typed::Enum]) -> Value {
    match ty {
        Type::Int => value.into(),
        Type::Bool => (value != 0).into(),
        Type::Quantity(quantity) if quantity.is_decimal() => exact_number(&quantity.show(value)),
        Type::Enum(_) | Type::Quantity(_) => ty.show(value, enums).into(),
        Type::Nullable(nullable) => {
            nullable.decode(value).map_or(Value::Null, |value| scalar(nullable.defined_type(), value, enums))
        }
    }
}
