//! Which sheets a solution's workbook has, and what they are called. The writer and the reader both go by this.

use super::{Field, Table, changes, costs, reports};
use cmodel_model::Puzzle;
use cmodel_model::diagnostic::printable;
use cmodel_model::typed::{Axis, Broken, Item, Layout, Model, Type, labels};

/// The most characters that a spreadsheet allows in a sheet's name.
const NAME_LENGTH: usize = 31;
/// The most columns that a spreadsheet has.
const MOST_COLUMNS: usize = 16_384;

/// How a shown value is laid out.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// A row for each item, with its index and its value.
    List(Axis),
    /// With heads on both sides.
    Matrix([Axis; 2]),
    /// A row for each scalar, with its name and its value. All that has this form shares one sheet.
    Cells,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Report(usize),
    Costs,
    Changes,
    /// The shown item at this position.
    Item(usize),
    /// The items of the form [`Form::Cells`].
    Cells,
}

pub struct Sheet {
    pub name: String,
    pub content: Content,
    /// The positions of the shown items that are read back from it. Without any, it follows from the other sheets.
    pub items: Vec<usize>,
}

pub fn form(item: &Item) -> Form {
    let is_row = |layout: &Layout| matches!(layout, Layout::List(_, cells) if cells.iter().all(|cell| matches!(cell, Layout::Scalar(_))));
    match &item.layout {
        layout @ Layout::List(axis, _) if is_row(layout) => Form::List(*axis),
        Layout::List(down, rows) => match &rows[0] {
            Layout::List(across, first)
                if (1..MOST_COLUMNS).contains(&first.len())
                    && rows.iter().all(|row| is_row(row) && row.size() == first.len()) =>
            {
                Form::Matrix([*down, *across])
            }
            _ => Form::Cells,
        },
        Layout::Scalar(_) => Form::Cells,
    }
}

/// Where each shown item starts among the shown values.
pub fn offsets(model: &Model) -> Vec<usize> {
    model.shown.iter().scan(0, |next, item| Some(std::mem::replace(next, *next + item.layout.size()))).collect()
}

/// A name that a spreadsheet takes, and that differs from those that are taken in more than letter case.
fn sheet_name(wanted: &str, taken: &[Sheet]) -> String {
    let plain = printable(wanted).replace(['[', ']', ':', '*', '?', '/', '\\', '\''], " ");
    let plain = Some(plain.trim()).filter(|name| !name.is_empty()).unwrap_or("Report");
    let numbered = |number: usize| {
        let suffix = if number == 1 { String::new() } else { format!(" {number}") };
        let mut room = NAME_LENGTH - suffix.len();
        let fits = |c: &char| room.checked_sub(c.len_utf16()).map(|left| room = left).is_some();
        plain.chars().take_while(fits).collect::<String>().trim_end().to_owned() + &suffix
    };
    let is_free = |name: &String| {
        let name = name.to_lowercase();
        name != "history" && taken.iter().all(|sheet| sheet.name.to_lowercase() != name)
    };
    (1..).map(numbered).find(is_free).unwrap_or_default()
}

/// In the order of the workbook. The sheet of the changes comes last, so that no other's name depends on it.
pub fn sheets(puzzle: &Puzzle, model: &Model) -> Vec<Sheet> {
    let is_variable = |item: &Item| model.variables.items.iter().any(|variable| variable.name == item.name);
    let shows_variables = model.shown.iter().any(is_variable);
    let is_read = |&at: &usize| is_variable(&model.shown[at]) || !shows_variables;
    let mut sheets: Vec<Sheet> = Vec::new();
    let mut add = |name: &str, content: Content, items: Vec<usize>| {
        sheets.push(Sheet {
            name: sheet_name(name, &sheets),
            content,
            items: items.into_iter().filter(is_read).collect(),
        });
    };
    let mut left: Vec<usize> = (0..model.shown.len()).collect();
    for (number, report) in puzzle.reports.iter().enumerate() {
        let is_shown_here = |at: &mut usize| {
            let item = &model.shown[*at];
            report.matrix_of.as_ref() == Some(&item.name) && matches!(form(item), Form::Matrix(_))
        };
        add(&report.name, Content::Report(number), left.extract_if(.., is_shown_here).collect());
    }
    if model.ranking.wishes.is_some() {
        add("Costs", Content::Costs, Vec::new());
    }
    let (cells, others): (Vec<usize>, Vec<usize>) = left.iter().partition(|&&at| form(&model.shown[at]) == Form::Cells);
    for at in others {
        add(&model.shown[at].name, Content::Item(at), vec![at]);
    }
    if !cells.is_empty() || model.shown.is_empty() {
        add("Values", Content::Cells, cells);
    }
    if model.ranking.earlier.is_some() {
        add("Changes", Content::Changes, Vec::new());
    }
    sheets
}

fn item_table(puzzle: &Puzzle, item: &Item, values: &[i64]) -> Table {
    let fields: Vec<Field> =
        item.layout.types().into_iter().zip(values).map(|(ty, &code)| Field::Value(ty, code)).collect();
    let index = |axis: Axis, at: usize| Field::Value(axis.by, axis.first + at as i64);
    let (down, across) = match (form(item), &item.layout) {
        (Form::Matrix([down, across]), Layout::List(_, rows)) => {
            (down, (0..rows[0].size()).map(|at| index(across, at)).collect())
        }
        (Form::List(down), _) => (down, vec![item.name.as_str().into()]),
        _ => (Axis::FROM_ONE, vec![Field::Empty]),
    };
    let corner = if let Type::Enum(id) = down.by { &puzzle.enums[id as usize].name } else { "index" };
    let rows = fields.chunks(across.len()).enumerate().map(|(at, row)| [&[index(down, at)], row].concat()).collect();
    Table { name: item.name.clone(), heads: [vec![corner.into()], across].concat(), rows }
}

/// Each sheet's table, with whether it is read back.
pub fn tables(puzzle: &Puzzle, model: &Model, shown: &[i64], broken: &[Broken]) -> Vec<(Table, bool)> {
    let mut reports = reports(puzzle, model, shown).into_iter();
    let offsets = offsets(model);
    let cell_rows = |(item, &offset): (&Item, &usize)| {
        let cells = labels(std::slice::from_ref(item), &puzzle.enums).into_iter().zip(&shown[offset..]);
        cells.map(|((name, ty), &code)| vec![Field::Text(name), Field::Value(ty, code)])
    };
    let table = |sheet: Sheet| {
        let table = match sheet.content {
            Content::Report(_) => reports.next()?,
            Content::Costs => costs(model, broken),
            Content::Changes => changes(model, &puzzle.enums, shown)?,
            Content::Item(at) => item_table(puzzle, &model.shown[at], &shown[offsets[at]..]),
            Content::Cells => {
                let items = model.shown.iter().zip(&offsets).filter(|(item, _)| form(item) == Form::Cells);
                Table::new("", &["name", "value"], items.flat_map(cell_rows).collect())
            }
        };
        Some((Table { name: sheet.name, ..table }, !sheet.items.is_empty()))
    };
    sheets(puzzle, model).into_iter().filter_map(table).collect()
}
