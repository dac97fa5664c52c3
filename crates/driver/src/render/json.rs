//! Solutions as JSON. The punctuation between the values is prepared once, so a long listing costs little.

use super::plan::{banks, is_boat_left};
use crate::solving::{Found, Outcome, Status};
use cmodel_model::check::Trace;
use cmodel_model::typed::{Body, Item, Layout, Shorthand, Step, Type};
use cmodel_model::{Puzzle, put};
use serde::Serialize;
use serde_json::ser::Formatter;
use serde_json::{Serializer, Value, json};
use std::io::{self, Write};

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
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

pub struct Shapes<'a> {
    puzzle: &'a Puzzle,
    /// A model's shown values, or a plan's state.
    main: Shape,
    /// Each with its quoted name.
    actions: Vec<(String, Shape)>,
    /// Quoted, for each enum.
    members: Vec<Vec<String>>,
}

impl<'a> Shapes<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Self {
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
        Shapes { puzzle, main, actions, members }
    }

    fn fill(&self, shape: &Shape, values: impl IntoIterator<Item = Option<i64>>, text: &mut String) {
        for ((before, ty), value) in shape.gaps.iter().zip(values) {
            text.push_str(before);
            match (ty, value) {
                (_, None) => text.push_str("null"),
                (Type::Int, Some(digit @ 0..10)) => text.push(char::from(b'0' + digit as u8)),
                (Type::Int, Some(value)) => text.push_str(itoa::Buffer::new().format(value)),
                (Type::Bool, Some(value)) => text.push_str(if value == 0 { "false" } else { "true" }),
                (Type::Enum(id), Some(value)) => text.push_str(&self.members[*id as usize][value as usize - 1]),
            }
        }
        text.push_str(&shape.tail);
    }

    fn write_state(&self, state: &[i64], text: &mut String) {
        let Shorthand::River(river) = &self.puzzle.shorthand else {
            return self.fill(&self.main, state.iter().copied().map(Some), text);
        };
        // A bank has the shape of a crew.
        for (lead, heads) in [r#"{"left": "#, r#", "right": "#].into_iter().zip(banks(river, state)) {
            text.push_str(lead);
            self.fill(&self.actions[0].1, heads.into_iter().map(Some), text);
        }
        put!(text, r#", "boat": "{}"}}"#, if is_boat_left(state) { "left" } else { "right" });
    }

    fn write_step(&self, step: &Step, text: &mut String) {
        let (name, choices) = &self.actions[step.action];
        put!(text, r#"{{"name": {name}, "with": "#);
        self.fill(choices, step.choices.iter().copied().map(Some), text);
        text.push('}');
    }

    fn write_plan(&self, Trace { states, steps, cost }: &Trace, text: &mut String) {
        for (at, state) in states.iter().enumerate() {
            text.push_str(if at == 0 { r#"{"states": ["# } else { ", " });
            self.write_state(state, text);
        }
        text.push_str(r#"], "actions": ["#);
        for (at, step) in steps.iter().enumerate() {
            text.push_str(if at == 0 { "" } else { ", " });
            self.write_step(step, text);
        }
        put!(text, r#"], "cost": {cost}}}"#);
    }

    pub fn write(&self, solution: Found, text: &mut String) {
        match solution {
            Found::Values(values, _) => self.fill(&self.main, values.iter().copied().map(Some), text),
            Found::Plan(trace) => self.write_plan(trace, text),
        }
    }

    pub fn solution(&self, solution: Found) -> Value {
        parsed(|text| self.write(solution, text))
    }

    /// A model's solution, with `null` for the values that are not given.
    pub fn partial(&self, values: impl IntoIterator<Item = Option<i64>>) -> Value {
        parsed(|text| self.fill(&self.main, values, text))
    }

    pub fn state(&self, state: &[i64]) -> Value {
        parsed(|text| self.write_state(state, text))
    }

    pub fn step(&self, step: &Step) -> Value {
        parsed(|text| self.write_step(step, text))
    }
}

fn parsed(write: impl FnOnce(&mut String)) -> Value {
    let mut text = String::new();
    write(&mut text);
    serde_json::from_str(&text).unwrap_or(Value::String(text))
}

/// All that `solve` says beside the solutions.
pub fn summary(outcome: &Outcome, status: Status) -> Value {
    let status = match status {
        Status::Solved => "solved",
        Status::Optimal => "optimal",
        Status::Unsatisfiable => "unsatisfiable",
        Status::NoneWithinBound => "none_within_bound",
        Status::Unknown => "unknown",
    };
    match outcome.objective {
        Some(objective) => json!({"status": status, "objective": objective, "complete": outcome.complete}),
        None => json!({"status": status, "complete": outcome.complete}),
    }
}

struct Spaced;

impl Formatter for Spaced {
    fn begin_array_value<W: ?Sized + Write>(&mut self, writer: &mut W, is_first: bool) -> io::Result<()> {
        writer.write_all(if is_first { b"" } else { b", " })
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, writer: &mut W, is_first: bool) -> io::Result<()> {
        self.begin_array_value(writer, is_first)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(b": ")
    }
}

/// On one line, with a space after each comma and colon.
pub fn line(value: &Value) -> String {
    let mut bytes = Vec::new();
    value.serialize(&mut Serializer::with_formatter(&mut bytes, Spaced)).expect("a value can be written to memory");
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

pub fn scalar(ty: Type, value: i64, enums: &[cmodel_model::typed::Enum]) -> Value {
    match ty {
        Type::Int => value.into(),
        Type::Bool => (value != 0).into(),
        Type::Enum(_) => ty.show(value, enums).into(),
    }
}
