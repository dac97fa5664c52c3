//! A file's `setter`: a second model, each of whose solutions gives new values for some of the file's params.

use crate::clues::lines_of;
use crate::expr::Expr;
use crate::source::{Sources, Span};
use crate::typed::{Enum, Layout, Model, Type};
use crate::yaml::edit::{Edit, Slot, Template};
use crate::yaml::{Content, Node, Style};
use std::ops::Range;

/// The warning where `-D` gives a value to a param of the setter.
pub const FOR_THE_SETTER: &str = "this value goes to the file's `setter`, and does not change its puzzle";

/// The marks of rooms, where there are no more rooms than these.
const ROOM_MARKS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

#[derive(Debug)]
pub struct Setter {
    pub model: Model,
    /// The positions of the constraints that make its `pattern` symmetric. `None` if it has no pattern.
    pub symmetry: Option<Range<usize>>,
    pub params: Vec<SetParam>,
    pub template: Template,
}

#[derive(Debug)]
pub struct SetParam {
    pub layout: Layout,
    /// The scalars of the layout, in order.
    pub cells: Vec<Expr>,
    /// For each cell, what stands there once its clue is dropped. Empty if none can be.
    pub plainer: Vec<Expr>,
    pub form: Form,
    pub slot: Slot,
}

/// How a param is written in the file.
#[derive(Debug)]
pub enum Form {
    /// With the values that have signs of their own.
    Grid(Vec<(String, i64)>),
    Rooms,
    /// With the value that is left out of them, if there is one.
    Lists(Option<i64>),
}

/// For each param that is set, the value of each of its cells.
pub type Drawing = Vec<Vec<i64>>;

impl Setter {
    /// The file with these values in it. `None` if its layout does not allow that.
    pub fn file_with(&self, drawing: &Drawing, sources: &Sources, enums: &[Enum]) -> Option<String> {
        let edits = self.params.iter().zip(drawing).map(|(param, values)| param.edit(values, enums));
        self.template.filled(sources, edits)
    }
}

impl SetParam {
    fn edit(&self, values: &[i64], enums: &[Enum]) -> Edit {
        let signs = match &self.form {
            Form::Grid(legend) => {
                let sign = |(&value, ty): (&i64, Type)| match legend.iter().find(|entry| entry.1 == value) {
                    Some((sign, _)) => sign.clone(),
                    None if ty == Type::Bool => value.to_string(),
                    None => ty.show(value, enums),
                };
                values.iter().zip(self.layout.types()).map(sign).collect()
            }
            Form::Rooms => room_marks(values),
            Form::Lists(without) => {
                let list = nested(&self.layout, &mut values.iter().copied(), *without, enums);
                return self.slot.value(&list);
            }
        };
        let rows = if let Layout::List(_, rows) = &self.layout { rows.len() } else { 1 };
        self.slot.drawing(&lines_of(&signs, values.len() / rows))
    }
}

fn room_marks(rooms: &[i64]) -> Vec<String> {
    let mut in_order = Vec::new();
    let mut ranks = Vec::new();
    for room in rooms {
        if !in_order.contains(room) {
            in_order.push(*room);
        }
        ranks.extend(in_order.iter().position(|known| known == room));
    }
    let has_letters = in_order.len() <= ROOM_MARKS.len();
    let mark = |rank: usize| if has_letters { ROOM_MARKS[rank..=rank].to_owned() } else { (rank + 1).to_string() };
    ranks.into_iter().map(mark).collect()
}

/// The next values, in the shape of the layout.
fn nested(layout: &Layout, values: &mut dyn Iterator<Item = i64>, without: Option<i64>, enums: &[Enum]) -> Node {
    let content = match layout {
        Layout::Scalar(ty) => Content::Text(ty.show(values.next().unwrap_or_default(), enums).into(), Style::Plain),
        Layout::List(_, items) => {
            let mut nodes = Vec::new();
            for item in items {
                let node = nested(item, values, without, enums);
                let is_left_out = without.is_some_and(|value| node.as_str() == value.to_string());
                nodes.extend((!is_left_out).then_some(node));
            }
            Content::List(nodes.into())
        }
    };
    Node { content, span: Span::START }
}
