//! The texts that were read, and positions in them.

pub use cmodel_work::Span;

/// Follows each text. Its NUL line keeps searches for "the next line" inside their own file.
const SEPARATOR: &str = "\n\0\n";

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
    /// For a workbook's sheet as text: the workbook's name, and the sheet's.
    sheet: Option<(String, String)>,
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
        self.files.push(File { name: name.to_owned(), first_line: self.line_starts.len(), sheet: None });
        self.line_starts.push(base);
        self.line_starts.extend(text.match_indices('\n').map(|(at, _)| base + at + 1));
        self.text.push_str(text);
        self.text.push_str(SEPARATOR);
        Span::new(base, base + text.len())
    }

    /// The same for a workbook's sheet, with a line for each row and commas between the cells.
    pub fn add_sheet(&mut self, title: &str, [workbook, sheet]: [&str; 2], text: &str) -> Span {
        let span = self.add(title, text);
        if let Some(file) = self.files.last_mut() {
            file.sheet = Some((workbook.to_owned(), sheet.to_owned()));
        }
        span
    }

    /// Counted through all the texts, from 0.
    fn line_at(&self, offset: u32) -> usize {
        self.line_starts.partition_point(|&start| start <= offset as usize) - 1
    }

    fn file_at(&self, offset: u32) -> &File {
        let line = self.line_at(offset);
        &self.files[self.files.partition_point(|file| file.first_line <= line) - 1]
    }

    /// The span of the first text that was added.
    pub fn first_text(&self) -> Span {
        let next = self.files.get(1).map_or(self.text.len(), |file| self.line_starts[file.first_line]);
        Span::new(0, next.saturating_sub(SEPARATOR.len()))
    }

    pub fn text(&self, span: Span) -> &str {
        self.text.get(span.start as usize..span.end as usize).unwrap_or("")
    }

    /// Everything after the span.
    pub fn after(&self, span: Span) -> &str {
        self.text.get(span.end as usize..).unwrap_or("")
    }

    pub fn share_a_line(&self, a: u32, b: u32) -> bool {
        self.line_at(a) == self.line_at(b)
    }

    pub fn place(&self, span: Span) -> Place<'_> {
        let at = span.start as usize;
        let line = self.line_at(span.start);
        let file = self.file_at(span.start);
        let rest = &self.text[self.line_starts[line]..];
        let line_text = rest.split('\n').next().unwrap_or("");
        let column = line_text.char_indices().take_while(|(i, _)| self.line_starts[line] + i < at).count();
        Place { file: &file.name, line: line - file.first_line + 1, column: column + 1, line_text }
    }
}

/// Where a cell is, as a spreadsheet's user would say it.
pub struct Reference<'a> {
    pub file: &'a str,
    /// `None` for a file of text.
    pub sheet: Option<&'a str>,
    pub row: usize,
    /// Such as `AB`. Only in a workbook.
    pub column: Option<String>,
}

impl<'a> Reference<'a> {
    pub fn to(sources: &'a Sources, start: u32) -> Self {
        let place = sources.place(Span { start, end: start });
        let Some((file, sheet)) = &sources.file_at(start).sheet else {
            return Reference { file: place.file, sheet: None, row: place.line, column: None };
        };
        let before: String = place.line_text.chars().take(place.column - 1).collect();
        let mut number = 1 + before.split('"').step_by(2).map(|unquoted| unquoted.matches(',').count()).sum::<usize>();
        let mut letters = String::new();
        while number > 0 {
            letters.insert(0, char::from(b'A' + ((number - 1) % 26) as u8));
            number = (number - 1) / 26;
        }
        Reference { file, sheet: Some(sheet), row: place.line, column: Some(letters) }
    }
}
