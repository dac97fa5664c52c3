//! The requests. `page/src/engine.ts` has their types.

use crate::model;
use crate::resize::resized;
use cmodel::{Amount, Diagnostic, Error, ErrorKind, Monitor, Options, Picture, Place, Puzzle, Report, Source};
use serde_json::{Value, json};
use std::ops::ControlFlow;

/// A phone can spare about this much.
const MEMORY: usize = 400 << 20;
const MOST_PLANS: u64 = 1000;
const MOST_MARKS: usize = 100;

/// In JSON.
pub fn answer(request: &Value) -> String {
    respond(request).unwrap_or_else(|error| {
        let kind = match error.kind() {
            ErrorKind::Invalid if !error.diagnostics().is_empty() => "input",
            ErrorKind::Unknown if error.is_out_of_memory() => "memory",
            ErrorKind::Unknown => "undecided",
            _ => "other",
        };
        json!({"failure": error.to_string(), "kind": kind, "marks": marks(error.diagnostics())}).to_string()
    })
}

fn respond(request: &Value) -> Result<String, Error> {
    let field = |name: &str| request[name].as_str().unwrap_or("");
    let monitor = Monitor::new();
    let text = field("text");
    let options = Options::new().memory(MEMORY).monitor(&monitor);
    let options = match request["steps"].as_u64() {
        Some(steps) => options.steps(steps as usize),
        None if request["shortest"] == true => options.shortest(),
        None => options,
    };
    // These need no file that is free of errors.
    match field("command") {
        "vocabulary" => return Ok(cmodel_model::vocabulary().to_string()),
        "table" => return Ok(model::with_table(text, field("name"), field("file")).to_string()),
        _ => {}
    }
    let puzzle = Puzzle::read(&Source::new("model.yaml", text), &[], &[], &options)?;
    let answer = match field("command") {
        "solve" => return solve(&puzzle, &options, request["number"].as_u64().unwrap_or(1)),
        "best" => model::best(&puzzle, &options)?,
        "generate" => model::generate(&puzzle, &options, request["seed"].as_u64().unwrap_or(0))?,
        "sheets" => model::sheets(&puzzle, &options)?,
        "read" => describe(&puzzle, text),
        "resize" => json!({"text": resized(text, request["group"].as_str(), request["count"].as_i64().unwrap_or(0))}),
        "count" => model::count(&puzzle, &options, monitor)?,
        "explain" => explain(&puzzle, &options)?,
        "hint" => hint(&puzzle, &options)?,
        "next balloon" => next_balloon(&puzzle, &options)?,
        "check" => {
            let verdict = puzzle.check(&Source::new("answer", request["answer"].to_string()), &options)?;
            let fault = parsed(&verdict.to_json())["faults"].get(0).cloned();
            fault.unwrap_or(json!({"remarks": [], "broken": [], "step": null}))
        }
        "plans" => plans(&puzzle, &options)?,
        _ => json!({"failure": "unknown request"}),
    };
    Ok(answer.to_string())
}

pub fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_default()
}

/// A stretch of the file for the editor to underline.
fn mark(place: &Place) -> Value {
    json!({"line": place.line, "column": place.column, "length": place.length})
}

fn marks(diagnostics: &[Diagnostic]) -> Value {
    let with_message = |Diagnostic { place, message, note, help, .. }: &Diagnostic| {
        let mut mark = mark(place);
        let lines = [Some(message), note.as_ref(), help.as_ref()];
        mark["message"] = lines.into_iter().flatten().cloned().collect::<Vec<_>>().join("\n").into();
        mark
    };
    diagnostics.iter().map(with_message).collect()
}

fn describe(puzzle: &Puzzle, text: &str) -> Value {
    let mut outline = parsed(&puzzle.outline());
    if let Some(group) = outline["river"]["groups"][0][0].as_str() {
        outline["river"]["counted"] = resized(text, Some(group), 0).is_some().into();
    }
    outline["picture"] = puzzle.to_svg().ok().into();
    outline["warnings"] = marks(&puzzle.warnings());
    outline
}

/// The last of so many solutions. It follows every tap, so its JSON is written directly, with no tree on the way.
fn solve(puzzle: &Puzzle, options: &Options, number: u64) -> Result<String, Error> {
    let mut last = None;
    let mut seen = 0;
    let outcome = puzzle.search(options, Amount::AtMost(number), |solution| {
        seen += 1;
        if seen == number {
            last = Some(solution.to_json());
        }
        ControlFlow::Continue(())
    });
    outcome.error().cloned().map_or(Ok(()), Err)?;
    Ok(format!(r#"{{"solution": {}}}"#, last.as_deref().unwrap_or("null")))
}

fn explain(puzzle: &Puzzle, options: &Options) -> Result<Value, Error> {
    let explanation = puzzle.explain(options)?;
    if explanation.is_solvable() {
        return Ok(json!({"explanation": null}));
    }
    let marks: Value = explanation.places().iter().take(MOST_MARKS).map(mark).collect();
    Ok(json!({"explanation": parsed(&explanation.to_json()), "text": explanation.to_text(false), "marks": marks}))
}

/// A balloon to place, so that each hint can be acted on: a forced one if there is any.
fn next_balloon(puzzle: &Puzzle, options: &Options) -> Result<Value, Error> {
    let hint = puzzle.hint(options)?;
    let board = parsed(&puzzle.outline())["board"].take();
    let example = hint.example();
    let forced = parsed(&hint.to_json())["forced"]["cell"].take();
    let lifts = example.as_ref().and_then(|solution| solution.values("cell")).unwrap_or_default();
    let width = board["width"].as_u64().unwrap_or(1) as usize;
    let is_forced = |cell: usize| !forced[cell / width][cell % width].is_null();
    let next = (0..lifts.len())
        .filter(|&cell| board["cells"][cell] == 0 && lifts[cell] != 0)
        .min_by_key(|&cell| !is_forced(cell));
    Ok(json!({"hint": next.map(|cell| json!({"cell": cell, "lift": lifts[cell], "forced": is_forced(cell)}))}))
}

fn hint(puzzle: &Puzzle, options: &Options) -> Result<Value, Error> {
    let hint = puzzle.hint(options)?;
    let Some(example) = hint.example() else { return Ok(json!({"hint": null})) };
    let subject = match (example.steps(), example.objective()) {
        (Some(_), _) => "plan",
        (_, Some(_)) => "optimum",
        _ => "solution",
    };
    let (shared, pair) = hint.drawings();
    let unique = hint.is_unique();
    let complete = hint.error().is_none();
    Ok(json!({"hint": {"subject": subject, "unique": unique, "complete": complete, "shared": shared, "pair": pair}}))
}

/// Each group's head count on the left bank, then 1 if the boat is there.
fn river_state(state: &Value) -> Value {
    let left = state["left"].as_object().into_iter().flat_map(|groups| groups.values().cloned());
    left.chain([u8::from(state["boat"] == "left").into()]).collect()
}

/// A river's first plans, and the tree that they make if it is small enough to draw.
fn plans(puzzle: &Puzzle, options: &Options) -> Result<Value, Error> {
    let mut plans = Vec::<Value>::new();
    let mut picture = Picture::of_all(puzzle);
    let mut fits = true;
    let outcome = puzzle.search(options, Amount::AtMost(MOST_PLANS), |plan| {
        plans.push(parsed(&plan.to_json())["states"].as_array().into_iter().flatten().map(river_state).collect());
        fits = fits && picture.add(plan).is_ok();
        ControlFlow::Continue(())
    });
    outcome.error().cloned().map_or(Ok(()), Err)?;
    let tree = (fits && outcome.is_complete()).then(|| picture.tree_json(options)).flatten();
    let mut tree = tree.as_deref().map_or(Value::Null, parsed);
    for node in tree.get_mut("nodes").and_then(Value::as_array_mut).into_iter().flatten() {
        node["state"] = river_state(&node["state"]);
    }
    Ok(json!({"plans": plans, "complete": outcome.is_complete(), "tree": tree}))
}
