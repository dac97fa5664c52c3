//! The texts that were read, and positions in them.

pub use cmodel_work::Span;

/// Where a span starts. Lines and columns count from 1; columns count characters.
pub struct Place<'a> {
    pub file: &'a str,
    pub line: usize,
    pub column: usize,
    pub line_text: &'a str,
}

#[derive(Debug)]
struct File {
    name: String,
    first_line: usize,
}

/// The model file, and the data files and `-D` values that go with it.
#[derive(Debug, Default)]
pub struct Sources {
    text: String,
    line_starts: Vec<usize>,
    files: Vec<File>,
}

impl Sources {
    /// Adds a text and returns the span that covers it.
    pub fn add(&mut self, name: &str, text: &str) -> Span {
        let base = self.text.len();
        self.files.push(File { name: name.to_owned(), first_line: self.line_starts.len() });
        self.line_starts.push(base);
        self.line_starts.extend(text.match_indices('\n').map(|(at, _)| base + at + 1));
        self.text.push_str(text);
        // A NUL line keeps searches for "the next line" inside their own file.
        self.text.push_str("\n\0\n");
        Span::new(base, base + text.len())
    }

    pub fn text(&self, span: Span) -> &str {
        self.text.get(span.start as usize..span.end as usize).unwrap_or("")
    }

    /// Everything after the span.
    pub fn after(&self, span: Span) -> &str {
        self.text.get(span.end as usize..).unwrap_or("")
    }

    pub fn place(&self, span: Span) -> Place<'_> {
        let at = span.start as usize;
        let line = self.line_starts.partition_point(|&start| start <= at) - 1;
        let file = &self.files[self.files.partition_point(|file| file.first_line <= line) - 1];
        let rest = &self.text[self.line_starts[line]..];
        let line_text = rest.split('\n').next().unwrap_or("");
        let column = line_text.char_indices().take_while(|(i, _)| self.line_starts[line] + i < at).count();
        Place { file: &file.name, line: line - file.first_line + 1, column: column + 1, line_text }
    }
}
