//! Seeded random puzzles against brute force. `CMODEL_SEEDS=0..100000` runs those seeds instead of the quick sample.

mod boards;
mod counts;
mod graphs;
mod local;
mod models;
mod optima;
mod orbits;
mod pencil;
mod plans;
mod planted;
mod quantities;
mod reductions;
mod reformulations;
mod residuals;
mod schedules;
mod snapshots;
mod steps;
mod subsets;
mod syntax;

use crate::auto::Strategy;
use crate::auto::knobs::{KNOBS, Knobs};
use crate::auto::table::{Minimiser, row};
use crate::backend::Backend;
use crate::run::Run;
use crate::solving::solve;
use cmodel_count::Preference;
use cmodel_encode::cnf::{Forced, IntegerEncoding, SumEncoding};
use cmodel_model::{Input, Puzzle, ReadError};
use cmodel_results::{Amount, Found, Question};
use cmodel_work::{GO_ON, Stop};

fn seeds(quick: u64) -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("CMODEL_SEEDS") else { return 0..quick };
    let (first, end) = range.split_once("..").expect("CMODEL_SEEDS is a range");
    first.parse().unwrap()..end.parse().unwrap()
}

fn read(text: &str) -> Puzzle {
    read_by(text, None)
}

fn read_by(text: &str, measure: Option<&str>) -> Puzzle {
    let input = Input { name: "random", bytes: text.as_bytes(), measure, ..Input::default() };
    match cmodel_model::read(input, &Default::default()) {
        Ok(puzzle) => puzzle,
        Err(ReadError::Invalid(faults, sources)) => {
            panic!("{}\n{text}", faults[0].render(&sources, ToString::to_string))
        }
        Err(ReadError::Interrupted) => unreachable!(),
    }
}

/// A build without an optional back end stands varisat in for it.
fn built<const N: usize>(backends: [Backend; N]) -> [Backend; N] {
    backends.map(|backend| match backend {
        Backend::Z3 if !cfg!(feature = "z3") => Backend::Varisat,
        Backend::Cadical if !cfg!(feature = "cadical") => Backend::Varisat,
        Backend::Huub if !cfg!(feature = "huub") => Backend::Varisat,
        backend => backend,
    })
}

fn on(backend: Backend) -> Run {
    Run { strategy: Strategy { backend, ..Strategy::default() }, ..Run::default() }
}

fn leaked(knobs: Knobs) -> &'static Knobs {
    Box::leak(Box::new(knobs))
}

/// `auto`, with one worker for the optimum.
fn minimising_by(method: Minimiser) -> Strategy {
    let mut knobs = KNOBS;
    knobs.table.minimise.rows = Box::leak(Box::new([row(method, 1)]));
    Strategy { knobs: leaked(knobs), ..Strategy::default() }
}

/// `auto`, which counts by one of the residual searches alone.
fn by_residuals(choice: u64) -> Run {
    let mut knobs = KNOBS;
    knobs.table.count_residuals = &KNOBS.table.count_residuals[choice as usize % 4..][..1];
    knobs.rival_at_once = cmodel_work::UNLIMITED;
    Run { strategy: Strategy { knobs: leaked(knobs), ..Strategy::default() }, ..Run::default() }
}

/// For a failure's message.
fn describe(strategy: &Strategy) -> String {
    let workers: Vec<_> = strategy.knobs.table.minimise.rows.iter().map(|row| row.method).collect();
    format!("{:?} {workers:?}", strategy.backend)
}

fn asking(question: Question, backend: Backend) -> Run {
    Run { question, ..on(backend) }
}

/// Every back end, one pair of forced encodings, and one forced method of the diagram. Six seeds in a row have all.
fn model_runs(seed: u64) -> Vec<Run> {
    let integers = [IntegerEncoding::Direct, IntegerEncoding::Order, IntegerEncoding::Binary][seed as usize % 3];
    let sums = [SumEncoding::Tree, SumEncoding::Adder][seed as usize / 3 % 2];
    let mut forced = on(Backend::Varisat);
    forced.strategy.encodings = Forced { integers: Some(integers), sums: Some(sums) };
    let [_, tree, sweep, shuffled] = diagram_runs(seed);
    let other_method = [tree, sweep, shuffled][seed as usize % 3].clone();
    let backends = built([
        Backend::Auto,
        Backend::Varisat,
        Backend::Z3,
        Backend::Cadical,
        Backend::Diagram,
        Backend::Propagate,
        Backend::Huub,
    ]);
    backends.map(on).into_iter().chain([forced, other_method, by_residuals(seed)]).collect()
}

/// One of [`model_runs`], for a test that is too slow to use them all on each seed.
fn run_in_turn(seed: u64) -> Run {
    let mut runs = model_runs(seed);
    runs.swap_remove(seed as usize % runs.len())
}

/// The diagram, by each of its methods.
fn diagram_runs(seed: u64) -> [Run; 4] {
    [Preference::Fastest, Preference::Tree, Preference::Sweep, Preference::Shuffled(seed)].map(|preference| {
        let mut run = on(Backend::Diagram);
        run.strategy.knobs = leaked(Knobs { preference, ..KNOBS });
        run
    })
}

fn solutions(puzzle: &Puzzle, run: &Run, amount: Amount) -> Result<Vec<Vec<i64>>, Stop> {
    let mut all = Vec::new();
    let outcome = solve(puzzle, run, amount, &mut |found| {
        all.extend(if let Found::Values { shown: values, .. } = found { Some(values.to_vec()) } else { None });
        GO_ON
    });
    outcome.stop.map_or(Ok(all), Err)
}

/// In dictionary order.
fn assignments(domains: &[Vec<i64>]) -> Vec<Vec<i64>> {
    let extend = |all: Vec<Vec<i64>>, domain: &Vec<i64>| {
        all.iter().flat_map(|start| domain.iter().map(move |&value| [&start[..], &[value]].concat())).collect()
    };
    domains.iter().fold(vec![Vec::new()], extend)
}

fn every_assignment(model: &cmodel_model::typed::Model) -> Vec<Vec<i64>> {
    assignments(&Vec::from_iter(model.variables.domains.iter().map(|domain| domain.values().collect())))
}

fn one_of<'a>(random: &mut fastrand::Rng, options: &[&'a str]) -> &'a str {
    options[random.usize(..options.len())]
}
