//! Facts as a player would say them: "row 3, columns 4 and 5 have no lamp".
//!
//! A cell of a matrix goes by its row and column, and an edge by the cell that it lies beside. What a value is called
//! comes from the file's `called`, or else from its picture and the variable's name.

use crate::draw::text;
use cmodel_model::expr::Expr;
use cmodel_model::picture::{Layers, Picture};
use cmodel_model::typed::{Model, Type, labels, with_plurals};
use cmodel_model::{Puzzle, Shorthand};
use cmodel_results::{Fact, Unknown};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Cell { row: i64, column: i64 },
    Named(String),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verb {
    Be,
    Have,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mood {
    Sure,
    Cannot,
    Only,
}

/// What is said of a subject, as in "cannot have" and "a line above it".
type Predicate = (Mood, Verb, String);

pub struct Phrases<'a> {
    puzzle: &'a Puzzle,
    model: &'a Model,
    cells: Vec<(String, Type)>,
    shown: Vec<(String, Type)>,
    cell_exprs: Vec<Expr>,
    /// What is not so from the outset.
    excluded: BTreeSet<Fact>,
    /// For what the picture draws as an edge: the cell beside it, and on which side it lies.
    edges: FxHashMap<Expr, (Subject, &'static str)>,
}

/// As [`text::listed`], but items with commas of their own are set off by more.
pub fn listed(items: &[String], last_word: &str) -> String {
    let has_commas = items.iter().any(|item| item.contains(','));
    match items {
        [first, second] if has_commas => format!("{first}, {last_word} {second}"),
        [others @ .., last] if has_commas && !others.is_empty() => format!("{}; {last_word} {last}", others.join("; ")),
        _ => text::listed(items, last_word),
    }
}

impl<'a> Phrases<'a> {
    pub fn new(puzzle: &'a Puzzle, model: &'a Model) -> Self {
        let edges =
            if let Some(Picture::Grid(layers)) = &puzzle.picture { edges(layers) } else { FxHashMap::default() };
        let [cells, shown] = [&model.variables.items, &model.shown].map(|items| labels(items, &puzzle.enums));
        Phrases { puzzle, model, cells, shown, cell_exprs: model.exprs.cells(), excluded: BTreeSet::new(), edges }
    }

    /// Leaves these facts unsaid, and their values out of what an unknown can be.
    pub fn without(self, excluded: &[Fact]) -> Self {
        Phrases { excluded: excluded.iter().copied().collect(), ..self }
    }

    /// As in JSON, with its type.
    pub fn label(&self, unknown: Unknown) -> &(String, Type) {
        match unknown {
            Unknown::Cell(cell) => &self.cells[cell],
            Unknown::Shown(at) => &self.shown[at],
        }
    }

    pub fn expr(&self, unknown: Unknown) -> Expr {
        match unknown {
            Unknown::Cell(cell) => self.cell_exprs[cell],
            Unknown::Shown(at) => self.model.shown_values[at],
        }
    }

    fn item(&self, unknown: Unknown) -> &str {
        let label = &self.label(unknown).0;
        label.split_once('[').map_or(label, |(item, _)| item)
    }

    pub fn subject(&self, unknown: Unknown) -> Subject {
        if let Some((cell, _)) = self.edges.get(&self.expr(unknown)) {
            return cell.clone();
        }
        let (label, ty) = self.label(unknown);
        let indices = label.split_once('[').and_then(|(_, rest)| rest.strip_suffix(']')?.split_once(','));
        let cell = indices
            .and_then(|(row, column)| Some(Subject::Cell { row: row.parse().ok()?, column: column.parse().ok()? }));
        // A row and a column are enough where the words for the value tell the variables apart, or there is only one.
        let is_clear =
            *ty == Type::Bool || self.called(self.item(unknown)).is_some() || self.model.variables.items.len() == 1;
        cell.filter(|_| is_clear).unwrap_or_else(|| Subject::Named(label.clone()))
    }

    fn called(&self, item: &str) -> Option<&[String]> {
        self.puzzle.called.iter().find(|(name, _)| name == item).map(|(_, phrases)| &phrases[..])
    }

    /// What the file calls a value of a variable or a define.
    pub fn called_value(&self, item: &str, ty: Type, value: i64) -> Option<String> {
        let phrases = self.called(item)?;
        let phrase = usize::try_from(value).ok().and_then(|at| phrases.get(at)).or(phrases.last())?;
        Some(with_plurals(&phrase.replace("{}", &ty.show(value, &self.puzzle.enums))))
    }

    fn value(&self, unknown: Unknown, value: i64) -> (Verb, String) {
        let ty = self.label(unknown).1;
        let noun = self.item(unknown).trim_start_matches("is_").replace('_', " ");
        let is_adjective = noun.ends_with("ed") || self.item(unknown).starts_with("is_");
        let article = if noun.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" };
        let is_flag = ty == Type::Bool && matches!(self.subject(unknown), Subject::Cell { .. });
        match (self.called_value(self.item(unknown), ty, value), value) {
            (Some(phrase), _) => (Verb::Have, phrase),
            (None, 0) if matches!(self.puzzle.shorthand, Shorthand::Balloon(_)) => {
                (Verb::Have, "no balloon".to_owned())
            }
            (None, _) if matches!(self.puzzle.shorthand, Shorthand::Balloon(_)) => {
                (Verb::Have, format!("a balloon of lift {value}"))
            }
            (None, 0..=2) if self.edges.contains_key(&self.expr(unknown)) => {
                (Verb::Have, ["no line", "a line", "a double line"][value as usize].to_owned())
            }
            (None, 0) if is_flag && is_adjective => (Verb::Be, format!("not {noun}")),
            (None, _) if is_flag && is_adjective => (Verb::Be, noun),
            (None, 0) if is_flag => (Verb::Have, format!("no {noun}")),
            (None, _) if is_flag => (Verb::Have, format!("{article} {noun}")),
            (None, _) => (Verb::Be, ty.show(value, &self.puzzle.enums)),
        }
    }

    pub fn value_alone(&self, fact: &Fact) -> String {
        self.value(fact.unknown, fact.value).1
    }

    /// The values of an unknown that are not among these, if it has few.
    fn others(&self, unknown: Unknown, gone: &[i64]) -> Option<Vec<i64>> {
        let Unknown::Cell(cell) = unknown else { return None };
        let domain = &self.model.variables.domains[cell];
        let is_left =
            |&value: &i64| !gone.contains(&value) && !self.excluded.contains(&Fact { unknown, value, holds: false });
        (domain.size() <= 128).then(|| domain.values().filter(is_left).collect())
    }

    /// What some facts about one unknown say. Of the values that are gone and those that are left, the fewer are named.
    fn predicate(&self, unknown: Unknown, facts: &[&Fact]) -> Predicate {
        let gone: Vec<i64> = facts.iter().map(|fact| fact.value).collect();
        let is_negative = gone.iter().any(|&value| self.value(unknown, value).1.starts_with("no "));
        let (mood, values) = match (facts.iter().find(|fact| fact.holds), self.others(unknown, &gone)) {
            (Some(sure), _) => (Mood::Sure, vec![sure.value]),
            (None, Some(left)) if is_negative => (Mood::Sure, left),
            (None, Some(left)) if left.len() < gone.len() => (Mood::Only, left),
            (None, _) => (Mood::Cannot, gone),
        };
        let (verbs, mut words): (Vec<Verb>, Vec<String>) =
            values.into_iter().map(|value| self.value(unknown, value)).unzip();
        without_repeats(&mut words);
        (mood, verbs.first().copied().unwrap_or(Verb::Be), listed(&words, "or"))
    }

    /// One clause for each thing that is said, with all the subjects that it is said of.
    pub fn clauses(&self, facts: &[Fact]) -> Vec<String> {
        let mut by_unknown = BTreeMap::<Unknown, Vec<&Fact>>::new();
        for fact in facts.iter().filter(|fact| !self.excluded.contains(fact)) {
            by_unknown.entry(fact.unknown).or_default().push(fact);
        }
        let mut sides = BTreeMap::<(Predicate, Subject), Vec<String>>::new();
        for (unknown, facts) in by_unknown {
            let side = self.edges.get(&self.expr(unknown)).map(|edge| edge.1.to_owned());
            sides.entry((self.predicate(unknown, &facts), self.subject(unknown))).or_default().extend(side);
        }
        let mut subjects = BTreeMap::<(Predicate, Vec<String>), Vec<Subject>>::new();
        for ((predicate, subject), sides) in sides {
            subjects.entry((predicate, sides)).or_default().push(subject);
        }
        let mut groups = Vec::from_iter(subjects);
        groups.sort_by_key(|((predicate, _), subjects)| (predicate.2.starts_with("no"), subjects[0].clone()));
        groups.into_iter().map(|((predicate, sides), subjects)| clause(&subjects, predicate, &sides)).collect()
    }
}

fn clause(subjects: &[Subject], (mood, verb, words): Predicate, sides: &[String]) -> String {
    let verb = match (mood, verb, subjects.len()) {
        (Mood::Sure, Verb::Be, 1) => "is",
        (Mood::Sure, Verb::Be, _) => "are",
        (Mood::Sure, Verb::Have, 1) => "has",
        (Mood::Sure, Verb::Have, _) => "each have",
        (Mood::Cannot, Verb::Be, _) => "cannot be",
        (Mood::Cannot, Verb::Have, _) => "cannot have",
        (Mood::Only, Verb::Be, _) => "can only be",
        (Mood::Only, Verb::Have, _) => "can only have",
    };
    let is_negative = words.starts_with("no ") || mood == Mood::Cannot;
    let verb = if is_negative { verb.trim_start_matches("each ") } else { verb };
    let sides = listed(sides, if is_negative { "or" } else { "and" });
    format!("{} {verb} {words} {sides}", named(subjects)).trim_end().to_owned()
}

/// "a balloon of lift 1 or a balloon of lift 2" says its first words once.
fn without_repeats(words: &mut [String]) {
    let Some(lead) = words.first().and_then(|first| Some(format!("{} ", first.rsplit_once(' ')?.0))) else { return };
    for word in words[1..].iter_mut().filter(|_| lead.len() > 4) {
        *word = word.strip_prefix(&lead).unwrap_or(word).to_owned();
    }
}

/// Cells of one row, or all of one column, say it once.
pub fn named(subjects: &[Subject]) -> String {
    let numbers = |word: &str, numbers: &[i64]| {
        let ending = if numbers.len() == 1 { "" } else { "s" };
        format!("{word}{ending} {}", listed(&Vec::from_iter(numbers.iter().map(i64::to_string)), "and"))
    };
    let mut rows = BTreeMap::<i64, Vec<i64>>::new();
    let mut names = Vec::new();
    for subject in subjects {
        match subject {
            Subject::Cell { row, column } => rows.entry(*row).or_default().push(*column),
            Subject::Named(name) => names.push(name.clone()),
        }
    }
    let mut alike = BTreeMap::<Vec<i64>, Vec<i64>>::new();
    for (row, columns) in rows {
        alike.entry(columns).or_default().push(row);
    }
    let mut blocks = Vec::from_iter(alike.into_iter().map(|(columns, rows)| (rows, columns)));
    blocks.sort();
    names.extend(
        blocks.iter().map(|(rows, columns)| format!("{}, {}", numbers("row", rows), numbers("column", columns))),
    );
    listed(&names, "and")
}

fn edges(layers: &Layers) -> FxHashMap<Expr, (Subject, &'static str)> {
    let Some(lines) = &layers.lines else { return FxHashMap::default() };
    let points = layers.columns + usize::from(lines.join_corners);
    let mut edges = FxHashMap::default();
    for (is_across, layer, width) in [(true, &lines.across, points - 1), (false, &lines.down, points)] {
        for (at, datum) in layer.iter().enumerate() {
            let row = at / width + 1;
            let column = at % width + 1;
            let (row, column, side) = match (lines.join_corners, is_across) {
                (false, true) => (row, column, "to the right"),
                (false, false) => (row, column, "downwards"),
                (true, true) if row > layers.rows => (row - 1, column, "below"),
                (true, true) => (row, column, "above"),
                (true, false) if column > layers.columns => (row, column - 1, "on the right"),
                (true, false) => (row, column, "on the left"),
            };
            edges.extend(
                datum.map(|datum| (datum.expr, (Subject::Cell { row: row as i64, column: column as i64 }, side))),
            );
        }
    }
    edges
}

impl Phrases<'_> {
    /// The same edges as they are seen from one cell, where they are its sides or leave from it.
    pub fn seen_from(&mut self, cell: Option<(i64, i64)>) {
        let Some(Picture::Grid(layers)) = &self.puzzle.picture else { return };
        self.edges = edges(layers);
        let Some((row, column)) = cell else { return };
        for (subject, side) in self.edges.values_mut() {
            let Subject::Cell { row: own_row, column: own_column } = *subject else { continue };
            *side = match (*side, own_row - row, own_column - column) {
                ("above", 1, 0) => "below",
                ("on the left", 0, 1) => "on the right",
                ("to the right", 0, -1) => "to the left",
                ("downwards", -1, 0) => "upwards",
                _ => continue,
            };
            *subject = Subject::Cell { row, column };
        }
    }

    /// The point at which these edges meet, where the lines join the corners of cells.
    pub fn common_corner(&self, unknowns: impl Iterator<Item = Unknown>) -> Option<String> {
        let ends = |unknown: Unknown| {
            let &(Subject::Cell { row, column }, side) = self.edges.get(&self.expr(unknown))? else { return None };
            Some(match side {
                "above" => [(row, column), (row, column + 1)],
                "below" => [(row + 1, column), (row + 1, column + 1)],
                "on the left" => [(row, column), (row + 1, column)],
                "on the right" => [(row, column + 1), (row + 1, column + 1)],
                _ => return None,
            })
        };
        let all = unknowns.map(ends).collect::<Option<Vec<_>>>().filter(|all| all.len() > 1)?;
        let (row, column) = all[0].into_iter().find(|point| all.iter().all(|ends| ends.contains(point)))?;
        let (row, upright) = if row > 1 { (row - 1, "bottom") } else { (row, "top") };
        let (column, sideways) = if column > 1 { (column - 1, "right") } else { (column, "left") };
        Some(format!("the {upright} {sideways} corner of row {row}, column {column}"))
    }

    /// The cell that the most of these unknowns are edges of, if that is more than one.
    pub fn common_cell(&self, unknowns: impl Iterator<Item = Unknown>) -> Option<(i64, i64)> {
        let mut tally = BTreeMap::<(i64, i64), usize>::new();
        for unknown in unknowns {
            let Some(&(Subject::Cell { row, column }, side)) = self.edges.get(&self.expr(unknown)) else { continue };
            let opposite = match side {
                "above" => Some((row - 1, column)),
                "on the left" => Some((row, column - 1)),
                "to the right" => Some((row, column + 1)),
                "downwards" => Some((row + 1, column)),
                _ => None,
            };
            for cell in opposite.into_iter().filter(|&(row, column)| row > 0 && column > 0).chain([(row, column)]) {
                *tally.entry(cell).or_default() += 1;
            }
        }
        tally.into_iter().filter(|&(_, edges)| edges > 1).max_by_key(|&(_, edges)| edges).map(|(cell, _)| cell)
    }
}
