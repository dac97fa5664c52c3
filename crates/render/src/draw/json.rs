//! Solutions as JSON. The punctuation between the values is prepared once, so a long listing costs little.

use cmodel_model::typed::{Body, Item, Layout, Step, Type};
use cmodel_model::{Puzzle, put};
use serde_json::Value;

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
        Shapes { main, actions, members }
    }

    fn fill(&self, shape: &Shape, values: impl IntoIterator<Item = Option<i64>>, text: &mut String) {
        for ((before, ty), value) in shape.gaps.iter().zip(values) {
            text.push_str(before);
            match (ty.when_defined(), value.filter(|&value| !ty.is_null(value))) {
                (_, None) => text.push_str("null"),
                (Type::Int, Some(digit @ 0..10)) => text.push(char::from(b'0' + digit as u8)),
                (Type::Int | Type::Nullable(_), Some(value)) => text.push_str(itoa::Buffer::new().format(value)),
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

pub fn parsed(write: impl FnOnce(&mut String)) -> Value {
    let mut text = String::new();
    write(&mut text);
    serde_json::from_str(&text).unwrap_or(Value::String(text))
}

pub fn scalar(ty: Type, value: i64, enums: &[cmodel_model::typed::Enum]) -> Value {
    match ty {
        Type::Int => value.into(),
        Type::Bool => (value != 0).into(),
        Type::Enum(_) => ty.show(value, enums).into(),
        Type::Nullable(nullable) => {
            nullable.decode(value).map_or(Value::Null, |value| scalar(nullable.defined_type(), value, enums))
        }
    }
}
