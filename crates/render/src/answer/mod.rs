//! Reads an answer: what `solve` printed, one solution out of it, a drawn board, or a list of actions.

mod book;
mod drawn;
mod reading;
mod report;
mod sheet;
mod states;

pub use reading::Reading;
pub use states::are_states_of;

use crate::kinds::kind;
use cmodel_model::diagnostic::{Result, error, plural};
use cmodel_model::source::{Sources, Span};
use cmodel_model::typed::{Body, Item, Layout, Model, Plan, Step, Type};
use cmodel_model::yaml::{self, Content, Node};
use cmodel_model::{Puzzle, table};
use cmodel_results::Answer;
use cmodel_work::Usage;

fn get<'a>(node: &'a Node, key: &str) -> Option<&'a Node> {
    node.entries("").ok()?.iter().find(|entry| entry.0.as_str() == key).map(|entry| &entry.1)
}

/// Adds the file to the sources, and returns its span too.
pub fn answers(
    puzzle: &Puzzle,
    sources: &mut Sources,
    name: &str,
    bytes: &[u8],
    reading: Reading,
) -> Result<(Vec<Answer>, Span)> {
    if !table::is_spreadsheet(name) {
        let file = cmodel_model::text::add_file(sources, name, bytes)?;
        let read = if sheet::is_sheet(puzzle, sources, file) { sheet_answers } else { written_answers };
        return read(puzzle, sources, file, reading).map(|answers| (answers, file));
    }
    let sheets = table::add_file(sources, name, bytes)?;
    if let Body::Model(model) = &puzzle.body
        && let Some(values) = book::values((puzzle, model), sources, &sheets, reading)
    {
        return Ok((vec![Answer::Values(values?)], sheets[0].1));
    }
    let read = |&(_, file): &(String, Span)| {
        let is_drawn = || kind(puzzle).read_drawing(sources, file).is_some_and(|drawn| drawn.is_ok());
        let read = if sheet::is_sheet(puzzle, sources, file) || !is_drawn() { sheet_answers } else { written_answers };
        read(puzzle, sources, file, reading).map(|answers| (answers, file))
    };
    let fitting: Vec<(String, Span)> =
        sheets.iter().filter(|sheet| sheets.len() > 1 && read(sheet).is_ok()).cloned().collect();
    let file = if fitting.is_empty() { sheets[0].1 } else { table::only_sheet(&fitting)? };
    read(&(String::new(), file))
}

/// From a table: that of the variables, or else a report.
fn sheet_answers(puzzle: &Puzzle, sources: &Sources, file: Span, reading: Reading) -> Result<Vec<Answer>> {
    let rows = table::without_margin(table::all_rows(sources, file)?);
    let cells = rows.concat();
    let locale = table::Locale::of(&cells, table::dialect_of(sources, file));
    let reader = sheet::Reader { enums: &puzzle.enums, reading, locale };
    let reports = puzzle.reports.iter().filter(|report| report.matrix_of.is_none());
    let mut headed = reports.filter_map(|report| Some((report, reader.header_of_report(report, &rows)?)));
    match (&puzzle.body, headed.next()) {
        (Body::Model(model), Some((report, (top, columns)))) => {
            Ok(vec![Answer::Values(reader.report(model, report, &rows[top..], &columns)?)])
        }
        _ => reader.answers(puzzle, &rows, file),
    }
}

/// A player's entries: for each shown value, what they have filled in. Of several answers, the last is taken.
pub fn entries(
    puzzle: &Puzzle,
    model: &cmodel_model::typed::Model,
    sources: &mut Sources,
    name: &str,
    bytes: &[u8],
) -> Result<Vec<Option<i64>>> {
    let is_board = matches!(puzzle.shorthand, cmodel_model::Shorthand::Balloon(_));
    if !table::is_spreadsheet(name) {
        let file = cmodel_model::text::add_file(sources, name, bytes)?;
        if is_board && kind(puzzle).read_drawing(sources, file).is_some() {
            let text = sources.text(file).replace('?', ".");
            let file = cmodel_model::text::add_file(sources, name, text.as_bytes())?;
            let lifts = kind(puzzle).read_drawing(sources, file).transpose()?.unwrap_or_default();
            return Ok(lifts.into_iter().map(|lift| Some(lift).filter(|&lift| lift != 0)).collect());
        }
        if let Some(drawn) = drawn::entries(puzzle, model, sources.text(file), file)
            .filter(|_| !is_board && !sheet::is_sheet(puzzle, sources, file))
        {
            return drawn;
        }
    }
    let (mut all, span) = answers(puzzle, sources, name, bytes, Reading::Partial)?;
    match all.pop() {
        Some(Answer::Values(values)) => Ok(values),
        Some(Answer::Plan(..)) | None => Err(error(span, "there are no entries here")),
    }
}

fn written_answers(puzzle: &Puzzle, sources: &Sources, file: Span, reading: Reading) -> Result<Vec<Answer>> {
    if let Some(drawn) = kind(puzzle).read_drawing(sources, file) {
        return Ok(vec![Answer::Values(drawn?.into_iter().map(Some).collect())]);
    }
    let start = Span { start: file.start, end: file.start };
    let root = yaml::parse(sources, file)?
        .ok_or_else(|| error(start, "the answer is empty").help(Usage::ExampleAnswer("json")))?;
    let is_own =
        |key: &str| matches!(&puzzle.body, Body::Model(model) if model.shown.iter().any(|item| item.name == key));
    let is_wrapped = |solutions: &&Node| {
        !is_own("solutions")
            || solutions.list("").is_ok_and(|all| all.iter().any(|one| matches!(one.content, Content::Map(_))))
    };
    let solutions = match get(&root, "solutions").filter(is_wrapped) {
        Some(solutions) if solutions.list("a list of solutions")?.is_empty() => {
            return Err(error(solutions.span, "there is no solution here to check"));
        }
        Some(solutions) => solutions.list("")?,
        None => std::slice::from_ref(&root),
    };
    let reader = Reader { puzzle, reading };
    let read = |node: &Node| match &puzzle.body {
        Body::Model(model) => reader.shown(model, node).map(Answer::Values),
        Body::Plan(plan) => reader.plan(plan, node),
    };
    solutions.iter().map(read).collect()
}

struct Reader<'a> {
    puzzle: &'a Puzzle,
    reading: Reading,
}

impl Reader<'_> {
    /// The defines follow from the variables, so they may be left out. One variable may then stand without its name.
    fn shown(&self, model: &Model, node: &Node) -> Result<Vec<Option<i64>>> {
        let variables: rustc_hash::FxHashSet<&str> =
            model.variables.items.iter().map(|item| item.name.as_str()).collect();
        let is_variable = |item: &Item| variables.contains(item.name.as_str());
        let shows_variables = model.shown.iter().any(is_variable);
        let is_given = |item: &&Item| is_variable(item) || !shows_variables || get(node, &item.name).is_some();
        let given: Vec<Item> = model.shown.iter().filter(is_given).cloned().collect();
        let mut values = Vec::new();
        match (&given[..], &node.content) {
            ([only], Content::List(_)) => self.value(&only.layout, node, &mut values)?,
            _ => values = self.values(&given, node)?,
        }
        let mut values = values.into_iter();
        let mut shown = Vec::new();
        for item in &model.shown {
            let is_given = is_given(&item);
            shown.extend((0..item.layout.size()).map(|_| if is_given { values.next().flatten() } else { None }));
        }
        Ok(shown)
    }

    fn values(&self, items: &[Item], node: &Node) -> Result<Vec<Option<i64>>> {
        let entries = node.entries("`name: value` for each variable")?;
        let mut values = Vec::new();
        let given: rustc_hash::FxHashMap<&str, &Node> =
            entries.iter().map(|(key, value)| (key.as_str(), value)).collect();
        let names: rustc_hash::FxHashSet<&str> = items.iter().map(|item| item.name.as_str()).collect();
        if let Some((key, _)) = entries.iter().find(|(key, _)| !names.contains(key.as_str())) {
            let unknown = error(key.span, format!("`{}` is no part of a solution", key.as_str()));
            return Err(unknown.suggest(key.as_str(), items.iter().map(|item| item.name.as_str())));
        }
        for Item { name, layout } in items {
            let missing = || error(node.span, format!("`{name}` has no value here")).help(format!("add `{name}: ...`"));
            match given.get(name.as_str()) {
                Some(node) => self.value(layout, node, &mut values)?,
                None if self.reading != Reading::Whole => values.resize(values.len() + layout.size(), None),
                None => return Err(missing()),
            }
        }
        Ok(values)
    }

    fn value(&self, layout: &Layout, node: &Node, values: &mut Vec<Option<i64>>) -> Result<()> {
        if self.reading != Reading::Whole && node.is_null() {
            values.resize(values.len() + layout.size(), None);
            return Ok(());
        }
        match layout {
            Layout::Scalar(ty @ Type::Enum(_)) if self.reading == Reading::Earlier => {
                values.push(self.scalar(*ty, node).ok());
                Ok(())
            }
            Layout::Scalar(ty) => self.scalar(*ty, node).map(|value| values.push(Some(value))),
            Layout::List(_, layouts) => {
                let wanted = format!("a list of {}", plural(layouts.len(), "item"));
                match node.list(&wanted)? {
                    items if items.len() == layouts.len() => {
                        layouts.iter().zip(items).try_for_each(|(layout, item)| self.value(layout, item, values))
                    }
                    items => Err(error(node.span, format!("this list has {}", plural(items.len(), "item")))
                        .help(format!("write {wanted}"))),
                }
            }
        }
    }

    fn scalar(&self, ty: Type, node: &Node) -> Result<i64> {
        let text = node.text("a single value")?;
        match (ty, text) {
            (Type::Bool, "true" | "True" | "1") => Ok(1),
            (Type::Bool, "false" | "False" | "0") => Ok(0),
            (Type::Bool, _) => Err(error(node.span, format!("`{text}` is no Boolean")).help("write `true` or `false`")),
            (Type::Int, _) => node.integer(),
            (Type::Quantity(quantity), _) => {
                let cell = table::Cell { text: text.to_owned(), span: node.span };
                sheet::code_of(quantity, &cell, &table::Locale::of(&[], table::Dialect::Yaml))
            }
            (Type::Nullable(nullable), _) if node.is_null() => Ok(nullable.null),
            (Type::Nullable(nullable), _) => Ok(nullable.encode(Some(self.scalar(nullable.defined_type(), node)?))),
            (Type::Enum(id), _) => {
                let known = &self.puzzle.enums[id as usize];
                let unknown = || {
                    error(node.span, format!("`{text}` is no member of `{}`", known.name))
                        .suggest(text, known.members.iter().map(String::as_str))
                };
                table::member_among(&known.members, text).ok_or_else(unknown)
            }
        }
    }

    fn plan(&self, plan: &Plan, node: &Node) -> Result<Answer> {
        let actions = get(node, "actions").unwrap_or(node).list("a list of actions")?;
        let states =
            get(node, "states").map(|states| states.list("a list of states").map(<[Node]>::to_vec)).transpose()?;
        let cost = get(node, "cost").map(|cost| self.scalar(Type::Int, cost)).transpose()?;
        Ok(Answer::Plan(actions.iter().map(|action| self.step(plan, action)).collect::<Result<_>>()?, states, cost))
    }

    /// `{name: NAME, with: CHOICES}`, `NAME: CHOICES`, `NAME`, or, where there is only one action, `CHOICES`.
    fn step(&self, plan: &Plan, node: &Node) -> Result<Step> {
        let names = || plan.actions.iter().map(|action| action.name.as_str());
        let is_action = |name: &Node| names().any(|known| known == name.as_str());
        let (name, choices) = match (&node.content, get(node, "name")) {
            (_, Some(name)) if is_action(name) || get(node, "with").is_some() => (Some(name), get(node, "with")),
            (Content::Map(entries), _)
                if entries.len() == 1 && is_action(&entries[0].0) && entries[0].1.entries("").is_ok() =>
            {
                (Some(&entries[0].0), Some(&entries[0].1))
            }
            (Content::Text(..), _) if kind(self.puzzle).read_choices(node).is_none() => (Some(node), None),
            _ if plan.actions.len() == 1 => (None, Some(node)),
            (Content::Map(entries), name) if !entries.is_empty() => (name.or(Some(&entries[0].0)), Some(&entries[0].1)),
            _ => return Err(node.mismatch("an action: its name, or `{name: ..., with: {...}}`")),
        };
        let action = name.map_or(Ok(0), |name| {
            let unknown =
                || error(name.span, format!("unknown action `{}`", name.as_str())).suggest(name.as_str(), names());
            names().position(|known| known == name.as_str()).ok_or_else(unknown)
        })?;
        let items = &plan.actions[action].choices.items;
        let nothing = Node { span: node.span, content: Content::Map([].into()) };
        let choices = choices.unwrap_or(&nothing);
        let choices = kind(self.puzzle)
            .read_choices(choices)
            .unwrap_or_else(|| Ok(self.values(items, choices)?.into_iter().flatten().collect()));
        Ok(Step { action, choices: choices? })
    }
}
