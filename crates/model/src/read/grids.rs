//! Drawn params: `{grid: TEXT}` and `{rooms: TEXT}`.

use super::keys::{self, GridKeys, RoomKeys, Section};
use super::{Reader, drawing};
use crate::build::Scalar;
use crate::diagnostic::{Result, error};
use crate::source::Span;
use crate::text::narrow;
use crate::unroll::Value;
use crate::yaml::Node;

type Rows = Vec<Vec<drawing::Field>>;

impl Reader<'_> {
    pub(super) fn is_drawing(&self, node: &Node) -> bool {
        let mut entries = ["grid", "rooms"].into_iter().filter_map(|name| keys::entry(node, name));
        entries.any(|(key, _)| self.unroller.member(key.as_str()).is_none())
    }

    /// Cells with the same mark get the same number, from 1 in reading order.
    fn rooms(&mut self, node: &Node, replacement: Option<Rows>) -> Result<Value> {
        let keys = RoomKeys::read(node)?;
        let text = super::required(&keys.rooms, node.span, "rooms: |")?;
        let rows = match replacement {
            Some(rows) => rows,
            None => drawing::fields(self.unroller.sources, &text.key, text, &|mark| mark.chars().count() == 1)?,
        };
        if let Some(blank) = rows.iter().flatten().find(|field| field.is_blank()) {
            return Err(error(blank.span, "a cell of these rooms is blank").help("write its room's mark in every cell"));
        }
        let mut numbers = rustc_hash::FxHashMap::default();
        let mut cell = |field: drawing::Field| {
            let next = numbers.len() as i64 + 1;
            Scalar::int(*numbers.entry(field.text).or_insert(next)).into()
        };
        Ok(Value::list(rows.into_iter().map(|row| Value::list(row.into_iter().map(&mut cell).collect())).collect()))
    }

    pub(super) fn replaced_drawing(
        &mut self,
        node: &Node,
        sheets: &[(String, Span)],
        is_spreadsheet: bool,
    ) -> Result<Value> {
        let Some((key, own)) = keys::entry(node, "rooms").or(keys::entry(node, "grid")) else {
            return self.drawing(node, None);
        };
        let rows = drawing::saved_fields(self.unroller.sources, sheets, is_spreadsheet, key, own)?;
        self.drawing(node, Some(rows))
    }

    /// `replacement` takes the drawing's place. The legend stays.
    pub(super) fn drawing(&mut self, node: &Node, replacement: Option<Rows>) -> Result<Value> {
        if keys::entry(node, "rooms").is_some() {
            return self.rooms(node, replacement);
        }
        let keys = GridKeys::read(node)?;
        let text = super::required(&keys.grid, node.span, "grid: |")?;
        let mut legend = rustc_hash::FxHashMap::default();
        for (sign, value) in super::named(&keys.legend, "`sign: value`")? {
            legend.insert(sign.as_str().chars().map(narrow).collect::<String>(), self.value(value)?);
        }
        let is_sign = |sign: &str| legend.contains_key(sign) || self.unroller.member(sign).is_some();
        let rows = match replacement {
            Some(rows) => rows,
            None => drawing::fields(self.unroller.sources, &text.key, text, &is_sign)?,
        };
        let unexplained =
            |sign: &str| rows.iter().flatten().find(|field| field.text == sign && !legend.contains_key(sign));
        if let (Some(_), Some(zero)) = (unexplained("."), unexplained("0")) {
            return Err(error(zero.span, "this grid has both `.` and `0`, and both would be 0")
                .help("say what `.` stands for with a legend: `legend: {\".\": -1}`"));
        }
        let cell = |field: &drawing::Field| {
            let number = match field.text.as_str() {
                "." => Some(0),
                "#" => Some(-1),
                text => text.parse().ok(),
            };
            let plain = number.map(Scalar::int).or(self.unroller.member(&field.text));
            legend.get(&field.text).cloned().or(plain.map(Value::from)).map(drawn).ok_or_else(|| {
                error(field.span, format!("`{}` has no meaning in this grid", field.text)).help(format!(
                    "write a whole number, an enum's member, `.` or `#`, or add `legend: {{\"{}\": 1}}`",
                    field.text
                ))
            })
        };
        let row = |fields: &Vec<drawing::Field>| Ok(Value::list(fields.iter().map(cell).collect::<Result<_>>()?));
        Ok(Value::list(rows.iter().map(row).collect::<Result<_>>()?))
    }
}

fn drawn(cell: Value) -> Value {
    match cell {
        Value::Scalar(scalar) => scalar.drawn().into(),
        other => other,
    }
}
