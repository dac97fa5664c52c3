//! Error messages: the place, the line itself, and what to write instead.

use crate::source::{Sources, Span};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use cmodel_work::{Message, Wording};

pub type Result<T> = std::result::Result<T, Box<Diagnostic>>;

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub span: Span,
    pub message: String,
    pub note: Option<String>,
    pub help: Option<Message>,
    pub severity: Severity,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Severity {
    Error,
    /// The file has a meaning, but probably not the one that its writer intended.
    Warning,
    /// Follows from an error that has been reported, so it is not shown.
    Echo,
    /// Nothing more can be read: a limit was passed.
    Fatal,
}

pub fn error(span: Span, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic { span, message: message.into(), note: None, help: None, severity: Severity::Error })
}

pub fn warning(span: Span, message: impl Into<String>) -> Box<Diagnostic> {
    error(span, message).severity(Severity::Warning)
}

/// The refusal of something that is past a stated limit.
pub fn past_limit(span: Span, limit: usize, what: &str) -> Box<Diagnostic> {
    error(span, format!("this is past the limit of {} {what}", crate::limits::grouped(limit)))
        .help("make the model smaller; docs/limits.md lists the limits")
        .severity(Severity::Fatal)
}

impl Diagnostic {
    pub fn help(mut self: Box<Self>, help: impl Into<Message>) -> Box<Self> {
        self.help = Some(help.into());
        self
    }

    pub fn severity(mut self: Box<Self>, severity: Severity) -> Box<Self> {
        self.severity = severity;
        self
    }

    /// Suggests the known word nearest to `word`, or lists them if none is near.
    pub fn suggest<'a>(self: Box<Self>, word: &str, known: impl IntoIterator<Item = &'a str>) -> Box<Self> {
        let known: Vec<&str> = known.into_iter().collect();
        match nearest(word, &known) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None if known.is_empty() || known.len() > 30 => self,
            None => self.help(format!("write one of: {}", known.join(", "))),
        }
    }

    /// Keeps its help unless a known word is near.
    pub fn suggest_if_near<'a>(self: Box<Self>, word: &str, known: impl IntoIterator<Item = &'a str>) -> Box<Self> {
        match nearest(word, &known.into_iter().collect::<Vec<_>>()) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None => self,
        }
    }

    /// The first line is `FILE:LINE:COLUMN: ...`, which editors and scripts read.
    pub fn render(&self, sources: &Sources, wording: Wording) -> String {
        let place = sources.place(self.span);
        let label = if self.severity == Severity::Warning { "warning" } else { "error" };
        let heading = printable(&format!("{}:{}:{}: {label}: {}", place.file, place.line, place.column, self.message));
        let line = printable(place.line_text);
        let byte_at = |column: usize| line.char_indices().nth(column).map_or(line.len(), |(at, _)| at);
        let marked = byte_at(place.column - 1)..byte_at(place.column - 1 + sources.text(self.span).chars().count());
        let snippet = Snippet::source(&line).line_start(place.line).annotation(AnnotationKind::Primary.span(marked));
        let remark = |level: Level<'static>, text: &Option<String>| Some(level.message(printable(text.as_ref()?)));
        let cell = crate::source::Reference::to(sources, self.span.start);
        let sheet = cell.sheet.map_or(String::new(), |sheet| format!(" of the sheet {sheet}"));
        let cell = cell.column.map(|column| format!("this is cell {column}{}{sheet}", cell.row));
        let details = Group::with_level(Level::ERROR)
            .elements((!line.trim().is_empty()).then_some(snippet))
            .elements(remark(Level::NOTE, &cell))
            .elements(remark(Level::NOTE, &self.note))
            .elements(remark(Level::HELP, &self.help.as_ref().map(|help| help.words(wording))));
        let details = Renderer::plain().render(&[details]);
        // The renderer sets its parts off with empty rows, which would double the height of a list of errors.
        let rows = details.lines().filter(|row| !matches!(row.trim(), "" | "|"));
        rows.fold(heading + "\n", |text, row| text + " " + row + "\n")
    }
}

fn nearest<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    let word: String = word.chars().take(64).flat_map(char::to_lowercase).collect();
    let distance = |other: &str| strsim::osa_distance(&word, &other.to_lowercase());
    let (distance, best) = known.iter().filter(|k| k.len() < 256).map(|&other| (distance(other), other)).min()?;
    (distance <= word.chars().count().div_ceil(3) && distance < word.chars().count()).then_some(best)
}

/// Whether a terminal may act on a character rather than show it.
pub fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
}

/// Users' text as it may go to a terminal or a one-line comment: control characters lose their power.
pub fn printable(text: &str) -> String {
    printable_lines(&text.replace(['\t', '\n'], " "))
}

/// The same, for output in which tabs and line feeds have a meaning and so stay.
pub fn printable_lines(text: &str) -> String {
    text.replace(|c| is_control(c) && !matches!(c, '\t' | '\n'), "\u{fffd}")
}

/// `1 row`, `2 rows`.
pub fn plural(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
