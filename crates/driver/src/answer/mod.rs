//! `check`: does an answer solve the file, and if not, why not?

mod read;
mod score;
mod sheet;

pub use read::{Answer, answers};
pub use score::Score;

use crate::draw::json::{Shapes, parsed};
use crate::insight::conflict::Mus;
use crate::kinds::kind;
use crate::models::any_solution;
use crate::question::Selection;
use crate::run::Run;
use cmodel_model::Puzzle;
use cmodel_model::check::{Fault, ModelChecker, PlanChecker, PlanFault};
use cmodel_model::diagnostic::plural;
use cmodel_model::typed::{Body, Constraint, Model, Plan, Step, Variables, labels};
use cmodel_model::yaml::{Content, Node};
use cmodel_work::Result;
use serde_json::Value;

/// What is wrong with an answer. Nothing, if both lists are empty.
#[derive(Default)]
pub struct Judgement<'a> {
    /// Sentences.
    pub remarks: Vec<String>,
    pub broken: Vec<&'a Constraint>,
    /// The step that fails, counting from 1.
    pub step: Option<usize>,
    /// The positions of the wishes that it breaks, if that is known. They make no answer wrong.
    pub wishes: Option<Vec<usize>>,
    /// `None` for a wrong answer, and in a model that ranks nothing.
    pub score: Option<Score>,
}

impl Judgement<'_> {
    pub fn is_valid(&self) -> bool {
        self.remarks.is_empty() && self.broken.is_empty()
    }
}

fn remark<'a>(sentence: String) -> Judgement<'a> {
    Judgement { remarks: vec![sentence], ..Judgement::default() }
}

fn outside(puzzle: &Puzzle, variables: &Variables, cell: usize, value: i64) -> String {
    let (name, ty) = &labels(&variables.items, &puzzle.enums)[cell];
    format!("{name} is {}, which is outside its domain {}.", ty.show(value, &puzzle.enums), variables.domains[cell])
}

pub fn judge<'a>(puzzle: &'a Puzzle, answer: &Answer, run: &Run) -> Result<Judgement<'a>> {
    match (&puzzle.body, answer) {
        (Body::Model(model), Answer::Values(shown)) => {
            let plain = judge_values(puzzle, model, shown, run)?;
            let remarks = kind(puzzle).remarks(&shown.iter().flatten().copied().collect::<Vec<_>>());
            Ok(Judgement { remarks: remarks.unwrap_or(plain.remarks), ..plain })
        }
        (Body::Plan(plan), Answer::Plan(steps, states, cost)) => {
            Ok(judge_plan(puzzle, plan, steps, states.as_deref(), *cost, run.question.selection))
        }
        _ => Ok(remark("This is an answer to another kind of file.".into())),
    }
}

fn judge_values<'a>(puzzle: &Puzzle, model: &'a Model, shown: &[Option<i64>], run: &Run) -> Result<Judgement<'a>> {
    let cells = model.cells_among(shown.iter().copied());
    let is_outside = |(cell, value): (usize, &Option<i64>)| {
        value.filter(|&value| !model.variables.domains[cell].contains(value)).map(|value| (cell, value))
    };
    if let Some((cell, value)) = cells.iter().enumerate().find_map(is_outside) {
        return Ok(remark(outside(puzzle, &model.variables, cell, value)));
    }
    let Some(cells) = cells.iter().copied().collect::<Option<Vec<i64>>>() else {
        return judge_by_search(model, shown, &cells, run);
    };
    let mut checker = ModelChecker::new(model);
    let checked = checker.check(&cells);
    let wishes = model.ranking.wishes.as_ref().map(|_| checker.broken_wishes());
    if let Err(Fault::Broken(broken)) = checked {
        return Ok(Judgement { broken, wishes, ..Judgement::default() });
    }
    let wrong = labels(&model.shown, &puzzle.enums)
        .into_iter()
        .zip(checker.shown())
        .zip(shown)
        .filter_map(|((label, real), said)| said.filter(|&said| said != real).map(|said| (label, real, said)));
    let remarks = wrong.map(|((name, ty), real, said)| {
        format!("{name} is {}, not {}.", ty.show(real, &puzzle.enums), ty.show(said, &puzzle.enums))
    });
    let remarks: Vec<String> = remarks.collect();
    let has_score = remarks.is_empty() && !model.ranking.is_empty();
    let score = has_score.then(|| Score::Ranked { values: checker.scores().collect(), is_exact: true });
    Ok(Judgement { remarks, wishes, score, ..Judgement::default() })
}

/// For an answer that leaves some cells out.
fn judge_by_search<'a>(
    model: &'a Model,
    shown: &[Option<i64>],
    cells: &[Option<i64>],
    run: &Run,
) -> Result<Judgement<'a>> {
    let Some(mut completion) = any_solution(model, shown, &run.strategy)? else {
        let mut conflict = Mus::of_all(model, shown);
        conflict.minimise(&run.strategy).or_else(|stop| if stop.is_unknown() { Ok(()) } else { Err(stop) })?;
        let broken: Vec<_> = conflict.constraints().collect();
        let how = if broken.is_empty() { "give these shown values." } else { "go with it. These can't all hold:" };
        return Ok(Judgement { broken, ..remark(format!("No values of the variables that are not shown {how}")) });
    };
    if model.ranking.is_empty() {
        return Ok(Judgement::default());
    }
    let is_exact = score::is_settled(model, cells);
    if !is_exact {
        completion = score::best_completion(model, shown, completion, &run.strategy)?;
    }
    Ok(Judgement {
        wishes: model.ranking.wishes.is_some().then_some(completion.broken),
        score: Some(Score::Ranked { values: completion.scores, is_exact }),
        ..Judgement::default()
    })
}

fn judge_plan<'a>(
    puzzle: &Puzzle,
    plan: &'a Plan,
    steps: &[Step],
    states: Option<&[Node]>,
    cost: Option<i64>,
    selection: Selection,
) -> Judgement<'a> {
    let (trace, verdict) = PlanChecker::new(plan).replay(steps);
    let done = trace.steps.len();
    let told = |number: usize| {
        format!(
            "Step {number} ({})",
            kind(puzzle).step_in_words(puzzle, plan, &trace.states[number - 1], &steps[number - 1])
        )
    };
    let (step, sentence, fault) = match verdict {
        Err(PlanFault::Step(Fault::Domain(cell))) => {
            let choices = &plan.actions[steps[done].action].choices;
            let value = steps[done].choices[cell];
            let why = kind(puzzle).why_not_chosen(cell, value).unwrap_or_else(|| outside(puzzle, choices, cell, value));
            (Some(done + 1), format!("{} is not allowed: {why}", told(done + 1)), None)
        }
        Err(PlanFault::Step(fault)) => (Some(done + 1), format!("{} is not allowed:", told(done + 1)), Some(fault)),
        Err(PlanFault::State(fault)) if done == 0 => (None, "The start itself breaks a rule:".into(), Some(fault)),
        Err(PlanFault::State(fault)) => (Some(done), format!("{} breaks a rule:", told(done)), Some(fault)),
        Err(PlanFault::PastGoal) => (
            Some(done + 1),
            format!("The goal is reached after {}, and there the plan must end.", plural(done, "step")),
            None,
        ),
        Err(PlanFault::Unfinished(fault)) => {
            (None, format!("After {} the goal is not reached:", plural(done, "step")), Some(fault))
        }
        Ok(()) => {
            let shapes = Shapes::new(puzzle);
            let is_true = |(said, real): (&Node, &Vec<i64>)| {
                says(said, &parsed(|text| kind(puzzle).write_state(&shapes, real, text)))
            };
            return match (states, cost) {
                (Some(said), _) if said.len() != trace.states.len() || !said.iter().zip(&trace.states).all(is_true) => {
                    remark("The actions are a plan, but the `states` are not the ones that they lead to.".into())
                }
                (_, Some(said)) if i128::from(said) != trace.cost => {
                    remark(format!("The actions are a plan, but it costs {}, not {said}.", trace.cost))
                }
                _ => Judgement { score: Some(Score::of_plan(&trace, selection)), ..Judgement::default() },
            };
        }
    };
    Judgement {
        remarks: vec![sentence],
        broken: if let Some(Fault::Broken(broken)) = fault { broken } else { Vec::new() },
        step,
        ..Judgement::default()
    }
}

/// Whether some YAML has this value.
fn says(node: &Node, value: &Value) -> bool {
    match (&node.content, value) {
        (Content::Text(text, _), Value::String(string)) => **text == *string,
        (Content::Text(text, _), other) => text.eq_ignore_ascii_case(&other.to_string()),
        (Content::List(items), Value::Array(values)) => {
            items.len() == values.len() && items.iter().zip(values).all(|(item, value)| says(item, value))
        }
        (Content::Map(entries), Value::Object(values)) => {
            entries.len() == values.len()
                && entries.iter().all(|(key, item)| values.get(key.as_str()).is_some_and(|value| says(item, value)))
        }
        _ => false,
    }
}
