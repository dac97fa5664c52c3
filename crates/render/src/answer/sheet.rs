//! Reads an answer that `--format csv` wrote, and that a spreadsheet may have saved since. Rows and columns go by
//! their heads, so they may have been moved.

use super::reading::Reading;
use crate::draw::values::Grid;
use crate::report::csv::{as_matrix, choice_heads};
use cmodel_model::Puzzle;
use cmodel_model::diagnostic::{Result, error, printable_lines};
use cmodel_model::quantity::Quantity;
use cmodel_model::source::{Sources, Span};
use cmodel_model::table::{self, Cell, Locale, folded, unguarded};
use cmodel_model::typed::{Axis, Body, Enum, Model, Plan, Step, Type, labels};
use cmodel_results::Answer;
use cmodel_work::Usage;

pub struct Reader<'a> {
    pub enums: &'a [Enum],
    pub reading: Reading,
    pub locale: Locale<'a>,
}

pub fn code_of(quantity: Quantity, cell @ Cell { text, span }: &Cell, locale: &Locale) -> Result<i64> {
    let amount = locale.amount(cell).transpose()?;
    amount.and_then(|amount| amount.code_as(quantity)).ok_or_else(|| match quantity {
        Quantity::Decimal(unit) if amount.is_some_and(|amount| amount.quantity.is_decimal()) => {
            error(*span, format!("`{text}` is no multiple of {}, as this value always is", unit.show(1)))
                .help("round it")
        }
        _ => error(*span, format!("`{text}` is not {}", quantity.noun()))
            .help(format!("write one such as `{}`", quantity.example())),
    })
}

/// Where a header has this head: in the same letter case, or else in any.
pub fn column_of(header: &[Cell], head: &str) -> Option<usize> {
    let key = |text: &str| folded(unguarded(text)).replace(' ', "");
    header
        .iter()
        .position(|cell| cell.text == head)
        .or_else(|| header.iter().position(|cell| key(&cell.text) == key(head)))
}

/// The position of the one name that CSV shows as this text, its control characters having been replaced.
fn printed_as<'a>(names: impl Iterator<Item = &'a str>, text: &str) -> Option<usize> {
    let mut alike = names.enumerate().filter(|(_, name)| printable_lines(name) == unguarded(text));
    let (first, _) = alike.next()?;
    alike.next().is_none().then_some(first)
}

pub fn whole(row: &[Cell]) -> Span {
    row[0].span.to(row[row.len() - 1].span)
}

/// Whether text that has no name to go by starts as our CSV does.
pub fn is_sheet(puzzle: &Puzzle, sources: &Sources, file: Span) -> bool {
    let first_line = sources.text(file).lines().next().unwrap_or("");
    let head = match &puzzle.body {
        Body::Model(model) => as_matrix(model, &puzzle.enums)
            .map(|(matrix, _)| matrix.name)
            .into_iter()
            .chain(model.shown.first().map(|item| item.name.clone()))
            .chain(puzzle.reports.first().map(|report| crate::tables::head_field(&report.heads[0]).text(&puzzle.enums)))
            .collect(),
        Body::Plan(_) => vec!["step".to_owned(), "plan".to_owned()],
    };
    let follows = |head: &String| {
        first_line
            .trim_start_matches('"')
            .strip_prefix(head)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with([',', ';', '\t', '[']))
    };
    head.iter().any(follows) && !first_line.contains(": ")
}

impl Reader<'_> {
    pub fn answers(&self, puzzle: &Puzzle, rows: &[Vec<Cell>], file: Span) -> Result<Vec<Answer>> {
        let answers = match &puzzle.body {
            Body::Plan(plan) => self.plans(plan, rows)?,
            Body::Model(model) => {
                let heads = labels(&model.shown, &puzzle.enums);
                let is_header = |row: &Vec<Cell>| heads.iter().take(64).any(|head| column_of(row, &head.0).is_some());
                let has_cell_heads = |row: &Vec<Cell>| row.iter().any(|cell| cell.text.contains('[')) && is_header(row);
                match as_matrix(model, &puzzle.enums).filter(|_| !rows.iter().take(50).any(has_cell_heads)) {
                    Some(matrix) => vec![Answer::Values(self.matrix(&matrix, heads.len(), rows, file)?)],
                    None => self.listing(model, &heads, &rows[rows.iter().position(is_header).unwrap_or(0)..])?,
                }
            }
        };
        if answers.is_empty() {
            return Err(error(Span { end: file.start, ..file }, "there is no solution here to check")
                .help(Usage::ExampleAnswer("csv")));
        }
        Ok(answers)
    }

    pub fn value(&self, ty: Type, cell @ Cell { text, span }: &Cell) -> Result<i64> {
        match ty {
            Type::Nullable(nullable) => match self.value(nullable.defined_type(), cell) {
                Err(_) if text.eq_ignore_ascii_case("null") => Ok(nullable.null),
                value => Ok(nullable.encode(Some(value?))),
            },
            Type::Int => self
                .locale
                .amount(cell)
                .transpose()?
                .and_then(|amount| amount.as_integer())
                .ok_or_else(|| error(*span, format!("`{text}` is no integer")).help("write a whole number")),
            Type::Quantity(quantity) => code_of(quantity, cell, &self.locale),
            Type::Bool => table::boolean(text, true)
                .map(i64::from)
                .ok_or_else(|| error(*span, format!("`{text}` is no Boolean")).help("write `true` or `false`")),
            Type::Enum(id) => {
                let Enum { name, members } = &self.enums[id as usize];
                let unknown = || {
                    error(*span, format!("`{text}` is no member of `{name}`"))
                        .suggest(text, members.iter().map(String::as_str))
                };
                table::member_among(members, text).ok_or_else(unknown)
            }
        }
    }

    pub fn cell(&self, ty: Type, row: &[Cell], column: usize, head: &str) -> Result<Option<i64>> {
        match row.get(column) {
            Some(cell) if self.reading == Reading::Earlier && matches!(ty, Type::Enum(_)) => {
                Ok(self.value(ty, cell).ok())
            }
            Some(cell) if !cell.text.is_empty() => self.value(ty, cell).map(Some),
            _ if self.reading != Reading::Whole => Ok(None),
            cell => Err(error(cell.map_or(whole(row), |cell| cell.span), format!("the cell under `{head}` is empty"))
                .help("fill it in")),
        }
    }

    /// The position that a head stands for.
    pub fn position(&self, axis: Axis, size: usize, head: &Cell) -> Result<usize> {
        let place = |code: i64| usize::try_from(code.saturating_sub(axis.first)).ok().filter(|&at| at < size);
        // Of two readings of a date, only one may be an index.
        if let (Type::Quantity(quantity), Some(Ok((first, Some(second))))) = (axis.by, self.locale.meanings(head))
            && let [Some(only), None] | [None, Some(only)] =
                [first, second].map(|amount| place(amount.code_as(quantity)?))
        {
            return Ok(only);
        }
        place(self.value(axis.by, head)?).ok_or_else(|| {
            error(head.span, format!("the matrix has no index `{}`", head.text))
                .help("correct it, or remove this row or column")
        })
    }

    pub fn matrix(
        &self,
        (matrix, scalars): &(Grid, Vec<Grid>),
        size: usize,
        rows: &[Vec<Cell>],
        file: Span,
    ) -> Result<Vec<Option<i64>>> {
        let (&[down, across], width) = (&matrix.axes[..], matrix.columns()) else { return Ok(Vec::new()) };
        let columns = |header: &[Cell]| -> Vec<(usize, usize)> {
            (1..header.len())
                .filter_map(|column| Some((column, self.position(across, width, &header[column]).ok()?)))
                .collect()
        };
        let is_named = |row: &Vec<Cell>| folded(&row[0].text) == folded(&matrix.name) && !columns(row).is_empty();
        let start = Span { end: file.start, ..file };
        let top = rows.iter().position(is_named).or_else(|| rows.iter().position(|row| !columns(row).is_empty()));
        let top = top.ok_or_else(|| error(start, "this table has no header").help(Usage::ExampleAnswer("csv")))?;
        let header = &rows[top];
        let columns = columns(&rows[top]);
        for at in 0..width {
            let mut own = columns.iter().filter(|pair| pair.1 == at);
            match (own.next(), own.next()) {
                (_, Some(twice)) => {
                    return Err(error(header[twice.0].span, "there are two columns with this head")
                        .help("remove one of the two"));
                }
                (None, _) if self.reading == Reading::Whole => {
                    return Err(error(whole(header), format!("there is no column `{}`", across.label(at, self.enums)))
                        .help("add it"));
                }
                _ => {}
            }
        }
        // People tick what is true, and leave the rest empty. In a start, an empty cell is left open instead.
        let is_false = |cell: &Cell| table::boolean(&cell.text, true) == Some(false);
        let has_marks =
            self.reading != Reading::Partial && !rows[top + 1..].iter().any(|row| row[1..].iter().any(is_false));
        let mut shown = vec![None; size];
        let mut is_given = vec![false; matrix.rows.len()];
        for row in &rows[top + 1..] {
            if let Some(scalar) = scalars.iter().find(|scalar| row.len() == 2 && row[0].text == scalar.name) {
                shown[scalar.rows[0][0].0] = self.cell(scalar.rows[0][0].1, row, 1, &scalar.name)?;
                continue;
            }
            let at = match self.position(down, matrix.rows.len(), &row[0]) {
                Err(_) if self.reading == Reading::Earlier => continue,
                position => position?,
            };
            if std::mem::replace(&mut is_given[at], true) {
                return Err(error(row[0].span, "there are two rows with this head").help("remove one of the two"));
            }
            for &(column, position) in &columns {
                let (place, ty) = matrix.rows[at][position];
                let is_unmarked =
                    has_marks && ty == Type::Bool && row.get(column).is_none_or(|cell| cell.text.is_empty());
                shown[place] = if is_unmarked { Some(0) } else { self.cell(ty, row, column, &header[column].text)? };
            }
        }
        match is_given.iter().position(|given| !given).filter(|_| self.reading == Reading::Whole) {
            Some(at) => {
                Err(error(header[0].span, format!("there is no row `{}`", down.label(at, self.enums))).help("add it"))
            }
            None => Ok(shown),
        }
    }

    /// A row for each solution. The columns of a shown define may be left out.
    fn listing(&self, model: &Model, heads: &[(String, Type)], rows: &[Vec<Cell>]) -> Result<Vec<Answer>> {
        let Some((header, rows)) = rows.split_first() else { return Ok(Vec::new()) };
        let in_place = |(at, head): (usize, &(String, Type))| {
            header.get(at).filter(|cell| cell.text == head.0).map(|_| at).or_else(|| column_of(header, &head.0))
        };
        let columns: Vec<Option<usize>> = heads.iter().enumerate().map(in_place).collect();
        let is_variable = |at: usize| matches!(model.exprs[model.shown_values[at]].op, cmodel_model::op::Op::Cell(_));
        let is_needed = |&at: &usize| {
            columns[at].is_none()
                && (is_variable(at) && self.reading == Reading::Whole || columns.iter().all(Option::is_none))
        };
        if let Some(at) = (0..heads.len()).find(is_needed) {
            return Err(error(whole(header), format!("there is no column `{}`", heads[at].0)).help("add it"));
        }
        let solution = |row: &Vec<Cell>| {
            let value = |((head, ty), column): (&(String, Type), &Option<usize>)| {
                column.map_or(Ok(None), |column| self.cell(*ty, row, column, head))
            };
            heads.iter().zip(&columns).map(value).collect::<Result<_>>().map(Answer::Values)
        };
        rows.iter().map(solution).collect()
    }

    /// Only the actions and their choices are read. The states follow from those.
    fn plans(&self, plan: &Plan, rows: &[Vec<Cell>]) -> Result<Vec<Answer>> {
        let Some((top, actions)) = rows.iter().enumerate().find_map(|(at, row)| Some((at, column_of(row, "action")?)))
        else {
            return Ok(Vec::new());
        };
        let header = &rows[top];
        let numbers = column_of(&rows[top][..actions], "plan");
        let heads = choice_heads(plan, self.enums);
        let column = |head: &String| {
            column_of(&header[actions + 1..], head).map(|at| actions + 1 + at).filter(|_| heads.contains(head))
        };
        let step = |row: &Vec<Cell>| -> Result<Step> {
            let Cell { text, span } = &row[actions];
            let names = plan.actions.iter().map(|action| action.name.as_str());
            let unknown = || error(*span, format!("unknown action `{text}`")).suggest(text, names.clone());
            let exact = names.clone().position(|name| name == unguarded(text));
            let action = exact.or_else(|| printed_as(names.clone(), text)).ok_or_else(unknown)?;
            let choice = |(head, ty): &(String, Type)| {
                let column = column(head)
                    .ok_or_else(|| error(whole(header), format!("there is no column `{head}`")).help("add it"))?;
                Ok(self.cell(*ty, row, column, head)?.unwrap_or(0))
            };
            Ok(Step {
                action,
                choices: labels(&plan.actions[action].choices.items, self.enums)
                    .iter()
                    .map(choice)
                    .collect::<Result<_>>()?,
            })
        };
        let number = |row: &'_ Vec<Cell>| numbers.and_then(|column| row.get(column)).map(|cell| cell.text.clone());
        let is_step = |row: &&Vec<Cell>| row.get(actions).is_some_and(|cell| !cell.text.is_empty());
        let read = |own: &[Vec<Cell>]| {
            Ok(Answer::Plan(own.iter().filter(is_step).map(step).collect::<Result<_>>()?, None, None))
        };
        rows[top + 1..].chunk_by(|a, b| number(a) == number(b)).map(read).collect()
    }
}
