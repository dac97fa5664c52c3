//! A grid picture as something to play on: which cells and edges take an entry, where they are, and what each can hold.

use crate::documents::{Choice, PlayGrid, Target, TargetKind};
use crate::draw::figure::MARGIN;
use crate::draw::picture::{SIDE, Scene};
use crate::draw::values::Shown;
use crate::kinds::kind;
use cmodel_model::Puzzle;
use cmodel_model::expr::Expr;
use cmodel_model::picture::{Datum, Layers, Lines, Picture};
use cmodel_model::typed::Model;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// A cell or a clue with more values than this can't be filled in from a row of keys.
const MOST_CHOICES: u64 = 40;

/// For each shown value, its position.
pub fn positions(model: &Model) -> FxHashMap<Expr, usize> {
    model.shown_values.iter().enumerate().map(|(at, &expr)| (expr, at)).collect()
}

/// The one shown value that a datum is worked out from, by its position.
pub fn sole_source(model: &Model, positions: &FxHashMap<Expr, usize>, datum: Datum) -> Option<usize> {
    let mut found = None;
    let mut pending = vec![datum.expr];
    while let Some(expr) = pending.pop() {
        match positions.get(&expr) {
            Some(&at) => (*found.get_or_insert(at) == at).then_some(())?,
            None if model.exprs[expr].depth > 4 => return None,
            None => pending.extend(&model.exprs[expr].args),
        }
    }
    found
}

/// The picture with this value in every shown value that can have it. `None` if none can.
pub fn scene_of_value<'a>(puzzle: &'a Puzzle, model: &Model, picture: &'a Picture, value: i64) -> Option<Scene<'a>> {
    let has_it = model.shown_values.iter().filter(|&&expr| range(model, expr).contains(&value));
    let known: FxHashMap<Expr, Shown> = has_it.map(|&expr| (expr, Shown::Value(value))).collect();
    (!known.is_empty()).then(|| Scene::new(picture, &model.exprs, &puzzle.enums, known))
}

fn range(model: &Model, expr: Expr) -> RangeInclusive<i64> {
    model.exprs[expr].lo..=model.exprs[expr].hi
}

fn few_values(model: &Model, expr: Expr) -> Option<RangeInclusive<i64>> {
    Some(range(model, expr)).filter(|values| values.end().abs_diff(*values.start()) < MOST_CHOICES)
}

/// For each shown value, what the file gives outright: its clue, or its only value.
pub fn given_values(puzzle: &Puzzle, model: &Model) -> Vec<Option<i64>> {
    let grids = puzzle.clues.iter().flat_map(|clues| &clues.grids);
    let cells = grids.flat_map(|grid| grid.cells.iter().zip(&grid.given));
    let clues: FxHashMap<Expr, i64> = cells.filter_map(|(&expr, &value)| Some((expr, value?))).collect();
    let only = |expr: Expr| Some(model.exprs[expr].lo).filter(|&lo| lo == model.exprs[expr].hi);
    model.shown_values.iter().map(|expr| clues.get(expr).copied().or(only(*expr))).collect()
}

/// Each value stands under the sign that the picture draws for it, or under its own name if two are drawn alike. Values
/// that leave the cell empty make one choice only if there is one of them.
fn told_apart(drawn: Vec<Choice>, name: impl Fn(i64) -> String) -> Vec<Choice> {
    let (empty, mut choices): (Vec<Choice>, Vec<Choice>) = drawn.into_iter().partition(|choice| choice.sign.is_none());
    if (1..choices.len()).any(|at| choices[..at].iter().any(|earlier| earlier.sign == choices[at].sign)) {
        choices.iter_mut().for_each(|choice| choice.sign = Some(name(choice.value)));
    }
    choices.extend(if empty.len() == 1 { empty } else { Vec::new() });
    choices
}

fn cell_targets(puzzle: &Puzzle, model: &Model, picture: &Picture, layers: &Layers) -> Vec<Target> {
    let positions = positions(model);
    let unsolved = Scene::new(picture, &model.exprs, &puzzle.enums, FxHashMap::default());
    let mut scenes = BTreeMap::new();
    let target = |at: usize| {
        let data = [&layers.numbers, &layers.shade, &layers.circles].map(|layer| layer.get(at).copied().flatten());
        let shown = data.into_iter().flatten().find_map(|datum| sole_source(model, &positions, datum))?;
        (!unsolved.is_dark(&layers.shade, at)).then_some(())?;
        let choice = |value: i64| {
            let scene = scenes.entry(value).or_insert_with(|| scene_of_value(puzzle, model, picture, value));
            Choice { value, sign: scene.as_ref().and_then(|scene| scene.sign(layers, at)) }
        };
        let drawn = few_values(model, model.shown_values[shown])?.map(choice).collect();
        let ty = data.into_iter().flatten().next()?.ty;
        let choices = told_apart(drawn, |value| ty.show(value, &puzzle.enums));
        Some(Target { shown, kind: TargetKind::Cell, row: at / layers.columns, column: at % layers.columns, choices })
    };
    (0..layers.rows * layers.columns).filter_map(target).filter(|target| !target.choices.is_empty()).collect()
}

fn edge_targets(model: &Model, layers: &Layers, lines: &Lines) -> Vec<Target> {
    let positions = positions(model);
    let points = layers.columns + usize::from(lines.join_corners);
    let ways = [(TargetKind::Across, &lines.across, points - 1, "─═"), (TargetKind::Down, &lines.down, points, "│║")];
    let mut targets = Vec::new();
    for (kind, layer, width, signs) in ways {
        for (at, datum) in layer.iter().enumerate() {
            let Some((expr, &shown)) = datum.and_then(|datum| Some((datum.expr, positions.get(&datum.expr)?))) else {
                continue;
            };
            let strokes = (1..).zip(signs.chars()).map(|(value, sign)| Choice { value, sign: Some(sign.into()) });
            let all = strokes.chain([Choice { value: 0, sign: None }]);
            let choices = all.filter(|choice| range(model, expr).contains(&choice.value)).collect();
            targets.push(Target { shown, kind, row: at / width, column: at % width, choices });
        }
    }
    targets
}

/// For each drawing under `clues`, the signs that it can have, if they are few.
fn clue_signs(puzzle: &Puzzle, model: &Model) -> BTreeMap<String, Vec<String>> {
    let grids = puzzle.clues.iter().flat_map(|clues| &clues.grids);
    let signs = grids.filter_map(|grid| {
        let widest = grid.cells.iter().copied().max_by_key(|&cell| model.exprs[cell].hi)?;
        let signs = few_values(model, widest)?.filter_map(|value| grid.sign(value, &puzzle.enums));
        Some((grid.name.clone(), signs.collect()))
    });
    signs.collect()
}

/// `None` unless the file's picture is a grid. A plan, which has no model, has no targets.
pub fn grid(puzzle: &Puzzle, model: Option<&Model>) -> Option<PlayGrid> {
    let picture @ Picture::Grid(layers) = puzzle.picture.as_ref()? else { return None };
    let figure = kind(puzzle).unsolved(puzzle)?;
    let mut targets = Vec::new();
    if let Some(model) = model {
        targets = cell_targets(puzzle, model, picture, layers);
        targets.extend(layers.lines.iter().flat_map(|lines| edge_targets(model, layers, lines)));
        let given = given_values(puzzle, model);
        targets.retain(|target| given[target.shown].is_none());
    }
    Some(PlayGrid {
        rows: layers.rows,
        columns: layers.columns,
        size: figure.size_of_document(),
        origin: [figure.width - SIDE * layers.columns as f64, figure.height - SIDE * layers.rows as f64]
            .map(|notes| notes + MARGIN),
        side: SIDE,
        joins_corners: layers.lines.as_ref().is_some_and(|lines| lines.join_corners),
        targets,
        clue_signs: model.map(|model| clue_signs(puzzle, model)).unwrap_or_default(),
    })
}
