//! The requests. `page/src/engine.ts` has their types.

use crate::files;
use cmodel::insight::{Explanation, hint::Hint};
use cmodel::plans::tree::{self, Taken};
use cmodel::question::Amount;
use cmodel::question::Pick;
use cmodel::render::hint::Pictures;
use cmodel::render::json::Shapes;
use cmodel::render::{self, Style, explanation, rules};
use cmodel::run::Run;
use cmodel::solving::{self, Found};
use cmodel::{answer, insight};
use cmodel_model::balloon::Spot;
use cmodel_model::source::{Sources, Span};
use cmodel_model::typed::{Body, Shorthand};
use cmodel_model::{Input, Puzzle, ReadError, yaml};
use cmodel_work::{Result, Stop, declined};
use serde_json::{Value, json};

/// A phone can spare about this much.
const MEMORY: usize = 400 << 20;
const MOST_PLANS: u64 = 1000;
const MOST_MARKS: usize = 100;

/// In JSON.
pub fn answer(request: &Value) -> String {
    let (text, mut run) = (request["text"].as_str().unwrap_or(""), Run::default());
    run.strategy.context.resources.memory = MEMORY;
    let puzzle = match cmodel_model::read(
        Input { name: files::NAME, bytes: text.as_bytes(), ..Input::default() },
        run.strategy.interrupt(),
    ) {
        Ok(puzzle) => puzzle,
        Err(ReadError::Invalid(faults, sources)) => return files::errors(&faults, &sources).to_string(),
        Err(ReadError::Interrupted) => return json!({"failure": "interrupted"}).to_string(),
    };
    if request["shortest"] == true {
        run.question.selection.pick = Pick::Shortest;
    }
    let answer = match request["command"].as_str() {
        Some("solve") => {
            let amount = request["number"].as_u64().map_or(Amount::One, Amount::AtMost);
            solve(&puzzle, &run, amount, request["drawn"] == true)
        }
        _ => as_tree(request, (&puzzle, text), &run).map(|answer| answer.to_string()),
    };
    answer.unwrap_or_else(|stop| {
        let kind = if stop == Stop::OutOfMemory || stop == Stop::NO_MEMORY { "memory" } else { "other" };
        json!({"failure": render::stop(&puzzle, &stop), "kind": kind}).to_string()
    })
}

/// The answers that are built as JSON values.
fn as_tree(request: &Value, (puzzle, text): (&Puzzle, &str), run: &Run) -> Result<Value> {
    match request["command"].as_str() {
        Some("read") => Ok(files::describe(puzzle, text)),
        Some("resize") => {
            Ok(json!({"text": files::resized(text, request["group"].as_str(), request["count"].as_i64().unwrap_or(0))}))
        }
        Some("count") => {
            let is_of_optima = matches!(&puzzle.body, Body::Model(model) if model.objective.is_some());
            Ok(json!({"count": solving::count(puzzle, run)?.to_string(), "optimal": is_of_optima}))
        }
        Some("explain") => explain(puzzle, run),
        Some("hint") => hint(puzzle, run),
        Some("next balloon") => next_balloon(puzzle, run),
        Some("check") => check(puzzle, run, &request["answer"].to_string()),
        Some("plans") => plans(puzzle, run),
        _ => declined("unknown request"),
    }
}

/// The last of so many solutions. It follows every tap, so its JSON is written directly, with no tree on the way.
fn solve(puzzle: &Puzzle, run: &Run, amount: Amount, is_drawn: bool) -> Result<String> {
    let (mut solution, mut drawing, mut seen) = (String::new(), Value::Null, 0);
    let outcome = solving::solve(puzzle, run, amount, &mut |found| {
        seen += 1;
        if amount == Amount::One || amount == Amount::AtMost(seen) {
            Shapes::new(puzzle).write(found, &mut solution);
            drawing = is_drawn.then(|| render::solution(puzzle, Style::default(), found)).into();
        }
        cmodel_work::GO_ON
    });
    outcome.stop.map_or(Ok(()), Err)?;
    let solution = if solution.is_empty() { "null" } else { &solution };
    let objective = Value::from(outcome.objective.map(|objective| objective.to_string()));
    Ok(format!(r#"{{"solution": {solution}, "text": {drawing}, "objective": {objective}}}"#))
}

fn explain(puzzle: &Puzzle, run: &Run) -> Result<Value> {
    let Some((found, stop)) = insight::explain(puzzle, run)? else { return Ok(json!({"explanation": null})) };
    let text = explanation::text(puzzle, Style::default(), &found, &run.question.selection, stop.is_none());
    let mut spans: Vec<Span> = match &found {
        Explanation::Model(conflict, _) => conflict.constraints().map(|cited| cited.rule.span).collect(),
        Explanation::Plan(blocked) => blocked.rules.iter().map(|(rule, _)| rule.span).collect(),
    };
    spans.sort_by_key(|span| (span.start, span.end));
    spans.dedup();
    let marks: Value = spans.iter().take(MOST_MARKS).map(|&span| files::mark(&puzzle.sources, span)).collect();
    Ok(json!({"explanation": explanation::json(puzzle, &found, stop.is_none()), "text": text, "marks": marks}))
}

/// A balloon to place, so that each hint can be acted on: a forced one if there is any.
fn next_balloon(puzzle: &Puzzle, run: &Run) -> Result<Value> {
    let (Some(Hint::Model(shared)), Shorthand::Balloon(board)) = (insight::hint::hint(puzzle, run)?, &puzzle.shorthand)
    else {
        return Ok(json!({"hint": null}));
    };
    let open = (0..board.spots.len()).filter(|&cell| board.spots[cell] == Spot::Free && shared.first[cell] != 0);
    let next = open.min_by_key(|&cell| !shared.forced[cell]);
    Ok(
        json!({"hint": next.map(|cell| json!({"cell": cell, "lift": shared.first[cell], "forced": shared.forced[cell]}))}),
    )
}

fn hint(puzzle: &Puzzle, run: &Run) -> Result<Value> {
    let Some(hint) = insight::hint::hint(puzzle, run)? else { return Ok(json!({"hint": null})) };
    let Pictures { shared, pair } = render::hint::pictures(puzzle, Style::default(), &hint);
    let subject = match &puzzle.body {
        Body::Model(model) if model.objective.is_some() => "optimum",
        Body::Model(_) => "solution",
        Body::Plan(_) => "plan",
    };
    let (unique, complete) = (hint.is_unique(), hint.stop().is_none());
    Ok(json!({"hint": {"subject": subject, "unique": unique, "complete": complete, "shared": shared, "pair": pair}}))
}

fn check(puzzle: &Puzzle, run: &Run, text: &str) -> Result<Value> {
    let mut sources = Sources::default();
    match yaml::text::add_file(&mut sources, "answer", text.as_bytes())
        .and_then(|file| answer::answers(puzzle, &sources, file))
    {
        Ok(answers) => Ok(rules::judgement_json(puzzle, &answer::judge(puzzle, &answers[0], run)?)),
        Err(fault) => Ok(files::errors(&[*fault], &sources)),
    }
}

/// The first plans, and the tree that they make if it is small enough to draw.
fn plans(puzzle: &Puzzle, run: &Run) -> Result<Value> {
    let Body::Plan(plan) = &puzzle.body else { return declined("this file is no plan") };
    let (mut plans, mut taken, mut fits) = (Vec::new(), Taken::default(), true);
    let outcome = solving::solve(puzzle, run, Amount::AtMost(MOST_PLANS), &mut |found| {
        if let Found::Plan(trace) = found {
            plans.push(trace.states.clone());
            fits = fits && taken.add(trace).is_ok();
        }
        cmodel_work::GO_ON
    });
    outcome.stop.map_or(Ok(()), Err)?;
    let drawn = |tree: tree::Tree| {
        let node = |node: &tree::Node| json!({"state": node.state, "row": node.row, "offset": node.offset, "goal": node.is_goal, "used": node.is_on_plan, "deadEnd": node.is_dead_end, "parts": node.parts, "meets": node.meets});
        json!({"nodes": tree.nodes.iter().map(node).collect::<Value>(), "links": tree.links})
    };
    let tree = (fits && outcome.complete).then(|| tree::tree(plan, &taken, run).ok()).flatten();
    Ok(json!({"plans": plans, "complete": outcome.complete, "tree": tree.map(drawn)}))
}
