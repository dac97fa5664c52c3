//! Local search: its incremental values against a full evaluation, and its solutions against proved optima.

use super::{every_assignment, minimising_by, models, on, optima, read, schedules, seeds};
use crate::auto::table::Minimiser;
use crate::backend::Backend;
use crate::models::{Best, Optimiser};
use cmodel_model::Puzzle;
use cmodel_model::check::Checked;
use cmodel_model::typed::{Body, Model};
use cmodel_optimise::local::{LocalSearch, Neighbourhood, is_plainly_defined, least_of_squares};
use cmodel_work::Interrupt;
use fastrand::Rng;

fn model(puzzle: &Puzzle) -> &Model {
    let Body::Model(model) = &puzzle.body else { panic!("this is a model") };
    model
}

#[test]
fn every_incremental_value_is_that_of_a_full_evaluation() {
    let mut audited = 0;
    for seed in seeds(900) {
        let text = match seed % 6 {
            0 => optima::problem(seed / 6),
            1 => schedules::sample(seed / 6).0 + "minimize: sum(x)",
            2 => planning(seed / 6).0,
            _ => models::text_with_objective(seed),
        };
        let puzzle = read(&text);
        if let Some(mut search) = LocalSearch::new(model(&puzzle), 0, None, seed, &[Neighbourhood::Assignments]) {
            assert_eq!(search.disagreement(60), None, "seed {seed}\n{text}");
            audited += 1;
        }
    }
    assert!(audited > 0);
}

fn numbers(random: &mut Rng, count: usize, range: std::ops::RangeInclusive<i64>) -> Vec<i64> {
    (0..count).map(|_| random.i64(range.clone())).collect()
}

/// A small model of routes or of tasks, and the search that is to suit it.
fn planning(seed: u64) -> (String, Neighbourhood) {
    let random = &mut Rng::with_seed(seed);
    let km: Vec<Vec<i64>> = (0..6).map(|_| numbers(random, 6, 2..=4)).collect();
    let params =
        format!("params: {{km: {km:?}, a: {:?}, b: {:?}}}\n", numbers(random, 6, 1..=4), numbers(random, 6, 0..=9));
    let next = "next: {shape: [6], domain: 1..6}";
    let length = "sum(km[s, next[s]] + km[1, s] * (s not in next) for s in 2..6)";
    let tasks = "start: {shape: [6], domain: -2..40}, on: {shape: [6], domain: 1..2}";
    let chains = "all(start[t] + km[t, on[t]] + b[t] % 2 <= start[t + 2] and start[t] >= b[t] - 3 for t in 1..4)";
    let machines = |gaps: &str| {
        format!("all(no_overlap([start[t] for t in 1..6 if on[t] == m], [km[t, m] for t in 1..6]{gaps}) for m in 1..2)")
    };
    let makespan = "max(start[t] + km[t, on[t]] for t in 1..6)";
    let (variables, constraints, cost, suited): (String, String, &str, _) = match seed % 9 {
        0 => (next.into(), "routes(next, 1) and count(next, 1) <= 4 and all(along(next, 1, km, b)[s] <= b[s] + 9 for s in 2..6)".into(), length, Neighbourhood::Routes),
        1 => (next.into(), "routes(next, 1) and next[2] != 3 and next[4] + next[5] != 7".into(), "max(along(next, 1, km, b)) + 2 * count(next, 1)", Neighbourhood::Routes),
        2 => (next.into(), "subcircuit(next) and next[3] != 3".into(), "sum(b[s] if next[s] == s else km[s, next[s]] for s in 1..6)", Neighbourhood::Routes),
        3 => (
            format!("{next}, load: {{shape: [4], domain: 0..8}}"),
            "circuit(next) and all(load[i] >= a[i] for i in 1..4) and all(next[i] == j -> load[j] >= load[i] + a[j] for i in 1..4 for j in 1..4 if i != j)".into(),
            "sum(km[min(s, 5), min(next[s], 5)] for s in 1..6)",
            Neighbourhood::Routes,
        ),
        4 => (tasks.into(), format!("{chains} and {}", machines("")), makespan, Neighbourhood::Shop),
        5 => (tasks.into(), format!("{chains} and {}", machines(", km")), makespan, Neighbourhood::Shop),
        6 => (tasks.into(), format!("{chains} and {}", machines(", km")), "sum(max(0, start[t] - b[t]) + on[t] for t in 1..6)", Neighbourhood::TaskLists),
        7 => (tasks.into(), format!("{chains} and count(on, 1) <= 3 and cumulative(start, [km[t, on[t]] for t in 1..6], a, 4)"), makespan, Neighbourhood::TaskLists),
        _ => (format!("{next}, total: 0..99"), "all_different(next) and total == sum(a[i] * next[i] for i in 1..6)".into(), "total + abs(next[1] - next[6])", Neighbourhood::Assignments),
    };
    (format!("{params}variables: {{{variables}}}\nconstraints: \"{constraints}\"\nminimize: \"{cost}\"\n"), suited)
}

#[test]
fn each_search_takes_the_models_that_suit_it_and_mostly_reaches_the_optimum() {
    let mut tried = 0;
    let mut reached = 0;
    for seed in seeds(54) {
        let (text, suited) = planning(seed);
        let puzzle = read(&text);
        let model = model(&puzzle);
        let mut proved = Best::default();
        let prover =
            if cfg!(feature = "huub") { on(Backend::Huub).strategy } else { minimising_by(Minimiser::EagerDescent) };
        Optimiser::new(model, &prover).run_on_model(&mut proved, &mut |_| Ok(())).unwrap();
        let mut search = LocalSearch::new(model, 0, None, seed, &Neighbourhood::ALL).unwrap();
        assert_eq!(search.neighbourhood, suited, "seed {seed}\n{text}");
        for _ in 0..8 {
            search.run(200_000, &Interrupt::default());
        }
        let optimum = proved.solution.as_ref().map(|best| best.scores[0]);
        assert!(
            search.best_cost() >= optimum && search.best_cost().is_some() == optimum.is_some(),
            "seed {seed}\n{text}"
        );
        tried += 1;
        reached += usize::from(search.best_cost() == optimum);
        // It goes on from another's solution without harm.
        proved.solution.iter().for_each(|best| search.adopt(best));
        assert!(search.run(50_000, &Interrupt::default()).is_none(), "seed {seed}\n{text}");
    }
    assert!(10 * reached >= 9 * tried, "{reached} of {tried}");
}

#[test]
fn local_search_among_the_workers_changes_no_optimum_and_takes_one_course_on_any_threads() {
    for seed in seeds(44) {
        let text = if seed % 2 == 0 { planning(seed / 2).0 } else { optima::problem(seed / 2) };
        let puzzle = read(&text);
        let settled = |backend: Backend, jobs: usize| {
            let mut strategy = on(backend).strategy;
            strategy.context.resources.jobs = jobs;
            let mut best = Best::default();
            Optimiser::new(model(&puzzle), &strategy).run_on_model(&mut best, &mut |_| Ok(())).unwrap();
            best.solution.map(|best| (best.scores, best.cells))
        };
        let own = settled(Backend::Auto, 1);
        assert_eq!(own, settled(Backend::Auto, 3), "seed {seed}\n{text}");
        assert_eq!(own.map(|own| own.0), settled(Backend::Varisat, 1).map(|own| own.0), "seed {seed}\n{text}");
    }
}

#[test]
fn no_solution_beats_the_bound_on_squares_and_it_is_often_met() {
    let mut met = 0;
    for seed in seeds(200) {
        let random = &mut Rng::with_seed(seed);
        let a = numbers(random, 5, if seed % 4 == 0 { -3..=5 } else { 1..=3 });
        let weights = numbers(random, 3, 1..=1 + seed as i64 % 2);
        let [target, k] = [random.i64(-2..6), random.i64(0..4)];
        let (load, constraint) = match seed % 3 {
            0 => ("sum(a[t] * (x[t] == d) for t in 1..5)", "x[1] != x[2]".to_owned()),
            1 => ("a[d] * x[d] - x[d + 2]", format!("x[1] + 2 * x[2] - x[3] >= {k} and x[4] + x[5] <= 2 + {k}")),
            _ => ("count(x[d..d + 1], 1) + (x[5] != d)", format!("count(x, 1) == {k} and count(x[2..3], 2) <= 1")),
        };
        let text = format!(
            "params: {{a: {a:?}, w: {weights:?}}}\nvariables: {{x: {{shape: [5], domain: 1..3}}}}\nconstraints: \"{constraint}\"
minimize: \"sum(w[d] * ({load} - {target}) ** 2 for d in 1..3) - {k} % 2 * x[1]\""
        );
        let puzzle = read(&text);
        let model = model(&puzzle);
        let least = every_assignment(model)
            .iter()
            .filter_map(|cells| Some(i128::from(Checked::new(model, cells)?.scores[0])))
            .min();
        let Some((least, bound)) = least.zip(least_of_squares(model, 0)) else { continue };
        assert!(bound <= least, "seed {seed}\n{text}");
        met += usize::from(bound == least);
    }
    assert!(met > 0);
}

#[test]
fn what_is_plainly_defined_is_defined_in_every_solution() {
    let mut plain = 0;
    for seed in seeds(90) {
        let random = &mut Rng::with_seed(seed);
        let [k, least] = [random.i64(0..5), random.i64(0..3)];
        let constraint =
            [format!("x[1] != {k}"), format!("x[1] >= {least}"), "routes(x, 1)".to_owned(), "routes(x, 2)".to_owned()];
        let value =
            ["6 // x[1]", "[4, 5, 6][x[1]] + x[2]", "along(x, 1, [[1, 2, 3] for i in 1..3], 0)[2]", "x[2] // x[1]"];
        let text = format!(
            "variables: {{x: {{shape: [3], domain: 0..3}}}}\nconstraints: \"{}\"\nminimize: x[1]\ndefine: {{v: \"{}\"}}\nshow: [v]",
            constraint[random.usize(..4)],
            value[random.usize(..4)]
        );
        let puzzle = read(&text);
        let model = model(&puzzle);
        let (expr, ty) = model.shown_as_written()[0];
        if is_plainly_defined(model, expr) {
            assert!(
                every_assignment(model)
                    .iter()
                    .filter_map(|cells| Checked::new(model, cells))
                    .all(|own| !ty.is_null(own.shown[0])),
                "seed {seed}\n{text}"
            );
            plain += 1;
        }
    }
    assert!(plain > 0);
}
