//! A grid's layers in box-drawing characters.
//!
//! The canvas has a place for each cell, each edge and each corner: cell (r, c) is at (2r + 1, 2c + 1). Rows and
//! columns of edges that have nothing of their own to show are left out.

use super::{Scene, datum};
use crate::draw::text::{BOLD, Cell, DIM, Style, plain};
use cmodel_model::picture::{Datum, Layer, Layers, Lines};
use unicode_width::UnicodeWidthStr;

const UP: usize = 1;
const DOWN: usize = 2;
const LEFT: usize = 4;
const RIGHT: usize = 8;
/// For each set of directions.
const JOINTS: [char; 16] = [' ', '╵', '╷', '│', '╴', '┘', '┐', '┤', '╶', '└', '┌', '├', '─', '┴', '┬', '┼'];

#[derive(Clone, Default)]
struct Place {
    /// The directions in which strokes leave it.
    arms: usize,
    /// Those of them that are double.
    doubles: usize,
    word: Option<Cell>,
}

impl Place {
    /// What fills it on the side in this direction.
    fn padding(&self, direction: usize, width: usize) -> String {
        let fill = if self.arms & direction == 0 {
            " "
        } else if self.doubles & direction != 0 {
            "═"
        } else {
            "─"
        };
        fill.repeat(width)
    }

    fn text(&self, width: usize, style: Style) -> String {
        let joint = match self.doubles {
            doubles if doubles == LEFT | RIGHT => '═',
            doubles if doubles == UP | DOWN => '║',
            _ => JOINTS[self.arms],
        };
        let (word, attributes) = self.word.clone().unwrap_or((joint.to_string(), ""));
        let spare = width.saturating_sub(word.width());
        let before = spare.div_ceil(2);
        self.padding(LEFT, before) + &style.paint(&word, attributes) + &self.padding(RIGHT, spare - before)
    }
}

struct Canvas(Vec<Vec<Place>>);

impl Canvas {
    /// Joins the two places on either side of this one: left and right on axis 0, above and below on axis 1.
    fn stroke(&mut self, [row, column]: [usize; 2], axis: usize, is_double: bool) {
        let ends = match axis {
            0 => [(row, column - 1, RIGHT), (row, column, LEFT | RIGHT), (row, column + 1, LEFT)],
            _ => [(row - 1, column, DOWN), (row, column, UP | DOWN), (row + 1, column, UP)],
        };
        for (row, column, arms) in ends {
            self.0[row][column].arms |= arms;
            self.0[row][column].doubles |= if is_double { arms } else { 0 };
        }
    }

    fn borders(&mut self, scene: &Scene, &Layers { rows, columns, ref rooms, .. }: &Layers) {
        for row in 0..=rows {
            for column in 0..=columns {
                let at = row * columns + column;
                if column < columns && (row == 0 || row == rows || scene.differ(rooms, at - columns, at)) {
                    self.stroke([2 * row, 2 * column + 1], 0, false);
                }
                if row < rows && (column == 0 || column == columns || scene.differ(rooms, at - 1, at)) {
                    self.stroke([2 * row + 1, 2 * column], 1, false);
                }
            }
        }
    }

    fn lines(&mut self, scene: &Scene, lines: &Lines, columns: usize) {
        let (offset, points) = if lines.join_corners { (0, columns + 1) } else { (1, columns) };
        let is_partial = scene.has_open(&lines.across) || scene.has_open(&lines.down);
        for (axis, layer, width) in [(0, &lines.across, points - 1), (1, &lines.down, points)] {
            for at in 0..layer.len() {
                let [row, column] = [2 * (at / width) + offset + axis, 2 * (at % width) + offset + 1 - axis];
                let value = scene.value(layer, at);
                let is_marked = scene.is_marked(layer, at);
                if let Some(strokes @ 1..) = value {
                    self.stroke([row, column], axis, strokes > 1);
                }
                self.0[row][column].word = match value {
                    Some(1..) if is_marked => Some(("*".into(), BOLD)),
                    Some(..1) if is_marked => Some(("×*".into(), BOLD)),
                    Some(..1) if is_partial => Some(("×".into(), DIM)),
                    _ => None,
                };
            }
        }
        if lines.join_corners {
            let corners = self.0.iter_mut().step_by(2).flat_map(|row| row.iter_mut().step_by(2));
            for corner in corners.filter(|corner| corner.arms == 0) {
                corner.word = Some(("·".into(), DIM));
            }
        }
    }
}

/// What is written in a cell, if anything is.
pub fn word(scene: &Scene, layers: &Layers, at: usize) -> Option<Cell> {
    let Layers { numbers, shade, circles, rooms, sums_across, sums_down, .. } = layers;
    let number = scene.number(layers, at).map(|(_, word)| word);
    let is_dark = scene.is_dark(shade, at);
    let [across, down] = [sums_across, sums_down].map(|layer| scene.unless_zero(layer, at).unwrap_or_default());
    let changing: [&Layer; 4] = [numbers, shade, circles, rooms];
    let word = match (number, scene.value(circles, at)) {
        _ if !across.is_empty() || !down.is_empty() => Some(format!("{down}\\{across}")),
        (Some(number), _) if is_dark => Some(format!("[{number}]")),
        (Some(number), _) => Some(number),
        _ if is_dark => Some("#".to_owned()),
        (None, Some(1)) => Some("○".to_owned()),
        (None, Some(2..)) => Some("●".to_owned()),
        _ if changing.iter().any(|layer| scene.open(layer, at).is_some()) => return Some(("?".into(), DIM)),
        _ => scene.unless_zero(shade, at),
    };
    if changing.iter().any(|layer| scene.is_marked(layer, at)) {
        return Some((plain(word.as_deref().unwrap_or(".")).0 + "*", "1;7"));
    }
    if let Some(word) = word.as_ref().filter(|_| changing.iter().any(|layer| scene.is_cited(layer, at))) {
        return Some((plain(word.as_str()).0 + "+", "4"));
    }
    let is_given = datum(numbers, at).is_some_and(|datum| datum.is_given);
    word.map(|word| (plain(word).0, if is_given { BOLD } else { "" }))
}

fn canvas(scene: &Scene, layers: &Layers) -> Canvas {
    let mut canvas = Canvas(vec![vec![Place::default(); 2 * layers.columns + 1]; 2 * layers.rows + 1]);
    if !layers.rooms.is_empty() {
        canvas.borders(scene, layers);
    }
    for lines in layers.lines.iter() {
        canvas.lines(scene, lines, layers.columns);
    }
    let has_dots = layers.lines.as_ref().is_some_and(|lines| lines.join_corners);
    for at in 0..layers.rows * layers.columns {
        let place = &mut canvas.0[2 * (at / layers.columns) + 1][2 * (at % layers.columns) + 1];
        place.word = word(scene, layers, at).or_else(|| (place.arms == 0 && !has_dots).then(|| (".".into(), DIM)));
    }
    canvas
}

pub fn text(scene: &Scene, layers: &Layers, style: Style) -> String {
    let Canvas(places) = canvas(scene, layers);
    let notes = |notes: &[Vec<Datum>]| -> Vec<Vec<String>> {
        notes.iter().map(|note| note.iter().filter_map(|&datum| Some(plain(scene.word(datum)?).0)).collect()).collect()
    };
    let beside = notes(&layers.row_notes);
    let above = notes(&layers.column_notes);
    let in_cells = places.iter().skip(1).step_by(2).flat_map(|row| row.iter().skip(1).step_by(2));
    let words = in_cells.filter_map(|place| Some(&place.word.as_ref()?.0)).chain(above.iter().flatten());
    let widest = words.map(|word| word.width()).max().unwrap_or(1);
    let edge_width = |column: usize| {
        let own = |row: &Vec<Place>| match &row[column] {
            Place { word: Some((word, _)), .. } => word.width(),
            place => usize::from(place.arms & (UP | DOWN) != 0),
        };
        places.iter().map(own).max().unwrap_or(0)
    };
    let cell_width = widest.max(3);
    let spacing = usize::from(widest >= 3);
    let width = |column: usize| if column % 2 == 1 { cell_width } else { edge_width(column).max(spacing) };
    let widths: Vec<usize> = (0..places[0].len()).map(width).collect();
    let line = |row: &[Place], note: &str| {
        let parts =
            row.iter().zip(&widths).filter(|(_, width)| **width > 0).map(|(place, &width)| place.text(width, style));
        (parts.collect::<String>() + " " + note).trim_end().to_owned() + "\n"
    };
    let mut text = String::new();
    for height in (1..=above.iter().map(Vec::len).max().unwrap_or(0)).rev() {
        let mut row = vec![Place::default(); widths.len()];
        for (column, note) in above.iter().enumerate() {
            row[2 * column + 1].word = note.len().checked_sub(height).map(|at| (note[at].clone(), ""));
        }
        text += &line(&row, "");
    }
    for (number, row) in places.iter().enumerate() {
        let is_needed = |place: &Place| {
            place.word.is_some() || place.arms & (LEFT | RIGHT) != 0 || layers.lines.is_some() && place.arms != 0
        };
        if number % 2 == 1 || row.iter().any(is_needed) {
            text += &line(
                row,
                &beside.get(number / 2).filter(|_| number % 2 == 1).map_or(String::new(), |note| note.join(" ")),
            );
        }
    }
    text
}
