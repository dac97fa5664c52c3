//! Drawings: boards and grids, split into cells, and the ways in which YAML damages them.

use crate::balloon::Spot;
use crate::diagnostic::{Result, error, past_limit, plural};
use crate::limits;
use crate::source::{Sources, Span};
use crate::table::{self, Cell, Grid};
use crate::text::narrow;
use crate::yaml::{Content, Node, Style};

/// One cell as it is written, with full-width signs narrowed.
pub struct Field {
    pub text: String,
    pub span: Span,
}

impl Field {
    /// Whether it is a spreadsheet's blank cell, which reads as `.`.
    pub(super) fn is_blank(&self) -> bool {
        self.span.start == self.span.end
    }
}

/// Characters, each with its place.
type Line = Vec<(char, Span)>;

const BOARD_SIGNS: &str = "._oO□#xX■。·";

/// The rows of the drawing under `key`. `is_sign` tells which words, other than a board's, can be cells.
pub fn fields(sources: &Sources, key: &Node, node: &Node, is_sign: &dyn Fn(&str) -> bool) -> Result<Vec<Vec<Field>>> {
    let is_cell = |word: &str| {
        is_sign(word) || word.chars().all(|c| BOARD_SIGNS.contains(narrow(c)) || narrow(c).is_ascii_digit())
    };
    check_whole(sources, key, node, &is_cell)?;
    let lines_of = |node: &Node| lines(node.as_str(), &node.offsets(sources));
    let rows = match &node.content {
        Content::Text(..) => split(lines_of(node))?,
        Content::List(rows) if rows.iter().all(|row| matches!(row.content, Content::List(_))) => {
            let field =
                |cell: &Node| Ok(Field { text: cell.text("one cell")?.chars().map(narrow).collect(), span: cell.span });
            rows.iter().map(|row| row.list("a row")?.iter().map(field).collect()).collect::<Result<_>>()?
        }
        Content::List(rows) => {
            rows.iter().try_for_each(|row| check_row(sources, row, &is_cell))?;
            split(rows.iter().flat_map(lines_of).collect())?
        }
        Content::Map(_) => return Err(node.mismatch("a drawing after `|`, or a list of rows")),
    };
    rectangular(rows, key.span)
}

/// A drawing that is a text of its own, not YAML.
pub fn bare_fields(sources: &Sources, text: Span) -> Result<Vec<Vec<Field>>> {
    rectangular(split(lines(sources.text(text), &(text.start..=text.end).collect::<Vec<_>>()))?, text)
}

pub(super) fn fields_of_cells(rows: Vec<Vec<Cell>>) -> Vec<Vec<Field>> {
    let field = |Cell { text, span }: Cell| {
        let text = match table::integer(&text, span) {
            _ if text.is_empty() => ".".to_owned(),
            // A spreadsheet may have saved 120 as `120.0` or `1.2E+02`, but `2E1` and `1.` may be signs.
            Some(Ok(number)) if text.contains(['.', ',', '+']) && !text.ends_with('.') => number.to_string(),
            _ => text.chars().map(narrow).collect(),
        };
        Field { text, span }
    };
    rows.into_iter().map(|row| row.into_iter().map(field).collect()).collect()
}

/// The rows and columns of the drawing under `key`, if it can be read.
pub(super) fn size(sources: &Sources, key: &Node, node: &Node) -> Option<[usize; 2]> {
    fields(sources, key, node, &|_| false).ok().map(|rows| [rows.len(), rows[0].len()])
}

/// The drawing in a data file that replaces the one under `key`.
pub(super) fn saved_fields(
    sources: &Sources,
    sheets: &[(String, Span)],
    is_spreadsheet: bool,
    key: &Node,
    replaced: &Node,
) -> Result<Vec<Vec<Field>>> {
    let text = table::only_sheet(sheets)?;
    match if is_spreadsheet { Grid::read(sources, text)? } else { None } {
        Some(grid) => rectangular(fields_of_cells(grid.of_own_size(size(sources, key, replaced))?), text),
        None => bare_fields(sources, text),
    }
}

/// The lines of a drawing that reads as these cells. `None` if there is none.
pub(super) fn written_rows(rows: &[Vec<Field>]) -> Option<Vec<String>> {
    let is_compact = rows.iter().flatten().all(|field| field.text.chars().count() == 1);
    let is_split = |field: &Field| field.text.contains([' ', ',', ';']);
    let line = |row: &Vec<Field>| {
        let signs: Vec<&str> = row.iter().map(|field| field.text.as_str()).collect();
        let is_readable = (is_compact || row.len() > 1) && !row.iter().any(is_split);
        is_readable.then(|| signs.join(if is_compact { "" } else { " " }))
    };
    rows.iter().map(line).collect()
}

pub fn spot(field: &Field) -> Result<Spot> {
    match (field.text.as_str(), field.text.parse::<i64>()) {
        ("." | "_" | "o" | "O" | "□" | "。" | "·", _) => Ok(Spot::Free),
        ("#" | "x" | "X" | "■", _) => Ok(Spot::Blocked),
        (_, Ok(lift @ 1..)) => Ok(Spot::Placed(lift)),
        (_, Ok(0)) => Err(error(
            field.span,
            "`0` is ambiguous on a board: in a 0/1 matrix, some mean 1 as blocked and others as usable",
        )
        .help("write `.` for a usable cell and `#` for a blocked one")),
        (text, _) => Err(error(field.span, format!("`{text}` is not a cell")).help(if text.chars().count() > 1 {
            "write one character a cell with nothing between them, or separate the cells throughout the drawing"
        } else {
            "write `.` for a usable cell, `#` for a blocked one, or the lift of a balloon already placed"
        })),
    }
}

fn lines(text: &str, offsets: &[u32]) -> Vec<Line> {
    let mut lines = vec![Line::new()];
    for (at, c) in text.char_indices().take(4 * limits::CELLS) {
        let span = Span { start: offsets[at], end: offsets[at] + c.len_utf8() as u32 };
        match lines.last_mut() {
            Some(line) if c != '\n' => line.push((if c == '、' { ',' } else { narrow(c) }, span)),
            _ => lines.push(Line::new()),
        }
    }
    if text.chars().nth(4 * limits::CELLS).is_some() {
        // Too much to be kept; a row that is past the limit stands for the rest.
        lines = vec![vec![('.', Span { start: offsets[0], end: offsets[0] }); limits::CELLS + 1]];
    }
    lines.retain(|line| line.iter().any(|(c, _)| !c.is_whitespace()));
    lines
}

fn trim(line: &[(char, Span)], blank: impl Fn(char) -> bool) -> &[(char, Span)] {
    let start = line.iter().position(|&(c, _)| !blank(c)).unwrap_or(line.len());
    &line[start..line.iter().rposition(|&(c, _)| !blank(c)).map_or(start, |last| last + 1)]
}

/// Whether each line is one cell, however long. A `.` on a line of its own shows that, if no other line has one.
fn is_one_column(lines: &[Line]) -> bool {
    let words = || lines.iter().map(|line| trim(line, char::is_whitespace));
    let is_blank = |word: &[(char, Span)]| matches!(word, [('.', _)]);
    let is_sign = |word: &[(char, Span)]| word.iter().all(|&(c, _)| c.is_alphanumeric() || c == '-' || c == '_');
    words().any(is_blank) && words().all(|word| is_blank(word) || is_sign(word))
}

fn split(lines: Vec<Line>) -> Result<Vec<Vec<Field>>> {
    let uses =
        |signs: &str| lines.iter().any(|line| trim(line, char::is_whitespace).iter().any(|(c, _)| signs.contains(*c)));
    let separated = uses(" \t,;") || is_one_column(&lines);
    let tabbed = uses("\t");
    // Between tabs, as a spreadsheet writes them, an empty field is a cell that was left blank.
    let hard = if uses(",;") { ",;" } else { "\t" };
    let field = |chars: &[(char, Span)]| Field {
        text: chars.iter().map(|(c, _)| c).collect(),
        span: chars[0].1.to(chars[chars.len() - 1].1),
    };
    let mut rows = Vec::new();
    let mut cells = 0;
    for line in &lines {
        let mut row = Vec::new();
        if separated {
            let line = trim(line, |c| c == ' ' || c == '\t' && (hard != "\t" || !tabbed));
            let mut at = 0;
            for part in line.split(|(c, _)| hard.contains(*c)) {
                if trim(part, char::is_whitespace).is_empty() {
                    return Err(error(line[at.min(line.len() - 1)].1, "a field of this row is empty")
                        .help("write `.` in every empty cell, and no separator at the end"));
                }
                row.extend(part.split(|(c, _)| c.is_whitespace()).filter(|word| !word.is_empty()).map(field));
                at += part.len() + 1;
            }
        } else {
            row.extend(trim(line, char::is_whitespace).chunks(1).map(field));
        }
        cells += row.len();
        if cells > limits::CELLS {
            return Err(past_limit(line[0].1, limits::CELLS, "cells in a drawing"));
        }
        rows.push(row);
    }
    Ok(rows)
}

fn rectangular(rows: Vec<Vec<Field>>, place: Span) -> Result<Vec<Vec<Field>>> {
    if rows.is_empty() || rows.iter().any(Vec::is_empty) {
        return Err(error(place, "the drawing is empty")
            .help("write `|` after the key, and the rows on the lines below, indented"));
    }
    // The odd row out is the one to point at, even if it is the first.
    let usual = if rows.len() > 2 && rows[1].len() == rows[2].len() { rows[1].len() } else { rows[0].len() };
    match rows.iter().find(|row| row.len() != usual) {
        Some(row) => Err(error(
            row[0].span.to(row[row.len() - 1].span),
            format!("this row has {}, but another has {usual}", plural(row.len(), "cell")),
        )
        .help("give all rows the same length, and write their cells in the same way")),
        None => Ok(rows),
    }
}

/// Whether a comment, from its `#`, is more likely the rest of a row.
fn is_drawn(comment: &str, is_cell: &dyn Fn(&str) -> bool) -> bool {
    comment.starts_with('#') && comment.split([' ', '\t', ',', ';']).all(is_cell)
}

fn check_whole(sources: &Sources, key: &Node, node: &Node, is_cell: &dyn Fn(&str) -> bool) -> Result<()> {
    let Content::Text(text, style) = &node.content else { return Ok(()) };
    let remedy = format!("write `{}: |`, and the rows on the lines below", key.as_str());
    let source = sources.text(node.span).trim_end();
    if *style == Style::Folded || *style != Style::Literal && source.contains('\n') {
        return Err(
            error(key.span, "YAML folds the lines of this drawing into one, and takes `#` for a comment").help(remedy)
        );
    }
    let after = sources.after(Span { start: 0, end: node.span.start + source.len() as u32 });
    let mut following = after.lines().map(str::trim).take_while(|line| line.is_empty() || line.starts_with([':', '#']));
    let drawn = |line: &str| line.find('#').is_some_and(|at| is_drawn(line[at..].trim_end(), is_cell));
    let lost = match style {
        Style::Plain => following.any(drawn) || sources.text(key.span.to(node.span)).lines().any(drawn),
        Style::Literal => {
            let width = text.lines().rev().map(|line| line.trim().chars().count()).find(|&width| width > 1);
            following.nth(1).is_some_and(|line| drawn(line) && Some(line.chars().count()) == width)
        }
        _ => false,
    };
    if lost {
        let remedy = if *style == Style::Literal { "indent the last row like the others".to_owned() } else { remedy };
        return Err(error(key.span, "YAML takes part of this drawing for a comment, because of its `#`").help(remedy));
    }
    Ok(())
}

fn check_row(sources: &Sources, row: &Node, is_cell: &dyn Fn(&str) -> bool) -> Result<()> {
    row.text("a row of cells, like the others")?;
    let Content::Text(text, style) = &row.content else { return Ok(()) };
    let rest = sources.after(row.span).lines().next().unwrap_or("").trim();
    let separated = text.contains([' ', '\t', ',', ';']) || text.chars().count() == 1;
    let goes_on = rest.starts_with('#') && separated && rest.split_whitespace().take(2).all(is_cell);
    if *style == Style::Plain && (row.is_null() || goes_on || is_drawn(rest, is_cell)) {
        return Err(error(row.span, "YAML takes the `#` in this row for the start of a comment")
            .help("put the row in double quotes, or write the drawing after `|`"));
    }
    if *style != Style::Literal && sources.text(row.span).trim_end().contains('\n') {
        return Err(error(row.span, "YAML folds these lines into one row")
            .help("start each row with `- `, or write the drawing after `|`"));
    }
    Ok(())
}
