//! A model or a plan whose file says how it is drawn.

use super::kind::Kind;
use crate::draw::figure::Figure;
use crate::draw::picture::{Scene, evaluate};
use crate::draw::text::Style;
use crate::draw::values::{self, Shown};
use cmodel_model::Puzzle;
use cmodel_model::expr::Expr;
use cmodel_model::picture::{Datum, Picture};
use cmodel_model::typed::{Body, Model, Plan};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;

/// A model's picture, with what is known of its values.
struct Drawing<'a> {
    picture: Cow<'a, Picture>,
    values: FxHashMap<Expr, Shown>,
}

impl<'a> Drawing<'a> {
    /// The clues of the `lost` cells are left out, and so are any that the shown values contradict.
    fn new(
        picture: &'a Picture,
        puzzle: &Puzzle,
        model: &Model,
        shown: &dyn Fn(usize) -> Shown,
        lost: &[Expr],
    ) -> Self {
        let grids = puzzle.clues.iter().flat_map(|clues| &clues.grids);
        let cells = grids.flat_map(|grid| grid.cells.iter().zip(&grid.given));
        let clues: Vec<(Expr, i64)> = cells.filter_map(|(&expr, &value)| Some((expr, value?))).collect();
        let mut values: FxHashMap<Expr, Shown> = FxHashMap::default();
        for (at, (expr, ty)) in model.shown_as_written().into_iter().enumerate() {
            let is_null = shown(at).value().is_some_and(|value| ty.is_null(value));
            values.insert(expr, if is_null { Shown::Undefined } else { shown(at) });
        }
        let actual = evaluate(&model.exprs, clues.iter().map(|clue| clue.0).collect(), values.clone());
        let is_broken = |(expr, clue): &&(Expr, i64)| actual[expr].value().is_some_and(|value| value != *clue);
        let given_up: FxHashSet<Expr> =
            clues.iter().filter(is_broken).map(|clue| clue.0).chain(lost.iter().copied()).collect();
        let mut picture = Cow::Borrowed(picture);
        if !given_up.is_empty() {
            for place in picture.to_mut().cell_layers_mut().into_iter().flatten() {
                if let Some(datum) = place.filter(|datum| datum.is_given && given_up.contains(&datum.expr)) {
                    *place = values.contains_key(&datum.expr).then_some(Datum { is_given: false, ..datum });
                }
            }
        }
        let kept = clues.into_iter().filter(|clue| !given_up.contains(&clue.0));
        values.extend(kept.map(|(expr, value)| (expr, Shown::Value(value))));
        Drawing { picture, values }
    }

    fn scene<'s>(&'s self, puzzle: &'s Puzzle, model: &Model) -> Scene<'s> {
        Scene::new(&self.picture, &model.exprs, &puzzle.enums, self.values.clone())
    }
}

/// A model's picture with a player's entries. The clues stay, even where the entries contradict them.
pub fn played(puzzle: &Puzzle, shown: &dyn Fn(usize) -> Shown, cited: &[Expr]) -> Option<Figure> {
    let (Some(picture), Body::Model(model)) = (&puzzle.picture, &puzzle.body) else { return None };
    let mut drawing = Drawing::new(picture, puzzle, model, &|_| Shown::Unknown, &[]);
    for (at, (expr, _)) in model.shown_as_written().into_iter().enumerate() {
        drawing
            .values
            .get_mut(&expr)
            .filter(|value| **value == Shown::Unknown)
            .into_iter()
            .for_each(|value| *value = shown(at));
    }
    let mut scene = drawing.scene(puzzle, model).citing(&model.exprs, cited);
    scene.is_unsolved = true;
    scene.is_played = true;
    Some(scene.figure())
}

/// The shown items of which the picture uses nothing, as text.
fn left_out(picture: &Picture, puzzle: &Puzzle, model: &Model, style: Style, shown: &dyn Fn(usize) -> Shown) -> String {
    let mut is_drawn = vec![false; model.exprs.size()];
    model.exprs.schedule(picture.exprs(), &mut is_drawn);
    let mut text = String::new();
    let mut first = 0;
    let written = model.shown_as_written();
    for item in &model.shown {
        let own = &written[first..][..item.layout.size()];
        if !own.iter().any(|(expr, _)| is_drawn[expr.0 as usize]) {
            text += &values::text(std::slice::from_ref(item), &puzzle.enums, style, &|at| shown(first + at));
        }
        first += own.len();
    }
    text
}

impl Kind for Picture {
    fn values_text(&self, puzzle: &Puzzle, style: Style, shown: &dyn Fn(usize) -> Shown) -> String {
        self.repaired_text(puzzle, style, shown, &[])
    }

    fn repaired_text(&self, puzzle: &Puzzle, style: Style, shown: &dyn Fn(usize) -> Shown, lost: &[Expr]) -> String {
        let Body::Model(model) = &puzzle.body else { return String::new() };
        match Drawing::new(self, puzzle, model, shown, lost).scene(puzzle, model).text(style) {
            Some(text) => text + &left_out(self, puzzle, model, style, shown),
            None => values::text(&model.shown, &puzzle.enums, style, shown),
        }
    }

    fn values_figure(&self, puzzle: &Puzzle, shown: &dyn Fn(usize) -> Shown, shares: Option<&[f64]>) -> Figure {
        let Body::Model(model) = &puzzle.body else { return Figure::default() };
        let drawing = Drawing::new(self, puzzle, model, shown, &[]);
        let mut scene = drawing.scene(puzzle, model);
        let written = model.shown_as_written().into_iter().map(|(expr, _)| expr);
        scene.shares.extend(written.zip(shares.unwrap_or_default().iter().copied()));
        scene.figure()
    }

    fn step_figure(&self, puzzle: &Puzzle, shown: &dyn Fn(usize) -> Shown, cited: &[Expr]) -> Figure {
        let Body::Model(model) = &puzzle.body else { return Figure::default() };
        Drawing::new(self, puzzle, model, shown, &[]).scene(puzzle, model).citing(&model.exprs, cited).figure()
    }

    fn step_text(
        &self,
        puzzle: &Puzzle,
        style: Style,
        shown: &dyn Fn(usize) -> Shown,
        cited: &[Expr],
    ) -> Option<String> {
        let Body::Model(model) = &puzzle.body else { return None };
        Drawing::new(self, puzzle, model, shown, &[]).scene(puzzle, model).citing(&model.exprs, cited).text(style)
    }

    fn unsolved(&self, puzzle: &Puzzle) -> Option<Figure> {
        Some(match &puzzle.body {
            Body::Plan(plan) => self.scene(puzzle, plan, &plan.start),
            Body::Model(model) => {
                let drawing = Drawing::new(self, puzzle, model, &|_| Shown::Unknown, &[]);
                let mut scene = drawing.scene(puzzle, model);
                scene.is_unsolved = true;
                scene.figure()
            }
        })
    }

    fn scene(&self, puzzle: &Puzzle, plan: &Plan, state: &[i64]) -> Figure {
        let values = plan.exprs.cells().into_iter().zip(state.iter().copied().map(Shown::Value)).collect();
        Scene::new(self, &plan.exprs, &puzzle.enums, values).figure()
    }
}
