//! A grid's layers as SVG, from the back to the front. No meaning rests on colour alone.

use super::{Scene, tint};
use crate::draw::figure::{ACCENT, FAINT, Figure, INK, text_width};
use crate::draw::grids::open_cell;
use cmodel_model::picture::{Datum, Layer, Layers, Lines};
use cmodel_model::put;

pub const SIDE: f64 = 36.0;
const DARK: &str = "#323f4b";
/// For a cell that a player has shaded.
const PLAYED_DARK: &str = "#3558a8";
/// For what the solver writes in, beside the bold givens.
const PENCIL: &str = "#3e4c59";
/// What a step follows from.
const CAUSE: &str = "#f59e0b";
const NOTE_SIZE: f64 = 14.0;

fn stroke(colour: &str, width: f64) -> String {
    format!(r#"stroke="{colour}" stroke-width="{width}" stroke-linecap="round""#)
}

struct Painter<'a> {
    scene: &'a Scene<'a>,
    layers: &'a Layers,
    figure: Figure,
}

pub fn figure(scene: &Scene, layers: &Layers) -> Figure {
    let cells = 0..layers.rows * layers.columns;
    let whole = [layers.columns, layers.rows].map(|count| SIDE * count as f64);
    let mut painter = Painter { scene, layers, figure: Figure::new(whole[0], whole[1]) };
    for at in cells.clone() {
        painter.shade(at);
        painter.cause(at);
    }
    if layers.lines.as_ref().is_some_and(|lines| lines.join_corners) && layers.rooms.is_empty() {
        painter.dots();
    } else {
        painter.rules();
    }
    for at in cells.clone() {
        painter.borders(at);
    }
    for at in cells.clone() {
        painter.cage(at);
    }
    for lines in layers.lines.iter() {
        painter.lines(lines);
    }
    for at in cells {
        painter.circle(at);
        painter.number(at);
        painter.small_numbers(at);
        painter.hint(at);
    }
    painter.with_notes()
}

impl Painter<'_> {
    /// A point of a cell, given in fractions of its side.
    fn point(&self, at: usize, [right, down]: [f64; 2]) -> [f64; 2] {
        [SIDE * ((at % self.layers.columns) as f64 + right), SIDE * ((at / self.layers.columns) as f64 + down)]
    }

    fn frame(&self, at: usize, inset: f64) -> [f64; 4] {
        let [x, y] = self.point(at, [0.0, 0.0]);
        [x + inset, y + inset, SIDE - 2.0 * inset, SIDE - 2.0 * inset]
    }

    /// The cell so many rows down and columns to the right, if there is one.
    fn beside(&self, at: usize, [down, right]: [isize; 2]) -> Option<usize> {
        let Layers { rows, columns, .. } = *self.layers;
        let row = (at / columns).checked_add_signed(down).filter(|&row| row < rows)?;
        Some(row * columns + (at % columns).checked_add_signed(right).filter(|&column| column < columns)?)
    }

    fn fill(&self, at: usize) -> Option<&'static str> {
        let value = self.scene.value(&self.layers.shade, at).filter(|&value| value != 0)?;
        let dark = if self.is_entry(&self.layers.shade, at) { PLAYED_DARK } else { DARK };
        Some(if self.scene.is_dark(&self.layers.shade, at) { dark } else { tint(value) })
    }

    fn is_entry(&self, layer: &Layer, at: usize) -> bool {
        self.scene.is_played && super::datum(layer, at).is_some_and(|datum| !datum.is_given)
    }

    fn pen(&self, layer: &Layer, at: usize, usual: &'static str) -> &'static str {
        if self.is_entry(layer, at) { ACCENT } else { usual }
    }

    fn ink(&self, at: usize, usual: &'static str) -> &'static str {
        match self.scene.value(&self.layers.circles, at) {
            Some(1) => usual,
            Some(2..) => "#fff",
            _ if self.scene.is_dark(&self.layers.shade, at) => "#fff",
            _ => usual,
        }
    }

    fn shade(&mut self, at: usize) {
        if let Some(fill) = self.fill(at) {
            self.figure.rectangle(self.frame(at, 0.0), &format!(r#"fill="{fill}""#));
        }
    }

    fn dots(&mut self) {
        for row in 0..=self.layers.rows {
            for column in 0..=self.layers.columns {
                self.figure.disc([SIDE * column as f64, SIDE * row as f64], 2.2, INK);
            }
        }
    }

    fn rules(&mut self) {
        let width = self.figure.width;
        let height = self.figure.height;
        let thin = stroke(FAINT, 0.8);
        for y in (1..self.layers.rows).map(|row| SIDE * row as f64) {
            self.figure.line([0.0, y], [width, y], &thin);
        }
        for x in (1..self.layers.columns).map(|column| SIDE * column as f64) {
            self.figure.line([x, 0.0], [x, height], &thin);
        }
        self.figure.rectangle([0.0, 0.0, width, height], &format!(r#"fill="none" {}"#, stroke(INK, 2.5)));
    }

    fn borders(&mut self, at: usize) {
        for (step, from) in [([0, 1], [1.0, 0.0]), ([1, 0], [0.0, 1.0])] {
            if self.beside(at, step).is_some_and(|next| self.scene.differ(&self.layers.rooms, at, next)) {
                self.figure.line(self.point(at, from), self.point(at, [1.0, 1.0]), &stroke(INK, 2.5));
            }
        }
    }

    /// Each side of the outline stops short of a corner, runs on into the next cell, or turns around an inner corner.
    fn cage(&mut self, at: usize) {
        const INSET: f64 = 0.09;
        let Some(cage) = self.scene.value(&self.layers.cages, at).filter(|&cage| cage != 0) else { return };
        let is_inside =
            |step| self.beside(at, step).is_some_and(|next| self.scene.value(&self.layers.cages, next) == Some(cage));
        let mut sides = Vec::new();
        for [down, right] in [[-1, 0], [1, 0], [0, -1], [0, 1]].into_iter().filter(|&side| !is_inside(side)) {
            sides.push([[right, down], [-right, -down]].map(|along| {
                let reach = match (is_inside(along), is_inside([down + along[0], right + along[1]])) {
                    (false, _) => 0.5 - INSET,
                    (true, false) => 0.5,
                    (true, true) => 0.5 + INSET,
                };
                let offset = |out: isize, along: isize| 0.5 + (0.5 - INSET) * out as f64 + reach * along as f64;
                self.point(at, [offset(right, along[1]), offset(down, along[0])])
            }));
        }
        for [from, to] in sides {
            self.figure.line(from, to, &format!(r#"stroke="{INK}" stroke-width="0.8" stroke-dasharray="2.5 2""#));
        }
    }

    fn lines(&mut self, lines: &Lines) {
        let (offset, points) =
            if lines.join_corners { (0.0, self.layers.columns + 1) } else { (0.5, self.layers.columns) };
        let is_partial = self.scene.has_open(&lines.across) || self.scene.has_open(&lines.down);
        for (layer, width, step) in [(&lines.across, points - 1, [SIDE, 0.0]), (&lines.down, points, [0.0, SIDE])] {
            for at in 0..layer.len() {
                let from = [at % width, at / width].map(|index| SIDE * (index as f64 + offset));
                self.edge(layer, at, [from, [from[0] + step[0], from[1] + step[1]]], is_partial);
            }
        }
    }

    fn edge(&mut self, layer: &Layer, at: usize, [from, to]: [[f64; 2]; 2], is_partial: bool) {
        let middle = [0, 1].map(|axis| (from[axis] + to[axis]) / 2.0);
        if self.scene.is_cited(layer, at) {
            self.figure.line(from, to, &format!(r#"{} stroke-opacity="0.4""#, stroke(CAUSE, 10.0)));
        }
        let is_marked = self.scene.is_marked(layer, at);
        let colour = if is_marked { ACCENT } else { self.pen(layer, at, INK) };
        match self.scene.value(layer, at) {
            Some(1) => self.figure.line(from, to, &stroke(colour, 3.0)),
            Some(2..) => {
                for side in [-0.1, 0.1] {
                    let shifted = |[x, y]: [f64; 2]| [x + side * (to[1] - from[1]), y + side * (to[0] - from[0])];
                    self.figure.line(shifted(from), shifted(to), &stroke(colour, 2.2));
                }
            }
            Some(_) if is_partial || is_marked => self.figure.label(middle, 12.0, colour, "×"),
            _ => {
                if let Some(share) = self.share(self.scene.open(layer, at)) {
                    self.figure.line(
                        from,
                        to,
                        &format!(r#"{} stroke-opacity="{:.2}""#, stroke(ACCENT, 3.0), 0.6 * share),
                    );
                }
            }
        }
        if is_marked {
            self.ring(middle, 8.0, "none", ACCENT);
        }
    }

    fn ring(&mut self, [x, y]: [f64; 2], radius: f64, fill: &str, colour: &str) {
        put!(
            self.figure.body,
            r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{fill}" {}/>"#,
            stroke(colour, 1.8)
        );
    }

    fn circle(&mut self, at: usize) {
        if let Some(kind @ 1..) = self.scene.value(&self.layers.circles, at) {
            let pen = self.pen(&self.layers.circles, at, INK);
            self.ring(self.point(at, [0.5, 0.5]), 0.36 * SIDE, if kind == 1 { "#fff" } else { pen }, pen);
        }
    }

    fn number(&mut self, at: usize) {
        let Some((datum, word)) = self.scene.number(self.layers, at) else { return };
        let size = (0.85 * SIDE / text_width(&word, 1.0)).min(19.0);
        self.figure.body += if datum.is_given { r#"<g font-weight="bold">"# } else { "<g>" };
        self.figure.label(
            self.point(at, [0.5, 0.5]),
            size,
            self.ink(at, if datum.is_given { INK } else { self.pen(&self.layers.numbers, at, PENCIL) }),
            &word,
        );
        self.figure.body += "</g>";
    }

    fn small_numbers(&mut self, at: usize) {
        let ink = self.ink(at, INK);
        if let Some(word) = self.scene.unless_zero(&self.layers.corners, at) {
            let [x, y] = self.point(at, [0.05, 0.05]);
            let width = text_width(&word, 9.0) + 3.0;
            self.figure.rectangle([x, y, width, 10.0], &format!(r#"fill="{}""#, self.fill(at).unwrap_or("#fff")));
            self.figure.label([x + width / 2.0, y + 5.0], 9.0, ink, &word);
        }
        for (layer, place) in [(&self.layers.sums_across, [0.72, 0.28]), (&self.layers.sums_down, [0.28, 0.74])] {
            if let Some(word) = self.scene.unless_zero(layer, at) {
                self.figure.line(self.point(at, [0.0, 0.0]), self.point(at, [1.0, 1.0]), &stroke(ink, 0.8));
                self.figure.label(self.point(at, place), 12.0, ink, &word);
            }
        }
    }

    fn share(&self, open: Option<Datum>) -> Option<f64> {
        self.scene.shares.get(&open?.expr).copied()
    }

    fn cause(&mut self, at: usize) {
        let Layers { numbers, shade, circles, .. } = self.layers;
        if [numbers, shade, circles].iter().any(|layer| self.scene.is_cited(layer, at)) {
            self.figure.rectangle(self.frame(at, 0.0), &format!(r#"fill="{CAUSE}" fill-opacity="0.3""#));
        }
    }

    fn hint(&mut self, at: usize) {
        let Layers { numbers, shade, circles, rooms, .. } = self.layers;
        let layers = [numbers, shade, circles, rooms];
        if layers.iter().any(|layer| self.scene.is_marked(layer, at)) {
            self.figure.rectangle(self.frame(at, 2.0), &format!(r#"fill="none" {}"#, stroke(ACCENT, 3.0)));
        }
        let is_free = self.scene.number(self.layers, at).is_none();
        if let Some(open) = layers.iter().find_map(|layer| self.scene.open(layer, at)).filter(|_| is_free) {
            let frame = self.frame(at, 0.0);
            let share = self.share(Some(open));
            open_cell(&mut self.figure, frame, share);
        }
    }

    fn with_notes(self) -> Figure {
        let words = |notes: &[Vec<Datum>]| -> Vec<Vec<String>> {
            notes.iter().map(|note| note.iter().rev().filter_map(|&datum| self.scene.word(datum)).collect()).collect()
        };
        let beside = words(&self.layers.row_notes);
        let above = words(&self.layers.column_notes);
        let pitch = beside.iter().flatten().map(|word| text_width(word, NOTE_SIZE) + 6.0).fold(18.0, f64::max);
        let margin = |notes: &[Vec<String>], pitch: f64| {
            notes.iter().map(|note| pitch * note.len() as f64 + 4.0).fold(0.0, f64::max)
        };
        let left = margin(&beside, pitch);
        let top = margin(&above, 18.0);
        let mut all = Figure::default();
        all.place(&self.figure, [left, top]);
        for (row, note) in (0..).zip(&beside) {
            for (out, word) in (0..).zip(note) {
                all.label(
                    [left - 4.0 - pitch * (f64::from(out) + 0.5), top + SIDE * (f64::from(row) + 0.5)],
                    NOTE_SIZE,
                    INK,
                    word,
                );
            }
        }
        for (column, note) in (0..).zip(&above) {
            for (out, word) in (0..).zip(note) {
                all.label(
                    [left + SIDE * (f64::from(column) + 0.5), top - 13.0 - 18.0 * f64::from(out)],
                    NOTE_SIZE,
                    INK,
                    word,
                );
            }
        }
        all
    }
}
