//! JSON as every part of cmodel writes it.

use crate::diagnostic::is_control;
use serde::Serialize;
use serde_json::Serializer;
use serde_json::ser::Formatter;
use std::io::{self, Write};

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

    /// JSON itself escapes only the controls below the space, but a terminal acts on others too.
    fn write_string_fragment<W: ?Sized + Write>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()> {
        let mut done = 0;
        for (at, control) in fragment.char_indices().filter(|&(_, c)| is_control(c)) {
            write!(writer, "{}\\u{:04x}", &fragment[done..at], u32::from(control))?;
            done = at + control.len_utf8();
        }
        writer.write_all(&fragment.as_bytes()[done..])
    }
}

/// On one line, with a space after each comma and colon.
pub fn line(value: &(impl Serialize + ?Sized)) -> String {
    let mut bytes = Vec::new();
    value.serialize(&mut Serializer::with_formatter(&mut bytes, Spaced)).expect("a value can be written to memory");
    String::from_utf8(bytes).expect("JSON is UTF-8")
}
