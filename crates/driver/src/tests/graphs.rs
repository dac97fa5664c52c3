//! Random statements about small graphs, on every back end, against definitions that share no code with the product.

use super::{assignments, diagram_runs, on, read, run_in_turn, seeds, solutions};
use crate::backend::Backend;
use crate::listing::cubes::whole;
use crate::solving::count;
use cmodel_encode::flat::globals::{TAKES_BASIC, decompose};
use cmodel_encode::ground::ground;
use cmodel_encode::presolve::tighten;
use cmodel_model::Puzzle;
use cmodel_model::typed::Body;
use cmodel_results::Amount;
use fastrand::Rng;
use num_bigint::BigUint;
use std::collections::BTreeSet;

type Edges = Vec<[usize; 2]>;
type Meaning = Box<dyn Fn(&[i64]) -> bool>;

const BOOLEANS: usize = 7;
const NODES: usize = 5;
/// So many nodes that the solvers get cuts and witnesses rather than layers.
const PADDED_NODES: usize = 101;

fn reach(from: usize, edges: &[[usize; 2]]) -> BTreeSet<usize> {
    let mut reached = BTreeSet::from([from]);
    while let Some(edge) = edges.iter().find(|[a, b]| reached.contains(a) != reached.contains(b)) {
        reached.extend(edge);
    }
    reached
}

fn hang_together(nodes: &[usize], edges: &[[usize; 2]]) -> bool {
    nodes.iter().all(|node| reach(nodes[0], edges).contains(node))
}

fn has_cycle(edges: &[[usize; 2]]) -> bool {
    (0..edges.len()).any(|at| reach(edges[at][0], &edges[at + 1..]).contains(&edges[at][1]))
}

/// Walks from one end, and must never have a choice.
fn is_path(mut edges: Edges, mut from: usize, to: usize) -> bool {
    while from != to {
        let onward: Vec<usize> = (0..edges.len()).filter(|&at| edges[at].contains(&from)).collect();
        let [only] = onward[..] else { return false };
        from = edges.remove(only).iter().sum::<usize>() - from;
    }
    edges.is_empty()
}

/// Mostly a variable of its own, but also constants, shared variables and comparisons.
fn flag(random: &mut Rng, at: usize) -> (String, Meaning) {
    let other = random.usize(..BOOLEANS);
    let bound = random.i64(1..=2);
    match random.u8(..12) {
        0 => ("true".into(), Box::new(|_| true)),
        1 => ("false".into(), Box::new(|_| false)),
        2 => (format!("not b[{}]", other + 1), Box::new(move |values| values[other] == 0)),
        3 => (format!("k >= {bound}"), Box::new(move |values| values[BOOLEANS] >= bound)),
        _ => (format!("b[{}]", at % BOOLEANS + 1), Box::new(move |values| values[at % BOOLEANS] == 1)),
    }
}

fn statement(random: &mut Rng, is_padded: bool) -> (String, Meaning) {
    let edge = |random: &mut Rng| {
        let from = random.usize(..NODES);
        [from + 1, (from + random.usize(1..NODES)) % NODES + 1]
    };
    let edges: Edges = (0..random.usize(2..=8)).map(|_| edge(random)).collect();
    let kind = random.u8(..5);
    let flags = if kind == 0 { NODES } else { edges.len() };
    let (mut texts, flags): (Vec<String>, Vec<Meaning>) = (0..flags).map(|at| flag(random, at)).unzip();
    let mut written = edges.clone();
    for node in (NODES + 1..=PADDED_NODES).filter(|_| is_padded) {
        written.push([node, node % PADDED_NODES + 1]);
        texts.push("false".into());
    }
    let texts = texts.join(", ");
    if kind == 0 {
        let meaning = move |values: &[i64]| {
            let on: Vec<usize> = (1..=NODES).filter(|node| flags[node - 1](values)).collect();
            hang_together(
                &on,
                &Vec::from_iter(edges.iter().copied().filter(|ends| ends.iter().all(|end| on.contains(end)))),
            )
        };
        return (format!("connected([{texts}], {written:?})"), Box::new(meaning));
    }
    let from = edges[0][0];
    let to = edges[random.usize(..edges.len())][1];
    let used = move |values: &[i64]| -> Edges {
        (0..edges.len()).filter(|&at| flags[at](values)).map(|at| edges[at]).collect()
    };
    let is_loop = |edges: Edges| edges.split_first().is_some_and(|(&[a, b], rest)| is_path(rest.to_vec(), a, b));
    let graph = format!("graph({written:?}, [{texts}])");
    match kind {
        1 => (format!("loop({graph})"), Box::new(move |values| is_loop(used(values)))),
        2 => (format!("path({graph}, {from}, {to})"), Box::new(move |values| is_path(used(values), from, to))),
        3 => (format!("acyclic({graph})"), Box::new(move |values| !has_cycle(&used(values)))),
        _ => (
            format!("connected({graph})"),
            Box::new(move |values| hang_together(&used(values).concat(), &used(values))),
        ),
    }
}

/// Required, negated, implied or counted.
fn in_context(random: &mut Rng, mut statement: impl FnMut(&mut Rng) -> (String, Meaning)) -> (String, Meaning) {
    let (a, first) = statement(random);
    let (b, second) = statement(random);
    match random.u8(..7) {
        0 => (format!("not {a}"), Box::new(move |values| !first(values))),
        1 => (format!("{a} -> {b}"), Box::new(move |values| !first(values) || second(values))),
        2 => (format!("count([{a}, {b}]) == 1"), Box::new(move |values| first(values) != second(values))),
        3 => (format!("k == 1 or {a}"), Box::new(move |values| values[values.len() - 1] == 1 || first(values))),
        4 => (format!("{a} and {b}"), Box::new(move |values| first(values) && second(values))),
        _ => (a, first),
    }
}

/// An export can't add cuts, so it has a witness for every property.
fn count_as_exported(puzzle: &Puzzle) -> BigUint {
    let (Body::Model(model), strategy) = (&puzzle.body, on(Backend::Varisat).strategy) else { panic!("not a model") };
    let mut flat = ground(model, strategy.interrupt()).unwrap().flat;
    decompose(&mut flat, TAKES_BASIC, strategy.interrupt()).unwrap();
    tighten(&mut flat, strategy.interrupt()).unwrap();
    strategy.count_alone(&flat, &Default::default(), whole).unwrap().total()
}

/// The first variable is shown, and `k`, the last, only for some seeds.
fn compare(
    seed: u64,
    variable: (&str, &str),
    mut domains: Vec<Vec<i64>>,
    (constraint, meaning): (String, Meaning),
) -> bool {
    let (name, declaration) = variable;
    let shown = domains.len() + usize::from(!seed.is_multiple_of(3));
    let show = if shown > domains.len() { ", k" } else { "" };
    let text =
        format!("variables:\n  {name}: {declaration}\n  k: 0..2\nconstraints: \"{constraint}\"\nshow: [{name}{show}]");
    domains.push(vec![0, 1, 2]);
    let holding = assignments(&domains).into_iter().filter(|values| meaning(values));
    let expected = Vec::from_iter(BTreeSet::from_iter(holding.map(|values| values[..shown].to_vec())));
    let puzzle = read(&text);
    // The solvers are slower, so they take turns.
    let mut solver = run_in_turn(seed);
    if constraint.contains(&PADDED_NODES.to_string()) {
        // Without learning, it takes for ever to show that a witness does not exist. Z3 takes seconds.
        if solver.strategy.backend == Backend::Propagate
            || solver.strategy.backend == Backend::Z3 && !seed.is_multiple_of(5)
        {
            solver = on(Backend::Auto);
        }
        assert_eq!(count_as_exported(&puzzle), expected.len().into(), "seed {seed}\n{text}");
    }
    for run in diagram_runs(seed).into_iter().chain([solver]) {
        let context = format!("seed {seed}, {:?}, {:?}\n{text}", run.strategy.backend, run.strategy.knobs.preference);
        let mut found = solutions(&puzzle, &run, Amount::All).unwrap_or_else(|stop| panic!("{stop:?}, {context}"));
        found.sort();
        assert!(found == expected, "{} solutions for {}, {context}", found.len(), expected.len());
        if run.strategy.backend == Backend::Diagram {
            assert_eq!(count(&puzzle, &run), Ok(expected.len().into()), "{context}");
        }
    }
    !expected.is_empty()
}

#[test]
fn graph_functions_mean_the_same_on_every_back_end() {
    let check = |&seed: &u64| {
        let constraint = in_context(&mut Rng::with_seed(seed), |random| statement(random, seed % 11 == 0));
        compare(seed, ("b", "{shape: [7], domain: bool}"), vec![vec![0, 1]; BOOLEANS], constraint)
    };
    assert!(2 * seeds(250).filter(check).count() > seeds(250).count());
}

fn tour(random: &mut Rng, is_padded: bool) -> (String, Meaning) {
    // Each successor is a variable less an offset, which may take it out of range, or a constant.
    let item =
        |at| if random.u8(..6) == 0 { (None, -random.i64(1..=4)) } else { (Some(at), i64::from(random.u8(..8) == 0)) };
    let items: Vec<(Option<usize>, i64)> = (0..4).map(item).collect();
    let may_skip = random.bool();
    let text = |&(var, offset): &(Option<usize>, i64)| {
        var.map_or((-offset).to_string(), |at| format!("x[{}] - {offset}", at + 1))
    };
    let skipped = (5..=PADDED_NODES).filter(|_| is_padded && may_skip).map(|place| place.to_string());
    let texts = items.iter().map(text).chain(skipped).collect::<Vec<_>>().join(", ");
    let meaning = move |values: &[i64]| {
        let next: Vec<usize> =
            items.iter().map(|&(var, offset)| (var.map_or(0, |at| values[at]) - offset) as usize).collect();
        let places: Vec<usize> = (1..=4).filter(|&place| !may_skip || next[place - 1] != place).collect();
        let arcs: Edges = (1..=4).map(|place| [place, next[place - 1]]).collect();
        (1..=4).all(|place| next.contains(&place)) && hang_together(&places, &arcs)
    };
    (format!("{}circuit([{texts}])", if may_skip { "sub" } else { "" }), Box::new(meaning))
}

#[test]
fn circuits_mean_the_same_on_every_back_end() {
    let check = |&seed: &u64| {
        let constraint = in_context(&mut Rng::with_seed(seed), |random| tour(random, seed % 11 == 0));
        compare(seed, ("x", "{shape: [4], domain: 1..4}"), vec![vec![1, 2, 3, 4]; 4], constraint)
    };
    assert!(2 * seeds(60).filter(check).count() > seeds(60).count());
}
