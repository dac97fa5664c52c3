//! What a kind of file can say in its own terms. The defaults are those of a plain model or plan.

use crate::documents::Outline;
use crate::draw::figure::{Figure, INK, text_width};
use crate::draw::grids;
use crate::draw::json::Shapes;
use crate::draw::text::Style;
use crate::draw::values::{self, Shown, assignments, each_inline};
use cmodel_model::Puzzle;
use cmodel_model::diagnostic::{self, plural};
use cmodel_model::expr::Expr;
use cmodel_model::source::{Sources, Span};
use cmodel_model::typed::{Body, Item, Plan, Rule, Step, labels};
use cmodel_model::yaml::Node;

fn shown_items(puzzle: &Puzzle) -> &[Item] {
    match &puzzle.body {
        Body::Model(model) => &model.shown,
        Body::Plan(_) => &[],
    }
}

pub trait Kind {
    /// The kind's name, and what the file holds, in a few words.
    fn summary(&self, puzzle: &Puzzle) -> (&'static str, String) {
        let (name, first, second) = match &puzzle.body {
            Body::Model(model) => (
                "model",
                plural(model.variables.domains.len(), "variable"),
                plural(model.constraints.len(), "constraint"),
            ),
            Body::Plan(plan) => {
                ("plan", plural(plan.start.len(), "state variable"), plural(plan.actions.len(), "action"))
            }
        };
        (name, format!("{first} and {second}"))
    }

    /// The parts of an outline that only this kind has.
    fn outline(&self, _puzzle: &Puzzle) -> Outline {
        Outline::default()
    }

    fn values_text(&self, puzzle: &Puzzle, style: Style, shown: &dyn Fn(usize) -> Shown) -> String {
        values::text(shown_items(puzzle), &puzzle.enums, style, shown)
    }

    /// The same for a solution of all rules but some, where these cells have lost their clues.
    fn repaired_text(&self, puzzle: &Puzzle, style: Style, shown: &dyn Fn(usize) -> Shown, _lost: &[Expr]) -> String {
        self.values_text(puzzle, style, shown)
    }

    fn values_figure(&self, puzzle: &Puzzle, shown: &dyn Fn(usize) -> Shown, shares: Option<&[f64]>) -> Figure {
        grids::figure(shown_items(puzzle), &puzzle.enums, shown, shares)
    }

    /// The values at one step of a walk. The `cited` ones are set off, where the drawing has a way to do that.
    fn step_figure(&self, puzzle: &Puzzle, shown: &dyn Fn(usize) -> Shown, _cited: &[Expr]) -> Figure {
        self.values_figure(puzzle, shown, None)
    }

    /// The same for a terminal. `None` where the values are only listed, which would add nothing to the step's words.
    fn step_text(
        &self,
        _puzzle: &Puzzle,
        _style: Style,
        _shown: &dyn Fn(usize) -> Shown,
        _cited: &[Expr],
    ) -> Option<String> {
        None
    }

    /// The puzzle as it is set, if this kind can draw it.
    fn unsolved(&self, _puzzle: &Puzzle) -> Option<Figure> {
        None
    }

    /// That the shown value at this place is so much.
    fn value_in_words(&self, puzzle: &Puzzle, at: usize, value: i64) -> String {
        let (name, ty) = &labels(shown_items(puzzle), &puzzle.enums)[at];
        format!("{name} = {}", ty.show(value, &puzzle.enums))
    }

    /// The shown values of an answer that is drawn rather than written in YAML, if this one is.
    fn read_drawing(&self, _sources: &Sources, _file: Span) -> Option<diagnostic::Result<Vec<i64>>> {
        None
    }

    /// What is wrong with an answer, in sentences that take the place of the plain ones if there are any.
    fn remarks(&self, _shown: &[i64]) -> Vec<String> {
        Vec::new()
    }

    /// Whether the remarks say all there is to say of this rule.
    fn is_remarked_on(&self, _rule: &Rule) -> bool {
        false
    }

    /// The heads of a plan's table: for the action, and for each column of the state.
    fn plan_heads(&self, plan: &Plan) -> (&'static str, Vec<String>) {
        ("action", plan.state.items.iter().map(|item| item.name.clone()).collect())
    }

    fn state_cells(&self, puzzle: &Puzzle, plan: &Plan, state: &[i64]) -> Vec<String> {
        each_inline(&puzzle.enums, &plan.state.items, state)
    }

    fn step_in_words(&self, puzzle: &Puzzle, plan: &Plan, _before: &[i64], step: &Step) -> String {
        let action = &plan.actions[step.action];
        if action.choices.items.is_empty() {
            return action.name.clone();
        }
        format!("{}: {}", action.name, assignments(&puzzle.enums, &action.choices.items, &step.choices).join(", "))
    }

    /// A step as a plan's table has it.
    fn step_cell(&self, puzzle: &Puzzle, plan: &Plan, before: &[i64], step: &Step) -> String {
        self.step_in_words(puzzle, plan, before, step)
    }

    fn write_state(&self, shapes: &Shapes, state: &[i64], text: &mut String) {
        shapes.write_values(state.iter().copied().map(Some), text);
    }

    /// A picture of one state.
    fn scene(&self, puzzle: &Puzzle, plan: &Plan, state: &[i64]) -> Figure {
        let lines = assignments(&puzzle.enums, &plan.state.items, state);
        let mut figure = Figure::new(
            lines.iter().map(|line| text_width(line, 13.0)).fold(40.0, f64::max) + 16.0,
            17.0 * lines.len() as f64 + 12.0,
        );
        figure.rectangle([0.0, 0.0, figure.width, figure.height], r##"fill="#f0f4f8""##);
        for (line, at) in lines.iter().zip(0..) {
            figure.label([figure.width / 2.0, 14.5 + 17.0 * f64::from(at)], 13.0, INK, line);
        }
        figure
    }

    /// The key to the scenes.
    fn legend(&self) -> Figure {
        Figure::default()
    }

    /// A step's choices, if an answer may give them in a form of this kind's own.
    fn read_choices(&self, _node: &Node) -> Option<diagnostic::Result<Vec<i64>>> {
        None
    }

    /// Why a choice can't have this value, if there are better words than that it is outside its domain.
    fn why_not_chosen(&self, _choice: usize, _value: i64) -> Option<String> {
        None
    }
}
