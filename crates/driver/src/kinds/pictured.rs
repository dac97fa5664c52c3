//! A model or a plan whose file says how it is drawn.

use super::kind::Kind;
use crate::draw::figure::Figure;
use crate::draw::picture::Scene;
use crate::draw::text::Style;
use crate::draw::values::{self, Shown};
use cmodel_model::Puzzle;
use cmodel_model::expr::Expr;
use cmodel_model::picture::Picture;
use cmodel_model::typed::{Body, Model, Plan};
use rustc_hash::FxHashMap;

fn scene<'a>(picture: &'a Picture, puzzle: &'a Puzzle, model: &Model, shown: &dyn Fn(usize) -> Shown) -> Scene<'a> {
    let grids = puzzle.clues.iter().flat_map(|clues| &clues.grids);
    let given = grids.flat_map(|grid| grid.cells.iter().zip(&grid.given));
    let mut values: FxHashMap<Expr, Shown> = FxHashMap::default();
    for (at, (expr, ty)) in model.shown_as_written().into_iter().enumerate() {
        let is_null = shown(at).value().is_some_and(|value| ty.is_null(value));
        values.insert(expr, if is_null { Shown::Undefined } else { shown(at) });
    }
    values.extend(given.filter_map(|(&expr, &value)| Some((expr, Shown::Value(value?)))));
    Scene::new(picture, &model.exprs, &puzzle.enums, values)
}

/// The shown items of which the picture uses nothing, as text.
fn left_out(picture: &Picture, puzzle: &Puzzle, model: &Model, style: Style, shown: &dyn Fn(usize) -> Shown) -> String {
    let mut is_drawn = vec![false; model.exprs.size()];
    model.exprs.schedule(picture.exprs(), &mut is_drawn);
    let (mut text, mut first) = (String::new(), 0);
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
        let Body::Model(model) = &puzzle.body else { return String::new() };
        match scene(self, puzzle, model, shown).text(style) {
            Some(text) => text + &left_out(self, puzzle, model, style, shown),
            None => values::text(&model.shown, &puzzle.enums, style, shown),
        }
    }

    fn values_figure(&self, puzzle: &Puzzle, shown: &dyn Fn(usize) -> Shown, shares: Option<&[f64]>) -> Figure {
        let Body::Model(model) = &puzzle.body else { return Figure::default() };
        let mut scene = scene(self, puzzle, model, shown);
        let written = model.shown_as_written().into_iter().map(|(expr, _)| expr);
        scene.shares.extend(written.zip(shares.unwrap_or_default().iter().copied()));
        scene.figure()
    }

    fn unsolved(&self, puzzle: &Puzzle) -> Option<Figure> {
        Some(match &puzzle.body {
            Body::Plan(plan) => self.scene(puzzle, plan, &plan.start),
            Body::Model(model) => {
                let mut scene = scene(self, puzzle, model, &|_| Shown::Unknown);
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
