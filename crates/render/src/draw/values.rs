//! Variables as text: scalars and lists on a line, matrices as grids.

use super::text::{BOLD, Cell, DIM, Style, plain};
use cmodel_model::put;
use cmodel_model::typed::{Axis, Enum, Item, Layout, Type};

/// How one value appears.
#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    Value(i64),
    /// Set off from the others.
    Marked(i64),
    Unknown,
    /// Only within a picture, which leaves its place empty.
    Undefined,
}

impl Shown {
    pub fn cell(self, show: impl Fn(i64) -> Cell) -> Cell {
        match self {
            Shown::Value(value) => show(value),
            Shown::Marked(value) => (format!("{}*", show(value).0), "1;7"),
            Shown::Unknown => ("?".to_owned(), DIM),
            Shown::Undefined => ("null".to_owned(), DIM),
        }
    }

    pub fn value(self) -> Option<i64> {
        if let Shown::Value(value) | Shown::Marked(value) = self { Some(value) } else { None }
    }
}

/// A variable, or a slice of one, with at most two dimensions.
pub struct Grid {
    pub name: String,
    /// None for a scalar, one for a list.
    pub axes: Vec<Axis>,
    /// Each value's place among all shown values, and its type.
    pub rows: Vec<Vec<(usize, Type)>>,
}

pub fn grids(items: &[Item], enums: &[Enum]) -> Vec<Grid> {
    fn scalars(layouts: &[Layout], next: &mut usize) -> Option<Vec<(usize, Type)>> {
        let scalar =
            |(at, layout): (usize, &Layout)| if let Layout::Scalar(ty) = layout { Some((at, *ty)) } else { None };
        (*next..).zip(layouts).map(scalar).collect::<Option<_>>().inspect(|_| *next += layouts.len())
    }
    fn walk(name: String, layout: &Layout, enums: &[Enum], next: &mut usize, grids: &mut Vec<Grid>) {
        let Layout::List(axis, parts) = layout else {
            return grids.extend(scalars(std::slice::from_ref(layout), next).map(|row| Grid {
                name,
                axes: Vec::new(),
                rows: vec![row],
            }));
        };
        if let Some(row) = scalars(parts, next) {
            return grids.push(Grid { name, axes: vec![*axis], rows: vec![row] });
        }
        let mut after = *next;
        let row = |part: &Layout| if let Layout::List(_, cells) = part { scalars(cells, &mut after) } else { None };
        if let (Some(rows), Layout::List(columns, _)) = (parts.iter().map(row).collect(), &parts[0]) {
            *next = after;
            return grids.push(Grid { name, axes: vec![*axis, *columns], rows });
        }
        for (at, part) in parts.iter().enumerate() {
            walk(format!("{name}[{}]", axis.label(at, enums)), part, enums, next, grids);
        }
    }
    let mut next = 0;
    let mut all = Vec::new();
    for item in items.iter() {
        walk(item.name.clone(), &item.layout, enums, &mut next, &mut all);
    }
    all
}

impl Grid {
    /// Whether its indices need to be shown: they do not simply count from 1.
    pub fn is_labelled(&self) -> bool {
        self.axes.iter().any(|&axis| axis != Axis::FROM_ONE)
    }

    pub fn columns(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }
}

pub fn text(items: &[Item], enums: &[Enum], style: Style, shown: &dyn Fn(usize) -> Shown) -> String {
    let word = |&(at, ty): &(usize, Type)| shown(at).cell(|value| plain(ty.show(value, enums)));
    // In a grid, Booleans make a picture.
    let mark = |cell: &(usize, Type)| match cell.1 {
        Type::Bool => shown(cell.0).cell(|value| if value == 0 { (".".into(), DIM) } else { ("#".into(), BOLD) }),
        _ => word(cell),
    };
    let mut text = if items.is_empty() { "(no variables)\n".to_owned() } else { String::new() };
    for grid in grids(items, enums) {
        let name = style.paint(&grid.name, BOLD);
        let label = |axis: Axis, at| (axis.label(at, enums), DIM);
        let words = || {
            grid.rows[0]
                .iter()
                .map(word)
                .map(|(word, attributes)| style.paint(&word, attributes))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let has_marks = grid.rows.iter().flatten().any(|cell| matches!(shown(cell.0), Shown::Marked(_)));
        let is_numeric = !has_marks
            && grid
                .rows
                .iter()
                .flatten()
                .all(|cell| cell.1.when_defined() == Type::Int || cell.1.when_defined().is_decimal());
        match grid.axes[..] {
            [] => put!(text, "{name} = {}\n", words()),
            [_] if !grid.is_labelled() => put!(text, "{name} = [{}]\n", words()),
            [axis] => {
                let rows: Vec<_> =
                    grid.rows[0].iter().enumerate().map(|(at, cell)| vec![label(axis, at), word(cell)]).collect();
                put!(text, "{name}:\n{}", style.table(&rows, "  ", "  ", |column| column == 1 && is_numeric));
            }
            [down, across, ..] => {
                let mut rows: Vec<Vec<Cell>> = grid.rows.iter().map(|row| row.iter().map(mark).collect()).collect();
                if grid.is_labelled() {
                    for (at, row) in rows.iter_mut().enumerate() {
                        row.insert(0, label(down, at));
                    }
                    rows.insert(
                        0,
                        [plain("")].into_iter().chain((0..grid.columns()).map(|at| label(across, at))).collect(),
                    );
                }
                let gap = if grid.is_labelled() { "  " } else { " " };
                put!(
                    text,
                    "{name}:\n{}",
                    style.table(&rows, "  ", gap, |column| is_numeric && (column > 0 || !grid.is_labelled()))
                );
            }
        }
    }
    text
}

/// A value on one line, as it would be written in a file.
pub fn inline(layout: &Layout, enums: &[Enum], values: &mut dyn Iterator<Item = i64>) -> String {
    match layout {
        Layout::Scalar(ty) => values.next().map_or(String::new(), |value| ty.show(value, enums)),
        Layout::List(_, parts) if parts.iter().all(|part| matches!(part, Layout::Scalar(Type::Bool))) => {
            format!(
                "[{}]",
                values.take(parts.len()).map(|value| if value == 0 { '.' } else { '#' }).collect::<String>()
            )
        }
        Layout::List(_, parts) => {
            format!("[{}]", parts.iter().map(|part| inline(part, enums, values)).collect::<Vec<_>>().join(", "))
        }
    }
}

pub fn each_inline(enums: &[Enum], items: &[Item], values: &[i64]) -> Vec<String> {
    let mut values = values.iter().copied();
    items.iter().map(|item| inline(&item.layout, enums, &mut values)).collect()
}

/// `name = value` for each item.
pub fn assignments(enums: &[Enum], items: &[Item], values: &[i64]) -> Vec<String> {
    items
        .iter()
        .zip(each_inline(enums, items, values))
        .map(|(item, value)| format!("{} = {value}", item.name))
        .collect()
}
