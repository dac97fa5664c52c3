//! Answers each of the page's commands.

use crate::model;
use crate::protocol::{
    Command, Explained, Explanation, Hint, Mark, NextBalloon, Reading, Refusal, RefusalKind, Reply, Request, Subject,
};
use cmodel::support::{documents, parts, resized, vocabulary, with_part, with_table};
use cmodel::{Amount, Diagnostic, Error, ErrorKind, Options, Picture, Place, Puzzle, Report, Source};
use serde_json::value::RawValue;
use std::ops::ControlFlow;

/// A phone can spare about this much.
const MEMORY: usize = 400 << 20;
const MOST_PLANS: u64 = 1000;
const MOST_MARKS: usize = 100;

/// Takes and gives JSON.
pub fn answer(request: &[u8]) -> Vec<u8> {
    let reply = match serde_json::from_slice(request) {
        Ok(request) => respond(request).map_err(|error| refusal(&error)),
        Err(fault) => {
            Err(Refusal { failure: fault.to_string(), kind: RefusalKind::Other, marks: Vec::new(), tries: None })
        }
    };
    let json = reply.map_or_else(|refusal| serde_json::to_vec(&refusal), |reply| serde_json::to_vec(&reply));
    json.expect("a reply can be written to memory")
}

fn refusal(error: &Error) -> Refusal {
    let kind = match error.kind() {
        ErrorKind::Invalid if !error.diagnostics().is_empty() => RefusalKind::Input,
        ErrorKind::Unknown if error.is_out_of_memory() => RefusalKind::Memory,
        ErrorKind::Unknown => RefusalKind::Undecided,
        _ => RefusalKind::Other,
    };
    Refusal { failure: error.to_string(), kind, marks: marks(error.diagnostics()), tries: error.tries() }
}

fn bytes_of(file: &str) -> Vec<u8> {
    file.chars().map(|byte| byte as u8).collect()
}

fn respond(Request { command, text, settings, books }: Request) -> Result<Reply, Error> {
    let (options, monitor) = settings.options();
    let options = options.memory(MEMORY);
    let data = Vec::from_iter(books.iter().map(|(name, file)| Source::new(name, bytes_of(file))));
    let puzzle = || Puzzle::read(&Source::new("model.yaml", &*text), &data, &[], &options);
    match command {
        Command::Vocabulary => Ok(Reply::Vocabulary(vocabulary())),
        Command::Table { name, file } => {
            with_table(&text, &name, &bytes_of(&file)).map(|(text, param)| Reply::Table { text, param })
        }
        Command::Resize { group, count } => {
            puzzle().map(|_| Reply::Resize { text: resized(&text, group.as_deref(), count) })
        }
        Command::Read => Ok(Reply::Read(reading(&puzzle()?, &text).into())),
        Command::Parts => Ok(Reply::Parts { parts: parts(&text) }),
        Command::SetPart { name, cells } => Ok(Reply::SetPart { text: with_part(&text, &name, &cells) }),
        Command::Play { entries } => play(&puzzle()?, &options, &entries),
        Command::Guide { entries, wants_step } => {
            let puzzle = puzzle()?;
            let ask = if wants_step { Puzzle::guide } else { Puzzle::review_entries };
            ask(&puzzle, &puzzle.entries_at(&entries), &options).map(|guide| Reply::Guide { guide })
        }
        Command::Solve { number } => {
            let solution = model::numbered(&puzzle()?, &options, number)?;
            Ok(Reply::Solve { solution: solution.and_then(|solution| RawValue::from_string(solution.to_json()).ok()) })
        }
        Command::Repair => model::repair(&puzzle()?, &options),
        Command::Best => model::best(&puzzle()?, &options),
        Command::Generate { grade } => model::generate(&puzzle()?, options, grade),
        Command::Sheets { number } => model::sheets(&puzzle()?, &options, number),
        Command::Count => model::count(&puzzle()?, &options, monitor),
        Command::Explain => explain(&puzzle()?, &options).map(Reply::Explain),
        Command::Hint => hint(&puzzle()?, &options).map(|hint| Reply::Hint { hint }),
        Command::NextBalloon => next_balloon(&puzzle()?, &options).map(|hint| Reply::NextBalloon { hint }),
        Command::Check { answer } => {
            let fault = match puzzle()?.check(&Source::new("answer", answer.to_string()), &options)?.document() {
                documents::Verdict::OfAnswers(answers) => answers.faults.into_iter().next(),
                documents::Verdict::OfFile { .. } => None,
            };
            Ok(Reply::Check { fault })
        }
        Command::Plans => plans(&puzzle()?, &options),
    }
}

fn mark(place: &Place, message: String) -> Mark {
    Mark { line: place.line, column: place.column, length: place.length, message }
}

fn marks(diagnostics: &[Diagnostic]) -> Vec<Mark> {
    let with_message = |Diagnostic { place, message, note, help, .. }: &Diagnostic| {
        let lines = [Some(message), note.as_ref(), help.as_ref()];
        mark(place, lines.into_iter().flatten().cloned().collect::<Vec<_>>().join("\n"))
    };
    diagnostics.iter().map(with_message).collect()
}

fn reading(puzzle: &Puzzle, text: &str) -> Reading {
    let outline = puzzle.outline_document();
    let first_group = outline.river.as_ref().and_then(|river| river.groups.first());
    let counted = first_group.is_some_and(|(name, _)| resized(text, Some(name), 0).is_some());
    Reading {
        outline,
        particulars: puzzle.particulars(),
        counted,
        picture: puzzle.to_svg().ok(),
        warnings: marks(&puzzle.warnings()),
    }
}

fn play(puzzle: &Puzzle, options: &Options, placed: &[(usize, i64)]) -> Result<Reply, Error> {
    let entries = puzzle.entries_at(placed);
    Ok(Reply::Play { picture: puzzle.played_svg(&entries), is_solved: puzzle.is_solved_by(&entries, options)? })
}

fn explain(puzzle: &Puzzle, options: &Options) -> Result<Explained, Error> {
    let explained = puzzle.explain(options)?;
    let explanation = match explained.document() {
        documents::Explanation::Solvable { .. } => None,
        documents::Explanation::Conflict { conflict, minimal, complete, advice } => {
            Some(Explanation { conflict, complete, minimal, reachable: None, together: false, advice })
        }
        documents::Explanation::Blocked { conflict, together, reachable, complete, .. } => {
            Some(Explanation { conflict, complete, minimal: false, reachable: Some(reachable), together, advice: None })
        }
    };
    let marks = explained.places().iter().take(MOST_MARKS).map(|place| mark(place, String::new())).collect();
    Ok(Explained { explanation, text: explained.to_text(false), marks })
}

/// A balloon to place, so that each hint can be acted on: a forced one if there is any.
fn next_balloon(puzzle: &Puzzle, options: &Options) -> Result<Option<NextBalloon>, Error> {
    let hint = puzzle.hint(options)?;
    let Some((board, example)) = puzzle.outline_document().board.zip(hint.example()) else { return Ok(None) };
    let lifts = example.values("cell").unwrap_or_default();
    let open = (0..lifts.len()).filter(|&cell| board.cells[cell] == 0 && lifts[cell] != 0);
    let next = open.min_by_key(|&cell| !hint.forced()[cell]);
    Ok(next.map(|cell| NextBalloon { cell, lift: lifts[cell], forced: hint.forced()[cell] }))
}

fn hint(puzzle: &Puzzle, options: &Options) -> Result<Option<Hint>, Error> {
    let hint = puzzle.hint(options)?;
    let Some(example) = hint.example() else { return Ok(None) };
    let subject = match (example.steps(), example.objective()) {
        (Some(_), _) => Subject::Plan,
        (_, Some(_)) => Subject::Optimum,
        _ => Subject::Solution,
    };
    let (shared, pair) = hint.drawings();
    Ok(Some(Hint { subject, unique: hint.is_unique(), complete: hint.error().is_none(), shared, pair }))
}

/// A river's first plans, and the tree that they make if it is small enough to draw. A state is each group's head
/// count on the left bank, and then 1 if the boat is there.
fn plans(puzzle: &Puzzle, options: &Options) -> Result<Reply, Error> {
    let mut plans = Vec::new();
    let mut picture = Picture::of_all(puzzle);
    let mut fits = true;
    let outcome = puzzle.search(options, Amount::AtMost(MOST_PLANS), |plan| {
        plans.push(plan.states().to_vec());
        fits = fits && picture.add(plan).is_ok();
        ControlFlow::Continue(())
    });
    if let Some(error) = outcome.error() {
        return Err(error.clone());
    }
    let tree = (fits && outcome.is_complete()).then(|| picture.tree_document(options, <[i64]>::to_vec)).flatten();
    Ok(Reply::Plans { plans, complete: outcome.is_complete(), tree })
}
