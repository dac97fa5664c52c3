//! Steps, wrong entries and puzzles set to a grade, against an oracle that tries every assignment.

use super::reformulations::{numbering, packing, walk};
use super::{every_assignment, on, one_of, read, seeds};
use crate::backend::Backend;
use crate::steps::steps;
use crate::{Difficulty, Options, Puzzle, Report};
use cmodel_model::eval::Evaluator;
use cmodel_model::expr::Scheduler;
use cmodel_model::typed::{Body, Model};
use cmodel_results::{Argument, Aspect, Fact, Guidance, Unknown, Walk};
use fastrand::Rng;
use std::collections::BTreeSet;

/// So many rules at random, as the entries of a list.
fn some_of(random: &mut Rng, rules: &[&str], count: u8) -> String {
    (0..count).map(|_| format!("  - {}\n", one_of(random, rules))).collect()
}

fn lines(random: &mut Rng) -> String {
    let shapes = [
        "loop(g)",
        "path(g, [1, 1], [3, 3])",
        "connected(g)",
        "acyclic(g) and count(across, true) + count(down, true) >= 7",
    ];
    let sides =
        |r: u8, c: u8| format!("across[{r}, {c}] + across[{}, {c}] + down[{r}, {c}] + down[{r}, {}]", r + 1, c + 1);
    let clues: String =
        (0..3).map(|_| format!("  - {} == {}\n", sides(random.u8(1..3), random.u8(1..3)), random.u8(1..4))).collect();
    format!(
        "variables: {{across: {{shape: [3, 2], domain: bool}}, down: {{shape: [2, 3], domain: bool}}}}
define: {{g: \"lattice(across, down)\"}}\nconstraints:\n  - {}\n{clues}",
        one_of(random, &shapes)
    )
}

fn shading(random: &mut Rng) -> String {
    let rules = [
        "runs(x[1], [2])",
        "runs(x[2], [1, 1])",
        "runs(x[3], [])",
        "runs([x[1, 1], x[2, 2], x[1, 1], true], [1, 2])",
        "connected(x)",
        "connected([[not v for v in row] for row in x])",
        "region_size(x, 1, 1) == 3",
        "region_size(x, 3, 4) == 5",
        "count(x) == 5",
        "x[2, 2] != any(x[1])",
        "3 * x[1, 4] - 2 * x[2, 1] + x[3, 3] - x[1, 4] >= 2",
    ];
    let rules = some_of(random, &rules, 4);
    format!(
        "variables: {{x: {{shape: [3, 4], domain: bool}}}}\ndefine: {{total: count(x)}}\nconstraints:\n{rules}show: [x, total]\n"
    )
}

fn digits(random: &mut Rng) -> String {
    let rules = [
        "all_different(x[1..4])",
        "all_different(x[2..5]) and sum(x[2..5]) == 2",
        "all_different(x[1], x[1] + 1, x[5], 0)",
        "all_different(x[1], x[3], x[5])",
        "all_different(x[1..3]) and x[1] < 1 and x[2] < 1 and x[3] != 2",
        "all_different(x[3..5]) and x[4] > 0 and x[5] > 0 and x[3] != 0",
        "all_different(x[2], x[4]) and x[2] + x[4] + x[5] == 5",
        "x[1] == x[5]",
        "x[1] + x[2] < x[3]",
        "x[2] // x[4] == 1",
        "not (x[2] % x[3] == 0)",
        "x[x[1] + 2] == 2",
    ];
    let count = random.u8(1..=3);
    let rules = some_of(random, &rules, count);
    let clue = one_of(random, &[". . . . .", "2 . . . .", ". . 0 . 1"]);
    format!("variables: {{x: {{shape: [5], domain: -1..2}}}}\nclues: {{x: {clue}}}\nconstraints:\n{rules}")
}

fn wide(random: &mut Rng) -> String {
    let rules = [
        "w * x == 140",
        "w // x == 66",
        "w % 50 == x",
        "w > 190",
        "x * x == y + 4",
        "w - 100 * y == 3",
        "not (y // x < 0)",
    ];
    let rules = some_of(random, &rules, 3);
    format!("variables: {{w: -2..200, x: -2..3, y: 0..2}}\nconstraints:\n{rules}")
}

/// An assignment's cells and shown values, and which constraints it keeps.
struct World {
    cells: Vec<i64>,
    shown: Vec<i64>,
    keeps: Vec<bool>,
}

impl World {
    fn has(&self, fact: &Fact) -> bool {
        let value = match fact.unknown {
            Unknown::Cell(cell) => self.cells[cell],
            Unknown::Shown(at) => self.shown[at],
        };
        (value == fact.value) == fact.holds
    }
}

fn worlds(model: &Model) -> Vec<World> {
    let rules = Vec::from_iter(model.constraints.iter().map(|constraint| constraint.expr));
    let schedule = Scheduler::new(&model.exprs).schedule(rules.iter().chain(&model.shown_values).copied());
    let mut evaluator = Evaluator::new(&model.exprs);
    let world = |cells: Vec<i64>| {
        evaluator.run(&schedule, &cells);
        let shown = model.shown_values.iter().map(|&expr| evaluator.value(expr).unwrap()).collect();
        World { shown, keeps: rules.iter().map(|&rule| evaluator.holds(rule)).collect(), cells }
    };
    every_assignment(model).into_iter().map(world).collect()
}

fn check_walk(model: &Model, walk: &Walk, worlds: &[World], solutions: &[&World], context: &str) {
    let mut known = BTreeSet::from_iter(walk.start.iter().copied());
    for step in &walk.steps {
        assert!(!step.finds.is_empty() && step.using.iter().all(|fact| known.contains(fact)), "{step:?}\n{context}");
        let admits = |world: &&World| {
            step.rules.iter().all(|&rule| world.keeps[rule]) && step.using.iter().all(|fact| world.has(fact))
        };
        assert!(
            worlds.iter().filter(admits).all(|world| step.finds.iter().all(|fact| world.has(fact))),
            "{step:?}\n{context}"
        );
        known.extend(&step.finds);
    }
    assert!(solutions.iter().all(|world| known.iter().all(|fact| world.has(fact))), "{context}");
    let fitting = Vec::from_iter(
        worlds.iter().filter(|world| known.iter().filter(|fact| fact.holds).all(|fact| world.has(fact))),
    );
    let is_shared = |worlds: &[&World], at: usize| worlds.iter().all(|world| world.shown[at] == worlds[0].shown[at]);
    let shown = 0..model.shown_values.len();
    assert!(shown.clone().all(|at| is_shared(solutions, at) == is_shared(&fitting, at)), "{context}");
    assert_eq!(walk.is_solved, shown.clone().all(|at| is_shared(solutions, at)), "{context}");
}

#[test]
fn each_step_follows_from_what_it_cites_and_wrong_entries_are_fewest() {
    let mut arguments = BTreeSet::new();
    let mut blamed = 0;
    for seed in seeds(490) {
        let mut random = Rng::with_seed(seed);
        let text = [lines, shading, digits, wide, numbering, walk, packing][seed as usize % 7](&mut random);
        let puzzle = read(&text);
        let Body::Model(model) = &puzzle.body else { panic!("not a model") };
        let worlds = worlds(model);
        let solutions = Vec::from_iter(worlds.iter().filter(|world| !world.keeps.contains(&false)));
        let source = random
            .choice(&solutions)
            .copied()
            .filter(|_| random.u8(..4) > 0)
            .unwrap_or(&worlds[random.usize(..worlds.len())]);
        let entries = Vec::from_iter(source.shown.iter().map(|&value| (random.u8(..4) == 0).then_some(value)));
        let context = format!("seed {seed}, entries {entries:?}\n{text}");
        let misses = |world: &World| {
            Vec::from_iter((0..entries.len()).filter(|&at| entries[at].is_some_and(|own| own != world.shown[at])))
        };
        let backend = [Backend::Auto, Backend::Varisat][seed as usize / 7 % 2];
        match steps(&puzzle, &entries, &on(backend)).unwrap_or_else(|stop| panic!("{stop:?}\n{context}")) {
            Guidance::NoSolution => assert!(solutions.is_empty(), "{context}"),
            Guidance::WrongEntries(wrong) => {
                assert_eq!(solutions.iter().map(|world| misses(world).len()).min(), Some(wrong.len()), "{context}");
                assert!(solutions.iter().any(|world| misses(world) == wrong), "{context}");
                blamed += 1;
            }
            Guidance::Given(walk) => {
                let entered = Vec::from_iter(solutions.iter().copied().filter(|world| misses(world).is_empty()));
                check_walk(model, &walk, &worlds, &entered, &context);
                let kind = |argument: &Argument| match argument {
                    Argument::Rule(ground) if matches!(ground.aspect, Aspect::Somewhere(_)) => "Somewhere".to_owned(),
                    Argument::Rule(ground) => format!("{:?}", ground.aspect),
                    other => format!("{other:?}").chars().take_while(|c| c.is_alphabetic()).collect(),
                };
                arguments.extend(walk.steps.iter().map(|step| kind(&step.argument)));
            }
        }
    }
    let expected =
        ["Opening", "Whole", "Somewhere", "Combinations", "Degree", "Reach", "LastValue", "Contradiction", "Search"];
    assert!(blamed >= 15 && expected.iter().all(|&kind| arguments.contains(kind)), "{blamed} {arguments:?}");
}

#[test]
fn a_puzzle_set_to_a_grade_has_it_and_needs_each_clue_for_it() {
    let rules = "variables: {x: {shape: [5, 5], domain: 1..5}}
constraints: all(all_different(x[k]) and all_different(x[.., k]) for k in 1..5)
clues:\n  x: |\n";
    let blank = Puzzle::parse(&(rules.to_owned() + &"    .....\n".repeat(5))).unwrap();
    for seed in seeds(4) {
        let wanted = [Difficulty::Easy, Difficulty::Medium][seed as usize % 2];
        let text = blank.generate(false, &Options::new().seed(seed).difficulty(wanted)).unwrap().to_text(false);
        let graded = |text: &str| {
            let puzzle = Puzzle::parse(text).unwrap();
            let is_unique = puzzle.count(&Options::new()).unwrap().to_u128() == Some(1);
            puzzle.grade(&Options::new()).unwrap().difficulty().filter(|_| is_unique)
        };
        assert_eq!(graded(&text), Some(wanted), "{text}");
        for (at, _) in text.match_indices(|c: char| c.is_ascii_digit()).filter(|(at, _)| *at >= rules.len()) {
            assert_ne!(graded(&format!("{}.{}", &text[..at], &text[at + 1..])), Some(wanted), "{at}\n{text}");
        }
    }
}
