//! A player's entries, drawn as `solve` draws a solution. `.` and `?` are open, and `x` is a cell or an edge that is empty.

use crate::play::{positions, scene_of_value, sole_source};
use cmodel_model::Puzzle;
use cmodel_model::diagnostic::{Result, error};
use cmodel_model::expr::Expr;
use cmodel_model::picture::{Datum, Layers, Lines, Picture};
use cmodel_model::source::Span;
use cmodel_model::typed::{Layout, Model, Type};

type Entries = Vec<Option<i64>>;

/// The values that a cell is tried with, to see how it would be drawn.
const TRIED: std::ops::Range<i64> = 0..130;

/// `None` if the model has no such drawing, or the text is written in another form.
pub fn entries(puzzle: &Puzzle, model: &Model, text: &str, file: Span) -> Option<Result<Entries>> {
    let is_written =
        |line: &str| line.contains(['{', '"', '=']) && !line.contains(['─', '│', '|', '═']) || line.contains(": ");
    let is_list = |line: &str| line.trim_start().starts_with("- ") || line.trim_start().starts_with("[[");
    (!text.lines().any(|line| is_written(line) || is_list(line))).then_some(())?;
    let lines = Vec::from_iter(text.lines().filter(|line| !line.trim().is_empty() && !line.trim_end().ends_with(':')));
    let drawing = Drawing { puzzle, model, lines, text, file };
    match &puzzle.picture {
        Some(Picture::Grid(layers)) if layers.lines.is_some() => Some(drawing.edges(layers, layers.lines.as_ref()?)),
        Some(picture @ Picture::Grid(layers)) => Some(drawing.cells(picture, layers)),
        Some(Picture::Bars(_) | Picture::Map(_)) | None => drawing.matrix(),
    }
}

struct Drawing<'a> {
    puzzle: &'a Puzzle,
    model: &'a Model,
    lines: Vec<&'a str>,
    text: &'a str,
    file: Span,
}

fn is_open(sign: &str) -> bool {
    matches!(sign, "." | "?" | "_" | "null")
}

impl<'a> Drawing<'a> {
    fn span(&self, part: &str) -> Span {
        let start = self.file.start + (part.as_ptr() as usize - self.text.as_ptr() as usize) as u32;
        Span { start, end: start + part.len() as u32 }
    }

    /// The signs of the cells, row by row. Borders are passed over.
    fn signs(&self, rows: usize, columns: usize, has_notes: bool) -> Result<Vec<&'a str>> {
        let is_gap = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '|' | '\u{2500}'..='\u{257f}');
        let mut all = Vec::new();
        for line in self.lines.iter().filter(|line| !line.chars().all(|c| is_gap(c) || matches!(c, '-' | '+'))) {
            let words = Vec::from_iter(line.split(is_gap).filter(|word| !word.is_empty()));
            let letters =
                |word: &&'a str| Vec::from_iter(word.char_indices().map(|(at, c)| &word[at..at + c.len_utf8()]));
            all.push((line, if words.len() < columns { words.iter().flat_map(letters).collect() } else { words }));
        }
        let all = &all[if has_notes { all.len().saturating_sub(rows) } else { 0 }..];
        let size = format!("draw {rows} rows of {columns} cells, with `.` where you have no entry");
        match all {
            [(_, only)] if only.len() == rows * columns => Ok(only.clone()),
            _ if all.len() != rows => {
                Err(error(self.span(&self.text[..0]), format!("this drawing has {} rows", all.len())).help(size))
            }
            _ => match all.iter().find(|(_, row)| row.len() < columns || row.len() > columns && !has_notes) {
                Some((line, row)) => {
                    Err(error(self.span(line), format!("this row has {} cells", row.len())).help(size))
                }
                None => Ok(all.iter().flat_map(|(_, row)| &row[..columns]).copied().collect()),
            },
        }
    }

    fn unreadable(&self, sign: &str) -> Box<cmodel_model::diagnostic::Diagnostic> {
        error(self.span(sign), format!("`{sign}` is nothing that this cell can hold"))
            .help("draw it as `cmodel solve` does, with `.` where you have no entry and `x` for an empty cell")
    }

    fn cells(&self, picture: &Picture, layers: &Layers) -> Result<Entries> {
        let has_notes = !layers.row_notes.is_empty() || !layers.column_notes.is_empty();
        let signs = self.signs(layers.rows, layers.columns, has_notes)?;
        let positions = positions(self.model);
        let range = |expr: Expr| self.model.exprs[expr].lo..=self.model.exprs[expr].hi;
        let scene = |value: i64| Some((value, scene_of_value(self.puzzle, self.model, picture, value)?));
        let scenes = Vec::from_iter(TRIED.filter_map(scene));
        let mut entries = vec![None; self.model.shown_values.len()];
        for (at, &written) in signs.iter().enumerate().filter(|(_, sign)| !is_open(sign)) {
            let data = [&layers.numbers, &layers.shade, &layers.circles].map(|layer| layer.get(at).copied().flatten());
            let Some(shown) = data.into_iter().flatten().find_map(|datum| sole_source(self.model, &positions, datum))
            else {
                let is_fixed = |datum: Datum| self.model.exprs[datum.expr].args.is_empty();
                if data.into_iter().flatten().all(is_fixed) {
                    continue;
                }
                return Err(error(self.span(written), "this picture does not show the values one by one").help(
                    "give the entries as `solve --format json` prints a solution, with `null` where you have none",
                ));
            };
            let sign = Some(written.trim_end_matches(['*', '+'])).filter(|sign| !sign.is_empty()).unwrap_or(written);
            let own = Vec::from_iter(
                scenes.iter().filter(|(value, _)| range(self.model.shown_values[shown]).contains(value)),
            );
            let drawn_as = |wanted: &dyn Fn(Option<&str>) -> bool| {
                Vec::from_iter(
                    own.iter().filter(|(_, scene)| wanted(scene.sign(layers, at).as_deref())).map(|own| own.0),
                )
            };
            let mut values = drawn_as(&|drawn| drawn.is_some_and(|drawn| drawn.eq_ignore_ascii_case(sign)));
            if values.is_empty() {
                values = match sign {
                    "x" | "X" | "×" => drawn_as(&|drawn| drawn.is_none()),
                    "o" | "O" | "*" => drawn_as(&|drawn| matches!(drawn, Some("○" | "●"))),
                    "#" => drawn_as(&|drawn| drawn.is_some_and(|drawn| drawn.starts_with('['))),
                    _ => Vec::new(),
                };
            }
            entries[shown] = match (&values[..], sign.parse::<i64>()) {
                ([value], _) => Some(*value),
                // A wall looks the same whatever its value.
                ([_, ..], _) => None,
                ([], Ok(_)) if data[0].is_some_and(|number| sole_source(self.model, &positions, number).is_none()) => {
                    None
                }
                ([], Ok(number)) => Some(number).filter(|&number| number != 0),
                ([], Err(_)) => return Err(self.unreadable(written)),
            };
        }
        Ok(entries)
    }

    /// A model without a picture that shows one matrix.
    fn matrix(&self) -> Option<Result<Entries>> {
        let [item] = &self.model.shown[..] else { return None };
        let Layout::List(_, rows) = &item.layout else { return None };
        let columns = rows.first().filter(|row| matches!(row, Layout::List(..)))?.size();
        let value = |(sign, ty): (&str, Type)| match (sign, ty) {
            _ if is_open(sign) => Ok(None),
            ("#", Type::Bool) => Ok(Some(1)),
            ("x" | "X" | "×", Type::Bool) => Ok(Some(0)),
            (_, Type::Bool | Type::Int) if sign.parse::<i64>().is_ok() => Ok(sign.parse().ok()),
            (_, Type::Bool) => sign.parse::<bool>().map(|truth| Some(truth.into())).map_err(|_| self.unreadable(sign)),
            (_, Type::Enum(id)) => {
                let members = &self.puzzle.enums[id as usize].members;
                let place = members.iter().position(|member| member.eq_ignore_ascii_case(sign));
                place.map(|place| Some(place as i64 + 1)).ok_or_else(|| self.unreadable(sign))
            }
            _ => Err(self.unreadable(sign)),
        };
        (rows.len() * columns == item.layout.size()).then(|| {
            let signs = self.signs(rows.len(), columns, false)?;
            signs.into_iter().zip(item.layout.types()).map(value).collect()
        })
    }

    /// Points lie a fixed number of characters apart: four for corners, or two, and three for the centres of cells.
    fn edges(&self, layers: &Layers, lines: &Lines) -> Result<Entries> {
        let corners = usize::from(lines.join_corners);
        let points = layers.columns + corners;
        let grid = Vec::from_iter(self.text.lines().map(|line| Vec::from_iter(line.trim_end().chars())));
        let has_points = |line: &[char]| {
            line.iter()
                .any(|c| !matches!(c, ' ' | '│' | '║' | '|' | '×' | 'x') && (corners == 0 || !c.is_alphanumeric()))
        };
        let rows = Vec::from_iter((0..grid.len()).filter(|&row| has_points(&grid[row])));
        let width = rows.iter().map(|&row| grid[row].len()).max().unwrap_or(0);
        let fits =
            |&(offset, pitch): &(usize, usize)| (1..=2).contains(&width.wrapping_sub(offset + pitch * (points - 1)));
        let layouts: &[(usize, usize)] = if lines.join_corners { &[(0, 4), (0, 2)] } else { &[(1, 3), (0, 2)] };
        let Some((offset, pitch)) = layouts.iter().copied().find(fits).filter(|_| rows.len() == layers.rows + corners)
        else {
            return Err(error(self.span(&self.text[..0]), "this drawing does not have the size of the puzzle").help(
                "edit what `cmodel solve` prints, keeping each sign in its column; or give the entries as JSON",
            ));
        };
        let strokes = |line: usize, column: usize| match grid.get(line)?.get(column)? {
            '─' | '│' | '-' | '|' => Some(1),
            '═' | '║' | '=' => Some(2),
            '×' | 'x' | 'X' => Some(0),
            _ => None,
        };
        let positions = positions(self.model);
        let mut entries = vec![None; self.model.shown_values.len()];
        for (is_across, layer, width) in [(true, &lines.across, points - 1), (false, &lines.down, points)] {
            for (at, datum) in layer.iter().enumerate() {
                let Some(&shown) = datum.and_then(|datum| positions.get(&datum.expr)) else { continue };
                let line = rows[at / width];
                let column = offset + pitch * (at % width);
                entries[shown] = match is_across {
                    true => strokes(line, column + pitch / 2),
                    false => strokes(line + 1, column).filter(|_| !rows.contains(&(line + 1))),
                };
            }
        }
        Ok(entries)
    }
}
