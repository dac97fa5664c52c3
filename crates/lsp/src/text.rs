//! A document's text in two forms, and the way between their positions.
//!
//! Spans count bytes of the text as the reader tidies it, which expands tabs and drops invisible characters. The
//! protocol counts lines and UTF-16 units of the text as the editor has it. Both forms have the same lines.

use cmodel_model::source::{Sources, Span};
use cmodel_model::syntax::continues_name;
use lsp_types::{Position, Range};

/// The spaces that the reader makes of a tab in the indentation.
const TAB_WIDTH: usize = 4;

pub struct Text {
    pub typed: String,
    /// They hold the tidied text alone.
    pub sources: Sources,
    pub whole: Span,
    /// For each line: where it starts as typed, and where once tidied.
    line_starts: Vec<(usize, usize)>,
}

/// One place in a line, in each of the three measures.
#[derive(Clone, Copy)]
struct Stop {
    typed: usize,
    tidied: usize,
    column: u32,
}

fn line_starts(text: &str) -> impl Iterator<Item = usize> {
    let ends = text.match_indices(['\n', '\r']).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
    std::iter::once(0).chain(ends.map(|(at, _)| at + 1))
}

impl Text {
    pub fn new(typed: String) -> Text {
        let mut sources = Sources::default();
        // A text that the reader refuses is added all the same, and the analysis reports why.
        let _ = cmodel_model::text::add_file(&mut sources, "", typed.as_bytes());
        let whole = sources.first_text();
        let line_starts = line_starts(&typed).zip(line_starts(sources.text(whole))).collect();
        Text { typed, sources, whole, line_starts }
    }

    pub fn tidied(&self) -> &str {
        self.sources.text(self.whole)
    }

    /// The places before each character of a line, and after the last.
    fn stops(&self, line: usize) -> Vec<Stop> {
        let (typed, tidied) = self.line_starts[line];
        let mut stop = Stop { typed, tidied, column: 0 };
        let mut stops = vec![stop];
        for c in self.typed[typed..].chars().take_while(|c| !matches!(c, '\n' | '\r')) {
            let rest = &self.tidied()[stop.tidied..];
            stop.tidied += match c {
                _ if rest.starts_with(c) => c.len_utf8(),
                '\t' => rest.bytes().take(TAB_WIDTH).take_while(|&byte| byte == b' ').count(),
                _ => usize::from(c.is_whitespace() && rest.starts_with(' ')),
            };
            stop.typed += c.len_utf8();
            stop.column += c.len_utf16() as u32;
            stops.push(stop);
        }
        stops
    }

    /// A position past the end of its line, or of the text, stands for that end.
    pub fn offset(&self, position: Position) -> u32 {
        if position.line as usize >= self.line_starts.len() {
            return self.whole.end;
        }
        let stops = self.stops(position.line as usize);
        stops[stops.partition_point(|stop| stop.column <= position.character) - 1].tidied as u32
    }

    /// The lines and places at which a span starts and ends. Dropped characters on either side stay outside.
    fn ends(&self, span: Span) -> [(usize, Stop); 2] {
        let line_at = |offset: usize| self.line_starts.partition_point(|&(_, start)| start <= offset) - 1;
        let start = span.start as usize;
        let stops = self.stops(line_at(start));
        let first = stops[stops.partition_point(|stop| stop.tidied <= start) - 1];
        let end = span.end as usize;
        if end <= start {
            return [(line_at(start), first); 2];
        }
        let stops = self.stops(line_at(end));
        let last = stops[stops.partition_point(|stop| stop.tidied < end).min(stops.len() - 1)];
        [(line_at(start), first), (line_at(end), last)]
    }

    pub fn range(&self, span: Span) -> Range {
        let [start, end] = self.ends(span).map(|(line, stop)| Position::new(line as u32, stop.column));
        Range::new(start, end)
    }

    /// The typed text with `new` in the place of each span. The spans are in order, and don't overlap.
    pub fn replaced(&self, spans: &[Span], new: &str) -> String {
        let mut text = String::new();
        let mut done = 0;
        for &span in spans {
            let [(_, start), (_, end)] = self.ends(span);
            text += &self.typed[done..start.typed];
            text += new;
            done = end.typed;
        }
        text + &self.typed[done..]
    }

    /// The run of a name's characters around an offset, which may be empty.
    pub fn word_at(&self, offset: u32) -> Span {
        let (before, after) = self.tidied().split_at_checked(offset as usize).unwrap_or((self.tidied(), ""));
        let start = before.trim_end_matches(continues_name).len();
        Span::new(start, self.tidied().len() - after.trim_start_matches(continues_name).len())
    }
}
