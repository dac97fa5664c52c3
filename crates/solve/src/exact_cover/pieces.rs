//! Reads a model that only places pieces, each of which is one variable once its cells are joined into a block.
//!
//! Pieces keep apart in one of two ways: the squares that they take are all different, or each writes its own mark on
//! a board that they fill.

use super::{ExactCover, MOST_PIECES, Placement, Settings};
use cmodel_encode::flat::{Flat, LISTABLE, Linear, Relation, Role, Var};
use cmodel_encode::ground::{Problem, ground_if_in_blocks};
use cmodel_encode::presolve::tighten;
use cmodel_model::typed::Model;
use cmodel_work::Interrupt;
use std::collections::{BTreeMap, BTreeSet};

/// What a piece takes: for each square, its mark there. A member of an `all_different` is its own mark.
type Marks = BTreeSet<(Square, i64)>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Square {
    /// The number of an `all_different`, and a value.
    Value(usize, i128),
    Cell(Var),
}

/// For each piece, and each of its values.
type Pieces = BTreeMap<Var, BTreeMap<i64, Marks>>;

pub fn cover(model: &Model, interrupt: &Interrupt) -> Option<ExactCover> {
    let mut problem = ground_if_in_blocks(model, interrupt).ok()??;
    tighten(&mut problem.flat, interrupt).ok()?;
    let flat = &problem.flat;
    let has_board = flat.constraints.iter().all(|constraint| constraint.all_different().is_none());
    let mut pieces = if has_board { marking_a_board(&problem)? } else { all_different(flat)? };
    for options in pieces.values_mut() {
        options.retain(|_, marks| marks.iter().zip(marks.iter().skip(1)).all(|(a, b)| a.0 != b.0));
    }
    let required = if has_board { full_board(&pieces)? } else { surely_taken(flat, &pieces) };
    let is_set = |var: Var| pieces.contains_key(&var) || required.contains(&Square::Cell(var));
    flat.all_vars().all(|var| is_set(var) || flat.domain(var).fixed().is_some()).then_some(())?;
    let is_shown = |var: &Var| flat.vars[var.index()].role == Role::Shown;
    if !pieces.keys().all(is_shown) {
        // The board must then tell the covers apart, so a piece needs only one value for each way to mark it.
        required.iter().all(|square| matches!(square, Square::Cell(cell) if is_shown(cell))).then_some(())?;
        has_board.then_some(())?;
        for (_, options) in pieces.iter_mut().filter(|(piece, _)| !is_shown(piece)) {
            let mut seen = BTreeSet::new();
            options.retain(|_, marks| seen.insert(marks.clone()));
        }
    }
    (pieces.len() <= MOST_PIECES).then(|| numbered(&problem, &pieces, &required))?
}

fn options_of<'a>(pieces: &'a mut Pieces, flat: &Flat, piece: Var) -> Option<&'a mut BTreeMap<i64, Marks>> {
    let unmarked = || flat.domain(piece).values().map(|value| (value, Marks::new())).collect();
    (flat.domain(piece).size() <= LISTABLE).then(|| pieces.entry(piece).or_insert_with(unmarked))
}

fn all_different(flat: &Flat) -> Option<Pieces> {
    let mut pieces = Pieces::new();
    for (group, constraint) in flat.constraints.iter().enumerate() {
        for (member, view) in (0..).zip(constraint.all_different()?) {
            let term = view.terms.first();
            for (&value, marks) in options_of(&mut pieces, flat, term.map_or(Var::ZERO, |term| term.var))? {
                let taken = view.constant + term.map_or(0, |term| term.weight(value));
                marks.insert((Square::Value(group, taken), member));
            }
        }
    }
    Some(pieces)
}

/// The values of each `all_different` that has no more of them than members.
fn surely_taken(flat: &Flat, pieces: &Pieces) -> BTreeSet<Square> {
    let squares = BTreeSet::from_iter(all_marks(pieces).map(|(_, square, _)| square));
    let mut required = BTreeSet::new();
    for (group, constraint) in flat.constraints.iter().enumerate() {
        let values = squares.range(Square::Value(group, i128::MIN)..=Square::Value(group, i128::MAX));
        if values.clone().count() <= constraint.all_different().map_or(0, <[Linear]>::len) {
            required.extend(values);
        }
    }
    required
}

/// `None` unless each constraint says that a block with some values puts a certain value in a cell.
fn marking_a_board(problem: &Problem) -> Option<Pieces> {
    let flat = &problem.flat;
    let cells = BTreeSet::from_iter(problem.cells.iter().filter_map(Linear::as_var));
    let mut pieces = Pieces::new();
    for constraint in &flat.constraints {
        let (Relation::False, [a, b]) = (&constraint.relation, &constraint.unless[..]) else { return None };
        let [piece, cell] = if cells.contains(&a.var) { [b, a] } else { [a, b] };
        (cells.contains(&cell.var) && !cells.contains(&piece.var)).then_some(())?;
        let mark = flat.domain(cell.var).intersection(&cell.values).fixed()?;
        for (_, marks) in
            options_of(&mut pieces, flat, piece.var)?.iter_mut().filter(|own| !piece.values.contains(*own.0))
        {
            marks.insert((Square::Cell(cell.var), mark));
        }
    }
    Some(pieces)
}

/// The cells, if no two pieces can share one and the pieces can't but take them all.
fn full_board(pieces: &Pieces) -> Option<BTreeSet<Square>> {
    let mut owners = BTreeMap::new();
    for (piece, square, mark) in all_marks(pieces) {
        (*owners.entry((square, mark)).or_insert(piece) == piece).then_some(())?;
    }
    let cells = BTreeSet::from_iter(owners.into_keys().map(|(square, _)| square));
    let fewest = pieces.values().map(|options| options.values().map(Marks::len).min().unwrap_or(0));
    (fewest.sum::<usize>() >= cells.len()).then_some(cells)
}

fn all_marks(pieces: &Pieces) -> impl Iterator<Item = (Var, Square, i64)> {
    let each = pieces.iter().flat_map(|(&piece, options)| options.values().map(move |marks| (piece, marks)));
    each.flat_map(|(piece, marks)| marks.iter().map(move |&(square, mark)| (piece, square, mark)))
}

/// The items are the squares, and then the pieces.
fn numbered(problem: &Problem, pieces: &Pieces, required: &BTreeSet<Square>) -> Option<ExactCover> {
    let squares = Vec::from_iter(BTreeSet::from_iter(all_marks(pieces).map(|(_, square, _)| square)));
    let mut cells_of = BTreeMap::<Var, Vec<usize>>::new();
    for (cell, view) in problem.cells.iter().enumerate() {
        cells_of.entry(view.terms.first().map_or(Var::ZERO, |term| term.var)).or_default().push(cell);
    }
    let mut values: Vec<i64> = problem.flat.vars.iter().map(|var| var.domain.lo()).collect();
    let defaults = problem.cells.iter().map(|view| view.value(&values) as i64).collect();
    let mut ways = BTreeMap::<Vec<usize>, Vec<Settings>>::new();
    for (item, (&piece, options)) in (squares.len()..).zip(pieces) {
        for (&value, marks) in options {
            let mut items = vec![item];
            let mut assigned = vec![(piece, value)];
            for &(square, mark) in marks {
                items.push(squares.binary_search(&square).ok()?);
                assigned.extend(if let Square::Cell(cell) = square { Some((cell, mark)) } else { None });
            }
            let mut settings = Settings::new();
            for (var, value) in assigned {
                values[var.index()] = value;
                let cells = cells_of.get(&var).into_iter().flatten();
                settings.extend(cells.map(|&cell| (cell, problem.cells[cell].value(&values) as i64)));
            }
            ways.entry(items).or_default().push(settings);
        }
    }
    let placements = ways.into_iter().map(|(items, ways)| Placement { items, ways }).collect();
    let is_required = squares.iter().map(|square| required.contains(square)).chain(pieces.keys().map(|_| true));
    ExactCover::new(defaults, is_required.collect(), placements).filter(|_| !pieces.is_empty())
}
