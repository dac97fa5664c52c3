//! Whether the states that an answer gives beside its steps are the true ones.

use crate::draw::json::Shapes;
use crate::report::solution::state_json;
use cmodel_model::Puzzle;
use cmodel_model::check::Trace;
use cmodel_model::yaml::{Content, Node};
use serde_json::Value;

pub fn are_states_of(puzzle: &Puzzle, said: &[Node], trace: &Trace) -> bool {
    let shapes = Shapes::new(puzzle);
    let is_true = |(said, real): (&Node, &Vec<i64>)| says(said, &state_json(puzzle, &shapes, real));
    said.len() == trace.states.len() && said.iter().zip(&trace.states).all(is_true)
}

/// Whether some YAML has this value.
fn says(node: &Node, value: &Value) -> bool {
    match (&node.content, value) {
        (Content::Text(text, _), Value::String(string)) => **text == *string,
        (Content::Text(text, _), other) => text.eq_ignore_ascii_case(&other.to_string()),
        (Content::List(items), Value::Array(values)) => {
            items.len() == values.len() && items.iter().zip(values).all(|(item, value)| says(item, value))
        }
        (Content::Map(entries), Value::Object(values)) => {
            entries.len() == values.len()
                && entries.iter().all(|(key, item)| values.get(key.as_str()).is_some_and(|value| says(item, value)))
        }
        _ => false,
    }
}
