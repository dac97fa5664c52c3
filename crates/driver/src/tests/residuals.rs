//! The residual searches against a checked listing, on models that reach each of their shortcuts; and the estimator.

use super::{by_residuals, on, one_of, read, read_by, seeds, solutions};
use crate::auto::rival::{Aim, Counted};
use crate::backend::Backend;
use crate::solving::{count, count_by_measure, count_or_estimate};
use cmodel_results::Amount;
use cmodel_work::Reasoner;
use fastrand::Rng;

/// Some of the rules, with random cells of `x` for their letters `A` to `D`, which may be the same.
fn some_of(random: &mut Rng, rules: &[&str], cells: usize) -> String {
    let rule = |_| {
        let rule = one_of(random, rules).replace('K', &random.i32(-1..4).to_string());
        let with_cell = |rule: String, letter| rule.replace(letter, &format!("x[{}]", random.usize(1..=cells)));
        format!("  - \"{}\"\n", ['A', 'B', 'C', 'D'].into_iter().fold(rule, with_cell))
    };
    (0..5).map(rule).collect()
}

fn of_a_list(random: &mut Rng, domain: &str, cells: usize, rules: &[&str]) -> String {
    let shown = one_of(random, &["", "", "define: {y: 'x[1..2]', z: 'x[3] + x[4]'}\nshow: [y, z]\n"]);
    format!(
        "variables: {{x: {{shape: [{cells}], domain: {domain}}}}}\n{shown}constraints:\n{}",
        some_of(random, rules, cells)
    )
}

fn model(random: &mut Rng, family: u64) -> String {
    match family % 6 {
        0 => of_a_list(
            random,
            "-1..4",
            5,
            &["A != B", "A != B", "all_different(A, B, C) or C == D", "A != K", "A == B or C != K"],
        ),
        1 => {
            let (domain, prime) = [("0..1", 2), ("0..2", 3), ("-2..1", 2), ("0..3", 3)][random.usize(..4)];
            let rule = format!("(A + K * B - C + D + K) % {prime} == {}", random.u8(..prime));
            of_a_list(random, domain, 6, &[&rule])
        }
        2 => {
            let rules = [
                "A < B",
                "abs(A - B) != K",
                "x[A] != K",
                "max(A, B, K) > C",
                "lex_le([A, B], [C, D, K])",
                "A + B != C",
            ];
            of_a_list(random, "1..6", 6, &rules) + one_of(random, &["  - all_different(x)\n", "  - circuit(x)\n"])
        }
        3 => of_a_list(
            random,
            "-1..2",
            6,
            &["count(x, K) <= 2", "count([A, B, C, D], K) == 1", "abs(A) + abs(B) >= K", "A // B != K"],
        ),
        4 => {
            let rules = [
                "acyclic(digraph(x))",
                "all(x[i, j] and x[j, k] -> x[i, k] for i in 1..4 for j in 1..4 for k in 1..4)",
                "x == transposed(x)",
                "all(count(row) <= 2 for row in x)",
                "connected(x)",
                "not x[1, 2]",
            ];
            format!("variables: {{x: {{shape: [4, 4], domain: bool}}}}\nconstraints:\n{}", some_of(random, &rules, 1))
        }
        _ => {
            let rules = [
                "loop(g)",
                "path(g, [1, 1], [3, 2])",
                "acyclic(g)",
                "connected(g)",
                "runs(a[.., 1], [2])",
                "count(a) > K",
            ];
            let variables = "{a: {shape: [3, 2], domain: bool}, d: {shape: [2, 3], domain: bool}}";
            let rules = some_of(random, &rules, 1);
            let two = Vec::from_iter(rules.lines().take(2)).join("\n");
            format!("variables: {variables}\ndefine: {{g: 'lattice(a, d)'}}\nconstraints:\n{two}")
        }
    }
}

#[test]
fn every_tactic_agrees_with_a_checked_listing() {
    for seed in seeds(150) {
        let text = model(&mut Rng::with_seed(seed), seed);
        let puzzle = read(&text);
        let listed = solutions(&puzzle, &on(Backend::Propagate), Amount::All).unwrap();
        for tactic in 0..4 {
            let run = by_residuals(tactic);
            assert_eq!(count(&puzzle, &run), Ok(listed.len().into()), "seed {seed}, tactic {tactic}:\n{text}");
            assert!(listed.len() < 2 || run.strategy.context.ledger.provers().contains(&Reasoner::Residuals));
        }
        if seed % 6 < 4 && !text.contains("show") {
            let by_sum =
                count_by_measure(&read_by(&text, Some("x[1] - 2 * x[2]")), &by_residuals(seed)).unwrap().counts;
            let with_sum = |sum: i128| listed.iter().filter(|x| i128::from(x[0] - 2 * x[1]) == sum).count();
            assert!(by_sum.iter().all(|(&sum, count)| *count == with_sum(sum).into()), "seed {seed}:\n{text}");
            assert_eq!(by_sum.values().sum::<num_bigint::BigUint>(), listed.len().into());
        }
    }
}

#[test]
fn a_search_that_ends_while_the_solvers_scout_keeps_its_count() {
    let mut knobs = super::KNOBS;
    knobs.first_diagram = 0;
    knobs.first_diagram_per_term = 0;
    knobs.before_rival = 0;
    knobs.rival_share = 1;
    knobs.rival_round = 1000;
    let strategy = crate::auto::Strategy { knobs: super::leaked(knobs), ..Default::default() };
    let mut won = 0;
    for seed in seeds(60) {
        let text = model(&mut Rng::with_seed(seed), seed);
        let puzzle = read(&text);
        let listed = solutions(&puzzle, &on(Backend::Propagate), Amount::All).unwrap();
        let strategy = crate::auto::Strategy { context: Default::default(), ..strategy.clone() };
        let run = crate::run::Run { strategy, ..Default::default() };
        assert_eq!(count(&puzzle, &run), Ok(listed.len().into()), "seed {seed}:\n{text}");
        won += usize::from(run.strategy.context.ledger.provers().contains(&Reasoner::Residuals));
    }
    assert!(won > 0);
}

#[test]
fn a_digraph_is_acyclic_where_its_nodes_can_be_taken_away_one_by_one() {
    let puzzle = read("variables: {arc: {shape: [3, 3], domain: bool}}\nconstraints: acyclic(digraph(arc))");
    let listed = solutions(&puzzle, &on(Backend::Varisat), Amount::All).unwrap();
    for arcs in (0..512).map(|bits| Vec::from_iter((0..9).map(|at| bits >> at & 1))) {
        let mut left = vec![0, 1, 2];
        for _ in 0..3 {
            left = left.iter().copied().filter(|&from| left.iter().any(|&to| arcs[3 * from + to] == 1)).collect();
        }
        assert_eq!(listed.contains(&arcs), left.is_empty(), "{arcs:?}");
    }
}

#[test]
fn estimates_are_near_the_count_and_most_intervals_hold_it() {
    let mut knobs = super::KNOBS;
    knobs.table.count_residuals = &[crate::auto::table::ResidualTask::Estimate];
    knobs.before_estimate = 0;
    knobs.first_diagram = 0;
    knobs.first_diagram_per_term = 0;
    let run = crate::run::Run {
        strategy: crate::auto::Strategy { knobs: super::leaked(knobs), ..Default::default() },
        ..Default::default()
    };
    let permutation = "variables: {x: {shape: [8], domain: 1..8}}\nconstraints:\n  - all_different(x)\n";
    let mut held = 0;
    for rest in ["  - all(abs(x[i] - x[i + 1]) != 1 for i in 1..7)", "  - x[1] < x[8]\ndefine: {y: 'x[1..4]'}\nshow: y"]
    {
        let puzzle = read(&format!("{permutation}{rest}"));
        let truth = (solutions(&puzzle, &on(Backend::Propagate), Amount::All).unwrap().len() as f64).ln();
        for seed in 0..10 {
            let counted = count_or_estimate(&puzzle, &run, Aim::Estimate { seed, effort: 40_000_000 }).unwrap();
            let Counted::About(estimate) = counted else { panic!("the estimator has had no turn") };
            assert!((estimate.log - truth).abs() < 0.06, "seed {seed}: {estimate:?} against {truth}");
            held += usize::from((estimate.log - truth).abs() <= estimate.log_margin.unwrap() + 1e-9);
        }
    }
    assert!(held >= 17, "{held} of 20");
}
