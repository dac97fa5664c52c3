//! Pictures. Each is put together from figures, which know their size.

use cmodel_model::diagnostic::printable;
use cmodel_model::{Puzzle, put};
use unicode_width::UnicodeWidthStr;

pub const INK: &str = "#1f2933";
pub const FAINT: &str = "#9aa5b1";
pub const ACCENT: &str = "#1d4ed8";
/// Around a document.
pub const MARGIN: f64 = 16.0;
/// Dark enough for white text.
pub const PALETTE: [&str; 6] = ["#b91c1c", "#15803d", "#0e7490", "#b45309", "#7e22ce", "#1d4ed8"];

#[derive(Default)]
pub struct Figure {
    pub width: f64,
    pub height: f64,
    pub body: String,
}

pub fn escaped(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// Roughly, since the font is the viewer's.
pub fn text_width(text: &str, size: f64) -> f64 {
    text.width() as f64 * size * 0.58
}

impl Figure {
    pub fn new(width: f64, height: f64) -> Figure {
        Figure { width, height, body: String::new() }
    }

    pub fn caption(text: &str) -> Figure {
        let mut figure = Figure::new(text_width(text, 14.0), 18.0);
        put!(figure.body, r#"<text y="14" font-size="14" fill="{INK}">{}</text>"#, escaped(text));
        figure
    }

    /// Captions under each other, broken between words to about this width.
    pub fn paragraph(text: &str, width: f64) -> Figure {
        let mut lines = Vec::<String>::new();
        for word in text.split_whitespace() {
            match lines.last_mut().filter(|line| text_width(line, 14.0) + text_width(word, 14.0) < width) {
                Some(line) => *line += &format!(" {word}"),
                None => lines.push(word.to_owned()),
            }
        }
        Figure::tiled(&Vec::from_iter(lines.iter().map(|line| Figure::caption(line))), 1, 0.0)
    }

    /// Centred on the point.
    pub fn label(&mut self, [x, y]: [f64; 2], size: f64, colour: &str, text: &str) {
        put!(
            self.body,
            r#"<text x="{x:.1}" y="{:.1}" font-size="{size:.0}" fill="{colour}" text-anchor="middle">{}</text>"#,
            y + 0.35 * size,
            escaped(text)
        );
    }

    pub fn rectangle(&mut self, [x, y, width, height]: [f64; 4], attributes: &str) {
        put!(self.body, r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" {attributes}/>"#);
    }

    pub fn line(&mut self, [x1, y1]: [f64; 2], [x2, y2]: [f64; 2], attributes: &str) {
        put!(self.body, r#"<path d="M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}" {attributes}/>"#);
    }

    pub fn disc(&mut self, [x, y]: [f64; 2], radius: f64, colour: &str) {
        put!(self.body, r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{colour}"/>"#);
    }

    pub fn place(&mut self, part: &Figure, [x, y]: [f64; 2]) {
        put!(self.body, "\n<g transform=\"translate({x:.1} {y:.1})\">{}</g>", part.body);
        self.width = self.width.max(x + part.width);
        self.height = self.height.max(y + part.height);
    }

    /// In rows of so many.
    pub fn tiled(parts: &[Figure], columns: usize, gap: f64) -> Figure {
        let mut all = Figure::default();
        let pitch = parts.iter().map(|part| part.width).fold(0.0, f64::max) + gap;
        for (number, row) in parts.chunks(columns.max(1)).enumerate() {
            let top = if number == 0 { 0.0 } else { all.height + gap };
            for (part, column) in row.iter().zip(0..) {
                all.place(part, [f64::from(column) * pitch, top]);
            }
        }
        all
    }

    pub fn stacked(parts: &[Figure]) -> Figure {
        Figure::tiled(parts, 1, 10.0)
    }

    pub fn size_of_document(&self) -> [f64; 2] {
        [self.width, self.height].map(|length| (length + 2.0 * MARGIN).ceil())
    }

    pub fn document(&self, puzzle: &Puzzle) -> String {
        let [width, height] = self.size_of_document();
        let title = escaped(puzzle.name.as_deref().unwrap_or("cmodel"));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"-{MARGIN} -{MARGIN} {width} {height}\" font-family=\"sans-serif\" role=\"img\">\n\
             <title>{title}</title>\n<rect x=\"-{MARGIN}\" y=\"-{MARGIN}\" width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>{}\n</svg>\n",
            self.body
        )
    }
}

/// Solutions side by side, in about a square.
pub fn gallery(figures: &[Figure]) -> Figure {
    let shape = figures.first().map_or(1.0, |first| (first.height + 1.0) / (first.width + 1.0));
    Figure::tiled(figures, (figures.len() as f64 * shape).sqrt().ceil() as usize, 28.0)
}
