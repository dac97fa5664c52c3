//! A walk as text, JSON, a picture and a web page; its grade; and the entries to take back.

mod phrases;
mod sentences;

use super::rules;
use crate::documents::{self, StepFact};
use crate::draw::figure::{Figure, gallery};
use crate::draw::html;
use crate::draw::json::scalar;
use crate::draw::text::Style;
use crate::draw::values::Shown;
use crate::kinds::kind;
use cmodel_model::Puzzle;
use cmodel_model::diagnostic::{plural, printable};
use cmodel_model::expr::{Expr, Scheduler};
use cmodel_model::typed::{Model, labels};
use cmodel_results::{Argument, Aspect, Deduction, Difficulty, Fact, Grade, Ground, Unknown, Walk};
use phrases::{Phrases, listed};
use rustc_hash::FxHashMap;
use sentences::Narrator;

const KEY: &str = "What is found has a *, and what it follows from has a +.";

/// A walk, with the words for it.
pub struct Told<'a> {
    puzzle: &'a Puzzle,
    model: &'a Model,
    walk: &'a Walk,
    phrases: Phrases<'a>,
    pub sentences: Vec<String>,
}

impl<'a> Told<'a> {
    pub fn new(puzzle: &'a Puzzle, model: &'a Model, walk: &'a Walk) -> Self {
        let mut narrator = Narrator::new(puzzle, model, &walk.excluded);
        let sentences = walk.steps.iter().map(|step| narrator.tell(step)).collect();
        Told { puzzle, model, walk, phrases: narrator.phrases, sentences }
    }

    pub fn documents(&self) -> Vec<documents::Step> {
        let fact = |fact: &Fact| {
            let (name, ty) = self.phrases.label(fact.unknown).clone();
            let value = scalar(ty, fact.value, &self.puzzle.enums);
            if fact.holds { StepFact::Value { name, value } } else { StepFact::Not { name, not: value } }
        };
        let step = |(step, text): (&Deduction, &String)| documents::Step {
            finds: step.finds.iter().map(fact).collect(),
            using: step.using.iter().map(fact).collect(),
            rules: step.rules.iter().map(|&rule| rules::cited(self.puzzle, &self.model.constraints[rule])).collect(),
            text: text.clone(),
        };
        self.walk.steps.iter().zip(&self.sentences).map(step).collect()
    }

    /// The shown values after so many steps. Those that the last of them finds may be marked.
    fn shown_after(&self, steps: usize, marks: bool) -> impl Fn(usize) -> Shown + use<'a> {
        let mut known = FxHashMap::default();
        let done = &self.walk.steps[..steps];
        for fact in self.walk.start.iter().chain(done.iter().flat_map(|step| &step.finds)).filter(|fact| fact.holds) {
            let is_new = marks && done.last().is_some_and(|last| last.finds.contains(fact));
            known.insert(
                self.phrases.expr(fact.unknown),
                if is_new { Shown::Marked(fact.value) } else { Shown::Value(fact.value) },
            );
        }
        let model = self.model;
        move |at| {
            let node = &model.exprs[model.shown_values[at]];
            let otherwise = if node.lo == node.hi { Shown::Value(node.lo) } else { Shown::Unknown };
            known.get(&model.shown_values[at]).copied().unwrap_or(otherwise)
        }
    }

    /// What a step follows from: its facts, its clues, and the cells of its one rule if those are few.
    fn cited(&self, step: &Deduction) -> Vec<Expr> {
        // Where a value fits in one place only, the cells that are filled in need no mark.
        let is_cause = |fact: &&Fact| match step.argument {
            Argument::Rule(Ground { aspect: Aspect::Somewhere(value), .. }) => fact.value == value,
            _ => true,
        };
        let mut cited: Vec<Expr> =
            step.using.iter().filter(is_cause).map(|fact| self.phrases.expr(fact.unknown)).collect();
        let is_clue = |rule: &&usize| self.puzzle.clues.as_ref().is_some_and(|clues| clues.constraints.contains(rule));
        let clues = step.rules.iter().filter(is_clue).map(|&rule| &self.model.exprs[self.model.constraints[rule].expr]);
        cited.extend(clues.flat_map(|node| node.args.first()));
        if let Argument::Rule(Ground { rule: Some(rule), aspect: Aspect::Whole | Aspect::Combinations }) = step.argument
        {
            let cells = Scheduler::new(&self.model.exprs).cells([self.model.constraints[rule].expr]);
            cited
                .extend(cells.iter().filter(|_| cells.len() <= 30).map(|&cell| self.phrases.expr(Unknown::Cell(cell))));
        }
        cited
    }

    /// The shown values that the steps find, by their positions, and what the last step follows from.
    pub fn finds_and_causes(&self) -> (Vec<(usize, i64)>, Vec<Expr>) {
        let [before, after] = [0, self.walk.steps.len()].map(|steps| self.shown_after(steps, false));
        let new = (0..self.model.shown_values.len()).filter(|&at| before(at) == Shown::Unknown);
        let finds = new.filter_map(|at| Some((at, after(at).value()?))).collect();
        (finds, self.walk.steps.last().map(|step| self.cited(step)).unwrap_or_default())
    }

    /// The step with this number, from 0.
    pub fn figure(&self, number: usize) -> Figure {
        let cited = self.cited(&self.walk.steps[number]);
        kind(self.puzzle).step_figure(self.puzzle, &self.shown_after(number + 1, true), &cited)
    }

    /// The last step as the terminal draws it, where the file has a picture.
    pub fn last_drawing(&self, style: Style) -> Option<String> {
        let cited = self.cited(self.walk.steps.last()?);
        let drawing =
            kind(self.puzzle).step_text(self.puzzle, style, &self.shown_after(self.walk.steps.len(), true), &cited)?;
        Some(if drawing.contains('+') { format!("{drawing}{KEY}\n") } else { drawing })
    }

    pub fn numbered(&self) -> String {
        let width = self.sentences.len().to_string().len();
        (1..).zip(&self.sentences).map(|(number, sentence)| format!("{number:width$}. {sentence}\n")).collect()
    }

    fn ending(&self) -> String {
        let steps = plural(self.walk.steps.len(), "step");
        let by_rules = if self.model.ranking.is_empty() { "" } else { " The objective plays no part in that." };
        match (&self.walk.stop, self.walk.is_solved) {
            (Some(_), _) => format!("Stopped after {steps}. There may be more."),
            (None, true) => format!("Solved in {steps}."),
            (None, false) if self.walk.steps.is_empty() => {
                format!("There are several solutions, and they share no other value.{by_rules}")
            }
            (None, false) => {
                format!("There are several solutions. After {steps}, this is all that they share.{by_rules}")
            }
        }
    }

    pub fn text(&self, style: Style) -> String {
        let end = kind(self.puzzle).values_text(self.puzzle, style, &self.shown_after(self.walk.steps.len(), false));
        format!("{}\n{}\n\n{end}", self.numbered(), self.ending()).trim_start_matches('\n').to_owned()
    }

    pub fn svg(&self) -> String {
        let framed = |(number, sentence): (usize, &String)| {
            let figure = self.figure(number);
            let caption = Figure::paragraph(&format!("{}. {sentence}", number + 1), figure.width.max(300.0));
            Figure::stacked(&[figure, caption])
        };
        let steps = Vec::from_iter(self.sentences.iter().enumerate().map(framed));
        Figure::stacked(&[gallery(&steps), Figure::caption(&self.ending())]).document(self.puzzle)
    }

    pub fn html(&self) -> String {
        let section = |(number, sentence): (usize, &String)| {
            html::figure(&self.figure(number).document(self.puzzle), &format!("{}. {sentence}", number + 1))
        };
        let steps: String = self.sentences.iter().enumerate().map(section).collect();
        html::page(self.puzzle, &format!("<div class=\"steps\">\n{steps}</div>\n{}", html::paragraph(&self.ending())))
    }
}

pub fn grade_text(grade: Grade, walk: &Walk) -> String {
    let meaning = match grade.difficulty {
        Difficulty::Easy => "One rule at a time is enough.",
        Difficulty::Medium => "It takes a few looks at several rules or cells together.",
        Difficulty::Hard => "It takes many such looks, or suppositions that are followed for some way.",
        Difficulty::Expert => "It takes long suppositions, or a search.",
    };
    let several =
        if walk.is_solved { "" } else { "There are several solutions, so this is the grade of what they share.\n" };
    format!("{}, with a score of {}\n{meaning}\n{several}", grade.difficulty.name(), grade.score)
}

/// The shown values at these positions, as JSON names them.
pub fn names(puzzle: &Puzzle, model: &Model, positions: &[usize]) -> Vec<String> {
    let labels = labels(&model.shown, &puzzle.enums);
    positions.iter().map(|&at| labels[at].0.clone()).collect()
}

/// The entries, with those that are `wrong` marked.
pub fn marked_entries<'a>(entries: &'a [Option<i64>], wrong: &'a [usize]) -> impl Fn(usize) -> Shown + 'a {
    |at| entries[at].map_or(Shown::Unknown, if wrong.contains(&at) { Shown::Marked } else { Shown::Value })
}

pub fn wrong_entries_text(
    puzzle: &Puzzle,
    model: &Model,
    style: Style,
    entries: &[Option<i64>],
    wrong: &[usize],
) -> String {
    let phrases = Phrases::new(puzzle, model);
    let fact = |&at: &usize| Some(Fact { unknown: Unknown::Shown(at), value: entries[at]?, holds: true });
    let said = listed(&phrases.clauses(&Vec::from_iter(wrong.iter().filter_map(fact))), "and");
    let names = names(puzzle, model, wrong).join(", ");
    let lead = if wrong.len() == 1 { "this one".to_owned() } else { format!("these {}", wrong.len()) };
    let text = format!("No solution has all your entries. Take back {lead}: {said} ({names}).");
    let drawing = kind(puzzle).step_text(puzzle, style, &marked_entries(entries, wrong), &[]);
    format!("{}\n{}", printable(&text), drawing.map(|drawing| format!("\n{drawing}")).unwrap_or_default())
}
