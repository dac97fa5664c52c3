//! Counts bypass the checker. So models of a medium size, made to reach each method, are compiled in several orders
//! and decompositions, and every figure is compared with that of a checked listing.

use super::{diagram_runs, leaked, on, read, read_by, seeds, solutions};
use crate::auto::knobs::{KNOBS, Knobs};
use crate::backend::Backend;
use crate::solving::{count, count_by_measure, shares};
use cmodel_count::{Distribution, Preference};
use cmodel_results::Amount;
use fastrand::Rng;
use std::collections::BTreeSet;

/// Each has an array `x` that is shown, and a few thousand solutions at most.
const FAMILIES: [fn(&mut Rng) -> String; 5] = [sparse_graph, margins, shifts, squares, lattice];

fn model(variables: &str, constraints: &[String]) -> String {
    format!("variables: {{{variables}}}\nconstraints: {constraints:?}\nshow: [x]\n")
}

fn bound(random: &mut Rng, least: usize, most: usize) -> String {
    let value = random.usize(least..=most);
    [
        format!("== {value}"),
        format!("<= {value}"),
        format!(">= {value}"),
        format!("in {value}..{}", value + 1),
        format!("!= {value}"),
    ][random.usize(..5)]
    .clone()
}

/// Each node joins one or two earlier ones. Some are hidden.
fn sparse_graph(random: &mut Rng) -> String {
    let shown = random.usize(5..=8);
    let hidden = random.usize(..=3) * random.usize(..=1);
    let mut nodes: Vec<String> =
        (1..=shown).map(|at| format!("x[{at}]")).chain((1..=hidden).map(|at| format!("h[{at}]"))).collect();
    random.shuffle(&mut nodes);
    let link = |at: usize| {
        let a = &nodes[at];
        let b = &nodes[random.usize(..at)];
        let c = &nodes[random.usize(..at)];
        [
            format!("{a} != {b}"),
            format!("{a} + {b} <= {c} + 1"),
            format!("{a} == 1 or {b} < {c}"),
            format!("max({a}, {b}) != {c}"),
            "true".into(),
        ][random.usize(..5)]
        .clone()
    };
    let mut constraints: Vec<String> = (1..nodes.len()).map(link).collect();
    constraints.extend(random.bool().then(|| format!("sum(x) {}", bound(random, 4, 9))));
    model(&format!("x: {{shape: [{shown}], domain: 0..2}}, h: {{shape: [{hidden}], domain: 0..2}}"), &constraints)
}

/// Columns that are alike but for their bounds, and sometimes one thing that spoils the symmetry.
fn margins(random: &mut Rng) -> String {
    let (rows, columns, most) = [(3, 4, 1), (4, 3, 1), (2, 4, 2), (3, 3, 2)][random.usize(..4)];
    let relation = ["==", "<=", ">=", "!="][random.usize(..4)];
    let guard = random.u8(..5) == 0;
    let mut constraints: Vec<String> = (1..=rows).map(|r| format!("sum(x[{r}]) {}", bound(random, 1, 2))).collect();
    for c in 1..=columns {
        let lifted = if guard { format!(" or x[{rows}, {c}] == 0") } else { String::new() };
        constraints.push(format!("sum(x[.., {c}]) {relation} {}{lifted}", random.usize(1..=2)));
    }
    let spoilers = ["x[1, 1] <= x[2, 2]", "x[2, 3] != 1", "sum(x[.., 1]) <= sum(x[.., 2])"];
    constraints.extend(spoilers.get(random.usize(..8)).map(|spoiler| spoiler.to_string()));
    model(&format!("x: {{shape: [{rows}, {columns}], domain: 0..{most}}}"), &constraints)
}

fn shifts(random: &mut Rng) -> String {
    let staff = random.usize(3..=4);
    let days = 3;
    let usual = bound(random, 1, 2);
    let mut constraints = vec![format!("all(x[d, 1] != x[d, 2] for d in 1..{days})")];
    for person in 1..=staff {
        let own = if random.u8(..4) == 0 { bound(random, 1, 2) } else { usual.clone() };
        constraints.push(format!("count(x, {person}) {own}"));
    }
    let extras = ["x[1, 2] != x[2, 1] and x[2, 2] != x[3, 1]", "x[2, 1] != 2", "x[1, 1] < x[3, 2]"];
    constraints.extend(extras.get(random.usize(..6)).map(|extra| extra.to_string()));
    model(&format!("x: {{shape: [{days}, 2], domain: 1..{staff}}}"), &constraints)
}

fn squares(random: &mut Rng) -> String {
    let (rows, columns, values) = [(3, 3, 3), (2, 4, 4), (3, 4, 4), (3, 2, 4), (2, 3, 4)][random.usize(..5)];
    let mut constraints = vec!["all(all_different(row) for row in x)".to_owned()];
    constraints.extend((1..=columns).filter(|&c| c < 4 || random.bool()).map(|c| format!("all_different(x[.., {c}])")));
    constraints
        .extend((0..random.usize(..3)).map(|_| format!("x[{}, 2] != {}", random.usize(1..=rows), random.usize(1..=3))));
    model(&format!("x: {{shape: [{rows}, {columns}], domain: 1..{values}}}"), &constraints)
}

/// A lattice of 3x3 points, whose edges are declared in a random order.
fn lattice(random: &mut Rng) -> String {
    let mut cells: Vec<String> = (1..=12).map(|at| format!("x[{at}]")).collect();
    random.shuffle(&mut cells);
    let matrix = |cells: &[String], width| format!("{:?}", cells.chunks(width).collect::<Vec<_>>()).replace('"', "");
    let g = format!("lattice({}, {})", matrix(&cells[..6], 2), matrix(&cells[6..], 3));
    let shapes = [
        format!("loop({g})"),
        format!("path({g}, [1, 1], [{}, 3])", random.usize(1..=3)),
        format!("acyclic({g}) and connected({g})"),
        format!("acyclic({g}) and degree({g}, [2, 2]) {}", bound(random, 1, 3)),
        format!("connected({})", matrix(&cells, 4)),
    ];
    let constraints = [shapes[random.usize(..5)].clone(), format!("count(x) {}", bound(random, 4, 8))];
    model("x: {shape: [12], domain: bool}", &constraints)
}

fn tally(values: impl Iterator<Item = i64>) -> Distribution {
    let mut counts = Distribution::default();
    for value in values {
        counts.add(value.into(), 1u8.into());
    }
    counts
}

#[test]
fn every_method_agrees_with_a_checked_listing() {
    let mut solvable = 0;
    for seed in seeds(150) {
        let text = FAMILIES[seed as usize % FAMILIES.len()](&mut Rng::with_seed(seed));
        let puzzle = read(&text);
        let by_sum = read_by(&text, Some("sum(x)"));
        let mut listed = solutions(&puzzle, &on(Backend::Propagate), Amount::All).unwrap();
        listed.sort();
        solvable += usize::from(!listed.is_empty());
        let sums = tally(listed.iter().map(|values| values.iter().sum()));
        let greatest = read(&format!("{text}maximize: sum(x)"));
        let runs = diagram_runs(seed).into_iter().chain(seed.is_multiple_of(7).then(|| on(Backend::Propagate)));
        for (number, run) in (0..).zip(runs) {
            let context =
                format!("seed {seed}, {:?}, {:?}\n{text}", run.strategy.backend, run.strategy.knobs.preference);
            assert_eq!(count(&puzzle, &run), Ok(listed.len().into()), "{context}");
            assert_eq!(count_by_measure(&by_sum, &run).unwrap().counts, sums.0, "{context}");
            // The other questions take turns with the methods.
            if (number + seed / 5) % 4 != 0 {
                continue;
            }
            let mut found = solutions(&puzzle, &run, Amount::All).unwrap();
            found.sort();
            assert!(found == listed, "{context}");
            for (at, counts) in shares(&puzzle, &run).unwrap().of_values.into_iter().enumerate() {
                assert_eq!(counts, tally(listed.iter().map(|values| values[at])).0, "cell {at}, {context}");
            }
            let best = solutions(&greatest, &run, Amount::One).unwrap().pop();
            assert_eq!(
                best.map(|values| values.iter().sum::<i64>().into()),
                sums.0.keys().last().copied(),
                "{context}"
            );
            let drawn = solutions(&puzzle, &run, Amount::Random { draws: 3, seed }).unwrap();
            assert_eq!(drawn.iter().filter(|one| listed.contains(one)).count(), 3 * listed.len().min(1), "{context}");
        }
    }
    assert!(2 * solvable > seeds(150).count());
}

#[test]
fn trees_and_merged_states_draw_uniformly() {
    let tree = model(
        "x: {shape: [5], domain: 0..2}",
        &["x[1] <= x[2] and x[1] < x[3] and x[3] != x[4] and x[3] <= x[5]".into()],
    );
    let rules =
        ["all(count(row) == 2 for row in x)".into(), "all(count(x[.., c]) <= [2, 2, 1, 2][c] for c in 1..4)".into()];
    for (text, preference) in
        [(tree, Preference::Tree), (model("x: {shape: [3, 4], domain: bool}", &rules), Preference::Sweep)]
    {
        let puzzle = read(&text);
        let mut run = on(Backend::Diagram);
        run.strategy.knobs = leaked(Knobs { preference, ..KNOBS });
        let all = BTreeSet::from_iter(solutions(&puzzle, &run, Amount::All).unwrap());
        let drawn = solutions(&puzzle, &run, Amount::Random { draws: 400 * all.len() as u64, seed: 1 }).unwrap();
        // Five standard deviations.
        for one in &all {
            assert!((300..500).contains(&drawn.iter().filter(|&other| other == one).count()), "{preference:?}");
        }
    }
}

#[test]
fn wide_sums_agree_with_nested_loops() {
    for seed in seeds(60) {
        let mut random = Rng::with_seed(seed);
        let [a, b, c, d] = [(); 4].map(|()| random.i64(1..=3) * if random.bool() { 1 } else { -1 });
        let low = random.i64(-200..200);
        let slack = random.i64(0..300);
        let hole = random.i64(-100..100);
        let is_chain = random.bool();
        let constraints = match is_chain {
            true => vec![
                format!("{a} * x + {b} * y >= {low}"),
                format!("{c} * y + {d} * z <= {slack}"),
                "x + y < 90".into(),
            ],
            false => vec![format!("{low} <= {a} * x + {b} * y + {c} * z <= {}", low + slack)],
        };
        let holds = |x: i64, y: i64, z: i64| match is_chain {
            true => a * x + b * y >= low && c * y + d * z <= slack && x + y < 90,
            false => (low..=low + slack).contains(&(a * x + b * y + c * z)),
        };
        let pairs = (-20..=20).flat_map(|x| (-150..=200).filter(|&y| y != hole).map(move |y| (x, y)));
        let expected: usize = pairs.map(|(x, y)| (-5..=9).filter(|&z| holds(x, y, z)).count()).sum();
        let domains = format!("x: -20..20, y: \"[-150..{}, {}..200]\", z: -5..9", hole - 1, hole + 1);
        let text = format!("variables: {{{domains}}}\nconstraints: {constraints:?}");
        assert_eq!(count(&read(&text), &on(Backend::Diagram)), Ok(expected.into()), "seed {seed}\n{text}");
    }
}

#[test]
fn tabulated_constraints_agree_with_nested_loops() {
    for seed in seeds(12) {
        let mut random = Rng::with_seed(seed);
        let shift = random.i64(-9..9);
        let rest = random.i64(0..3);
        let holds = |a: i64, b: i64, c: i64| {
            let divisor = a * b + shift;
            divisor != 0 && num_integer::div_floor(a - c, divisor) < 0 || (b * c).rem_euclid(3) == rest
        };
        let pairs = (-10..=10).flat_map(|a| (0..=12).map(move |b| (a, b)));
        let expected: usize = pairs.map(|(a, b)| (-3..=5).filter(|&c| holds(a, b, c)).count()).sum();
        let text = format!(
            "variables: {{a: -10..10, b: 0..12, c: -3..5}}\nconstraints: (a - c) // (a * b + {shift}) < 0 or b * c % 3 == {rest}"
        );
        let backend = [Backend::Diagram, Backend::Propagate, Backend::Varisat][seed as usize % 3];
        assert_eq!(count(&read(&text), &on(backend)), Ok(expected.into()), "seed {seed}\n{text}");
    }
}
